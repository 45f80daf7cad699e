#include "ik/tracker_legs.h"

#include <stddef.h>

#include "ik/turns.h"

#define VELOCITY_LAG 0.05f
#define FASTEST 8.0f // m/s; the feet are aimed as if the body went no faster

// People stand wider than their hips with their toes out, and walk narrower.
#define STANDING_WIDTH 1.4f
#define WALKING_WIDTH 0.9f
#define SPLAY 0.1f

// A standing foot is left until it is this far from its place, or turned this far. A body that
// comes to rest tidies its feet, in about the settling time; a low one leaves them for longer.
#define SLACK 0.18f
#define TURN_SLACK 0.8f
#define RESTING_SLACK 0.6f
#define LOW_SLACK 1.6f
#define SETTLING_TIME 1.5f

// Most slow motion is sway, and most turning soon over, so steps are aimed by only a share of them.
#define SWAY_SHARE 0.2f
#define TURN_SHARE 0.4f

// The cue is the right hand's lead over the left plus the head's speed to the left times this.
#define SWAY_TIME 1.0f
#define CUE_LAG 0.1f
#define BIAS_LAG 1.0f

// A cue of this many metres is half believed, and a believed one changes the tempo by this much.
#define FAINT_CUE 0.1f
#define CUE_GAIN 1.0f
#define SLOWEST_TEMPO 0.5f
#define FASTEST_TEMPO 2.0f

// A leg cannot wait for long, so steps that are far ahead of the cue hurry round to meet it.
#define CATCH_UP 1.0f

// Hips this far above their standing height are off the ground, at the reference height.
#define TAKE_OFF 0.08f
#define AIRBORNE 0.13f

// In leg lengths: a knee eases into straightness over this, or it would snap.
#define KNEE_EASE 0.005f
#define WIDEST_SPREAD 0.85f

// A leg is no straighter than this in mid-swing.
#define SWINGING_LENGTH 0.96f

// A heel's pitch on tiptoe, and in a deep squat.
#define TIPTOE 0.9f
#define SQUAT_PITCH 0.5f
#define TIPTOE_PASSES 3

static bool cast_at_floor(const void *floor, rw_vec3 origin, rw_vec3 direction, float length,
                          rw_terrain_hit *hit) {
    (void)direction;
    (void)length;
    *hit = (rw_terrain_hit){{origin.x, origin.y, *(const float *)floor}, {0, 0, 1}};
    return true;
}

static rw_terrain floor_under(const rw_trunk *trunk) {
    return (rw_terrain){cast_at_floor, NULL, &trunk->support.z, 1.0f};
}

static float stance_width(const rw_ik_rig *rig, float walking) {
    return rw_stepper_def_for(&rig->skeleton).half_width *
           rw_mix(STANDING_WIDTH, WALKING_WIDTH, walking);
}

void rw_tracker_legs_start(rw_tracker_legs *legs, const rw_ik_rig *rig, const rw_trunk *trunk) {
    *legs = (rw_tracker_legs){.root = {.position = trunk->support, .heading = trunk->heading},
                              .head = trunk->head.position};
    rw_stepper_def def = rw_stepper_def_for(&rig->skeleton);
    def.half_width = stance_width(rig, 0.0f);
    def.splay = SPLAY;
    rw_terrain terrain = floor_under(trunk);
    rw_stepper_reset(&legs->stepper, &def, &terrain, &legs->root);
}

// From 0 at a brisk walk to 1 at a jog.
static float running(const rw_tracker_legs *legs) {
    return rw_ease(rw_length(legs->root.velocity) / sqrtf(legs->stepper.def.scale), 1.6f, 2.4f);
}

// An arm swings with the opposite leg, and a walker's head sways towards the foot that is ahead.
// The sway is there when the hands are full or lost, and the swing when the path curves.
static void read_cue(rw_tracker_legs *legs, const rw_trunk_input *input, rw_vec3 front, float dt) {
    rw_vec3 head = input->head.position;
    float cue = SWAY_TIME * (1.0f - running(legs)) *
                rw_dot(rw_sub(head, legs->head), rw_left_of(front)) / dt;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_ik_target *hand = &input->hands[side];
        if (hand->weight > 0.0f) {
            float ahead = rw_dot(rw_sub(hand->pose.position, head), front);
            cue -= rw_side_sign(side) * hand->weight * rw_clamp(ahead, -1.0f, 1.0f);
        }
    }
    legs->head = head;
    legs->cue_bias = rw_follow(legs->cue_bias, cue, BIAS_LAG, dt);
    if (legs->age == 0.0f) {
        legs->cue.value = cue;
    }
    rw_spring_follow(&legs->cue, cue - legs->cue_bias, CUE_LAG, dt);
}

