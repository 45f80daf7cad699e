// Teleoperation.
#include "bindings/convert.h"

bool rw_py_add_teleop(PyObject *module) {
    return module != NULL;
}
