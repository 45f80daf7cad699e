// Scalars and 3-vectors. Units are metres, seconds, kilograms and radians throughout the core;
// +X is forward, +Y left and +Z up.
#ifndef RW_BASE_VECTOR_H
#define RW_BASE_VECTOR_H

#include <math.h>
#include <stdbool.h>

#include "base/elementary.h"

#define RW_PI 3.14159265358979323846f
#define RW_GRAVITY 9.81f

typedef struct rw_vec3 {
    float x, y, z;
} rw_vec3;

// fminf and fmaxf are library calls unless NaN handling is switched off; these are one instruction.
static inline float rw_min(float a, float b) {
    return a < b ? a : b;
}

static inline float rw_max(float a, float b) {
    return a > b ? a : b;
}

static inline float rw_clamp(float value, float low, float high) {
    return rw_min(rw_max(value, low), high);
}

// Moves `from` towards `to` by at most `limit`.
static inline float rw_approach(float from, float to, float limit) {
    return rw_clamp(to, from - limit, from + limit);
}

// The same angle in [-pi, pi].
static inline float rw_wrap_angle(float angle) {
    return fabsf(angle) <= RW_PI ? angle : remainderf(angle, 2.0f * RW_PI);
}

static inline rw_vec3 rw_v3(float x, float y, float z) {
    rw_vec3 vector = {x, y, z};
    return vector;
}

static inline rw_vec3 rw_add(rw_vec3 a, rw_vec3 b) {
    return rw_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline rw_vec3 rw_sub(rw_vec3 a, rw_vec3 b) {
    return rw_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline rw_vec3 rw_scale(rw_vec3 a, float factor) {
    return rw_v3(a.x * factor, a.y * factor, a.z * factor);
}

static inline rw_vec3 rw_negate(rw_vec3 a) {
    return rw_v3(-a.x, -a.y, -a.z);
}

// a + b * factor
static inline rw_vec3 rw_add_scaled(rw_vec3 a, rw_vec3 b, float factor) {
    return rw_add(a, rw_scale(b, factor));
}

static inline rw_vec3 rw_lerp(rw_vec3 a, rw_vec3 b, float fraction) {
    return rw_add_scaled(a, rw_sub(b, a), fraction);
}

static inline float rw_dot(rw_vec3 a, rw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rw_vec3 rw_cross(rw_vec3 a, rw_vec3 b) {
    return rw_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float rw_length(rw_vec3 a) {
    return sqrtf(rw_dot(a, a));
}

static inline float rw_distance(rw_vec3 a, rw_vec3 b) {
    return rw_length(rw_sub(a, b));
}

// The unit vector along `a`, or `fallback` where `a` is too short to have a direction.
static inline rw_vec3 rw_normalize_or(rw_vec3 a, rw_vec3 fallback) {
    float length = rw_length(a);
    return length > 1e-9f ? rw_scale(a, 1.0f / length) : fallback;
}

static inline rw_vec3 rw_limit_length(rw_vec3 a, float limit) {
    float squared = rw_dot(a, a);
    return squared > limit * limit ? rw_scale(a, limit / sqrtf(squared)) : a;
}

// The part of `a` at right angles to a unit vector.
static inline rw_vec3 rw_reject(rw_vec3 a, rw_vec3 unit) {
    return rw_add_scaled(a, unit, -rw_dot(a, unit));
}

static inline rw_vec3 rw_horizontal(rw_vec3 a) {
    return rw_v3(a.x, a.y, 0.0f);
}

static inline rw_vec3 rw_abs_each(rw_vec3 a) {
    return rw_v3(fabsf(a.x), fabsf(a.y), fabsf(a.z));
}

static inline rw_vec3 rw_min_each(rw_vec3 a, rw_vec3 b) {
    return rw_v3(rw_min(a.x, b.x), rw_min(a.y, b.y), rw_min(a.z, b.z));
}

static inline rw_vec3 rw_max_each(rw_vec3 a, rw_vec3 b) {
    return rw_v3(rw_max(a.x, b.x), rw_max(a.y, b.y), rw_max(a.z, b.z));
}

static inline float rw_component(rw_vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline rw_vec3 rw_unit_axis(int axis) {
    return rw_v3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

// Some unit vector at right angles to a unit vector.
static inline rw_vec3 rw_perpendicular(rw_vec3 unit) {
    rw_vec3 other = rw_unit_axis(fabsf(unit.x) < 0.7f ? 0 : 1);
    return rw_normalize_or(rw_reject(other, unit), other);
}

#endif
