// The stateless solver, over batches.
#include "bindings/solver.h"

bool rw_py_add_solver(PyObject *module) {
    return rw_py_add_skeletons(module);
}
