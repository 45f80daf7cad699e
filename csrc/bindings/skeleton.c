// Skeletons, batches of postures, and forward kinematics.
#include "bindings/solver.h"

#include "base/check.h"

static PyArrayObject *read_doubles(PyObject *object, int dimensions) {
    return (PyArrayObject *)PyArray_FROMANY(object, NPY_FLOAT64, dimensions, dimensions,
                                            NPY_ARRAY_IN_ARRAY);
}

static rw_vec3 vec3_at(const double *values) {
    return rw_v3((float)values[0], (float)values[1], (float)values[2]);
}

static rw_quat quat_at(const double *values) {
    return rw_q4((float)values[0], (float)values[1], (float)values[2], (float)values[3]);
}

// Skeleton._packed is every joint as float32, and then a byte for each bone: 1 if it has it.
bool rw_read_skeleton(PyObject *object, rw_py_skeleton *skeleton) {
    PyObject *packed = PyObject_GetAttrString(object, "_packed");
    bool read = packed != NULL && PyBytes_Check(packed) &&
                PyBytes_GET_SIZE(packed) == sizeof skeleton->skeleton + RW_BONE_COUNT;
    if (read) {
        const char *bytes = PyBytes_AS_STRING(packed);
        memcpy(&skeleton->skeleton, bytes, sizeof skeleton->skeleton);
        skeleton->bone_count = 0;
        for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
            if (bone == RW_BONE_HIPS || bytes[sizeof skeleton->skeleton + (size_t)bone] != 0) {
                skeleton->bones[skeleton->bone_count++] = bone;
            }
        }
    } else if (!PyErr_ExceptionMatches(PyExc_MemoryError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "skeleton must be an ik.Skeleton, not %.80R", object);
    }
    Py_XDECREF(packed);
    return read;
}

void rw_postures_release(rw_py_postures *postures) {
    Py_CLEAR(postures->positions);
    Py_CLEAR(postures->rotations);
}

bool rw_postures_create(const rw_py_skeleton *skeleton, npy_intp count, rw_py_postures *postures) {
    npy_intp shape[] = {count, skeleton->bone_count, 3};
    *postures = (rw_py_postures){.count = count};
    postures->positions = (PyArrayObject *)PyArray_SimpleNew(3, shape, NPY_FLOAT64);
    if (postures->positions == NULL) {
        return false;
    }
    shape[2] = 4;
    postures->rotations = (PyArrayObject *)PyArray_SimpleNew(3, shape, NPY_FLOAT64);
    if (postures->rotations == NULL) {
        rw_postures_release(postures);
        return false;
    }
    return true;
}

static bool check_shape(PyArrayObject *array, const char *name, npy_intp count, int bones,
                        int width) {
    const npy_intp *shape = PyArray_DIMS(array);
    if (shape[0] != count || shape[1] != bones || shape[2] != width) {
        PyErr_Format(PyExc_ValueError, "%s must have shape (%zd, %d, %d), not (%zd, %zd, %zd)",
                     name, count, bones, width, shape[0], shape[1], shape[2]);
        return false;
    }
    return true;
}

static bool check_values(const rw_py_skeleton *skeleton, const rw_py_postures *postures) {
    const double *positions = PyArray_DATA(postures->positions);
    const double *rotations = PyArray_DATA(postures->rotations);
    rw_error error;
    for (npy_intp index = 0; index < postures->count; index++) {
        for (int row = 0; row < skeleton->bone_count; row++, positions += 3, rotations += 4) {
            if (!rw_check_position(vec3_at(positions), "position", &error) ||
                !rw_check_rotation(quat_at(rotations), "rotation", &error)) {
                PyErr_Format(PyExc_ValueError, "in pose %zd, %s's %s", index,
                             rw_bone_name(skeleton->bones[row]), error.message);
                return false;
            }
        }
    }
    return true;
}

bool rw_postures_read(const rw_py_skeleton *skeleton, PyObject *positions, PyObject *rotations,
                      rw_py_postures *postures) {
    *postures = (rw_py_postures){.positions = read_doubles(positions, 3)};
    if (postures->positions == NULL) {
        return false;
    }
    postures->count = PyArray_DIM(postures->positions, 0);
    postures->rotations = read_doubles(rotations, 3);
    int bones = skeleton->bone_count;
    if (postures->rotations == NULL ||
        !check_shape(postures->positions, "positions", postures->count, bones, 3) ||
        !check_shape(postures->rotations, "rotations", postures->count, bones, 4) ||
        !check_values(skeleton, postures)) {
        rw_postures_release(postures);
        return false;
    }
    return true;
}

