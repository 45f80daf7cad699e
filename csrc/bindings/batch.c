// _core.Batch. The Python class gives its arrays their types and shapes; this checks their sizes.
#include "bindings/batch.h"

#include <time.h>

#include "bindings/routes.h"
#include "bindings/tasks.h"

// A long call is cut into rounds of about this many seconds, and looks for Ctrl-C between them.
#define ROUND_SECONDS 0.02

static rw_py_world *world_at(const rw_py_batch *self, int index) {
    return (rw_py_world *)PyList_GET_ITEM(self->worlds, index);
}

static void leave_worlds(const rw_py_batch *self, int count) {
    for (int i = 0; i < count; i++) {
        rw_py_world_leave(world_at(self, i));
    }
}

// Having the worlds to itself, a call has the batch to itself too.
static bool enter_worlds(const rw_py_batch *self) {
    for (int i = 0; i < PyList_GET_SIZE(self->worlds); i++) {
        if (rw_py_world_enter(self->module, PyList_GET_ITEM(self->worlds, i)) == NULL) {
            leave_worlds(self, i);
            return false;
        }
    }
    return true;
}

static bool init_batch(rw_py_batch *self, int threads) {
    int count = (int)PyList_GET_SIZE(self->worlds);
    if (!enter_worlds(self)) {
        return false;
    }
    leave_worlds(self, count);
    rw_world **worlds = (rw_world **)PyMem_Calloc((size_t)count, sizeof(rw_world *));
    for (int i = 0; i < count && worlds != NULL; i++) {
        worlds[i] = world_at(self, i)->world;
    }
    rw_error error;
    bool made = worlds != NULL ? rw_batch_init(&self->batch, worlds, count, threads, &error)
                               : rw_fail_memory(&error);
    PyMem_Free((void *)worlds);
    return made || rw_raise(self->module, &error) != NULL;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    PyObject *worlds = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(args, "O!i", &PyTuple_Type, &worlds, &threads)) {
        return NULL;
    }
    if (PyTuple_GET_SIZE(worlds) < 1 || PyTuple_GET_SIZE(worlds) > INT_MAX / 2) {
        return PyErr_Format(PyExc_ValueError, "a batch needs at least one world");
    }
    rw_py_batch *self = (rw_py_batch *)type->tp_alloc(type, 0);
    if (self != NULL) {
        self->module = PyType_GetModuleState(type);
        self->worlds = PySequence_List(worlds);
        if (self->worlds == NULL || !init_batch(self, threads)) {
            Py_CLEAR(self);
        }
    }
    return (PyObject *)self;
}

static void destroy(PyObject *object) {
    rw_py_batch *self = (rw_py_batch *)object;
    PyTypeObject *type = Py_TYPE(object);
    rw_batch_free(&self->batch);
    Py_XDECREF(self->worlds);
    type->tp_free(object);
    Py_DECREF(type);
}

bool rw_read_rows(const rw_py_batch *self, PyObject *object, size_t row_size, bool writes,
                  void *items) {
    PyArrayObject *array = (PyArrayObject *)object;
    void *data = NULL;
    if (object != Py_None || writes) {
        if (!PyArray_Check(object) ||
            !(writes ? PyArray_ISCARRAY(array) : PyArray_ISCARRAY_RO(array)) ||
            (size_t)PyArray_NBYTES(array) != row_size * (size_t)self->batch.count) {
            PyErr_SetString(PyExc_ValueError, "an array does not fit the batch's worlds");
            return false;
        }
        data = PyArray_DATA(array);
    }
    memcpy(items, (const void *)&data, sizeof data);
    return true;
}

