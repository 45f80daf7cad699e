#include "assets/texture.h"

#include <stdlib.h>

#include "base/digest.h"

#define OPAQUE 0xFF000000U

// How many levels of a channel a shade may be from its texel.
#define SHADE_TOLERANCE 3

// Shades double a texture's memory, so the largest go without.
#define MOST_SHADES (1 << 21)

// Enough for the levels from 256 by 256 down. More would not stay in the cache.
#define MOST_SQUARES (1 << 17)

// -1 unless the side is a power of two within the limit.
static int bits_of(int side) {
    for (int bits = 0; bits <= RW_MAX_TEXTURE_BITS; bits++) {
        if (side == 1 << bits) {
            return bits;
        }
    }
    return -1;
}

// Light adds up as the squares of sRGB values do, nearly, so fine detail does not darken far away.
static uint32_t mean_of_four(const uint32_t texels[4]) {
    uint32_t mean = OPAQUE;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        uint32_t sum = 0;
        for (int i = 0; i < 4; i++) {
            uint32_t value = texels[i] >> shift & 0xFFU;
            sum += value * value;
        }
        mean |= (uint32_t)lroundf(0.5f * sqrtf((float)sum)) << shift;
    }
    return mean;
}

static void halve(rw_texture *texture, int level) {
    const uint32_t *from = texture->texels + texture->starts[level - 1];
    uint32_t *to = texture->texels + texture->starts[level];
    size_t wide = (size_t)rw_texture_side(texture->width_bits, level - 1);
    size_t high = (size_t)rw_texture_side(texture->height_bits, level - 1);
    size_t right = wide > 1 ? 1 : 0, below = high > 1 ? wide : 0;
    for (size_t row = 0; row < high; row += 2) {
        for (size_t column = 0; column < wide; column += 2) {
            const uint32_t *at = from + row * wide + column;
            *to++ = mean_of_four((uint32_t[]){at[0], at[right], at[below], at[below + right]});
        }
    }
}

static rw_color color_of(uint32_t texel) {
    return (rw_color){(uint8_t)texel, (uint8_t)(texel >> 8U), (uint8_t)(texel >> 16U)};
}

static rw_color find_darkest(const rw_texture *texture) {
    rw_color darkest = color_of(texture->texels[0]);
    for (int i = 1; i < texture->texel_count; i++) {
        rw_color color = color_of(texture->texels[i]);
        darkest = color.green < darkest.green ? color : darkest;
    }
    return darkest;
}

static bool is_near_shade(int channel, int darkest, int shade) {
    return abs(255 * (255 - channel) - shade * (255 - darkest)) <= 255 * SHADE_TOLERANCE;
}

// Gives each texel its own shade. False if one has none.
static bool match_shades(rw_texture *texture) {
    rw_color darkest = texture->darkest;
    float per_level = darkest.green < 255 ? 255.0f / (float)(255 - darkest.green) : 0.0f;
    for (int i = 0; i < texture->texel_count; i++) {
        rw_color color = color_of(texture->texels[i]);
        int shade = (int)((float)(255 - color.green) * per_level + 0.5f);
        if (!is_near_shade(color.red, darkest.red, shade) ||
            !is_near_shade(color.blue, darkest.blue, shade)) {
            return false;
        }
        texture->shades[i] = (uint32_t)shade;
    }
    return true;
}

static void add_neighbouring_shades(rw_texture *texture, int level) {
    size_t wide = (size_t)rw_texture_side(texture->width_bits, level);
    size_t high = (size_t)rw_texture_side(texture->height_bits, level);
    uint32_t *shades = texture->shades + texture->starts[level];
    for (size_t row = 0; row < high; row++) {
        uint32_t *top = shades + row * wide, *bottom = shades + (row + 1) % high * wide;
        for (size_t left = 0; left < wide; left++) {
            size_t right = (left + 1) & (wide - 1);
            top[left] |= (top[right] & 0xFFU) << 8U | (bottom[left] & 0xFFU) << 16U |
                         (bottom[right] & 0xFFU) << 24U;
        }
    }
}

