// rollwalk._xr: the optional module that links OpenXR and Vulkan.
#define RW_IMPORTS_NUMPY
#include "bindings/xr.h"

static PyObject *exception_for(rw_error_kind kind) {
    if (kind == RW_ERROR_MEMORY || kind == RW_ERROR_INVALID) {
        return Py_NewRef(kind == RW_ERROR_MEMORY ? PyExc_MemoryError : PyExc_ValueError);
    }
    PyObject *core = PyImport_ImportModule("rollwalk._core");
    PyObject *type = core != NULL ? PyObject_GetAttrString(core, "Error") : NULL;
    Py_XDECREF(core);
    return type;
}

PyObject *rw_py_xr_raise(const rw_error *error) {
    PyObject *type = exception_for(error->kind);
    PyObject *message = type != NULL ? rw_make_text(error->message) : NULL;
    if (message != NULL) {
        PyErr_SetObject(type, message);
    }
    Py_XDECREF(message);
    Py_XDECREF(type);
    return NULL;
}

static int execute(PyObject *module) {
    return _import_array() >= 0 && rw_py_add_offscreen(module) && rw_py_add_xr_client(module) ? 0
                                                                                              : -1;
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, RW_SLOT(execute)}, {0, NULL}};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                 .m_name = "rollwalk._xr",
                                 .m_doc = "OpenXR and Vulkan. Use it through rollwalk.vr.",
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__xr(void); // NOLINT(bugprone-reserved-identifier): CPython's choice

PyMODINIT_FUNC PyInit__xr(void) {
    return PyModuleDef_Init(&definition);
}
