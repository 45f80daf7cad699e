#include "tasks/view.h"

#include "actions/drive.h"
#include "replicant/wheelchair.h"

// What 1 stands for, in metres, seconds and radians. A hand's range scales with the person.
#define WIDEST_YAW 1.4f
#define STEEPEST_PITCH 1.2f
#define HAND_RANGE 1.1f
#define TOP_HAND_SPEED 1.5f

// A delta starts no further than this from the wrist, so a blocked hand's target does not run away.
#define LONGEST_LEAD 0.15f

// Shorter axes than this say nothing of a rotation.
#define SHORTEST_AXIS 0.1f

static int base_size(const rw_scheme *scheme, bool has_wheels) {
    return has_wheels && !scheme->uses_torques ? 2 : 3;
}

static int hand_size(const rw_scheme *scheme) {
    return scheme->has_rotations ? 10 : 4;
}

int rw_view_size(const rw_scheme *scheme, bool has_wheels) {
    int hands = rw_has_side(scheme->sides, RW_LEFT) + rw_has_side(scheme->sides, RW_RIGHT);
    return base_size(scheme, has_wheels) + (scheme->has_head ? 2 : 0) + hands * hand_size(scheme);
}

rw_vec3 rw_ready_wrist(const rw_replicant *replicant, int side) {
    const rw_physique *physique = &replicant->physique;
    float across = 0.17f * rw_side_sign(side);
    return rw_has_wheels(replicant)
               ? rw_add_scaled(physique->seated_hips, rw_v3(0.25f, across, 0.3f), physique->scale)
               : rw_scale(rw_v3(0.2f, across, 1.15f), physique->scale);
}

rw_pose rw_present_target(const rw_replicant *replicant, int side) {
    return rw_overridden(replicant->control, rw_hand_limb(side), rw_wrist(replicant, side));
}

void rw_write_rotation(rw_quat rotation, float numbers[6]) {
    rw_axes axes = rw_quat_axes(rotation);
    for (int i = 0; i < 3; i++) {
        numbers[i] = rw_component(axes.x, i);
        numbers[3 + i] = rw_component(axes.y, i);
    }
}

void rw_write_gaze(rw_quat rotation, float yaw_and_pitch[2]) {
    rw_vec3 forward = rw_quat_axes(rotation).x;
    yaw_and_pitch[0] = rw_atan2(forward.y, forward.x);
    yaw_and_pitch[1] = rw_atan2(-forward.z, rw_length(rw_horizontal(forward)));
}

static rw_vec3 vector_at(const float *numbers) {
    return rw_v3(numbers[0], numbers[1], numbers[2]);
}

// Four zeros, if the axes are too short or too nearly parallel.
static rw_quat read_rotation(const float *numbers) {
    rw_vec3 x = rw_normalize_or(vector_at(numbers), rw_unit_axis(0));
    rw_vec3 y = rw_reject(vector_at(numbers + 3), x);
    if (rw_length(vector_at(numbers)) < SHORTEST_AXIS || rw_length(y) < SHORTEST_AXIS) {
        return (rw_quat){0};
    }
    y = rw_normalize_or(y, y);
    return rw_quat_from_axes((rw_axes){x, y, rw_cross(x, y)});
}

// A wrist's target is `origin` plus its numbers times `range`.
typedef struct hand_scale {
    rw_vec3 origin;
    float range;
} hand_scale;

static hand_scale scale_of(const rw_scheme *scheme, const rw_replicant *replicant, int side) {
    if (!scheme->is_delta) {
        return (hand_scale){rw_ready_wrist(replicant, side),
                            HAND_RANGE * replicant->physique.sizes.arm};
    }
    rw_vec3 wrist = rw_wrist(replicant, side).position;
    rw_vec3 lead = rw_sub(rw_present_target(replicant, side).position, wrist);
    return (hand_scale){rw_add(wrist, rw_limit_length(lead, LONGEST_LEAD)),
                        TOP_HAND_SPEED * (float)scheme->period * replicant->scene->dt};
}

