#include "replicant/legs.h"

#include "ik/smoothing.h"
#include "ik/turns.h"
#include "replicant/gait.h"
#include "replicant/stops.h"

// An ankle with a goal stops this far short of a wall or floor, at the reference height.
#define ANKLE_ROOM 0.06f

rw_pose rw_ankle_rest(const rw_replicant *replicant, int side) {
    return rw_has_wheels(replicant) ? rw_pose_at(replicant->physique.seated_ankles[side])
                                    : rw_gait_ankle(replicant, side);
}

// In a deep crouch the knees part, to let the chest down between them.
static rw_ik_target parted_knee(const rw_replicant *walker, int side, rw_pose hips) {
    float scale = walker->physique.sizes.leg;
    rw_vec3 ahead = rw_scale(rw_v3(0.6f, 0.42f * rw_side_sign(side), 0.1f), scale);
    return (rw_ik_target){
        rw_pose_at(rw_transform(rw_make_pose(hips.position, rw_ik_heading(hips.rotation)), ahead)),
        rw_ease(hips.position.z - walker->gait.hips_height, -0.1f * scale, -0.45f * scale)};
}

void rw_solve_leg(const rw_replicant *replicant, int side, rw_ik_target foot, rw_ik_target knee,
                  rw_posture *posture) {
    const rw_physique *physique = &replicant->physique;
    rw_pose ankle = rw_ankle_rest(replicant, side), hips = posture->bones[RW_BONE_HIPS];
    if (foot.weight > 0.0f && !rw_has_wheels(replicant)) {
        rw_vec3 hip =
            rw_joint_on(&physique->skeleton, rw_bone_of(side, RW_UPPER_LEG), RW_BONE_HIPS, hips);
        ankle.position = rw_in_sight_of(replicant, hip,
                                        rw_ik_mix(ankle.position, foot.pose.position, foot.weight),
                                        ANKLE_ROOM * physique->scale);
        ankle.rotation = rw_ik_mix_rotations(ankle.rotation, foot.pose.rotation, foot.weight);
    }
    rw_ik_targets targets;
    targets.feet[side] = rw_ik_at(ankle);
    targets.knees[side] =
        knee.weight > 0.0f || rw_has_wheels(replicant) ? knee : parted_knee(replicant, side, hips);
    rw_ik_solve_leg(&physique->rig, side, &targets, &physique->ik, NULL, posture);
}
