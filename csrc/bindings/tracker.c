#include "bindings/convert.h"

bool rw_py_add_tracker(PyObject *module) {
    return module != NULL;
}
