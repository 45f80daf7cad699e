#ifndef RW_BINDINGS_OVERVIEW_H
#define RW_BINDINGS_OVERVIEW_H

#include "bindings/bindings.h"

bool rw_py_add_overview(PyObject *module);
bool rw_py_add_escort(PyObject *module);

#endif
