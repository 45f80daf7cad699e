// Tracked input, which Python holds as its bytes, and teleoperation's settings, as dicts.
#include "bindings/teleop.h"

_Static_assert(sizeof(rw_tracked_hand) == 197 * sizeof(float) &&
                   sizeof(rw_tracked) == 404 * sizeof(float),
               "update rw.teleop.TRACKED with the structs");

static bool read_bytes(PyObject *bytes, void *into, size_t size) {
    if (!PyBytes_Check(bytes) || (size_t)PyBytes_GET_SIZE(bytes) != size) {
        PyErr_Format(PyExc_TypeError, "expected %zu bytes of tracked input, not %.80R", size,
                     bytes);
        return false;
    }
    memcpy(into, PyBytes_AS_STRING(bytes), size);
    return true;
}

bool rw_read_tracked(PyObject *bytes, rw_tracked *tracked) {
    return read_bytes(bytes, tracked, sizeof *tracked);
}

// A position alone points along +X.
static bool read_pose(PyObject *object, const char *name, rw_pose *pose) {
    bool read = rw_read_target(object, name, pose);
    pose->rotation = rw_rotation_is_given(pose->rotation) ? pose->rotation : rw_quat_identity();
    return read;
}

static PyObject *bytes_or_raise(PyObject *module, bool is_valid, const void *value, size_t size,
                                const rw_error *error) {
    return is_valid ? PyBytes_FromStringAndSize(value, (Py_ssize_t)size)
                    : rw_raise(PyModule_GetState(module), error);
}

static PyObject *pack_hand(PyObject *module, PyObject *args) {
    PyObject *pose = NULL, *squeeze = NULL, *trigger = NULL, *stick[2], *joints = NULL, *age = NULL;
    rw_tracked_hand hand = {.tracked = true};
    if (!PyArg_ParseTuple(args, "OOOOOIOO", &pose, &squeeze, &trigger, &stick[0], &stick[1],
                          &hand.buttons, &joints, &age) ||
        !read_pose(pose, "pose", &hand.pose) || !rw_read_float(squeeze, "squeeze", &hand.squeeze) ||
        !rw_read_float(trigger, "trigger", &hand.trigger) ||
        !rw_read_float(stick[0], "stick", &hand.stick[0]) ||
        !rw_read_float(stick[1], "stick", &hand.stick[1]) ||
        !rw_read_float(age, "age", &hand.age) ||
        (joints != Py_None && !read_bytes(joints, hand.joints, sizeof hand.joints))) {
        return NULL;
    }
    hand.has_joints = joints != Py_None;
    rw_error error;
    return bytes_or_raise(module, rw_tracked_hand_check(&hand, &error), &hand, sizeof hand, &error);
}

static PyObject *pack_tracked(PyObject *module, PyObject *args) {
    PyObject *time = NULL, *head = NULL, *hands[RW_SIDE_COUNT];
    rw_tracked tracked = {0};
    float rounded = 0.0f; // read only for the message that names the argument
    if (!PyArg_ParseTuple(args, "OOOO", &time, &head, &hands[RW_LEFT], &hands[RW_RIGHT]) ||
        !rw_read_float(time, "time", &rounded) ||
        (head != Py_None && !read_pose(head, "head", &tracked.head))) {
        return NULL;
    }
    tracked.time = PyFloat_AsDouble(time);
    tracked.head_tracked = head != Py_None;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (PyErr_Occurred() ||
            (hands[side] != Py_None &&
             !read_bytes(hands[side], &tracked.hands[side], sizeof(rw_tracked_hand)))) {
            return NULL;
        }
    }
    rw_error error;
    return bytes_or_raise(module, rw_tracked_check(&tracked, &error), &tracked, sizeof tracked,
                          &error);
}

static PyObject *check_tracked(PyObject *module, PyObject *bytes) {
    rw_tracked tracked;
    rw_error error;
    if (!rw_read_tracked(bytes, &tracked)) {
        return NULL;
    }
    return rw_tracked_check(&tracked, &error) ? Py_NewRef(Py_None)
                                              : rw_raise(PyModule_GetState(module), &error);
}

static bool read_table(PyObject *changes, const rw_setting *table, void *settings) {
    for (const rw_setting *setting = table; setting->name != NULL; setting++) {
        PyObject *value = rw_find_entry(changes, setting->name);
        void *field = (char *)settings + setting->offset;
        if (value != NULL && !(setting->unit != NULL ? rw_read_float(value, setting->name, field)
                                                     : PyArg_Parse(value, "i", (int *)field))) {
            return false;
        }
    }
    return true;
}

// It comes as the bytes of float32. The core refuses a count that does not fit.
static bool read_curve(PyObject *changes, rw_curve *curve) {
    PyObject *value = rw_find_entry(changes, "curve");
    const char *points = NULL;
    Py_ssize_t size = 0;
    if (value == NULL || !PyArg_Parse(value, "y#", &points, &size)) {
        return value == NULL;
    }
    size_t count = (size_t)size / sizeof(float);
    *curve = (rw_curve){.count = (int32_t)(count < INT32_MAX ? count : INT32_MAX)};
    memcpy(curve->points, points, count <= RW_MAX_CURVE_POINTS ? count * sizeof(float) : 0);
    return true;
}

bool rw_read_teleop_settings(PyObject *changes, rw_swing_settings *swing,
                             rw_operator_settings *own) {
    return read_table(changes, rw_swing_setting_table, swing) &&
           read_curve(changes, &swing->curve) &&
           (own == NULL || read_table(changes, rw_operator_setting_table, own));
}

static bool add_table(PyObject *values, const rw_setting *table, const void *settings) {
    for (const rw_setting *setting = table; setting->name != NULL; setting++) {
        const void *field = (const char *)settings + setting->offset;
        PyObject *value = setting->unit != NULL ? PyFloat_FromDouble(*(const float *)field)
                                                : PyLong_FromLong(*(const int32_t *)field);
        bool added = value != NULL && PyDict_SetItemString(values, setting->name, value) == 0;
        Py_XDECREF(value);
        if (!added) {
            return false;
        }
    }
    return true;
}

PyObject *rw_make_teleop_settings(const rw_swing_settings *swing, const rw_operator_settings *own) {
    PyObject *values = Py_BuildValue(
        "{sN}", "curve", rw_make_floats(swing->curve.points, 0, swing->curve.count, NPY_FLOAT32));
    if (values != NULL && (!add_table(values, rw_swing_setting_table, swing) ||
                           (own != NULL && !add_table(values, rw_operator_setting_table, own)))) {
        Py_CLEAR(values);
    }
    return values;
}

bool rw_py_add_teleop(PyObject *module) {
    static PyMethodDef functions[] = {{"tracked_pack_hand", pack_hand, METH_VARARGS, NULL},
                                      {"tracked_pack", pack_tracked, METH_VARARGS, NULL},
                                      {"tracked_check", check_tracked, METH_O, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0 && rw_py_add_arm_swing(module) &&
           rw_py_add_operator(module);
}
