// Draws a frame. This file and those it includes are written once, on the operations of lanes.h,
// and compiled for each path.
#ifndef RW_RENDER_KERNELS_H
#define RW_RENDER_KERNELS_H

#include "render/fine_develop.h"
#include "render/rasterize.h"
#include "render/resolve.h"
#include "render/resolve_lit.h"

// Depth and ids always come from the same code, so nothing that is asked for changes them.
static void draw_frame(rw_canvas *canvas, rw_frame frame) {
    fill_tiles(canvas);
    canvas->has_coats = canvas->has_coats && canvas->needs_light;
    resolve(canvas, frame);
    if (canvas->film != NULL) {
        develop(canvas, frame);
    } else if (canvas->needs_facets) {
        visit_rows(canvas, resolve_surfaces, &frame);
    }
}

#endif
