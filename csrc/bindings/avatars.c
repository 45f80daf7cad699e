// Avatars: their notes, whose they are, and where their skins are now.
#include "bindings/assets.h"

#include "assets/skin.h"
#include "replicant/avatar.h"

// Checks the avatar as a replicant would.
static PyObject *avatar_notes(PyObject *module, PyObject *capsule) {
    rw_asset *asset = PyCapsule_GetPointer(capsule, RW_ASSET_CAPSULE);
    if (asset == NULL) {
        return NULL;
    }
    rw_error error;
    rw_avatar *avatar = rw_avatar_create(asset, RW_REFERENCE_HEIGHT, &error);
    if (avatar == NULL) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    rw_avatar_destroy(avatar);
    size_t size = 0;
    const char *notes = rw_asset_notes(asset, &size);
    return Py_BuildValue("Ky#", (unsigned long long)rw_asset_digest(asset), notes,
                         (Py_ssize_t)size);
}

typedef PyObject *wearer_reader(rw_py_world *world, const rw_replicant *wearer);

// None for a replicant that has no avatar.
static PyObject *read_wearer(PyObject *module, PyObject *args, wearer_reader *read) {
    PyObject *object = NULL, *result = NULL;
    int id = 0;
    rw_py_world *world = PyArg_ParseTuple(args, "Oi", &object, &id)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    const rw_driver *driver = rw_read_driver(world, id);
    if (driver != NULL) {
        result = driver->replicant->physique.avatar != NULL ? read(world, driver->replicant)
                                                            : Py_NewRef(Py_None);
    }
    rw_py_world_leave(world);
    return result;
}

static PyObject *read_asset(rw_py_world *world, const rw_replicant *wearer) {
    (void)world;
    return rw_wrap_asset(wearer->physique.avatar->asset);
}

static PyObject *avatar_of(PyObject *module, PyObject *args) {
    return read_wearer(module, args, read_asset);
}

static PyObject *posed_skin(const rw_draw_list *list, const rw_draw_item *item) {
    const rw_mesh *skin = item->mesh;
    size_t count = (size_t)skin->vertex_count;
    rw_vec3 *points = PyMem_Calloc(2 * count, sizeof *points);
    if (points == NULL) {
        return PyErr_NoMemory();
    }
    rw_skin_pose(skin, item->skin_scale, &list->bones[item->first_bone], points, points + count);
    PyObject *pair =
        Py_BuildValue("y#y#", (const char *)points, (Py_ssize_t)(count * sizeof *points),
                      (const char *)skin->indices,
                      (Py_ssize_t)((size_t)skin->triangle_count * 3 * sizeof(uint32_t)));
    PyMem_Free(points);
    return pair;
}

static PyObject *read_skins(rw_py_world *world, const rw_replicant *wearer) {
    rw_draw_list list = {0};
    rw_error error;
    PyObject *skins = rw_outfit_draw(&wearer->physique.avatar->outfit, wearer, false, &list, &error)
                          ? PyList_New(0)
                          : rw_raise(world->module, &error);
    for (int i = 0; i < list.count && skins != NULL; i++) {
        rw_append(&skins, posed_skin(&list, &list.items[i]));
    }
    rw_draw_list_free(&list);
    return skins;
}

static PyObject *avatar_skins(PyObject *module, PyObject *args) {
    return read_wearer(module, args, read_skins);
}

bool rw_py_add_avatars(PyObject *module) {
    static PyMethodDef functions[] = {{"avatar_notes", avatar_notes, METH_O, NULL},
                                      {"avatar_of", avatar_of, METH_VARARGS, NULL},
                                      {"avatar_skins", avatar_skins, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
