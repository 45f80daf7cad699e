#include "ik/trunk.h"

#include <stddef.h>

#include "ik/estimate.h"
#include "ik/smoothing.h"
#include "ik/turns.h"

#define HEADING_LAG 0.25f

void rw_trunk_reset(rw_trunk *trunk) {
    *trunk = (rw_trunk){0};
}

static rw_pose standing_hips(const rw_trunk *trunk, const rw_ik_rig *rig,
                             const rw_trunk_input *input) {
    float floor = input->floor;
    rw_ground ground = rw_ground_level(&floor);
    rw_ik_options options = rw_ik_default_options();
    rw_quat heading = rw_quat_from_heading(trunk->heading);
    return rw_make_pose(rw_ik_estimate_hips(rig, input->head.position, heading, &options, &ground),
                        heading);
}

void rw_trunk_update(rw_trunk *trunk, const rw_ik_rig *rig, const rw_trunk_input *input, float dt) {
    const rw_vec3 *joints = rig->skeleton.joints;
    rw_quat facing = input->seat != NULL ? input->seat->rotation : input->head.rotation;
    float turn = rw_wrap_angle(rw_quat_heading(rw_ik_heading(facing)) - trunk->heading);
    float share = trunk->started ? rw_lag_share(HEADING_LAG, dt) : 1.0f;
    trunk->heading = rw_wrap_angle(trunk->heading + share * turn);
    trunk->started = 1;
    trunk->sitting = input->seat != NULL ? 1.0f : 0.0f;
    trunk->head = input->head;
    trunk->hips = input->seat != NULL ? *input->seat : standing_hips(trunk, rig, input);

    rw_vec3 rest =
        rw_normalize_or(rw_sub(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]), rw_unit_axis(2));
    rw_vec3 axis = rw_normalize_or(rw_sub(input->head.position, trunk->hips.position), rest);
    rw_pose leant = {trunk->hips.position, rw_ik_aim(trunk->hips.rotation, rest, axis)};
    trunk->chest = rw_make_pose(rw_joint_on(&rig->skeleton, RW_BONE_CHEST, RW_BONE_HIPS, leant),
                                leant.rotation);
    if (input->seat != NULL) {
        trunk->head.position = rw_add_scaled(leant.position, axis, rig->trunk_length);
    } else {
        trunk->hips = leant;
    }
    trunk->support = rw_lerp(trunk->hips.position, trunk->head.position, 0.5f);
    trunk->support.z = input->floor;
}

void rw_trunk_set_targets(const rw_trunk *trunk, rw_ik_targets *targets) {
    targets->head = rw_ik_at(trunk->head);
    targets->hips = rw_ik_at(trunk->hips);
    targets->chest = rw_ik_at(trunk->chest);
}

void rw_trunk_move(rw_trunk *trunk, rw_pose move) {
    trunk->hips = rw_compose(move, trunk->hips);
    trunk->chest = rw_compose(move, trunk->chest);
    trunk->head = rw_compose(move, trunk->head);
    trunk->support = rw_transform(move, trunk->support);
    trunk->heading = rw_wrap_angle(trunk->heading + rw_quat_heading(move.rotation));
}
