// The stateless solver, over batches.
#include "bindings/solver.h"

#include <stddef.h>

#include "base/check.h"
#include "ik/solver.h"

// A target may be anywhere that its square is still a finite float.
#define FURTHEST_TARGET 1e12f

// Poses that are solved between checks for Ctrl-C.
#define CHUNK 65536

static const struct {
    const char *name;
    size_t offset;
} slots[] = {{"head", offsetof(rw_ik_targets, head)},
             {"hips", offsetof(rw_ik_targets, hips)},
             {"chest", offsetof(rw_ik_targets, chest)},
             {"left_hand", offsetof(rw_ik_targets, hands[RW_LEFT])},
             {"right_hand", offsetof(rw_ik_targets, hands[RW_RIGHT])},
             {"left_foot", offsetof(rw_ik_targets, feet[RW_LEFT])},
             {"right_foot", offsetof(rw_ik_targets, feet[RW_RIGHT])},
             {"left_elbow", offsetof(rw_ik_targets, elbows[RW_LEFT])},
             {"right_elbow", offsetof(rw_ik_targets, elbows[RW_RIGHT])},
             {"left_knee", offsetof(rw_ik_targets, knees[RW_LEFT])},
             {"right_knee", offsetof(rw_ik_targets, knees[RW_RIGHT])}};

#define SLOT_COUNT ((int)(sizeof slots / sizeof slots[0]))

// One target through the batch: aligned float64 (count, 3 or 7) and (count,), with any strides.
typedef struct track {
    int slot;
    PyArrayObject *poses, *weights;
} track;

typedef struct job {
    rw_py_skeleton skeleton;
    rw_ik_rig rig;
    rw_ik_options options;
    int parts;
    track tracks[SLOT_COUNT];
    int track_count;
    float floor;
    PyObject *cast;       // the Python ground, or NULL for the level floor
    rw_py_postures start; // empty unless the solve is partial
    rw_py_postures solved;
} job;

// (weight, bone, offset)
static bool read_hand_parent(PyObject *object, rw_ik_hand_parent *parent) {
    PyObject *weight = NULL, *offset = NULL;
    if (object == Py_None) {
        return true;
    }
    if (!rw_read_fields(object, "a hand parent", "OiO", &weight, &parent->bone, &offset) ||
        !rw_read_float(weight, "a hand parent's weight", &parent->weight) ||
        !rw_read_target(offset, "a hand parent's offset", &parent->offset)) {
        return false;
    }
    if (rw_quat_dot(parent->offset.rotation, parent->offset.rotation) > 0.0f) {
        parent->offset = rw_pose_normalize(parent->offset);
    }
    return true;
}

static bool read_numbers(PyObject *numbers, rw_ik_options *options) {
    const struct {
        const char *name;
        float *value;
    } entries[] = {{"hips_priority", &options->hips_priority},
                   {"prevent_buckling", &options->prevent_buckling},
                   {"chest_follows_head", &options->chest_follows_head},
                   {"chest_moves_neck", &options->chest_moves_neck},
                   {"shoulders", &options->shoulders},
                   {"shoulder_forward", &options->shoulder_forward},
                   {"shoulder_upward", &options->shoulder_upward},
                   {"arm_struggle's start", &options->arm_struggle.start},
                   {"arm_struggle's end", &options->arm_struggle.end},
                   {"leg_struggle's start", &options->leg_struggle.start},
                   {"leg_struggle's end", &options->leg_struggle.end},
                   {"double_knees", &options->double_knees},
                   {"ground_radius", &options->ground_radius}};
    for (size_t i = 0; i < sizeof entries / sizeof entries[0]; i++) {
        if (!rw_read_float_entry(numbers, entries[i].name, entries[i].value)) {
            return false;
        }
    }
    return true;
}

// Checks the fields of an rw.ik.Options, and gives them back as the bytes of an rw_ik_options.
static PyObject *pack_options(PyObject *module, PyObject *args) {
    rw_ik_options options = rw_ik_default_options();
    PyObject *numbers = NULL, *left = NULL, *right = NULL, *origin = NULL;
    int contortionist = 0, curvature = 0, model = 0, straddle[RW_SIDE_COUNT] = {0};
    if (!PyArg_ParseTuple(args, "O!ppiiOOppO", &PyDict_Type, &numbers, &contortionist, &curvature,
                          &options.spine_iterations, &model, &left, &right, &straddle[RW_LEFT],
                          &straddle[RW_RIGHT], &origin) ||
        !read_numbers(numbers, &options) ||
        !read_hand_parent(left, &options.hand_parents[RW_LEFT]) ||
        !read_hand_parent(right, &options.hand_parents[RW_RIGHT]) ||
        !rw_read_vec3(origin, "ground_origin", &options.ground_origin)) {
        return NULL;
    }
    options.contortionist = contortionist != 0;
    options.preserve_curvature = curvature != 0;
    options.elbow_model = (rw_ik_elbow_model)model;
    options.straddle[RW_LEFT] = straddle[RW_LEFT] != 0;
    options.straddle[RW_RIGHT] = straddle[RW_RIGHT] != 0;
    rw_error error;
    return rw_ik_check_options(&options, &error)
               ? PyBytes_FromStringAndSize((const char *)&options, sizeof options)
               : rw_raise(PyModule_GetState(module), &error);
}

