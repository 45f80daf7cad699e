#include "replicant/rest.h"

#include "replicant/arms.h"
#include "replicant/gait.h"
#include "replicant/rims.h"
#include "replicant/stops.h"

// A hand that would hang lower than this, at the reference height, goes to the knee instead.
#define LOWEST_HAND 0.48f

// Between a carried load and the body, and the other hand's load.
#define CARRYING_GAP 0.03f

// Each swing of the forearm is tried at this many heights.
#define HEIGHT_COUNT (RW_CARRYING_POSES / 3)

static rw_vec3 hanging_wrist(const rw_replicant *walker, rw_vec3 shoulder, int side) {
    const rw_proportions *sizes = &walker->physique.sizes;
    float scale = walker->physique.scale, arm = 0.568f * sizes->arm;
    // As the trunk bends over, the hand stays by the thigh, and so clear of the table in front.
    float forward = 0.03f * scale + rw_gait_arm_swing(walker, side);
    float held_back = rw_clamp(shoulder.x - 0.02f * scale, 0.0f, 0.6f * arm);
    float drop = sqrtf(rw_max(arm * arm - (forward - held_back) * (forward - held_back), 0.0f));
    float raised = rw_max(LOWEST_HAND * sizes->leg - (shoulder.z - drop), 0.0f);
    float outward = rw_side_sign(side) * (0.022f * scale + sizes->hang + 0.3f * raised);
    rw_vec3 wrist =
        rw_add(shoulder, rw_v3(forward - held_back + 0.9f * raised, outward, raised - drop));
    // A wide swing goes outside the hull, so it is cut short by a wall.
    return fabsf(forward) > 0.07f * scale
               ? rw_in_sight_of(walker, rw_v3(shoulder.x, 0.7f * shoulder.y, wrist.z), wrist,
                                0.06f * scale)
               : wrist;
}

static rw_vec3 wrist_on_lap(const rw_replicant *rider, int side) {
    const rw_physique *physique = &rider->physique;
    return rw_add_scaled(physique->seated_hips, rw_v3(0.2f, 0.13f * rw_side_sign(side), 0.085f),
                         physique->scale);
}

// With the elbow at the side and the forearm level, unless the load needs more room than that.
rw_pose rw_carrying_pose(const rw_replicant *replicant, const rw_posture *trunk, int side,
                         int way) {
    const rw_grip *grip = &replicant->grips[side];
    const rw_proportions *sizes = &replicant->physique.sizes;
    float sign = rw_side_sign(side), scale = replicant->physique.scale;
    bool seated = rw_has_wheels(replicant), has_two = replicant->grips[1 - side].load != NULL;
    // The forearm swings in across the body; with two loads it may swing out instead.
    const float swings[] = {0.35f, has_two ? -0.5f : 1.3f, -1.1f};
    float swing = swings[way / HEIGHT_COUNT], raise = 0.09f * (float)(way % HEIGHT_COUNT);
    rw_vec3 forearm = {0.27f * rw_cos(swing) - 0.01f, sign * (0.04f - 0.2f * rw_sin(swing)),
                       raise - (seated ? 0.21f : 0.27f)};
    forearm.x = swing > 0.0f ? rw_max(forearm.x, 0.17f) : forearm.x;
    rw_pose wrist = {
        rw_add_scaled(rw_ik_arm_root(&replicant->physique.rig, side, trunk), forearm, sizes->arm),
        rw_hand_swung_to(side, rw_wrist(replicant, side).rotation, -sign * 1.15f * swing)};
    rw_bounds load = rw_body_bounds(grip->load, rw_compose(wrist, grip->offset));
    float belly = rw_max(trunk->bones[RW_BONE_SPINE].position.x,
                         trunk->bones[RW_BONE_UPPER_CHEST].position.x) +
                  0.125f * sizes->belly;
    float lap = trunk->bones[RW_BONE_HIPS].position.z + (seated ? 0.06f : -0.15f) * scale;
    // What cannot be lifted above a walker's thighs is held out beyond their swing.
    float dangle = rw_max(lap + CARRYING_GAP - load.low.z, 0.0f);
    float lift = seated ? dangle : rw_min(dangle, 0.15f * scale);
    belly += rw_min(dangle - lift, 0.25f * scale);
    float inner = side == RW_LEFT ? load.low.y : -load.high.y;
    if (swing > 0.0f || inner < 0.22f * sizes->width) {
        wrist.position.x += rw_max(belly + CARRYING_GAP - load.low.x, 0.0f);
    }
    wrist.position.z += lift;
    if (has_two && way == 0) {
        wrist.position.y += sign * rw_max(0.5f * CARRYING_GAP - inner, 0.0f);
    }
    return wrist;
}

rw_pose rw_hand_rest(const rw_replicant *replicant, const rw_posture *trunk, int side) {
    rw_vec3 shoulder = rw_ik_arm_root(&replicant->physique.rig, side, trunk);
    rw_pose wrist = {0};
    if (replicant->grips[side].load != NULL) {
        wrist = rw_carrying_pose(replicant, trunk, side, 0);
    } else if (!rw_has_wheels(replicant)) {
        wrist.position = hanging_wrist(replicant, shoulder, side);
    } else if (rw_can_use_arm(replicant, side)) {
        wrist = rw_rim_wrist(replicant, side);
    } else {
        wrist.position = wrist_on_lap(replicant, side);
    }
    wrist.position = rw_within_arms_reach(replicant, trunk, side, wrist.position);
    if (!rw_rotation_is_given(wrist.rotation)) {
        wrist.rotation = rw_hand_free_rotation(replicant, trunk, side, wrist.position);
    }
    return wrist;
}
