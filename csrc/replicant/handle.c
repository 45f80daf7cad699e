#include "replicant/handle.h"

#include "physics/saving.h"
#include "replicant/arms.h"
#include "replicant/stance.h"
#include "replicant/touch.h"
#include "scene/joints.h"

// In newtons, for a person who can lift that much.
#define STRENGTH 200.0f

// The handle closes this share of its lag each second, up to a top speed in m/s.
#define FOLLOWING 20.0f
#define TOP_SPEED 2.0f

// The grip slips when the hand is wanted this far from the handle, or the arm is this much too
// short, in metres.
#define SLIP 0.3f
#define OVERSTRETCH 0.1f

// A palm this near to one of the joint's handles goes to it.
#define HANDLE_RANGE 0.2f

// Seconds that the arms go on passing through a body, so that a hand can get clear of it.
#define PARTING_TIME 0.25f

float rw_hand_strength(const rw_replicant *replicant) {
    return rw_min(STRENGTH, RW_GRAVITY * replicant->physique.def.ability.max_lift);
}

// NULL if the hand has none, or an edit has removed the body or its joint.
static const rw_body *handled_body(const rw_replicant *replicant, int side) {
    rw_id id = replicant->handles[side].body;
    const rw_body *body = id != 0 ? rw_scene_find(replicant->scene, id) : NULL;
    return body != NULL && rw_joint_of(body) != NULL ? body : NULL;
}

rw_id rw_held_id(const rw_replicant *replicant, int side) {
    const rw_body *load = replicant->grips[side].load;
    const rw_body *body = load != NULL ? load : handled_body(replicant, side);
    return body != NULL ? body->id : 0;
}

void rw_take_handle(rw_replicant *replicant, int side, const rw_body *body) {
    const rw_joint_def *def = &rw_joint_of(body)->def;
    rw_vec3 palm = rw_untransform(rw_collider_pose(body->collider),
                                  replicant->shapes[rw_part_of(side, RW_HAND)].pose.position);
    rw_handle *handle = &replicant->handles[side];
    *handle = (rw_handle){body->id, palm, palm, palm};
    float least = HANDLE_RANGE;
    for (int i = 0; i < def->handle_count; i++) {
        if (rw_distance(def->handles[i], palm) < least) {
            least = rw_distance(def->handles[i], palm);
            handle->seat = def->handles[i];
        }
    }
}

void rw_part_from_handles(rw_replicant *replicant) {
    const rw_touches *touches = rw_replicant_touches(replicant);
    for (int i = 0; i < touches->count; i++) {
        const rw_touch *touch = &touches->items[i];
        const rw_body *body =
            rw_part_arm((int)touch->part) >= 0 ? rw_scene_find(replicant->scene, touch->id) : NULL;
        if (body == NULL || rw_joint_of(body) == NULL) {
            continue;
        }
        rw_collider_state state = rw_collider_save(body->collider);
        if (state.thrower == replicant->id && state.thrown_time > 0.0f) {
            rw_collider_pass_limbs(body->collider, replicant->id, PARTING_TIME);
        }
    }
}

rw_vec3 rw_further_of_handle(const rw_replicant *replicant, int side, rw_vec3 target) {
    const rw_body *body = handled_body(replicant, side);
    if (body == NULL) {
        return target;
    }
    rw_pose own = rw_relative(replicant->base, rw_collider_pose(body->collider));
    rw_vec3 held =
        rw_sub(rw_transform(own, replicant->handles[side].palm),
               rw_rotate(rw_wrist(replicant, side).rotation, rw_palm_offset(replicant, side)));
    rw_vec3 shoulder = rw_upright_shoulder(replicant, side);
    return rw_distance(shoulder, held) > rw_distance(shoulder, target) ? held : target;
}

static void drive(const rw_replicant *replicant, const rw_body *body, rw_vec3 point, rw_vec3 lag) {
    rw_vec3 motion = rw_joint_motion_at(body->collider, point);
    float leverage = rw_length(motion), rate = rw_min(FOLLOWING, 0.7f / replicant->scene->dt);
    if (leverage < 0.01f) {
        return; // it has hold of the hinge itself
    }
    float speed = rw_clamp(rate * rw_dot(lag, motion) / leverage, -TOP_SPEED, TOP_SPEED) / leverage;
    rw_joint_drive(body->collider, speed, rw_hand_strength(replicant) * leverage);
}

rw_pose rw_drag_handle(rw_replicant *replicant, int side, rw_pose goal, bool has_target) {
    rw_handle *handle = &replicant->handles[side];
    const rw_body *body = handled_body(replicant, side);
    if (body == NULL) {
        *handle = (rw_handle){0};
        return goal;
    }
    float dt = replicant->scene->dt;
    rw_pose pose = rw_collider_pose(body->collider), own = rw_relative(replicant->base, pose);
    goal.rotation = has_target ? goal.rotation : rw_wrist(replicant, side).rotation;
    rw_vec3 to_wrist = rw_negate(rw_rotate(goal.rotation, rw_palm_offset(replicant, side)));
    handle->palm = rw_add(handle->palm, rw_limit_length(rw_sub(handle->seat, handle->palm), dt));
    rw_vec3 held = rw_add(rw_transform(own, handle->palm), to_wrist);
    rw_vec3 stretch =
        rw_sub(rw_within_arms_reach(replicant, &replicant->posture, side, held), held);
    // From where it took hold, so that going to the handle does not move the body.
    rw_vec3 lag = has_target
                      ? rw_sub(goal.position, rw_add(rw_transform(own, handle->taken), to_wrist))
                      : stretch;
    if (rw_length(lag) > SLIP || rw_length(stretch) > OVERSTRETCH) {
        *handle = (rw_handle){0};
        return goal;
    }
    rw_vec3 point = rw_transform(pose, handle->taken);
    drive(replicant, body, point, rw_rotate(replicant->base.rotation, lag));
    rw_collider_pass_limbs(body->collider, replicant->id, PARTING_TIME);
    // The body and a chair have yet to make this step's move.
    rw_vec3 velocity = rw_twist_at(rw_collider_velocity(body->collider),
                                   rw_sub(point, rw_collider_centre_of_mass(body->collider)));
    if (rw_has_wheels(replicant)) {
        velocity = rw_sub(
            velocity, rw_twist_at(replicant->velocity, rw_sub(point, replicant->base.position)));
    }
    goal.position = rw_add_scaled(held, rw_unrotate(replicant->base.rotation, velocity), dt);
    return goal;
}
