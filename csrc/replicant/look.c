#include "replicant/look.h"

#include "base/memory.h"
#include "replicant/look_hands.h"

#define MOST_ITEMS (128 + RW_SIDE_COUNT * RW_MOST_HAND_ITEMS)
#define SPOKE_PAIRS 6

typedef enum paint {
    SKIN,
    HAIR,
    EYE,
    LIPS,
    SHIRT,
    TROUSERS,
    SHOE,
    FRAME,
    TYRE,
    STEEL,
    CUSHION,
    PAINT_COUNT
} paint;

typedef struct canvas {
    const rw_replicant *replicant;
    rw_draw_list *list;
    rw_color palette[PAINT_COUNT];
} canvas;

static void draw(const canvas *on, rw_pose frame, rw_shape shape, paint colour) {
    rw_draw_list_add(on->list,
                     (rw_draw_item){rw_shape_placed(frame, shape), .id = on->replicant->id,
                                    .color = on->palette[colour]});
}

// An ellipsoid or capsule on a bone, in the T-pose at the reference height. A capsule runs from
// `first` to `second`. An ellipsoid has no radius: `first` is its centre, `second` its half
// extents.
typedef struct feature {
    int bone;
    paint colour;
    rw_vec3 first, second;
    float radius;
} feature;

static void draw_feature(const canvas *on, feature it, int bone, float mirror) {
    const rw_replicant *replicant = on->replicant;
    float scale = replicant->physique.scale;
    rw_vec3 first = rw_scale(rw_v3(it.first.x, it.first.y * mirror, it.first.z), scale);
    rw_vec3 second = rw_scale(rw_v3(it.second.x, it.second.y * mirror, it.second.z), scale);
    rw_shape shape = it.radius > 0.0f
                         ? rw_capsule(first, second, it.radius * scale)
                         : rw_primitive(RW_SHAPE_SPHERE, rw_abs_each(second), rw_pose_at(first));
    draw(on, rw_compose(replicant->base, replicant->posture.bones[bone]), shape, it.colour);
}

static void draw_head(const canvas *on) {
    static const feature middle[] = {
        {RW_BONE_NECK, SKIN, {0, 0, -0.01f}, {0.005f, 0, 0.08f}, 0.046f},
        {RW_BONE_HEAD, SKIN, {0.015f, 0, 0.06f}, {0.092f, 0.078f, 0.112f}, 0},
        {RW_BONE_HEAD, HAIR, {-0.002f, 0, 0.095f}, {0.098f, 0.084f, 0.086f}, 0},
        {RW_BONE_HEAD, SKIN, {0.105f, 0, 0.045f}, {0.014f, 0.012f, 0.02f}, 0},
        {RW_BONE_HEAD, LIPS, {0.09f, 0, 0.004f}, {0.007f, 0.02f, 0.005f}, 0}};
    static const feature paired[] = {
        {RW_BONE_HEAD, EYE, {0.094f, 0.031f, 0.073f}, {0.008f, 0.01f, 0.008f}, 0},
        {RW_BONE_HEAD, SKIN, {0.008f, 0.077f, 0.055f}, {0.014f, 0.009f, 0.023f}, 0}};
    for (int i = 0; i < RW_COUNT_OF(middle); i++) {
        draw_feature(on, middle[i], middle[i].bone, 1.0f);
    }
    for (int i = 0; i < RW_COUNT_OF(paired) * RW_SIDE_COUNT; i++) {
        draw_feature(on, paired[i / 2], RW_BONE_HEAD, rw_side_sign(i % 2));
    }
}

