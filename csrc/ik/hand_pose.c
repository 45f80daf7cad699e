// From fingers' angles to joints, and the shapes that have names.
#include "ik/hand_parts.h"

#include "ik/turns.h"

// The furthest that a thumb's last bone is rolled, in radians. More would wring its skin.
#define MOST_ROLL 0.7f

static const float shapes[RW_HAND_SHAPE_COUNT][RW_FINGER_COUNT][RW_FINGER_ANGLES] = {
    [RW_HAND_SHAPE_REST] = {{0.05f, 0.3f, 0.4f, 0.2f},
                            {0.04f, 0.35f, 0.5f, 0.25f},
                            {-0.03f, 0.38f, 0.62f, 0.3f},
                            {-0.09f, 0.38f, 0.7f, 0.33f},
                            {-0.2f, 0.33f, 0.7f, 0.35f}},
    [RW_HAND_SHAPE_FLAT] = {{-0.4f, 0.1f, 0.15f, 0}, {0.06f}, {0}, {-0.07f}, {-0.2f}},
    [RW_HAND_SHAPE_PINCH] = {{0.4f, 0.68f, 0.15f, 0.2f},
                             {0.1f, 0.88f, 0.8f, 0.4f},
                             {-0.03f, 0.5f, 0.65f, 0.3f},
                             {-0.09f, 0.42f, 0.7f, 0.33f},
                             {-0.2f, 0.35f, 0.7f, 0.35f}},
    [RW_HAND_SHAPE_POINT] = {{0.5f, 0.5f, 0.65f, 0.75f},
                             {0.02f, 0.1f, 0.05f, 0.02f},
                             {-0.03f, 1.35f, 1.75f, 0.95f},
                             {-0.09f, 1.45f, 1.72f, 0.95f},
                             {-0.2f, 1.5f, 1.6f, 0.95f}},
    [RW_HAND_SHAPE_FIST] = {{0.5f, 0.5f, 0.65f, 0.75f},
                            {0.02f, 1.3f, 1.8f, 0.95f},
                            {-0.03f, 1.35f, 1.75f, 0.95f},
                            {-0.09f, 1.45f, 1.72f, 0.95f},
                            {-0.2f, 1.5f, 1.6f, 0.95f}},
    [RW_HAND_SHAPE_HOLD] = {{0.95f, 0.45f, 0.05f, 0.25f},
                            {0.0f, 0.75f, 0.6f, 0.35f},
                            {-0.05f, 0.65f, 0.7f, 0.4f},
                            {-0.12f, 0.6f, 0.65f, 0.4f},
                            {-0.25f, 0.5f, 0.55f, 0.35f}}};

const float *rw_finger_rest(int finger) {
    return shapes[RW_HAND_SHAPE_REST][finger];
}

void rw_hand_shape_angles(rw_hand_shape shape, float fingers[][RW_FINGER_ANGLES]) {
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            fingers[finger][angle] = shapes[shape][finger][angle] - rw_finger_rest(finger)[angle];
        }
    }
}

void rw_hand_curl(float trigger, float squeeze, float fingers[][RW_FINGER_ANGLES]) {
    trigger = rw_ik_saturate(trigger);
    squeeze = rw_ik_saturate(squeeze);
    float weights[RW_HAND_SHAPE_COUNT] = {[RW_HAND_SHAPE_PINCH] = trigger * (1.0f - squeeze),
                                          [RW_HAND_SHAPE_POINT] = (1.0f - trigger) * squeeze,
                                          [RW_HAND_SHAPE_FIST] = trigger * squeeze};
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            float sum = 0.0f, rest = rw_finger_rest(finger)[angle];
            for (int shape = 0; shape < RW_HAND_SHAPE_COUNT; shape++) {
                sum += weights[shape] * (shapes[shape][finger][angle] - rest);
            }
            fingers[finger][angle] = sum;
        }
    }
}

void rw_hand_limits(const rw_hand_rig *rig, float least[][RW_FINGER_ANGLES],
                    float most[][RW_FINGER_ANGLES]) {
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
            float rest = rw_finger_rest(finger)[angle];
            least[finger][angle] = rig->fingers[finger].least[angle] - rest;
            most[finger][angle] = rig->fingers[finger].most[angle] - rest;
        }
    }
}

// The outer fingers are rolled, so that they gather as they close. The thumb's axis slants across
// the palm: spreading about it also turns the pad towards the fingers, which is opposition.
rw_axes rw_finger_mount(int finger) {
    static const rw_vec3 backs[RW_FINGER_COUNT] = {
        {0.67f, -0.64f, 0.37f}, {0.07f, 0, 1}, {0, 0, 1}, {-0.09f, 0, 1}, {-0.27f, 0, 1}};
    rw_vec3 back = rw_normalize_or(backs[finger], rw_unit_axis(2));
    rw_vec3 along =
        rw_ik_across(finger == RW_THUMB ? rw_v3(0.74f, 0.61f, -0.28f) : rw_unit_axis(1), back);
    return (rw_axes){rw_cross(along, back), along, back};
}

