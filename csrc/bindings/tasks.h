// The tasks' part of the extension module.
#ifndef RW_BINDINGS_TASKS_H
#define RW_BINDINGS_TASKS_H

#include "bindings/batch.h"

// _core.Batch.play, which is called with the worlds to itself.
PyObject *rw_py_play(rw_py_batch *self, PyObject *args);

bool rw_py_add_tasks(PyObject *module);

#endif
