// The methods that start and follow actions.
#include "bindings/convert.h"

PyObject *rw_py_set_rules(rw_py_world *self, PyObject *args) {
    int id = 0, objects = 0, avoid = 0, held = 0, previous_was_same = 0;
    PyObject *ids = NULL;
    rw_driver *driver =
        PyArg_ParseTuple(args, "ippppO", &id, &objects, &avoid, &held, &previous_was_same, &ids)
            ? rw_read_driver(self, id)
            : NULL;
    PyObject *array =
        driver != NULL ? PyArray_FROMANY(ids, NPY_INT32, 1, 1, NPY_ARRAY_IN_ARRAY) : NULL;
    if (array == NULL) {
        return NULL;
    }
    rw_rules rules = {objects != 0,
                      avoid != 0,
                      held != 0,
                      previous_was_same != 0,
                      PyArray_DATA((PyArrayObject *)array),
                      (int)PyArray_DIM((PyArrayObject *)array, 0)};
    rw_error error;
    bool taken = rw_driver_set_rules(driver, rules, &error);
    Py_DECREF(array);
    return rw_none_or_raise(self, taken, &error);
}

// The entries go by the names that the Python methods give them, so that errors do too.
static bool read_numbers(PyObject *numbers, rw_action_def *def) {
    bool is_turn = def->kind == RW_TURN_BY || def->kind == RW_TURN_TO;
    return rw_read_float_entry(numbers, is_turn ? "angle" : "distance", &def->amount) &&
           rw_read_float_entry(numbers, "speed", is_turn ? &def->turn_rate : &def->speed) &&
           rw_read_float_entry(numbers, "arrived_at",
                               is_turn ? &def->aligned_at : &def->arrived_at) &&
           rw_read_float_entry(numbers, "turn_speed", &def->turn_rate) &&
           rw_read_float_entry(numbers, "aligned_at", &def->aligned_at) &&
           rw_read_float_entry(numbers, "duration", &def->duration) &&
           rw_read_float_entry(numbers, "reset_arms_duration", &def->duration) &&
           rw_read_float_entry(numbers, "max_distance", &def->max_distance);
}

PyObject *rw_py_start_action(rw_py_world *self, PyObject *args) {
    int id = 0;
    rw_action_def def = {0};
    PyObject *position = NULL, *numbers = NULL;
    if (!PyArg_ParseTuple(args, "iipiOipipiO!", &id, &def.kind, &def.has_id, &def.id, &position,
                          &def.bounds_point, &def.relative, &def.side, &def.reset_arms,
                          &def.max_steps, &PyDict_Type, &numbers) ||
        !rw_read_vec3(position, "target", &def.position) || !read_numbers(numbers, &def)) {
        return NULL;
    }
    rw_driver *driver = rw_read_driver(self, id);
    if (driver == NULL) {
        return NULL;
    }
    uint32_t serial = 0;
    rw_error error;
    return rw_driver_start(driver, &def, &serial, &error) ? PyLong_FromUnsignedLong(serial)
                                                          : rw_raise(self->module, &error);
}

PyObject *rw_py_outcome(rw_py_world *self, PyObject *args) {
    int id = 0;
    unsigned serial = 0;
    const rw_driver *driver =
        PyArg_ParseTuple(args, "iI", &id, &serial) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    const rw_outcome *outcome = rw_driver_outcome(driver, serial);
    return outcome != NULL
               ? Py_BuildValue("iN", outcome->status, rw_make_text(outcome->reason))
               : PyErr_Format(self->module->error, "action %u is no longer remembered", serial);
}
