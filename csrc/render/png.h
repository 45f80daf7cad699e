// PNG encoding, through stb_image_write.
#ifndef RW_RENDER_PNG_H
#define RW_RENDER_PNG_H

#include <stdint.h>

#include "base/error.h"

// Encodes unpadded RGB rows. The caller frees the result.
uint8_t *rw_png_encode(const uint8_t *rgb, int width, int height, int *size, rw_error *error);

#endif
