// The OpenXR client's part of rollwalk._xr. Every call that may wait releases the GIL.
#include "bindings/xr.h"

#include "xr/client.h"
#include "xr/gestures.h"

#define CAPSULE "rollwalk._xr client"

typedef struct holder {
    rw_xr_client *client; // NULL once it is closed
    bool busy;
} holder;

static void drop_holder(PyObject *capsule) {
    holder *held = PyCapsule_GetPointer(capsule, CAPSULE);
    // A client that was not closed is left as it is: its runtime may never answer.
    PyMem_Free(held);
}

// Takes the client to itself, and releases the GIL. Otherwise it raises, and returns NULL.
static holder *enter(PyObject *capsule, PyThreadState **thread) {
    holder *held = PyCapsule_GetPointer(capsule, CAPSULE);
    if (held != NULL && (held->client == NULL || held->busy)) {
        rw_error error;
        rw_error_set(&error, RW_ERROR_FAILED, "the headset is %s",
                     held->busy ? "in use by another thread" : "closed");
        rw_py_xr_raise(&error);
        return NULL;
    }
    if (held != NULL) {
        held->busy = true;
        *thread = PyEval_SaveThread();
    }
    return held;
}

static void leave(holder *held, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    held->busy = false;
}

// Gives (client, description).
static PyObject *open_client(PyObject *module, PyObject *args) {
    (void)module;
    rw_xr_options options = {0};
    int tracks_hands = 0, wants_stage = 0;
    PyObject *eye_height = NULL;
    if (!PyArg_ParseTuple(args, "IppOi", &options.profiles, &tracks_hands, &wants_stage,
                          &eye_height, &options.samples) ||
        !rw_read_float(eye_height, "eye_height", &options.eye_height)) {
        return NULL;
    }
    options.tracks_hands = tracks_hands;
    options.wants_stage = wants_stage;
    holder *held = PyMem_Calloc(1, sizeof *held);
    if (held == NULL) {
        return PyErr_NoMemory();
    }
    PyObject *capsule = PyCapsule_New(held, CAPSULE, drop_holder);
    if (capsule == NULL) {
        PyMem_Free(held);
        return NULL;
    }
    rw_error error;
    PyThreadState *thread = PyEval_SaveThread();
    held->client = rw_xr_client_create(&options, &error);
    PyEval_RestoreThread(thread);
    if (held->client == NULL) {
        Py_DECREF(capsule);
        return rw_py_xr_raise(&error);
    }
    rw_xr_description about = rw_xr_client_describe(held->client);
    return Py_BuildValue("N(N(iii)NN(ii)iNN)", capsule, rw_make_text(about.runtime),
                         about.version[0], about.version[1], about.version[2],
                         rw_make_text(about.headset), rw_make_text(about.gpu), about.width,
                         about.height, about.samples, PyBool_FromLong(about.tracks_hands),
                         PyBool_FromLong(about.has_stage));
}

static PyObject *close_client(PyObject *module, PyObject *capsule) {
    (void)module;
    PyThreadState *thread = NULL;
    holder *held = enter(capsule, &thread);
    if (held == NULL) {
        return NULL;
    }
    rw_xr_client_destroy(held->client);
    leave(held, thread);
    held->client = NULL;
    Py_RETURN_NONE;
}

static PyObject *make_eyes(const rw_vulkan_eye eyes[RW_EYE_COUNT]) {
    struct {
        rw_pose pose;
        float angles[4];
    } rows[RW_EYE_COUNT];
    for (int i = 0; i < RW_EYE_COUNT; i++) {
        const float angles[4] = {eyes[i].left, eyes[i].right, eyes[i].up, eyes[i].down};
        rows[i].pose = eyes[i].pose;
        memcpy(rows[i].angles, angles, sizeof angles);
    }
    return rw_make_floats(rows, RW_EYE_COUNT, sizeof rows[0] / sizeof(float), NPY_FLOAT64);
}

static PyObject *begin_frame(PyObject *module, PyObject *capsule) {
    (void)module;
    PyThreadState *thread = NULL;
    holder *held = enter(capsule, &thread);
    if (held == NULL) {
        return NULL;
    }
    rw_xr_frame frame;
    rw_error error;
    bool began = rw_xr_client_begin_frame(held->client, &frame, &error);
    leave(held, thread);
    if (!began) {
        return rw_py_xr_raise(&error);
    }
    return Py_BuildValue("iy#NNNNi(ii)", frame.state, (const char *)&frame.tracked,
                         (Py_ssize_t)sizeof frame.tracked, make_eyes(frame.eyes),
                         PyBool_FromLong(frame.is_seen), PyBool_FromLong(frame.is_recentred),
                         PyBool_FromLong(frame.has_stage), frame.dropped, frame.profiles[RW_LEFT],
                         frame.profiles[RW_RIGHT]);
}

static PyObject *end_frame(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *capsule = NULL, *object = NULL;
    float pulses[RW_SIDE_COUNT];
    rw_vulkan_picture picture;
    if (!PyArg_ParseTuple(args, "OO(ff)", &capsule, &object, &pulses[RW_LEFT], &pulses[RW_RIGHT]) ||
        (object != Py_None && !rw_py_read_picture(object, &picture))) {
        return NULL;
    }
    const rw_vulkan_picture *shown = object != Py_None ? &picture : NULL;
    PyThreadState *thread = NULL;
    holder *held = enter(capsule, &thread);
    if (held == NULL) {
        return NULL;
    }
    rw_error error;
    bool ended = rw_xr_client_end_frame(held->client, shown, pulses, &error);
    leave(held, thread);
    return ended ? Py_NewRef(Py_None) : rw_py_xr_raise(&error);
}

static PyObject *request_exit(PyObject *module, PyObject *capsule) {
    (void)module;
    PyThreadState *thread = NULL;
    holder *held = enter(capsule, &thread);
    if (held == NULL) {
        return NULL;
    }
    rw_error error;
    bool asked = rw_xr_client_request_exit(held->client, &error);
    leave(held, thread);
    return asked ? Py_NewRef(Py_None) : rw_py_xr_raise(&error);
}

static PyObject *gestures(PyObject *module, PyObject *args) {
    (void)module;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    unsigned before = 0;
    rw_pose joints[RW_HAND_JOINT_COUNT];
    if (!PyArg_ParseTuple(args, "y#I", &bytes, &size, &before)) {
        return NULL;
    }
    if (size != sizeof joints) {
        return PyErr_Format(PyExc_ValueError, "joints must be 26 poses in single precision");
    }
    memcpy(joints, bytes, sizeof joints);
    return PyLong_FromUnsignedLong(rw_xr_gestures(joints, before));
}

bool rw_py_add_xr_client(PyObject *module) {
    static PyMethodDef functions[] = {{"client_open", open_client, METH_VARARGS, NULL},
                                      {"client_close", close_client, METH_O, NULL},
                                      {"client_begin_frame", begin_frame, METH_O, NULL},
                                      {"client_end_frame", end_frame, METH_VARARGS, NULL},
                                      {"client_request_exit", request_exit, METH_O, NULL},
                                      {"gestures", gestures, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
