// What a world and a batch share, of asking where a replicant can go.
#ifndef RW_BINDINGS_ROUTES_H
#define RW_BINDINGS_ROUTES_H

#include "bindings/bindings.h"

#include "world/inquiry.h"

// (kind, heeds_dynamic, heeds_crowd, limit)
bool rw_read_inquiry(PyObject *fields, rw_inquiry *inquiry);

// An array of distances or clearances, or else a list.
PyObject *rw_make_answers(rw_inquiry inquiry, const rw_answer *answers, int count);

#endif
