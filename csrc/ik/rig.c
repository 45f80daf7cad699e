#include "ik/rig.h"

#include "ik/turns.h"

// A spine bone under this fraction of the spine has no direction worth aiming.
#define SHORTEST_LINK 1e-4f

// The share of the neck's length that it can lose by bending.
#define NECK_GIVE 0.25f

// A limb with equal bones must not fold to a point, where it would have no direction.
#define LEAST_SPAN 1e-4f

static rw_ik_link make_link(const rw_skeleton *skeleton, const rw_ik_spine *spine, int bone) {
    const rw_vec3 *joints = skeleton->joints;
    rw_vec3 span = rw_sub(joints[bone + 1], joints[bone]);
    float along = rw_distance(joints[bone], joints[RW_BONE_SPINE]) / spine->rest;
    rw_ik_link link = {.bone = bone,
                       .length = rw_length(span),
                       .direction = rw_normalize_or(span, spine->direction),
                       .bow = 4.0f * along * (1.0f - along),
                       .roll = 1.0f};
    if (bone == RW_BONE_NECK) {
        link.from_head = 1.0f;
    } else if (bone == RW_BONE_UPPER_CHEST) {
        // At the chest's own joint it stands in for the chest.
        link.from_head = rw_bone_length(skeleton, RW_BONE_CHEST) > 0.0f ? 0.5f : 0.0f;
    } else {
        link.roll = bone == RW_BONE_CHEST ? 0.7f : 0.0f;
    }
    return link;
}

static void prepare_spine(const rw_skeleton *skeleton, rw_ik_spine *spine) {
    const rw_vec3 *joints = skeleton->joints;
    rw_vec3 span = rw_sub(joints[RW_BONE_HEAD], joints[RW_BONE_SPINE]);
    float back = rw_distance(joints[RW_BONE_NECK], joints[RW_BONE_SPINE]);
    float neck = rw_bone_length(skeleton, RW_BONE_NECK);
    spine->direction = rw_normalize_or(span, rw_v3(0, 0, 1));
    spine->rest = rw_length(span);
    spine->shortest = rw_min(back + (1.0f - NECK_GIVE) * neck, spine->rest);
    spine->longest = back + neck;
    for (int bone = RW_BONE_SPINE; bone < RW_BONE_HEAD; bone++) {
        rw_ik_link link = make_link(skeleton, spine, bone);
        spine->straight += link.length;
        if (link.length > SHORTEST_LINK * spine->rest) {
            spine->links[spine->link_count++] = link;
        }
    }
}

// In the T-pose the middle joint would go towards `bend`, if the limb were bent.
static rw_ik_limb make_limb(const rw_skeleton *skeleton, int upper, rw_vec3 bend) {
    rw_ik_limb limb = {.upper = rw_bone_length(skeleton, upper),
                       .lower = rw_bone_length(skeleton, upper + 1)};
    limb.length = limb.upper + limb.lower;
    limb.folded = rw_max(fabsf(limb.upper - limb.lower), LEAST_SPAN * limb.length);
    for (int i = 0; i < 2; i++) {
        rw_vec3 span = rw_sub(skeleton->joints[upper + i + 1], skeleton->joints[upper + i]);
        rw_vec3 axis = rw_normalize_or(span, rw_v3(0, 0, -1));
        rw_vec3 across = rw_ik_across(bend, axis);
        limb.from_rest[i] =
            rw_quat_inverse(rw_quat_from_axes((rw_axes){axis, across, rw_cross(axis, across)}));
        limb.lower_axis = axis;
    }
    return limb;
}

static rw_ik_clavicle make_clavicle(const rw_skeleton *skeleton, int side) {
    int shoulder = rw_bone_of(side, RW_SHOULDER);
    float sign = rw_side_sign(side);
    rw_vec3 span = rw_sub(skeleton->joints[shoulder + 1], skeleton->joints[shoulder]);
    rw_vec3 out = rw_normalize_or(span, rw_v3(0, sign, 0));
    rw_vec3 front = rw_ik_across(rw_v3(1, 0, 0), out);
    return (rw_ik_clavicle){span, front, rw_scale(rw_cross(front, out), sign)};
}

void rw_ik_prepare(rw_ik_rig *rig, const rw_skeleton *skeleton, float scale) {
    rw_ik_rig made = {.scale = scale};
    rw_vec3 *joints = made.skeleton.joints;
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        joints[bone] = rw_scale(skeleton->joints[bone], scale);
    }
    made.trunk_length = rw_distance(joints[RW_BONE_HEAD], joints[RW_BONE_HIPS]);
    prepare_spine(&made.skeleton, &made.spine);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        made.clavicles[side] = make_clavicle(&made.skeleton, side);
        made.arms[side] =
            make_limb(&made.skeleton, rw_bone_of(side, RW_UPPER_ARM), rw_v3(-1, 0, 0));
        made.legs[side] = make_limb(&made.skeleton, rw_bone_of(side, RW_UPPER_LEG), rw_v3(1, 0, 0));
    }
    *rig = made;
}
