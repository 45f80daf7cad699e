#include "replicant/proportions.h"

#include "replicant/avatar.h"

// At the reference height.
static rw_capsule_spec usual_capsule(int part) {
    static const rw_capsule_spec trunk[RW_PART_FIRST_SIDED] = {
        {{0.01f, 0, 0.05f}, {0.01f, 0, 0.085f}, 0.095f},
        {{0, -0.05f, 0.115f}, {0, 0.05f, 0.115f}, 0.12f},
        {{0, -0.04f, 0.08f}, {0, 0.04f, 0.08f}, 0.11f},
        {{0, -0.055f, 0}, {0, 0.055f, 0}, 0.11f}};
    static const rw_capsule_spec left[RW_SIDE_PART_COUNT] = {
        {{0, 0, 0}, {0, 0.14f, 0}, 0.052f},
        {{0, 0.02f, 0}, {0, 0.31f, 0}, 0.043f},
        {{0, 0, 0}, {0, 0.25f, 0}, 0.034f},
        {{0, 0.03f, 0}, {0, 0.09f, 0}, 0.035f},
        {{0, 0, 0}, {0, 0, -0.39f}, 0.07f},
        {{0, 0, 0}, {0, 0, -0.39f}, 0.05f},
        {{-0.03f, 0, -0.04f}, {0.14f, 0, -0.04f}, 0.04f}};
    if (part < RW_PART_FIRST_SIDED) {
        return trunk[part];
    }
    int sided = part - RW_PART_FIRST_SIDED;
    rw_capsule_spec spec = left[sided % RW_SIDE_PART_COUNT];
    spec.from.y *= rw_side_sign(sided / RW_SIDE_PART_COUNT);
    spec.to.y *= rw_side_sign(sided / RW_SIDE_PART_COUNT);
    return spec;
}

static rw_shape shape_of(rw_capsule_spec spec, float length, float girth) {
    return rw_capsule(rw_scale(spec.from, length), rw_scale(spec.to, length), spec.radius * girth);
}

// A part that has no skin to be fitted to is the usual one, stretched along its bone.
static rw_shape avatars_shape(const rw_physique *physique, const rw_skeleton *usual, int part) {
    const rw_avatar *avatar = physique->avatar;
    if (avatar->capsules[part].radius > 0.0f) {
        return shape_of(avatar->capsules[part], 1.0f, 1.0f);
    }
    int side = rw_part_arm(part), bone = rw_part_bone(part);
    if (side >= 0 && part == rw_part_of(side, RW_HAND)) {
        return shape_of(usual_capsule(part), avatar->hand_scales[side], avatar->hand_scales[side]);
    }
    float length = part < RW_PART_FIRST_SIDED
                       ? physique->scale
                       : rw_bone_length(&avatar->skeleton, bone) / rw_bone_length(usual, bone);
    return shape_of(usual_capsule(part), length, physique->scale);
}

// In the T-pose.
static rw_bounds bounds_of(const rw_skeleton *skeleton, const rw_shape *shapes, int part) {
    rw_shape shape =
        rw_shape_placed(rw_pose_at(skeleton->joints[rw_part_bone(part)]), shapes[part]);
    return rw_shape_bounds(&shape);
}

// In metres. `hang` is how far outside its shoulder a hand must be to clear the hips.
static rw_proportions measure(const rw_skeleton *skeleton, const rw_shape *shapes) {
    const rw_vec3 *joints = skeleton->joints, hips = joints[RW_BONE_HIPS];
    int arm = rw_bone_of(RW_LEFT, RW_UPPER_ARM), leg = rw_bone_of(RW_LEFT, RW_UPPER_LEG);
    rw_vec3 ankle = joints[rw_bone_of(RW_LEFT, RW_FOOT)];
    rw_bounds pelvis = bounds_of(skeleton, shapes, RW_PART_HIPS);
    rw_bounds trunk = rw_bounds_union(bounds_of(skeleton, shapes, RW_PART_CHEST),
                                      bounds_of(skeleton, shapes, RW_PART_ABDOMEN));
    float hand = shapes[rw_part_of(RW_LEFT, RW_HAND)].half.x;
    float thigh = shapes[rw_part_of(RW_LEFT, RW_UPPER_LEG)].half.x;
    float shoulder = joints[arm].y + shapes[rw_part_of(RW_LEFT, RW_UPPER_ARM)].half.x;
    float flank = rw_max(pelvis.high.y, joints[leg].y + thigh) + hand;
    return (rw_proportions){
        .arm = rw_limb_length(skeleton, arm),
        .hand = hand,
        .span = joints[rw_bone_of(RW_LEFT, RW_HAND)].y - joints[rw_bone_of(RW_RIGHT, RW_HAND)].y,
        .leg = hips.z,
        .width = rw_max(rw_max(shoulder, trunk.high.y), flank),
        .belly = trunk.high.x - rw_max(joints[RW_BONE_SPINE].x, joints[RW_BONE_UPPER_CHEST].x),
        .seat = hips.z - joints[leg].z + thigh,
        .back = hips.x - rw_min(pelvis.low.x, trunk.low.x),
        .thigh = thigh,
        .stance = rw_max(joints[leg].y, thigh),
        .foot = bounds_of(skeleton, shapes, rw_part_of(RW_LEFT, RW_FOOT)).high.x - ankle.x,
        .ankle = ankle.z,
        .hang = flank - joints[arm].y};
}

static void fit_to_avatar(rw_physique *physique) {
    rw_skeleton skeleton = rw_skeleton_default(RW_REFERENCE_HEIGHT);
    physique->skeleton = physique->avatar->skeleton;
    physique->scale = physique->skeleton.joints[RW_BONE_HEAD].z / skeleton.joints[RW_BONE_HEAD].z;
    physique->stature = RW_REFERENCE_HEIGHT * physique->scale;
    rw_shape shapes[RW_PERSON_PART_COUNT];
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        shapes[part] = shape_of(usual_capsule(part), 1.0f, 1.0f);
        physique->shapes[part] = avatars_shape(physique, &skeleton, part);
    }
    rw_proportions own = measure(&physique->skeleton, physique->shapes);
    rw_proportions usual = measure(&skeleton, shapes);
    physique->sizes = (rw_proportions){own.arm / usual.arm,
                                       own.hand / usual.hand,
                                       own.span / usual.span,
                                       own.leg / usual.leg,
                                       own.width / usual.width,
                                       own.belly / usual.belly,
                                       own.seat / usual.seat,
                                       own.back / usual.back,
                                       own.thigh / usual.thigh,
                                       own.stance / usual.stance,
                                       own.foot / usual.foot,
                                       own.ankle / usual.ankle,
                                       rw_max(own.hang - usual.hang * physique->scale, 0.0f)};
}

static void fit_to_height(rw_physique *physique) {
    float scale = physique->def.height / RW_REFERENCE_HEIGHT;
    physique->skeleton = rw_skeleton_default(physique->def.height);
    physique->scale = scale;
    physique->stature = physique->def.height;
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        physique->shapes[part] = shape_of(usual_capsule(part), scale, scale);
    }
    physique->sizes = (rw_proportions){scale, scale, scale, scale, scale, scale, scale,
                                       scale, scale, scale, scale, scale, 0.0f};
}

void rw_proportion_person(rw_physique *physique) {
    (physique->avatar != NULL ? fit_to_avatar : fit_to_height)(physique);
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        physique->shape_parts[physique->shape_count++] = (rw_part)part;
    }
}
