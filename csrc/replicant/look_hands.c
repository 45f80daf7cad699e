#include "replicant/look_hands.h"

#include "replicant/fingers.h"
#include "replicant/look_parts.h"

// Of each finger's bones, at the reference height. A thumb's first is the ball of the thumb.
static const float radii[RW_FINGER_COUNT][RW_FINGER_BONES] = {{0.017f, 0.0118f, 0.0104f},
                                                              {0.0104f, 0.0093f, 0.0083f},
                                                              {0.0106f, 0.0095f, 0.0085f},
                                                              {0.01f, 0.0089f, 0.008f},
                                                              {0.0091f, 0.0081f, 0.0073f}};

float rw_finger_radius(int finger, int bone) {
    return radii[finger][bone];
}

// A tracked pinch leaves the tips' joints a few millimetres apart, so they lie this many radii
// beyond the middle of the finger's rounded end.
#define TIP_DEPTH 0.55f

// The cosine of half a bend of 0.42 rad, which is more than a resting finger's last.
#define NEARLY_STRAIGHT 0.978f

typedef struct sketch {
    rw_draw_list *list;
    rw_id id;
    uint8_t part;
    rw_color skin;
    float scale;
    rw_pose joints[RW_HAND_JOINT_COUNT];
} sketch;

static void add(const sketch *hand, rw_shape shape, rw_color color) {
    rw_draw_item *item = &hand->list->items[hand->list->count++];
    rw_draw_item_start(item, shape, hand->id, color);
    item->part = hand->part;
}

// A capsule from a joint to a point along its Z. The radius is at the reference height.
static void add_rod(const sketch *hand, rw_pose start, rw_vec3 end, float radius) {
    radius *= hand->scale;
    rw_vec3 half = {radius, radius, 0.5f * rw_distance(start.position, end) + radius};
    rw_pose middle = {rw_lerp(start.position, end, 0.5f), start.rotation};
    add(hand, rw_primitive(RW_SHAPE_CAPSULE, half, middle), hand->skin);
}

static void add_bone(const sketch *hand, int joint, float radius) {
    add_rod(hand, hand->joints[joint], hand->joints[joint + 1].position, radius);
}

static void add_metacarpal(const sketch *hand, int finger) {
    add_bone(hand, rw_knuckle_joint(finger) - 1, 1.22f * radii[finger][0]);
}

// In a joint's frame, at the reference height.
static void add_ellipsoid(const sketch *hand, int joint, rw_vec3 centre, rw_vec3 half,
                          rw_color color) {
    rw_shape shape = {RW_SHAPE_SPHERE, rw_scale(half, hand->scale),
                      .pose = rw_pose_at(rw_scale(centre, hand->scale))};
    add(hand, rw_shape_placed(hand->joints[joint], shape), color);
}

// A mound, with the outer metacarpals for its edges.
static void add_palm(const sketch *hand, int side) {
    add_ellipsoid(hand, RW_HAND_JOINT_WRIST, rw_v3(-0.003f * rw_side_sign(side), -0.005f, -0.046f),
                  rw_v3(0.04f, 0.021f, 0.063f), hand->skin);
    add_metacarpal(hand, RW_INDEX_FINGER);
    add_metacarpal(hand, RW_LITTLE_FINGER);
}

// Unless it is seen close up, a last joint that is nearly straight is left out.
static void add_finger(const sketch *hand, int finger, bool close_up) {
    int knuckle = rw_knuckle_joint(finger), tip = rw_tip_joint(finger);
    const float *radius = radii[finger];
    add_bone(hand, knuckle, radius[0]);
    rw_pose middle = hand->joints[knuckle + 1], last = hand->joints[knuckle + 2];
    rw_vec3 end = rw_transform(hand->joints[tip], rw_v3(0, 0, TIP_DEPTH * radius[2] * hand->scale));
    if (close_up || fabsf(rw_quat_dot(middle.rotation, last.rotation)) < NEARLY_STRAIGHT) {
        add_bone(hand, knuckle + 1, radius[1]);
        add_rod(hand, last, end, radius[2]);
    } else {
        // The two bones' mean rotation is along the rod, to within a millimetre.
        middle.rotation = rw_quat_blend(middle.rotation, last.rotation, 0.45f);
        add_rod(hand, middle, end, 0.5f * (radius[1] + radius[2]));
    }
}

// The other knuckles, the web beside the thumb, and nails.
static void add_details(const sketch *hand) {
    rw_color nail = rw_nail_color(hand->skin);
    add_metacarpal(hand, RW_MIDDLE_FINGER);
    add_metacarpal(hand, RW_RING_FINGER);
    const rw_pose *index = &hand->joints[rw_knuckle_joint(RW_INDEX_FINGER)];
    rw_vec3 thumb = hand->joints[rw_knuckle_joint(RW_THUMB) + 1].position;
    rw_vec3 palm = rw_lerp(index[-1].position, index->position, 0.6f);
    add(hand, rw_capsule(thumb, palm, 0.0115f * hand->scale), hand->skin);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        float radius = radii[finger][RW_FINGER_BONES - 1];
        add_ellipsoid(hand, rw_tip_joint(finger),
                      rw_scale(rw_v3(0, 0.62f, TIP_DEPTH + 0.2f), radius),
                      rw_scale(rw_v3(0.7f, 0.45f, 0.95f), radius), nail);
    }
}

void rw_replicant_draw_hand(const rw_replicant *replicant, int side, rw_color skin, bool close_up,
                            rw_draw_list *list) {
    sketch hand = {.list = list,
                   .id = replicant->id,
                   .part = (uint8_t)(1 + rw_part_of(side, RW_HAND)),
                   .skin = skin,
                   .scale = replicant->physique.scale};
    rw_replicant_hand_joints(replicant, side, hand.joints);
    add_palm(&hand, side);
    for (int finger = 0; finger < RW_FINGER_COUNT; finger++) {
        add_finger(&hand, finger, close_up);
    }
    if (close_up) {
        add_details(&hand);
    }
}
