#include "actions/approach.h"

#include "actions/target.h"
#include "base/memory.h"
#include "replicant/arms.h"
#include "replicant/stance.h"

// The hand stops this far short of a body.
#define STAND_OFF 0.006f

// A hand aims this much nearer to a body's middle than the body's nearest point is.
#define AIM_DEPTH 0.06f

// Half the width of the widest thing that a palm goes beside, at the reference height.
#define WIDEST_GRASP 0.06f

#define PITCH_COUNT 5
#define PALM_PITCH_COUNT 2
#define HEADING_COUNT 3

static rw_vec3 nearest_point(const rw_collider *body, rw_vec3 from) {
    return rw_nearest_point(body, from, rw_collider_pose(body).position);
}

// Backs a wrist off, in the world, until no part of its hand is too near to the body.
static rw_vec3 stand_off(const rw_shape *hand, const rw_collider *body, rw_pose wrist) {
    for (int pass = 0; pass < 3; pass++) {
        rw_shape placed = rw_shape_placed(wrist, *hand);
        rw_gap gap;
        if (rw_collider_gap(body, &placed, STAND_OFF, &gap)) {
            wrist.position = rw_add_scaled(wrist.position, gap.normal, STAND_OFF - gap.distance);
        }
    }
    return wrist.position;
}

// With the fingertips at the body. `aim` is in the world.
static rw_pose wrist_before(const rw_replicant *replicant, int side, const rw_collider *body,
                            rw_vec3 aim, rw_quat rotation) {
    const rw_shape *hand = &replicant->physique.shapes[rw_part_of(side, RW_HAND)];
    rw_pose wrist = {.rotation = rw_quat_multiply(replicant->base.rotation, rotation)};
    rw_vec3 fingers = rw_rotate(wrist.rotation, rw_v3(0, rw_side_sign(side), 0));
    float length = rw_length(hand->pose.position) + hand->half.z;
    wrist.position = rw_add_scaled(nearest_point(body, rw_add_scaled(aim, fingers, -0.3f)), fingers,
                                   -(length + STAND_OFF));
    return rw_make_pose(rw_untransform(replicant->base, stand_off(hand, body, wrist)), rotation);
}

// With the palm against the body's side, as a mug is held. Returns false if it is too wide for
// that.
static bool wrist_beside(const rw_replicant *replicant, int side, const rw_collider *body,
                         rw_vec3 aim, rw_pose *goal) {
    const rw_shape *hand = &replicant->physique.shapes[rw_part_of(side, RW_HAND)];
    rw_quat rotation = rw_quat_multiply(replicant->base.rotation, goal->rotation);
    rw_vec3 back = rw_quat_axes(rotation).z;
    rw_vec3 flank = nearest_point(body, rw_add(rw_add_scaled(aim, back, 0.3f), rw_v3(0, 0, 0.03f)));
    rw_vec3 fingers = rw_rotate(rotation, hand->pose.position);
    rw_pose wrist = {rw_add_scaled(rw_add_scaled(flank, back, hand->half.x), fingers, -1.35f),
                     rotation};
    goal->position = rw_untransform(replicant->base, stand_off(hand, body, wrist));
    return rw_dot(rw_sub(flank, aim), back) < WIDEST_GRASP * replicant->physique.sizes.hand;
}

rw_choice rw_choose_approach(const rw_replicant *replicant, int side, const rw_collider *body,
                             bool two_handed) {
    static const float pitches[PITCH_COUNT] = {0.0f, 0.4f, -0.35f, 0.8f, 1.6f};
    static const float headings[HEADING_COUNT] = {0.0f, -0.7f, 0.7f};
    rw_vec3 shoulder = rw_upright_shoulder(replicant, side);
    rw_vec3 aim = nearest_point(body, rw_transform(replicant->base, shoulder));
    aim = rw_add(aim, rw_limit_length(rw_sub(rw_collider_centre_of_mass(body), aim), AIM_DEPTH));
    rw_vec3 way = rw_sub(rw_untransform(replicant->base, aim), shoulder);
    float level = rw_length(rw_horizontal(way)), sign = rw_side_sign(side);
    // The forearm slopes less than the whole arm does, and points forwards at what is close by.
    float pitch = 0.7f * rw_atan2(-way.z, level);
    float heading = rw_atan2(way.y, way.x + 0.1f) - (two_handed ? 0.8f * sign : 0.0f);
    rw_pose goals[PITCH_COUNT * (HEADING_COUNT + 1)];
    if (replicant->grips[side].load != NULL) {
        goals[0] = wrist_before(replicant, side, body, aim, rw_wrist(replicant, side).rotation);
        return rw_choose_goal(replicant, side, goals, 1, 0.0f);
    }
    int count = 0;
    for (int i = 0; i < PALM_PITCH_COUNT && !two_handed; i++) {
        goals[count].rotation = rw_hand_pointing(side, heading, 0.6f * pitch + pitches[i]);
        count += wrist_beside(replicant, side, body, aim, &goals[count]);
    }
    for (int i = 0; i < PITCH_COUNT * HEADING_COUNT; i++) {
        rw_quat rotation = rw_hand_pointing(side, heading + sign * headings[i / PITCH_COUNT],
                                            rw_min(pitch + pitches[i % PITCH_COUNT], 1.5f));
        goals[count++] = wrist_before(replicant, side, body, aim, rotation);
    }
    return rw_choose_goal(replicant, side, goals, count, 0.0f);
}

rw_bounds rw_load_bounds(const rw_replicant *replicant, int side, rw_quat rotation) {
    const rw_grip *grip = &replicant->grips[side];
    rw_pose wrist = {.rotation = rw_quat_multiply(replicant->base.rotation, rotation)};
    return rw_body_bounds(grip->load, rw_compose(wrist, grip->offset));
}

static rw_pose wrist_over(const rw_replicant *replicant, int side, rw_vec3 spot, rw_quat rotation) {
    rw_bounds bounds = rw_load_bounds(replicant, side, rotation);
    rw_vec3 underside = rw_bounds_centre(bounds);
    underside.z = bounds.low.z;
    return rw_make_pose(rw_untransform(replicant->base, rw_sub(spot, underside)), rotation);
}

rw_choice rw_choose_delivery(const rw_replicant *replicant, int side, const rw_spots *spots) {
    rw_vec3 shoulder = rw_upright_shoulder(replicant, side);
    rw_quat present = rw_wrist(replicant, side).rotation;
    rw_pose goals[2 * RW_MAX_SPOTS] = {0};
    int count = 0;
    for (int i = 0; i < spots->count; i++) {
        rw_vec3 way = rw_sub(rw_untransform(replicant->base, spots->items[i]), shoulder);
        rw_quat swung = rw_hand_swung_to(side, present, rw_atan2(way.y, way.x + 0.1f));
        goals[count++] = wrist_over(replicant, side, spots->items[i], swung);
        goals[count++] = wrist_over(replicant, side, spots->items[i], present);
    }
    return rw_choose_goal(replicant, side, goals, count, 0.0f);
}
