// An arena is a dict of arrays and sizes, named as the members of rw_arena are. Python gives the
// arrays their types and shapes; this checks their sizes.
#include "bindings/tasks.h"

#include "base/check.h"
#include "tasks/arena.h"
#include "tasks/survey.h"
#include "tasks/view.h"

// More numbers than any row has. It keeps the arrays' sizes from overflowing.
#define LARGEST_SIZE 4096

#define MOST_SPOTS 64

static bool read_size(PyObject *entries, const char *name, int most, int *size) {
    PyObject *object = rw_find_entry(entries, name);
    if (object != NULL && !PyArg_Parse(object, "i", size)) {
        return false;
    }
    if (*size < 0 || *size > most) {
        PyErr_Format(PyExc_ValueError, "%s must be from 0 to %d, not %d", name, most, *size);
        return false;
    }
    return true;
}

static bool read_sizes(PyObject *entries, rw_arena *arena) {
    return read_size(entries, "agent_count", LARGEST_SIZE, &arena->agent_count) &&
           read_size(entries, "action_size", LARGEST_SIZE, &arena->action_size) &&
           read_size(entries, "most_steps", INT_MAX, &arena->most_steps) &&
           read_size(entries, "goal_size", LARGEST_SIZE, &arena->goal_size) &&
           read_size(entries, "pose_count", LARGEST_SIZE, &arena->pose_count) &&
           read_size(entries, "ray_count", RW_MAX_RAYS, &arena->fan.count) &&
           rw_read_float_entry(entries, "ray_range", &arena->fan.range);
}

static bool read_arrays(const rw_py_batch *self, PyObject *entries, rw_arena *arena) {
    size_t agents = (size_t)arena->agent_count, floats = agents * sizeof(float);
    const struct {
        const char *name;
        size_t row_size;
        void *items;
    } arrays[] = {{"mask", sizeof(bool), (void *)&arena->mask},
                  {"episodes", sizeof(rw_episode), (void *)&arena->episodes},
                  {"agents", agents * sizeof(rw_agent), (void *)&arena->agents},
                  {"actions", floats * (size_t)arena->action_size, (void *)&arena->actions},
                  {"controls", agents * sizeof(rw_control), (void *)&arena->controls},
                  {"body", floats * RW_BODY_SENSES, (void *)&arena->body},
                  {"ranges", floats * (size_t)arena->fan.count, (void *)&arena->ranges},
                  {"poses", (size_t)arena->pose_count * sizeof(rw_pose), (void *)&arena->poses},
                  {"missions", sizeof(rw_mission), (void *)&arena->missions},
                  {"coaches", agents * sizeof(rw_coach), (void *)&arena->coaches},
                  {"goals", floats * (size_t)arena->goal_size, (void *)&arena->goals},
                  {"guides", floats * RW_GUIDE_SIZE, (void *)&arena->guides}};
    for (int i = 0; i < RW_COUNT_OF(arrays); i++) {
        PyObject *array = rw_find_entry(entries, arrays[i].name);
        if (array != NULL && array != Py_None &&
            !rw_read_rows(self, array, arrays[i].row_size, true, arrays[i].items)) {
            return false;
        }
    }
    return true;
}

