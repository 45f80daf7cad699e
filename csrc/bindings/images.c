// Rendering and PNG encoding.
#include "bindings/convert.h"

#include "render/png.h"

// The scratch memory for a larger frame than this is not kept for the next one.
#define MOST_PIXELS_KEPT (4 << 20)

// (parent, part, position, rotation, width, height, fov, near, far, cutaway)
bool rw_read_camera(PyObject *fields, rw_camera *camera) {
    PyObject *position = NULL, *rotation = NULL, *fov = NULL, *near = NULL, *far = NULL;
    PyObject *cutaway = NULL;
    rw_view *own = &camera->view;
    return PyArg_Parse(fields, "(iiOOiiOOOO)", &camera->parent, &camera->part, &position, &rotation,
                       &own->width, &own->height, &fov, &near, &far, &cutaway) &&
           rw_read_vec3(position, "position", &own->pose.position) &&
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

PyObject *rw_py_render(rw_py_world *self, PyObject *args) {
    PyObject *fields = NULL;
    int simd = 0;
    rw_camera camera;
    rw_view view;
    if (!PyArg_ParseTuple(args, "Oi", &fields, &simd) || !read_view(self, fields, &camera, &view)) {
        return NULL;
    }
    npy_intp shape[] = {view.height, view.width, 3};
    PyObject *rgb = PyArray_SimpleNew(3, shape, NPY_UINT8);
    PyObject *depth = rgb != NULL ? PyArray_SimpleNew(2, shape, NPY_FLOAT32) : NULL;
    PyObject *ids = depth != NULL ? PyArray_SimpleNew(2, shape, NPY_INT32) : NULL;
    PyObject *result = NULL;
    if (ids != NULL) {
        rw_frame frame = {PyArray_DATA((PyArrayObject *)rgb), PyArray_DATA((PyArrayObject *)depth),
                          PyArray_DATA((PyArrayObject *)ids)};
        rw_error error;
        result = draw(self, &camera, &view, (rw_simd)simd, frame, &error)
                     ? Py_BuildValue("OOON", rgb, depth, ids,
                                     rw_make_floats(&view.pose, 0, 7, NPY_FLOAT64))
                     : rw_raise(self->module, &error);
    }
    Py_XDECREF(rgb);
    Py_XDECREF(depth);
    Py_XDECREF(ids);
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
