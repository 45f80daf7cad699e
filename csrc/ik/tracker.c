#include "ik/tracker.h"

#include <stddef.h>

#include "ik/turns.h"

// The state advances on a clock of its own, so that steps fall at the same times at any frame rate.
// A frame that is within the slack of a tick is taken to be on it.
#define TICK (1.0f / 180.0f)
#define TICK_SLACK 2e-5f

// After a pause of this many seconds the past says nothing.
#define LONGEST_PAUSE 1.0f

// No head moves or turns further in a frame than a slack plus a speed allow.
#define JUMP_SLACK 0.15f
#define JUMP_SPEED 10.0f
#define SNAP_SLACK 0.15f
#define SNAP_SPEED 15.0f

// The seconds that a lost hand takes to hang, and a found one to be met again.
#define LOSING_TIME 0.4f
#define FINDING_TIME 0.1f

// The shoulder's help while the arm could do without; it gives all between these arm lengths.
#define IDLE_SHOULDER 0.2f
#define STRETCH_START 0.95f
#define STRETCH_END 1.1f

void rw_tracker_reset(rw_tracker *tracker) {
    *tracker = (rw_tracker){0};
}

static void move(rw_tracker *tracker, rw_pose by) {
    rw_trunk_move(&tracker->trunk, by);
    rw_tracker_legs_move(&tracker->legs, by);
    tracker->head = rw_compose(by, tracker->head);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        tracker->hands[side].pose = rw_compose(by, tracker->hands[side].pose);
    }
    tracker->floor += by.position.z;
}

// The body goes with a floor that moves, and with a teleport or a snap turn, in whatever step it
// is. Returns false if it cannot, because the head's height has jumped.
static bool follow_jumps(rw_tracker *tracker, const rw_tracker_input *input, float dt) {
    if (input->floor != tracker->floor) {
        move(tracker, rw_pose_at(rw_v3(0.0f, 0.0f, input->floor - tracker->floor)));
        tracker->floor = input->floor;
    }
    rw_vec3 from = tracker->head.position, shift = rw_sub(input->head.position, from);
    rw_quat turn = rw_ik_heading(
        rw_quat_multiply(input->head.rotation, rw_quat_inverse(tracker->head.rotation)));
    float furthest = (JUMP_SLACK + JUMP_SPEED * dt) * rw_max(tracker->legs.stepper.def.scale, 1.0f);
    if (rw_length(shift) > furthest ||
        fabsf(rw_quat_heading(turn)) > SNAP_SLACK + SNAP_SPEED * dt) {
        rw_vec3 to = rw_add(from, rw_horizontal(shift));
        move(tracker, rw_make_pose(rw_sub(to, rw_rotate(turn, from)), turn));
    }
    return fabsf(shift.z) <= furthest;
}

static rw_trunk_input trunk_input(const rw_tracker *tracker, const rw_tracker_seat *seat) {
    rw_trunk_input input = {
        .head = tracker->head, .floor = tracker->floor, .seat = seat != NULL ? &seat->hips : NULL};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        input.hands[side].pose = tracker->hands[side].pose;
        input.hands[side].weight = rw_ease(tracker->hands[side].weight, 0.0f, 1.0f);
    }
    return input;
}

static void start(rw_tracker *tracker, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                  const rw_tracker_input *input, float dt) {
    *tracker = (rw_tracker){.head = input->head, .floor = input->floor};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (input->hands[side].weight > 0.0f) {
            tracker->hands[side] = rw_ik_at(input->hands[side].pose);
        }
    }
    rw_trunk_input first = trunk_input(tracker, input->seat);
    rw_trunk_update_with(&tracker->trunk, fit, rig, &first, dt);
    rw_tracker_legs_start(&tracker->legs, rig, &tracker->trunk);
}

