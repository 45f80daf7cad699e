// What the parts of rollwalk._xr share. Include it before any other header.
//
// Of the core, that module has only what build_support/vr.py lists: no physics and no worlds. It
// has the readers of convert.h, but for rw_read_driver.
#ifndef RW_BINDINGS_XR_H
#define RW_BINDINGS_XR_H

#include "bindings/convert.h"

#include "xr/vulkan_renderer.h"

// Raises ValueError, MemoryError or rollwalk.Error, and returns NULL.
PyObject *rw_py_xr_raise(const rw_error *error);

// Reads a rollwalk.vr.stage.Picture. The result points into the object's bytes, which never change,
// so it may be used without the GIL for as long as the object lives.
bool rw_py_read_picture(PyObject *object, rw_vulkan_picture *picture);

// Each adds its types and functions to the module.
bool rw_py_add_xr_client(PyObject *module);
bool rw_py_add_offscreen(PyObject *module);

#endif
