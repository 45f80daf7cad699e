// Records of things as they are now, for descriptions and for what a replicant remembers.
#include "bindings/convert.h"

#include "world/query.h"

static PyObject *look_over(const rw_py_world *self, rw_id observer, PyObject *ids) {
    rw_error error;
    if (!rw_world_check_health(self->world, &error)) {
        return rw_raise(self->module, &error);
    }
    Py_ssize_t count = PyTuple_GET_SIZE(ids);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(rw_sighting));
    for (Py_ssize_t i = 0; i < count && bytes != NULL; i++) {
        rw_sighting sighting = {.observer = observer,
                                .step = rw_wide_from((uint64_t)self->world->step_count)};
        if (!PyArg_Parse(PyTuple_GET_ITEM(ids, i), "i", &sighting.id)) {
            Py_CLEAR(bytes);
        } else if (!rw_world_look_at(self->world, &sighting, &error)) {
            Py_CLEAR(bytes);
            rw_raise(self->module, &error);
        } else {
            memcpy(PyBytes_AS_STRING(bytes) + (size_t)i * sizeof sighting, &sighting,
                   sizeof sighting);
        }
    }
    return bytes;
}

static PyObject *sightings(PyObject *module, PyObject *args) {
    PyObject *object = NULL, *ids = NULL;
    int observer = 0;
    if (!PyArg_ParseTuple(args, "OiO!", &object, &observer, &PyTuple_Type, &ids)) {
        return NULL;
    }
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), object);
    if (world == NULL) {
        return NULL;
    }
    PyObject *bytes = look_over(world, observer, ids);
    rw_py_world_leave(world);
    return bytes;
}

bool rw_py_add_meaning(PyObject *module) {
    static PyMethodDef functions[] = {{"sightings", sightings, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
