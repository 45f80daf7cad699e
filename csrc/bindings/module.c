// rollwalk._core: the module's state, constants and exceptions.
#define RW_IMPORTS_NUMPY
#include "bindings/overview.h"
#include "bindings/tasks.h"

PyObject *rw_raise(const rw_module *module, const rw_error *error) {
    PyObject *type = error->kind == RW_ERROR_MEMORY    ? PyExc_MemoryError
                     : error->kind == RW_ERROR_REMOVED ? module->removed_error
                     : error->kind == RW_ERROR_STATE   ? module->state_error
                     : error->kind == RW_ERROR_FAILED  ? module->error
                                                       : PyExc_ValueError;
    PyObject *message = rw_make_text(error->message);
    if (message != NULL) {
        PyErr_SetObject(type, message);
        Py_DECREF(message);
    }
    return NULL;
}

PyObject *rw_none_or_raise(const rw_py_world *self, bool succeeded, const rw_error *error) {
    return succeeded ? Py_NewRef(Py_None) : rw_raise(self->module, error);
}

PyObject *rw_py_make_type(PyObject *module, const char *name, int size, newfunc create,
                          destructor destroy, PyMethodDef *methods) {
    PyType_Slot type_slots[] = {{Py_tp_new, RW_SLOT(create)},
                                {Py_tp_dealloc, RW_SLOT(destroy)},
                                {Py_tp_methods, methods},
                                {0, NULL}};
    PyType_Spec spec = {name, size, 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, type_slots};
    return PyType_FromModuleAndSpec(module, &spec, NULL);
}

// Takes the reference to `value`, which may be NULL.
static bool add(PyObject *module, const char *name, PyObject *value) {
    bool added = value != NULL && PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static bool add_exceptions(PyObject *module, rw_module *state) {
    state->error = PyErr_NewExceptionWithDoc("rollwalk.Error",
                                             "The base of rollwalk's own failures.", NULL, NULL);
    PyObject *bases = state->error != NULL ? PyTuple_Pack(2, state->error, PyExc_ValueError) : NULL;
    if (bases == NULL) {
        return false;
    }
    state->removed_error = PyErr_NewExceptionWithDoc(
        "rollwalk.RemovedError", "A body or replicant was used after it had been removed.", bases,
        NULL);
    state->state_error =
        state->removed_error == NULL
            ? NULL
            : PyErr_NewExceptionWithDoc("rollwalk.StateError",
                                        "A snapshot, saved world or recording cannot be used.",
                                        bases, NULL);
    Py_DECREF(bases);
    return add(module, "RemovedError", Py_XNewRef(state->removed_error)) &&
           add(module, "StateError", Py_XNewRef(state->state_error)) &&
           add(module, "Error", Py_NewRef(state->error));
}

// Those that this processor runs, slowest first.
static PyObject *make_simd_paths(void) {
    int count = (int)rw_simd_best() + 1;
    PyObject *names = PyTuple_New(count);
    for (int i = 0; names != NULL && i < count; i++) {
        PyObject *name = PyUnicode_FromString(rw_simd_name((rw_simd)i));
        if (name == NULL) {
            Py_CLEAR(names);
        } else {
            PyTuple_SET_ITEM(names, i, name);
        }
    }
    return names;
}

static int execute(PyObject *module) {
    rw_module *state = PyModule_GetState(module);
    if (_import_array() < 0 || !add_exceptions(module, state)) {
        return -1;
    }
    rw_error error;
    state->assets = rw_assets_create(&error);
    if (state->assets == NULL) {
        rw_raise(state, &error);
        return -1;
    }
    state->control_dtype = rw_py_make_control_dtype();
    state->world_type = state->control_dtype != NULL ? rw_py_make_world_type(module) : NULL;
    bool whole = add(module, "CONTROL", Py_XNewRef((PyObject *)state->control_dtype)) &&
                 add(module, "World", Py_XNewRef(state->world_type)) &&
                 add(module, "SIMD_PATHS", make_simd_paths()) && rw_py_add_solver(module) &&
                 rw_py_add_tracker(module) && rw_py_add_clips(module) && rw_py_add_state(module) &&
                 rw_py_add_batch(module) && rw_py_add_hands(module) && rw_py_add_teleop(module) &&
                 rw_py_add_stage(module) && rw_py_add_overview(module) &&
                 rw_py_add_escort(module) && rw_py_add_meaning(module) &&
                 rw_py_add_routes(module) && rw_py_add_tasks(module);
    return whole ? 0 : -1;
}

static int traverse(PyObject *module, visitproc visit, void *arg) {
    rw_module *state = PyModule_GetState(module);
    Py_VISIT(state->error);
    Py_VISIT(state->removed_error);
    Py_VISIT(state->state_error);
    Py_VISIT(state->world_type);
    return 0;
}

// The type refers back to the module.
static int clear(PyObject *module) {
    rw_module *state = PyModule_GetState(module);
    Py_CLEAR(state->world_type);
    return 0;
}

static void free_module(void *module) {
    rw_module *state = PyModule_GetState(module);
    Py_XDECREF(state->error);
    Py_XDECREF(state->removed_error);
    Py_XDECREF(state->state_error);
    Py_XDECREF(state->control_dtype);
    clear(module);
    rw_easel_free(&state->spare_easel);
    for (int i = 0; i < RW_SPARE_IMAGES; i++) {
        Py_XDECREF(state->spare_images[i]);
    }
    if (state->assets != NULL) {
        rw_assets_release(state->assets);
    }
}

static PyMethodDef functions[] = {{"encode_png", rw_py_encode_png, METH_O, NULL},
                                  {"vector", rw_py_vector, METH_VARARGS, NULL},
                                  {NULL, NULL, 0, NULL}};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, RW_SLOT(execute)}, {0, NULL}};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                 .m_name = "rollwalk._core",
                                 .m_doc = "The C core. Use it through the rollwalk package.",
                                 .m_size = sizeof(rw_module),
                                 .m_methods = functions,
                                 .m_slots = slots,
                                 .m_traverse = traverse,
                                 .m_clear = clear,
                                 .m_free = free_module};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    return PyModuleDef_Init(&definition);
}