static void decode_base(const rw_scheme *scheme, const rw_replicant *replicant, const float *action,
                        rw_control *control) {
    const rw_chair_def *chair = &replicant->physique.def.chair;
    if (!rw_has_wheels(replicant)) {
        control->velocity = (rw_planar){RW_VIEW_SPEED * action[0], RW_VIEW_SPEED * action[1],
                                        RW_VIEW_TURN_RATE * action[2]};
    } else if (!scheme->uses_torques) {
        control->velocity =
            (rw_planar){RW_VIEW_SPEED * action[0], 0.0f, RW_VIEW_TURN_RATE * action[1]};
    } else {
        control->base_mode = RW_BASE_TORQUE;
        control->torques[RW_LEFT] = chair->max_torque * action[0];
        control->torques[RW_RIGHT] = chair->max_torque * action[1];
        control->brake = chair->max_brake * rw_max(action[2], 0.0f);
    }
}

rw_control rw_view_decode(const rw_scheme *scheme, const rw_replicant *replicant,
                          const float *action) {
    float clamped[RW_MAX_VIEW_SIZE] = {0};
    for (int i = 0; i < rw_view_size(scheme, rw_has_wheels(replicant)); i++) {
        clamped[i] = rw_clamp(action[i], -1.0f, 1.0f);
    }
    rw_control control = {0};
    decode_base(scheme, replicant, clamped, &control);
    const float *next = clamped + base_size(scheme, rw_has_wheels(replicant));
    if (scheme->has_head) {
        control.limb_modes[RW_LIMB_HEAD] = RW_LIMB_ORIENT;
        control.limb_targets[RW_LIMB_HEAD].rotation =
            rw_quat_multiply(rw_quat_from_heading(WIDEST_YAW * next[0]),
                             rw_quat_about(rw_unit_axis(1), STEEPEST_PITCH * next[1]));
        next += 2;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(scheme->sides, side)) {
            hand_scale scale = scale_of(scheme, replicant, side);
            control.limb_modes[rw_hand_limb(side)] = RW_LIMB_TARGET;
            control.limb_targets[rw_hand_limb(side)] =
                rw_make_pose(rw_add_scaled(scale.origin, vector_at(next), scale.range),
                             scheme->has_rotations ? read_rotation(next + 3) : (rw_quat){0});
            next += hand_size(scheme);
            control.grip_closed[side] = next[-1] > 0.0f;
        } else { // a hand that is not driven keeps what the task put in it
            control.grip_closed[side] = replicant->grips[side].load != NULL;
        }
    }
    return control;
}

// What a chair's mass and inertia are to a force at its wheels.
static float turning_mass(const rw_physique *physique) {
    return rw_axle_inertia(physique) / physique->wheels[RW_LEFT].y;
}

// The torques that reach a velocity by the end of a period, on a level floor.
static void write_torques(const rw_replicant *replicant, rw_planar wanted, float seconds,
                          float *action) {
    const rw_physique *physique = &replicant->physique;
    const rw_chair_def *chair = &physique->def.chair;
    bool stops = wanted.forward == 0.0f && wanted.turn == 0.0f;
    float push = chair->mass * (wanted.forward - rw_base_rate(replicant, false));
    float twist = turning_mass(physique) * (wanted.turn - rw_base_rate(replicant, true));
    // The mass is ahead of the axle, so on a bend it pulls the nose outwards.
    twist += seconds * chair->mass * physique->centre_of_mass.x * wanted.forward * wanted.turn /
             physique->wheels[RW_LEFT].y;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float rolling = rw_wheel_speed_for(physique, side, wanted);
        float drag = replicant->chair.wheels[side].footing.material.rolling_resistance *
                     chair->mass * RW_GRAVITY;
        float slope = chair->mass * RW_GRAVITY * rw_quat_axes(replicant->base.rotation).x.z;
        float force = 0.5f * ((push - rw_side_sign(side) * twist) / seconds + slope +
                              copysignf(drag, rolling));
        action[side] = stops ? 0.0f : force * chair->wheel_radius / chair->max_torque;
    }
    action[2] = stops ? 1.0f : 0.0f;
}

