// The shirt, the neck that comes out of it, the trousers and the shoes.
#include "replicant/look_sculpt.h"

#include "base/memory.h"

#define TRUNK_POINTS 12
#define LIMB_POINTS 8

// A level slice, and the dye of the band that leads to it.
typedef struct slice {
    float z, front, back, across;
    rw_dye dye;
} slice;

// How much stouter than average the trunk is at a height.
static float girth_at(const rw_girths *girths, float z) {
    float girth = girths->hips;
    girth += (girths->waist - girth) * rw_ease(z, 0.93f, 1.12f);
    girth += (girths->chest - girth) * rw_ease(z, 1.14f, 1.33f);
    girth += (0.5f * (1.0f + girths->chest) - girth) * rw_ease(z, 1.34f, 1.44f);
    return girth + (girths->neck - girth) * rw_ease(z, 1.45f, 1.49f);
}

static float bump(float middle, float reach, float value) {
    return rw_ease(fabsf(value - middle), reach, 0.0f);
}

// `way` is 1 going up and -1 going down.
static rw_loop add_trunk_ring(rw_clay *clay, const rw_girths *girths, slice it, float way) {
    float girth = girth_at(girths, it.z);
    rw_contour contour = {rw_v3(0, 0, it.z), rw_v3(0, 0, way), rw_unit_axis(0),
                          it.front * girth + girths->belly * bump(1.07f, 0.24f, it.z),
                          // The back stays clear of a chair's.
                          it.back * rw_min(girth, 1.06f), it.across * girth,
                          .squareness = 0.32f * rw_ease(it.z, 1.49f, 1.44f)};
    rw_loop loop = rw_clay_add_ring(clay, contour, TRUNK_POINTS);
    for (int i = 0; i < TRUNK_POINTS; i++) {
        rw_vec3 *at = &clay->points[loop.points[i]].at;
        float bust = girths->bust * bump(1.29f, 0.12f, it.z) * bump(0.065f, 0.17f, fabsf(at->y));
        at->x += at->x > 0.03f ? bust : 0.0f;
        at->z -= 0.3f * at->x * bump(1.5f, 0.07f, it.z); // a neckline dips in front
    }
    clay->paint = (int)it.dye;
    return loop;
}

static void add_sleeve(rw_clay *clay, rw_loop armhole, int side, const rw_appearance *appearance) {
    typedef struct band {
        float out, radius;
        rw_dye dye;
    } band;
    static const band short_sleeve[] = {
        {0.192f, 0.053f, RW_DYE_SHIRT}, {0.232f, 0.056f, RW_DYE_SHIRT},
        {0.29f, 0.054f, RW_DYE_SHIRT},  {0.345f, 0.051f, RW_DYE_SHIRT},
        {0.372f, 0.05f, RW_DYE_SHIRT},  {0.376f, 0.049f, RW_DYE_SHIRT},
        {0.374f, 0.036f, RW_DYE_TRIM}};
    static const band long_sleeve[] = {
        {0.192f, 0.053f, RW_DYE_SHIRT}, {0.232f, 0.056f, RW_DYE_SHIRT},
        {0.29f, 0.053f, RW_DYE_SHIRT},  {0.36f, 0.049f, RW_DYE_SHIRT},
        {0.445f, 0.044f, RW_DYE_SHIRT}, {0.49f, 0.044f, RW_DYE_SHIRT},
        {0.54f, 0.044f, RW_DYE_SHIRT},  {0.62f, 0.04f, RW_DYE_SHIRT},
        {0.69f, 0.037f, RW_DYE_SHIRT},  {0.702f, 0.031f, RW_DYE_SHIRT},
        {0.732f, 0.031f, RW_DYE_TRIM},  {0.735f, 0.03f, RW_DYE_TRIM},
        {0.733f, 0.018f, RW_DYE_TRIM}};
    bool is_long = appearance->sleeves == RW_SLEEVES_LONG;
    const band *bands = is_long ? long_sleeve : short_sleeve;
    float sign = rw_side_sign(side), girth = rw_girths_of(appearance).arms;
    rw_loop last = armhole;
    for (int i = 0; i < (is_long ? RW_COUNT_OF(long_sleeve) : RW_COUNT_OF(short_sleeve)); i++) {
        float radius = bands[i].radius * rw_arm_girth(girth, bands[i].out);
        float drop =
            (0.014f + 0.05f * rw_max(1.0f - girth, 0.0f)) * rw_ease(bands[i].out, 0.36f, 0.2f);
        rw_contour contour = {rw_v3(0, sign * bands[i].out, 1.42f - drop),
                              rw_v3(0, sign, 0),
                              rw_unit_axis(0),
                              radius,
                              radius,
                              .across = radius};
        clay->paint = (int)bands[i].dye;
        rw_clay_extend(clay, &last, contour, LIMB_POINTS);
    }
    rw_clay_cap(clay, &last, false);
}

