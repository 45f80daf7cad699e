// The person in a few ellipsoids and capsules, which are far quicker to draw than a skin.
#include "replicant/look_parts.h"

#include "base/memory.h"
#include "replicant/look_hands.h"

#define MOST_ITEMS (32 + RW_SIDE_COUNT * RW_MOST_HAND_ITEMS)

// On the bone of a part, in the T-pose at the reference height. A capsule runs from `first` to
// `second`. An ellipsoid has no radius: `first` is its centre, `second` its half extents.
typedef struct feature {
    int part;
    rw_dye dye;
    rw_vec3 first, second;
    float radius;
} feature;

static void draw_on(const rw_portrait *of, int bone, feature it, float mirror) {
    const rw_replicant *replicant = of->replicant;
    float scale = replicant->physique.scale;
    rw_vec3 first = rw_scale(rw_v3(it.first.x, it.first.y * mirror, it.first.z), scale);
    rw_vec3 second = rw_scale(rw_v3(it.second.x, it.second.y * mirror, it.second.z), scale);
    rw_shape shape = it.radius > 0.0f
                         ? rw_capsule(first, second, it.radius * scale)
                         : rw_primitive(RW_SHAPE_SPHERE, rw_abs_each(second), rw_pose_at(first));
    rw_portray(of, rw_compose(replicant->base, replicant->posture.bones[bone]), shape, it.dye,
               it.part);
}

static void draw_hair(const rw_portrait *of) {
    static const rw_vec3 shapes[RW_HAIR_STYLE_COUNT][2] = {
        [RW_HAIR_SHORT] = {{-0.002f, 0, 0.098f}, {0.099f, 0.084f, 0.088f}},
        [RW_HAIR_CROPPED] = {{0, 0, 0.095f}, {0.096f, 0.08f, 0.083f}},
        [RW_HAIR_CURLY] = {{-0.01f, 0, 0.108f}, {0.108f, 0.098f, 0.094f}},
        [RW_HAIR_BOB] = {{-0.008f, 0, 0.075f}, {0.102f, 0.094f, 0.112f}},
        [RW_HAIR_BUN] = {{-0.016f, 0, 0.1f}, {0.112f, 0.082f, 0.084f}}};
    int style = of->replicant->physique.def.appearance.hair_style;
    if (style != RW_HAIR_BALD) {
        draw_on(of, RW_BONE_HEAD,
                (feature){RW_PART_HEAD, RW_DYE_HAIR, shapes[style][0], shapes[style][1], 0}, 1.0f);
    }
}

static void draw_head(const rw_portrait *of) {
    static const feature neck = {
        RW_PART_HEAD, RW_DYE_SKIN, {0, 0, -0.01f}, {0.005f, 0, 0.08f}, 0.046f};
    static const feature middle[] = {
        {RW_PART_HEAD, RW_DYE_SKIN, {0.015f, 0, 0.062f}, {0.092f, 0.076f, 0.11f}, 0},
        {RW_PART_HEAD, RW_DYE_SKIN, {0.105f, 0, 0.045f}, {0.014f, 0.012f, 0.02f}, 0},
        {RW_PART_HEAD, RW_DYE_LIPS, {0.09f, 0, 0.006f}, {0.007f, 0.02f, 0.005f}, 0}};
    static const feature paired[] = {
        {RW_PART_HEAD, RW_DYE_PUPIL, {0.094f, 0.031f, 0.073f}, {0.008f, 0.01f, 0.008f}, 0},
        {RW_PART_HEAD, RW_DYE_SKIN, {0.008f, 0.076f, 0.055f}, {0.014f, 0.009f, 0.023f}, 0}};
    draw_on(of, RW_BONE_NECK, neck, 1.0f);
    for (int i = 0; i < RW_COUNT_OF(middle); i++) {
        draw_on(of, RW_BONE_HEAD, middle[i], 1.0f);
    }
    for (int i = 0; i < RW_COUNT_OF(paired) * RW_SIDE_COUNT; i++) {
        draw_on(of, RW_BONE_HEAD, paired[i / 2], rw_side_sign(i % 2));
    }
    draw_hair(of);
}

static void draw_body(const rw_portrait *of) {
    const rw_appearance *appearance = &of->replicant->physique.def.appearance;
    rw_girths girths = rw_girths_of(appearance);
    float bust = 0.5f * girths.bust, belly = 0.5f * girths.belly, arms = girths.arms;
    rw_dye forearm = appearance->sleeves == RW_SLEEVES_LONG ? RW_DYE_SHIRT : RW_DYE_SKIN;
    const feature trunk[] = {{RW_PART_CHEST,
                              RW_DYE_SHIRT,
                              {bust, 0, 0.085f},
                              {0.115f * girths.chest + bust, 0.17f * girths.chest, 0.175f},
                              0},
                             {RW_PART_ABDOMEN,
                              RW_DYE_SHIRT,
                              {belly, 0, 0.06f},
                              {0.108f * girths.waist + belly, 0.158f * girths.waist, 0.21f},
                              0},
                             {RW_PART_HIPS,
                              RW_DYE_TROUSERS,
                              {0, 0, -0.01f},
                              {0.11f * girths.hips, 0.162f * girths.hips, 0.11f},
                              0}};
    // These have an rw_side_bone in place of a part.
    const feature left[] = {
        {RW_SHOULDER, RW_DYE_SHIRT, {0, 0, 0.02f}, {0, 0.135f, -0.008f}, 0.052f},
        {RW_UPPER_ARM, RW_DYE_SHIRT, {0, 0.01f, 0}, {0, 0.3f, 0}, 0.044f * arms},
        {RW_LOWER_ARM, forearm, {0, 0.11f, 0}, {0.034f * arms, 0.145f, 0.033f * arms}, 0},
        {RW_LOWER_ARM, forearm, {0, 0.01f, 0}, {0, 0.25f, 0}, 0.025f},
        {RW_UPPER_LEG, RW_DYE_TROUSERS, {0, 0, 0}, {0, 0, -0.385f}, 0.07f * girths.legs},
        {RW_LOWER_LEG, RW_DYE_TROUSERS, {0, 0, -0.005f}, {0, 0, -0.37f}, 0.052f * girths.legs},
        {RW_FOOT, RW_DYE_SHOE, {-0.03f, 0, -0.04f}, {0.14f, 0, -0.04f}, 0.04f}};
    for (int i = 0; i < RW_COUNT_OF(trunk); i++) {
        draw_on(of, rw_part_bone(trunk[i].part), trunk[i], 1.0f);
    }
    for (int i = 0; i < RW_COUNT_OF(left) * RW_SIDE_COUNT; i++) {
        feature it = left[i / 2];
        it.part = rw_part_of(i % 2, it.part);
        draw_on(of, rw_part_bone(it.part), it, rw_side_sign(i % 2));
    }
}

bool rw_portray_figure(const rw_portrait *of, rw_error *error) {
    if (!rw_draw_list_reserve(of->list, MOST_ITEMS, error)) {
        return false;
    }
    if (!of->headless) {
        draw_head(of);
    }
    draw_body(of);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_replicant_draw_hand(of->replicant, side, of->dyes[RW_DYE_SKIN], of->headless, of->list);
    }
    return true;
}
