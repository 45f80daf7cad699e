// The bare arms: each is one surface, from inside its sleeve to its fingertips.
#include "replicant/look_sculpt.h"

#include "base/memory.h"
#include "replicant/look_hands.h"

// Five points under the palm, from the thumb's side, and five back across the top.
#define ARM_POINTS 10
#define THUMB_SIDE (ARM_POINTS - 1)
#define WRIST ((rw_vec3){0, 0.76f, 1.42f})

// From the wrist.
typedef struct slice {
    float out, drop, front, back, depth, squareness;
} slice;

static rw_loop add_arm_ring(rw_clay *clay, slice it, float girth) {
    girth = rw_arm_girth(girth, WRIST.y + it.out);
    rw_contour contour = {rw_add(WRIST, rw_v3(0, it.out, -it.drop)),
                          rw_unit_axis(1),
                          rw_unit_axis(0),
                          it.front * girth,
                          it.back * girth,
                          it.depth * girth,
                          it.squareness,
                          0.5f};
    rw_loop loop = rw_clay_add_ring(clay, contour, ARM_POINTS);
    for (int i = 0; i < ARM_POINTS; i++) {
        rw_bind_by_place(&clay->points[loop.points[i]]);
    }
    return loop;
}

static void pull_loop(rw_clay *clay, const rw_loop *loop, int bone, float share) {
    for (int i = 0; i < loop->count; i++) {
        rw_clay_pull(&clay->points[loop->points[i]], bone, share);
    }
}

static void add_finger(rw_clay *clay, rw_loop last, int finger, const rw_pose *hand) {
    static const struct {
        int bone;
        float along; // as a fraction of that bone
        int other;   // the bone that it partly follows, counted from that one
        float share, swell;
    } rings[] = {{0, 0.5f, -1, 0.08f, 1.0f},  {0, 0.86f, 1, 0.22f, 0.97f},
                 {1, 0.2f, -1, 0.22f, 1.04f}, {1, 0.88f, 1, 0.35f, 0.95f},
                 {2, 0.42f, -1, 0.0f, 1.04f}, {2, 0.88f, 0, 0.0f, 0.98f},
                 {2, 1.12f, 0, 0.0f, 0.56f}};
    const int count = RW_COUNT_OF(rings);
    for (int i = finger == RW_THUMB ? 1 : 0; i < count; i++) {
        int bone = rings[i].bone, other = bone + rings[i].other;
        const rw_pose *joint = &hand[rw_knuckle_joint(finger) + bone];
        rw_axes axes = rw_quat_axes(joint->rotation);
        float radius = 0.9f * rings[i].swell * rw_finger_radius(finger, bone);

        rw_contour contour = {rw_lerp(joint[0].position, joint[1].position, rings[i].along),
                              rw_negate(axes.z),
                              axes.y,
                              0.92f * radius,
                              radius,
                              radius,
                              .turn = 0.5f};
        rw_loop next = rw_clay_add_ring(clay, contour, 4);
        pull_loop(clay, &next, rw_finger_bone_of(RW_LEFT, finger, bone), 1.0f);
        pull_loop(clay, &next,
                  other < 0 ? rw_bone_of(RW_LEFT, RW_HAND)
                            : rw_finger_bone_of(RW_LEFT, finger, other),
                  rings[i].share);
        rw_clay_graft(clay, last, &next);
        last = next;
    }
    clay->faces[clay->face_count - 5].paint = RW_DYE_NAIL; // the top of the last band but one
    rw_clay_add_face(clay, last.points[0], last.points[1], last.points[2], last.points[3]);
}

