// The methods that read a world.
#include "bindings/convert.h"

#include "replicant/observe.h"
#include "replicant/touch.h"
#include "scene/contents.h"
#include "world/query.h"

static const rw_replicant *find_replicant(const rw_world *world, rw_id id) {
    int place = rw_crowd_find(&world->crowd, id);
    return place >= 0 ? world->crowd.items[place] : NULL;
}

static const rw_body *read_body(const rw_py_world *self, rw_id id) {
    rw_error error;
    const rw_body *body = rw_world_body(self->world, id, &error);
    if (body == NULL) {
        rw_raise(self->module, &error);
    }
    return body;
}

static PyObject *describe_replicant(const rw_replicant *replicant) {
    const rw_physique_def *def = &replicant->physique.def;
    const rw_ability *ability = &def->ability;
    return Py_BuildValue(
        "{sN si si sf sf sf sf s(ii) s(ddd) sy#}", "name", rw_make_text(replicant->name),
        "has_wheels", def->has_wheels, "solid", def->solid, "height", def->height, "max_speed",
        def->max_speed, "max_lift", ability->max_lift, "max_reach", ability->max_reach, "arms",
        ability->usable_arms[RW_LEFT], ability->usable_arms[RW_RIGHT], "color",
        def->color.red / 255.0, def->color.green / 255.0, def->color.blue / 255.0, "appearance",
        (const char *)&def->appearance, (Py_ssize_t)sizeof def->appearance);
}

PyObject *rw_py_describe(rw_py_world *self, PyObject *args) {
    int id = 0;
    if (!PyArg_ParseTuple(args, "i", &id)) {
        return NULL;
    }
    const rw_replicant *replicant = find_replicant(self->world, id);
    if (replicant != NULL) {
        return describe_replicant(replicant);
    }
    const rw_body *body = read_body(self, id);
    if (body == NULL) {
        return NULL;
    }
    rw_color color = rw_piece_color(body, &body->pieces[0]);
    return Py_BuildValue(
        "{ss ss si sf sf sf sf s(ddd) sN si}", "name", body->name, "category", body->category,
        "motion", body->motion, "mass", body->mass, "friction", body->material.friction, "bounce",
        body->material.bounce, "rolling_resistance", body->material.rolling_resistance, "color",
        color.red / 255.0, color.green / 255.0, color.blue / 255.0, "asleep",
        PyBool_FromLong(rw_collider_asleep(body->collider)), "holder", body->holder);
}

PyObject *rw_py_motion(rw_py_world *self, PyObject *args) {
    int id = 0, first = 0, count = 0;
    struct {
        rw_pose pose;
        rw_twist velocity;
    } motion;
    if (!PyArg_ParseTuple(args, "iii", &id, &first, &count)) {
        return NULL;
    }
    if (first < 0 || count < 0 || ((size_t)first + (size_t)count) * sizeof(float) > sizeof motion) {
        return PyErr_Format(PyExc_ValueError, "a motion has 13 numbers");
    }
    const rw_replicant *replicant = find_replicant(self->world, id);
    const rw_body *body = replicant == NULL ? read_body(self, id) : NULL;
    if (replicant != NULL) {
        motion.pose = replicant->base;
        motion.velocity = replicant->velocity;
    } else if (body != NULL) {
        motion.pose = rw_collider_pose(body->collider);
        motion.velocity = rw_collider_velocity(body->collider);
    } else {
        return NULL;
    }
    return rw_make_floats((const char *)&motion + (size_t)first * sizeof(float), 0, count,
                          NPY_FLOAT64);
}

PyObject *rw_py_bounds(rw_py_world *self, PyObject *args) {
    int id = 0;
    if (!PyArg_ParseTuple(args, "i", &id)) {
        return NULL;
    }
    rw_bounds bounds;
    rw_error error;
    return rw_world_bounds_of(self->world, id, &bounds, &error)
               ? rw_make_floats(&bounds, 2, 3, NPY_FLOAT64)
               : rw_raise(self->module, &error);
}

PyObject *rw_py_raycast(rw_py_world *self, PyObject *args) {
    PyObject *origin = NULL, *direction = NULL, *length = NULL;
    int ignored = 0;
    rw_ray ray;
    if (!PyArg_ParseTuple(args, "OOOi", &origin, &direction, &length, &ignored) ||
        !rw_read_vec3(origin, "origin", &ray.origin) ||
        !rw_read_vec3(direction, "direction", &ray.direction) ||
        !rw_read_float(length, "max_distance", &ray.length)) {
        return NULL;
    }
    rw_world_hit hit;
    rw_error error;
    if (!rw_world_raycast(self->world, ray, ignored, &hit, &error)) {
        return rw_raise(self->module, &error);
    }
    if (hit.id == 0) {
        Py_RETURN_NONE;
    }
    return Py_BuildValue("ifNNi", hit.id, hit.distance,
                         rw_make_floats(&hit.position, 0, 3, NPY_FLOAT64),
                         rw_make_floats(&hit.normal, 0, 3, NPY_FLOAT64), hit.part);
}

