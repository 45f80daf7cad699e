// _core.World: its life, the guard on its methods, and stepping.
#include "bindings/convert.h"

PyObject *rw_py_wrap_world(rw_module *module, rw_world *world, const rw_error *error) {
    if (world == NULL) {
        return rw_raise(module, error);
    }
    PyTypeObject *type = (PyTypeObject *)module->world_type;
    rw_py_world *self = (rw_py_world *)type->tp_alloc(type, 0);
    if (self == NULL) {
        rw_world_destroy(world);
        return NULL;
    }
    self->module = module;
    self->world = world;
    return (PyObject *)self;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    PyObject *dt_object = NULL;
    float dt = 0.0f;
    unsigned mode = rw_use_standard_floats();
    bool is_read = PyArg_ParseTuple(args, "O", &dt_object) && rw_read_float(dt_object, "dt", &dt);
    rw_put_back_floats(mode);
    if (!is_read) {
        return NULL;
    }
    rw_error error;
    rw_module *module = PyType_GetModuleState(type);
    return rw_py_wrap_world(module, rw_world_create(module->assets, dt, &error), &error);
}

static void destroy(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    rw_py_drop_journal((rw_py_world *)self);
    rw_world_destroy(((rw_py_world *)self)->world);
    type->tp_free(self);
    Py_DECREF(type);
}

// Pairs of a replicant's id and the serial of one of its actions.
typedef struct awaited {
    const int64_t (*pairs)[2];
    npy_intp count;
} awaited;

static bool is_any_over(const rw_world *world, awaited actions) {
    for (npy_intp i = 0; i < actions.count; i++) {
        int place = rw_crowd_find(&world->crowd, (rw_id)actions.pairs[i][0]);
        const rw_outcome *outcome =
            place >= 0 ? rw_driver_outcome(&world->drivers[place], (uint32_t)actions.pairs[i][1])
                       : NULL;
        if (outcome == NULL || outcome->status != RW_ONGOING) {
            return true;
        }
    }
    return false;
}

// Takes `count` steps, or fewer if one of the actions ends.
static PyObject *run(rw_py_world *self, long long count, awaited actions) {
    while (count > 0) {
        rw_error error;
        bool stepped = true;
        int most = Py_MIN(RW_STEPS_BETWEEN_SIGNALS, rw_py_steps_until_report(self));
        PyThreadState *thread = PyEval_SaveThread();
        for (int i = 0; i < most && count > 0 && stepped; i++) {
            if (is_any_over(self->world, actions)) {
                count = 0;
            } else {
                stepped = rw_world_step(self->world, &error);
                count--;
            }
        }
        PyEval_RestoreThread(thread);
        if (!stepped) {
            return rw_raise(self->module, &error);
        }
        if (!rw_py_report_steps(self) || (count > 0 && PyErr_CheckSignals() < 0)) {
            return NULL;
        }
    }
    Py_RETURN_NONE;
}

PyObject *rw_py_step(rw_py_world *self, PyObject *args) {
    PyObject *number = NULL;
    if (!PyArg_UnpackTuple(args, "step", 1, 1, &number)) {
        return NULL;
    }
    if (!PyIndex_Check(number)) {
        return PyErr_Format(PyExc_TypeError, "n must be a whole number of steps, not %.80R",
                            number);
    }
    Py_ssize_t count = PyNumber_AsSsize_t(number, NULL);
    if (count < 0) {
        return PyErr_Occurred()
                   ? NULL
                   : PyErr_Format(PyExc_ValueError, "n must be 0 or more, not %zd", count);
    }
    return run(self, count, (awaited){0});
}

PyObject *rw_py_wait(rw_py_world *self, PyObject *args) {
    long long count = 0;
    PyObject *list = NULL;
    PyArrayObject *pairs =
        PyArg_ParseTuple(args, "LO", &count, &list)
            ? (PyArrayObject *)PyArray_FROMANY(list, NPY_INT64, 2, 2,
                                               NPY_ARRAY_IN_ARRAY | NPY_ARRAY_ENSURECOPY)
            : NULL;
    if (pairs == NULL) {
        return NULL;
    }
    const int64_t (*items)[2] = PyArray_DATA(pairs);
    PyObject *result = run(self, count, (awaited){items, PyArray_SIZE(pairs) / 2});
    Py_DECREF(pairs);
    return result;
}

PyObject *rw_py_step_count(rw_py_world *self, PyObject *args) {
    (void)args;
    return PyLong_FromLongLong(self->world->step_count);
}

// The flag is only read and written with the GIL held, so it needs no lock.
rw_py_world *rw_py_world_enter(const rw_module *module, PyObject *object) {
    if (!Py_IS_TYPE(object, (PyTypeObject *)module->world_type)) {
        PyErr_Format(PyExc_TypeError, "expected a world, not %.80R", object);
        return NULL;
    }
    rw_py_world *world = (rw_py_world *)object;
    if (world->busy) {
        PyErr_SetString(module->error,
                        "this world is in use by another thread; use each from one at a time");
        return NULL;
    }
    world->busy = true;
    world->float_mode = rw_use_standard_floats();
    return world;
}

PyObject *rw_py_ask(PyObject *module, PyObject *args, rw_py_question *question) {
    PyObject *object = NULL, *given = Py_None;
    int id = 0;
    if (!PyArg_ParseTuple(args, "Oi|O", &object, &id, &given)) {
        return NULL;
    }
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), object);
    if (world == NULL) {
        return NULL;
    }
    rw_driver *driver = rw_read_driver(world, id);
    PyObject *result = driver != NULL ? question(world, driver, given) : NULL;
    rw_py_world_leave(world);
    return result;
}

static PyObject *guarded(PyObject *object, PyObject *args,
                         PyObject *(*method)(rw_py_world *, PyObject *)) {
    rw_py_world *self = rw_py_world_enter(((rw_py_world *)object)->module, object);
    if (self == NULL) {
        return NULL;
    }
    PyObject *result = method(self, args);
    rw_py_world_leave(self);
    return result;
}

#define DEFINE_GUARDED(name) RW_DEFINE_GUARDED(name, rw_py_##name)
RW_WORLD_METHODS(DEFINE_GUARDED)

static PyMethodDef methods[] = {RW_WORLD_METHODS(RW_LIST_GUARDED){NULL, NULL, 0, NULL}};

PyObject *rw_py_make_world_type(PyObject *module) {
    return rw_py_make_type(module, "rollwalk._core.World", sizeof(rw_py_world), create, destroy,
                           methods);
}
