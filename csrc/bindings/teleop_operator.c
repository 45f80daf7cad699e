// Operators. Each is kept in its world, so every function takes a world and a replicant's id first.
#include "bindings/teleop.h"

#include "teleop/operator.h"

typedef struct seat {
    rw_py_world *world;
    rw_driver *driver;
    rw_operator *self;
} seat;

typedef PyObject *operation(seat at, PyObject *args);

static PyObject *run_entered(rw_py_world *world, PyObject *args, operation *run, bool needs_one) {
    int id = 0;
    rw_driver *driver =
        PyArg_Parse(PyTuple_GET_ITEM(args, 1), "i", &id) ? rw_read_driver(world, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    rw_error error;
    seat at = {world, driver, rw_world_operator(driver, &error)};
    if (at.self == NULL) {
        return rw_raise(world->module, &error);
    }
    if (needs_one && at.self->id == 0) {
        return PyErr_Format(PyExc_ValueError,
                            "replicant %d has no operator in the world's present state; make one "
                            "with Operator(replicant)",
                            id);
    }
    PyObject *rest = PyTuple_GetSlice(args, 2, PyTuple_GET_SIZE(args));
    PyObject *result = rest != NULL ? run(at, rest) : NULL;
    Py_XDECREF(rest);
    return result;
}

static PyObject *run_guarded(PyObject *module, PyObject *args, operation *run, bool needs_one) {
    if (PyTuple_GET_SIZE(args) < 2) {
        return PyErr_Format(PyExc_TypeError, "expected a world and a replicant's id");
    }
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), PyTuple_GET_ITEM(args, 0));
    if (world == NULL) {
        return NULL;
    }
    PyObject *result = run_entered(world, args, run, needs_one);
    rw_py_world_leave(world);
    return result;
}

static PyObject *configure_from(seat at, rw_operator *next, PyObject *args) {
    PyObject *changes = NULL;
    rw_operator_settings settings = next->settings;
    rw_swing_settings swing = next->swing_settings;
    if (!PyArg_ParseTuple(args, "O!", &PyDict_Type, &changes) ||
        !rw_read_teleop_settings(changes, &swing, &settings)) {
        return NULL;
    }
    rw_error error;
    bool is_valid = rw_operator_configure(next, at.driver->replicant, &settings, &swing, &error);
    if (is_valid) {
        *at.self = *next;
    }
    return rw_none_or_raise(at.world, is_valid, &error);
}

static PyObject *start(seat at, PyObject *args) {
    rw_operator fresh;
    rw_operator_init(&fresh, at.driver->replicant);
    return configure_from(at, &fresh, args);
}

static PyObject *configure(seat at, PyObject *args) {
    rw_operator next = *at.self;
    return configure_from(at, &next, args);
}

static PyObject *settings(seat at, PyObject *args) {
    (void)args;
    return rw_make_teleop_settings(&at.self->swing_settings, &at.self->settings);
}

// None is a size that is not given.
static bool read_size(PyObject *object, const char *name, float *size) {
    *size = 0.0f;
    if (object != Py_None && rw_read_float(object, name, size) && *size == 0.0f) {
        PyErr_Format(PyExc_ValueError, "%s must be a length in metres or None, not 0", name);
    }
    return !PyErr_Occurred();
}

static PyObject *calibrate(seat at, PyObject *args) {
    PyObject *input = NULL, *sizes[2];
    rw_tracked tracked;
    float height = 0.0f, arm_span = 0.0f;
    int seated = 0;
    if (!PyArg_ParseTuple(args, "OOOp", &input, &sizes[0], &sizes[1], &seated) ||
        (input != Py_None && !rw_read_tracked(input, &tracked)) ||
        !read_size(sizes[0], "height", &height) || !read_size(sizes[1], "arm_span", &arm_span)) {
        return NULL;
    }
    rw_error error;
    bool done =
        rw_operator_calibrate(at.self, at.driver->replicant, input != Py_None ? &tracked : NULL,
                              height, arm_span, seated != 0, &error);
    return rw_none_or_raise(at.world, done, &error);
}

static PyObject *recentre(seat at, PyObject *args) {
    (void)args;
    rw_operator_recentre(at.self);
    Py_RETURN_NONE;
}

static PyObject *trigger_rewind(seat at, PyObject *args) {
    (void)args;
    rw_operator_rewind(at.self);
    Py_RETURN_NONE;
}

static PyObject *apply(seat at, PyObject *args) {
    PyObject *input = NULL;
    rw_tracked tracked;
    if (!PyArg_ParseTuple(args, "O", &input) || !rw_read_tracked(input, &tracked)) {
        return NULL;
    }
    rw_error error;
    return rw_none_or_raise(at.world, rw_operator_apply(at.self, at.driver, &tracked, &error),
                            &error);
}

static PyObject *steps_due(seat at, PyObject *args) {
    float longest = 0.0f;
    if (!PyArg_ParseTuple(args, "f", &longest)) {
        return NULL;
    }
    float dt = at.world->world->scene.dt;
    return PyLong_FromLong(rw_operator_steps_due(at.self, dt, rw_clamp(longest, dt, 1000.0f)));
}

// The fields of rw.teleop.operator._Status.
static PyObject *status(seat at, PyObject *args) {
    (void)args;
    const rw_operator *self = at.self;
    const rw_operator_hand *left = &self->hands[RW_LEFT], *right = &self->hands[RW_RIGHT];
    rw_replicant *replicant = at.driver->replicant;
    return Py_BuildValue(
        "(ffN)(ii)(ff)(NN)NNf", self->calibration.height, self->calibration.arm_span,
        PyBool_FromLong(self->calibration.seated), rw_hand_touch(replicant, RW_LEFT),
        rw_hand_touch(replicant, RW_RIGHT), left->pulse, right->pulse,
        PyBool_FromLong(left->rim.holds), PyBool_FromLong(right->rim.holds),
        PyBool_FromLong(rw_is_swinging(&self->swing, &self->swing_settings)),
        PyBool_FromLong(self->fade.phase != RW_FADE_NONE), self->owed / at.world->world->scene.dt);
}

// (rig, scale, eyes, fade)
static PyObject *view(seat at, PyObject *args) {
    (void)args;
    rw_operator_view seen = rw_operator_look(at.self, at.driver->replicant);
    return Py_BuildValue("NfNf", rw_make_floats(&seen.rig, 0, 7, NPY_FLOAT64), seen.scale,
                         rw_make_floats(&seen.eyes, 0, 7, NPY_FLOAT64), seen.fade);
}

#define OPERATIONS(EACH)                                                                           \
    EACH(start)                                                                                    \
    EACH(configure)                                                                                \
    EACH(settings)                                                                                 \
    EACH(calibrate)                                                                                \
    EACH(recentre)                                                                                 \
    EACH(trigger_rewind)                                                                           \
    EACH(apply)                                                                                    \
    EACH(steps_due)                                                                                \
    EACH(status)                                                                                   \
    EACH(view)

#define DEFINE_GUARDED(name)                                                                       \
    static PyObject *guarded_##name(PyObject *module, PyObject *args) {                            \
        operation *run = name;                                                                     \
        return run_guarded(module, args, run, run != start);                                       \
    }
OPERATIONS(DEFINE_GUARDED)

#define TABLE_ROW(name) {"operator_" #name, guarded_##name, METH_VARARGS, NULL},

bool rw_py_add_operator(PyObject *module) {
    static PyMethodDef functions[] = {OPERATIONS(TABLE_ROW){NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
