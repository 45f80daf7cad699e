// A hand's measurements: the default ones, and those read from a rig's resting joints.
#include "ik/hand_parts.h"

#include "base/check.h"

// From the shoulder's joint to the wrist, at the reference height.
#define REFERENCE_ARM 0.58f

#define SHORTEST_BONE 1e-5f

// An adult's hand, 0.19 m long. The limits are a little past what tracked hands reach.
static const rw_finger_rig default_fingers[RW_FINGER_COUNT] = {
    {.knuckle = {0.025f, 0.034f, -0.018f},
     .lengths = {0.036f, 0.033f, 0.025f},
     .least = {-0.75f, -0.45f, -0.25f, -0.5f},
     .most = {0.95f, 1.05f, 1.25f, 1.4f}},
    {.root = {0.017f, 0.036f, -0.007f},
     .knuckle = {0.024f, 0.094f, -0.006f},
     .lengths = {0.04f, 0.024f, 0.022f},
     .least = {-0.55f, -0.5f, -0.1f, -0.3f},
     .most = {0.55f, 1.65f, 1.95f, 1.4f}},
    {.root = {0.003f, 0.036f, -0.006f},
     .knuckle = {0.003f, 0.095f, -0.002f},
     .lengths = {0.044f, 0.028f, 0.024f},
     .least = {-0.5f, -0.5f, -0.1f, -0.3f},
     .most = {0.5f, 1.65f, 1.95f, 1.4f}},
    {.root = {-0.01f, 0.034f, -0.006f},
     .knuckle = {-0.017f, 0.089f, -0.005f},
     .lengths = {0.04f, 0.027f, 0.023f},
     .least = {-0.55f, -0.5f, -0.1f, -0.3f},
     .most = {0.45f, 1.7f, 1.95f, 1.4f}},
    {.root = {-0.021f, 0.032f, -0.008f},
     .knuckle = {-0.034f, 0.079f, -0.012f},
     .lengths = {0.032f, 0.02f, 0.021f},
     .least = {-0.9f, -0.5f, -0.1f, -0.3f},
     .most = {0.45f, 1.75f, 1.95f, 1.4f}}};

const char *rw_hand_joint_name(int joint) {
#define FINGER(name)                                                                               \
    name "_metacarpal", name "_proximal", name "_intermediate", name "_distal", name "_tip"
    static const char *const names[RW_HAND_JOINT_COUNT] = {
        "palm",      "wrist",         "thumb_metacarpal", "thumb_proximal", "thumb_distal",
        "thumb_tip", FINGER("index"), FINGER("middle"),   FINGER("ring"),   FINGER("little")};
#undef FINGER
    return names[joint];
}

static rw_hand_rig usual_rig(int side, float scale) {
    rw_hand_rig rig = {.side = side, .scale = scale};
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        rw_finger_rig *scaled = &rig.fingers[finger];
        *scaled = default_fingers[finger];
        scaled->root = rw_scale(scaled->root, scale);
        scaled->knuckle = rw_scale(scaled->knuckle, scale);
        for (int bone = 0; bone < RW_FINGER_BONES; bone++) {
            scaled->lengths[bone] *= scale;
        }
    }
    return rig;
}

rw_hand_rig rw_hand_rig_of(const rw_skeleton *skeleton, int side) {
    float arm = rw_limb_length(skeleton, rw_bone_of(side, RW_UPPER_ARM));
    return usual_rig(side, arm / REFERENCE_ARM);
}

// A rig's joints as a left hand's.
typedef struct survey {
    const char *side;
    rw_vec3 joints[RW_HAND_JOINT_COUNT];
    const bool *given;
} survey;

static bool has_finger(const survey *hand, int finger) {
    return hand->given[rw_knuckle_joint(finger)];
}

static bool check_finger(const survey *hand, int finger, rw_error *error) {
    int knuckle = rw_knuckle_joint(finger), before = RW_HAND_JOINT_WRIST;
    for (int joint = finger == RW_THUMB ? knuckle : knuckle - 1; joint <= rw_tip_joint(finger);
         joint++) {
        if (!hand->given[joint]) {
            continue;
        }
        const char *name = rw_hand_joint_name(joint);
        if (!has_finger(hand, finger)) {
            return RW_FAIL(error, RW_ERROR_INVALID, "%s_%s needs %s_%s, where that finger starts",
                           hand->side, name, hand->side, rw_hand_joint_name(knuckle));
        }
        if (!rw_check_position(hand->joints[joint], name, error)) {
            return false;
        }
        // Some rigs start their metacarpals at the wrist itself.
        if (joint >= knuckle &&
            rw_distance(hand->joints[before], hand->joints[joint]) < SHORTEST_BONE) {
            return RW_FAIL(error, RW_ERROR_INVALID, "%s_%s must be apart from the %s joint",
                           hand->side, name, rw_hand_joint_name(before));
        }
        before = joint >= knuckle ? joint : before;
    }
    return true;
}