void rw_append(PyObject **list, PyObject *item) {
    if (*list != NULL && (item == NULL || PyList_Append(*list, item) < 0)) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

static void append_id(void *list, rw_id id) {
    rw_append((PyObject **)list, PyLong_FromLong(id));
}

PyObject *rw_py_summary(rw_py_world *self, PyObject *args) {
    (void)args;
    const rw_world *world = self->world;
    PyObject *bodies = PyList_New(0), *replicants = bodies != NULL ? PyList_New(0) : NULL;
    for (int i = 0; i < world->scene.body_count && bodies != NULL; i++) {
        append_id((void *)&bodies, world->scene.bodies[i]->id);
    }
    for (int i = 0; i < world->crowd.count && replicants != NULL; i++) {
        append_id((void *)&replicants, world->crowd.items[i]->id);
    }
    return Py_BuildValue("fNN", world->scene.dt, bodies, replicants);
}

PyObject *rw_py_contents(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_body *body = PyArg_ParseTuple(args, "i", &id) ? read_body(self, id) : NULL;
    if (body == NULL) {
        return NULL;
    }
    rw_contents contents;
    rw_find_contents(&self->world->scene, body, &contents);
    PyObject *ids = PyList_New(0);
    for (int i = 0; i < contents.count; i++) {
        append_id((void *)&ids, contents.items[i]->id);
    }
    return ids;
}

PyObject *rw_py_overlap(rw_py_world *self, PyObject *args) {
    PyObject *object = NULL;
    rw_shape shape;
    if (!PyArg_ParseTuple(args, "O", &object) || !rw_read_shape(object, &shape)) {
        return NULL;
    }
    PyObject *ids = PyList_New(0);
    rw_error error;
    if (!rw_world_overlap(self->world, shape, append_id, (void *)&ids, &error)) {
        Py_XDECREF(ids);
        return rw_raise(self->module, &error);
    }
    return ids;
}

// The ids that one part touches, in order.
static PyObject *ids_touching(const rw_touches *touches, int part) {
    PyObject *ids = PyList_New(0);
    for (int i = 0; i < touches->count && ids != NULL; i++) {
        if ((int)touches->items[i].part == part) {
            rw_append(&ids, PyLong_FromLong(touches->items[i].id));
        }
    }
    if (ids != NULL && PyList_Sort(ids) < 0) {
        Py_CLEAR(ids);
    }
    return ids;
}

PyObject *rw_py_touches(rw_py_world *self, PyObject *args) {
    int id = 0;
    PyObject *keys = NULL;
    const rw_driver *driver =
        PyArg_ParseTuple(args, "iO!", &id, &PyTuple_Type, &keys) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    const rw_touches *touches = rw_replicant_touches(driver->replicant);
    bool touched[RW_PART_COUNT] = {false};
    for (int i = 0; i < touches->count; i++) {
        touched[touches->items[i].part] = true;
    }
    PyObject *found = PyDict_New();
    for (int part = 0; part < RW_PART_COUNT && found != NULL; part++) {
        if (touched[part]) {
            PyObject *key = PyTuple_GetItem(keys, part);
            PyObject *ids = key != NULL ? ids_touching(touches, part) : NULL;
            if (ids == NULL || PyDict_SetItem(found, key, ids) < 0) {
                Py_CLEAR(found);
            }
            Py_XDECREF(ids);
        }
    }
    return found;
}

static PyObject *make_ids(const rw_id *ids, npy_intp count) {
    PyObject *array = PyArray_SimpleNew(1, &count, NPY_INT32);
    if (array != NULL) {
        memcpy(PyArray_DATA((PyArrayObject *)array), ids, (size_t)count * sizeof *ids);
    }
    return array;
}

PyObject *rw_py_observe(rw_py_world *self, PyObject *args) {
    int id = 0;
    const rw_driver *driver = PyArg_ParseTuple(args, "i", &id) ? rw_read_driver(self, id) : NULL;
    if (driver == NULL) {
        return NULL;
    }
    rw_observation seen;
    rw_replicant_observe(driver->replicant, &seen);
    return Py_BuildValue("{sN sN sN sN sN}", "pose", rw_make_floats(&seen.pose, 0, 7, NPY_FLOAT32),
                         "velocity", rw_make_floats(&seen.velocity, 0, 6, NPY_FLOAT32),
                         "body_parts", rw_make_floats(seen.parts, RW_PART_COUNT, 7, NPY_FLOAT32),
                         "collisions", make_ids(seen.collisions, RW_PART_COUNT), "held",
                         make_ids(seen.held, RW_SIDE_COUNT));
}
