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

// This, read_eyes and read_skins give None for a replicant that has no avatar.
static PyObject *read_asset(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)world;
    (void)given;
    const rw_avatar *avatar = driver->replicant->physique.avatar;
    return avatar != NULL ? rw_wrap_asset(avatar->asset) : Py_NewRef(Py_None);
}

static PyObject *avatar_of(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, read_asset);
}

static PyObject *read_eyes(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)world;
    (void)given;
    const rw_avatar *avatar = driver->replicant->physique.avatar;
    return avatar != NULL && rw_length(avatar->eyes) > 0.0f
               ? Py_BuildValue("fff", avatar->eyes.x, avatar->eyes.y, avatar->eyes.z)
               : Py_NewRef(Py_None);
}

static PyObject *avatar_eyes(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, read_eyes);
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

static PyObject *read_skins(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)given;
    const rw_replicant *wearer = driver->replicant;
    if (wearer->physique.avatar == NULL) {
        Py_RETURN_NONE;
    }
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
    return rw_py_ask(module, args, read_skins);
}

bool rw_py_add_avatars(PyObject *module) {
    static PyMethodDef functions[] = {{"avatar_notes", avatar_notes, METH_O, NULL},
                                      {"avatar_of", avatar_of, METH_VARARGS, NULL},
                                      {"avatar_eyes", avatar_eyes, METH_VARARGS, NULL},
                                      {"avatar_skins", avatar_skins, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
