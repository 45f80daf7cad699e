#include "actions/clearance.h"

#include "base/memory.h"
#include "replicant/arms.h"
#include "replicant/goals.h"
#include "replicant/legs.h"
#include "replicant/stance.h"
#include "replicant/stops.h"

// No elbow folds so far that the wrist is nearer to the shoulder than this share of the arm.
#define TIGHTEST_FOLD 0.3f

// The line from the shoulder to the wrist, and the way that the elbow points from it.
typedef struct hinge {
    rw_vec3 middle, axis, elbow;
} hinge;

static hinge hinge_of(const rw_pose arm[RW_IK_ARM_BONES]) {
    rw_vec3 root = arm[RW_UPPER_ARM].position, wrist = arm[RW_HAND].position;
    rw_vec3 axis = rw_normalize_or(rw_sub(wrist, root), rw_unit_axis(0));
    // The upper arm's back says where the elbow points even when the arm is straight.
    rw_vec3 elbow = rw_add_scaled(rw_sub(arm[RW_LOWER_ARM].position, root),
                                  rw_quat_axes(arm[RW_UPPER_ARM].rotation).x, -0.1f);
    return (hinge){rw_lerp(root, wrist, 0.5f), axis,
                   rw_normalize_or(rw_reject(elbow, axis), rw_perpendicular(axis))};
}

static hinge natural_hinge(const rw_replicant *replicant, const rw_posture *trunk, int side,
                           rw_pose wrist) {
    rw_pose arm[RW_IK_ARM_BONES];
    rw_solve_arm(replicant, trunk, side, wrist, NULL, arm);
    return hinge_of(arm);
}

rw_vec3 rw_swivelled_elbow(const rw_replicant *replicant, const rw_posture *trunk, int side,
                           rw_waypoint point) {
    hinge natural = natural_hinge(replicant, trunk, side, point.wrist);
    rw_quat turn = rw_quat_about(natural.axis, rw_side_sign(side) * point.swivel);
    return rw_add_scaled(natural.middle, rw_rotate(turn, natural.elbow),
                         0.25f * replicant->physique.scale);
}

rw_waypoint rw_present_waypoint(const rw_replicant *replicant, int side) {
    rw_waypoint point = {rw_wrist(replicant, side), 0.0f};
    if (replicant->poise.elbows[side].weight > 0.0f) {
        hinge natural = natural_hinge(replicant, &replicant->posture, side, point.wrist);
        rw_vec3 elbow = hinge_of(&replicant->posture.bones[rw_bone_of(side, RW_SHOULDER)]).elbow;
        point.swivel =
            rw_side_sign(side) * rw_atan2(rw_dot(rw_cross(natural.elbow, elbow), natural.axis),
                                          rw_dot(natural.elbow, elbow));
    }
    return point;
}

float rw_shortfall(const rw_replicant *replicant, int side, rw_vec3 wrist) {
    rw_posture trunk;
    rw_expected_trunk(replicant, side, &wrist, &trunk);
    rw_vec3 allowed = rw_within_ability(replicant, side, wrist);
    return rw_distance(wrist, rw_within_arms_reach(replicant, &trunk, side, allowed));
}

static rw_shape part_shape(const rw_replicant *replicant, const rw_posture *posture, int part) {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it takes a side to be any integer
    return rw_shape_placed(posture->bones[rw_part_bone(part)], replicant->physique.shapes[part]);
}

// Of up to four parts in a row.
static float clearance_of_parts(const rw_replicant *replicant, const rw_posture *posture, int first,
                                int count) {
    rw_shape shapes[RW_PART_FIRST_SIDED];
    for (int i = 0; i < count; i++) {
        shapes[i] = rw_shape_placed(replicant->base, part_shape(replicant, posture, first + i));
    }
    float least = RW_AMPLE_CLEARANCE;
    rw_physics_contacts(replicant->scene->physics, shapes, count, RW_AMPLE_CLEARANCE,
                        rw_filter_for(RW_LAYERS_ALL, replicant->id), rw_note_least_gap, &least);
    return least;
}

