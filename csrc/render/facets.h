// Facets: from a pixel's tag back to the surface that it shows. Drawing keeps only depths and tags,
// so textures and normals cost nothing where they are hidden or not wanted.
#ifndef RW_RENDER_FACETS_H
#define RW_RENDER_FACETS_H

#include "render/canvas.h"

// With red in the lowest byte.
static inline int32_t rw_pack_color(rw_color color) {
    return color.red | color.green << 8 | color.blue << 16;
}

static inline bool rw_shows_texture(const rw_canvas *canvas, const rw_draw_item *item) {
    return item->texture != NULL && !canvas->list->is_untextured;
}

// Whether its colours are found from facets: it has a texture, or a cap where it was cut.
static inline bool rw_is_coated(const rw_canvas *canvas, const rw_draw_item *item) {
    return (item->texture != NULL || item->is_capped) && !canvas->list->is_untextured;
}

static inline bool rw_is_flat_and_textured(const rw_facet *facet) {
    return facet->texture != NULL && (facet->plane.centre != 0.0f || facet->plane.down != 0.0f ||
                                      facet->plane.across != 0.0f);
}

// The key must be that of a pixel in the canvas's tiles, and not of the sky.
void rw_facet_work_out(rw_canvas *canvas, int32_t key, rw_facet *facet);

// Valid until the next call.
static inline const rw_facet *rw_facet_of(rw_canvas *canvas, int32_t key) {
    // Keys come in runs, whose axes are the least likely bits to differ.
    uint32_t slot =
        ((uint32_t)key >> RW_AXIS_BITS ^ (uint32_t)key << (RW_FACET_SLOT_BITS - RW_AXIS_BITS)) %
        RW_FACET_SLOTS;
    if (canvas->facet_keys[slot] != key) {
        canvas->facet_keys[slot] = key;
        rw_facet_work_out(canvas, key, &canvas->facets[slot]);
    }
    return &canvas->facets[slot];
}

#endif
