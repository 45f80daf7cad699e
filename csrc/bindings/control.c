// The control record as a NumPy record, and the methods that write it.
#include "bindings/convert.h"

#include "base/memory.h"

#define CAPSULE_NAME "rollwalk.control"

// NumPy packs the fields in this order, as C does, since all are four bytes wide.
PyArray_Descr *rw_py_make_control_dtype(void) {
    static const char *const fields[][2] = {
        {"base_mode", "i4"},
        {"velocity", "(3,)f4"},
        {"torques", "(2,)f4"},
        {"brake", "f4"},
        {"displacement", "(3,)f4"},
        {"limb_modes", "(11,)i4"},
        {"limb_targets", "(11,7)f4"},
        {"fingers", "(2,5,4)f4"},
        {"grip_closed", "(2,)i4"},
        {"grip_body", "(2,)i4"},
        {"grip_pose", "(2,7)f4"},
        {"grip_level", "(2,)i4"},
        {"release_given", "(2,)i4"},
        {"release_velocity", "(2,3)f4"},
        {"clip", "i4"},
        {"clip_phase", "f4"},
        {"clip_weight", "f4"},
    };
    _Static_assert(sizeof(rw_control) == 169 * sizeof(float), "update the fields with the record");
    PyObject *list = PyList_New(RW_COUNT_OF(fields));
    for (int i = 0; list != NULL && i < RW_COUNT_OF(fields); i++) {
        PyObject *field = Py_BuildValue("ss", fields[i][0], fields[i][1]);
        if (field == NULL) {
            Py_CLEAR(list);
        } else {
            PyList_SET_ITEM(list, i, field);
        }
    }
    PyArray_Descr *dtype = NULL;
    if (list != NULL) {
        PyArray_DescrConverter(list, &dtype);
        Py_DECREF(list);
    }
    return dtype;
}