// Where in its cycle the cue would be if the steps were in time: 0 at its peak.
static float expected_angle(const rw_stepper *stepper, float cue_lead) {
    // The feet are furthest apart as a walker's lands, or half way through a runner's flight.
    float landing = stepper->pace.swing_time / stepper->pace.period - 1.0f;
    float steps =
        stepper->phase + (float)(stepper->last == RW_LEFT) - rw_min(landing, 0.5f * landing);
    float frequency = RW_PI / stepper->pace.period;
    float filter_delay = 2.0f * rw_atan2(0.5f * CUE_LAG * frequency, 1.0f);
    return RW_PI * steps + frequency * cue_lead - filter_delay;
}

// A phase-locked loop: the steps hurry when they are behind the cue, and wait when they are ahead.
static void keep_time(rw_tracker_legs *legs, const rw_tracker_fit *fit, float walking) {
    rw_stepper *stepper = &legs->stepper;
    float angle = expected_angle(stepper, fit->cue_lead);
    float cosine = legs->cue.value, sine = -legs->cue.rate * stepper->pace.period / RW_PI;
    float strength = rw_hypot(cosine, sine);
    float late = sine * rw_cos(angle) - cosine * rw_sin(angle);
    float astray = strength - cosine * rw_cos(angle) - sine * rw_sin(angle);
    float behind = (late + CATCH_UP * astray) / (strength + FAINT_CUE * stepper->def.scale);
    stepper->tempo = rw_clamp(1.0f + CUE_GAIN * walking * behind, SLOWEST_TEMPO, FASTEST_TEMPO);
    stepper->favour = -4.0f * walking * legs->cue.value;
}

// Feet that are off the ground go with the body. Returns how far off it they are, from 0 to 1.
static float fly(rw_tracker_legs *legs, const rw_ik_rig *rig, const rw_trunk *trunk) {
    float rise = trunk->hips.position.z - trunk->support.z - rig->skeleton.joints[RW_BONE_HIPS].z;
    float flight = rw_ease(rise / legs->stepper.def.scale, TAKE_OFF, AIRBORNE);
    if (flight > 0.0f) {
        rw_vec3 from = legs->root.position, to = rw_lerp(from, trunk->support, flight);
        rw_quat turn =
            rw_quat_from_heading(flight * rw_wrap_angle(trunk->heading - legs->root.heading));
        rw_stepper_move(&legs->stepper, rw_make_pose(rw_sub(to, rw_rotate(turn, from)), turn));
    }
    return flight;
}

static void loosen(rw_tracker_legs *legs, const rw_ik_rig *rig, const rw_trunk *trunk, float dt) {
    rw_stepper_def *def = &legs->stepper.def;
    float motion = rw_length(legs->root.velocity) + 0.2f * fabsf(legs->root.turn_rate);
    legs->stirred =
        rw_max(rw_ease(motion, 0.02f, 0.1f), rw_follow(legs->stirred, 0.0f, SETTLING_TIME, dt));
    float drop = rig->skeleton.joints[RW_BONE_HEAD].z + trunk->support.z - trunk->head.position.z;
    float share =
        rw_mix(rw_mix(RESTING_SLACK, 1.0f, legs->stirred), LOW_SLACK,
               rw_ease(drop / def->scale, 0.05f, 0.3f) * (1.0f - rw_ease(motion, 0.3f, 0.6f)));
    def->slack = SLACK * def->scale * share;
    def->turn_slack = TURN_SLACK * rw_min(share, 1.0f);
}

// What the steps are aimed by. In the air they only gather the feet under the body.
static rw_root aimed_root(const rw_tracker_legs *legs, float flight) {
    rw_root root = legs->root;
    float going = rw_ease(rw_length(root.velocity), 0.35f, 0.8f);
    root.velocity = rw_scale(root.velocity, (1.0f - flight) * rw_mix(SWAY_SHARE, 1.0f, going));
    root.turn_rate *= (1.0f - flight) * TURN_SHARE;
    return root;
}

