// Clips, which Python holds in capsules, and their playback over many phases.
#include "bindings/solver.h"

#include "ik/playback.h"

#define CAPSULE_NAME "rollwalk.clip"

static void release_capsule(PyObject *capsule) {
    rw_clip_release(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static PyObject *clip_create(PyObject *module, PyObject *args) {
    const char *block = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(args, "y#", &block, &size)) {
        return NULL;
    }
    rw_error error;
    rw_clip *clip = rw_clip_create(block, (size_t)size, &error);
    if (clip == NULL) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    PyObject *capsule = PyCapsule_New(clip, CAPSULE_NAME, release_capsule);
    if (capsule == NULL) {
        rw_clip_release(clip);
    }
    return capsule;
}

// One lap's motion, repeated any whole number of times by squaring.
static rw_pose after_laps(const rw_clip *clip, const rw_skeleton *skeleton, double laps) {
    rw_root_motion motion = rw_playback_motion(clip, skeleton, 0.0f, 1.0f);
    rw_pose lap = rw_make_pose(motion.shift, rw_quat_from_heading(motion.turn));
    rw_pose total = rw_pose_at(rw_v3(0, 0, 0));
    if (laps < 0.0) {
        lap = rw_relative(lap, total);
    }
    for (uint64_t left = (uint64_t)fmin(fabs(laps), 1e15); left > 0; left /= 2) {
        total = left % 2 == 1 ? rw_compose(total, lap) : total;
        lap = rw_pose_normalize(rw_compose(lap, lap));
    }
    return total;
}

// In the clip's own space. A loop's phase may run past 1, into further laps.
static void sample(const rw_clip *clip, const rw_skeleton *skeleton, double phase,
                   rw_posture *posture) {
    double laps = rw_clip_info(clip)->loops ? floor(phase) : 0.0;
    float within = (float)fmax(fmin(phase - laps, 1.0), 0.0);
    rw_root_motion motion = rw_playback_motion(clip, skeleton, 0.0f, within);
    rw_pose root = rw_compose(
        rw_compose(rw_playback_root(clip, skeleton, 0.0f), after_laps(clip, skeleton, laps)),
        rw_make_pose(motion.shift, rw_quat_from_heading(motion.turn)));
    rw_playback_sample(clip, skeleton, within, posture);
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        posture->bones[bone] = rw_pose_normalize(rw_compose(root, posture->bones[bone]));
    }
}

static PyObject *clip_sample(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *capsule = NULL, *skeleton_object = NULL, *phases_object = NULL;
    rw_py_skeleton skeleton;
    if (!PyArg_ParseTuple(args, "OOO", &capsule, &skeleton_object, &phases_object) ||
        !rw_read_skeleton(skeleton_object, &skeleton)) {
        return NULL;
    }
    const rw_clip *clip = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    PyArrayObject *phases =
        clip != NULL
            ? (PyArrayObject *)PyArray_FROMANY(phases_object, NPY_FLOAT64, 1, 1, NPY_ARRAY_IN_ARRAY)
            : NULL;
    rw_py_postures postures;
    if (phases == NULL || !rw_postures_create(&skeleton, PyArray_DIM(phases, 0), &postures)) {
        Py_XDECREF(phases);
        return NULL;
    }
    const double *phase = PyArray_DATA(phases);
    PyThreadState *thread = PyEval_SaveThread();
    for (npy_intp i = 0; i < postures.count; i++) {
        rw_posture posture;
        sample(clip, &skeleton.skeleton, phase[i], &posture);
        rw_postures_set(&skeleton, &postures, i, &posture);
    }
    PyEval_RestoreThread(thread);
    Py_DECREF(phases);
    return rw_postures_finish(&postures);
}

static PyMethodDef functions[] = {{"clip_create", clip_create, METH_VARARGS, NULL},
                                  {"clip_sample", clip_sample, METH_VARARGS, NULL},
                                  {NULL, NULL, 0, NULL}};

bool rw_py_add_clips(PyObject *module) {
    return PyModule_AddFunctions(module, functions) == 0;
}
