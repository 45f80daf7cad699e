// Assets, which Python holds in capsules.
#ifndef RW_BINDINGS_ASSETS_H
#define RW_BINDINGS_ASSETS_H

#include "bindings/convert.h"

#include "assets/library.h"

#define RW_ASSET_CAPSULE "rollwalk.asset"

// The capsule has a reference of its own.
PyObject *rw_wrap_asset(rw_asset *asset);

bool rw_py_add_avatars(PyObject *module);

// Each adds to a library, which the caller frees even after a failure.
rw_asset *rw_read_asset(PyObject *capsule, rw_library *library);
bool rw_read_library(PyObject *tuple, rw_library *library);

#endif