void rw_tracker_legs_update(rw_tracker_legs *legs, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                            const rw_trunk *trunk, const rw_trunk_input *input, float dt) {
    float flight = fly(legs, rig, trunk);
    rw_vec3 front = rw_facing(trunk->heading);
    read_cue(legs, input, front, dt);
    // Tracking may start in mid-stride, so the first velocities are taken as they come.
    rw_root_move(&legs->root, trunk->support, trunk->heading, legs->age, dt);
    legs->age = rw_min(legs->age + dt, VELOCITY_LAG);
    legs->root.velocity = rw_limit_length(legs->root.velocity, FASTEST);

    float walking = rw_ease(rw_dot(legs->root.velocity, front), 0.2f, 0.6f);
    keep_time(legs, fit, walking);
    rw_stepper_def *def = &legs->stepper.def;
    loosen(legs, rig, trunk, dt);
    def->half_width = stance_width(rig, walking);
    // A runner lands nearly under the hips.
    def->lead = fit->stride_lead * def->scale * walking * (1.0f - running(legs));
    rw_terrain terrain = floor_under(trunk);
    rw_root root = aimed_root(legs, flight);
    rw_stepper_update(&legs->stepper, &terrain, &root, dt);
}

void rw_tracker_legs_move(rw_tracker_legs *legs, rw_pose move) {
    rw_stepper_move(&legs->stepper, move);
    legs->head = rw_transform(move, legs->head);
    legs->root.position = rw_transform(move, legs->root.position);
    legs->root.heading = rw_wrap_angle(legs->root.heading + rw_quat_heading(move.rotation));
    legs->root.velocity = rw_rotate(move.rotation, legs->root.velocity);
}

// How far an ankle must rise to be `length` from the hip joint; negative if it is nearer.
static float rise_needed(rw_vec3 socket, rw_vec3 ankle, float length) {
    float spread = rw_min(rw_length(rw_horizontal(rw_sub(ankle, socket))), WIDEST_SPREAD * length);
    return socket.z - sqrtf(length * length - spread * spread) - ankle.z;
}

// The smaller of two numbers, less a little where they are within a few `width` of each other.
static float soft_min(float first, float second, float width) {
    return rw_min(first, second) - width * rw_log1p(rw_exp(-fabsf(first - second) / width));
}

// The stepper takes both feet to be alike, and a measured skeleton's are not.
static rw_stepper_def def_of_foot(const rw_tracker_legs *legs, const rw_ik_rig *rig, int side) {
    const rw_vec3 *ankle = &rig->skeleton.joints[rw_bone_of(side, RW_FOOT)];
    rw_stepper_def def = legs->stepper.def;
    def.ankle_to_toes = rw_sub(ankle[1], ankle[0]);
    def.ankle_height = ankle->z;
    return def;
}

// The move that keeps a knee bent while its foot is in mid-air.
static rw_vec3 draw_in(const rw_foot *foot, rw_vec3 span, float full) {
    float progress = foot->swinging ? foot->swing.progress : 0.0f;
    float aloft = rw_ease(progress, 0.0f, 0.3f) * rw_ease(progress, 1.0f, 0.7f);
    float longest = soft_min(rw_length(span), SWINGING_LENGTH * full, 4.0f * KNEE_EASE * full);
    return rw_scale(rw_sub(rw_limit_length(span, rw_max(longest, 0.0f)), span), aloft);
}

rw_pose rw_tracker_legs_ankle(const rw_tracker_legs *legs, const rw_ik_rig *rig, int side,
                              rw_pose hips) {
    const rw_foot *foot = &legs->stepper.feet[side];
    rw_stepper_def def = def_of_foot(legs, rig, side);
    rw_foothold place = foot->place;
    rw_vec3 socket =
        rw_joint_on(&rig->skeleton, rw_bone_of(side, RW_UPPER_LEG), RW_BONE_HIPS, hips);
    float full = rig->legs[side].length;
    float squat = rw_ease(rw_distance(socket, place.point) / full, 0.6f, 0.35f);
    float pitch = rw_mix(foot->pitch, SQUAT_PITCH, squat);
    rw_pose ankle = rw_ankle_at(&def, &place, pitch);
    rw_vec3 drawn = draw_in(foot, rw_sub(ankle.position, socket), full);
    place.point = rw_add(place.point, drawn);
    ankle.position = rw_add(ankle.position, drawn);

    // The heel rises first, which leaves the toes where they are.
    float length = soft_min(rw_distance(socket, ankle.position), full, KNEE_EASE * full);
    float lever = rw_length(def.ankle_to_toes), least = pitch, most = rw_max(pitch, TIPTOE);
    for (int pass = 0; pass < TIPTOE_PASSES && lever > 0.0f; pass++) {
        pitch = rw_clamp(pitch + rise_needed(socket, ankle.position, length) / lever, least, most);
        ankle = rw_ankle_at(&def, &place, pitch);
    }
    ankle.position.z += rw_max(rise_needed(socket, ankle.position, length), 0.0f);
    return ankle;
}
