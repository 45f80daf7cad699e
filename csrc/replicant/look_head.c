// The head is a blend of simple solids, with a net drawn tight over it. The eyes, brows and lips
// are patches that lie just on it.
#include "replicant/look_sculpt.h"

#include "base/memory.h"

enum {
    COLUMNS = 48,
    ROWS = 44,
    PATCH_COLUMNS = 11,
    PATCH_ROWS = 3
};

#define EYE_Y 0.0315f
#define EYE_Z 0.0735f
#define MOUTH_Z 0.009f

// These give distances, which are negative inside.
static float from_egg(rw_vec3 point, rw_vec3 centre, rw_vec3 radii) {
    rw_vec3 off = rw_sub(point, centre);
    rw_vec3 unit = {off.x / radii.x, off.y / radii.y, off.z / radii.z};
    float length = rw_length(unit);
    float slope = rw_length(rw_v3(unit.x / radii.x, unit.y / radii.y, unit.z / radii.z));
    return length * (length - 1.0f) / rw_max(slope, 1e-6f) - 1e-9f;
}

static float from_rod(rw_vec3 point, rw_vec3 start, rw_vec3 end, float thick, float thin) {
    rw_vec3 span = rw_sub(end, start), off = rw_sub(point, start);
    float along = rw_clamp(rw_dot(off, span) / rw_dot(span, span), 0.0f, 1.0f);
    return rw_length(rw_add_scaled(off, span, -along)) - (thick + (thin - thick) * along);
}

// The union of two solids, with a fillet that reaches so far.
static float blend(float first, float second, float reach) {
    float overlap = rw_max(reach - fabsf(first - second), 0.0f);
    return rw_min(first, second) - overlap * overlap / (4.0f * reach);
}

// `strength` is 1 for a masculine jaw and nose, and 0 for a feminine.
static float from_head(rw_vec3 at, float strength) {
    at.y = sqrtf(at.y * at.y + 1e-6f);
    float distance = from_egg(at, RW_SKULL_CENTRE, RW_SKULL_RADII);
    distance = blend(distance, from_egg(at, rw_v3(0.033f, 0, 0.037f), rw_v3(0.063f, 0.06f, 0.064f)),
                     0.016f);
    distance =
        blend(distance,
              from_rod(at, rw_v3(0.014f, 0.026f + 0.006f * strength, 0.018f - 0.006f * strength),
                       rw_v3(0.068f, 0.004f + 0.005f * strength, -0.012f - 0.005f * strength),
                       0.022f, 0.019f),
              0.02f);
    if (at.x < 0.06f) { // the nape runs into the neck
        return blend(distance,
                     from_egg(at, rw_v3(-0.002f, 0, 0.035f), rw_v3(0.044f, 0.042f, 0.06f)),
                     0.03f * rw_ease(at.x, 0.04f, 0.0f) + 1e-4f);
    }
    distance =
        -blend(-distance, from_egg(at, rw_v3(0.108f, 0.035f, EYE_Z), rw_v3(0.019f, 0.028f, 0.016f)),
               0.012f);
    float tip = 0.103f + 0.003f * strength;
    distance = blend(distance,
                     from_rod(at, rw_v3(tip, 0, 0.043f), rw_v3(0.09f, 0, 0.076f),
                              0.008f + 0.001f * strength, 0.0055f),
                     0.009f);
    distance = blend(distance,
                     rw_distance(at, rw_v3(0.095f, 0.0095f + 0.001f * strength, 0.039f)) - 0.0065f,
                     0.006f);
    return blend(distance, from_egg(at, rw_v3(0.082f, 0, MOUTH_Z), rw_v3(0.012f, 0.024f, 0.011f)),
                 0.01f);
}

// Where a ray from within leaves the head.
static rw_vec3 surface_along(rw_vec3 from, rw_vec3 way, float strength) {
    float low = 0.02f, high = 0.14f;
    for (int i = 0; i < 13; i++) {
        float middle = 0.5f * (low + high);
        *(from_head(rw_add_scaled(from, way, middle), strength) < 0.0f ? &low : &high) = middle;
    }
    return rw_add_scaled(from, way, low);
}

// The net is finest over the nose.
static void add_skull(rw_clay *clay, float strength) {
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        int row = i / COLUMNS;
        float around = 2.0f * RW_PI * (float)(i % COLUMNS) / COLUMNS;
        float up = RW_PI * ((float)row / (ROWS - 1) - 0.5f);
        around -= 0.7f * rw_sin(around);
        up -= 0.27f * rw_sin(2.0f * up);
        rw_vec3 way = {rw_cos(up) * rw_cos(around), rw_cos(up) * rw_sin(around), rw_sin(up)};
        rw_clay_add_point(clay, surface_along(rw_v3(0.015f, 0, 0.045f), way, strength));
    }
    clay->paint = RW_DYE_FACE;
    rw_join_grid(clay, COLUMNS, ROWS, true);
    rw_clay_smooth(clay, 0);
}

