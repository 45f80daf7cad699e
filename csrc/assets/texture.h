// A picture that is laid on a surface, with its mipmaps. It repeats in both directions.
#ifndef RW_ASSETS_TEXTURE_H
#define RW_ASSETS_TEXTURE_H

#include "base/error.h"
#include "base/mesh.h"

// A side has up to 2 to the power of this many texels.
#define RW_MAX_TEXTURE_BITS 12

// A texel, and those to its right and below. Each row has the two's values side by side.
typedef struct rw_texel_square {
    uint8_t values[2][4][2]; // by row, channel and column
} rw_texel_square;

typedef struct rw_texture {
    // sRGB, with red in the lowest byte and 255 in the highest. Rows run from v = 0. Each level has
    // half the sides of the last, but at least one texel, down to a single texel.
    uint32_t *texels;
    int32_t starts[RW_MAX_TEXTURE_BITS + 1]; // of each level, among the texels
    int32_t width_bits, height_bits, level_count, texel_count;
    rw_color mean;
    uint64_t key; // the same for the same picture, and never 0

    // NULL unless every texel lies between white and `darkest`, as greys and the finishes do. Then
    // a byte says how far, and each of these has the bytes of one square of texels, row by row from
    // the one at its own place. So a single load brings all that a pixel needs.
    uint32_t *shades;
    rw_color darkest;

    // For a texture without shades, the same in full colour. They take four times the memory of
    // texels, so there are only those of the smaller levels, from the texel at `first_square` on.
    rw_texel_square *squares;
    int32_t first_square;
} rw_texture;

static inline int rw_texture_side(int bits, int level) {
    return bits > level ? 1 << (bits - level) : 1;
}

// Both sides must be powers of two.
bool rw_texture_init(rw_texture *texture, const rw_color *picture, int width, int height,
                     rw_error *error);
void rw_texture_free(rw_texture *texture);

#endif
