// Rendering and PNG encoding.
#include "bindings/convert.h"

#include "render/png.h"

// The scratch memory for a larger frame than this is not kept for the next one.
#define MOST_PIXELS_KEPT (4 << 20)

// Nor is the memory of a larger image than this.
#define MOST_BYTES_KEPT (4 << 20)

// (quality, is_untextured, lighting, colors, lighting's amount). The lighting is None, or the bytes
// of an rw_lighting, which the camera then points into.
static bool read_style(PyObject *fields, rw_camera *camera) {
    rw_style *style = &camera->style;
    int quality = 0, is_untextured = 0;
    const char *lighting = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(fields, "ipz#ff", &quality, &is_untextured, &lighting, &size,
                          &style->variation.colors, &style->variation.lighting)) {
        return false;
    }
    if (lighting != NULL && size != sizeof *style->lighting) {
        PyErr_Format(PyExc_ValueError, "a lighting has %zu bytes, not %zd", sizeof *style->lighting,
                     size);
        return false;
    }
    style->quality = (rw_quality)quality;
    style->lighting = (const void *)lighting;
    camera->is_untextured = is_untextured != 0;
    return true;
}

// (parent, part, position, rotation, width, height, fov, near, far, cutaway, style, seed)
bool rw_read_camera(PyObject *fields, rw_camera *camera) {
    PyObject *position = NULL, *rotation = NULL, *fov = NULL, *near = NULL, *far = NULL;
    PyObject *cutaway = NULL, *style = NULL;
    unsigned long long seed = 0;
    rw_view *own = &camera->view;
    if (!rw_read_fields(fields, "a camera", "iiOOiiOOOOO!K", &camera->parent, &camera->part,
                        &position, &rotation, &own->width, &own->height, &fov, &near, &far,
                        &cutaway, &PyTuple_Type, &style, &seed)) {
        return false;
    }
    camera->style.variation.seed = seed;
    return read_style(style, camera) && rw_read_vec3(position, "position", &own->pose.position) &&
           rw_read_quat(rotation, "rotation", &own->pose.rotation) &&
           rw_read_float(fov, "fov", &own->fov) && rw_read_float(near, "near", &own->near) &&
           rw_read_float(far, "far", &own->far) &&
           rw_read_float(cutaway, "cutaway", &camera->cutaway);
}

static bool read_view(const rw_py_world *self, PyObject *fields, rw_camera *camera, rw_view *view) {
    if (!rw_read_camera(fields, camera)) {
        return false;
    }
    rw_error error;
    if (!rw_camera_view(self->world, camera, view, &error)) {
        rw_raise(self->module, &error);
        return false;
    }
    return true;
}

PyObject *rw_py_check_camera(rw_py_world *self, PyObject *args) {
    PyObject *fields = NULL;
    rw_camera camera;
    rw_view view;
    return PyArg_ParseTuple(args, "O", &fields) && read_view(self, fields, &camera, &view)
               ? Py_NewRef(Py_None)
               : NULL;
}

// The spare easel is taken and put back with the GIL held. Another thread that renders meanwhile
// makes its own.
static bool draw(rw_py_world *self, const rw_camera *camera, const rw_view *view, rw_simd simd,
                 rw_frame frame, rw_error *error) {
    rw_module *module = self->module;
    rw_easel easel = module->spare_easel;
    module->spare_easel = (rw_easel){0};
    PyThreadState *thread = PyEval_SaveThread();
    bool drawn = rw_easel_draw(&easel, self->world, camera, view, simd, frame, error);
    PyEval_RestoreThread(thread);
    if (module->spare_easel.renderer == NULL && view->width * view->height <= MOST_PIXELS_KEPT) {
        module->spare_easel = easel;
    } else {
        rw_easel_free(&easel);
    }
    return drawn;
}

enum {
    RGB,
    DEPTH,
    IDS,
    POSE,
    NORMALS,
    PARTS,
    RESULT_COUNT
};

// An array of bytes that no image uses. malloc may give a dropped frame's pages back to the system,
// and faulting them in again takes as long as drawing does, so the last few are kept.
static PyObject *unused_bytes(rw_module *module, npy_intp size) {
    for (int i = 0; i < RW_SPARE_IMAGES; i++) {
        PyObject *spare = module->spare_images[i];
        if (spare != NULL && Py_REFCNT(spare) == 1 &&
            PyArray_NBYTES((PyArrayObject *)spare) == size) {
            return Py_NewRef(spare);
        }
    }
    PyObject *bytes = PyArray_SimpleNew(1, &size, NPY_UINT8);
    if (bytes != NULL && size <= MOST_BYTES_KEPT) {
        int place = module->next_spare_image;
        module->next_spare_image = (place + 1) % RW_SPARE_IMAGES;
        Py_XSETREF(module->spare_images[place], Py_NewRef(bytes));
    }
    return bytes;
}