static void draw_body(const canvas *on) {
    static const feature trunk[] = {
        {RW_BONE_CHEST, SHIRT, {0, 0, 0.085f}, {0.115f, 0.17f, 0.175f}, 0},
        {RW_BONE_SPINE, SHIRT, {0, 0, 0.09f}, {0.108f, 0.152f, 0.21f}, 0},
        {RW_BONE_HIPS, TROUSERS, {0, 0, 0}, {0.11f, 0.162f, 0.12f}, 0}};
    static const feature left[] = {
        {RW_SHOULDER, SHIRT, {0, 0.0f, 0.02f}, {0, 0.135f, -0.008f}, 0.052f},
        {RW_UPPER_ARM, SHIRT, {0, 0.01f, 0}, {0, 0.3f, 0}, 0.044f},
        {RW_LOWER_ARM, SKIN, {0, 0.11f, 0}, {0.034f, 0.145f, 0.033f}, 0},
        {RW_LOWER_ARM, SKIN, {0, 0.01f, 0}, {0, 0.265f, 0}, 0.025f},
        {RW_UPPER_LEG, TROUSERS, {0, 0, 0}, {0, 0, -0.385f}, 0.07f},
        {RW_LOWER_LEG, TROUSERS, {0, 0, -0.005f}, {0, 0, -0.37f}, 0.052f},
        {RW_FOOT, SHOE, {-0.03f, 0, -0.04f}, {0.14f, 0, -0.04f}, 0.04f}};
    for (int i = 0; i < RW_COUNT_OF(trunk); i++) {
        draw_feature(on, trunk[i], trunk[i].bone, 1.0f);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        for (int i = 0; i < RW_COUNT_OF(left); i++) {
            draw_feature(on, left[i], rw_bone_of(side, left[i].bone), rw_side_sign(side));
        }
    }
}

static void draw_wheel(const canvas *on, const rw_mesh *ring, int side) {
    const rw_replicant *chair = on->replicant;
    float radius = chair->physique.def.chair.wheel_radius, out = -rw_side_sign(side);
    // In this frame the axle is Z, and points to the right.
    rw_quat spin = rw_quat_about(rw_unit_axis(1), chair->chair.wheels[side].spin);
    rw_pose hub = {rw_add(chair->physique.wheels[side], rw_v3(0, 0, radius)),
                   rw_quat_multiply(spin, rw_quat_about(rw_unit_axis(0), 0.5f * RW_PI))};
    hub = rw_compose(chair->base, hub);
    draw(on, hub, rw_box((rw_vec3){0}, rw_v3(radius, radius, 0.33f)), TYRE);
    on->list->items[on->list->count - 1].mesh = ring;
    draw(on, hub,
         rw_box(rw_v3(0, 0, 0.035f * out), rw_v3(RW_PUSH_RIM * radius, RW_PUSH_RIM * radius, 0.2f)),
         STEEL);
    on->list->items[on->list->count - 1].mesh = ring;
    draw(on, hub, rw_cylinder(rw_v3(0, 0, -0.06f * out), rw_v3(0, 0, 0.03f * out), 0.03f), FRAME);
    for (int i = 0; i < SPOKE_PAIRS; i++) {
        rw_shape spoke = rw_box((rw_vec3){0}, rw_v3(0.93f * radius, 0.003f, 0.003f));
        spoke.pose.rotation = rw_quat_from_heading(RW_PI * (float)i / SPOKE_PAIRS);
        draw(on, hub, spoke, STEEL);
    }
}

static void draw_frame_side(const canvas *on, int side) {
    const rw_physique *physique = &on->replicant->physique;
    const rw_chair_def *chair = &physique->def.chair;
    rw_pose base = on->replicant->base;
    rw_vec3 caster = rw_add(physique->wheels[2 + side], rw_v3(0, 0, RW_CASTER_RADIUS));
    float y = caster.y, seat = chair->seat_height - 0.05f;
    float toes = chair->length - chair->wheel_radius - 0.12f;
    rw_vec3 handle = {-0.2f, y, seat + 0.47f}, top = {-0.08f, y, seat + 0.46f};
    rw_vec3 axle = {-0.04f, y, chair->wheel_radius}, corner = {-0.06f, y, seat};
    rw_vec3 knee = {caster.x - 0.06f, y, seat}, fork = {caster.x, y, 0.19f};
    rw_vec3 plate = {toes, y - 0.07f * rw_side_sign(side), RW_FOOTREST_HEIGHT};
    const rw_vec3 tubes[][2] = {{top, corner}, {corner, axle}, {corner, knee},
                                {knee, fork},  {axle, fork},   {fork, plate}};
    for (int i = 0; i < RW_COUNT_OF(tubes); i++) {
        draw(on, base, rw_capsule(tubes[i][0], tubes[i][1], 0.014f), FRAME);
    }
    draw(on, base, rw_capsule(top, handle, 0.017f), TYRE);
}

