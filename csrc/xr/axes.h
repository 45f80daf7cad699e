// OpenXR has +X right, +Y up and -Z forward. rollwalk has +X forward, +Y left and +Z up.
#ifndef RW_XR_AXES_H
#define RW_XR_AXES_H

#include <openxr/openxr.h>

#include "base/pose.h"

// Both the space and the thing's own axes are converted, so what pointed along -Z points along +X.
static inline rw_pose rw_pose_from_xr(XrPosef pose) {
    XrVector3f at = pose.position;
    XrQuaternionf turn = pose.orientation;
    return rw_make_pose(rw_v3(-at.z, -at.x, at.y), rw_q4(-turn.z, -turn.x, turn.y, turn.w));
}

// Only the space is converted: a hand's joint keeps OpenXR's axes as its own.
static inline rw_pose rw_joint_from_xr(XrPosef pose) {
    rw_pose joint = rw_pose_from_xr(pose);
    joint.rotation = rw_quat_multiply(joint.rotation, rw_q4(0.5f, -0.5f, -0.5f, 0.5f));
    return joint;
}

static inline XrPosef rw_xr_pose_at(float x, float y, float z) {
    return (XrPosef){.orientation = {0.0f, 0.0f, 0.0f, 1.0f}, .position = {x, y, z}};
}

// An inferred pose counts, since hands on a chair's rims are out of a headset's sight.
static inline bool rw_xr_is_located(XrSpaceLocationFlags flags) {
    return (flags & XR_SPACE_LOCATION_POSITION_VALID_BIT) != 0 &&
           (flags & XR_SPACE_LOCATION_ORIENTATION_VALID_BIT) != 0;
}

#endif