static void add_shirt(rw_clay *clay, const rw_appearance *appearance) {
    static const slice slices[] = {{0.955f, 0.085f, 0.095f, 0.14f, RW_DYE_TRIM},
                                   {0.945f, 0.108f, 0.12f, 0.174f, RW_DYE_TRIM},
                                   {0.952f, 0.11f, 0.122f, 0.176f, RW_DYE_SHIRT},
                                   {1.03f, 0.107f, 0.108f, 0.164f, RW_DYE_SHIRT},
                                   {1.12f, 0.107f, 0.094f, 0.151f, RW_DYE_SHIRT},
                                   {1.2f, 0.112f, 0.098f, 0.154f, RW_DYE_SHIRT},
                                   {1.27f, 0.12f, 0.107f, 0.161f, RW_DYE_SHIRT},
                                   {1.33f, 0.119f, 0.112f, 0.165f, RW_DYE_SHIRT},
                                   {1.392f, 0.099f, 0.106f, 0.166f, RW_DYE_SHIRT},
                                   {1.455f, 0.067f, 0.082f, 0.142f, RW_DYE_SHIRT},
                                   {1.491f, 0.061f, 0.067f, 0.075f, RW_DYE_SHIRT},
                                   {1.497f, 0.062f, 0.066f, 0.07f, RW_DYE_SHIRT},
                                   {1.508f, 0.058f, 0.062f, 0.062f, RW_DYE_TRIM},
                                   {1.507f, 0.052f, 0.056f, 0.055f, RW_DYE_TRIM},
                                   {1.488f, 0.045f, 0.05f, 0.048f, RW_DYE_TRIM}};
    // Each armhole is two faces wide and two high, from this ring up.
    const int armpit = 7;
    const unsigned armholes = 3U << 2U | 3U << 8U;
    rw_girths girths = rw_girths_of(appearance);
    rw_loop rings[RW_COUNT_OF(slices)];
    for (int i = 0; i < RW_COUNT_OF(slices); i++) {
        rings[i] = add_trunk_ring(clay, &girths, slices[i], 1.0f);
        if (i == 0) {
            rw_clay_cap(clay, &rings[0], true);
        } else {
            rw_clay_join(clay, &rings[i - 1], &rings[i],
                         i == armpit + 1 || i == armpit + 2 ? armholes : 0);
        }
    }
    rw_clay_cap(clay, &rings[RW_COUNT_OF(slices) - 1], false);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        int first = side == RW_LEFT ? 2 : 8;
        const int *low = rings[armpit].points + first, *middle = rings[armpit + 1].points + first,
                  *high = rings[armpit + 2].points + first;
        rw_loop armhole = {
            LIMB_POINTS, {low[0], low[1], low[2], middle[2], high[2], high[1], high[0], middle[0]}};
        // The point in the middle of the hole is left without faces, and is never drawn.
        add_sleeve(clay, armhole, side, appearance);
    }
    rw_finish_lump(clay, 1);
}

// Draws a tube out from `last`, through slices about an upright line. Returns its end.
static rw_loop add_column(rw_clay *clay, rw_loop last, const slice *slices, int count,
                          rw_contour like) {
    for (int i = 0; i < count; i++) {
        rw_contour contour = like;
        contour.centre.z = slices[i].z;
        contour.front *= slices[i].front;
        contour.back *= slices[i].back;
        contour.across *= slices[i].across;
        clay->paint = (int)slices[i].dye;
        rw_clay_extend(clay, &last, contour, LIMB_POINTS);
    }
    return last;
}

static void add_neck(rw_clay *clay, float girth) {
    static const slice slices[] = {{1.44f, 0.055f, 0.06f, 0.066f, RW_DYE_FACE},
                                   {1.485f, 0.05f, 0.058f, 0.057f, RW_DYE_FACE},
                                   {1.52f, 0.052f, 0.05f, 0.049f, RW_DYE_FACE},
                                   {1.56f, 0.058f, 0.049f, 0.047f, RW_DYE_FACE},
                                   {1.62f, 0.05f, 0.055f, 0.046f, RW_DYE_FACE}};
    rw_contour like = {{0}, rw_unit_axis(2), rw_unit_axis(0), girth, girth, .across = girth};
    rw_loop top = add_column(clay, (rw_loop){0}, slices, RW_COUNT_OF(slices), like);
    rw_clay_cap(clay, &top, false);
    rw_finish_lump(clay, 1);
}