void rw_finger_pose(const rw_finger_rig *rig, const rw_axes *mount,
                    const float angles[RW_FINGER_ANGLES], rw_finger_chain *chain) {
    float sine = rw_sin(angles[0]), cosine = rw_cos(angles[0]), bend = 0.0f;
    rw_vec3 along = rw_add_scaled(rw_scale(mount->y, cosine), mount->x, sine);
    chain->hinge = rw_add_scaled(rw_scale(mount->x, cosine), mount->y, -sine);
    chain->points[0] = rig->knuckle;
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        bend += angles[1 + bone];
        chain->directions[bone] =
            rw_add_scaled(rw_scale(along, rw_cos(bend)), mount->z, -rw_sin(bend));
        chain->points[bone + 1] =
            rw_add_scaled(chain->points[bone], chain->directions[bone], rig->lengths[bone]);
    }
}

// A joint with OpenXR's axes, on the rig's own side.
static rw_pose joint_at(int side, rw_vec3 position, rw_vec3 along, rw_vec3 back) {
    rw_vec3 y = rw_mirror(back, side), z = rw_negate(rw_mirror(along, side));
    return rw_make_pose(rw_mirror(position, side),
                        rw_quat_from_axes((rw_axes){rw_cross(y, z), y, z}));
}

static void place_finger(const rw_hand_rig *rig, int finger, const float from_rest[],
                         rw_pose joints[RW_HAND_JOINT_COUNT]) {
    const rw_finger_rig *measured = &rig->fingers[finger];
    float angles[RW_FINGER_ANGLES];
    for (int angle = 0; angle < RW_FINGER_ANGLES; angle++) {
        angles[angle] = rw_clamp(rw_finger_rest(finger)[angle] + from_rest[angle],
                                 measured->least[angle], measured->most[angle]);
    }
    rw_axes mount = rw_finger_mount(finger);
    rw_finger_chain chain;
    rw_finger_pose(measured, &mount, angles, &chain);
    rw_pose *joint = &joints[rw_knuckle_joint(finger)];
    if (finger != RW_THUMB) {
        rw_vec3 along = rw_normalize_or(rw_sub(measured->knuckle, measured->root), mount.y);
        joint[-1] = joint_at(rig->side, measured->root, along, rw_ik_across(mount.z, along));
    }
    for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
        rw_vec3 along = chain.directions[bone];
        joint[bone] = joint_at(rig->side, chain.points[bone], along, rw_cross(chain.hinge, along));
    }
    joint[RW_FINGER_BONES] = rw_make_pose(rw_mirror(chain.points[RW_FINGER_BONES], rig->side),
                                          joint[RW_FINGER_BONES - 1].rotation);
}

void rw_hand_place_joints(const rw_hand_rig *rig, rw_pose wrist, const rw_finger_angles *fingers,
                          rw_pose joints[RW_HAND_JOINT_COUNT]) {
    joints[RW_HAND_JOINT_WRIST] =
        joint_at(rig->side, (rw_vec3){0}, rw_unit_axis(1), rw_unit_axis(2));
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        place_finger(rig, finger, fingers->values[finger], joints);
    }
    const rw_pose *middle = &joints[rw_knuckle_joint(RW_MIDDLE_FINGER)];
    joints[RW_HAND_JOINT_PALM] =
        rw_make_pose(rw_lerp(middle[-1].position, middle->position, 0.5f), middle[-1].rotation);
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        joints[joint] = rw_compose(wrist, joints[joint]);
    }
}

void rw_hand_roll_thumb(const rw_pose tracked[RW_HAND_JOINT_COUNT],
                        rw_pose joints[RW_HAND_JOINT_COUNT]) {
    int base = rw_knuckle_joint(RW_THUMB), last = base + RW_FINGER_BONES - 1;
    if (rw_quat_dot(tracked[last].rotation, tracked[last].rotation) == 0.0f) {
        return;
    }
    rw_vec3 nail = rw_quat_axes(rw_quat_normalize(tracked[last].rotation)).y;
    nail = rw_unrotate(joints[last].rotation, nail);
    float roll = rw_clamp(rw_atan2(-nail.x, nail.y), -MOST_ROLL, MOST_ROLL);
    // The base takes the least, to spare the web beside the index finger.
    for (int joint = base; joint <= rw_tip_joint(RW_THUMB); joint++) {
        float share = rw_min((float)(joint - base + 1) / RW_FINGER_BONES, 1.0f);
        joints[joint].rotation =
            rw_quat_multiply(joints[joint].rotation, rw_quat_from_heading(share * roll));
    }
}
