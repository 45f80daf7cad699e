// The joints of a scene's bodies: checks on them, and what they mean to a hand or a route.
#ifndef RW_SCENE_JOINTS_H
#define RW_SCENE_JOINTS_H

#include "physics/joint.h"
#include "scene/scene.h"

// NULL if it has none.
static inline const rw_joint *rw_joint_of(const rw_body *body) {
    return rw_collider_joint(body->collider);
}

// Says that the body has no joint, if so.
bool rw_check_has_joint(const rw_scene *scene, const rw_body *body, rw_error *error);
bool rw_check_joint_settings(int kind, rw_joint_settings settings, rw_error *error);
bool rw_check_joint_position(const rw_joint *joint, float position, rw_error *error);

// Checks its input, and puts the body at `position`.
bool rw_scene_join(rw_scene *scene, rw_body *body, rw_joint_def def, rw_joint_settings settings,
                   float position, rw_error *error);

// The body that this one is fixed to, through any number of fixed joints; or itself. NULL is the
// world.
rw_body *rw_rigid_root(const rw_scene *scene, const rw_body *body);

// A pose in a body's frame, in that one's.
rw_pose rw_on_rigid_root(const rw_scene *scene, const rw_body *body, rw_pose pose);

// Whether the body with one id is the other, or is fixed to it.
bool rw_is_part_of(const rw_scene *scene, rw_id part, rw_id whole);

// The box round its solid shapes, in its own frame.
rw_shape rw_solid_box(const rw_body *body);

// How far a hand moves for each unit of position, at a handle or else at the body's far side.
float rw_leverage_of(const rw_body *body);

// How far a body can go from where it is towards a position before it meets something of `layers`.
// Sets `blocker` to that thing's id, or 0. What it overlaps already does not count.
float rw_free_position(const rw_scene *scene, const rw_body *body, float position, unsigned layers,
                       rw_id *blocker);

// The limit that is further from 0, where a door or drawer is shut. Infinite if it has none.
float rw_open_position(const rw_joint *joint);

#endif
