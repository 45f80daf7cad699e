// The methods that start and follow actions.
#include "bindings/convert.h"

#include "actions/controllers.h"

#include "base/memory.h"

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

PyObject *rw_py_rules(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_driver *driver = PyArg_ParseTuple(args, "i", &id) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    const rw_rules *rules = &driver->rules;
    PyObject *ids = PyList_New(0);
    for (int i = 0; i < rules->excluded_count && ids != NULL; i++) {
        rw_append(&ids, PyLong_FromLong(rules->excluded[i]));
    }
    return Py_BuildValue("(iiii)N", rules->objects, rules->avoid, rules->held,
                         rules->previous_was_same, ids);
}

// An id, a position or a pose.
static bool read_target(PyObject *object, const char *name, bool takes_pose, rw_target *target) {
    if (PyLong_Check(object)) {
        target->has_id = true;
        return PyArg_Parse(object, "i", &target->id) != 0;
    }
    return takes_pose ? rw_read_target(object, name, &target->pose)
                      : rw_read_vec3(object, name, &target->pose.position);
}

// Entries go by the names that the Python methods give them, so that errors do too.
static bool read_numbers(PyObject *entries, rw_action_def *def) {
    bool is_turn = def->kind == RW_TURN_BY || def->kind == RW_TURN_TO;
    const struct {
        const char *name;
        float *value;
    } fields[] = {{"distance", &def->amount},
                  {"angle", &def->amount},
                  {"speed", is_turn ? &def->turn_rate : &def->speed},
                  {"turn_speed", &def->turn_rate},
                  {"arrived_at", is_turn ? &def->aligned_at : &def->arrived_at},
                  {"aligned_at", &def->aligned_at},
                  {"duration", def->kind == RW_ANIMATE ? &def->amount : &def->duration},
                  {"reset_arms_duration", &def->duration},
                  {"blend", &def->duration},
                  {"max_distance", &def->max_distance},
                  {"offset", &def->offset},
                  {"heading", &def->amount},
                  {"amount", &def->amount},
                  {"pause", &def->amount},
                  {"patience", &def->patience}};
    for (int i = 0; i < RW_COUNT_OF(fields); i++) {
        if (!rw_read_float_entry(entries, fields[i].name, fields[i].value)) {
            return false;
        }
    }
    return true;
}

#define SWITCH(name) {#name, &def->name}

static bool read_switches(PyObject *entries, rw_action_def *def) {
    const struct {
        const char *name;
        int32_t *value;
    } fields[] = {
        SWITCH(bounds_point),    SWITCH(reset_arms),  SWITCH(sides),       SWITCH(relative),
        SWITCH(offhand_follows), SWITCH(from_held),   SWITCH(plan),        SWITCH(axis),
        SWITCH(level),           SWITCH(max_steps),   SWITCH(other_sides), SWITCH(clip),
        SWITCH(upper_body),      SWITCH(has_heading), SWITCH(yields),      SWITCH(loops)};
    for (int i = 0; i < RW_COUNT_OF(fields); i++) {
        PyObject *entry = rw_find_entry(entries, fields[i].name);
        if (entry != NULL && !PyArg_Parse(entry, "i", fields[i].value)) {
            return false;
        }
    }
    return true;
}

static bool read_places(PyObject *entries, rw_action_def *def) {
    PyObject *target = rw_find_entry(entries, "target");
    PyObject *right = rw_find_entry(entries, "right_target");
    PyObject *velocity = rw_find_entry(entries, "velocity");
    bool reaches = def->kind == RW_REACH_FOR;
    def->at_target = def->kind == RW_DROP && target != NULL;
    return (target == NULL ||
            read_target(target, def->at_target ? "offset" : "target", reaches, &def->target)) &&
           (right == NULL || read_target(right, "target", reaches, &def->right_target)) &&
           (velocity == NULL || rw_read_vec3(velocity, "velocity", &def->velocity));
}

static bool read_waypoints(PyObject *entries, rw_action_def *def) {
    PyObject *points = rw_find_entry(entries, "waypoints");
    if (points == NULL) {
        return true;
    }
    Py_ssize_t count = PyTuple_Size(points);
    if (count < 1 || count > RW_MAX_PATROL_POINTS) {
        PyErr_Format(PyExc_ValueError, "there must be from 1 to %d waypoints, not %zd",
                     RW_MAX_PATROL_POINTS, count);
        return false;
    }
    for (; def->point_count < count; def->point_count++) {
        if (!rw_read_vec3(PyTuple_GET_ITEM(points, def->point_count), "each waypoint",
                          &def->points[def->point_count])) {
            return false;
        }
    }
    return true;
}

static bool read_entries(PyObject *entries, rw_action_def *def) {
    return read_places(entries, def) && read_waypoints(entries, def) &&
           read_numbers(entries, def) && read_switches(entries, def);
}

PyObject *rw_py_define_action(rw_py_world *self, PyObject *args) {
    rw_action_def def = {0};
    PyObject *entries = NULL;
    if (!PyArg_ParseTuple(args, "iO!", &def.kind, &PyDict_Type, &entries) ||
        !read_entries(entries, &def)) {
        return NULL;
    }
    rw_error error;
    return def.kind != RW_ANIMATE || rw_check_animation(&def, &error)
               ? PyBytes_FromStringAndSize((const char *)&def, sizeof def)
               : rw_raise(self->module, &error);
}

// (serial, tag, kind), or None for no action.
static PyObject *identify(const rw_outcome *outcome) {
    return outcome != NULL ? Py_BuildValue("IIi", outcome->serial, outcome->tag, outcome->kind)
                           : Py_NewRef(Py_None);
}

PyObject *rw_py_latest_action(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_driver *driver = PyArg_ParseTuple(args, "i", &id) ? rw_read_driver(self, id) : NULL;
    return driver != NULL ? identify(rw_driver_outcome(driver, driver->ledger.latest)) : NULL;
}

PyObject *rw_py_start_action(rw_py_world *self, PyObject *args) {
    int id = 0;
    rw_action_def def = {0};
    PyObject *entries = NULL;
    if (!PyArg_ParseTuple(args, "iiO!", &id, &def.kind, &PyDict_Type, &entries) ||
        !read_entries(entries, &def)) {
        return NULL;
    }
    rw_driver *driver = rw_read_driver(self, id);
    if (driver == NULL) {
        return NULL;
    }
    uint32_t serial = 0;
    rw_error error;
    return rw_driver_start(driver, &def, &serial, &error)
               ? identify(rw_driver_outcome(driver, serial))
               : rw_raise(self->module, &error);
}

PyObject *rw_py_cancel_action(rw_py_world *self, PyObject *args) {
    int id = 0;
    unsigned serial = 0;
    const char *reason = NULL;
    rw_driver *driver =
        PyArg_ParseTuple(args, "iIs", &id, &serial, &reason) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    rw_driver_cancel_one(driver, serial, reason);
    Py_RETURN_NONE;
}

PyObject *rw_py_outcome(rw_py_world *self, PyObject *args) {
    int id = 0;
    unsigned serial = 0, tag = 0;
    const rw_driver *driver =
        PyArg_ParseTuple(args, "iII", &id, &serial, &tag) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    const rw_outcome *outcome = rw_driver_outcome(driver, serial);
    return outcome != NULL && outcome->tag == tag
               ? Py_BuildValue("iN", outcome->status, rw_make_text(outcome->reason))
               : Py_NewRef(Py_None);
}
