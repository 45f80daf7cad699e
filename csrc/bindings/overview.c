// Draw lists, the shapes of body parts and routes, for the viewer in a browser.
#include "bindings/overview.h"

#include "base/digest.h"
#include "bindings/convert.h"
#include "world/overview.h"

// ITEM, in rollwalk.viewer.page.drawing
typedef struct shown_item {
    uint64_t mesh; // its key, or 0
    int32_t kind;
    rw_vec3 half;
    rw_pose pose;
    rw_id id;
    rw_color color;
    uint8_t motion; // an rw_motion, or RW_MOTION_COUNT for a replicant
    uint8_t is_painted, is_cut, spare[2];
} shown_item;

_Static_assert(sizeof(shown_item) == 64, "update ITEM with the struct");

static shown_item item_for(rw_shape shape, rw_id id) {
    return (shown_item){.kind = shape.kind, .half = shape.half, .pose = shape.pose, .id = id};
}

static uint64_t key_of(const rw_mesh *mesh) {
    size_t size = (size_t)mesh->vertex_count * sizeof(rw_vec3);
    return mesh->digest != 0 ? mesh->digest : rw_digest(0, mesh->vertices, size);
}

static PyObject *describe_mesh(const rw_mesh *mesh) {
    Py_ssize_t triangles = mesh->triangle_count;
    return Py_BuildValue("y#y#y#", mesh->vertices, mesh->vertex_count * (Py_ssize_t)sizeof(rw_vec3),
                         mesh->indices, triangles * (Py_ssize_t)sizeof(uint32_t[3]), mesh->colors,
                         triangles * (Py_ssize_t)sizeof(rw_color));
}

static bool note_mesh(PyObject *meshes, uint64_t key, const rw_mesh *mesh) {
    PyObject *number = PyLong_FromUnsignedLongLong(key);
    int is_known = number != NULL ? PyDict_Contains(meshes, number) : -1;
    PyObject *description = is_known == 0 ? describe_mesh(mesh) : NULL;
    bool noted =
        is_known > 0 || (description != NULL && PyDict_SetItem(meshes, number, description) == 0);
    Py_XDECREF(number);
    Py_XDECREF(description);
    return noted;
}

static PyObject *make_items(const rw_world *world, const rw_draw_list *list, PyObject *meshes) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, list->count * (Py_ssize_t)sizeof(shown_item));
    for (int i = 0; bytes != NULL && i < list->count; i++) {
        const rw_draw_item *item = &list->items[i];
        const rw_body *body = rw_scene_find(&world->scene, item->id);
        shown_item shown = item_for(item->shape, item->id);
        shown.mesh = item->mesh != NULL ? key_of(item->mesh) : 0;
        shown.color = item->color;
        shown.is_painted = item->is_painted;
        shown.is_cut = item->is_cut;
        shown.motion = (uint8_t)(body != NULL ? body->motion : RW_MOTION_COUNT);
        memcpy(PyBytes_AS_STRING(bytes) + (size_t)i * sizeof shown, &shown, sizeof shown);
        if (item->mesh != NULL && !note_mesh(meshes, shown.mesh, item->mesh)) {
            Py_CLEAR(bytes);
        }
    }
    return bytes;
}

static PyObject *draw_all(PyObject *module, PyObject *args) {
    PyObject *object = NULL, *meshes = NULL;
    float cutaway = 0.0f;
    rw_py_world *world = PyArg_ParseTuple(args, "OfO!", &object, &cutaway, &PyDict_Type, &meshes)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    rw_draw_list list = {0};
    rw_error error;
    PyObject *items = rw_world_draw_all(world->world, cutaway, &list, &error)
                          ? make_items(world->world, &list, meshes)
                          : rw_raise(world->module, &error);
    rw_draw_list_free(&list);
    rw_py_world_leave(world);
    return items;
}

static PyObject *ask_driver(PyObject *module, PyObject *args,
                            PyObject *(*answer)(const rw_driver *)) {
    PyObject *object = NULL;
    int id = 0;
    rw_py_world *world = PyArg_ParseTuple(args, "Oi", &object, &id)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    const rw_driver *driver = rw_read_driver(world, id);
    PyObject *result = driver != NULL ? answer(driver) : NULL;
    rw_py_world_leave(world);
    return result;
}

static PyObject *make_parts(const rw_driver *driver) {
    const rw_replicant *replicant = driver->replicant;
    shown_item items[RW_MAX_PART_SHAPES];
    int count = replicant->physique.shape_count;
    for (int i = 0; i < count; i++) {
        items[i] = item_for(replicant->shapes[i], (rw_id)replicant->physique.shape_parts[i]);
    }
    return PyBytes_FromStringAndSize((const char *)items, count * (Py_ssize_t)sizeof *items);
}

static PyObject *make_route(const rw_driver *driver) {
    rw_vec3 points[RW_MAX_ROUTE_POINTS];
    int count = rw_route_ahead(driver, points);
    return PyBytes_FromStringAndSize((const char *)points, count * (Py_ssize_t)sizeof *points);
}

static PyObject *draw_parts(PyObject *module, PyObject *args) {
    return ask_driver(module, args, make_parts);
}

static PyObject *route_ahead(PyObject *module, PyObject *args) {
    return ask_driver(module, args, make_route);
}

bool rw_py_add_overview(PyObject *module) {
    static PyMethodDef functions[] = {{"draw_all", draw_all, METH_VARARGS, NULL},
                                      {"draw_parts", draw_parts, METH_VARARGS, NULL},
                                      {"route_ahead", route_ahead, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
