// Draw lists, the shapes of body parts and routes, for the viewer in a browser.
#include "bindings/overview.h"

#include "base/digest.h"
#include "bindings/convert.h"
#include "world/overview.h"

// No browser needs a finer texture than this many bits a side.
#define MOST_SIDE_BITS 10

// ITEM, in rollwalk.viewer.page.items
typedef struct shown_item {
    uint64_t mesh, texture; // their keys, or 0
    int32_t kind;
    rw_vec3 half;
    rw_pose pose;
    rw_id id;
    rw_color color; // with a texture, its tint
    uint8_t motion; // an rw_motion, or RW_MOTION_COUNT for a replicant
    uint8_t is_painted;
    uint8_t is_cut;      // a mesh that is to be, or a shape that has been
    uint16_t bone_count; // of a skin
    int32_t first_bone;
    float skin_scale;
    rw_vec3 texture_offset;
    float texture_size;
} shown_item;

_Static_assert(sizeof(shown_item) == 96, "update ITEM with the struct");

static shown_item item_for(rw_shape shape, rw_id id) {
    return (shown_item){.kind = shape.kind, .half = shape.half, .pose = shape.pose, .id = id};
}

static uint64_t key_of(const rw_mesh *mesh) {
    size_t size = (size_t)mesh->vertex_count * sizeof(rw_vec3);
    return mesh->digest != 0 ? mesh->digest : rw_digest(0, mesh->vertices, size);
}

// An array that it lacks is None.
static PyObject *describe_mesh(const void *thing) {
    const rw_mesh *mesh = thing;
    Py_ssize_t vertices = mesh->vertex_count, triangles = mesh->triangle_count;
    return Py_BuildValue("y#y#y#y#y#y#", mesh->vertices, vertices * (Py_ssize_t)sizeof(rw_vec3),
                         mesh->indices, triangles * (Py_ssize_t)sizeof(uint32_t[3]), mesh->colors,
                         triangles * (Py_ssize_t)sizeof(rw_color), mesh->normals,
                         vertices * (Py_ssize_t)sizeof(rw_vec3), mesh->uvs,
                         vertices * (Py_ssize_t)sizeof(rw_uv), mesh->influences,
                         vertices * (Py_ssize_t)sizeof(rw_influence));
}

static PyObject *describe_texture(const void *thing) {
    const rw_texture *texture = thing;
    int excess = texture->level_count - 1 - MOST_SIDE_BITS, level = excess > 0 ? excess : 0;
    int width = rw_texture_side(texture->width_bits, level);
    int height = rw_texture_side(texture->height_bits, level);
    return Py_BuildValue("iiy#", width, height, texture->texels + texture->starts[level],
                         (Py_ssize_t)sizeof *texture->texels * width * height);
}

// Adds a description to a dict, unless that has one or the thing is NULL.
static bool note(PyObject *known, uint64_t key, const void *thing,
                 PyObject *(*describe)(const void *)) {
    if (thing == NULL) {
        return true;
    }
    PyObject *number = PyLong_FromUnsignedLongLong(key);
    int is_known = number != NULL ? PyDict_Contains(known, number) : -1;
    PyObject *description = is_known == 0 ? describe(thing) : NULL;
    bool noted =
        is_known > 0 || (description != NULL && PyDict_SetItem(known, number, description) == 0);
    Py_XDECREF(number);
    Py_XDECREF(description);
    return noted;
}

static shown_item show(const rw_world *world, const rw_draw_item *item) {
    const rw_body *body = rw_scene_find(&world->scene, item->id);
    shown_item shown = item_for(item->shape, item->id);
    shown.color = item->texture != NULL ? item->tint : item->color;
    shown.motion = (uint8_t)(body != NULL ? body->motion : RW_MOTION_COUNT);
    shown.is_painted = item->is_painted;
    shown.is_cut = item->is_cut || item->is_capped;
    if (item->mesh != NULL) {
        shown.mesh = key_of(item->mesh);
        shown.bone_count = (uint16_t)(item->mesh->influences != NULL ? item->mesh->bone_count : 0);
        shown.first_bone = item->first_bone;
        shown.skin_scale = item->skin_scale;
    }
    if (item->texture != NULL) {
        shown.texture = item->texture->key;
        shown.texture_offset = item->texture_offset;
        shown.texture_size = item->texture_size;
    }
    return shown;
}

// With the list's bones.
static PyObject *make_items(const rw_world *world, const rw_draw_list *list, PyObject *meshes,
                            PyObject *textures) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, list->count * (Py_ssize_t)sizeof(shown_item));
    for (int i = 0; bytes != NULL && i < list->count; i++) {
        const rw_draw_item *item = &list->items[i];
        shown_item shown = show(world, item);
        memcpy(PyBytes_AS_STRING(bytes) + (size_t)i * sizeof shown, &shown, sizeof shown);
        if (!note(meshes, shown.mesh, item->mesh, describe_mesh) ||
            !note(textures, shown.texture, item->texture, describe_texture)) {
            Py_CLEAR(bytes);
        }
    }
    const char *bones = list->bone_count > 0 ? (const char *)list->bones : "";
    return Py_BuildValue("Ny#", bytes, bones, list->bone_count * (Py_ssize_t)sizeof(rw_pose));
}

static PyObject *draw_all(PyObject *module, PyObject *args) {
    PyObject *object = NULL, *meshes = NULL, *textures = NULL;
    float cutaway = 0.0f;
    rw_py_world *world = PyArg_ParseTuple(args, "OfO!O!", &object, &cutaway, &PyDict_Type, &meshes,
                                          &PyDict_Type, &textures)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    rw_draw_list list = {.detail = RW_DETAIL_HIGH};
    rw_error error;
    PyObject *items = rw_world_draw_all(world->world, cutaway, &list, &error)
                          ? make_items(world->world, &list, meshes, textures)
                          : rw_raise(world->module, &error);
    rw_draw_list_free(&list);
    rw_py_world_leave(world);
    return items;
}

static PyObject *make_parts(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)world;
    (void)given;
    const rw_replicant *replicant = driver->replicant;
    shown_item items[RW_MAX_PART_SHAPES];
    int count = replicant->physique.shape_count;
    for (int i = 0; i < count; i++) {
        items[i] = item_for(replicant->shapes[i], (rw_id)replicant->physique.shape_parts[i]);
    }
    return PyBytes_FromStringAndSize((const char *)items, count * (Py_ssize_t)sizeof *items);
}

static PyObject *make_route(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)world;
    (void)given;
    rw_vec3 points[RW_MAX_ROUTE_POINTS];
    int count = rw_route_ahead(driver, points);
    return PyBytes_FromStringAndSize((const char *)points, count * (Py_ssize_t)sizeof *points);
}

static PyObject *draw_parts(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, make_parts);
}

static PyObject *route_ahead(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, make_route);
}

bool rw_py_add_overview(PyObject *module) {
    static PyMethodDef functions[] = {{"draw_all", draw_all, METH_VARARGS, NULL},
                                      {"draw_parts", draw_parts, METH_VARARGS, NULL},
                                      {"route_ahead", route_ahead, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
