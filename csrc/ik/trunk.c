// Which way the hips and the chest face, and how the chest is carried.
#include "ik/trunk.h"

#include <stddef.h>

#include "ik/trunk_parts.h"

#define CHEST_LAG 0.04f
#define HIPS_LAG 0.25f
#define SITTING_HIPS_LAG 3.0f

// A hanging wrist, from the head and in arm lengths; and the furthest that any is believed.
#define HANG_OUT 0.4f
#define HANG_DROP 1.25f
#define FURTHEST_HAND 1.7f

// Hands that hang beside a standing body show its heading this much better, so it can look about.
#define HANGING_TRUST 5.0f

#define VALUE_OF(name, value) .name = (value),
const rw_tracker_fit rw_tracker_fitted = {RW_TRACKER_FIT(VALUE_OF)};

void rw_trunk_reset(rw_trunk *trunk) {
    *trunk = (rw_trunk){0};
}

// Unlike that of the flattened front, it stays put when one looks straight up or down.
static float heading_of(rw_quat rotation) {
    return rw_wrap_angle(2.0f * rw_atan2(rotation.z, rotation.w));
}

// About as long as the angle of the tilt. It fades out upside down, where it has no direction.
static rw_vec3 lean_of(rw_quat rotation) {
    rw_vec3 up = rw_quat_axes(rotation).z;
    return rw_scale(rw_horizontal(up), sqrtf(2.0f / (1.02f + up.z)));
}

static rw_vec3 hand_from_head(const rw_trunk *trunk, const rw_trunk_moment *now, int side) {
    const rw_ik_target *hand = &now->input->hands[side];
    rw_vec3 hanging =
        rw_scale(rw_left_of(rw_facing(trunk->heading)), HANG_OUT * rw_side_sign(side));
    hanging.z = -HANG_DROP;
    rw_vec3 offset = rw_scale(rw_sub(hand->pose.position, now->input->head.position),
                              1.0f / now->rig->arms[side].length);
    return rw_ik_mix(hanging, rw_limit_length(offset, FURTHEST_HAND), hand->weight);
}

// A head that is upside down has no heading, and the body keeps its own.
static float gaze_heading(const rw_trunk *trunk, rw_quat head) {
    float upright = rw_ease(head.z * head.z + head.w * head.w, 0.02f, 0.15f);
    return trunk->heading + upright * rw_wrap_angle(heading_of(head) - trunk->heading);
}

// The gaze, drawn square to the line between the hands, towards their middle, and along the way of
// travel. It is never drawn as far as a right angle, whatever they do.
static float drawn_heading(const rw_trunk *trunk, const rw_trunk_moment *now) {
    rw_vec3 left = now->hands[RW_LEFT], right = now->hands[RW_RIGHT], gaze = rw_facing(now->gaze);
    rw_vec3 travel = rw_limit_length(trunk->travel, 1.0f);
    float hanging = rw_ease(-rw_max(left.z, right.z), 0.95f, 1.15f) * (1.0f - rw_length(travel)) *
                    now->input->hands[RW_LEFT].weight * now->input->hands[RW_RIGHT].weight;
    float line = now->fit->hands_line * (1.0f + HANGING_TRUST * hanging);
    rw_vec3 pull = rw_add_scaled(rw_scale(rw_left_of(rw_sub(right, left)), line),
                                 rw_horizontal(rw_add(left, right)), now->fit->hands_middle);
    pull = rw_add_scaled(pull, travel, rw_dot(travel, gaze)); // so that backwards will do as well
    return now->gaze + rw_atan2(rw_cross(gaze, pull).z, 1.0f + rw_max(rw_dot(gaze, pull), 0.0f));
}

static float turn_towards(rw_spring *heading, float goal, float lag, float dt) {
    heading->value = rw_wrap_angle(heading->value);
    return rw_trunk_filter(heading, heading->value + rw_wrap_angle(goal - heading->value), lag, dt);
}

// The nearest heading to `heading` that the spine can twist to from `other`.
static float within_twist(float heading, float other) {
    return other + rw_clamp(rw_wrap_angle(heading - other), -RW_TRUNK_TWIST, RW_TRUNK_TWIST);
}