// False if memory has run out.
static bool make_shades(rw_texture *texture) {
    if (texture->texel_count > MOST_SHADES) {
        return true;
    }
    texture->darkest = find_darkest(texture);
    texture->shades = calloc((size_t)texture->texel_count, sizeof *texture->shades);
    if (texture->shades == NULL) {
        return false;
    }
    if (!match_shades(texture)) {
        free(texture->shades);
        texture->shades = NULL;
        return true;
    }
    for (int level = 0; level < texture->level_count; level++) {
        add_neighbouring_shades(texture, level);
    }
    return true;
}

static void fill_squares(rw_texture *texture, int level) {
    size_t wide = (size_t)rw_texture_side(texture->width_bits, level);
    size_t high = (size_t)rw_texture_side(texture->height_bits, level);
    const uint32_t *texels = texture->texels + texture->starts[level];
    rw_texel_square *squares = texture->squares + (texture->starts[level] - texture->first_square);
    for (size_t place = 0; place < wide * high; place++) {
        size_t left = place & (wide - 1), top = place - left;
        for (size_t corner = 0; corner < 4; corner++) {
            size_t row = corner / 2, column = corner % 2;
            uint32_t texel =
                texels[((top + row * wide) & (wide * high - 1)) + ((left + column) & (wide - 1))];
            for (size_t channel = 0; channel < 4; channel++) {
                squares[place].values[row][channel][column] = (uint8_t)(texel >> 8 * channel);
            }
        }
    }
}

// False if memory has run out.
static bool make_squares(rw_texture *texture) {
    int level = 0;
    while (texture->texel_count - texture->starts[level] > MOST_SQUARES) {
        level++;
    }
    texture->first_square = texture->starts[level];
    size_t count = (size_t)(texture->texel_count - texture->first_square);
    texture->squares = calloc(count, sizeof *texture->squares);
    for (; texture->squares != NULL && level < texture->level_count; level++) {
        fill_squares(texture, level);
    }
    return texture->squares != NULL;
}

bool rw_texture_init(rw_texture *texture, const rw_color *picture, int width, int height,
                     rw_error *error) {
    *texture = (rw_texture){.width_bits = bits_of(width), .height_bits = bits_of(height)};
    if (texture->width_bits < 0 || texture->height_bits < 0) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "a texture's sides must be powers of two up to %d, not %d and %d",
                       1 << RW_MAX_TEXTURE_BITS, width, height);
    }
    texture->level_count = 1 + (width > height ? texture->width_bits : texture->height_bits);
    int count = width * height;
    texture->texel_count = count;
    for (int level = 1; level < texture->level_count; level++) {
        texture->starts[level] = texture->texel_count;
        texture->texel_count += rw_texture_side(texture->width_bits, level) *
                                rw_texture_side(texture->height_bits, level);
    }
    // The renderer loads texels in pairs, so one is spare.
    texture->texels = calloc((size_t)texture->texel_count + 1, sizeof *texture->texels);
    if (texture->texels == NULL) {
        return rw_fail_memory(error);
    }
    for (int i = 0; i < count; i++) {
        texture->texels[i] = OPAQUE | picture[i].red | (uint32_t)picture[i].green << 8U |
                             (uint32_t)picture[i].blue << 16U;
    }
    for (int level = 1; level < texture->level_count; level++) {
        halve(texture, level);
    }
    if (!make_shades(texture) || (texture->shades == NULL && !make_squares(texture))) {
        rw_texture_free(texture);
        return rw_fail_memory(error);
    }
    texture->mean = color_of(texture->texels[texture->texel_count - 1]);
    texture->key = rw_digest((uint64_t)width, picture, (size_t)count * sizeof *picture) | 1U;
    return true;
}

void rw_texture_free(rw_texture *texture) {
    free(texture->texels);
    free(texture->shades);
    free(texture->squares);
    texture->texels = texture->shades = NULL;
    texture->squares = NULL;
}
