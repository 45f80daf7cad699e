// What the solver says an arm can reach is what the arm then does.
#include "ik/solver.h"
#include "require.h"

enum {
    DIRECTIONS = 2000
};

typedef struct body {
    rw_ik_rig rig;
    rw_ik_options options;
    rw_posture posture;
} body;

// Evenly spread over the sphere.
static rw_vec3 direction_of(int index) {
    float z = 1.0f - (2.0f * (float)index + 1.0f) / DIRECTIONS, around = 2.39996f * (float)index;
    return rw_v3(sqrtf(1.0f - z * z) * cosf(around), sqrtf(1.0f - z * z) * sinf(around), z);
}

// Turned and leaning, so that the chest's frame is not the world's.
static body make_body(const rw_skeleton *skeleton, float shoulders, float multiplier) {
    body made = {.options = rw_ik_default_options()};
    made.options.arm_struggle = (rw_ik_struggle){1.0f, 1.0f};
    made.options.shoulders = shoulders;
    made.options.shoulder_forward = made.options.shoulder_upward = multiplier;
    rw_ik_prepare(&made.rig, skeleton, 0.9f);
    rw_ik_targets targets = {
        .head = rw_ik_at(rw_make_pose(rw_v3(1, 2, 1.1f), rw_quat_from_heading(2.0f)))};
    rw_ik_solve(&made.rig, &targets, &made.options, NULL, &made.posture);
    return made;
}

static float miss(const body *figure, int side, rw_vec3 wrist) {
    rw_ik_targets targets = {0};
    targets.hands[side] = rw_ik_at_point(wrist);
    rw_posture posture = figure->posture;
    rw_ik_solve_arm(&figure->rig, side, &targets, &figure->options, &posture);

    rw_pose arm[RW_IK_ARM_BONES];
    rw_ik_try_arm(&figure->rig, side, targets.hands[side].pose, NULL, &figure->options,
                  &figure->posture, arm);
    for (int bone = 0; bone < RW_IK_ARM_BONES; bone++) {
        REQUIRE(rw_distance(arm[bone].position, posture.bones[rw_bone_of(side, bone)].position) ==
                0.0f);
    }
    return rw_distance(arm[RW_HAND].position, wrist);
}

// Returns the reach.
static float check_direction(const body *figure, int side, rw_vec3 direction) {
    const rw_ik_rig *rig = &figure->rig;
    rw_vec3 root = rw_ik_arm_root(rig, side, &figure->posture);
    float reach = rw_ik_arm_reach(rig, side, direction, &figure->options, &figure->posture);
    REQUIRE(miss(figure, side, rw_add_scaled(root, direction, reach + 0.01f)) > 1e-3f);
    for (int step = 0; step < 20; step++) {
        float distance = 0.005f + 0.05f * (float)step;
        rw_vec3 wrist = rw_add_scaled(root, direction, distance);
        rw_vec3 limited =
            rw_ik_reachable_wrist(rig, side, wrist, &figure->options, &figure->posture);
        float expected = rw_clamp(distance, rig->arms[side].folded, reach);
        REQUIRE(rw_distance(limited, rw_add_scaled(root, direction, expected)) < 1e-4f);
        REQUIRE(miss(figure, side, limited) < 1e-4f);
    }
    return reach;
}

// The arm reaches at least these multiples of its length.
static void check_body(body figure, float everywhere, float somewhere) {
    float longest = 0.0f, length = figure.rig.arms[RW_LEFT].length;
    for (int index = 0; index < DIRECTIONS; index++) {
        float reach = check_direction(&figure, index % RW_SIDE_COUNT, direction_of(index));
        REQUIRE(reach >= everywhere * length);
        longest = rw_max(longest, reach);
    }
    REQUIRE(longest >= somewhere * length);
}

int main(void) {
    rw_skeleton skeleton = rw_skeleton_default(RW_REFERENCE_HEIGHT);
    check_body(make_body(&skeleton, 0.0f, 1.0f), 1.0f, 1.0f);
    check_body(make_body(&skeleton, 1.0f, 1.0f), 0.99f, 1.2f);
    check_body(make_body(&skeleton, 1.0f, 1.5f), 0.99f, 1.3f);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        skeleton.joints[rw_bone_of(side, RW_SHOULDER)] = rw_v3(0.04f, 0, 1.36f);
    }
    check_body(make_body(&skeleton, 1.0f, 1.0f), 0.98f, 1.3f);
    return 0;
}
