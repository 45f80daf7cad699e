// The methods that change a world. Each fills in an rw_edit, and nothing else.
#include "bindings/assets.h"

#include "world/edit.h"

static PyObject *apply_with(rw_py_world *self, const rw_edit *edit, const void *payload,
                            const rw_library *library) {
    rw_error error;
    rw_id id = rw_world_apply_with(self->world, edit, payload, library, &error);
    return id != 0 ? PyLong_FromLong(id) : rw_raise(self->module, &error);
}

static PyObject *apply(rw_py_world *self, const rw_edit *edit, const void *payload) {
    return apply_with(self, edit, payload, NULL);
}

// Does nothing for None.
static bool read_digest(PyObject *capsule, rw_library *library, uint32_t words[2]) {
    const rw_asset *asset = capsule != Py_None ? rw_read_asset(capsule, library) : NULL;
    if (asset != NULL) {
        words[0] = (uint32_t)rw_asset_digest(asset);
        words[1] = (uint32_t)(rw_asset_digest(asset) >> 32U);
    }
    return capsule == Py_None || asset != NULL;
}

// It is PieceFields, in rollwalk._types. One with an asset has only its pose from the shape.
static bool read_piece(PyObject *object, rw_piece *piece, rw_library *library) {
    PyObject *fields = NULL, *color = NULL, *geometry = Py_None, *texture = Py_None;
    rw_shape shape = {0};
    if (!PyArg_ParseTuple(object, "OOb|OiOfi", &fields, &color, &piece->flags, &geometry,
                          &piece->finish, &texture, &piece->texture_size, &piece->form) ||
        !rw_read_shape(fields, &shape) || !rw_read_color(color, &piece->color) ||
        !read_digest(geometry, library, piece->asset) ||
        !read_digest(texture, library, piece->texture)) {
        return false;
    }
    piece->shape = rw_shape_plain(shape);
    if (geometry != Py_None) {
        const rw_asset *asset = rw_library_find(library, rw_digest_in(piece->asset));
        piece->shape = rw_shape_plain(rw_asset_shape(asset));
        piece->shape.pose = shape.pose;
    }
    return true;
}

// It is None, or (centre of mass, principal axes, moments).
static bool read_inertial(PyObject *object, rw_inertial *inertial) {
    inertial->is_given = object != Py_None;
    if (object == Py_None) {
        return true;
    }
    if (!PySequence_Check(object) || PySequence_Size(object) != 3) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError,
                     "inertial must be (centre of mass, principal axes, moments), not %.120R",
                     object);
        return false;
    }
    PyObject *fields = PySequence_Tuple(object), *centre = NULL, *axes = NULL, *moments = NULL;
    bool is_read = fields != NULL &&
                   rw_read_fields(fields, "inertial", "OOO", &centre, &axes, &moments) &&
                   rw_read_vec3(centre, "the centre of mass", &inertial->frame.position) &&
                   rw_read_quat(axes, "the principal axes", &inertial->frame.rotation) &&
                   rw_read_vec3(moments, "the moments of inertia", &inertial->moments);
    Py_XDECREF(fields);
    return is_read;
}

// `pieces` may be NULL, and `avatar` None.
static PyObject *apply_addition(rw_py_world *self, rw_edit *edit, PyObject *pieces,
                                PyObject *avatar, const char *name, const char *category) {
    size_t name_size = strlen(name) + 1, category_size = strlen(category) + 1;
    Py_ssize_t count = pieces != NULL ? PyTuple_GET_SIZE(pieces) : 0;
    if (name_size + category_size > INT32_MAX || count > INT32_MAX) {
        return PyErr_NoMemory();
    }
    edit->piece_count = (int32_t)count;
    edit->byte_count = (int32_t)(name_size + category_size);
    rw_piece *payload = PyMem_Calloc(1, rw_edit_payload_size(edit));
    if (payload == NULL) {
        return PyErr_NoMemory();
    }
    char *text = (char *)(payload + count);
    memcpy(text, name, name_size);
    memcpy(text + name_size, category, category_size);
    rw_library library = {0};
    bool is_read = read_digest(avatar, &library, edit->replicant.physique.avatar);
    for (Py_ssize_t i = 0; i < count && is_read; i++) {
        is_read = read_piece(PyTuple_GET_ITEM(pieces, i), &payload[i], &library);
    }
    PyObject *id = is_read ? apply_with(self, edit, payload, &library) : NULL;
    rw_library_free(&library);
    PyMem_Free(payload);
    return id;
}

PyObject *rw_py_add_body(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_ADD_BODY};
    rw_body_def *def = &edit.body;
    PyObject *pieces = NULL, *position = NULL, *rotation = NULL, *numbers = NULL,
             *inertial = Py_None;
    const char *name = NULL, *category = NULL;
    if (!PyArg_ParseTuple(args, "O!OOipssO!|O", &PyTuple_Type, &pieces, &position, &rotation,
                          &def->motion, &def->asleep, &name, &category, &PyDict_Type, &numbers,
                          &inertial) ||
        !read_inertial(inertial, &def->inertial) ||
        !rw_read_vec3(position, "position", &def->pose.position) ||
        !rw_read_quat(rotation, "rotation", &def->pose.rotation) ||
        !rw_read_float_entry(numbers, "mass", &def->mass) ||
        !rw_read_float_entry(numbers, "friction", &def->material.friction) ||
        !rw_read_float_entry(numbers, "bounce", &def->material.bounce) ||
        !rw_read_float_entry(numbers, "rolling_resistance", &def->material.rolling_resistance)) {
        return NULL;
    }
    return apply_addition(self, &edit, pieces, Py_None, name, category);
}

