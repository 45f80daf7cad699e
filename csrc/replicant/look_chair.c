// A rigid-framed manual wheelchair, in primitives, so that it follows any measurements.
#include "replicant/look_parts.h"

#include "base/memory.h"
#include "render/draw_forms.h"

#define MOST_PLAIN_ITEMS 48
#define MOST_FINE_ITEMS 240
#define SPOKE_PAIRS 6 // at low detail, where each goes right across
#define SPOKES 20
#define STAND_OFFS 5
#define BEND_PIECES 4
#define TUBE 0.0135f     // the frame's radius
#define CUSHION 0.055f   // its thickness
#define HEAD_TUBE 0.205f // the height of the top of a caster's bearing
#define PUSH_RIM_GAP 0.034f
#define BACK_TAPER 0.035f // inwards, which leaves the elbows room

// Of the left side, in the chair's frame.
typedef struct measures {
    float radius, half_width; // of a rear wheel; and to the middle of the frame's tubes
    float seat, rail;         // the heights of the cushion's top, and of the tubes that bear it
    float caster, seat_end, toes;
} measures;

typedef struct workshop {
    const rw_portrait *of;
    measures size;
    bool is_fine;
    rw_pose frame; // that shapes are given in
    int part;
    float mirror; // of points' Y
} workshop;

static rw_draw_item *draw(const workshop *in, rw_shape shape, rw_dye dye) {
    return rw_portray(in->of, in->frame, shape, dye, in->part);
}

static rw_vec3 sided(const workshop *in, rw_vec3 point) {
    return rw_v3(point.x, point.y * in->mirror, point.z);
}

static void draw_rod(const workshop *in, rw_vec3 from, rw_vec3 to, float radius, rw_dye dye) {
    draw(in, rw_capsule(sided(in, from), sided(in, to), radius), dye);
}

static void draw_peg(const workshop *in, rw_vec3 from, rw_vec3 to, float radius, rw_dye dye) {
    draw(in, rw_cylinder(sided(in, from), sided(in, to), radius), dye);
}

static void draw_mesh(const workshop *in, rw_builtin_mesh mesh, rw_shape box, rw_dye dye) {
    draw(in, box, dye)->mesh = rw_assets_builtin(in->of->assets, mesh);
}

// A ring about Z.
static void draw_hoop(const workshop *in, float z, float radius, float half_width, rw_dye dye) {
    // The plain ring's tube is 0.045 of its box's height.
    float half = in->is_fine ? half_width : half_width / 0.045f;
    draw_mesh(in, in->is_fine ? RW_MESH_TYRE : RW_MESH_RING,
              rw_box(rw_v3(0, 0, z), rw_v3(radius, radius, half)), dye);
}

static void draw_pad(const workshop *in, rw_vec3 centre, rw_vec3 half, rw_form form, rw_dye dye) {
    rw_draw_item *item = draw(in, rw_box(sided(in, centre), half), dye);
    rw_give_form(in->of->assets, in->is_fine ? form : RW_FORM_PLAIN, item);
}

// One tube, which is bent at each point between its ends.
static void draw_tube(const workshop *in, const rw_vec3 *points, int count) {
    rw_vec3 at = points[0];
    for (int i = 1; i < count; i++) {
        if (!in->is_fine || i == count - 1) {
            draw_rod(in, at, points[i], TUBE, RW_DYE_FRAME);
            at = points[i];
            continue;
        }
        rw_vec3 before = rw_limit_length(rw_scale(rw_sub(points[i - 1], points[i]), 0.5f), 0.07f);
        rw_vec3 after = rw_limit_length(rw_scale(rw_sub(points[i + 1], points[i]), 0.5f), 0.07f);
        for (int piece = 0; piece <= BEND_PIECES; piece++) {
            float done = (float)piece / BEND_PIECES, left = 1.0f - done;
            rw_vec3 next =
                rw_add_scaled(rw_add_scaled(points[i], before, left * left), after, done * done);
            draw_rod(in, at, next, TUBE, RW_DYE_FRAME);
            at = next;
        }
    }
}

