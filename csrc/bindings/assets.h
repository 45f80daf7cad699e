// Assets, which Python holds in capsules.
#ifndef RW_BINDINGS_ASSETS_H
#define RW_BINDINGS_ASSETS_H

#include "bindings/convert.h"

#include "assets/library.h"

// Each adds to a library, which the caller frees even after a failure.
rw_asset *rw_read_asset(PyObject *capsule, rw_library *library);
bool rw_read_library(PyObject *tuple, rw_library *library);

#endif
