// The tracker, over runs of frames. Its state comes and goes as bytes, so Python can copy it, and
// a call that fails changes nothing.
#include "bindings/solver.h"

#include "base/check.h"
#include "ik/tracker.h"

// Frames that are tracked between checks for Ctrl-C.
#define CHUNK 8192

#define SHORTEST_FRAME 1e-4f
#define LONGEST_FRAME 1e6f

typedef struct job {
    rw_py_skeleton skeleton;
    rw_ik_rig rig;
    rw_tracker tracker;
    rw_tracker_fit fit;
    rw_tracker_seat seat;
    rw_tracker_input setting; // the floor and the seat
    // Aligned float64 with a row for each frame, and any strides. A hand may be NULL.
    PyArrayObject *heads, *hands[RW_SIDE_COUNT], *times;
    rw_py_postures solved;
} job;

static bool refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

// Empty bytes are a tracker that has seen nothing.
static bool read_state(PyObject *state, rw_tracker *tracker) {
    rw_tracker_reset(tracker);
    if (PyBytes_GET_SIZE(state) == sizeof *tracker) {
        memcpy(tracker, PyBytes_AS_STRING(state), sizeof *tracker);
    }
    int last = tracker->legs.stepper.last;
    return ((PyBytes_GET_SIZE(state) == 0 || PyBytes_GET_SIZE(state) == sizeof *tracker) &&
            (last == RW_LEFT || last == RW_RIGHT) && fabsf(tracker->since_tick) < 1.0f) ||
           refuse("the tracker's state is damaged, or from another version of rollwalk");
}

// None, or the fitted numbers as float32.
static bool read_fit(PyObject *numbers, rw_tracker_fit *fit) {
    *fit = rw_tracker_fitted;
    if (numbers == Py_None) {
        return true;
    }
    if (!PyBytes_Check(numbers) || PyBytes_GET_SIZE(numbers) != sizeof *fit) {
        return refuse("a fit must be the bytes of one float32 for each name in ik_tracker_fit()");
    }
    memcpy(fit, PyBytes_AS_STRING(numbers), sizeof *fit);
    return true;
}

// None, or the poses (hips, left ankle, right ankle).
static bool read_seat(PyObject *poses, job *work) {
    PyObject *hips = NULL, *left = NULL, *right = NULL;
    if (poses == Py_None) {
        return true;
    }
    work->setting.seat = &work->seat;
    return rw_read_fields(poses, "the seat", "OOO", &hips, &left, &right) &&
           rw_read_target(hips, "the seat's hips", &work->seat.hips) &&
           rw_read_target(left, "the seat's left ankle", &work->seat.ankles[RW_LEFT]) &&
           rw_read_target(right, "the seat's right ankle", &work->seat.ankles[RW_RIGHT]);
}

static bool has_rows(PyArrayObject *array, npy_intp count, npy_intp columns) {
    return PyArray_TYPE(array) == NPY_FLOAT64 && PyArray_ISBEHAVED_RO(array) &&
           PyArray_NDIM(array) == 2 && PyArray_DIM(array, 0) == count &&
           PyArray_DIM(array, 1) == columns;
}

static bool read_frames(PyObject *const hands[RW_SIDE_COUNT], job *work) {
    npy_intp count = PyArray_NDIM(work->heads) > 0 ? PyArray_DIM(work->heads, 0) : 0;
    bool fits = has_rows(work->heads, count, 7) && has_rows(work->times, count, 1);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (hands[side] != Py_None) {
            PyArrayObject *hand = work->hands[side] = (PyArrayObject *)hands[side];
            fits = fits && PyArray_Check(hands[side]) &&
                   (has_rows(hand, count, 7) || has_rows(hand, count, 3));
        }
    }
    return fits ? rw_postures_create(&work->skeleton, count, &work->solved)
                : refuse("a tracker's input must be aligned float64, a row for each frame");
}