// Takes the head and hands a share of the way to the input.
static void approach(rw_tracker *tracker, const rw_tracker_input *input, float share, float dt) {
    rw_vec3 before = tracker->head.position;
    tracker->head.position = rw_ik_mix(before, input->head.position, share);
    tracker->head.rotation =
        rw_ik_mix_rotations(tracker->head.rotation, input->head.rotation, share);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_ik_target *hand = &tracker->hands[side];
        const rw_ik_target *given = &input->hands[side];
        if (given->weight > 0.0f) {
            hand->pose.position = rw_ik_mix(hand->pose.position, given->pose.position,
                                            hand->weight > 0.0f ? share : 1.0f);
            hand->pose.rotation = given->pose.rotation;
            hand->weight = rw_min(hand->weight + dt / FINDING_TIME, 1.0f);
        } else {
            hand->pose.position =
                rw_add(hand->pose.position, rw_sub(tracker->head.position, before));
            hand->weight = rw_max(hand->weight - dt / LOSING_TIME, 0.0f);
        }
    }
}

// By `dt`, when the input is `ahead` seconds away.
static void advance(rw_tracker *tracker, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                    const rw_tracker_input *input, float ahead, float dt) {
    approach(tracker, input, ahead < dt + TICK_SLACK ? 1.0f : dt / ahead, dt);
    rw_trunk_input now = trunk_input(tracker, input->seat);
    rw_trunk_update_with(&tracker->trunk, fit, rig, &now, dt);
    if (input->seat == NULL) {
        rw_tracker_legs_update(&tracker->legs, fit, rig, &tracker->trunk, &now, dt);
    }
    tracker->since_tick = ahead < dt + TICK_SLACK ? 0.0f : ahead - dt;
}

static float shoulder_help(const rw_ik_rig *rig, int side, rw_vec3 wrist,
                           const rw_posture *posture) {
    float stretch = rw_distance(wrist, rw_ik_arm_root(rig, side, posture)) / rig->arms[side].length;
    return rw_mix(IDLE_SHOULDER, 1.0f, rw_ease(stretch, STRETCH_START, STRETCH_END));
}

static void pose_body(const rw_tracker *tracker, const rw_ik_rig *rig, const rw_tracker_seat *seat,
                      rw_posture *posture) {
    rw_trunk_input latest = trunk_input(tracker, seat);
    rw_ik_targets targets = {.hands = {latest.hands[RW_LEFT], latest.hands[RW_RIGHT]}};
    rw_ik_options options = rw_ik_default_options();
    options.leg_struggle = (rw_ik_struggle){1.0f, 1.0f}; // it would drag planted feet
    rw_trunk_set_options(&tracker->trunk, &options);
    rw_trunk_set_targets(&tracker->trunk, &targets);
    rw_ik_solve_trunk(rig, &targets, &options, NULL, posture);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        targets.feet[side] =
            rw_ik_at(seat != NULL ? seat->ankles[side]
                                  : rw_tracker_legs_ankle(&tracker->legs, rig, side,
                                                          posture->bones[RW_BONE_HIPS]));
        rw_ik_solve_leg(rig, side, &targets, &options, NULL, posture);
        options.shoulders = shoulder_help(rig, side, targets.hands[side].pose.position, posture);
        rw_ik_solve_arm(rig, side, &targets, &options, posture);
    }
}

void rw_tracker_update(rw_tracker *tracker, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                       const rw_tracker_input *input, float dt, rw_posture *posture) {
    bool goes_on = tracker->trunk.started && tracker->trunk.seated == (input->seat != NULL) &&
                   dt <= LONGEST_PAUSE;
    tracker->since_tick += dt;
    if (!goes_on || !follow_jumps(tracker, input, tracker->since_tick)) {
        start(tracker, fit, rig, input, dt);
    } else if (input->seat != NULL) {
        // A seat takes no steps, and may itself have moved since the last frame.
        advance(tracker, fit, rig, input, dt, dt);
    }
    while (tracker->since_tick > TICK - TICK_SLACK) {
        advance(tracker, fit, rig, input, tracker->since_tick, TICK);
    }
    // What is left of the frame is tracked on a copy, and again as part of the next tick.
    rw_tracker present = *tracker;
    if (present.since_tick > 0.0f) {
        advance(&present, fit, rig, input, present.since_tick, present.since_tick);
    }
    pose_body(&present, rig, input->seat, posture);
}
