// Hair is a cap that is combed from the crown down to a hairline, where it tucks into the scalp.
#include "replicant/look_sculpt.h"

enum {
    COLUMNS = 64,
    ROWS = 22,
    CURLS = 90,
    STATIONS = 17 // of a hairline, from the forehead round to the nape
};

#define GOLDEN_ANGLE 2.39996f

typedef struct hairdo {
    const float *line; // its heights above the head's joint, in millimetres
    float sides, top;  // its depths
    float locks, curls;
    float sweep; // how much lower it lies on the right of the forehead
    bool hangs;  // straight down from where the head is widest
} hairdo;

static float line_at(const float *line, float turns) {
    float station = 2.0f * (STATIONS - 1) * rw_min(turns, 1.0f - turns);
    int before = (int)rw_min(station, STATIONS - 2);
    return 0.001f * (line[before] + (line[before + 1] - line[before]) * (station - (float)before));
}

// Domes, from 0 to 1, that are spread evenly over every direction.
static float curl_at(rw_vec3 way) {
    float nearest = -1.0f;
    for (int i = 0; i < CURLS; i++) {
        float z = 1.0f - (2.0f * (float)i + 1.0f) / CURLS;
        if (fabsf(z - way.z) < 0.3f) {
            float around = GOLDEN_ANGLE * (float)i, wide = sqrtf(1.0f - z * z);
            nearest = rw_max(nearest,
                             rw_dot(way, rw_v3(wide * rw_cos(around), wide * rw_sin(around), z)));
        }
    }
    return rw_max(1.0f - 0.3f * CURLS * (1.0f - nearest), 0.0f);
}

static rw_vec3 hair_point(const hairdo *it, float turns, int row) {
    // The two lowest rows make its edge.
    static const float depths[] = {0.0f, 0.62f, 0.9f};
    const rw_vec3 radii = RW_SKULL_RADII, centre = RW_SKULL_CENTRE;
    float cosine = rw_cos(2.0f * RW_PI * turns), sine = rw_sin(2.0f * RW_PI * turns);
    float edge =
        line_at(it->line, turns) - centre.z + it->sweep * sine * rw_ease(cosine, 0.3f, 0.9f);
    float lowest = it->hangs && edge < 0.0f ? edge / radii.z : rw_asin(edge / radii.z);
    float risen = row == 0 ? 0.0f : ((float)row - 0.8f) / (ROWS - 1.8f);
    float angle = lowest + (0.5f * RW_PI - lowest) * risen;
    float wide = rw_cos(angle), high = rw_sin(angle);
    if (it->hangs && angle < 0.0f) {
        wide = row == 0 ? 1.0f + 0.45f * angle : 1.0f - 0.1f * angle * angle;
        high = angle;
    }
    rw_vec3 out = {wide * cosine, wide * sine, high};
    rw_vec3 scalp = rw_add(centre, rw_v3(radii.x * out.x, radii.y * out.y, radii.z * out.z));
    float depth = it->sides + (it->top - it->sides) * rw_ease(high + 0.25f * out.x, 0.0f, 0.8f);
    float lock = rw_sin(2.0f * RW_PI * 13.0f * turns + 2.0f * rw_sin(2.0f * RW_PI * 3.0f * turns) +
                        2.5f * angle);
    depth += it->locks * wide * lock + (it->curls > 0.0f ? it->curls * curl_at(out) : 0.0f);
    // The temples stand a little proud of the skull.
    depth += 0.003f * rw_ease(high, 0.3f, -0.2f) * rw_ease(cosine, -0.5f, 0.2f);
    return rw_add_scaled(scalp, out, row == 0 ? -0.001f : depth * (row < 3 ? depths[row] : 1.0f));
}

static void add_bun(rw_clay *clay) {
    static const float radii[] = {0.018f, 0.02f, 0.036f, 0.038f, 0.022f};
    const rw_vec3 along = {-0.8f, 0, 0.6f};
    rw_loop last = {0};
    for (int i = 0; i < 5; i++) {
        rw_contour contour = {rw_add_scaled(RW_SKULL_CENTRE, along, 0.076f + 0.0145f * (float)i),
                              along,
                              rw_unit_axis(1),
                              radii[i],
                              radii[i],
                              .across = radii[i]};
        rw_clay_extend(clay, &last, contour, 10);
    }
    rw_clay_cap(clay, &last, false);
    rw_clay_smooth(clay, 1);
}

void rw_sculpt_hair(rw_clay *clay, const rw_appearance *appearance) {
    static const float trimmed[STATIONS] = {133, 134, 136, 136, 128, 108, 92, 64, 86,
                                            84,  52,  34,  26,  22,  20,  20, 20};
    static const float drawn[STATIONS] = {138, 137, 134, 128, 118, 104, 90, 78, 86,
                                          83,  54,  37,  29,  24,  22,  21, 21};
    static const float hanging[STATIONS] = {128, 127, 124, 117, 101, 62,  0,   -12, -13,
                                            -13, -13, -13, -12, -12, -11, -11, -11};
    static const hairdo hairdos[RW_HAIR_STYLE_COUNT] = {
        [RW_HAIR_SHORT] = {trimmed, 0.005f, 0.016f, .locks = 0.002f, .sweep = 0.01f},
        [RW_HAIR_CROPPED] = {trimmed, 0.003f, .top = 0.0045f},
        [RW_HAIR_CURLY] = {drawn, 0.011f, 0.022f, .curls = 0.012f},
        [RW_HAIR_BOB] = {hanging, 0.014f, 0.012f, .locks = 0.0018f, .sweep = 0.022f, .hangs = true},
        [RW_HAIR_BUN] = {drawn, 0.006f, 0.01f, .locks = 0.0012f}};
    const hairdo *style = &hairdos[appearance->hair_style];
    if (style->line == NULL) { // bald
        return;
    }
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        rw_clay_add_point(clay, hair_point(style, (float)(i % COLUMNS) / COLUMNS, i / COLUMNS));
    }
    clay->paint = RW_DYE_HAIR;
    rw_join_grid(clay, COLUMNS, ROWS, true);
    rw_clay_smooth(clay, 0);
    if (appearance->hair_style == RW_HAIR_BUN) {
        add_bun(clay);
    }
}