// Where a record's torques would have brought a chair by the end of a period.
static rw_planar velocity_after(const rw_replicant *replicant, const rw_control *control,
                                float seconds) {
    const rw_physique *physique = &replicant->physique;
    float impulse = seconds / physique->def.chair.wheel_radius;
    float left = control->torques[RW_LEFT] * impulse, right = control->torques[RW_RIGHT] * impulse;
    float braking = 2.0f * control->brake * impulse, mass = physique->def.chair.mass;
    float forward = rw_base_rate(replicant, false) + (left + right) / mass;
    float turn = rw_base_rate(replicant, true) + (right - left) / turning_mass(physique);
    return (rw_planar){rw_approach(forward, 0.0f, braking / mass), 0.0f,
                       rw_approach(turn, 0.0f, braking / turning_mass(physique))};
}

static void encode_base(const rw_scheme *scheme, const rw_replicant *replicant,
                        const rw_control *control, float *action) {
    const rw_chair_def *chair = &replicant->physique.def.chair;
    float seconds = (float)scheme->period * replicant->scene->dt;
    bool has_torques = control->base_mode == RW_BASE_TORQUE;
    rw_planar velocity =
        has_torques ? velocity_after(replicant, control, seconds) : control->velocity;
    velocity.forward += control->displacement.forward / seconds;
    velocity.left += control->displacement.left / seconds;
    velocity.turn += control->displacement.turn / seconds;
    if (!rw_has_wheels(replicant)) {
        action[0] = velocity.forward / RW_VIEW_SPEED;
        action[1] = velocity.left / RW_VIEW_SPEED;
        action[2] = velocity.turn / RW_VIEW_TURN_RATE;
    } else if (!scheme->uses_torques) {
        action[0] = velocity.forward / RW_VIEW_SPEED;
        action[1] = velocity.turn / RW_VIEW_TURN_RATE;
    } else if (!has_torques) {
        write_torques(replicant, velocity, seconds, action);
    } else {
        action[0] = control->torques[RW_LEFT] / chair->max_torque;
        action[1] = control->torques[RW_RIGHT] / chair->max_torque;
        action[2] = chair->max_brake > 0.0f ? control->brake / chair->max_brake : 0.0f;
    }
}

static void encode_hand(const rw_scheme *scheme, const rw_replicant *replicant,
                        const rw_control *control, int side, float *action) {
    int limb = rw_hand_limb(side);
    rw_pose target =
        rw_overridden(control, limb, (rw_pose){.position = rw_ready_wrist(replicant, side)});
    hand_scale scale = scale_of(scheme, replicant, side);
    rw_vec3 numbers = rw_scale(rw_sub(target.position, scale.origin), 1.0f / scale.range);
    // A delta that is too long is shortened as a whole, so that it keeps its direction.
    rw_vec3 sizes = rw_abs_each(numbers);
    float excess =
        scheme->is_delta ? rw_max(rw_max(sizes.x, sizes.y), rw_max(sizes.z, 1.0f)) : 1.0f;
    for (int i = 0; i < hand_size(scheme); i++) {
        action[i] = i < 3 ? rw_component(numbers, i) / excess : 0.0f;
    }
    if (scheme->has_rotations && rw_rotation_is_given(target.rotation)) {
        rw_write_rotation(target.rotation, action + 3);
    }
    action[hand_size(scheme) - 1] = control->grip_closed[side] != 0 ? 1.0f : -1.0f;
}

void rw_view_encode(const rw_scheme *scheme, const rw_replicant *replicant,
                    const rw_control *control, float *action) {
    encode_base(scheme, replicant, control, action);
    float *next = action + base_size(scheme, rw_has_wheels(replicant));
    if (scheme->has_head) {
        rw_write_gaze(rw_overridden(control, RW_LIMB_HEAD, rw_pose_at((rw_vec3){0})).rotation,
                      next);
        next[0] /= WIDEST_YAW;
        next[1] /= STEEPEST_PITCH;
        next += 2;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(scheme->sides, side)) {
            encode_hand(scheme, replicant, control, side, next);
            next += hand_size(scheme);
        }
    }
    for (float *number = action; number < next; number++) {
        *number = rw_clamp(*number, -1.0f, 1.0f);
    }
}
