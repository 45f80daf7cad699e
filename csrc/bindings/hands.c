// Hand retargeting.
#include "bindings/convert.h"

bool rw_py_add_hands(PyObject *module) {
    return module != NULL;
}
