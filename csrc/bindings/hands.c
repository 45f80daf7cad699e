// Hands: retargeting and forward kinematics in batches, and a replicant's fingers.
#include "bindings/solver.h"

#include "base/check.h"
#include "replicant/fingers.h"

#define POSE_WIDTH 7
#define ANGLE_COUNT (RW_FINGER_COUNT * RW_FINGER_ANGLES)

// One of Skeleton._hands: joints from the wrist, and whether the rig has each.
typedef struct packed_hand {
    rw_vec3 joints[RW_HAND_JOINT_COUNT];
    uint8_t given[RW_HAND_JOINT_COUNT];
} packed_hand;

#define PACKED_SIZE (offsetof(packed_hand, given) + RW_HAND_JOINT_COUNT)

static bool read_rig(PyObject *module, PyObject *object, int is_right, rw_hand_rig *rig) {
    rw_py_skeleton skeleton;
    PyObject *hands =
        rw_read_skeleton(object, &skeleton) ? PyObject_GetAttrString(object, "_hands") : NULL;
    if (hands == NULL) {
        return false;
    }
    int side = is_right ? RW_RIGHT : RW_LEFT;
    packed_hand hand;
    bool read = PyBytes_Check(hands) && PyBytes_GET_SIZE(hands) == RW_SIDE_COUNT * PACKED_SIZE;
    if (read) {
        memcpy(&hand, PyBytes_AS_STRING(hands) + (size_t)side * PACKED_SIZE, PACKED_SIZE);
    }
    Py_DECREF(hands);
    if (!read) {
        PyErr_Format(PyExc_TypeError, "skeleton must be an ik.Skeleton, not %.80R", object);
        return false;
    }
    bool given[RW_HAND_JOINT_COUNT];
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        given[joint] = hand.given[joint] != 0;
    }
    rw_error error;
    return rw_hand_rig_from_joints(rig, &skeleton.skeleton, side, hand.joints, given, &error) ||
           rw_raise(PyModule_GetState(module), &error) != NULL;
}

// As float64 (count, rows, columns). A count of -1 is any.
static PyArrayObject *read_batch(PyObject *object, npy_intp count, int rows, int columns) {
    PyArrayObject *array =
        (PyArrayObject *)PyArray_FROMANY(object, NPY_FLOAT64, 3, 3, NPY_ARRAY_IN_ARRAY);
    if (array != NULL && (PyArray_DIM(array, 1) != rows || PyArray_DIM(array, 2) != columns ||
                          (count >= 0 && PyArray_DIM(array, 0) != count))) {
        PyErr_Format(PyExc_ValueError, "expected a batch of shape (count, %d, %d)", rows, columns);
        Py_CLEAR(array);
    }
    return array;
}

// The arrays of a batch of rw.ik.HandPose.
typedef struct hand_batch {
    PyArrayObject *joints, *angles, *wrists;
} hand_batch;

static PyArrayObject *new_batch(npy_intp count, int rows, int columns) {
    npy_intp shape[] = {count, rows, columns};
    return (PyArrayObject *)PyArray_SimpleNew(3, shape, NPY_FLOAT64);
}

static bool create_hands(npy_intp count, hand_batch *hands) {
    hands->joints = new_batch(count, RW_HAND_JOINT_COUNT, POSE_WIDTH);
    hands->angles = hands->joints ? new_batch(count, RW_FINGER_COUNT, RW_FINGER_ANGLES) : NULL;
    hands->wrists = hands->angles ? new_batch(count, 1, POSE_WIDTH) : NULL;
    return hands->wrists != NULL;
}

// Releases the arrays. They are handed over as a tuple if they were `filled`.
static PyObject *finish_hands(hand_batch *hands, bool filled) {
    PyObject *arrays = filled ? PyTuple_Pack(3, hands->joints, hands->angles, hands->wrists) : NULL;
    Py_XDECREF(hands->joints);
    Py_XDECREF(hands->angles);
    Py_XDECREF(hands->wrists);
    return arrays;
}

// Positions are taken from `origin` in double precision, so that a hand far from the world's origin
// keeps its bones' lengths.
static rw_pose pose_from(const double *values, const double *origin) {
    return rw_make_pose(
        rw_v3((float)(values[0] - origin[0]), (float)(values[1] - origin[1]),
              (float)(values[2] - origin[2])),
        rw_q4((float)values[3], (float)values[4], (float)values[5], (float)values[6]));
}