static void face(rw_trunk *trunk, const rw_trunk_moment *now) {
    float goal = drawn_heading(trunk, now);
    if (now->input->seat != NULL) {
        trunk->heading = heading_of(now->input->seat->rotation);
        // A chair holds the back, so the neck does half of the turning.
        goal = trunk->heading + 0.5f * rw_wrap_angle(goal - trunk->heading);
        turn_towards(&trunk->chest_heading, within_twist(goal, trunk->heading), CHEST_LAG, now->dt);
        return;
    }
    float chest = turn_towards(&trunk->chest_heading, goal, CHEST_LAG, now->dt);
    float lag = rw_mix(HIPS_LAG, SITTING_HIPS_LAG, trunk->sitting * trunk->sitting);
    float hips = turn_towards(&trunk->hips_heading, goal, lag, now->dt);
    trunk->heading = trunk->hips_heading.value = rw_wrap_angle(within_twist(hips, chest));
}

// It tilts a little with the head, and lifts the shoulder of the higher hand.
rw_quat rw_trunk_carry_chest(rw_trunk *trunk, const rw_trunk_moment *now, rw_vec3 lean) {
    float heading = trunk->chest_heading.value;
    rw_vec3 front = rw_facing(heading), left = rw_left_of(front);
    rw_vec3 tilt = rw_scale(rw_sub(now->head_lean, lean), now->fit->chest_tilt);
    float roll = rw_dot(tilt, left) +
                 now->fit->chest_roll * (now->hands[RW_RIGHT].z - now->hands[RW_LEFT].z);
    float pitch = rw_trunk_filter(&trunk->chest_pitch, rw_dot(tilt, front), CHEST_LAG, now->dt);
    roll = rw_trunk_filter(&trunk->chest_roll, roll, CHEST_LAG, now->dt);
    return rw_trunk_tip(rw_quat_from_heading(heading),
                        rw_add_scaled(rw_scale(front, pitch), left, roll));
}

void rw_trunk_update_with(rw_trunk *trunk, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                          const rw_trunk_input *input, float dt) {
    int32_t seated = input->seat != NULL;
    if (!trunk->started || trunk->seated != seated) {
        rw_quat facing = seated ? input->seat->rotation : input->head.rotation;
        *trunk = (rw_trunk){.heading = heading_of(facing), .started = 1, .seated = seated};
        dt = 0.0f;
    }
    rw_trunk_moment now = {.fit = fit,
                           .rig = rig,
                           .input = input,
                           .head_lean = lean_of(input->head.rotation),
                           .gaze = gaze_heading(trunk, input->head.rotation),
                           .dt = dt};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        now.hands[side] = hand_from_head(trunk, &now, side);
    }
    face(trunk, &now);
    if (seated) {
        rw_trunk_sit(trunk, &now);
    } else {
        rw_trunk_stand(trunk, &now);
    }
}

void rw_trunk_update(rw_trunk *trunk, const rw_ik_rig *rig, const rw_trunk_input *input, float dt) {
    rw_trunk_update_with(trunk, &rw_tracker_fitted, rig, input, dt);
}

void rw_trunk_set_targets(const rw_trunk *trunk, rw_ik_targets *targets) {
    targets->head = rw_ik_at(trunk->head);
    targets->hips = rw_ik_at(trunk->hips);
    targets->chest = rw_ik_at(trunk->chest);
}

void rw_trunk_set_options(const rw_trunk *trunk, rw_ik_options *options) {
    options->hips_priority = trunk->seated ? 1.0f : 0.0f;
    options->contortionist = true;
    options->preserve_curvature = false;
    options->prevent_buckling = 0.0f;
    options->chest_moves_neck = 1.0f;
}

void rw_trunk_move(rw_trunk *trunk, rw_pose move) {
    trunk->hips = rw_compose(move, trunk->hips);
    trunk->chest = rw_compose(move, trunk->chest);
    trunk->head = rw_compose(move, trunk->head);
    trunk->support = rw_transform(move, trunk->support);

    float turn = heading_of(move.rotation);
    trunk->heading = rw_wrap_angle(trunk->heading + turn);
    trunk->hips_heading.value = trunk->heading;
    trunk->chest_heading.value = rw_wrap_angle(trunk->chest_heading.value + turn);

    trunk->travel = rw_rotate(move.rotation, trunk->travel);
    trunk->usual_lean = rw_rotate(move.rotation, trunk->usual_lean);
    trunk->kept_lean = rw_rotate(move.rotation, trunk->kept_lean);
    rw_spring *lean = trunk->lean;
    rw_vec3 value = rw_rotate(move.rotation, rw_v3(lean[0].value, lean[1].value, 0.0f));
    rw_vec3 rate = rw_rotate(move.rotation, rw_v3(lean[0].rate, lean[1].rate, 0.0f));
    lean[0] = (rw_spring){value.x, rate.x};
    lean[1] = (rw_spring){value.y, rate.y};
}
