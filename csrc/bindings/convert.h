// From Python values to the core's, and back. A reader that fails has raised an error that names
// the argument. Readers check types and shapes; the core checks values.
#ifndef RW_BINDINGS_CONVERT_H
#define RW_BINDINGS_CONVERT_H

#include "bindings/bindings.h"

bool rw_read_float(PyObject *object, const char *name, float *value);
bool rw_read_vec3(PyObject *object, const char *name, rw_vec3 *vector);
bool rw_read_quat(PyObject *object, const char *name, rw_quat *rotation);
bool rw_read_color(PyObject *object, rw_color *color);

// The items of a tuple, as for PyArg_ParseTuple. Use it in place of brackets in a format: those
// take any sequence, and an array's items are freed before they can be read.
bool rw_read_fields(PyObject *object, const char *name, const char *format, ...);

// A pose, or a position with a rotation of four zeros.
bool rw_read_target(PyObject *object, const char *name, rw_pose *target);

// (kind, size or radius, height, position, rotation)
bool rw_read_shape(PyObject *object, rw_shape *shape);

// A borrowed value of a dict, or NULL. PyDict_GetItemString allocates, and if that fails it says
// that there is none.
PyObject *rw_find_entry(PyObject *entries, const char *name);

// An optional entry of a dict; `value` is left alone if there is none.
bool rw_read_float_entry(PyObject *entries, const char *name, float *value);

// NULL, with the reason raised, if the id is not one.
rw_driver *rw_read_driver(const rw_py_world *self, int id);

// A new array that its receiver owns. `type` is NPY_FLOAT32 or NPY_FLOAT64; with no rows it has
// one dimension.
PyObject *rw_make_floats(const void *floats, int rows, int columns, int type);

// Text from the core may have been cut in the middle of a character.
PyObject *rw_make_text(const char *text);

#endif
