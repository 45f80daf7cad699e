#include "assets/finishes.h"

#include <stdlib.h>

enum {
    NOISE_SIDE = 64, // a power of two, after which the noise repeats
    BOARDS = 16,     // across the planks' picture
    BOARD_ROWS = 32,
    PLANKS_WIDTH = 256,
    SMALL = 128 // the side of most pictures
};

typedef struct noise {
    float values[NOISE_SIDE][NOISE_SIDE]; // from -1 to 1
} noise;

static void fill_noise(noise *table) {
    uint32_t state = 2463534242U;
    for (int i = 0; i < NOISE_SIDE * NOISE_SIDE; i++) {
        state ^= state << 13U;
        state ^= state >> 17U;
        state ^= state << 5U;
        table->values[i / NOISE_SIDE][i % NOISE_SIDE] = (float)(state >> 8U) / 8388608.0f - 1.0f;
    }
}

static float speck(const noise *table, int x, int y) {
    return table->values[(unsigned)y % NOISE_SIDE][(unsigned)x % NOISE_SIDE];
}

static float between(float from, float to, float fraction) {
    return from + (to - from) * fraction * fraction * (3.0f - 2.0f * fraction);
}

// Smooth noise along one line of the table. `at` is not negative, and `period` is a power of two.
static float wave(const noise *table, int line, float at, int period) {
    unsigned cell = (unsigned)at, mask = (unsigned)period - 1;
    return between(speck(table, (int)(cell & mask), line),
                   speck(table, (int)((cell + 1) & mask), line), at - (float)cell);
}

// Smooth noise with `cells` to each side of a small picture.
static float cloud(const noise *table, int x, int y, int cells) {
    float across = (float)(x * cells) / SMALL, down = (float)(y * cells) / SMALL;
    int line = (int)down;
    return between(wave(table, cells + line, across, cells),
                   wave(table, cells + (line + 1) % cells, across, cells), down - (float)line);
}

// `warmth` deepens the blue more than the red, as the dark parts of wood do.
static rw_color texel(float level, float warmth) {
    float dark = rw_clamp(1.0f - level, 0.0f, 0.6f);
    return (rw_color){(uint8_t)(255.0f - 255.0f * dark * (1.0f - warmth)),
                      (uint8_t)(255.0f - 255.0f * dark),
                      (uint8_t)(255.0f - 255.0f * dark * (1.0f + warmth))};
}

// Growth rings, which wander by `drift`.
static float grain(const noise *table, int cut, float across, float drift) {
    float rings = wave(table, cut, 0.5f * across + drift + 32.0f, NOISE_SIDE);
    return 0.03f * rings - 0.022f * rings * rings;
}

// Boards run along u. Each row of them has two joints, which are staggered from the next row's.
static void paint_planks(const noise *table, rw_color *picture) {
    for (int i = 0; i < BOARDS * PLANKS_WIDTH; i++) {
        int row = i / PLANKS_WIDTH, x = i % PLANKS_WIDTH;
        int along = (x + row * 80 + (int)(14.0f * speck(table, row, 1)) + 16) % PLANKS_WIDTH;
        int joint = PLANKS_WIDTH / 2 + (int)(30.0f * speck(table, row, 2));
        int board = 2 * row + (along >= joint);
        float at = (float)along / PLANKS_WIDTH;
        float tone =
            0.89f + 0.05f * speck(table, board, 3) + 0.014f * wave(table, board, 8 * at, 8);
        tone -= along == 0 || along == joint ? 0.11f : 0.0f;
        float drift = 1.3f * wave(table, board + 7, 8 * at, 8);
        float bow = 0.012f * wave(table, board + 19, 4 * at, 4);
        for (int y = 0; y < BOARD_ROWS; y++) {
            float off_middle = (float)y - 0.5f * BOARD_ROWS;
            float level =
                tone + grain(table, board, (float)y, drift + bow * off_middle * off_middle);
            level += 0.01f * speck(table, along / 8 + board, y) - (y == 0 ? 0.2f : 0.0f);
            picture[(row * BOARD_ROWS + y) * PLANKS_WIDTH + x] = texel(level, 0.18f);
        }
    }
}

static rw_color tile(const noise *table, int x, int y) {
    const int side = SMALL / 2;
    if (x % side == 0 || y % side == 0) {
        return texel(0.7f, 0.05f);
    }
    float bevel = x % side == 1 || y % side == 1 ? 0.04f : 0.0f;
    return texel(0.965f + 0.018f * speck(table, x / side, y / side) - bevel +
                     0.012f * cloud(table, x, y, 8),
                 0.1f);
}

static rw_color carpet(const noise *table, int x, int y) {
    float tuft = speck(table, x + y / NOISE_SIDE * 23, y + x / NOISE_SIDE * 37);
    return texel(0.89f + 0.06f * tuft + 0.035f * cloud(table, x, y, 32), 0.0f);
}

// The grain runs along v, which is up a door or a leg, and along a table.
static rw_color wood(const noise *table, int x, int y) {
    return texel(0.93f + grain(table, 5, (float)x, 2.2f * cloud(table, x, y, 4)) +
                     0.012f * speck(table, x, y / 16),
                 0.2f);
}

// Threads go over and under, and each varies along its length.
static rw_color fabric(const noise *table, int x, int y) {
    float thread = (x + y) % 2 == 0 ? wave(table, x, (float)y / 8, SMALL / 8) + 0.3f
                                    : wave(table, y + 11, (float)x / 8, SMALL / 8) - 0.3f;
    return texel(0.92f + 0.06f * thread, 0.0f);
}

static rw_color stone(const noise *table, int x, int y) {
    float fleck = speck(table, x + y / NOISE_SIDE * 19, y + x / NOISE_SIDE * 29);
    return texel(0.95f + 0.018f * cloud(table, x, y, 16) + 0.02f * fleck -
                     0.5f * rw_max(-fleck - 0.8f, 0.0f),
                 0.0f);
}

static const struct {
    const char *name;
    float size;
    rw_color (*paint)(const noise *table, int x, int y); // of a small picture
} finishes[RW_FINISH_COUNT] = {{"plain", 1.0f, NULL},  {"planks", 2.4f, NULL},
                               {"tile", 0.6f, tile},   {"carpet", 0.6f, carpet},
                               {"wood", 0.6f, wood},   {"fabric", 0.3f, fabric},
                               {"stone", 0.45f, stone}};

const char *rw_finish_name(rw_finish finish) {
    return finishes[finish].name;
}

float rw_finish_size(rw_finish finish) {
    return finishes[finish].size;
}

bool rw_finish_init(rw_texture *texture, rw_finish finish, rw_error *error) {
    bool is_small = finishes[finish].paint != NULL;
    int width = is_small ? SMALL : PLANKS_WIDTH, height = is_small ? SMALL : BOARDS * BOARD_ROWS;
    rw_color *picture = malloc((size_t)width * (size_t)height * sizeof *picture);
    if (picture == NULL) {
        return rw_fail_memory(error);
    }
    noise table;
    fill_noise(&table);
    if (is_small) {
        for (int i = 0; i < SMALL * SMALL; i++) {
            picture[i] = finishes[finish].paint(&table, i % SMALL, i / SMALL);
        }
    } else {
        paint_planks(&table, picture);
    }
    bool made = rw_texture_init(texture, picture, width, height, error);
    free(picture);
    return made;
}
