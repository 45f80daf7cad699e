#include "bindings/convert.h"

#include "base/check.h"

#define MOST_FLOATS 7

bool rw_read_float(PyObject *object, const char *name, float *value) {
    bool is_vector = PyArray_Check(object) && PyArray_NDIM((PyArrayObject *)object) > 0;
    double wide = is_vector ? -1.0 : PyFloat_AsDouble(object);
    if (is_vector || (wide == -1.0 && PyErr_Occurred())) {
        if (!is_vector && PyErr_ExceptionMatches(PyExc_OverflowError)) {
            PyErr_Format(PyExc_ValueError, "%s is too large a number", name);
        } else if (is_vector || PyErr_ExceptionMatches(PyExc_TypeError)) {
            PyErr_Clear();
            PyErr_Format(PyExc_TypeError, "%s must be a number, not %.80R", name, object);
        }
        return false;
    }
    *value = (float)wide;
    return true;
}

// The usual case, which is several times quicker than going through NumPy. Returns how many.
static int read_plain_sequence(PyObject *object, float values[MOST_FLOATS]) {
    if ((!PyTuple_CheckExact(object) && !PyList_CheckExact(object)) ||
        PySequence_Fast_GET_SIZE(object) > MOST_FLOATS) {
        return -1;
    }
    int count = (int)PySequence_Fast_GET_SIZE(object);
    for (int i = 0; i < count; i++) {
        PyObject *item = PySequence_Fast_GET_ITEM(object, i);
        int overflow = 0;
        if (PyFloat_Check(item)) {
            values[i] = (float)PyFloat_AS_DOUBLE(item);
        } else if (PyLong_CheckExact(item)) {
            values[i] = (float)PyLong_AsLongAndOverflow(item, &overflow);
        } else {
            return -1;
        }
        if (overflow != 0) {
            return -1;
        }
    }
    return count;
}

// Returns how many, 0 for numbers in the wrong shape, and -1 for anything but numbers.
static int read_array(PyObject *object, float values[MOST_FLOATS]) {
    PyArrayObject *array = (PyArrayObject *)PyArray_FROM_O(object);
    if (array == NULL) {
        return PyErr_ExceptionMatches(PyExc_ValueError) ? 0 : -1; // ragged, or not convertible
    }
    int count = PyArray_ISINTEGER(array) || PyArray_ISFLOAT(array) ? 0 : -1;
    if (count == 0 && PyArray_NDIM(array) == 1 && PyArray_DIM(array, 0) <= MOST_FLOATS) {
        PyObject *wide = PyArray_FROM_OTF((PyObject *)array, NPY_FLOAT64,
                                          NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
        count = wide != NULL ? (int)PyArray_DIM(array, 0) : -1;
        for (int i = 0; i < count; i++) {
            values[i] = (float)((const double *)PyArray_DATA((PyArrayObject *)wide))[i];
        }
        Py_XDECREF(wide);
    }
    Py_DECREF(array);
    return count;
}

// Reads `wanted` numbers or `other` numbers. Returns how many, or 0 with an error raised.
static int read_floats(PyObject *object, const char *name, const char *form, int wanted, int other,
                       float values[MOST_FLOATS]) {
    int count = read_plain_sequence(object, values);
    count = count >= 0 ? count : read_array(object, values);
    if (count == wanted || count == other) {
        return count;
    }
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_ValueError) &&
        !PyErr_ExceptionMatches(PyExc_TypeError)) {
        return 0;
    }
    PyErr_Clear();
    PyErr_Format(count < 0 ? PyExc_TypeError : PyExc_ValueError, "%s must be %s, not %.120R", name,
                 form, object);
    return 0;
}

bool rw_read_vec3(PyObject *object, const char *name, rw_vec3 *vector) {
    float values[MOST_FLOATS] = {0};
    int count = read_floats(object, name, "3 numbers (x, y, z)", 3, 3, values);
    *vector = rw_v3(values[0], values[1], values[2]);
    return count != 0;
}

bool rw_read_quat(PyObject *object, const char *name, rw_quat *rotation) {
    float values[MOST_FLOATS] = {0};
    int count = read_floats(object, name, "a quaternion of 4 numbers (x, y, z, w)", 4, 4, values);
    *rotation = rw_q4(values[0], values[1], values[2], values[3]);
    return count != 0;
}

