#include "teleop/calibration.h"

#include "base/check.h"
#include "teleop/swing.h"

// From the head's joint to between the eyes, over the person's height, as for a replicant's camera.
static const rw_vec3 eyes_offset = {0.05f, 0.0f, 0.042f};

// Arms are held out if the wrists are this near eye level and this far apart, in metres.
#define SHOULDER_LEVEL 0.4f
#define LEAST_SPAN 0.75f

// Of a standing person's height: the least span that can be arms held out.
#define LEAST_SPAN_SHARE 0.7f

// The sizes of a person, in metres.
#define SMALLEST 0.8f
#define TALLEST 2.6f
#define WIDEST 2.9f

// A replicant's span over its height, from fingertip to fingertip. It is more than a person's, 1.
#define BODY_SPAN (1.9f / 1.75f)

// An avatar's arms may be long or short for its height.
static float span_share(const rw_physique *physique) {
    return BODY_SPAN * (physique->sizes.span / physique->scale);
}

rw_calibration rw_calibration_default(const rw_physique *physique) {
    float height = rw_clamp(physique->stature, SMALLEST, TALLEST);
    return (rw_calibration){.height = height,
                            .arm_span = rw_clamp(span_share(physique) * height, SMALLEST, WIDEST),
                            .seated = physique->def.has_wheels != 0};
}

static float standing_height(rw_pose eyes) {
    rw_skeleton unit = rw_skeleton_default(1.0f);
    rw_vec3 offset = rw_rotate(rw_quat_normalize(eyes.rotation), eyes_offset);
    return eyes.position.z / (unit.joints[RW_BONE_HEAD].z + offset.z);
}

// Or 0, unless the arms are held out.
static float measured_span(const rw_tracked *tracked, float height) {
    const rw_tracked_hand *hands = tracked->hands;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float below = tracked->head.position.z - hands[side].pose.position.z;
        if (!hands[side].tracked || fabsf(below) > SHOULDER_LEVEL) {
            return 0.0f;
        }
    }
    // As much of a person's span is between the wrists as of a replicant's.
    rw_skeleton unit = rw_skeleton_default(1.0f);
    float wrists = rw_distance(hands[RW_LEFT].pose.position, hands[RW_RIGHT].pose.position);
    float span = wrists * BODY_SPAN / (2.0f * unit.joints[rw_bone_of(RW_LEFT, RW_HAND)].y);
    return wrists >= LEAST_SPAN && span >= LEAST_SPAN_SHARE * height ? span : 0.0f;
}

static bool check_size(float size, const char *name, rw_error *error) {
    return rw_check_range(size, SMALLEST, TALLEST, name, "m", error);
}

static bool check_span(float span, rw_error *error) {
    return rw_check_range(span, SMALLEST, WIDEST, "arm_span", "m", error);
}

bool rw_calibration_check(const rw_calibration *calibration, rw_error *error) {
    return check_size(calibration->height, "height", error) &&
           check_span(calibration->arm_span, error) &&
           rw_check_position(calibration->origin, "the play area's origin", error);
}

bool rw_calibrate(rw_calibration *calibration, const rw_tracked *tracked, float height,
                  float arm_span, bool seated, rw_error *error) {
    if (tracked != NULL && !rw_tracked_check(tracked, error)) {
        return false;
    }
    if (tracked != NULL && !tracked->head_tracked) {
        return RW_FAIL(error, RW_ERROR_INVALID, "calibrating needs a frame with a tracked head");
    }
    const char *name = "height";
    if (tracked != NULL && height == 0.0f && !seated) {
        name = "the standing height that the head gives";
        height = rw_max(standing_height(tracked->head), 1e-3f);
    }
    if (tracked != NULL && arm_span == 0.0f) {
        arm_span = measured_span(tracked, height);
    }
    if (height == 0.0f && arm_span != 0.0f) {
        name = "an arm_span that stands in for the height";
        height = arm_span;
    }
    if ((height != 0.0f && !check_size(height, name, error)) ||
        (arm_span != 0.0f && !check_span(arm_span, error))) {
        return false;
    }
    if (height != 0.0f) {
        calibration->height = height;
        calibration->arm_span = arm_span != 0.0f ? arm_span : BODY_SPAN * height;
    }
    calibration->seated = seated;
    calibration->centred = false;
    return true;
}

rw_pose rw_head_joint(const rw_calibration *calibration, rw_pose eyes) {
    return rw_compose(rw_pose_normalize(eyes),
                      rw_pose_at(rw_scale(eyes_offset, -calibration->height)));
}

rw_vec3 rw_upright_head(const rw_physique *physique) {
    const rw_vec3 *joints = physique->skeleton.joints;
    return physique->def.has_wheels
               ? rw_add(physique->seated_hips, rw_sub(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]))
               : joints[RW_BONE_HEAD];
}

rw_vec3 rw_upright_eyes(const rw_physique *physique) {
    return rw_add_scaled(rw_upright_head(physique), eyes_offset, physique->stature);
}

void rw_recentre(rw_calibration *calibration, const rw_physique *physique, rw_pose eyes) {
    rw_vec3 ahead = rw_pointing(eyes.rotation, rw_unit_axis(0));
    calibration->facing = rw_atan2(ahead.y, ahead.x);
    calibration->origin = rw_head_joint(calibration, eyes).position;
    rw_shift_origin(calibration, physique, rw_negate(rw_upright_head(physique)));
    if (!calibration->seated && !physique->def.has_wheels) {
        calibration->origin.z = 0.0f;
    }
    calibration->centred = true;
}

rw_vec3 rw_direction_to_body(const rw_calibration *calibration, rw_vec3 direction) {
    return rw_rotate(rw_quat_from_heading(-calibration->facing), direction);
}

rw_pose rw_pose_to_body(const rw_calibration *calibration, const rw_physique *physique,
                        rw_pose pose) {
    rw_pose body = rw_make_pose(calibration->origin, rw_quat_from_heading(calibration->facing));
    pose = rw_relative(body, rw_pose_normalize(pose));
    pose.position = rw_scale(pose.position, rw_world_scale(calibration, physique));
    return pose;
}

rw_pose rw_wrist_to_body(const rw_calibration *calibration, const rw_physique *physique,
                         rw_pose eyes, rw_pose wrist) {
    const rw_vec3 *joints = physique->skeleton.joints;
    rw_vec3 shoulders =
        rw_pose_to_body(calibration, physique, rw_head_joint(calibration, eyes)).position;
    shoulders.z -= joints[RW_BONE_HEAD].z - joints[rw_bone_of(RW_LEFT, RW_UPPER_ARM)].z;
    wrist = rw_pose_to_body(calibration, physique, wrist);
    wrist.position = rw_lerp(shoulders, wrist.position,
                             span_share(physique) * calibration->height / calibration->arm_span);
    return wrist;
}

rw_vec3 rw_hand_velocity_to_body(const rw_calibration *calibration, const rw_physique *physique,
                                 rw_vec3 velocity) {
    return rw_scale(rw_direction_to_body(calibration, velocity),
                    span_share(physique) * physique->stature / calibration->arm_span);
}

void rw_shift_origin(rw_calibration *calibration, const rw_physique *physique, rw_vec3 shift) {
    calibration->origin = rw_add_scaled(calibration->origin,
                                        rw_rotate(rw_quat_from_heading(calibration->facing), shift),
                                        1.0f / rw_world_scale(calibration, physique));
}
