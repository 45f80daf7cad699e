#include "render/png.h"

#include <stddef.h>

#include "render/renderer.h"

#ifdef __clang_analyzer__
// The analyser loses track of the sizes inside stb, and reports overruns that cannot happen.
uint8_t *stbi_write_png_to_mem(uint8_t *pixels, int stride, int width, int height, int channels,
                               int *size);
#else
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
#endif

uint8_t *rw_png_encode(const uint8_t *rgb, int width, int height, int *size, rw_error *error) {
    // The limit also keeps stb's sizes, which are ints, from overflowing.
    if (width < 1 || width > RW_MAX_IMAGE_SIDE || height < 1 || height > RW_MAX_IMAGE_SIDE) {
        rw_error_set(error, RW_ERROR_INVALID,
                     "a picture must be from 1 to %d pixels a side, got (%d, %d)",
                     RW_MAX_IMAGE_SIDE, width, height);
        return NULL;
    }
    // Version 0.92 takes a pointer that is not const, though it only reads.
    uint8_t *png = stbi_write_png_to_mem((uint8_t *)rgb, 3 * width, width, height, 3, size);
    if (png == NULL) {
        rw_fail_memory(error);
    }
    return png;
}