static void write_pose(double *values, rw_pose pose, const double *origin) {
    for (int axis = 0; axis < 3; axis++) {
        values[axis] = origin[axis] + rw_component(pose.position, axis);
    }
    values[3] = pose.rotation.x;
    values[4] = pose.rotation.y;
    values[5] = pose.rotation.z;
    values[6] = pose.rotation.w;
}

// `tracked` may be NULL.
static void write_hand(const hand_batch *hands, npy_intp index, const rw_hand_rig *rig,
                       rw_pose wrist, const double *origin, const rw_finger_angles *fingers,
                       const rw_pose *tracked) {
    rw_pose joints[RW_HAND_JOINT_COUNT];
    rw_hand_place_joints(rig, wrist, fingers, joints);
    if (tracked != NULL) {
        rw_hand_roll_thumb(tracked, joints);
    }
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        write_pose(PyArray_GETPTR2(hands->joints, index, joint), joints[joint], origin);
    }
    write_pose(PyArray_GETPTR1(hands->wrists, index), wrist, origin);
    rw_finger_angles least, most;
    rw_hand_limits(rig, least.values, most.values);
    double *angles = PyArray_GETPTR1(hands->angles, index);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            *angles++ = rw_clamp(fingers->values[finger][angle], least.values[finger][angle],
                                 most.values[finger][angle]);
        }
    }
}

static bool retarget_one(const hand_batch *hands, npy_intp index, const rw_hand_rig *rig,
                         PyArrayObject *given) {
    const double *origin = PyArray_GETPTR2(given, index, RW_HAND_JOINT_WRIST);
    rw_pose tracked[RW_HAND_JOINT_COUNT], wrist;
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        tracked[joint] = pose_from(PyArray_GETPTR2(given, index, joint), origin);
    }
    rw_finger_angles fingers;
    if (!rw_hand_retarget(rig, tracked, fingers.values, &wrist)) {
        return false;
    }
    write_hand(hands, index, rig, wrist, origin, &fingers, tracked);
    return true;
}

static PyObject *hand_retarget(PyObject *module, PyObject *args) {
    PyObject *skeleton = NULL, *object = NULL;
    int is_right = 0;
    rw_hand_rig rig;
    if (!PyArg_ParseTuple(args, "OpO", &skeleton, &is_right, &object) ||
        !read_rig(module, skeleton, is_right, &rig)) {
        return NULL;
    }
    PyArrayObject *given = read_batch(object, -1, RW_HAND_JOINT_COUNT, POSE_WIDTH);
    hand_batch hands = {0};
    bool filled = given != NULL && create_hands(PyArray_DIM(given, 0), &hands);
    if (filled) {
        npy_intp count = PyArray_DIM(given, 0), done = 0;
        PyThreadState *thread = PyEval_SaveThread();
        while (done < count && retarget_one(&hands, done, &rig, given)) {
            done++;
        }
        PyEval_RestoreThread(thread);
        filled = done == count;
        if (!filled) {
            PyErr_Format(PyExc_ValueError,
                         "joints must be a hand in metres, but in hand %zd one is over 1 m from "
                         "the wrist, or the index and little knuckles are in line with it",
                         done);
        }
    }
    Py_XDECREF(given);
    return finish_hands(&hands, filled);
}

static void place_one(const hand_batch *hands, npy_intp index, const rw_hand_rig *rig,
                      const double *angles, const double *wrist) {
    rw_finger_angles fingers;
    for (int i = 0; i < ANGLE_COUNT; i++) {
        fingers.values[i / RW_FINGER_ANGLES][i % RW_FINGER_ANGLES] = (float)angles[i];
    }
    write_hand(hands, index, rig, rw_pose_normalize(pose_from(wrist, wrist)), wrist, &fingers,
               NULL);
}

static PyObject *hand_place(PyObject *module, PyObject *args) {
    PyObject *skeleton = NULL, *angles_object = NULL, *wrists_object = NULL;
    int is_right = 0;
    rw_hand_rig rig;
    if (!PyArg_ParseTuple(args, "OpOO", &skeleton, &is_right, &angles_object, &wrists_object) ||
        !read_rig(module, skeleton, is_right, &rig)) {
        return NULL;
    }
    PyArrayObject *angles = read_batch(angles_object, -1, RW_FINGER_COUNT, RW_FINGER_ANGLES);
    npy_intp count = angles != NULL ? PyArray_DIM(angles, 0) : 0;
    PyArrayObject *wrists = angles != NULL ? read_batch(wrists_object, count, 1, POSE_WIDTH) : NULL;
    hand_batch hands = {0};
    bool filled = wrists != NULL && create_hands(count, &hands);
    PyThreadState *thread = PyEval_SaveThread();
    for (npy_intp index = 0; filled && index < count; index++) {
        place_one(&hands, index, &rig, PyArray_GETPTR1(angles, index),
                  PyArray_GETPTR1(wrists, index));
    }
    PyEval_RestoreThread(thread);
    Py_XDECREF(angles);
    Py_XDECREF(wrists);
    return finish_hands(&hands, filled);
}

