#include "replicant/grip.h"

#include "replicant/handle.h"
#include "replicant/stops.h"
#include "scene/contents.h"
#include "scene/joints.h"

// A load is held no further than this from the wrist, beyond its own radius.
#define LONGEST_GRIP 0.45f

// A body that is let go faster than this, in m/s, has this many seconds to get clear of the hand.
#define THROWING_SPEED 0.3f
#define THROWING_TIME 0.25f

static bool is_walled_off(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to) {
    // Stopping short leaves out the table that the point lies on.
    rw_ray ray = {from, rw_normalize_or(rw_sub(to, from), rw_unit_axis(0)),
                  rw_distance(from, to) - 0.005f};
    rw_filter filter = rw_filter_for(rw_limb_layers(replicant) & RW_LAYERS_FIXED, 0);
    rw_hit hit;
    return ray.length > 0.0f && rw_physics_raycast(replicant->scene->physics, ray, filter, &hit);
}

float rw_burden_with(const rw_replicant *replicant, const rw_body *body) {
    // What is taken out of its own basket is already counted.
    float mass = body->holder == replicant->id ? 0.0f : rw_laden_mass(replicant->scene, body);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_body *load = replicant->grips[side].load;
        mass += load != NULL ? rw_laden_mass(replicant->scene, load) : 0.0f;
    }
    return mass;
}

bool rw_can_lift(const rw_replicant *replicant, float mass) {
    return mass <= 1.00001f * replicant->physique.def.ability.max_lift;
}

static bool is_too_heavy(const rw_replicant *replicant, const rw_body *body) {
    return isfinite(replicant->physique.def.ability.max_lift) &&
           !rw_can_lift(replicant, rw_burden_with(replicant, body));
}

rw_grasp_verdict rw_lifting_verdict_on(const rw_replicant *replicant, int side,
                                       const rw_body *body) {
    if (body->motion != RW_MOTION_DYNAMIC) {
        return RW_GRASP_IMMOVABLE;
    }
    if (rw_joint_of(body) != NULL) {
        return RW_GRASP_JOINTED;
    }
    if (!rw_can_use_arm(replicant, side)) {
        return RW_GRASP_UNUSABLE_ARM;
    }
    return is_too_heavy(replicant, body) ? RW_GRASP_TOO_HEAVY : RW_GRASP_POSSIBLE;
}

rw_grasp_verdict rw_grasp_verdict_on(const rw_replicant *replicant, int side, const rw_body *body,
                                     float *distance) {
    const rw_body *whole = rw_rigid_root(replicant->scene, body);
    if (whole == NULL || rw_is_in_hand(whole)) {
        return whole == NULL ? RW_GRASP_IMMOVABLE : RW_GRASP_TAKEN;
    }
    rw_grasp_verdict verdict = rw_lifting_verdict_on(replicant, side, whole);
    if (verdict == RW_GRASP_JOINTED) {
        verdict = rw_can_use_arm(replicant, side) ? RW_GRASP_POSSIBLE : RW_GRASP_UNUSABLE_ARM;
    }
    if (verdict != RW_GRASP_POSSIBLE) {
        return verdict;
    }
    rw_shape palm = rw_palm_of(replicant, side);
    rw_gap gap = {.distance = INFINITY};
    rw_collider_gap(body->collider, &palm, INFINITY, &gap);
    *distance = gap.distance;
    if (gap.distance > RW_GRASP_DISTANCE) {
        return RW_GRASP_TOO_FAR;
    }
    return is_walled_off(replicant, palm.pose.position, gap.point) ? RW_GRASP_WALLED_OFF
                                                                   : RW_GRASP_POSSIBLE;
}

#define MAX_CANDIDATES 32

// The nearest body that the hand can take: the one named, or with 0 any. Of bodies that are fixed
// together, it takes the one that the rest hang from.
static rw_body *choose(const rw_replicant *replicant, int side, rw_id named) {
    rw_id candidates[MAX_CANDIDATES] = {named};
    int count = 1;
    if (named == 0) {
        rw_shape palm = rw_palm_of(replicant, side);
        count = rw_physics_ids_near(replicant->scene->physics, &palm, RW_GRASP_DISTANCE,
                                    rw_filter_for(RW_LAYER_DYNAMIC | RW_LAYER_LIMB, 0), candidates,
                                    MAX_CANDIDATES);
    }
    rw_body *nearest = NULL;
    float least = INFINITY, distance = INFINITY;
    for (int i = 0; i < count; i++) {
        rw_body *body = rw_scene_find(replicant->scene, candidates[i]);
        if (body != NULL &&
            rw_grasp_verdict_on(replicant, side, body, &distance) == RW_GRASP_POSSIBLE &&
            distance < least) {
            nearest = body;
            least = distance;
        }
    }
    return rw_rigid_root(replicant->scene, nearest);
}