static PyObject *conclude(const rw_py_batch *self, bool succeeded, const rw_error *error) {
    return succeeded ? Py_NewRef(Py_None) : rw_raise(self->module, error);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Does `count` of something, after the `done` that have been done.
typedef bool round_work(rw_py_batch *self, const void *context, long long done, int count,
                        rw_error *error);

static int steps_until_report(const rw_py_batch *self) {
    int most = INT_MAX;
    for (int i = 0; i < self->batch.count; i++) {
        most = world_at(self, i)->reel.pending != NULL
                   ? Py_MIN(most, rw_py_steps_until_report(world_at(self, i)))
                   : most;
    }
    return most;
}

bool rw_report_batch_steps(const rw_py_batch *self) {
    for (int i = 0; i < self->batch.count; i++) {
        if (world_at(self, i)->reel.pending != NULL && !rw_py_report_steps(world_at(self, i))) {
            return false;
        }
    }
    return true;
}

// Rounds start at `least`, and grow for as long as they are quick.
static bool work_in_rounds(rw_py_batch *self, long long total, int least, bool are_steps,
                           round_work *work, const void *context) {
    long long done = 0;
    int size = least;
    do {
        int most = are_steps && size > 1 ? Py_MAX(steps_until_report(self), 1) : size;
        int count = (int)Py_MIN(total - done, Py_MIN(size, most));
        rw_error error;
        double start = seconds_now();
        PyThreadState *thread = PyEval_SaveThread();
        bool worked = work(self, context, done, count, &error);
        PyEval_RestoreThread(thread);
        if (!worked) {
            return rw_raise(self->module, &error) != NULL;
        }
        done += count;
        // Steps can become far slower at any time, so a round never has many.
        size = seconds_now() - start < ROUND_SECONDS
                   ? Py_MIN(2 * size, least * RW_STEPS_BETWEEN_SIGNALS)
                   : Py_MAX(size / 4, least);
        if (are_steps && !rw_report_batch_steps(self)) {
            return false;
        }
    } while (done < total && PyErr_CheckSignals() == 0);
    return done == total;
}

static int count_failed(const rw_py_batch *self) {
    int count = 0;
    for (int i = 0; i < self->batch.count; i++) {
        count += self->batch.worlds[i]->health != RW_HEALTHY;
    }
    return count;
}

typedef struct controls {
    const rw_control *records;
    int width;
} controls;

static bool step_round(rw_py_batch *self, const void *context, long long done, int count,
                       rw_error *error) {
    const controls *given = context;
    return rw_batch_step(&self->batch, done == 0 ? given->records : NULL, given->width, count,
                         error);
}

static PyObject *step(rw_py_batch *self, PyObject *args) {
    PyObject *records = NULL;
    long long count = 0;
    controls given = {.width = rw_batch_width(&self->batch)};
    if (!PyArg_ParseTuple(args, "OL", &records, &count) ||
        !rw_read_rows(self, records, (size_t)given.width * sizeof(rw_control), false,
                      (void *)&given.records)) {
        return NULL;
    }
    int before = count_failed(self);
    return work_in_rounds(self, count, 1, true, step_round, &given)
               ? PyLong_FromLong(count_failed(self) - before)
               : NULL;
}

static PyObject *widths(rw_py_batch *self, PyObject *args) {
    (void)args;
    int bodies = 0;
    for (int i = 0; i < self->batch.count; i++) {
        int count = self->batch.worlds[i]->scene.body_count;
        bodies = count > bodies ? count : bodies;
    }
    return Py_BuildValue("ii", rw_batch_width(&self->batch), bodies);
}

static PyObject *observe(rw_py_batch *self, PyObject *args) {
    PyObject *arrays[5];
    rw_observations out;
    int width = rw_batch_width(&self->batch);
    size_t places = (size_t)width;
    if (!PyArg_ParseTuple(args, "OOOOO", &arrays[0], &arrays[1], &arrays[2], &arrays[3],
                          &arrays[4]) ||
        !rw_read_rows(self, arrays[0], places * sizeof *out.poses, true, (void *)&out.poses) ||
        !rw_read_rows(self, arrays[1], places * sizeof *out.velocities, true,
                      (void *)&out.velocities) ||
        !rw_read_rows(self, arrays[2], places * sizeof *out.parts, true, (void *)&out.parts) ||
        !rw_read_rows(self, arrays[3], places * sizeof *out.collisions, true,
                      (void *)&out.collisions) ||
        !rw_read_rows(self, arrays[4], places * sizeof *out.held, true, (void *)&out.held)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    rw_batch_observe(&self->batch, width, out);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

static PyObject *poses(rw_py_batch *self, PyObject *args) {
    const char *ids = NULL;
    Py_ssize_t size = 0;
    int width = 0;
    PyObject *array = NULL;
    rw_pose *out = NULL;
    if (!PyArg_ParseTuple(args, "z#iO", &ids, &size, &width, &array) ||
        !rw_read_rows(self, array, (size_t)width * sizeof *out, true, (void *)&out)) {
        return NULL;
    }
    if (ids != NULL && (size_t)size != (size_t)width * sizeof(rw_id)) {
        return PyErr_Format(PyExc_ValueError, "there must be an id for each pose");
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool found = rw_batch_poses(&self->batch, (const rw_id *)ids, width, out, &error);
    PyEval_RestoreThread(thread);
    return conclude(self, found, &error);
}

static bool render_round(rw_py_batch *self, const void *shoot, long long done, int count,
                         rw_error *error) {
    return rw_batch_render(&self->batch, (int)done, (int)done + count, shoot, error);
}

// Most batches repeat one camera, which is then read once. None is an empty place.
static bool read_cameras(PyObject *tuple, rw_camera *cameras) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
        PyObject *fields = PyTuple_GET_ITEM(tuple, i);
        if (i > 0 && fields == PyTuple_GET_ITEM(tuple, i - 1)) {
            cameras[i] = cameras[i - 1];
        } else if (fields != Py_None && !rw_read_camera(fields, &cameras[i])) {
            return false;
        }
    }
    return true;
}

static PyObject *render(rw_py_batch *self, PyObject *args) {
    PyObject *tuple = NULL, *rgb = NULL, *depth = NULL, *ids = NULL;
    PyObject *normals = Py_None, *parts = Py_None;
    rw_shoot shoot = {0};
    if (!PyArg_ParseTuple(args, "O!(ii)OOO|OO", &PyTuple_Type, &tuple, &shoot.columns, &shoot.rows,
                          &rgb, &depth, &ids, &normals, &parts)) {
        return NULL;
    }
    shoot.width = (int)(PyTuple_GET_SIZE(tuple) / self->batch.count);
    size_t pixels = (size_t)shoot.width * (size_t)shoot.columns * (size_t)shoot.rows;
    rw_camera *cameras = PyMem_Calloc((size_t)PyTuple_GET_SIZE(tuple), sizeof *cameras);
    if (cameras == NULL) {
        return PyErr_NoMemory();
    }
    shoot.cameras = cameras;
    bool drawn =
        rw_read_rows(self, rgb, 3 * pixels, true, (void *)&shoot.out.rgb) &&
        rw_read_rows(self, depth, pixels * sizeof(float), true, (void *)&shoot.out.depth) &&
        rw_read_rows(self, ids, pixels * sizeof(rw_id), true, (void *)&shoot.out.ids) &&
        (normals == Py_None ||
         rw_read_rows(self, normals, pixels * sizeof(rw_vec3), true, (void *)&shoot.out.normals)) &&
        (parts == Py_None || rw_read_rows(self, parts, pixels, true, (void *)&shoot.out.parts)) &&
        read_cameras(tuple, cameras) &&
        work_in_rounds(self, self->batch.count, 4 * self->batch.thread_count, false, render_round,
                       &shoot);
    PyMem_Free(cameras);
    return drawn ? Py_NewRef(Py_None) : NULL;
}

static PyObject *start(rw_py_batch *self, PyObject *args) {
    int place = 0;
    PyObject *array = NULL, *flags = NULL;
    const rw_action_def *defs = NULL;
    const bool *mask = NULL;
    if (!PyArg_ParseTuple(args, "iO!O", &place, &PyArray_Type, &array, &flags) ||
        !rw_read_rows(self, array, sizeof *defs, false, (void *)&defs) ||
        !rw_read_rows(self, flags, sizeof *mask, false, (void *)&mask)) {
        return NULL;
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool started = rw_batch_start(&self->batch, place, defs, mask, &error);
    PyEval_RestoreThread(thread);
    return conclude(self, started, &error);
}

static PyObject *statuses(rw_py_batch *self, PyObject *args) {
    PyObject *array = NULL;
    int32_t *out = NULL;
    int width = rw_batch_width(&self->batch);
    if (!PyArg_ParseTuple(args, "O", &array) ||
        !rw_read_rows(self, array, (size_t)width * sizeof *out, true, (void *)&out)) {
        return NULL;
    }
    rw_batch_statuses(&self->batch, width, out);
    Py_RETURN_NONE;
}

static PyObject *failed(rw_py_batch *self, PyObject *args) {
    (void)args;
    npy_intp count = self->batch.count;
    PyObject *array = PyArray_SimpleNew(1, &count, NPY_BOOL);
    for (int i = 0; i < count && array != NULL; i++) {
        ((npy_bool *)PyArray_DATA((PyArrayObject *)array))[i] =
            self->batch.worlds[i]->health != RW_HEALTHY;
    }
    return array;
}

// A world whose snapshot is None is left as it is.
static PyObject *restore(rw_py_batch *self, PyObject *args) {
    PyObject *tuple = NULL;
    int only_check = 0;
    if (!PyArg_ParseTuple(args, "O!p", &PyTuple_Type, &tuple, &only_check)) {
        return NULL;
    }
    rw_bytes *snapshots = PyMem_Calloc((size_t)self->batch.count, sizeof *snapshots);
    if (snapshots == NULL) {
        return PyErr_NoMemory();
    }
    for (int i = 0; i < self->batch.count && i < PyTuple_GET_SIZE(tuple); i++) {
        PyObject *bytes = PyTuple_GET_ITEM(tuple, i);
        if (PyBytes_Check(bytes)) {
            snapshots[i] = (rw_bytes){PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)};
        }
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool restored = rw_batch_restore(&self->batch, snapshots, only_check != 0, &error);
    PyEval_RestoreThread(thread);
    PyMem_Free(snapshots);
    return conclude(self, restored, &error);
}

static PyObject *inquire(rw_py_batch *self, PyObject *args) {
    int place = 0;
    PyObject *fields = NULL, *array = NULL;
    const rw_action_def *defs = NULL;
    rw_inquiry inquiry;
    if (!PyArg_ParseTuple(args, "iOO!", &place, &fields, &PyArray_Type, &array) ||
        !rw_read_inquiry(fields, &inquiry) ||
        !rw_read_rows(self, array, sizeof *defs, false, (void *)&defs)) {
        return NULL;
    }
    rw_answer *answers = PyMem_Calloc((size_t)self->batch.count, sizeof *answers);
    if (answers == NULL) {
        return PyErr_NoMemory();
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool answered = rw_batch_inquire(&self->batch, place, inquiry, defs, answers, &error);
    PyEval_RestoreThread(thread);
    PyObject *result = answered ? rw_make_answers(inquiry, answers, self->batch.count)
                                : rw_raise(self->module, &error);
    for (int i = 0; i < self->batch.count; i++) {
        rw_answer_free(&answers[i]);
    }
    PyMem_Free(answers);
    return result;
}

// Puts another world in one place. The caller sees to it that no world is then there twice.
static PyObject *replace(rw_py_batch *self, PyObject *args) {
    int index = 0;
    PyObject *object = NULL;
    if (!PyArg_ParseTuple(args, "iO", &index, &object)) {
        return NULL;
    }
    if (index < 0 || index >= self->batch.count) {
        return PyErr_Format(PyExc_IndexError, "the batch has no world %d", index);
    }
    rw_py_world *world = rw_py_world_enter(self->module, object);
    if (world == NULL) {
        return NULL;
    }
    // The newcomer is left with the rest, and so must put back the mode that the other would have.
    world->float_mode = world_at(self, index)->float_mode;
    world_at(self, index)->busy = false;
    self->batch.worlds[index] = world->world;
    return PyList_SetItem(self->worlds, index, Py_NewRef(object)) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *guarded(PyObject *object, PyObject *args,
                         PyObject *(*method)(rw_py_batch *, PyObject *)) {
    rw_py_batch *self = (rw_py_batch *)object;
    if (!enter_worlds(self)) {
        return NULL;
    }
    PyObject *result = method(self, args);
    leave_worlds(self, self->batch.count);
    return result;
}

#define METHODS(METHOD)                                                                            \
    METHOD(step)                                                                                   \
    METHOD(widths)                                                                                 \
    METHOD(observe)                                                                                \
    METHOD(poses)                                                                                  \
    METHOD(render)                                                                                 \
    METHOD(start)                                                                                  \
    METHOD(statuses)                                                                               \
    METHOD(failed)                                                                                 \
    METHOD(restore)                                                                                \
    METHOD(inquire)                                                                                \
    METHOD(replace)

#define DEFINE_GUARDED(name) RW_DEFINE_GUARDED(name, name)
METHODS(DEFINE_GUARDED)
RW_DEFINE_GUARDED(play, rw_py_play)

static PyMethodDef methods[] = {METHODS(RW_LIST_GUARDED)
                                    RW_LIST_GUARDED(play){NULL, NULL, 0, NULL}};

bool rw_py_add_batch(PyObject *module) {
    PyObject *type = rw_py_make_type(module, "rollwalk._core.Batch", sizeof(rw_py_batch), create,
                                     destroy, methods);
    bool added = type != NULL && PyModule_AddObjectRef(module, "Batch", type) == 0;
    Py_XDECREF(type);
    return added;
}