static void add_trousers(rw_clay *clay, const rw_girths *girths) {
    static const slice seat[] = {{1.02f, 0.088f, 0.09f, 0.14f, RW_DYE_TROUSERS},
                                 {0.95f, 0.097f, 0.11f, 0.163f, RW_DYE_TROUSERS},
                                 {0.905f, 0.096f, 0.121f, 0.171f, RW_DYE_TROUSERS},
                                 {0.86f, 0.09f, 0.122f, 0.175f, RW_DYE_TROUSERS}};
    static const slice leg[] = {{0.8f, 0.088f, 0.1f, 0.083f, RW_DYE_TROUSERS},
                                {0.75f, 0.085f, 0.086f, 0.079f, RW_DYE_TROUSERS},
                                {0.66f, 0.077f, 0.073f, 0.071f, RW_DYE_TROUSERS},
                                {0.565f, 0.066f, 0.06f, 0.061f, RW_DYE_TROUSERS},
                                {0.52f, 0.063f, 0.056f, 0.058f, RW_DYE_TROUSERS},
                                {0.48f, 0.061f, 0.056f, 0.056f, RW_DYE_TROUSERS},
                                {0.435f, 0.055f, 0.06f, 0.055f, RW_DYE_TROUSERS},
                                {0.34f, 0.05f, 0.065f, 0.055f, RW_DYE_TROUSERS},
                                {0.19f, 0.046f, 0.05f, 0.045f, RW_DYE_TROUSERS},
                                {0.105f, 0.048f, 0.051f, 0.044f, RW_DYE_TROUSERS},
                                {0.092f, 0.049f, 0.052f, 0.045f, RW_DYE_TROUSERS},
                                {0.094f, 0.03f, 0.03f, 0.028f, RW_DYE_TROUSERS}};
    rw_loop hips = add_trunk_ring(clay, girths, seat[0], -1.0f);
    rw_clay_cap(clay, &hips, true);
    for (int i = 1; i < RW_COUNT_OF(seat); i++) {
        rw_loop next = add_trunk_ring(clay, girths, seat[i], -1.0f);
        rw_clay_join(clay, &hips, &next, 0);
        hips = next;
    }
    const int thigh = 4; // of the leg's slices
    int crotch = rw_clay_add_point(clay, rw_v3(0, 0, 0.815f));
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_loop top = {LIMB_POINTS, {[LIMB_POINTS - 1] = crotch}};
        for (int i = 0; i < LIMB_POINTS - 1; i++) {
            top.points[i] =
                hips.points[(i + (side == RW_LEFT ? TRUNK_POINTS / 2 : 0)) % TRUNK_POINTS];
        }
        float girth = girths->legs, shin = rw_max(0.5f * (1.0f + girth), 0.97f);
        rw_contour like = {rw_v3(0, 0.09f * rw_side_sign(side), 0),
                           rw_v3(0, 0, -1),
                           rw_unit_axis(0),
                           girth,
                           girth,
                           .across = girth};
        rw_loop knee = add_column(clay, top, leg, thigh, like);
        like.front = like.back = like.across = shin;
        rw_loop hem = add_column(clay, knee, leg + thigh, RW_COUNT_OF(leg) - thigh, like);
        rw_clay_cap(clay, &hem, false);
    }
    rw_finish_lump(clay, 1);
}

static void add_shoes(rw_clay *clay) {
    static const slice slices[] = {{0.0f, 0.165f, 0.058f, 0.034f, RW_DYE_SOLE},
                                   {0.0f, 0.18f, 0.068f, 0.044f, RW_DYE_SOLE},
                                   {0.018f, 0.182f, 0.07f, 0.045f, RW_DYE_SOLE},
                                   {0.021f, 0.177f, 0.067f, 0.042f, RW_DYE_SOLE},
                                   {0.046f, 0.174f, 0.068f, 0.042f, RW_DYE_SHOE},
                                   {0.058f, 0.11f, 0.064f, 0.037f, RW_DYE_SHOE},
                                   {0.084f, 0.055f, 0.052f, 0.034f, RW_DYE_SHOE},
                                   {0.125f, 0.03f, 0.036f, 0.029f, RW_DYE_SHOE}};
    int first_point = clay->point_count, first_face = clay->face_count;
    rw_loop last = {0};
    for (int i = 0; i < RW_COUNT_OF(slices); i++) {
        slice it = slices[i];
        float middle = 0.6f * it.front - 0.4f * it.back; // where it is widest
        rw_contour contour = {rw_v3(middle, 0.09f, it.z), rw_unit_axis(2),  rw_unit_axis(0),
                              it.front - middle,          it.back + middle, it.across,
                              .squareness = 0.4f};
        clay->paint = (int)it.dye;
        rw_clay_extend(clay, &last, contour, TRUNK_POINTS);
    }
    rw_clay_cap(clay, &last, false);
    rw_finish_lump(clay, 1);
    rw_mirror_clay(clay, first_point, first_face);
}

void rw_sculpt_clothes(rw_clay *clay, const rw_appearance *appearance) {
    rw_girths girths = rw_girths_of(appearance);
    add_shirt(clay, appearance);
    add_neck(clay, girths.neck);
    add_trousers(clay, &girths);
    add_shoes(clay);
}