static void hold_at(rw_grip *grip, rw_pose offset) {
    grip->offset = offset;
    grip->reach = 0.0f;
    for (const rw_body *body = grip->load; body != NULL; body = body->next_carried) {
        grip->reach =
            rw_max(grip->reach, rw_length(rw_carried_pose(body, offset).position) + body->radius);
    }
}

static void take(rw_replicant *replicant, int side, rw_body *body) {
    if (rw_joint_of(body) != NULL) {
        rw_take_handle(replicant, side, body);
        return;
    }
    if (body->container != NULL) {
        rw_let_go(body);
    }
    rw_pose wrist = rw_replicant_part_pose(replicant, rw_part_of(side, RW_HAND));
    replicant->grips[side].load = body;
    replicant->grips[side].offset = rw_relative(wrist, rw_collider_pose(body->collider));
    replicant->poise.effectors[rw_hand_limb(side)].tucked = false;
    body->holder = replicant->id;
    rw_collider_set_holder(body->collider, replicant->id);
}

void rw_grip_release(rw_replicant *replicant, int side) {
    replicant->handles[side] = (rw_handle){0};
    if (replicant->grips[side].load != NULL) {
        rw_let_go(replicant->grips[side].load);
        replicant->grips[side].load = NULL;
    }
}

static void release(rw_replicant *replicant, const rw_control *control, int side) {
    rw_vec3 given = rw_rotate(replicant->base.rotation, control->release_velocity[side]);
    for (rw_body *body = replicant->grips[side].load; body != NULL; body = body->next_carried) {
        if (control->release_given[side] != 0) {
            rw_collider_set_velocity(body->collider, (rw_twist){.linear = given});
        }
        if (rw_length(rw_collider_velocity(body->collider).linear) > THROWING_SPEED) {
            rw_collider_pass_limbs(body->collider, replicant->id, THROWING_TIME);
        }
    }
    rw_grip_release(replicant, side);
}

// In the hand's frame.
static rw_pose grip_goal(const rw_replicant *replicant, const rw_control *control, int side) {
    rw_pose goal = rw_pose_normalize(control->grip_pose[side]);
    goal.position =
        rw_limit_length(goal.position, replicant->grips[side].load->radius + LONGEST_GRIP);
    if (control->grip_level[side] != 0) {
        goal.rotation =
            rw_quat_multiply(rw_quat_inverse(rw_wrist(replicant, side).rotation), goal.rotation);
    }
    return goal;
}

// The load goes to its place in the hand a little each step, and waits rather than enter a wall.
static void shift_load(rw_replicant *replicant, int side, rw_pose goal, float dt) {
    rw_grip *grip = &replicant->grips[side];
    rw_pose from = grip->offset, wrist = rw_wrist(replicant, side);
    float size = grip->reach - rw_length(from.position);
    rw_vec3 shift =
        rw_limit_length(rw_sub(goal.position, from.position), 0.5f * RW_LOAD_SWING * dt);
    rw_quat turned = rw_quat_approach(from.rotation, goal.rotation, RW_LOAD_SWING * dt / size);
    int limb = rw_hand_limb(side);
    rw_overlap before = rw_limb_overlap(replicant, limb, wrist);
    hold_at(grip, rw_make_pose(rw_add(from.position, shift), turned));
    if (rw_deepens(before, rw_limb_overlap(replicant, limb, wrist), 0.0005f)) {
        hold_at(grip, from);
    }
}

static void update_grip(rw_replicant *replicant, const rw_control *control, int side) {
    rw_grip *grip = &replicant->grips[side];
    bool closed = control->grip_closed[side] != 0;
    rw_id named = control->grip_body[side];
    rw_id held = rw_held_id(replicant, side);
    if (held != 0 && (!closed || (named != 0 && !rw_is_part_of(replicant->scene, named, held)))) {
        release(replicant, control, side);
    }
    // A fist that is already closed does not gather up whatever it passes.
    bool takes = closed && rw_held_id(replicant, side) == 0 && (named != 0 || !grip->was_closed);
    rw_body *chosen = takes ? choose(replicant, side, named) : NULL;
    if (chosen != NULL) {
        take(replicant, side, chosen);
    }
    if (grip->load != NULL) {
        rw_pack_contents(replicant->scene, grip->load);
        hold_at(grip, grip->offset);
        float dt = replicant->scene->dt;
        int pieces =
            rw_rotation_is_given(control->grip_pose[side].rotation) ? rw_swing_pieces(dt) : 0;
        for (int piece = 0; piece < pieces; piece++) {
            shift_load(replicant, side, grip_goal(replicant, control, side), dt / (float)pieces);
        }
        // What is dropped into a basket can make it too heavy to keep hold of.
        if (grip->load->next_carried != NULL && is_too_heavy(replicant, grip->load)) {
            rw_grip_release(replicant, side);
        }
    }
    grip->was_closed = closed;
}

void rw_grips_update(rw_replicant *replicant, const rw_control *control) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        update_grip(replicant, control, side);
    }
}