bool rw_read_target(PyObject *object, const char *name, rw_pose *target) {
    float values[MOST_FLOATS] = {0};
    int count =
        read_floats(object, name, "a position of 3 numbers or a pose of 7 numbers", 3, 7, values);
    *target = rw_make_pose(rw_v3(values[0], values[1], values[2]),
                           rw_q4(values[3], values[4], values[5], values[6]));
    rw_error error;
    if (count == 7 && !rw_check_rotation(target->rotation, name, &error)) {
        PyErr_Format(PyExc_ValueError, "the rotation of %s", error.message);
        return false;
    }
    return count != 0;
}

bool rw_read_color(PyObject *object, rw_color *color) {
    const char *form = "3 numbers (red, green, blue) from 0 to 1";
    float values[MOST_FLOATS] = {0};
    if (read_floats(object, "color", form, 3, 3, values) == 0) {
        return false;
    }
    uint8_t bytes[3];
    for (int i = 0; i < 3; i++) {
        if (!(values[i] >= 0.0f && values[i] <= 1.0f)) {
            PyErr_Format(PyExc_ValueError, "color must be %s, not %.120R", form, object);
            return false;
        }
        bytes[i] = (uint8_t)lroundf(255.0f * values[i]);
    }
    *color = (rw_color){bytes[0], bytes[1], bytes[2]};
    return true;
}

bool rw_read_fields(PyObject *object, const char *name, const char *format, ...) {
    if (!PyTuple_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s must be a tuple, not %.120R", name, object);
        return false;
    }
    va_list places;
    va_start(places, format);
    int is_read = PyArg_VaParse(object, format, places);
    va_end(places);
    return is_read != 0;
}

bool rw_read_shape(PyObject *object, rw_shape *shape) {
    PyObject *size = NULL, *height = NULL, *position = NULL, *rotation = NULL;
    if (!rw_read_fields(object, "a shape", "iOOOO", &shape->kind, &size, &height, &position,
                        &rotation) ||
        !rw_read_vec3(position, "position", &shape->pose.position) ||
        !rw_read_quat(rotation, "rotation", &shape->pose.rotation)) {
        return false;
    }
    rw_vec3 full = {0};
    if (shape->kind == RW_SHAPE_BOX) {
        bool read = rw_read_vec3(size, "size", &full);
        shape->half = rw_scale(full, 0.5f);
        return read;
    }
    float radius = 0.0f;
    bool is_sphere = shape->kind == RW_SHAPE_SPHERE;
    bool read = rw_read_float(size, "radius", &radius) &&
                (is_sphere || rw_read_float(height, "height", &full.z));
    shape->half = rw_v3(radius, radius, is_sphere ? radius : 0.5f * full.z);
    return read;
}

PyObject *rw_find_entry(PyObject *entries, const char *name) {
    PyObject *key = NULL, *value = NULL;
    for (Py_ssize_t place = 0; PyDict_Next(entries, &place, &key, &value);) {
        if (PyUnicode_Check(key) && PyUnicode_CompareWithASCIIString(key, name) == 0) {
            return value;
        }
    }
    return NULL;
}

bool rw_read_float_entry(PyObject *entries, const char *name, float *value) {
    PyObject *entry = rw_find_entry(entries, name);
    return entry == NULL || rw_read_float(entry, name, value);
}

rw_driver *rw_read_driver(const rw_py_world *self, int id) {
    rw_error error;
    rw_driver *driver = rw_world_driver(self->world, id, &error);
    if (driver == NULL) {
        rw_raise(self->module, &error);
    }
    return driver;
}

PyObject *rw_make_floats(const void *floats, int rows, int columns, int type) {
    npy_intp shape[] = {rows, columns};
    PyObject *array = PyArray_SimpleNew(rows > 0 ? 2 : 1, rows > 0 ? shape : shape + 1, type);
    if (array == NULL) {
        return NULL;
    }
    size_t count = (size_t)(rows > 0 ? rows : 1) * (size_t)columns;
    void *data = PyArray_DATA((PyArrayObject *)array);
    if (type == NPY_FLOAT32) {
        memcpy(data, floats, count * sizeof(float));
        return array;
    }
    for (size_t i = 0; i < count; i++) {
        float value = 0.0f;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        ((double *)data)[i] = value;
    }
    return array;
}

PyObject *rw_make_text(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "ignore");
}

PyObject *rw_py_vector(PyObject *module, PyObject *args) {
    PyObject *object = NULL;
    const char *name = NULL;
    rw_vec3 vector;
    rw_error error;
    if (!PyArg_ParseTuple(args, "Os", &object, &name) || !rw_read_vec3(object, name, &vector)) {
        return NULL;
    }
    if (!rw_check_vector(vector, 1e12f, name, "units", &error)) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    return rw_make_floats(&vector, 0, 3, NPY_FLOAT64);
}