static void draw_caster(const canvas *on, int side) {
    const rw_wheel *wheel = &on->replicant->chair.wheels[2 + side];
    rw_pose pivot =
        rw_compose(on->replicant->base, rw_make_pose(on->replicant->physique.wheels[2 + side],
                                                     rw_quat_from_heading(wheel->swivel)));
    rw_vec3 axle = {-RW_CASTER_TRAIL, 0, RW_CASTER_RADIUS}, width = {0, 0.014f, 0};
    rw_pose hub =
        rw_compose(pivot, rw_make_pose(axle, rw_quat_about(rw_unit_axis(1), wheel->spin)));
    draw(on, pivot, rw_capsule(rw_v3(0, 0, 0.19f), axle, 0.018f), FRAME);
    draw(on, hub, rw_cylinder(rw_negate(width), width, RW_CASTER_RADIUS), TYRE);
    draw(on, hub, rw_box((rw_vec3){0}, rw_v3(0.7f * RW_CASTER_RADIUS, 0.015f, 0.007f)), STEEL);
}

static void draw_chair(const canvas *on, const rw_assets *assets) {
    const rw_physique *physique = &on->replicant->physique;
    rw_pose base = on->replicant->base;
    float seat = physique->def.chair.seat_height, half_width = physique->wheels[2].y;
    float depth = physique->wheels[2].x - 0.03f;
    draw(on, base,
         rw_box(rw_v3(0.5f * depth - 0.06f, 0, seat - 0.025f),
                rw_v3(0.5f * depth, half_width, 0.025f)),
         CUSHION);
    draw(on, base, rw_box(rw_v3(-0.07f, 0, seat + 0.22f), rw_v3(0.015f, half_width, 0.18f)),
         CUSHION);
    for (int i = RW_PERSON_PART_COUNT; i < physique->shape_count; i++) {
        if (physique->shape_parts[i] == RW_PART_FOOTREST) {
            draw(on, base, physique->shapes[i], CUSHION);
        }
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        draw_frame_side(on, side);
        draw_caster(on, side);
        draw_wheel(on, rw_assets_builtin(assets, RW_MESH_RING), side);
    }
}

bool rw_replicant_draw(const rw_replicant *replicant, const rw_assets *assets, bool headless,
                       rw_draw_list *list, rw_error *error) {
    if (!rw_draw_list_reserve(list, MOST_ITEMS, error)) {
        return false;
    }
    canvas on = {replicant,
                 list,
                 {[SKIN] = {214, 164, 128},
                  [HAIR] = {62, 42, 30},
                  [EYE] = {36, 30, 30},
                  [LIPS] = {165, 95, 85},
                  [SHIRT] = replicant->physique.def.color,
                  [TROUSERS] = {62, 78, 112},
                  [SHOE] = {232, 230, 224},
                  [FRAME] = {196, 44, 44},
                  [TYRE] = {38, 38, 42},
                  [STEEL] = {196, 200, 208},
                  [CUSHION] = {52, 54, 60}}};
    if (!headless) {
        draw_head(&on);
    }
    draw_body(&on);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_replicant_draw_hand(replicant, side, on.palette[SKIN], headless, list);
    }
    if (rw_has_wheels(replicant)) {
        draw_chair(&on, assets);
    }
    return true;
}
