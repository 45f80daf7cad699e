// Offscreen renderers, which Python holds in capsules. These keep the GIL, which is their lock.
#include "bindings/xr.h"

#include "xr/vulkan_offscreen.h"

#define CAPSULE_NAME "rollwalk.offscreen"

typedef struct held {
    rw_offscreen screen;
    bool has_drawn;
} held;

static void discard(held *it) {
    rw_offscreen_close(&it->screen);
    free(it);
}

static void destroy_capsule(PyObject *capsule) {
    discard(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static held *read_open(PyObject *capsule) {
    held *it = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (it != NULL && it->screen.renderer == NULL) {
        PyErr_SetString(PyExc_ValueError, "the renderer has been closed");
        return NULL;
    }
    return it;
}

// (capsule, the device's name, samples)
static PyObject *open_screen(PyObject *module, PyObject *args) {
    (void)module;
    rw_offscreen_def def = {.format = VK_FORMAT_R8G8B8A8_SRGB};
    int validates = 0;
    if (!PyArg_ParseTuple(args, "(ii)ip", &def.width, &def.height, &def.samples, &validates)) {
        return NULL;
    }
    def.validates = validates != 0;
    held *it = calloc(1, sizeof *it);
    if (it == NULL) {
        return PyErr_NoMemory();
    }
    rw_error error;
    PyObject *capsule = rw_offscreen_open(&it->screen, &def, &error)
                            ? PyCapsule_New(it, CAPSULE_NAME, destroy_capsule)
                            : rw_py_xr_raise(&error);
    if (capsule == NULL) {
        discard(it);
        return NULL;
    }
    return Py_BuildValue("NNi", capsule, rw_make_text(it->screen.device_name),
                         rw_vulkan_samples(it->screen.renderer));
}

static bool read_eye(PyObject *object, rw_vulkan_eye *eye) {
    PyObject *pose = NULL;
    *eye = (rw_vulkan_eye){0};
    if (!PyTuple_Check(object)) {
        PyErr_Format(PyExc_TypeError, "each eye must be an Eye, not %.80R", object);
        return false;
    }
    return PyArg_ParseTuple(object, "Offff:Eye", &pose, &eye->left, &eye->right, &eye->up,
                            &eye->down) &&
           rw_read_target(pose, "an eye's pose", &eye->pose);
}

static PyObject *draw(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *capsule = NULL, *object = NULL, *left = NULL, *right = NULL;
    rw_vulkan_picture picture;
    rw_vulkan_eye eyes[RW_EYE_COUNT];
    bool is_read = PyArg_ParseTuple(args, "OOOO", &capsule, &object, &left, &right) &&
                   rw_py_read_picture(object, &picture) && read_eye(left, &eyes[0]) &&
                   read_eye(right, &eyes[1]);
    held *it = is_read ? read_open(capsule) : NULL;
    if (it == NULL) {
        return NULL;
    }
    rw_error error;
    if (!rw_vulkan_draw(it->screen.renderer, &picture, eyes, &error)) {
        return rw_py_xr_raise(&error);
    }
    it->has_drawn = true;
    Py_RETURN_NONE;
}

static PyObject *read_pixels(PyObject *module, PyObject *capsule) {
    (void)module;
    held *it = read_open(capsule);
    if (it == NULL) {
        return NULL;
    }
    if (!it->has_drawn) {
        return PyErr_Format(PyExc_ValueError, "nothing has been drawn yet");
    }
    npy_intp shape[] = {RW_EYE_COUNT, it->screen.def.height, it->screen.def.width, 4};
    PyObject *array = PyArray_SimpleNew(4, shape, NPY_UINT8);
    rw_error error;
    if (array != NULL &&
        !rw_offscreen_read(&it->screen, PyArray_DATA((PyArrayObject *)array), &error)) {
        Py_DECREF(array);
        return rw_py_xr_raise(&error);
    }
    return array;
}

// The validation layer's first complaint, or an empty string.
static PyObject *close_screen(PyObject *module, PyObject *capsule) {
    (void)module;
    held *it = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (it == NULL) {
        return NULL;
    }
    rw_offscreen_close(&it->screen);
    return rw_make_text(it->screen.complaint);
}

bool rw_py_add_offscreen(PyObject *module) {
    static PyMethodDef functions[] = {{"offscreen_open", open_screen, METH_VARARGS, NULL},
                                      {"offscreen_draw", draw, METH_VARARGS, NULL},
                                      {"offscreen_read", read_pixels, METH_O, NULL},
                                      {"offscreen_close", close_screen, METH_O, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
