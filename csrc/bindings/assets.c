#include "bindings/assets.h"

#include "assets/finishes.h"
#include "assets/simplify.h"
#include "base/memory.h"
#include "world/stored_assets.h"

static void release_capsule(PyObject *capsule) {
    rw_asset_release(PyCapsule_GetPointer(capsule, RW_ASSET_CAPSULE));
}

PyObject *rw_wrap_asset(rw_asset *asset) {
    PyObject *capsule = PyCapsule_New(asset, RW_ASSET_CAPSULE, release_capsule);
    if (capsule != NULL) {
        rw_asset_retain(asset);
    }
    return capsule;
}

rw_asset *rw_read_asset(PyObject *capsule, rw_library *library) {
    rw_asset *asset = PyCapsule_GetPointer(capsule, RW_ASSET_CAPSULE);
    rw_error error;
    if (asset != NULL && !rw_library_add(library, asset, &error)) {
        PyErr_NoMemory();
        return NULL;
    }
    return asset;
}

bool rw_read_library(PyObject *tuple, rw_library *library) {
    bool whole = true;
    for (Py_ssize_t i = 0; tuple != NULL && i < PyTuple_GET_SIZE(tuple) && whole; i++) {
        whole = rw_read_asset(PyTuple_GET_ITEM(tuple, i), library) != NULL;
    }
    return whole;
}

static PyObject *make_asset(PyObject *module, PyObject *args) {
    PyObject *block = NULL;
    if (!PyArg_ParseTuple(args, "S", &block)) {
        return NULL;
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    unsigned mode = rw_use_standard_floats();
    rw_asset *asset =
        rw_asset_create(PyBytes_AS_STRING(block), (size_t)PyBytes_GET_SIZE(block), &error);
    rw_put_back_floats(mode);
    PyEval_RestoreThread(thread);
    PyObject *capsule =
        asset != NULL ? rw_wrap_asset(asset) : rw_raise(PyModule_GetState(module), &error);
    rw_asset_release(asset);
    return capsule;
}

static PyObject *asset_block(PyObject *module, PyObject *capsule) {
    (void)module;
    const rw_asset *asset = PyCapsule_GetPointer(capsule, RW_ASSET_CAPSULE);
    size_t size = 0;
    const char *block = asset != NULL ? rw_asset_block(asset, &size) : NULL;
    return block != NULL ? PyBytes_FromStringAndSize(block, (Py_ssize_t)size) : NULL;
}

static PyObject *assets_of(PyObject *module, PyObject *object) {
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), object);
    if (world == NULL) {
        return NULL;
    }
    rw_library library = {0};
    rw_error error;
    PyObject *list = rw_gather_assets(world->world, &library, &error)
                         ? PyList_New(0)
                         : rw_raise(world->module, &error);
    rw_py_world_leave(world);
    for (int i = 0; i < library.count && list != NULL; i++) {
        rw_append(&list, rw_wrap_asset(library.items[i]));
    }
    rw_library_free(&library);
    return list;
}

static bool check_triangles(const uint32_t *indices, size_t count, size_t vertex_count) {
    bool is_sound = count <= RW_MAX_TRIANGLES && vertex_count <= (size_t)3 * RW_MAX_TRIANGLES;
    for (size_t i = 0; i < 3 * count && is_sound; i++) {
        is_sound = indices[i] < vertex_count;
    }
    if (!is_sound) {
        PyErr_SetString(PyExc_ValueError, "there are too many triangles, or one has no vertex");
    }
    return is_sound;
}

static PyObject *simplify(PyObject *module, PyObject *args) {
    PyObject *vertices = NULL, *triangles = NULL;
    float tolerance = 0.0f;
    if (!PyArg_ParseTuple(args, "SSf", &vertices, &triangles, &tolerance)) {
        return NULL;
    }
    const size_t triangle_size = 3 * sizeof(uint32_t);
    size_t vertex_count = (size_t)PyBytes_GET_SIZE(vertices) / sizeof(rw_vec3);
    size_t count = (size_t)PyBytes_GET_SIZE(triangles) / triangle_size;
    const uint32_t *given = (const void *)PyBytes_AS_STRING(triangles);
    if (!check_triangles(given, count, vertex_count)) {
        return NULL;
    }
    rw_error error;
    int left = (int)count;
    PyThreadState *thread = PyEval_SaveThread();
    unsigned mode = rw_use_standard_floats();
    uint32_t *indices = rw_duplicate(given, count * triangle_size, &error);
    bool is_done =
        indices != NULL && rw_simplify((const void *)PyBytes_AS_STRING(vertices), (int)vertex_count,
                                       indices, &left, tolerance, &error);
    rw_put_back_floats(mode);
    PyEval_RestoreThread(thread);
    PyObject *bytes =
        is_done ? PyBytes_FromStringAndSize((const char *)indices, left * (Py_ssize_t)triangle_size)
                : rw_raise(PyModule_GetState(module), &error);
    free(indices);
    return bytes;
}

static bool add_finishes(PyObject *module) {
    PyObject *list = PyList_New(0);
    for (int finish = 0; finish < RW_FINISH_COUNT && list != NULL; finish++) {
        rw_append(&list, PyUnicode_FromString(rw_finish_name((rw_finish)finish)));
    }
    PyObject *names = list != NULL ? PyList_AsTuple(list) : NULL;
    bool added = names != NULL && PyModule_AddObjectRef(module, "FINISHES", names) == 0;
    Py_XDECREF(list);
    Py_XDECREF(names);
    return added;
}

bool rw_py_add_assets(PyObject *module) {
    static PyMethodDef functions[] = {{"make_asset", make_asset, METH_VARARGS, NULL},
                                      {"asset_block", asset_block, METH_O, NULL},
                                      {"assets_of", assets_of, METH_O, NULL},
                                      {"simplify", simplify, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0 && add_finishes(module) &&
           rw_py_add_avatars(module) &&
           PyModule_AddIntConstant(module, "MAX_TRIANGLES", RW_MAX_TRIANGLES) == 0;
}