// A row of NaN is a target of no weight, if `may_be_lost`.
static bool read_row(PyArrayObject *rows, npy_intp index, const char *name, bool may_be_lost,
                     rw_ik_target *target, rw_error *error) {
    float numbers[7] = {0};
    npy_intp columns = PyArray_DIM(rows, 1), missing = 0;
    for (npy_intp column = 0; column < columns; column++) {
        numbers[column] = (float)*(const double *)PyArray_GETPTR2(rows, index, column);
        missing += isnan(numbers[column]) ? 1 : 0;
    }
    if (may_be_lost && missing == columns) {
        return true;
    }
    rw_pose pose = {{numbers[0], numbers[1], numbers[2]},
                    {numbers[3], numbers[4], numbers[5], numbers[6]}};
    rw_error cause;
    if (!rw_check_position(pose.position, "position", &cause) ||
        (columns == 7 && !rw_check_rotation(pose.rotation, "rotation", &cause))) {
        return RW_FAIL(error, RW_ERROR_INVALID, "%s's %s", name, cause.message);
    }
    *target = rw_ik_at(columns == 7 ? rw_pose_normalize(pose) : pose);
    return true;
}

static bool track_frame(job *work, npy_intp index, rw_error *error) {
    static const char *const names[RW_SIDE_COUNT] = {"the left hand", "the right hand"};
    rw_tracker_input input = work->setting;
    rw_ik_target head = {0};
    float dt = (float)*(const double *)PyArray_GETPTR2(work->times, index, 0);
    if (!rw_check_range(dt, SHORTEST_FRAME, LONGEST_FRAME, "dt", "s", error) ||
        !read_row(work->heads, index, "the head", false, &head, error)) {
        return false;
    }
    input.head = head.pose;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (work->hands[side] != NULL &&
            !read_row(work->hands[side], index, names[side], true, &input.hands[side], error)) {
            return false;
        }
    }
    rw_posture posture;
    rw_tracker_update(&work->tracker, &work->fit, &work->rig, &input, dt, &posture);
    rw_postures_set(&work->skeleton, &work->solved, index, &posture);
    return true;
}

static bool track_frames(job *work) {
    npy_intp count = work->solved.count;
    for (npy_intp index = 0; index < count;) {
        npy_intp end = index + CHUNK < count ? index + CHUNK : count;
        rw_error error;
        PyThreadState *thread = PyEval_SaveThread();
        while (index < end && track_frame(work, index, &error)) {
            index++;
        }
        PyEval_RestoreThread(thread);
        if (index < end) {
            if (count > 1) {
                PyErr_Format(PyExc_ValueError, "in frame %zd, %s", index, error.message);
                return false;
            }
            return refuse(error.message);
        }
        if (PyErr_CheckSignals() < 0) {
            return false;
        }
    }
    return true;
}

// Gives (state, sitting, (positions, rotations)).
static PyObject *track(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *skeleton = NULL, *state = NULL, *seat = NULL, *fit = Py_None;
    PyObject *hands[RW_SIDE_COUNT] = {NULL, NULL};
    job work = {0};
    if (!PyArg_ParseTuple(args, "OSO!OOO!fO|O", &skeleton, &state, &PyArray_Type, &work.heads,
                          &hands[RW_LEFT], &hands[RW_RIGHT], &PyArray_Type, &work.times,
                          &work.setting.floor, &seat, &fit) ||
        !rw_read_skeleton(skeleton, &work.skeleton) || !read_state(state, &work.tracker) ||
        !read_fit(fit, &work.fit) || !read_seat(seat, &work)) {
        return NULL;
    }
    rw_ik_prepare(&work.rig, &work.skeleton.skeleton, 1.0f);
    if (!read_frames(hands, &work) || !track_frames(&work)) {
        rw_postures_release(&work.solved);
        return NULL;
    }
    return Py_BuildValue("y#fN", (const char *)&work.tracker, (Py_ssize_t)sizeof work.tracker,
                         work.tracker.trunk.sitting, rw_postures_finish(&work.solved));
}

// The fitted numbers by name, in the order of rw_tracker_fit.
static PyObject *fitted_numbers(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
#define FORMAT_OF(name, value) "sf"
#define ENTRY_OF(name, value) , #name, rw_tracker_fitted.name
    return Py_BuildValue("{" RW_TRACKER_FIT(FORMAT_OF) "}" RW_TRACKER_FIT(ENTRY_OF));
}

bool rw_py_add_tracker(PyObject *module) {
    static PyMethodDef functions[] = {{"ik_track", track, METH_VARARGS, NULL},
                                      {"ik_tracker_fit", fitted_numbers, METH_NOARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
