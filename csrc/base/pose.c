#include "base/pose.h"

rw_quat rw_quat_from_axes(rw_axes axes) {
    rw_vec3 x = axes.x, y = axes.y, z = axes.z;
    // Each branch builds the quaternion from its largest component, which keeps it accurate.
    if (z.z < 0.0f) {
        return rw_quat_normalize(
            x.x > y.y ? rw_q4(1.0f + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y)
                      : rw_q4(x.y + y.x, 1.0f - x.x + y.y - z.z, y.z + z.y, z.x - x.z));
    }
    return rw_quat_normalize(x.x < -y.y
                                 ? rw_q4(z.x + x.z, y.z + z.y, 1.0f - x.x - y.y + z.z, x.y - y.x)
                                 : rw_q4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0f + x.x + y.y + z.z));
}

rw_quat rw_quat_between(rw_vec3 from, rw_vec3 to) {
    float w = 1.0f + rw_dot(from, to);
    if (w < 1e-6f) {
        return rw_quat_about(rw_perpendicular(from), RW_PI);
    }
    rw_vec3 axis = rw_cross(from, to);
    return rw_quat_normalize(rw_q4(axis.x, axis.y, axis.z, w));
}

rw_vec3 rw_rotation_vector(rw_quat from, rw_quat to) {
    rw_quat change = rw_quat_multiply(to, rw_quat_inverse(from));
    rw_vec3 axis = rw_v3(change.x, change.y, change.z);
    float sine = rw_length(axis);
    // One step's rotations are nearly always small enough for two terms of the arcsine's series.
    float factor =
        sine < 0.05f ? 2.0f + sine * sine / 3.0f : 2.0f * atan2f(sine, fabsf(change.w)) / sine;
    return rw_scale(axis, copysignf(factor, change.w));
}

static rw_quat turn_by_vector(rw_quat rotation, rw_vec3 vector) {
    float angle = rw_length(vector);
    if (angle < 1e-9f) {
        return rotation;
    }
    rw_quat change = rw_quat_about(rw_scale(vector, 1.0f / angle), angle);
    return rw_quat_normalize(rw_quat_multiply(change, rotation));
}

rw_quat rw_quat_approach(rw_quat from, rw_quat to, float limit) {
    // Most turns are well within the limit, and this says so without an arctangent.
    if (fabsf(rw_quat_dot(from, to)) > 1.000001f - 0.1f * rw_min(limit * limit, 1.0f)) {
        return to;
    }
    rw_vec3 whole = rw_rotation_vector(from, to);
    return rw_length(whole) <= limit ? to : turn_by_vector(from, rw_limit_length(whole, limit));
}

rw_quat rw_quat_blend(rw_quat from, rw_quat to, float fraction) {
    float a = 1.0f - fraction;
    float b = rw_quat_dot(from, to) < 0.0f ? -fraction : fraction;
    return rw_quat_normalize(rw_q4(a * from.x + b * to.x, a * from.y + b * to.y,
                                   a * from.z + b * to.z, a * from.w + b * to.w));
}

rw_pose rw_pose_advance(rw_pose pose, rw_twist twist, float duration) {
    return rw_make_pose(rw_add_scaled(pose.position, twist.linear, duration),
                        turn_by_vector(pose.rotation, rw_scale(twist.angular, duration)));
}

rw_twist rw_twist_between(rw_pose from, rw_pose to, float duration) {
    float rate = 1.0f / duration;
    return (rw_twist){rw_scale(rw_sub(to.position, from.position), rate),
                      rw_scale(rw_rotation_vector(from.rotation, to.rotation), rate)};
}