static bool is_column(PyObject *object, int dimensions, npy_intp count) {
    PyArrayObject *array = (PyArrayObject *)object;
    return PyArray_Check(object) && PyArray_TYPE(array) == NPY_FLOAT64 &&
           PyArray_ISBEHAVED_RO(array) && PyArray_NDIM(array) == dimensions &&
           PyArray_DIM(array, 0) == count;
}

// A tuple of (slot, poses, weights or None), which keeps the arrays alive.
static bool read_tracks(PyObject *tuple, npy_intp count, job *work) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
        PyObject *poses = NULL, *weights = NULL;
        int slot = 0;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(tuple, i), "iOO", &slot, &poses, &weights)) {
            return false;
        }
        if (i >= SLOT_COUNT || slot < 0 || slot >= SLOT_COUNT || !is_column(poses, 2, count) ||
            PyArray_DIM((PyArrayObject *)poses, 1) < 3 ||
            (weights != Py_None && !is_column(weights, 1, count))) {
            PyErr_SetString(PyExc_ValueError,
                            "a target must be aligned float64, a row for each pose");
            return false;
        }
        work->tracks[work->track_count++] = (track){
            slot, (PyArrayObject *)poses, weights != Py_None ? (PyArrayObject *)weights : NULL};
    }
    return true;
}

static float number_at(PyArrayObject *poses, npy_intp index, int column) {
    return (float)*(const double *)PyArray_GETPTR2(poses, index, column);
}

static bool read_target(const track *source, npy_intp index, rw_ik_target *target,
                        rw_error *error) {
    PyArrayObject *poses = source->poses;
    target->weight = 1.0f;
    if (source->weights != NULL) {
        target->weight = (float)*(const double *)PyArray_GETPTR1(source->weights, index);
        if (!rw_check_range(target->weight, 0.0f, 1.0f, "weight", "", error)) {
            return false;
        }
        if (target->weight == 0.0f) {
            return true; // a lost tracker's pose may be anything
        }
    }
    target->pose.position =
        rw_v3(number_at(poses, index, 0), number_at(poses, index, 1), number_at(poses, index, 2));
    if (PyArray_DIM(poses, 1) == 7) {
        rw_quat rotation = rw_q4(number_at(poses, index, 3), number_at(poses, index, 4),
                                 number_at(poses, index, 5), number_at(poses, index, 6));
        if (!rw_check_rotation(rotation, "rotation", error)) {
            return false;
        }
        target->pose.rotation = rw_quat_normalize(rotation);
    }
    return rw_check_vector(target->pose.position, FURTHEST_TARGET, "position", "m", error);
}

static bool read_targets(const job *work, npy_intp index, rw_ik_targets *targets, rw_error *error) {
    *targets = (rw_ik_targets){0};
    for (int i = 0; i < work->track_count; i++) {
        const track *source = &work->tracks[i];
        rw_error cause;
        if (!read_target(source, index,
                         (rw_ik_target *)((char *)targets + slots[source->slot].offset), &cause)) {
            const char *name = slots[source->slot].name;
            return work->solved.count > 1
                       ? RW_FAIL(error, RW_ERROR_INVALID, "in pose %zd, %s's %s", index, name,
                                 cause.message)
                       : RW_FAIL(error, RW_ERROR_INVALID, "%s's %s", name, cause.message);
        }
    }
    return true;
}

// The callable gives None or (point, unit normal). After an exception it is not called again.
static rw_ground_hit cast_in_python(void *context, rw_vec3 from, float depth, float radius) {
    rw_ground_hit hit = {0};
    PyObject *result = PyErr_Occurred() ? NULL
                                        : PyObject_CallFunction(context, "(fff)ff", from.x, from.y,
                                                                from.z, depth, radius);
    hit.found = result != NULL && result != Py_None &&
                PyArg_Parse(result, "((fff)(fff))", &hit.point.x, &hit.point.y, &hit.point.z,
                            &hit.normal.x, &hit.normal.y, &hit.normal.z);
    Py_XDECREF(result);
    return hit;
}

