#include "ik/estimate.h"

#include "ik/turns.h"

// The hips stay this many trunk lengths above the ground.
#define LOWEST_HIPS 0.3f

// The sine of a crouching trunk's lean: for each leg's length that the head drops, and at most.
#define CROUCH_LEAN 0.85f
#define MOST_CROUCH_LEAN 0.65f

static rw_ground_hit cast(const rw_ik_rig *rig, const rw_ik_options *options,
                          const rw_ground *ground, rw_vec3 from, float depth) {
    rw_ground flat = rw_ground_flat();
    return rw_cast_down(ground ? ground : &flat, from, depth, options->ground_radius * rig->scale);
}

// The cosine of the trunk's lean, for a head that is `height` above the ground.
static float uprightness(const rw_ik_rig *rig, float height) {
    float drop = rig->skeleton.joints[RW_BONE_HEAD].z - height;
    float sine = rw_clamp(CROUCH_LEAN * drop / rig->legs[RW_LEFT].length, 0.0f, MOST_CROUCH_LEAN);
    float room = rw_max(height / rig->trunk_length, 0.0f) - LOWEST_HIPS;
    return rw_min(sqrtf(1.0f - sine * sine), room);
}

rw_vec3 rw_ik_estimate_hips(const rw_ik_rig *rig, rw_vec3 head, rw_quat heading,
                            const rw_ik_options *options, const rw_ground *ground) {
    const rw_vec3 *joints = rig->skeleton.joints;
    rw_vec3 offset = rw_rotate(heading, rw_scale(options->ground_origin, rig->scale));
    float depth = rw_max(joints[RW_BONE_HEAD].z + offset.z, 0.0f);
    rw_ground_hit hit = cast(rig, options, ground, rw_add(head, offset), depth);
    float cosine = hit.found ? uprightness(rig, head.z - hit.point.z) : 1.0f;
    float sine = sqrtf(1.0f - cosine * cosine);
    rw_vec3 trunk = rw_sub(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]);
    rw_vec3 leant =
        rw_v3(cosine * trunk.x + sine * trunk.z, trunk.y, cosine * trunk.z - sine * trunk.x);
    return rw_sub(head, rw_rotate(heading, leant));
}

rw_pose rw_ik_estimate_foot(const rw_ik_rig *rig, int side, const rw_posture *posture,
                            const rw_ik_options *options, const rw_ground *ground) {
    const rw_vec3 *joints = rig->skeleton.joints;
    rw_pose hips = posture->bones[RW_BONE_HIPS];
    rw_quat heading = rw_ik_heading(hips.rotation);
    rw_vec3 ankle = joints[rw_bone_of(side, RW_FOOT)];

    // The body's weight is about half way between hips and head, and the feet go under it.
    rw_vec3 stance = rw_sub(ankle, rw_lerp(joints[RW_BONE_HIPS], joints[RW_BONE_HEAD], 0.5f));
    rw_vec3 from = rw_add(rw_lerp(hips.position, posture->bones[RW_BONE_HEAD].position, 0.5f),
                          rw_rotate(heading, stance));
    from.z = hips.position.z;
    float depth = joints[RW_BONE_HIPS].z + 0.1f * rig->legs[side].length;
    rw_ground_hit hit = cast(rig, options, ground, from, depth);
    if (!hit.found) {
        return rw_make_pose(rw_v3(from.x, from.y, from.z - depth + ankle.z), heading);
    }
    return rw_make_pose(rw_add_scaled(rw_v3(from.x, from.y, hit.point.z), hit.normal, ankle.z),
                        rw_ik_aim(heading, rw_v3(0, 0, 1), hit.normal));
}
