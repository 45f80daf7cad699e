#include "bindings/convert.h"

bool rw_py_add_solver(PyObject *module) {
    return module != NULL;
}