static bool read_chair(PyObject *numbers, rw_chair_def *chair) {
    return rw_read_float_entry(numbers, "width", &chair->width) &&
           rw_read_float_entry(numbers, "length", &chair->length) &&
           rw_read_float_entry(numbers, "wheel_radius", &chair->wheel_radius) &&
           rw_read_float_entry(numbers, "seat_height", &chair->seat_height) &&
           rw_read_float_entry(numbers, "mass", &chair->mass) &&
           rw_read_float_entry(numbers, "max_torque", &chair->max_torque) &&
           rw_read_float_entry(numbers, "max_brake", &chair->max_brake);
}

static bool read_appearance(PyObject *record, rw_appearance *appearance) {
    if (PyBytes_GET_SIZE(record) != (Py_ssize_t)sizeof *appearance) {
        PyErr_SetString(PyExc_ValueError, "an appearance's record has the wrong size");
        return false;
    }
    memcpy(appearance, PyBytes_AS_STRING(record), sizeof *appearance);
    return true;
}

PyObject *rw_py_add_replicant(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_ADD_REPLICANT};
    rw_replicant_def *def = &edit.replicant;
    rw_physique_def *physique = &def->physique;
    rw_ability *ability = &physique->ability;
    PyObject *position = NULL, *color = NULL, *appearance = NULL, *numbers = NULL,
             *avatar = Py_None;
    const char *name = NULL;
    if (!PyArg_ParseTuple(args, "pp(pp)OOSsO!|O", &physique->has_wheels, &physique->solid,
                          &ability->usable_arms[RW_LEFT], &ability->usable_arms[RW_RIGHT],
                          &position, &color, &appearance, &name, &PyDict_Type, &numbers, &avatar) ||
        !read_appearance(appearance, &physique->appearance) ||
        !rw_read_vec3(position, "position", &def->position) ||
        !rw_read_color(color, &physique->color) ||
        !rw_read_float_entry(numbers, "heading", &def->heading) ||
        !rw_read_float_entry(numbers, "height", &physique->height) ||
        !rw_read_float_entry(numbers, "max_speed", &physique->max_speed) ||
        !rw_read_float_entry(numbers, "max_lift", &ability->max_lift) ||
        !rw_read_float_entry(numbers, "max_reach", &ability->max_reach) ||
        !read_chair(numbers, &physique->chair)) {
        return NULL;
    }
    return apply_addition(self, &edit, NULL, avatar, name, "");
}

PyObject *rw_py_add_clip(rw_py_world *self, PyObject *args) {
    const char *block = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "y#", &block, &size)) {
        return NULL;
    }
    rw_edit edit = {.kind = RW_EDIT_ADD_CLIP, .byte_count = (int32_t)size};
    return size <= INT32_MAX ? apply(self, &edit, block) : PyErr_NoMemory();
}

PyObject *rw_py_remove(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_REMOVE};
    return PyArg_ParseTuple(args, "i", &edit.target) ? apply(self, &edit, NULL) : NULL;
}

static bool read_property(const char *name, PyObject *value, rw_edit *edit) {
    if (strcmp(name, "rotation") == 0) {
        edit->kind = RW_EDIT_SET_ROTATION;
        return rw_read_quat(value, name, &edit->rotation);
    }
    if (strcmp(name, "color") == 0) {
        edit->kind = RW_EDIT_SET_COLOR;
        return rw_read_color(value, &edit->color);
    }
    edit->kind = strcmp(name, "position") == 0   ? RW_EDIT_SET_POSITION
                 : strcmp(name, "velocity") == 0 ? RW_EDIT_SET_VELOCITY
                                                 : RW_EDIT_SET_ANGULAR_VELOCITY;
    return rw_read_vec3(value, name, &edit->vector);
}

PyObject *rw_py_set_property(rw_py_world *self, PyObject *args) {
    rw_edit edit = {0};
    const char *name = NULL;
    PyObject *value = NULL;
    return PyArg_ParseTuple(args, "isO", &edit.target, &name, &value) &&
                   read_property(name, value, &edit)
               ? apply(self, &edit, NULL)
               : NULL;
}

PyObject *rw_py_push(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_PUSH};
    PyObject *force = NULL, *torque = NULL, *point = NULL;
    if (!PyArg_ParseTuple(args, "iOOO", &edit.target, &force, &torque, &point) ||
        !rw_read_vec3(force, "force", &edit.push.force) ||
        !rw_read_vec3(torque, "torque", &edit.push.torque) ||
        (point != Py_None && !rw_read_vec3(point, "position", &edit.push.point))) {
        return NULL;
    }
    edit.push.has_point = point != Py_None;
    return apply(self, &edit, NULL);
}

PyObject *rw_py_teleport(rw_py_world *self, PyObject *args) {
    rw_edit edit = {.kind = RW_EDIT_TELEPORT};
    PyObject *position = NULL, *heading = NULL;
    return PyArg_ParseTuple(args, "iOO", &edit.target, &position, &heading) &&
                   rw_read_vec3(position, "position", &edit.place.position) &&
                   rw_read_float(heading, "heading", &edit.place.heading)
               ? apply(self, &edit, NULL)
               : NULL;
}
