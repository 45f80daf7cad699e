#include "bindings/convert.h"

bool rw_py_add_clips(PyObject *module) {
    return module != NULL;
}
