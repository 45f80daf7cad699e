#include "base/pose.h"

rw_quat rw_quat_reversing(rw_vec3 unit) {
    return rw_quat_about(rw_perpendicular(unit), RW_PI);
}

rw_quat rw_quat_approach_far(rw_quat from, rw_quat to, float limit) {
    rw_vec3 whole = rw_rotation_vector(from, to);
    return rw_length(whole) <= limit ? to : rw_quat_turned(from, rw_limit_length(whole, limit));
}
