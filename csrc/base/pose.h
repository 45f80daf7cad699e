// Rotations and rigid poses.
#ifndef RW_BASE_POSE_H
#define RW_BASE_POSE_H

#include "base/vector.h"

typedef struct rw_quat {
    float x, y, z, w;
} rw_quat;

// A rotation as the images of the three axes.
typedef struct rw_axes {
    rw_vec3 x, y, z;
} rw_axes;

typedef struct rw_pose {
    rw_vec3 position;
    rw_quat rotation;
} rw_pose;

// A rigid body's velocity at some stated point.
typedef struct rw_twist {
    rw_vec3 linear, angular;
} rw_twist;

static inline rw_quat rw_q4(float x, float y, float z, float w) {
    rw_quat rotation = {x, y, z, w};
    return rotation;
}

static inline rw_quat rw_quat_identity(void) {
    return rw_q4(0.0f, 0.0f, 0.0f, 1.0f);
}

static inline float rw_quat_dot(rw_quat a, rw_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline rw_quat rw_quat_normalize(rw_quat q) {
    float factor = 1.0f / sqrtf(rw_quat_dot(q, q));
    return rw_q4(q.x * factor, q.y * factor, q.z * factor, q.w * factor);
}

static inline rw_quat rw_quat_inverse(rw_quat q) {
    return rw_q4(-q.x, -q.y, -q.z, q.w);
}

// Rotates by `b`, then by `a`.
static inline rw_quat rw_quat_multiply(rw_quat a, rw_quat b) {
    return rw_q4(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                 a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                 a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                 a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline rw_vec3 rw_rotate(rw_quat q, rw_vec3 vector) {
    rw_vec3 axis = rw_v3(q.x, q.y, q.z);
    rw_vec3 twice = rw_scale(rw_cross(axis, vector), 2.0f);
    return rw_add(rw_add_scaled(vector, twice, q.w), rw_cross(axis, twice));
}

static inline rw_vec3 rw_unrotate(rw_quat q, rw_vec3 vector) {
    return rw_rotate(rw_quat_inverse(q), vector);
}

static inline rw_quat rw_quat_about(rw_vec3 unit_axis, float angle) {
    rw_vec3 part = rw_scale(unit_axis, rw_sin(0.5f * angle));
    return rw_q4(part.x, part.y, part.z, rw_cos(0.5f * angle));
}

static inline rw_quat rw_quat_from_heading(float heading) {
    return rw_quat_about(rw_unit_axis(2), heading);
}

static inline rw_axes rw_quat_axes(rw_quat q) {
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    rw_axes axes = {{1.0f - 2.0f * (yy + zz), 2.0f * (xy + wz), 2.0f * (xz - wy)},
                    {2.0f * (xy - wz), 1.0f - 2.0f * (xx + zz), 2.0f * (yz + wx)},
                    {2.0f * (xz + wy), 2.0f * (yz - wx), 1.0f - 2.0f * (xx + yy)}};
    return axes;
}

// The vector that has these parts along the axes.
static inline rw_vec3 rw_along_axes(const rw_axes *axes, rw_vec3 parts) {
    return rw_add_scaled(rw_add_scaled(rw_scale(axes->x, parts.x), axes->y, parts.y), axes->z,
                         parts.z);
}

// Where the rotated +X axis points, seen from above.
static inline float rw_quat_heading(rw_quat q) {
    rw_vec3 forward = rw_quat_axes(q).x;
    return rw_atan2(forward.y, forward.x);
}

static inline rw_pose rw_make_pose(rw_vec3 position, rw_quat rotation) {
    rw_pose pose = {position, rotation};
    return pose;
}

static inline rw_pose rw_pose_normalize(rw_pose pose) {
    return rw_make_pose(pose.position, rw_quat_normalize(pose.rotation));
}

static inline rw_pose rw_pose_at(rw_vec3 position) {
    return rw_make_pose(position, rw_quat_identity());
}

static inline rw_vec3 rw_transform(rw_pose pose, rw_vec3 point) {
    return rw_add(pose.position, rw_rotate(pose.rotation, point));
}

static inline rw_vec3 rw_untransform(rw_pose pose, rw_vec3 point) {
    return rw_unrotate(pose.rotation, rw_sub(point, pose.position));
}

// `child`, given in the frame `parent`, in the frame that `parent` is given in.
static inline rw_pose rw_compose(rw_pose parent, rw_pose child) {
    return rw_make_pose(rw_transform(parent, child.position),
                        rw_quat_multiply(parent.rotation, child.rotation));
}

// The inverse of rw_compose: `pose` as seen from `parent`.
static inline rw_pose rw_relative(rw_pose parent, rw_pose pose) {
    return rw_make_pose(rw_untransform(parent, pose.position),
                        rw_quat_multiply(rw_quat_inverse(parent.rotation), pose.rotation));
}

// The pose, moved as `from` is moved to `to`.
static inline rw_pose rw_pose_moved(rw_pose pose, rw_pose from, rw_pose to) {
    return rw_compose(to, rw_relative(from, pose));
}

// The velocity at `offset` from the point that the twist is given at.
static inline rw_vec3 rw_twist_at(rw_twist twist, rw_vec3 offset) {
    return rw_add(twist.linear, rw_cross(twist.angular, offset));
}

// These are inline, and their rare cases are not, because a pose that is passed through memory
// costs more than the arithmetic on it.
#ifdef __cplusplus
extern "C" {
#endif

// The rotation by half a turn about some axis across a unit vector.
rw_quat rw_quat_reversing(rw_vec3 unit);

// rw_quat_approach, for a turn that may be beyond the limit.
rw_quat rw_quat_approach_far(rw_quat from, rw_quat to, float limit);

#ifdef __cplusplus
}
#endif

// The axes must be orthonormal and right-handed.
static inline rw_quat rw_quat_from_axes(rw_axes axes) {
    rw_vec3 x = axes.x, y = axes.y, z = axes.z;
    rw_quat q;
    // Each branch builds the quaternion from its largest component, which keeps it accurate.
    if (z.z < 0.0f) {
        q = x.x > y.y ? rw_q4(1.0f + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y)
                      : rw_q4(x.y + y.x, 1.0f - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
    } else {
        q = x.x < -y.y ? rw_q4(z.x + x.z, y.z + z.y, 1.0f - x.x - y.y + z.z, x.y - y.x)
                       : rw_q4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0f + x.x + y.y + z.z);
    }
    return rw_quat_normalize(q);
}

// The shortest rotation that takes one unit vector to another.
static inline rw_quat rw_quat_between(rw_vec3 from, rw_vec3 to) {
    float w = 1.0f + rw_dot(from, to);
    if (w < 1e-6f) {
        return rw_quat_reversing(from);
    }
    rw_vec3 axis = rw_cross(from, to);
    return rw_quat_normalize(rw_q4(axis.x, axis.y, axis.z, w));
}

// Axis times angle of the shortest rotation that, applied after `from`, gives `to`.
static inline rw_vec3 rw_rotation_vector(rw_quat from, rw_quat to) {
    rw_quat change = rw_quat_multiply(to, rw_quat_inverse(from));
    rw_vec3 axis = rw_v3(change.x, change.y, change.z);
    float squared = rw_dot(axis, axis); // the sine of half the angle
    // One step's rotations are nearly always small enough for a few terms of the arcsine's series.
    float factor = squared < 0.01f
                       ? 2.0f + squared * (1.0f / 3.0f + squared * 0.15f)
                       : 2.0f * rw_atan2(sqrtf(squared), fabsf(change.w)) / sqrtf(squared);
    return rw_scale(axis, copysignf(factor, change.w));
}

// The inverse of rw_rotation_vector: `rotation`, and then a turn by the vector.
static inline rw_quat rw_quat_turned(rw_quat rotation, rw_vec3 vector) {
    float squared = rw_dot(vector, vector);
    if (squared < 1e-18f) {
        return rotation;
    }
    // Likewise of the tangent's, for half the angle.
    rw_vec3 part = rw_scale(vector, 0.5f + squared * (1.0f / 24.0f + squared * (1.0f / 240.0f)));
    rw_quat change = rw_q4(part.x, part.y, part.z, 1.0f);
    if (squared > 0.01f) {
        change = rw_quat_about(rw_scale(vector, 1.0f / sqrtf(squared)), sqrtf(squared));
    }
    return rw_quat_normalize(rw_quat_multiply(change, rotation));
}

// Turns `from` towards `to` by at most `limit` radians.
static inline rw_quat rw_quat_approach(rw_quat from, rw_quat to, float limit) {
    // Most turns are well within the limit, and this says so without an arctangent.
    if (fabsf(rw_quat_dot(from, to)) > 1.000001f - 0.1f * rw_min(limit * limit, 1.0f)) {
        return to;
    }
    return rw_quat_approach_far(from, to, limit);
}

// Normalised linear blend along the shorter arc.
static inline rw_quat rw_quat_blend(rw_quat from, rw_quat to, float fraction) {
    float a = 1.0f - fraction;
    float b = rw_quat_dot(from, to) < 0.0f ? -fraction : fraction;
    return rw_quat_normalize(rw_q4(a * from.x + b * to.x, a * from.y + b * to.y,
                                   a * from.z + b * to.z, a * from.w + b * to.w));
}

// Where a frame ends up after moving with `twist`, given at its origin, for `duration`.
static inline rw_pose rw_pose_advance(rw_pose pose, rw_twist twist, float duration) {
    return rw_make_pose(rw_add_scaled(pose.position, twist.linear, duration),
                        rw_quat_turned(pose.rotation, rw_scale(twist.angular, duration)));
}

// The inverse of rw_pose_advance.
static inline rw_twist rw_twist_between(rw_pose from, rw_pose to, float duration) {
    float rate = 1.0f / duration;
    rw_twist twist = {rw_scale(rw_sub(to.position, from.position), rate),
                      rw_scale(rw_rotation_vector(from.rotation, to.rotation), rate)};
    return twist;
}

#endif