// A leaf shape, seen from in front. Its edges bow up from the line between its tips.
typedef struct patch {
    rw_dye dye;
    float y, z, half_width;
    float slant; // how far its outer tip is above its middle
    float lower, upper;
    float bluntness; // 0 has pointed tips, and 1 is an oval
    float lift;
} patch;

static void add_patch(rw_clay *clay, patch it, float strength) {
    for (int i = 0; i < PATCH_COLUMNS * PATCH_ROWS; i++) {
        int row = i / PATCH_COLUMNS;
        float across = -rw_cos(RW_PI * (float)(i % PATCH_COLUMNS) / (PATCH_COLUMNS - 1));
        float bow = rw_max(1.0f - across * across, 0.0f);
        bow += (sqrtf(bow) - bow) * it.bluntness;
        float rise = bow * (it.lower + (it.upper - it.lower) * (float)row / (PATCH_ROWS - 1));
        rw_vec3 within = {0.02f, it.y + it.half_width * across, it.z + it.slant * across + rise};
        rw_vec3 at = surface_along(within, rw_unit_axis(0), strength);
        rw_clay_add_point(clay, rw_add(at, rw_v3(it.lift, 0, 0)));
    }
    clay->paint = (int)it.dye;
    rw_join_grid(clay, PATCH_COLUMNS, PATCH_ROWS, false);
}

static void add_eye(rw_clay *clay, float strength) {
    float lashes = 0.0084f - 0.0009f * strength, brow = 0.0075f + 0.0017f * strength;
    const patch patches[] = {
        {RW_DYE_EYE_WHITE, EYE_Y, EYE_Z - 0.001f, 0.0128f, 0.0f, -0.0042f, 0.0064f, 0.35f, 0.0006f},
        {RW_DYE_IRIS, EYE_Y - 0.0004f, EYE_Z + 0.0005f, 0.0064f, 0, -0.0057f, 0.0057f, 1, 0.0009f},
        {RW_DYE_PUPIL, EYE_Y - 0.0004f, EYE_Z + 0.0006f, 0.003f, 0, -0.003f, 0.003f, 1, 0.0012f},
        {RW_DYE_EYE_WHITE, EYE_Y + 0.0018f, EYE_Z + 0.0024f, 0.001f, 0, -0.001f, 0.001f, 1,
         0.0015f},
        {RW_DYE_PUPIL, EYE_Y + 0.0005f, EYE_Z - 0.001f, 0.0141f, 0.0f, 0.0052f, lashes, 0.35f,
         0.0015f},
        {RW_DYE_BROW, EYE_Y + 0.002f, EYE_Z + 0.018f, 0.019f, -0.0016f, 0.003f - 0.0015f * strength,
         brow - 0.0015f * strength, 0.6f, 0.001f}};
    for (int i = 0; i < RW_COUNT_OF(patches); i++) {
        add_patch(clay, patches[i], strength);
    }
    rw_clay_smooth(clay, 0);
}

// Its corners turn up a little.
static void add_mouth(rw_clay *clay, float strength) {
    float full = 0.0012f * (1.0f - strength), z = MOUTH_Z + 0.0052f;
    add_patch(
        clay,
        (patch){RW_DYE_LIPS, 0, z, 0.0225f, 0, -0.0108f - full, 0.0006f + full, 0.05f, 0.0007f},
        strength);
    add_patch(clay, (patch){RW_DYE_CREASE, 0, z, 0.0245f, 0, -0.0049f, -0.0036f, 0.0f, 0.0011f},
              strength);
    rw_clay_smooth(clay, 0);
}

// A cup, which is turned a little forwards.
static void add_ear(rw_clay *clay) {
    static const struct {
        float out, size;
    } rings[] = {{-0.012f, 0.55f}, {0.0f, 0.8f},   {0.004f, 1.1f},
                 {0.009f, 1.0f},   {0.008f, 0.7f}, {0.001f, 0.5f}};
    rw_vec3 along = rw_normalize_or(rw_v3(0.4f, 0.9f, -0.15f), rw_unit_axis(1));
    rw_vec3 up = rw_normalize_or(rw_reject(rw_v3(-0.2f, 0, 1), along), rw_unit_axis(2));
    rw_loop last = {0};
    clay->paint = RW_DYE_FACE;
    for (int i = 0; i < RW_COUNT_OF(rings); i++) {
        float size = rings[i].size;
        rw_contour contour = {rw_add_scaled(rw_v3(0.002f, 0.069f, 0.062f), along, rings[i].out),
                              along,
                              up,
                              0.019f * size,
                              0.026f * size,
                              .across = 0.014f * size};
        rw_clay_extend(clay, &last, contour, 8);
    }
    rw_clay_cap(clay, &last, false);
    rw_clay_smooth(clay, 1);
}

void rw_sculpt_head(rw_clay *clay, const rw_appearance *appearance) {
    float strength = appearance->figure == RW_FIGURE_MASCULINE ? 1.0f : 0.0f;
    add_skull(clay, strength);
    add_mouth(clay, strength);
    int first_point = clay->point_count, first_face = clay->face_count;
    add_eye(clay, strength);
    add_ear(clay);
    rw_mirror_clay(clay, first_point, first_face);
}