static bool solve_range(job *work, npy_intp first, npy_intp end, rw_error *error) {
    rw_ground ground = work->cast != NULL ? (rw_ground){cast_in_python, work->cast}
                                          : rw_ground_level(&work->floor);
    for (npy_intp index = first; index < end; index++) {
        rw_ik_targets targets;
        rw_posture posture;
        if (!read_targets(work, index, &targets, error)) {
            return false;
        }
        if (work->start.positions != NULL) {
            rw_postures_get(&work->skeleton, &work->start, index, &posture);
            rw_ik_solve_parts(&work->rig, work->parts, &targets, &work->options, &ground, &posture);
        } else {
            rw_ik_solve(&work->rig, &targets, &work->options, &ground, &posture);
        }
        rw_postures_set(&work->skeleton, &work->solved, index, &posture);
    }
    return true;
}

static bool run(PyObject *module, job *work) {
    npy_intp count = work->solved.count, chunk = work->cast != NULL ? 1 : CHUNK;
    for (npy_intp first = 0; first < count; first += chunk) {
        rw_error error;
        PyThreadState *thread = work->cast == NULL ? PyEval_SaveThread() : NULL;
        bool solved =
            solve_range(work, first, first + chunk < count ? first + chunk : count, &error);
        if (thread != NULL) {
            PyEval_RestoreThread(thread);
        }
        if (!solved) {
            rw_raise(PyModule_GetState(module), &error);
        }
        if (PyErr_Occurred() || PyErr_CheckSignals() < 0) {
            return false;
        }
    }
    return true;
}

static bool read_setting(PyObject *module, PyObject *options, float scale, PyObject *ground,
                         job *work) {
    if (PyBytes_GET_SIZE(options) != sizeof work->options) {
        PyErr_SetString(PyExc_ValueError, "options must come from ik_pack_options");
        return false;
    }
    memcpy(&work->options, PyBytes_AS_STRING(options), sizeof work->options);
    work->cast = PyCallable_Check(ground) ? ground : NULL;
    if (work->cast == NULL && !rw_read_float(ground, "ground", &work->floor)) {
        return false;
    }
    rw_error error;
    if (!rw_ik_check_options(&work->options, &error) ||
        !rw_check_range(work->floor, -RW_MAX_COORDINATE, RW_MAX_COORDINATE, "ground", "m",
                        &error)) {
        rw_raise(PyModule_GetState(module), &error);
        return false;
    }
    rw_ik_prepare(&work->rig, &work->skeleton.skeleton, scale);
    return true;
}

// None, or (parts, positions, rotations).
static bool read_start(PyObject *start, npy_intp count, job *work) {
    PyObject *positions = NULL, *rotations = NULL;
    if (start == Py_None) {
        return true;
    }
    if (!PyArg_ParseTuple(start, "iOO", &work->parts, &positions, &rotations) ||
        !rw_postures_read(&work->skeleton, positions, rotations, &work->start)) {
        return false;
    }
    if (work->start.count != count) {
        PyErr_Format(PyExc_ValueError, "start must have %zd poses, not %zd", count,
                     work->start.count);
    }
    return work->start.count == count;
}

static PyObject *solve(PyObject *module, PyObject *args) {
    PyObject *skeleton = NULL, *options = NULL, *tracks = NULL, *ground = NULL, *start = NULL;
    float scale = 1.0f;
    Py_ssize_t count = 0;
    job work = {0};
    bool solved = PyArg_ParseTuple(args, "OfSnO!OO", &skeleton, &scale, &options, &count,
                                   &PyTuple_Type, &tracks, &ground, &start) &&
                  rw_read_skeleton(skeleton, &work.skeleton) &&
                  read_setting(module, options, scale, ground, &work) &&
                  read_tracks(tracks, count, &work) && read_start(start, count, &work) &&
                  rw_postures_create(&work.skeleton, count, &work.solved) && run(module, &work);
    rw_postures_release(&work.start);
    if (!solved) {
        rw_postures_release(&work.solved);
        return NULL;
    }
    return rw_postures_finish(&work.solved);
}

bool rw_py_add_solver(PyObject *module) {
    static PyMethodDef functions[] = {{"ik_pack_options", pack_options, METH_VARARGS, NULL},
                                      {"ik_solve", solve, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return rw_py_add_skeletons(module) && PyModule_AddFunctions(module, functions) == 0;
}
