// Assets, which Python holds in capsules.
#ifndef RW_BINDINGS_ASSETS_H
#define RW_BINDINGS_ASSETS_H

#include "bindings/convert.h"

#include "assets/library.h"

// A capsule holds an asset, and has its mesh, if it is one, as its context. That is all that
// rollwalk._xr reads.
#define RW_ASSET_CAPSULE "rollwalk.asset"

// The capsule has a reference of its own.
PyObject *rw_py_wrap_asset(rw_asset *asset);

// Each adds to a library, which the caller frees even after a failure.
rw_asset *rw_read_asset(PyObject *capsule, rw_library *library);
bool rw_read_library(PyObject *tuple, rw_library *library);

#endif