// Each two neighbouring fingers share an edge of it.
static rw_loop add_knuckles(rw_clay *clay) {
    static const rw_vec3 webs[] = {{0.038f, 0.094f, -0.007f},
                                   {0.0135f, 0.101f, -0.005f},
                                   {-0.007f, 0.099f, -0.004f},
                                   {-0.026f, 0.091f, -0.009f},
                                   {-0.046f, 0.079f, -0.014f}};
    rw_loop loop = {.count = ARM_POINTS};
    for (int i = 0; i < ARM_POINTS; i++) {
        bool is_top = i >= RW_COUNT_OF(webs);
        int web = is_top ? THUMB_SIDE - i : i;
        rw_vec3 lift = is_top ? rw_v3(0, 0, 0.0145f) : rw_v3(0, 0.001f, -0.0155f);
        loop.points[i] = rw_clay_add_point(clay, rw_add(WRIST, rw_add(webs[web], lift)));
        rw_clay_point *point = &clay->points[loop.points[i]];
        rw_bind_by_place(point);
        rw_clay_pull(point, rw_finger_bone_of(RW_LEFT, web > 0 ? web : 1, 0), 0.28f);
        rw_clay_pull(point, rw_finger_bone_of(RW_LEFT, web < 4 ? web + 1 : 4, 0), 0.22f);
    }
    return loop;
}

void rw_sculpt_arms(rw_clay *clay, const rw_appearance *appearance, const rw_pose *hand) {
    static const slice slices[] = {{-0.43f, 0.002f, 0.042f, 0.042f, 0.041f, 0},
                                   {-0.375f, 0, 0.044f, 0.043f, 0.041f, 0},
                                   {-0.315f, 0, 0.037f, 0.038f, 0.037f, 0},
                                   {-0.27f, 0, 0.034f, 0.038f, 0.037f, 0},
                                   {-0.22f, 0, 0.04f, 0.039f, 0.039f, 0},
                                   {-0.14f, 0, 0.034f, 0.034f, 0.031f, 0},
                                   {-0.06f, 0, 0.027f, 0.027f, 0.021f, 0},
                                   {-0.01f, 0.001f, 0.026f, 0.026f, 0.018f, 0.2f},
                                   {0.016f, 0.006f, 0.036f, 0.035f, 0.02f, 0.4f},
                                   {0.062f, 0.008f, 0.038f, 0.043f, 0.016f, 0.6f}};
    const int count = RW_COUNT_OF(slices), first = appearance->sleeves == RW_SLEEVES_LONG ? 6 : 0;
    int first_point = clay->point_count, first_face = clay->face_count;
    float girth = rw_girths_of(appearance).arms;
    clay->paint = RW_DYE_SKIN;
    rw_loop heel = {0}, palm = add_arm_ring(clay, slices[first], girth);
    rw_clay_cap(clay, &palm, true);
    for (int i = first + 1; i < count; i++) {
        heel = palm;
        palm = add_arm_ring(clay, slices[i], girth);
        rw_clay_join(clay, &heel, &palm, i == count - 1 ? 1U << THUMB_SIDE : 0);
    }
    rw_loop knuckles = add_knuckles(clay);
    rw_clay_join(clay, &palm, &knuckles, 0);
    rw_loop ball = {
        4, {heel.points[THUMB_SIDE], heel.points[0], palm.points[0], palm.points[THUMB_SIDE]}};
    // The ball of the thumb swells under the palm.
    clay->points[heel.points[0]].at.z -= 0.015f;
    clay->points[palm.points[0]].at = rw_add(WRIST, rw_v3(0.018f, 0.066f, -0.03f));
    pull_loop(clay, &ball, rw_finger_bone_of(RW_LEFT, RW_THUMB, 0), 0.3f);
    add_finger(clay, ball, RW_THUMB, hand);
    for (int finger = RW_INDEX_FINGER; finger < RW_FINGER_COUNT; finger++) {
        const int *at = knuckles.points;
        rw_loop root = {
            4, {at[finger - 1], at[finger], at[THUMB_SIDE - finger], at[ARM_POINTS - finger]}};
        add_finger(clay, root, finger, hand);
    }
    rw_clay_smooth(clay, 1);
    rw_mirror_clay(clay, first_point, first_face);
}
