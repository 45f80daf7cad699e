// A bare arm-swing rig. Its state comes and goes as bytes that Python shows to no one, so a call
// that fails changes nothing.
#include "bindings/teleop.h"

#include "teleop/arm_swing.h"

// A converter for "O&".
static int read_rig(PyObject *object, void *rig) {
    if (!PyBytes_Check(object) || PyBytes_GET_SIZE(object) != sizeof(rw_arm_swing)) {
        PyErr_Format(PyExc_TypeError, "expected an arm swing's state, not %.80R", object);
        return 0;
    }
    memcpy(rig, PyBytes_AS_STRING(object), sizeof(rw_arm_swing));
    return 1;
}

// The new state, or the exception.
static PyObject *finish(PyObject *module, bool succeeded, const rw_arm_swing *rig,
                        const rw_error *error) {
    return succeeded ? PyBytes_FromStringAndSize((const char *)rig, sizeof *rig)
                     : rw_raise(PyModule_GetState(module), error);
}

static PyObject *create(PyObject *module, PyObject *nothing) {
    (void)nothing;
    rw_arm_swing rig;
    rw_arm_swing_init(&rig);
    return finish(module, true, &rig, NULL);
}

static PyObject *settings_of(PyObject *module, PyObject *state) {
    (void)module;
    rw_arm_swing rig;
    return read_rig(state, &rig) ? rw_make_teleop_settings(&rig.settings, NULL) : NULL;
}

static PyObject *configure(PyObject *module, PyObject *args) {
    rw_arm_swing rig;
    PyObject *changes = NULL;
    if (!PyArg_ParseTuple(args, "O&O!", read_rig, &rig, &PyDict_Type, &changes)) {
        return NULL;
    }
    rw_swing_settings settings = rig.settings;
    rw_error error;
    return rw_read_teleop_settings(changes, &settings, NULL)
               ? finish(module, rw_arm_swing_configure(&rig, &settings, &error), &rig, &error)
               : NULL;
}

static PyObject *move(PyObject *module, PyObject *args) {
    rw_arm_swing rig;
    PyObject *objects[3];
    rw_vec3 position;
    float heading = 0.0f, scale = 0.0f;
    if (!PyArg_ParseTuple(args, "O&OOO", read_rig, &rig, &objects[0], &objects[1], &objects[2]) ||
        !rw_read_vec3(objects[0], "position", &position) ||
        !rw_read_float(objects[1], "heading", &heading) ||
        !rw_read_float(objects[2], "scale", &scale)) {
        return NULL;
    }
    rw_error error;
    return finish(module, rw_arm_swing_move(&rig, position, heading, scale, &error), &rig, &error);
}

static PyObject *start_rewind(PyObject *module, PyObject *state) {
    rw_arm_swing rig;
    if (!read_rig(state, &rig)) {
        return NULL;
    }
    rw_arm_swing_rewind(&rig);
    return finish(module, true, &rig, NULL);
}

static PyObject *update(PyObject *module, PyObject *args) {
    rw_arm_swing rig;
    rw_tracked tracked;
    PyObject *core = NULL, *input = NULL;
    int ignored = 0;
    if (!PyArg_ParseTuple(args, "O&OiO", read_rig, &rig, &core, &ignored, &input) ||
        !rw_read_tracked(input, &tracked)) {
        return NULL;
    }
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), core);
    if (world == NULL) {
        return NULL;
    }
    rw_error error;
    bool updated =
        rw_arm_swing_update(&rig, world->world->scene.physics, ignored, &tracked, &error);
    rw_py_world_leave(world);
    return finish(module, updated, &rig, &error);
}

// The fields of rw.teleop.arm_swing._Status.
static PyObject *status(PyObject *module, PyObject *state) {
    (void)module;
    rw_arm_swing rig;
    if (!read_rig(state, &rig)) {
        return NULL;
    }
    bool fades = rig.fade.phase != RW_FADE_NONE;
    rw_vec3 head = rw_add(rig.position, rig.offset);
    return Py_BuildValue(
        "NffNfNNiiff", rw_make_floats(&rig.position, 0, 3, NPY_FLOAT64), rig.heading, rig.scale,
        rw_make_floats(&head, 0, 3, NPY_FLOAT64), rig.swing.speed,
        PyBool_FromLong(!fades && rw_is_swinging(&rig.swing, &rig.settings)),
        PyBool_FromLong(fades), (int)rig.reason, (int)rig.response, rig.fade.level, rig.tokens);
}

bool rw_py_add_arm_swing(PyObject *module) {
    static PyMethodDef functions[] = {{"swing_create", create, METH_NOARGS, NULL},
                                      {"swing_settings", settings_of, METH_O, NULL},
                                      {"swing_configure", configure, METH_VARARGS, NULL},
                                      {"swing_move", move, METH_VARARGS, NULL},
                                      {"swing_rewind", start_rewind, METH_O, NULL},
                                      {"swing_update", update, METH_VARARGS, NULL},
                                      {"swing_status", status, METH_O, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
