// The kernels in AVX2. The build has no processor flags, so the target is switched on here.
#include "render/canvas.h"

#ifdef RW_HAS_AVX2_PATH

// Headers that are not kernels come first, so that their declarations keep the default target.
#include <immintrin.h>
#include <string.h>

#include "render/facets.h"
#include "render/fine_film.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#define RW_LANES_AVX2
#include "render/kernels.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

void rw_draw_avx2(rw_canvas *canvas, rw_frame frame) {
    draw_frame(canvas, frame);
}

#endif