// Puts a new image in its place in the result, and returns its pixels.
static void *add_image(rw_module *module, PyObject *result, int place, const rw_view *view) {
    static const struct {
        int axes, type, size;
    } forms[RESULT_COUNT] = {[RGB] = {3, NPY_UINT8, 3},
                             [DEPTH] = {2, NPY_FLOAT32, 4},
                             [IDS] = {2, NPY_INT32, 4},
                             [NORMALS] = {3, NPY_FLOAT32, 12},
                             [PARTS] = {2, NPY_INT8, 1}};
    npy_intp shape[] = {view->height, view->width, 3};
    PyObject *bytes = unused_bytes(module, shape[0] * shape[1] * forms[place].size);
    if (bytes == NULL) {
        return NULL;
    }
    void *pixels = PyArray_DATA((PyArrayObject *)bytes);
    PyObject *image =
        PyArray_SimpleNewFromData(forms[place].axes, shape, forms[place].type, pixels);
    if (image == NULL || PyTuple_SetItem(result, place, image) != 0) {
        Py_DECREF(bytes);
        return NULL;
    }
    return PyArray_SetBaseObject((PyArrayObject *)image, bytes) == 0 ? pixels : NULL;
}

static bool add_images(rw_module *module, PyObject *result, const rw_view *view, bool normals,
                       bool parts, rw_frame *frame) {
    PyTuple_SET_ITEM(result, NORMALS, Py_NewRef(Py_None));
    PyTuple_SET_ITEM(result, PARTS, Py_NewRef(Py_None));
    frame->rgb = add_image(module, result, RGB, view);
    frame->depth = frame->rgb != NULL ? add_image(module, result, DEPTH, view) : NULL;
    frame->ids = frame->depth != NULL ? add_image(module, result, IDS, view) : NULL;
    bool is_made = frame->ids != NULL;
    if (is_made && normals) {
        frame->normals = add_image(module, result, NORMALS, view);
        is_made = frame->normals != NULL;
    }
    if (is_made && parts) {
        frame->parts = add_image(module, result, PARTS, view);
        is_made = frame->parts != NULL;
    }
    return is_made;
}

PyObject *rw_py_render(rw_py_world *self, PyObject *args) {
    PyObject *fields = NULL;
    int simd = 0, normals = 0, parts = 0;
    rw_camera camera;
    rw_view view;
    if (!PyArg_ParseTuple(args, "Oipp", &fields, &simd, &normals, &parts) ||
        !read_view(self, fields, &camera, &view)) {
        return NULL;
    }
    rw_frame frame = {0};
    rw_error error;
    PyObject *result = PyTuple_New(RESULT_COUNT), *pose = NULL;
    if (result != NULL &&
        add_images(self->module, result, &view, normals != 0, parts != 0, &frame)) {
        pose = draw(self, &camera, &view, (rw_simd)simd, frame, &error)
                   ? rw_make_floats(&view.pose, 0, 7, NPY_FLOAT64)
                   : rw_raise(self->module, &error);
    }
    if (pose == NULL) {
        Py_XDECREF(result);
        return NULL;
    }
    PyTuple_SET_ITEM(result, POSE, pose);
    return result;
}

PyObject *rw_py_encode_png(PyObject *module, PyObject *image) {
    PyArrayObject *array =
        (PyArrayObject *)PyArray_FROMANY(image, NPY_UINT8, 0, 0, NPY_ARRAY_IN_ARRAY);
    if (array == NULL) {
        return NULL;
    }
    PyObject *bytes = NULL;
    if (PyArray_NDIM(array) != 3 || PyArray_DIM(array, 2) != 3 ||
        PyArray_DIM(array, 0) > RW_MAX_IMAGE_SIDE || PyArray_DIM(array, 1) > RW_MAX_IMAGE_SIDE) {
        PyErr_Format(PyExc_ValueError, "an image must have shape (H, W, 3), at most %d a side",
                     RW_MAX_IMAGE_SIDE);
    } else {
        rw_error error;
        int size = 0;
        uint8_t *png = rw_png_encode(PyArray_DATA(array), (int)PyArray_DIM(array, 1),
                                     (int)PyArray_DIM(array, 0), &size, &error);
        bytes = png != NULL ? PyBytes_FromStringAndSize((const char *)png, size)
                            : rw_raise(PyModule_GetState(module), &error);
        free(png);
    }
    Py_DECREF(array);
    return bytes;
}
