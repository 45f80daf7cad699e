// The one path by which anything outside a step changes a world.
//
// An edit and its payload hold no pointers, so writing out their bytes records them. Applying the
// same edits and control records at the same steps gives the same run, bit for bit.
#ifndef RW_WORLD_EDIT_H
#define RW_WORLD_EDIT_H

#include "scene/joints.h"
#include "world/world.h"

typedef enum rw_edit_kind {
    RW_EDIT_ADD_BODY,
    RW_EDIT_ADD_REPLICANT,
    RW_EDIT_REMOVE,
    RW_EDIT_SET_POSITION,
    RW_EDIT_SET_ROTATION,
    RW_EDIT_SET_VELOCITY,
    RW_EDIT_SET_ANGULAR_VELOCITY,
    RW_EDIT_SET_COLOR,
    RW_EDIT_PUSH,
    RW_EDIT_TELEPORT,
    RW_EDIT_ADD_CLIP,
    // The target of these is the joint's body.
    RW_EDIT_ADD_JOINT,
    RW_EDIT_REMOVE_JOINT,
    RW_EDIT_SET_JOINT_SETTINGS,
    RW_EDIT_SET_JOINT_POSITION,
    RW_EDIT_SET_JOINT_VELOCITY
} rw_edit_kind;

// A force and a torque that last for the next step, in the world's axes.
typedef struct rw_push {
    rw_vec3 force, torque;
    int32_t has_point; // whether the force acts at `point`, or at the centre of mass
    rw_vec3 point;
} rw_push;

typedef struct rw_place {
    rw_vec3 position;
    float heading;
} rw_place;

typedef struct rw_joint_edit {
    rw_joint_def def;
    rw_joint_settings settings;
    float value; // a position or a velocity
} rw_joint_edit;

// An edit that adds something has a payload: `piece_count` rw_pieces, then `byte_count` bytes that
// hold its name and its category, each ended by a zero, or else a clip's block. Other edits
// have none.
typedef struct rw_edit {
    int32_t kind; // an rw_edit_kind
    rw_id target;
    int32_t piece_count, byte_count;
    // Its kind reads one of these.
    rw_body_def body;
    rw_replicant_def replicant;
    rw_vec3 vector;
    rw_quat rotation;
    rw_color color;
    uint8_t spare; // zero: a stored struct has no padding
    rw_push push;
    rw_place place;
    rw_joint_edit joint;
} rw_edit;

static inline size_t rw_edit_payload_size(const rw_edit *edit) {
    return (size_t)edit->piece_count * sizeof(rw_piece) + (size_t)edit->byte_count;
}

// Whether it adds or removes something.
static inline bool rw_edit_reshapes(const rw_edit *edit) {
    return edit->kind == RW_EDIT_ADD_BODY || edit->kind == RW_EDIT_ADD_REPLICANT ||
           edit->kind == RW_EDIT_ADD_CLIP || edit->kind == RW_EDIT_REMOVE ||
           edit->kind == RW_EDIT_ADD_JOINT || edit->kind == RW_EDIT_REMOVE_JOINT;
}

static inline bool rw_edit_is_of_joint(const rw_edit *edit) {
    return edit->kind >= RW_EDIT_ADD_JOINT && edit->kind <= RW_EDIT_SET_JOINT_VELOCITY;
}

// Returns the id of what was added or changed. On failure it returns 0 and has changed nothing.
rw_id rw_world_apply(rw_world *world, const rw_edit *edit, const void *payload, rw_error *error);

// The same, for an edit that adds a body or a replicant that names assets.
rw_id rw_world_apply_with(rw_world *world, const rw_edit *edit, const void *payload,
                          const rw_library *library, rw_error *error);

// The part of that which is in edit_joint.c.
bool rw_edit_joint(rw_scene *scene, rw_body *body, const rw_edit *edit, rw_error *error);

// What the edit that adds a replicant does, for a world that is being copied.
bool rw_world_add_replicant(rw_world *world, const rw_replicant_def *def, const char *name,
                            const rw_library *library, rw_error *error);

#endif