PyObject *rw_postures_finish(rw_py_postures *postures) {
    PyObject *pair = PyTuple_Pack(2, postures->positions, postures->rotations);
    rw_postures_release(postures);
    return pair;
}

void rw_postures_get(const rw_py_skeleton *skeleton, const rw_py_postures *postures, npy_intp index,
                     rw_posture *posture) {
    const double *positions = PyArray_GETPTR1(postures->positions, index);
    const double *rotations = PyArray_GETPTR1(postures->rotations, index);
    npy_intp row = 0;
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        if (bone == RW_BONE_HIPS || (row < skeleton->bone_count && skeleton->bones[row] == bone)) {
            posture->bones[bone] = rw_make_pose(vec3_at(positions + 3 * row),
                                                rw_quat_normalize(quat_at(rotations + 4 * row)));
            row++;
        } else {
            posture->bones[bone] = posture->bones[rw_bone_parent(bone)];
        }
    }
}

void rw_postures_set(const rw_py_skeleton *skeleton, const rw_py_postures *postures, npy_intp index,
                     const rw_posture *posture) {
    double *positions = PyArray_GETPTR1(postures->positions, index);
    double *rotations = PyArray_GETPTR1(postures->rotations, index);
    for (int row = 0; row < skeleton->bone_count; row++, positions += 3, rotations += 4) {
        const rw_pose *pose = &posture->bones[skeleton->bones[row]];
        positions[0] = pose->position.x;
        positions[1] = pose->position.y;
        positions[2] = pose->position.z;
        rotations[0] = pose->rotation.x;
        rotations[1] = pose->rotation.y;
        rotations[2] = pose->rotation.z;
        rotations[3] = pose->rotation.w;
    }
}

static PyObject *list_bones(PyObject *module, PyObject *nothing) {
    (void)module;
    (void)nothing;
    PyObject *bones = PyList_New(RW_BONE_COUNT);
    for (int bone = 0; bones != NULL && bone < RW_BONE_COUNT; bone++) {
        PyObject *entry = Py_BuildValue("si", rw_bone_name(bone), rw_bone_parent(bone));
        if (entry == NULL) {
            Py_CLEAR(bones);
        } else {
            PyList_SET_ITEM(bones, bone, entry);
        }
    }
    return bones;
}

static PyObject *default_joints(PyObject *module, PyObject *object) {
    float height = 0.0f;
    rw_error error;
    if (!rw_read_float(object, "height", &height)) {
        return NULL;
    }
    if (!rw_check_range(height, 0.1f, 10.0f, "height", "m", &error)) {
        return rw_raise(PyModule_GetState(module), &error);
    }
    rw_skeleton skeleton = rw_skeleton_default(height);
    return rw_make_floats(skeleton.joints, RW_BONE_COUNT, 3, NPY_FLOAT64);
}

static PyObject *check_skeleton(PyObject *module, PyObject *object) {
    rw_py_skeleton skeleton;
    rw_error error;
    if (!rw_read_skeleton(object, &skeleton)) {
        return NULL;
    }
    return rw_skeleton_check(&skeleton.skeleton, &error)
               ? Py_NewRef(Py_None)
               : rw_raise(PyModule_GetState(module), &error);
}

// Of the positions, only the hips' are used.
static PyObject *place_joints(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *object = NULL, *positions = NULL, *rotations = NULL;
    rw_py_skeleton skeleton;
    rw_py_postures given, placed;
    if (!PyArg_ParseTuple(args, "OOO", &object, &positions, &rotations) ||
        !rw_read_skeleton(object, &skeleton) ||
        !rw_postures_read(&skeleton, positions, rotations, &given)) {
        return NULL;
    }
    bool created = rw_postures_create(&skeleton, given.count, &placed);
    PyThreadState *thread = PyEval_SaveThread();
    for (npy_intp index = 0; created && index < given.count; index++) {
        rw_posture posture;
        rw_postures_get(&skeleton, &given, index, &posture);
        rw_posture_place_joints(&skeleton.skeleton, &posture);
        rw_postures_set(&skeleton, &placed, index, &posture);
    }
    PyEval_RestoreThread(thread);
    rw_postures_release(&given);
    return created ? rw_postures_finish(&placed) : NULL;
}

bool rw_py_add_skeletons(PyObject *module) {
    static PyMethodDef functions[] = {{"ik_bones", list_bones, METH_NOARGS, NULL},
                                      {"ik_default_joints", default_joints, METH_O, NULL},
                                      {"ik_check_skeleton", check_skeleton, METH_O, NULL},
                                      {"ik_place_joints", place_joints, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
    return PyModule_AddFunctions(module, functions) == 0;
}
