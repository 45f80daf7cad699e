// What the parts of the extension module share. Include it before any other header.
#ifndef RW_BINDINGS_BINDINGS_H
#define RW_BINDINGS_BINDINGS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL rw_numpy_api
#ifndef RW_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "base/layout.h"
#include "base/threads.h"
#include "world/easel.h"

// A long call looks for Ctrl-C after at most this many steps.
#define RW_STEPS_BETWEEN_SIGNALS 64

// CPython's slots hold functions as data pointers, which ISO C leaves to the platform.
#define RW_SLOT(function) (__extension__(void *)(function))

// Enough for the images of a frame that is being drawn, and of the last, which may still be held.
#define RW_SPARE_IMAGES 10

typedef struct rw_module {
    rw_assets *assets;
    rw_easel spare_easel;
    PyObject *spare_images[RW_SPARE_IMAGES]; // arrays of bytes, or NULL
    int next_spare_image;                    // to be replaced
    PyObject *error, *removed_error, *state_error;
    PyObject *world_type;
    PyArray_Descr *control_dtype;
} rw_module;

// Where a world's journal goes.
typedef struct rw_reel {
    PyObject *pending;  // a list, which is given the entries as bytes
    PyObject *listener; // called with the count of steps, each time that `interval` more are in it
    unsigned short interval;
    unsigned reported;
} rw_reel;

typedef struct rw_py_world {
    PyObject ob_base;
    rw_world *world;
    rw_module *module; // kept alive through the type
    rw_reel reel;
    unsigned float_mode; // the caller's, while it is busy
    bool busy;           // a call is using the world, perhaps without the GIL
} rw_py_world;

// Sets the exception and returns NULL.
PyObject *rw_raise(const rw_module *module, const rw_error *error);

// For a function that is not a method: takes a _core.World to itself, or raises and returns NULL.
// The caller must leave what it has entered.
rw_py_world *rw_py_world_enter(const rw_module *module, PyObject *object);

static inline void rw_py_world_leave(rw_py_world *world) {
    rw_put_back_floats(world->float_mode);
    world->busy = false;
}

// For a function whose arguments are a world, a replicant's id, and one more that may be left out
// and is then None. The question is asked with the world entered.
typedef PyObject *rw_py_question(const rw_py_world *world, rw_driver *driver, PyObject *given);
PyObject *rw_py_ask(PyObject *module, PyObject *args, rw_py_question *question);

// Whatever steps a world stops after at most this many, and reports them. Reporting may wait for
// the disk, or raise its error. A world that is not being recorded has no limit.
int rw_py_steps_until_report(const rw_py_world *self);
bool rw_py_report_steps(rw_py_world *self);
void rw_py_drop_journal(rw_py_world *self);

// Takes the world, which is NULL if making it gave the error.
PyObject *rw_py_wrap_world(rw_module *module, rw_world *world, const rw_error *error);

// Takes the reference to `item`. If anything fails, the list is dropped and becomes NULL.
void rw_append(PyObject **list, PyObject *item);

// (size, fields), from which rollwalk makes a NumPy type.
PyObject *rw_py_describe_layout(const rw_layout *layout);

// None, or the exception.
PyObject *rw_none_or_raise(const rw_py_world *self, bool succeeded, const rw_error *error);

// The methods of _core.World; _core.pyi gives their arguments. Each is called with the world to
// itself, so it may release the GIL or hold pointers into the world while it makes objects.
#define RW_WORLD_METHODS(METHOD)                                                                   \
    METHOD(step)                                                                                   \
    METHOD(wait)                                                                                   \
    METHOD(step_count)                                                                             \
    METHOD(summary)                                                                                \
    METHOD(snapshot)                                                                               \
    METHOD(store)                                                                                  \
    METHOD(state_hash)                                                                             \
    METHOD(restore)                                                                                \
    METHOD(clone)                                                                                  \
    METHOD(begin_journal)                                                                          \
    METHOD(end_journal)                                                                            \
    METHOD(journal_steps)                                                                          \
    METHOD(note_tracked)                                                                           \
    METHOD(replay_step)                                                                            \
    METHOD(show_step)                                                                              \
    METHOD(replay_edit)                                                                            \
    METHOD(cancel_actions)                                                                         \
    METHOD(add_body)                                                                               \
    METHOD(add_replicant)                                                                          \
    METHOD(add_clip)                                                                               \
    METHOD(remove)                                                                                 \
    METHOD(set_property)                                                                           \
    METHOD(push)                                                                                   \
    METHOD(teleport)                                                                               \
    METHOD(add_joint)                                                                              \
    METHOD(remove_joint)                                                                           \
    METHOD(set_joint)                                                                              \
    METHOD(move_joint)                                                                             \
    METHOD(joint)                                                                                  \
    METHOD(jointed_bodies)                                                                         \
    METHOD(describe)                                                                               \
    METHOD(motion)                                                                                 \
    METHOD(bounds)                                                                                 \
    METHOD(contents)                                                                               \
    METHOD(raycast)                                                                                \
    METHOD(overlap)                                                                                \
    METHOD(observe)                                                                                \
    METHOD(touches)                                                                                \
    METHOD(control)                                                                                \
    METHOD(last_control)                                                                           \
    METHOD(set_control)                                                                            \
    METHOD(drive)                                                                                  \
    METHOD(set_wheel_torques)                                                                      \
    METHOD(set_targets)                                                                            \
    METHOD(set_grip)                                                                               \
    METHOD(rules)                                                                                  \
    METHOD(set_rules)                                                                              \
    METHOD(define_action)                                                                          \
    METHOD(start_action)                                                                           \
    METHOD(cancel_action)                                                                          \
    METHOD(outcome)                                                                                \
    METHOD(latest_action)                                                                          \
    METHOD(check_camera)                                                                           \
    METHOD(render)

#define RW_DECLARE_METHOD(name) PyObject *rw_py_##name(rw_py_world *self, PyObject *args);
RW_WORLD_METHODS(RW_DECLARE_METHOD)

// A method that goes through its file's `guarded`, and its row in the table of methods.
#define RW_DEFINE_GUARDED(name, function)                                                          \
    static PyObject *guarded_##name(PyObject *self, PyObject *args) {                              \
        return guarded(self, args, function);                                                      \
    }
#define RW_LIST_GUARDED(name) {#name, guarded_##name, METH_VARARGS, NULL},

PyObject *rw_py_make_type(PyObject *module, const char *name, int size, newfunc create,
                          destructor destroy, PyMethodDef *methods);

// Each adds its types and functions to the module.
bool rw_py_add_solver(PyObject *module);
bool rw_py_add_tracker(PyObject *module);
bool rw_py_add_assets(PyObject *module);
bool rw_py_add_clips(PyObject *module);
bool rw_py_add_state(PyObject *module);
bool rw_py_add_batch(PyObject *module);
bool rw_py_add_hands(PyObject *module);
bool rw_py_add_teleop(PyObject *module);
bool rw_py_add_stage(PyObject *module);
bool rw_py_add_meaning(PyObject *module);
bool rw_py_add_routes(PyObject *module);

PyObject *rw_py_make_world_type(PyObject *module);
PyArray_Descr *rw_py_make_control_dtype(void);
PyObject *rw_py_encode_png(PyObject *module, PyObject *image);
PyObject *rw_py_message_layouts(PyObject *module, PyObject *nothing);
PyObject *rw_py_vector(PyObject *module, PyObject *args);
bool rw_read_camera(PyObject *fields, rw_camera *camera);

#endif
