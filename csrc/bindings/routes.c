#include "bindings/routes.h"

#include "bindings/convert.h"

bool rw_read_inquiry(PyObject *fields, rw_inquiry *inquiry) {
    int heeds_dynamic = 0, heeds_crowd = 0;
    PyObject *limit = NULL;
    if (!rw_read_fields(fields, "an inquiry", "ippO", &inquiry->kind, &heeds_dynamic, &heeds_crowd,
                        &limit)) {
        return false;
    }
    inquiry->heeds_dynamic = heeds_dynamic != 0;
    inquiry->heeds_crowd = heeds_crowd != 0;
    return rw_read_float(limit, inquiry->kind == RW_ASK_SITES ? "within" : "limit",
                         &inquiry->limit);
}

static PyObject *make_table(const void *rows, int count, size_t row_size) {
    npy_intp shape[2] = {count, (npy_intp)(row_size / sizeof(float))};
    return count > 0 ? rw_make_floats(rows, count, (int)shape[1], NPY_FLOAT64)
                     : PyArray_ZEROS(2, shape, NPY_FLOAT64, 0);
}

static PyObject *make_route(const rw_answer *answer) {
    const rw_barrier *barrier = &answer->barrier;
    return Py_BuildValue(
        "Nf(iNff(ii)N)", make_table(answer->stations, answer->count, sizeof(rw_station)),
        answer->value, (int)barrier->kind, rw_make_floats(&barrier->position, 0, 3, NPY_FLOAT64),
        barrier->measure, barrier->limit, barrier->ids[0], barrier->ids[1],
        rw_make_text(answer->reason));
}

PyObject *rw_make_answers(rw_inquiry inquiry, const rw_answer *answers, int count) {
    if (inquiry.kind == RW_ASK_DISTANCE || inquiry.kind == RW_ASK_CLEARANCE) {
        npy_intp size = count;
        PyObject *array = PyArray_SimpleNew(1, &size, NPY_FLOAT32);
        for (int i = 0; i < count && array != NULL; i++) {
            ((float *)PyArray_DATA((PyArrayObject *)array))[i] = answers[i].value;
        }
        return array;
    }
    PyObject *list = PyList_New(0);
    for (int i = 0; i < count && list != NULL; i++) {
        rw_append(&list, inquiry.kind == RW_ASK_ROUTE
                             ? make_route(&answers[i])
                             : make_table(answers[i].sites, answers[i].count, sizeof(rw_site)));
    }
    return list;
}

static PyObject *inquire_entered(const rw_py_world *world, int id, rw_inquiry inquiry,
                                 const rw_action_def *def) {
    rw_driver *driver = rw_read_driver(world, id);
    if (driver == NULL) {
        return NULL;
    }
    rw_answer answer = {0};
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool answered = rw_world_check_health(world->world, &error) &&
                    rw_inquire(driver, inquiry, def, &answer, &error);
    PyEval_RestoreThread(thread);
    PyObject *result =
        answered ? rw_make_answers(inquiry, &answer, 1) : rw_raise(world->module, &error);
    rw_answer_free(&answer);
    return result;
}

static PyObject *inquire(PyObject *module, PyObject *args) {
    PyObject *object = NULL, *fields = NULL;
    int id = 0;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    rw_inquiry inquiry;
    rw_action_def def;
    if (!PyArg_ParseTuple(args, "OiOy#", &object, &id, &fields, &bytes, &size) ||
        !rw_read_inquiry(fields, &inquiry)) {
        return NULL;
    }
    if ((size_t)size != sizeof def) {
        return PyErr_Format(PyExc_ValueError, "that is not the definition of an action");
    }
    memcpy(&def, bytes, sizeof def);
    rw_py_world *world = rw_py_world_enter(PyModule_GetState(module), object);
    if (world == NULL) {
        return NULL;
    }
    PyObject *result = inquire_entered(world, id, inquiry, &def);
    rw_py_world_leave(world);
    return result;
}

bool rw_py_add_routes(PyObject *module) {
    static PyMethodDef functions[] = {{"inquire", inquire, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
