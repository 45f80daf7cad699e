// Stages, which Python holds in capsules. Their draw lists leave as bytes, for rollwalk._xr.
#include "bindings/convert.h"

#include "world/stage.h"
#include "world/stock.h"

#define CAPSULE_NAME "rollwalk.stage"

static void destroy_capsule(PyObject *capsule) {
    rw_vr_stage_destroy(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static PyObject *create(PyObject *module, PyObject *object) {
    float vignette = 0.0f;
    if (!rw_read_float(object, "vignette", &vignette)) {
        return NULL;
    }
    rw_error error;
    rw_vr_stage *stage = rw_vr_stage_create(vignette, &error);
    if (stage == NULL) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    PyObject *capsule = PyCapsule_New(stage, CAPSULE_NAME, destroy_capsule);
    if (capsule == NULL) {
        rw_vr_stage_destroy(stage);
    }
    return capsule;
}

static int read_stage(PyObject *capsule, void *stage) {
    *(rw_vr_stage **)stage = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    return *(rw_vr_stage **)stage != NULL;
}

static PyObject *remember(PyObject *module, PyObject *args) {
    rw_vr_stage *stage = NULL;
    PyObject *object = NULL;
    rw_py_world *world = PyArg_ParseTuple(args, "O&O", read_stage, &stage, &object)
                             ? rw_py_world_enter(PyModule_GetState(module), object)
                             : NULL;
    if (world == NULL) {
        return NULL;
    }
    rw_error error;
    bool remembered = rw_vr_stage_remember(stage, world->world, &error);
    rw_py_world_leave(world);
    return rw_none_or_raise(world, remembered, &error);
}

static void destroy_stock(PyObject *capsule) {
    rw_stock_destroy(PyCapsule_GetPointer(capsule, RW_STOCK_CAPSULE));
}

// It also fills in the items, for which those bytes have room.
static PyObject *make_stock(const rw_py_world *world, const rw_draw_list *list, PyObject *items) {
    rw_error error;
    rw_stock *stock = rw_stock_create(world->world, list, (void *)PyBytes_AS_STRING(items), &error);
    if (stock == NULL) {
        return rw_raise(world->module, &error);
    }
    PyObject *capsule = PyCapsule_New(stock, RW_STOCK_CAPSULE, destroy_stock);
    if (capsule == NULL) {
        rw_stock_destroy(stock);
    }
    return capsule;
}

static PyObject *draw_entered(rw_vr_stage *stage, const rw_py_world *world, int id, float share,
                              bool shows_wish) {
    const rw_driver *driver = rw_read_driver(world, id);
    if (driver == NULL) {
        return NULL;
    }
    if (driver->operator_slot == NULL || driver->operator_slot->id == 0) {
        return PyErr_Format(PyExc_ValueError,
                            "replicant %d has no operator in the world's present state", id);
    }
    rw_error error;
    rw_vr_stage_picture picture;
    if (!rw_vr_stage_draw(stage, world->world, driver, share, shows_wish, &picture, &error)) {
        return rw_raise(world->module, &error);
    }
    PyObject *items =
        PyBytes_FromStringAndSize(NULL, picture.list->count * (Py_ssize_t)sizeof(rw_plain_item));
    PyObject *stock = items != NULL ? make_stock(world, picture.list, items) : NULL;
    if (stock == NULL) {
        Py_XDECREF(items);
        return NULL;
    }
    return Py_BuildValue("NNfffN", items, rw_make_floats(&picture.view.rig, 0, 7, NPY_FLOAT64),
                         picture.view.scale, picture.view.fade, picture.vignette, stock);
}

static PyObject *draw(PyObject *module, PyObject *args) {
    rw_vr_stage *stage = NULL;
    PyObject *object = NULL, *remainder = NULL;
    int id = 0, shows_wish = 0;
    float share = 0.0f;
    if (!PyArg_ParseTuple(args, "O&OiOp", read_stage, &stage, &object, &id, &remainder,
                          &shows_wish) ||
        !rw_read_float(remainder, "remainder", &share)) {
        return NULL;
    }
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), object);
    if (world == NULL) {
        return NULL;
    }
    PyObject *result = draw_entered(stage, world, id, share, shows_wish);
    rw_py_world_leave(world);
    return result;
}

bool rw_py_add_stage(PyObject *module) {
    static PyMethodDef functions[] = {{"stage_create", create, METH_O, NULL},
                                      {"stage_remember", remember, METH_VARARGS, NULL},
                                      {"stage_draw", draw, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