static PyObject *make_angles(const rw_finger_angles *fingers) {
    return rw_make_floats(fingers->values, RW_FINGER_COUNT, RW_FINGER_ANGLES, NPY_FLOAT64);
}

static PyObject *hand_limits(PyObject *module, PyObject *args) {
    PyObject *skeleton = NULL;
    int is_right = 0;
    rw_hand_rig rig;
    if (!PyArg_ParseTuple(args, "Op", &skeleton, &is_right) ||
        !read_rig(module, skeleton, is_right, &rig)) {
        return NULL;
    }
    rw_finger_angles limits[2];
    rw_hand_limits(&rig, limits[0].values, limits[1].values);
    return rw_make_floats(limits, 2 * RW_FINGER_COUNT, RW_FINGER_ANGLES, NPY_FLOAT64);
}

static PyObject *hand_shape(PyObject *module, PyObject *args) {
    (void)module;
    int shape = 0;
    if (!PyArg_ParseTuple(args, "i", &shape)) {
        return NULL;
    }
    if (shape < 0 || shape >= RW_HAND_SHAPE_COUNT) {
        return PyErr_Format(PyExc_ValueError, "there is no hand shape %d", shape);
    }
    rw_finger_angles fingers;
    rw_hand_shape_angles((rw_hand_shape)shape, fingers.values);
    return make_angles(&fingers);
}

static PyObject *hand_curl(PyObject *module, PyObject *args) {
    PyObject *trigger_object = NULL, *squeeze_object = NULL;
    float trigger = 0.0f, squeeze = 0.0f;
    rw_error error;
    if (!PyArg_ParseTuple(args, "OO", &trigger_object, &squeeze_object) ||
        !rw_read_float(trigger_object, "trigger", &trigger) ||
        !rw_read_float(squeeze_object, "squeeze", &squeeze)) {
        return NULL;
    }
    if (!rw_check_range(trigger, 0.0f, 1.0f, "trigger", "", &error) ||
        !rw_check_range(squeeze, 0.0f, 1.0f, "squeeze", "", &error)) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    rw_finger_angles fingers;
    rw_hand_curl(trigger, squeeze, fingers.values);
    return make_angles(&fingers);
}

static PyObject *hand_joint_names(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    PyObject *names = PyTuple_New(RW_HAND_JOINT_COUNT);
    for (int joint = 0; names != NULL && joint < RW_HAND_JOINT_COUNT; joint++) {
        PyObject *name = PyUnicode_FromString(rw_hand_joint_name(joint));
        if (name == NULL) {
            Py_CLEAR(names);
        } else {
            PyTuple_SET_ITEM(names, joint, name);
        }
    }
    return names;
}

static PyObject *read_hand_joints(const rw_py_world *world, rw_driver *driver, PyObject *is_right) {
    (void)world;
    rw_pose joints[RW_HAND_JOINT_COUNT];
    rw_replicant_hand_joints(driver->replicant, Py_IsTrue(is_right) ? RW_RIGHT : RW_LEFT, joints);
    return rw_make_floats(joints, RW_HAND_JOINT_COUNT, POSE_WIDTH, NPY_FLOAT64);
}

static PyObject *replicant_hand_joints(PyObject *module, PyObject *args) {
    return rw_py_ask(module, args, read_hand_joints);
}

bool rw_py_add_hands(PyObject *module) {
    static PyMethodDef functions[] = {
        {"hand_joint_names", hand_joint_names, METH_NOARGS, NULL},
        {"hand_retarget", hand_retarget, METH_VARARGS, NULL},
        {"hand_place", hand_place, METH_VARARGS, NULL},
        {"hand_limits", hand_limits, METH_VARARGS, NULL},
        {"hand_shape", hand_shape, METH_VARARGS, NULL},
        {"hand_curl", hand_curl, METH_VARARGS, NULL},
        {"replicant_hand_joints", replicant_hand_joints, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