static void release_control(PyObject *capsule) {
    rw_control_release(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

PyObject *rw_py_control(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_driver *driver = PyArg_ParseTuple(args, "i", &id) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    rw_control *control = driver->replicant->control;
    PyObject *owner = PyCapsule_New(control, CAPSULE_NAME, release_control);
    if (owner == NULL) {
        return NULL;
    }
    rw_control_retain(control);
    Py_INCREF(self->module->control_dtype);
    PyObject *view = PyArray_NewFromDescr(&PyArray_Type, self->module->control_dtype, 0, NULL, NULL,
                                          control, NPY_ARRAY_CARRAY, NULL);
    if (view == NULL) {
        Py_DECREF(owner);
    } else if (PyArray_SetBaseObject((PyArrayObject *)view, owner) < 0) {
        Py_CLEAR(view);
    }
    return view;
}

PyObject *rw_py_last_control(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_driver *driver = PyArg_ParseTuple(args, "i", &id) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    Py_INCREF(self->module->control_dtype);
    PyObject *copy = PyArray_Empty(0, NULL, self->module->control_dtype, 0);
    if (copy != NULL) {
        memcpy(PyArray_DATA((PyArrayObject *)copy), &driver->replicant->command,
               sizeof(rw_control));
    }
    return copy;
}

static PyObject *take_over(rw_py_world *self, rw_driver *driver, const rw_control *control,
                           unsigned channels) {
    rw_error error;
    return rw_none_or_raise(self, rw_driver_take_over(driver, control, channels, &error), &error);
}

PyObject *rw_py_set_control(rw_py_world *self, PyObject *args) {
    int id = 0;
    rw_control control;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    rw_driver *driver =
        PyArg_ParseTuple(args, "iy#", &id, &bytes, &size) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    if (size != sizeof control) {
        return PyErr_Format(PyExc_ValueError, "a control record has %zu bytes", sizeof control);
    }
    memcpy(&control, bytes, sizeof control);
    return take_over(self, driver, &control, ~0U);
}

// Reads an id and three numbers.
static rw_driver *read_base_command(const rw_py_world *self, PyObject *args,
                                    const char *const names[3], float values[3]) {
    int id = 0;
    PyObject *objects[3];
    if (!PyArg_ParseTuple(args, "iOOO", &id, &objects[0], &objects[1], &objects[2])) {
        return NULL;
    }
    for (int i = 0; i < 3; i++) {
        if (!rw_read_float(objects[i], names[i], &values[i])) {
            return NULL;
        }
    }
    return rw_read_driver(self, id);
}

PyObject *rw_py_drive(rw_py_world *self, PyObject *args) {
    static const char *const names[] = {"forward", "left", "turn"};
    float values[3];
    rw_driver *driver = read_base_command(self, args, names, values);
    if (driver == NULL) {
        return NULL;
    }
    rw_control control = *driver->replicant->control;
    control.base_mode = RW_BASE_VELOCITY;
    control.velocity = (rw_planar){values[0], values[1], values[2]};
    return take_over(self, driver, &control, RW_CHANNEL_BASE);
}

PyObject *rw_py_set_wheel_torques(rw_py_world *self, PyObject *args) {
    static const char *const names[] = {"left", "right", "brake"};
    float values[3];
    rw_driver *driver = read_base_command(self, args, names, values);
    if (driver == NULL) {
        return NULL;
    }
    rw_control control = *driver->replicant->control;
    control.base_mode = RW_BASE_TORQUE;
    control.torques[RW_LEFT] = values[0];
    control.torques[RW_RIGHT] = values[1];
    control.brake = values[2];
    return take_over(self, driver, &control, RW_CHANNEL_BASE);
}

// "rest", a rotation alone, a position or a pose.
static bool read_limb(PyObject *target, int limb, rw_control *control) {
    rw_pose *pose = &control->limb_targets[limb];
    if (PyUnicode_Check(target) && PyUnicode_CompareWithASCIIString(target, "rest") == 0) {
        control->limb_modes[limb] = RW_LIMB_REST;
        return true;
    }
    Py_ssize_t length = PyUnicode_Check(target) ? 0 : PyObject_Length(target);
    if (length < 0) {
        PyErr_Clear(); // the reader says what is wrong with a thing that has no length
    }
    control->limb_modes[limb] = length == 4 ? RW_LIMB_ORIENT : RW_LIMB_TARGET;
    return length == 4 ? rw_read_quat(target, rw_limb_name(limb), &pose->rotation)
                       : rw_read_target(target, rw_limb_name(limb), pose);
}

PyObject *rw_py_set_targets(rw_py_world *self, PyObject *args) {
    if (PyTuple_GET_SIZE(args) != 1 + RW_LIMB_COUNT) {
        return PyErr_Format(PyExc_TypeError, "set_targets takes an id and %d targets",
                            RW_LIMB_COUNT);
    }
    int id = 0;
    rw_driver *driver =
        PyArg_Parse(PyTuple_GET_ITEM(args, 0), "i", &id) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    rw_control control = *driver->replicant->control;
    unsigned channels = 0;
    for (int limb = 0; limb < RW_LIMB_COUNT; limb++) {
        PyObject *target = PyTuple_GET_ITEM(args, 1 + limb);
        if (target != Py_None && !read_limb(target, limb, &control)) {
            return NULL;
        }
        channels |= (unsigned)(target != Py_None) << limb;
    }
    return take_over(self, driver, &control, channels);
}

PyObject *rw_py_set_grip(rw_py_world *self, PyObject *args) {
    int id = 0, is_right = 0, closed = 0;
    rw_driver *driver =
        PyArg_ParseTuple(args, "ipp", &id, &is_right, &closed) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    int side = is_right ? RW_RIGHT : RW_LEFT;
    rw_control control = *driver->replicant->control;
    control.grip_closed[side] = closed;
    control.grip_body[side] = 0;
    control.grip_pose[side] = (rw_pose){0};
    control.grip_level[side] = 0;
    control.release_given[side] = 0;
    return take_over(self, driver, &control, rw_grip_channel(side));
}
