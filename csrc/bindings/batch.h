// _core.Batch, for the bindings that work on one.
#ifndef RW_BINDINGS_BATCH_H
#define RW_BINDINGS_BATCH_H

#include "bindings/convert.h"

#include "world/batch.h"

typedef struct rw_py_batch {
    PyObject ob_base;
    rw_module *module;
    PyObject *worlds; // a list of _core.World, which nothing else can see
    rw_batch batch;
} rw_py_batch;

// Finds an array's items, of which each world has `row_size` bytes. None gives NULL, unless it
// `writes`.
bool rw_read_rows(const rw_py_batch *self, PyObject *object, size_t row_size, bool writes,
                  void *items);

// Tells the recorders of its worlds about the steps that have been taken.
bool rw_report_batch_steps(const rw_py_batch *self);

#endif