static rw_vec3 round_axle(float turns, float radius, float z) {
    return rw_v3(radius * rw_cos(2.0f * RW_PI * turns), radius * rw_sin(2.0f * RW_PI * turns), z);
}

// Spokes leave the hub's two flanges by turns, at a tangent, and cross.
static void lace_wheel(const workshop *in, float out) {
    float rim = (1.0f - 2.0f * RW_TYRE_TUBE) * in->size.radius;
    draw_hoop(in, 0.0f, rim + 0.006f, 0.011f, RW_DYE_RIM);
    for (int i = 0; i < SPOKES; i++) {
        float turns = (float)i / SPOKES, lead = i / 2 % 2 == 0 ? 0.16f : -0.16f;
        draw_peg(in, round_axle(turns + lead, 0.027f, i % 2 == 0 ? 0.022f : -0.022f),
                 round_axle(turns, rim - 0.008f, 0), 0.0016f, RW_DYE_STEEL);
    }
    for (int i = 0; i < STAND_OFFS; i++) {
        float turns = (float)i / STAND_OFFS, hoop = (1.0f - RW_TYRE_TUBE) * RW_PUSH_RIM;
        draw_peg(in, round_axle(turns, rim - 0.008f, 0),
                 round_axle(turns, hoop * in->size.radius, PUSH_RIM_GAP * out), 0.004f,
                 RW_DYE_STEEL);
    }
    for (int flange = -1; flange <= 1; flange += 2) {
        draw_peg(in, rw_v3(0, 0, 0.019f * (float)flange), rw_v3(0, 0, 0.025f * (float)flange),
                 0.033f, RW_DYE_FRAME);
    }
    draw_rod(in, rw_v3(0, 0, -0.04f * out), rw_v3(0, 0, 0.024f * out), 0.015f, RW_DYE_TYRE);
}

static void draw_wheel(workshop in, int side) {
    const rw_replicant *chair = in.of->replicant;
    float radius = in.size.radius, out = -rw_side_sign(side);
    // In this frame the axle is Z, and points to the right.
    rw_quat spin = rw_quat_about(rw_unit_axis(1), chair->chair.wheels[side].spin);
    rw_pose hub = {rw_add(chair->physique.wheels[side], rw_v3(0, 0, radius)),
                   rw_quat_multiply(spin, rw_quat_about(rw_unit_axis(0), 0.5f * RW_PI))};
    in.frame = rw_compose(chair->base, hub);
    in.part = RW_PART_LEFT_WHEEL + side;
    draw_hoop(&in, 0.0f, radius, 0.0145f, RW_DYE_TYRE);
    draw_hoop(&in, PUSH_RIM_GAP * out, RW_PUSH_RIM * radius, 0.009f, RW_DYE_STEEL);
    if (in.is_fine) {
        lace_wheel(&in, out);
        return;
    }
    draw_peg(&in, rw_v3(0, 0, -0.06f * out), rw_v3(0, 0, 0.03f * out), 0.03f, RW_DYE_FRAME);
    for (int i = 0; i < SPOKE_PAIRS; i++) {
        rw_shape spoke = rw_box((rw_vec3){0}, rw_v3(0.93f * radius, 0.003f, 0.003f));
        spoke.pose.rotation = rw_quat_from_heading(RW_PI * (float)i / SPOKE_PAIRS);
        draw(&in, spoke, RW_DYE_STEEL);
    }
}

static void draw_fork(workshop in, rw_vec3 axle) {
    const float crown = 2.0f * RW_CASTER_RADIUS + 0.013f, gap = 0.021f;
    draw_rod(&in, rw_v3(0, -gap, crown), rw_v3(0, gap, crown), 0.009f, RW_DYE_TYRE);
    draw_peg(&in, rw_v3(axle.x, -0.03f, axle.z), rw_v3(axle.x, 0.03f, axle.z), 0.006f,
             RW_DYE_STEEL);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        in.mirror = rw_side_sign(side);
        draw_rod(&in, rw_v3(0, gap, crown), rw_v3(axle.x, gap, axle.z), 0.0075f, RW_DYE_TYRE);
    }
}

