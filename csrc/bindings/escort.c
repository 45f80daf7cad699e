// Escorts, which Python holds in capsules.
#include "bindings/overview.h"

#include "bindings/convert.h"
#include "tasks/escort.h"
#include "world/overview.h"

#define CAPSULE_NAME "rollwalk.escort"

static void destroy_capsule(PyObject *capsule) {
    free(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static PyObject *create(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
    rw_escort *escort = calloc(1, sizeof *escort);
    if (escort == NULL) {
        return PyErr_NoMemory();
    }
    *escort = (rw_escort){.status = RW_SUCCESS, .reason = ""};
    PyObject *capsule = PyCapsule_New(escort, CAPSULE_NAME, destroy_capsule);
    if (capsule == NULL) {
        free(escort);
    }
    return capsule;
}

static int read_escort(PyObject *capsule, void *escort) {
    *(rw_escort **)escort = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    return *(rw_escort **)escort != NULL;
}

// The target is what has an id, or if that is 0, a point.
static PyObject *begin(PyObject *module, PyObject *args) {
    rw_escort *escort = NULL;
    PyObject *object = NULL, *point = NULL;
    int id = 0, intent = 0, side = 0;
    rw_target target = {0};
    bool is_read = PyArg_ParseTuple(args, "O&OiiiiO", read_escort, &escort, &object, &id, &intent,
                                    &side, &target.id, &point) &&
                   rw_read_vec3(point, "point", &target.pose.position);
    rw_py_world *world = is_read ? rw_py_world_enter(PyModule_GetState(module), object) : NULL;
    if (world == NULL) {
        return NULL;
    }
    target.has_id = target.id != 0;
    const rw_driver *driver = rw_read_driver(world, id);
    rw_error error;
    bool begun = driver != NULL && rw_escort_begin(escort, driver, intent, side, target, &error);
    rw_py_world_leave(world);
    return driver != NULL ? rw_none_or_raise(world, begun, &error) : NULL;
}

// (the record, the status, its reason, the points of what is left of the route)
static PyObject *make_advice(rw_escort *escort, const rw_driver *driver, int steps) {
    rw_control control = rw_escort_advise(escort, driver, steps);
    rw_vec3 points[RW_MAX_ROUTE_POINTS];
    int count = rw_journey_ahead(&escort->coach.journey, driver->replicant, points);
    return Py_BuildValue("y#iNy#", &control, (Py_ssize_t)sizeof control, escort->status,
                         rw_make_text(escort->reason), points, count * (Py_ssize_t)sizeof *points);
}

static PyObject *advise(PyObject *module, PyObject *args) {
    rw_escort *escort = NULL;
    PyObject *object = NULL;
    int id = 0, steps = 0;
    rw_py_world *world = PyArg_ParseTuple(args, "O&Oii", read_escort, &escort, &object, &id, &steps)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    const rw_driver *driver = rw_read_driver(world, id);
    PyObject *advice = driver != NULL ? make_advice(escort, driver, steps) : NULL;
    rw_py_world_leave(world);
    return advice;
}

bool rw_py_add_escort(PyObject *module) {
    static PyMethodDef functions[] = {{"escort_create", create, METH_NOARGS, NULL},
                                      {"escort_begin", begin, METH_VARARGS, NULL},
                                      {"escort_advise", advise, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
