// Small pieces of geometry that the solver's parts share.
#ifndef RW_IK_TURNS_H
#define RW_IK_TURNS_H

#include "ik/smoothing.h"
#include "ik/solver.h"

static inline float rw_ik_saturate(float value) {
    return rw_clamp(value, 0.0f, 1.0f);
}

// How much a target's rotation counts: not at all if it is four zeros.
static inline float rw_ik_rotation_weight(const rw_ik_target *target) {
    return rw_quat_dot(target->pose.rotation, target->pose.rotation) > 0.0f ? target->weight : 0.0f;
}

// These two are exact at both ends, so what has no weight need not be a valid value.
static inline rw_vec3 rw_ik_mix(rw_vec3 from, rw_vec3 to, float weight) {
    if (weight <= 0.0f) {
        return from;
    }
    return weight >= 1.0f ? to : rw_lerp(from, to, weight);
}

static inline rw_quat rw_ik_mix_rotations(rw_quat from, rw_quat to, float weight) {
    if (weight <= 0.0f) {
        return from;
    }
    return weight >= 1.0f ? to : rw_quat_blend(from, to, weight);
}

// `rotation`, and then the shortest turn that points its `axis` along `direction`.
static inline rw_quat rw_ik_aim(rw_quat rotation, rw_vec3 axis, rw_vec3 direction) {
    return rw_quat_multiply(rw_quat_between(rw_rotate(rotation, axis), direction), rotation);
}

// The part of a rotation that turns about a unit axis.
static inline rw_quat rw_ik_twist(rw_quat rotation, rw_vec3 axis) {
    float along = rw_dot(rw_v3(rotation.x, rotation.y, rotation.z), axis);
    float squared = along * along + rotation.w * rotation.w;
    if (squared < 1e-12f) {
        return rw_quat_identity();
    }
    float factor = 1.0f / sqrtf(squared);
    rw_vec3 part = rw_scale(axis, along * factor);
    return rw_q4(part.x, part.y, part.z, rotation.w * factor);
}

// A heading that, unlike the flattened front, stays put when one looks straight up or down.
static inline rw_quat rw_ik_heading(rw_quat rotation) {
    return rw_ik_twist(rotation, rw_v3(0, 0, 1));
}

// The unit vector at right angles to `axis` that is nearest to `vector`, or else any such vector.
static inline rw_vec3 rw_ik_across(rw_vec3 vector, rw_vec3 axis) {
    rw_vec3 rest = rw_reject(vector, axis);
    float squared = rw_dot(rest, rest);
    if (squared <= 1e-4f * rw_dot(vector, vector) + 1e-20f) {
        // Little was left, and most of that may be rounding, which is not at right angles.
        rest = rw_reject(rw_normalize_or(rest, axis), axis);
        squared = rw_dot(rest, rest);
        if (squared < 0.25f) {
            return rw_perpendicular(axis);
        }
    }
    return rw_scale(rest, 1.0f / sqrtf(squared));
}

// Carries `across`, which is at right angles to `from`, along the shortest arc to `to`. No field of
// directions on a sphere is continuous everywhere; this one fails only at `to` = -`from`.
static inline rw_vec3 rw_ik_carry(rw_vec3 across, rw_vec3 from, rw_vec3 to) {
    rw_vec3 middle = rw_add(from, to);
    float factor = -2.0f * rw_dot(across, middle) / rw_max(rw_dot(middle, middle), 1e-20f);
    return rw_add_scaled(across, middle, factor);
}

#endif
