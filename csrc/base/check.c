#include "base/check.h"

bool rw_check_range(float value, float low, float high, const char *name, const char *unit,
                    rw_error *error) {
    return (value >= low && value <= high) ||
           RW_FAIL(error, RW_ERROR_INVALID, "%s must be from %g to %g%s%s, not %g", name, low, high,
                   unit[0] != '\0' ? " " : "", unit, value);
}

bool rw_check_vector(rw_vec3 vector, float limit, const char *name, const char *unit,
                     rw_error *error) {
    return (fabsf(vector.x) <= limit && fabsf(vector.y) <= limit && fabsf(vector.z) <= limit) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "%s must be finite and within %g %s of zero, not (%g, %g, %g)", name, limit,
                   unit, vector.x, vector.y, vector.z);
}

bool rw_check_position(rw_vec3 position, const char *name, rw_error *error) {
    return rw_check_vector(position, RW_MAX_COORDINATE, name, "m", error);
}

bool rw_check_rotation(rw_quat rotation, const char *name, rw_error *error) {
    float squared = rw_quat_dot(rotation, rotation);
    return (squared > 1e-12f && squared < 1e12f) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "%s must be a finite, non-zero quaternion (x, y, z, w), not (%g, %g, %g, %g)",
                   name, rotation.x, rotation.y, rotation.z, rotation.w);
}

bool rw_check_pose(rw_pose pose, rw_error *error) {
    return rw_check_position(pose.position, "position", error) &&
           rw_check_rotation(pose.rotation, "rotation", error);
}

bool rw_check_angle(float angle, const char *name, rw_error *error) {
    if (!isfinite(angle)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "%s must be finite, not %g", name, angle);
    }
    return fabsf(angle) <= 2.0f * RW_PI + 1e-2f ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "%s must be in radians, from -2 pi to 2 pi, but %g looks like degrees; "
                   "%g degrees is %g radians",
                   name, angle, angle, angle * RW_PI / 180.0f);
}