// Turns the hand so that its palm lies as the default one's does. The outermost knuckles give the
// palm; the thumb's base, which rigs disagree on, is used only for want of two of them.
static bool level_palm(survey *hand, rw_error *error) {
    int first = -1, last = -1;
    for (int finger = RW_INDEX_FINGER; finger < RW_FINGER_COUNT; finger++) {
        first = first < 0 && has_finger(hand, finger) ? finger : first;
        last = has_finger(hand, finger) ? finger : last;
    }
    first = first == last && has_finger(hand, RW_THUMB) ? RW_THUMB : first;
    last = last < 0 ? first : last;
    rw_vec3 inner = hand->joints[rw_knuckle_joint(first)], along = rw_unit_axis(1);
    rw_quat turn, given, level;
    if (first == last) {
        turn = rw_quat_between(rw_normalize_or(inner, along),
                               rw_normalize_or(default_fingers[first].knuckle, along));
    } else if (rw_palm_frame(inner, hand->joints[rw_knuckle_joint(last)], &given) &&
               rw_palm_frame(default_fingers[first].knuckle, default_fingers[last].knuckle,
                             &level)) {
        turn = rw_quat_multiply(level, rw_quat_inverse(given));
    } else {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "%s_%s and %s_%s are in line with the wrist, so the palm has no width",
                       hand->side, rw_hand_joint_name(rw_knuckle_joint(first)), hand->side,
                       rw_hand_joint_name(rw_knuckle_joint(last)));
    }
    for (int joint = 0; joint < RW_HAND_JOINT_COUNT; joint++) {
        hand->joints[joint] = rw_rotate(turn, hand->joints[joint]);
    }
    return true;
}

// How far its knuckles are from the wrist, over how far the default hand's are. Zero for none.
static float palm_scale(const survey *hand) {
    float given = 0.0f, usual = 0.0f;
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        if (has_finger(hand, finger)) {
            given += rw_length(hand->joints[rw_knuckle_joint(finger)]);
            usual += rw_length(default_fingers[finger].knuckle);
        }
    }
    return usual > 0.0f ? given / usual : 0.0f;
}

// `rig` starts as the default finger. A joint that is missing is locked straight, and lies along
// the bone that spans it; bones past the last given joint are in proportion to the one before.
static void measure_finger(const survey *hand, int finger, rw_finger_rig *rig) {
    int knuckle = rw_knuckle_joint(finger), start = 0;
    rig->knuckle = hand->joints[knuckle];
    if (finger != RW_THUMB && hand->given[knuckle - 1]) {
        rig->root = hand->joints[knuckle - 1];
    }
    float usual = 0.0f, ratio = 1.0f;
    for (int end = 1; end <= RW_FINGER_BONES; end++) {
        usual += rig->lengths[end - 1];
        if (hand->given[knuckle + end]) {
            ratio = rw_distance(hand->joints[knuckle + start], hand->joints[knuckle + end]) / usual;
            usual = 0.0f;
        } else if (end < RW_FINGER_BONES) {
            rig->least[1 + end] = rig->most[1 + end] = 0.0f;
            continue;
        }
        for (; start < end; start++) {
            rig->lengths[start] *= ratio;
        }
    }
}

bool rw_hand_rig_from_joints(rw_hand_rig *rig, const rw_skeleton *skeleton, int side,
                             const rw_vec3 joints[RW_HAND_JOINT_COUNT],
                             const bool given[RW_HAND_JOINT_COUNT], rw_error *error) {
    survey hand = {.side = side == RW_LEFT ? "left" : "right", .given = given};
    for (int joint = rw_knuckle_joint(RW_THUMB); joint < RW_HAND_JOINT_COUNT; joint++) {
        hand.joints[joint] = given[joint] ? rw_mirror(joints[joint], side) : (rw_vec3){0};
    }
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        if (!check_finger(&hand, finger, error)) {
            return false;
        }
    }
    float scale = palm_scale(&hand);
    if (scale == 0.0f) {
        *rig = rw_hand_rig_of(skeleton, side);
        return true;
    }
    if (!level_palm(&hand, error)) {
        return false;
    }
    *rig = usual_rig(side, scale);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        if (has_finger(&hand, finger)) {
            measure_finger(&hand, finger, &rig->fingers[finger]);
        } else {
            rig->fingers[finger].is_stand_in = true;
        }
    }
    return true;
}