static PyObject *play_with(rw_py_batch *self, int play, PyObject *entries) {
    rw_point directions[RW_MAX_RAYS];
    rw_arena arena = {.fan.directions = directions};
    if (!read_sizes(entries, &arena) || !read_arrays(self, entries, &arena)) {
        return NULL;
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    rw_fan_spread(&arena.fan);
    bool played = rw_arena_play(&self->batch, &arena, play, &error);
    PyEval_RestoreThread(thread);
    if (!played) {
        return rw_raise(self->module, &error);
    }
    return play != RW_PLAY_TURN || rw_report_batch_steps(self) ? Py_NewRef(Py_None) : NULL;
}

PyObject *rw_py_play(rw_py_batch *self, PyObject *args) {
    int play = 0;
    PyObject *entries = NULL;
    if (!PyArg_ParseTuple(args, "iO!", &play, &PyDict_Type, &entries)) {
        return NULL;
    }
    // The copy keeps the arrays alive while the GIL is released.
    PyObject *own = PyDict_Copy(entries);
    PyObject *result = own != NULL ? play_with(self, play, own) : NULL;
    Py_XDECREF(own);
    return result;
}

static PyObject *task_layouts(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    return Py_BuildValue("{sNsNsN}", "episode", rw_py_describe_layout(&rw_episode_layout), "agent",
                         rw_py_describe_layout(&rw_agent_layout), "mission",
                         rw_py_describe_layout(&rw_mission_layout));
}

static PyObject *task_sizes(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    return Py_BuildValue("{snsisisisis(ddd)}", "coach", (Py_ssize_t)sizeof(rw_coach), "body",
                         RW_BODY_SENSES, "guide", RW_GUIDE_SIZE, "most_things", RW_MAX_THINGS,
                         "most_rays", RW_MAX_RAYS, "top_velocity", (double)RW_VIEW_SPEED,
                         (double)RW_VIEW_SPEED, (double)RW_VIEW_TURN_RATE);
}

static PyObject *goal_size(PyObject *module, PyObject *args) {
    (void)module;
    int kind = 0;
    unsigned char things = 0;
    return PyArg_ParseTuple(args, "ib", &kind, &things)
               ? PyLong_FromLong(rw_mission_goal_size(kind, things))
               : NULL;
}

static PyObject *find_places(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    float range = 0.0f;
    if (!rw_read_float(given, "range", &range)) {
        return NULL;
    }
    rw_buffer places = {0};
    rw_error error;
    PyObject *bytes =
        rw_find_standing_places(driver->replicant, range, &places, &error)
            ? PyBytes_FromStringAndSize((const char *)places.bytes, (Py_ssize_t)places.size)
            : rw_raise(world->module, &error);
    free(places.bytes);
    return bytes;
}

static PyObject *find_distance(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    PyObject *first = NULL, *second = NULL;
    rw_vec3 from, to;
    if (!rw_read_fields(given, "the ends", "OO", &first, &second) ||
        !rw_read_vec3(first, "from", &from) || !rw_read_vec3(second, "to", &to)) {
        return NULL;
    }
    float distance = 0.0f;
    rw_error error;
    return rw_check_position(from, "from", &error) && rw_check_position(to, "to", &error) &&
                   rw_floor_distance(driver, from, to, &distance, &error)
               ? PyFloat_FromDouble(distance)
               : rw_raise(world->module, &error);
}

static PyObject *find_spots(const rw_py_world *world, rw_driver *driver, PyObject *given) {
    (void)driver;
    rw_spot_search search;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!rw_read_fields(given, "the search", "fffiy#", &search.lowest, &search.highest,
                        &search.radius, &search.support, &bytes, &size)) {
        return NULL;
    }
    rw_free_spot spots[MOST_SPOTS];
    int count = rw_find_free_spots(&world->world->scene, search, (const rw_spot_try *)bytes,
                                   (int)Py_MIN((size_t)size / sizeof(rw_spot_try), INT_MAX), spots,
                                   MOST_SPOTS);
    return PyBytes_FromStringAndSize((const char *)spots, count * (Py_ssize_t)sizeof *spots);
}

static PyObject *standing_places(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, find_places);
}

static PyObject *floor_distance(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, find_distance);
}

static PyObject *free_spots(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, find_spots);
}

bool rw_py_add_tasks(PyObject *module) {
    static PyMethodDef functions[] = {{"task_layouts", task_layouts, METH_NOARGS, NULL},
                                      {"task_sizes", task_sizes, METH_NOARGS, NULL},
                                      {"goal_size", goal_size, METH_VARARGS, NULL},
                                      {"standing_places", standing_places, METH_VARARGS, NULL},
                                      {"free_spots", free_spots, METH_VARARGS, NULL},
                                      {"floor_distance", floor_distance, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