static void draw_caster(workshop in, int side) {
    const rw_replicant *chair = in.of->replicant;
    const rw_wheel *wheel = &chair->chair.wheels[2 + side];
    const float radius = RW_CASTER_RADIUS;
    rw_vec3 axle = {-RW_CASTER_TRAIL, 0, radius};
    in.frame = rw_compose(chair->base, rw_make_pose(chair->physique.wheels[2 + side],
                                                    rw_quat_from_heading(wheel->swivel)));
    if (in.is_fine) {
        draw_fork(in, axle);
    } else {
        draw_rod(&in, rw_v3(0, 0, 0.19f), axle, 0.018f, RW_DYE_FRAME);
    }
    rw_quat spin = rw_quat_multiply(rw_quat_about(rw_unit_axis(1), wheel->spin),
                                    rw_quat_about(rw_unit_axis(0), 0.5f * RW_PI));
    in.frame = rw_compose(in.frame, rw_make_pose(axle, spin));
    if (!in.is_fine) {
        draw_peg(&in, rw_v3(0, 0, -0.014f), rw_v3(0, 0, 0.014f), radius, RW_DYE_TYRE);
        return;
    }
    draw_mesh(&in, RW_MESH_DOUGHNUT, rw_box((rw_vec3){0}, rw_v3(radius, radius, 0.013f)),
              RW_DYE_TYRE);
    draw_mesh(&in, RW_MESH_DOUGHNUT, rw_box((rw_vec3){0}, rw_v3(0.049f, 0.049f, 0.011f)),
              RW_DYE_STEEL);
    for (int i = 0; i < 5; i++) {
        draw_peg(&in, (rw_vec3){0}, round_axle((float)i / 5.0f, 0.04f, 0), 0.006f, RW_DYE_STEEL);
    }
}

// A shoe that waits just ahead of the tyre, and its lever.
static void draw_brake(const workshop *in) {
    const measures *size = &in->size;
    float rise = rw_clamp(size->rail - 0.02f - size->radius, 0.0f, 0.9f * size->radius);
    float clear = size->radius + 0.014f, y = size->half_width + 0.022f;
    rw_vec3 shoe = {sqrtf(clear * clear - rise * rise), y, size->radius + rise};
    rw_vec3 pivot = {rw_min(shoe.x + 0.04f, size->seat_end), y, size->rail};
    rw_vec3 knob = rw_add(pivot, rw_v3(0.035f, 0.004f, 0.075f));
    draw_peg(in, shoe, rw_add(shoe, rw_v3(0, 0.048f, 0)), 0.007f, RW_DYE_STEEL);
    draw_rod(in, shoe, pivot, 0.005f, RW_DYE_STEEL);
    draw_rod(in, pivot, rw_add(pivot, rw_v3(0, -0.014f, 0)), 0.012f, RW_DYE_TYRE);
    draw_rod(in, pivot, knob, 0.004f, RW_DYE_STEEL);
    draw_rod(in, rw_lerp(pivot, knob, 0.65f), knob, 0.009f, RW_DYE_TYRE);
}

