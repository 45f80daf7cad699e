// From a rollwalk.vr.stage.Picture to the renderer's.
#include "bindings/xr.h"

static bool read_items(PyObject *bytes, rw_vulkan_picture *picture) {
    size_t size = (size_t)PyBytes_GET_SIZE(bytes), count = size / sizeof(rw_plain_item);
    if (size % sizeof(rw_plain_item) != 0 || count > INT_MAX) {
        PyErr_Format(PyExc_ValueError, "items must be whole records of %zu bytes, not %zu bytes",
                     sizeof(rw_plain_item), size);
        return false;
    }
    picture->items = (const void *)PyBytes_AS_STRING(bytes);
    picture->item_count = (int)count;
    return true;
}

static bool read_stock(PyObject *capsule, rw_vulkan_picture *picture) {
    if (capsule != Py_None && !PyCapsule_IsValid(capsule, RW_STOCK_CAPSULE)) {
        PyErr_Format(PyExc_TypeError, "meshes must be what a Stage gave, not %.80R", capsule);
        return false;
    }
    if (capsule != Py_None) {
        picture->stock = *(const rw_stock *)PyCapsule_GetPointer(capsule, RW_STOCK_CAPSULE);
    }
    return true;
}

// Only a tuple is sure to keep its items alive.
static bool check_tuple(PyObject *object, const char *name, const char *type) {
    if (!PyTuple_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s must be a %s, not %.80R", name, type, object);
    }
    return PyTuple_Check(object);
}

static bool read_panel(PyObject *object, rw_vulkan_panel *panel) {
    PyObject *rgba = NULL, *pose = NULL, *breadth = NULL;
    if (!check_tuple(object, "panel", "Placard or None") ||
        !PyArg_ParseTuple(object, "S(ii)OO:Placard", &rgba, &panel->width, &panel->height, &pose,
                          &breadth) ||
        !rw_read_target(pose, "the panel's pose", &panel->pose) ||
        !rw_read_float(breadth, "the panel's breadth", &panel->breadth)) {
        return false;
    }
    Py_ssize_t size = PyBytes_GET_SIZE(rgba);
    if (size % 4 != 0 || size / 4 != (int64_t)panel->width * panel->height) {
        PyErr_Format(PyExc_ValueError, "a panel of %d by %d pixels needs 4 bytes for each, not %zd",
                     panel->width, panel->height, size);
        return false;
    }
    panel->rgba = (const uint8_t *)PyBytes_AS_STRING(rgba);
    // Bytes remember their hash, so a panel that has not changed costs nothing.
    panel->stamp = (uint64_t)PyObject_Hash(rgba);
    return !PyErr_Occurred();
}

bool rw_py_read_picture(PyObject *object, rw_vulkan_picture *picture) {
    PyObject *items = NULL, *rig = NULL, *scale = NULL, *fade = NULL, *vignette = NULL;
    PyObject *panel = NULL, *meshes = Py_None;
    *picture = (rw_vulkan_picture){0};
    return check_tuple(object, "picture", "Picture") &&
           PyArg_ParseTuple(object, "SOOOOO|O:Picture", &items, &rig, &scale, &fade, &vignette,
                            &panel, &meshes) &&
           read_stock(meshes, picture) && read_items(items, picture) &&
           rw_read_target(rig, "rig", &picture->rig) &&
           rw_read_float(scale, "scale", &picture->scale) &&
           rw_read_float(fade, "fade", &picture->fade) &&
           rw_read_float(vignette, "vignette", &picture->vignette) &&
           (panel == Py_None || read_panel(panel, &picture->panel));
}
