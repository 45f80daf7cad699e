// The methods that change and read joints. A joint is known by its body's id.
#include "bindings/convert.h"

#include "world/edit.h"

static PyObject *apply(const rw_py_world *self, const rw_edit *edit) {
    rw_error error;
    return rw_none_or_raise(self, rw_world_apply(self->world, edit, NULL, &error) != 0, &error);
}

static bool read_settings(PyObject *numbers, rw_joint_settings *settings) {
    return rw_read_float_entry(numbers, "low", &settings->low) &&
           rw_read_float_entry(numbers, "high", &settings->high) &&
           rw_read_float_entry(numbers, "friction", &settings->friction) &&
           rw_read_float_entry(numbers, "damping", &settings->damping);
}

// Of too many, it reads only how many, which the core refuses.
static bool read_handles(PyObject *handles, rw_joint_def *def) {
    def->handle_count = (int32_t)Py_MIN(PyTuple_GET_SIZE(handles), INT32_MAX);
    for (int i = 0; i < def->handle_count && def->handle_count <= RW_MAX_HANDLES; i++) {
        if (!rw_read_vec3(PyTuple_GET_ITEM(handles, i), "each of handles", &def->handles[i])) {
            return false;
        }
    }
    return true;
}

PyObject *rw_py_add_joint(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_ADD_JOINT};
    rw_joint_def *def = &edit.joint.def;
    rw_joint_settings *settings = &edit.joint.settings;
    PyObject *position = NULL, *rotation = NULL, *anchor = NULL, *axis = NULL;
    PyObject *handles = NULL, *numbers = NULL;
    if (!PyArg_ParseTuple(args, "iiiOOOOO!O!", &edit.target, &def->kind, &def->parent, &position,
                          &rotation, &anchor, &axis, &PyTuple_Type, &handles, &PyDict_Type,
                          &numbers) ||
        !rw_read_vec3(position, "position", &def->rest.position) ||
        !rw_read_quat(rotation, "rotation", &def->rest.rotation) ||
        !rw_read_vec3(anchor, "anchor", &def->anchor) || !rw_read_vec3(axis, "axis", &def->axis) ||
        !read_handles(handles, def) || !read_settings(numbers, settings)) {
        return NULL;
    }
    edit.joint.value = rw_clamp(0.0f, settings->low, settings->high);
    return rw_read_float_entry(numbers, "position", &edit.joint.value) ? apply(self, &edit) : NULL;
}

PyObject *rw_py_remove_joint(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_REMOVE_JOINT};
    return PyArg_ParseTuple(args, "i", &edit.target) ? apply(self, &edit) : NULL;
}

PyObject *rw_py_set_joint(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_SET_JOINT_SETTINGS};
    PyObject *numbers = NULL;
    return PyArg_ParseTuple(args, "iO!", &edit.target, &PyDict_Type, &numbers) &&
                   read_settings(numbers, &edit.joint.settings)
               ? apply(self, &edit)
               : NULL;
}

PyObject *rw_py_move_joint(rw_py_world *self, PyObject *args) {
    rw_edit edit = {0};
    PyObject *value = NULL;
    int is_velocity = 0;
    if (!PyArg_ParseTuple(args, "iOp", &edit.target, &value, &is_velocity) ||
        !rw_read_float(value, is_velocity ? "velocity" : "position", &edit.joint.value)) {
        return NULL;
    }
    edit.kind = is_velocity ? RW_EDIT_SET_JOINT_VELOCITY : RW_EDIT_SET_JOINT_POSITION;
    return apply(self, &edit);
}

PyObject *rw_py_joint(rw_py_world *self, PyObject *args) {
    int id = 0;
    if (!PyArg_ParseTuple(args, "i", &id)) {
        return NULL;
    }
    rw_error error;
    const rw_body *body = rw_world_body(self->world, id, &error);
    if (body == NULL) {
        return rw_raise(self->module, &error);
    }
    const rw_joint *joint = rw_joint_of(body);
    if (joint == NULL) {
        Py_RETURN_NONE;
    }
    const rw_joint_def *def = &joint->def;
    const rw_joint_settings *settings = &joint->settings;
    return Py_BuildValue(
        "{si si sN sN si sN sf sf sf sf sf sf}", "kind", def->kind, "parent", def->parent, "anchor",
        rw_make_floats(&def->anchor, 0, 3, NPY_FLOAT64), "axis",
        rw_make_floats(&def->axis, 0, 3, NPY_FLOAT64), "handle_count", def->handle_count, "handles",
        rw_make_floats(def->handles, RW_MAX_HANDLES, 3, NPY_FLOAT64), "low", settings->low, "high",
        settings->high, "friction", settings->friction, "damping", settings->damping, "position",
        joint->position, "velocity", rw_joint_velocity(body->collider));
}

PyObject *rw_py_jointed_bodies(rw_py_world *self, PyObject *args) {
    (void)args;
    const rw_scene *scene = &self->world->scene;
    PyObject *ids = PyList_New(0);
    for (int i = 0; i < scene->body_count && ids != NULL; i++) {
        if (rw_joint_of(scene->bodies[i]) != NULL) {
            rw_append(&ids, PyLong_FromLong(scene->bodies[i]->id));
        }
    }
    return ids;
}
