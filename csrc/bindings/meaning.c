// Records of things as they are now, for descriptions and for what a replicant remembers.
#include "bindings/convert.h"

#include "scene/joints.h"
#include "scene/relations.h"
#include "state/records.h"

static void look_at_replicant(const rw_replicant *replicant, rw_sighting *sighting) {
    sighting->pose = replicant->base;
    sighting->bounds = rw_bounds_empty();
    for (int i = 0; i < replicant->physique.shape_count; i++) {
        sighting->bounds =
            rw_bounds_union(sighting->bounds, rw_shape_bounds(&replicant->shapes[i]));
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_body *load = replicant->grips[side].load;
        sighting->held[side] = load != NULL ? load->id : 0;
    }
}

static bool look_at(const rw_world *world, rw_sighting *sighting, rw_error *error) {
    int place = rw_crowd_find(&world->crowd, sighting->id);
    if (place >= 0) {
        look_at_replicant(world->crowd.items[place], sighting);
        return true;
    }
    const rw_body *body = rw_world_body(world, sighting->id, error);
    if (body == NULL) {
        return false;
    }
    sighting->pose = rw_collider_pose(body->collider);
    sighting->bounds = rw_body_bounds(body, sighting->pose);
    sighting->on = rw_find_support(&world->scene, body);
    sighting->inside = rw_find_enclosure(&world->scene, body);
    sighting->holder = body->holder;
    sighting->joint = rw_joint_of(body) != NULL ? rw_joint_of(body)->position : 0.0f;
    return true;
}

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
        } else if (!look_at(self->world, &sighting, &error)) {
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
