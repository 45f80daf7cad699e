// What the bindings of tracked input, arm swing and operators share.
#ifndef RW_BINDINGS_TELEOP_H
#define RW_BINDINGS_TELEOP_H

#include "bindings/convert.h"
#include "teleop/settings.h"

// From the bytes of a rw.teleop.Tracked. Its values are not checked.
bool rw_read_tracked(PyObject *bytes, rw_tracked *tracked);

// Takes from a dict those settings that it has. `own` may be NULL.
bool rw_read_teleop_settings(PyObject *changes, rw_swing_settings *swing,
                             rw_operator_settings *own);

// A dict of them all, likewise.
PyObject *rw_make_teleop_settings(const rw_swing_settings *swing, const rw_operator_settings *own);

bool rw_py_add_arm_swing(PyObject *module);
bool rw_py_add_operator(PyObject *module);

#endif