static float clearance_from_self(const rw_replicant *replicant, const rw_posture *posture,
                                 const rw_shape *shape) {
    const rw_physique *physique = &replicant->physique;
    float least = 0.0f, size = rw_length(shape->half);
    for (int i = 0; i < physique->shape_count; i++) {
        bool is_person = i < RW_PERSON_PART_COUNT;
        if (is_person && rw_part_arm(i) >= 0) {
            continue;
        }
        rw_shape own = is_person ? part_shape(replicant, posture, i) : physique->shapes[i];
        rw_gap gap;
        if (rw_distance(own.pose.position, shape->pose.position) < size + rw_length(own.half) &&
            rw_shape_gap(shape, &own, 0.0f, &gap)) {
            least = rw_min(least, gap.distance);
        }
    }
    return least;
}

// The whole body as it would be, but for the other arm.
static void try_posture(const rw_replicant *replicant, int side, rw_waypoint point,
                        rw_posture *posture) {
    *posture = replicant->posture;
    rw_expected_trunk(replicant, side, &point.wrist.position, posture);
    for (int leg = 0; leg < RW_SIDE_COUNT && !rw_has_wheels(replicant); leg++) {
        rw_solve_leg(replicant, leg, (rw_ik_target){0}, (rw_ik_target){0}, posture);
    }
    rw_ik_target elbow = {0};
    if (point.swivel != 0.0f) {
        elbow = rw_ik_at_point(rw_swivelled_elbow(replicant, posture, side, point));
    }
    rw_solve_arm(replicant, posture, side, point.wrist, &elbow,
                 &posture->bones[rw_bone_of(side, RW_SHOULDER)]);
}

rw_clearance rw_clearance_at(const rw_replicant *replicant, int side, rw_waypoint point) {
    rw_posture posture;
    try_posture(replicant, side, point, &posture);
    rw_shape hand = part_shape(replicant, &posture, rw_part_of(side, RW_HAND));
    rw_clearance clearance = {{
        [RW_ARM_CLEARANCE] =
            clearance_of_parts(replicant, &posture, rw_part_of(side, RW_SHOULDER), RW_IK_ARM_BONES),
        [RW_LOAD_CLEARANCE] = RW_AMPLE_CLEARANCE,
        [RW_TRUNK_CLEARANCE] = clearance_of_parts(replicant, &posture, 0, RW_PART_FIRST_SIDED),
        [RW_SELF_CLEARANCE] = clearance_from_self(replicant, &posture, &hand),
    }};
    const rw_pose *arm = &posture.bones[rw_bone_of(side, RW_SHOULDER)];
    float unfolded = rw_distance(arm[RW_HAND].position, arm[RW_UPPER_ARM].position) -
                     TIGHTEST_FOLD * replicant->physique.rig.arms[side].length;
    clearance.of[RW_SELF_CLEARANCE] = rw_min(clearance.of[RW_SELF_CLEARANCE], unfolded);
    const rw_grip *grip = &replicant->grips[side];
    if (grip->load != NULL) {
        rw_pose wrist = arm[RW_HAND];
        rw_load_contacts(replicant, side, rw_compose(replicant->base, wrist), RW_AMPLE_CLEARANCE,
                         RW_LAYERS_ALL, rw_note_least_gap, &clearance.of[RW_LOAD_CLEARANCE]);
        // Grown, since a route lets the hand itself brush the body, but not the load.
        rw_bounds bounds =
            rw_bounds_grow(rw_body_bounds(grip->load, rw_pose_at((rw_vec3){0})), 0.02f);

        rw_shape box = rw_shape_placed(rw_compose(wrist, grip->offset), rw_box_filling(bounds));
        clearance.of[RW_SELF_CLEARANCE] =
            rw_min(clearance.of[RW_SELF_CLEARANCE], clearance_from_self(replicant, &posture, &box));
    }
    return clearance;
}
