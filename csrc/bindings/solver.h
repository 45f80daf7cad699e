// Skeletons and batches of postures, between Python and the core. Whatever fails has raised.
#ifndef RW_BINDINGS_SOLVER_H
#define RW_BINDINGS_SOLVER_H

#include "bindings/convert.h"

#include "ik/skeleton.h"

// An rw.ik.Skeleton. The core always has every bone; Python's arrays have rows for `bones` alone.
typedef struct rw_py_skeleton {
    rw_skeleton skeleton;
    int bone_count;
    int bones[RW_BONE_COUNT]; // the rw_bone of each row
} rw_py_skeleton;

bool rw_read_skeleton(PyObject *object, rw_py_skeleton *skeleton);

// The two float64 arrays of a batch of rw.ik.Pose: (count, bones, 3) and (count, bones, 4).
typedef struct rw_py_postures {
    PyArrayObject *positions, *rotations;
    npy_intp count;
} rw_py_postures;

// New arrays, not yet filled in. Follow it with rw_postures_finish or rw_postures_release.
bool rw_postures_create(const rw_py_skeleton *skeleton, npy_intp count, rw_py_postures *postures);

// Checks the arrays' shapes and values. Follow it with rw_postures_release.
bool rw_postures_read(const rw_py_skeleton *skeleton, PyObject *positions, PyObject *rotations,
                      rw_py_postures *postures);

// Hands the arrays over as the tuple (positions, rotations), for rw.ik.Pose(skeleton, *tuple).
PyObject *rw_postures_finish(rw_py_postures *postures);

void rw_postures_release(rw_py_postures *postures);

// These two need no GIL. A bone that the skeleton lacks is got with its parent's pose.
void rw_postures_get(const rw_py_skeleton *skeleton, const rw_py_postures *postures, npy_intp index,
                     rw_posture *posture);
void rw_postures_set(const rw_py_skeleton *skeleton, const rw_py_postures *postures, npy_intp index,
                     const rw_posture *posture);

// Adds the functions that rw.ik.Skeleton and rw.ik.Pose call.
bool rw_py_add_skeletons(PyObject *module);

#endif