static void draw_side(workshop in, int side) {
    const measures *size = &in.size;
    float y = size->half_width, top = size->seat + 0.4f;
    float low = rw_min(size->radius, size->rail - 0.05f), foot = RW_FOOTREST_HEIGHT - 0.022f;
    rw_vec3 bearing = {size->caster, y, HEAD_TUBE - 0.02f}, handle = {-0.2f, y - BACK_TAPER, top};
    const rw_vec3 front[] = {{-0.07f, y, size->rail},
                             {size->caster - 0.045f, y, size->rail},
                             {size->caster + 0.025f, y - 0.055f, foot},
                             {size->toes - 0.05f, y - 0.07f, foot},
                             {size->toes - 0.05f, 0, foot}};
    const rw_vec3 back[] = {bearing, {-0.06f, y, low}, {-0.085f, handle.y, top}, handle};
    in.mirror = rw_side_sign(side);
    draw_tube(&in, front, in.is_fine ? RW_COUNT_OF(front) : 3);
    draw_tube(&in, back, RW_COUNT_OF(back));
    if (!in.is_fine) {
        return;
    }
    draw_rod(&in, rw_v3(-0.155f, handle.y, top), rw_v3(-0.225f, handle.y, top), 0.0175f,
             RW_DYE_TYRE);
    draw_peg(&in, rw_v3(bearing.x, y, 0.148f), rw_v3(bearing.x, y, HEAD_TUBE), 0.02f, RW_DYE_FRAME);
    draw_rod(&in, bearing, rw_lerp(front[2], front[1], (bearing.z - foot) / (size->rail - foot)),
             TUBE, RW_DYE_FRAME);
    draw_pad(&in, rw_v3(0, y, 0.5f * (size->rail + size->radius)),
             rw_v3(0.028f, 0.016f, 0.5f * fabsf(size->rail - size->radius) + 0.025f),
             RW_FORM_ROUNDED, RW_DYE_TYRE);
    draw_pad(&in, rw_v3(0.06f, y + 0.017f, size->rail + 0.09f), rw_v3(0.13f, 0.003f, 0.095f),
             RW_FORM_SOFT, RW_DYE_TYRE);
    draw_brake(&in);
}

static void draw_seat(workshop in) {
    const measures *size = &in.size;
    float y = size->half_width;
    draw_pad(&in, rw_v3(0.5f * (size->seat_end - 0.06f), 0, size->seat - 0.5f * CUSHION),
             rw_v3(0.5f * (size->seat_end + 0.06f), y, 0.5f * CUSHION), RW_FORM_ROUNDED,
             RW_DYE_CUSHION);
    draw_pad(&in, rw_v3(-0.073f, 0, size->seat + 0.2f), rw_v3(0.022f, y - BACK_TAPER, 0.17f),
             RW_FORM_ROUNDED, RW_DYE_CUSHION);
    if (in.is_fine) {
        const rw_vec3 crossbars[] = {{0, y + 0.02f, size->radius},
                                     {size->seat_end - 0.08f, y, size->rail},
                                     {-0.07f, y, size->rail}};
        for (int i = 0; i < RW_COUNT_OF(crossbars); i++) {
            draw_peg(&in, crossbars[i], rw_v3(crossbars[i].x, -crossbars[i].y, crossbars[i].z),
                     TUBE, i == 0 ? RW_DYE_TYRE : RW_DYE_FRAME);
        }
    }
    in.part = RW_PART_FOOTREST;
    draw_pad(&in, rw_v3(size->toes - 0.12f, 0, RW_FOOTREST_HEIGHT - 0.006f),
             rw_v3(0.12f, y - 0.06f, 0.006f), RW_FORM_ROUNDED, RW_DYE_CUSHION);
}

bool rw_portray_chair(const rw_portrait *of, rw_error *error) {
    const rw_physique *physique = &of->replicant->physique;
    const rw_chair_def *chair = &physique->def.chair;
    measures size = {.radius = chair->wheel_radius,
                     .half_width = physique->wheels[2].y,
                     .seat = chair->seat_height,
                     .rail = chair->seat_height - CUSHION - 0.01f,
                     .caster = physique->wheels[2].x,
                     .seat_end = physique->wheels[2].x - 0.09f,
                     .toes = chair->length - chair->wheel_radius};
    workshop in = {
        of, size, of->list->detail == RW_DETAIL_HIGH, of->replicant->base, RW_PART_FRAME, 1.0f};
    if (!rw_draw_list_reserve(of->list, in.is_fine ? MOST_FINE_ITEMS : MOST_PLAIN_ITEMS, error)) {
        return false;
    }
    draw_seat(in);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        draw_side(in, side);
        draw_caster(in, side);
        draw_wheel(in, side);
    }
    return true;
}
