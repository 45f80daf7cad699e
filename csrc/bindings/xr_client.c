// The OpenXR client's part of rollwalk._xr.
#include "bindings/xr.h"

bool rw_py_add_xr_client(PyObject *module) {
    (void)module;
    return true;
}
