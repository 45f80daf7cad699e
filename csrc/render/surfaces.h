// What a row of a tile shows, in full: for frames with lights, normals or parts.
#ifndef RW_RENDER_SURFACES_H
#define RW_RENDER_SURFACES_H

#include "render/coats.h"

typedef struct surfaces {
    ints is_sky;
    floats depth;   // 0 for the sky, as is the normal
    vectors rays;   // in the world; each advances a metre in depth
    vectors normal; // in the world, of unit length
    ints colors, parts, sheens;
} surfaces;

LANE_FUNCTION vectors rays_through(const rw_canvas *canvas, floats x, floats y) {
    float pixel_size = (float)canvas->pixel_size;
    return along_axes(&canvas->camera_axes,
                      (vectors){scale(x, pixel_size), scale(y, pixel_size), repeat(1.0f)});
}

LANE_FUNCTION vectors find_normals(const rw_facet *facet, floats x, float y, floats depth) {
    vectors normal = {evaluate_ramp(&facet->normal[0], x, y, depth),
                      evaluate_ramp(&facet->normal[1], x, y, depth),
                      evaluate_ramp(&facet->normal[2], x, y, depth)};
    if (facet->shaft > 0.0f) {
        floats along =
            clamp(evaluate_ramp(&facet->along, x, y, depth), -facet->shaft, facet->shaft);
        normal = subtract_vectors(normal, scale_vectors(repeat_vector(facet->axis), along));
    }
    return normal;
}

// The colours of textured pixels are left for `paint_surfaces`.
static void read_surfaces(rw_canvas *canvas, const patch *area, int row, surfaces *seen) {
    const int32_t *tags = area->tile->tags[row];
    ints keys = shift_right(load_ints(tags), RW_LIGHT_BITS);
    float y = area->y + (float)row;
    seen->is_sky = is_equal_int(keys, repeat_int(0));
    seen->depth = choose(seen->is_sky, zeros(), reciprocal(load(area->tile->nearness[row])));
    seen->rays = rays_through(canvas, area->x, repeat(y));
    seen->colors = seen->parts = seen->sheens = repeat_int(0);
    vectors normal = repeat_vector(rw_v3(0.0f, 0.0f, 0.0f));
    for (unsigned left = ~mask_bits(seen->is_sky) & ALL_LANES; left != 0;) {
        int32_t key = tags[first_lane(left)] >> RW_LIGHT_BITS;
        const rw_facet *facet = rw_facet_of(canvas, key);
        ints own = is_equal_int(keys, repeat_int(key));
        left &= ~mask_bits(own);
        normal = choose_vectors(own, find_normals(facet, area->x, y, seen->depth), normal);
        seen->colors = choose_int(
            own, repeat_int(facet->color | (facet->texture != NULL ? RW_COATED : 0)), seen->colors);
        seen->parts = choose_int(own, repeat_int(facet->part), seen->parts);
        seen->sheens = choose_int(own, repeat_int(facet->sheen), seen->sheens);
    }
    seen->normal = normalize(normal);
}

static void paint_surfaces(rw_canvas *canvas, const patch *area, int row, surfaces *seen) {
    if (find_coated(seen->colors) != 0) {
        seen->colors = coat_row(canvas, *area, row, seen->depth, seen->colors);
    }
}

// Where a row of a tile lies in the caller's images.
typedef struct stretch {
    size_t first;
    int count;
} stretch;

LANE_FUNCTION stretch find_stretch(const rw_canvas *canvas, int left, int top) {
    int room = canvas->view.width - left;
    return (stretch){(size_t)top * (size_t)canvas->view.width + (size_t)left,
                     room < RW_LANES ? room : RW_LANES};
}

// Writes those of the normals and the parts that the frame has room for.
static void store_extras(rw_frame frame, stretch at, const surfaces *seen) {
    float x[RW_LANES], y[RW_LANES], z[RW_LANES];
    int32_t parts[RW_LANES];
    store(x, seen->normal.x);
    store(y, seen->normal.y);
    store(z, seen->normal.z);
    store_ints(parts, seen->parts);
    for (int i = 0; frame.normals != NULL && i < at.count; i++) {
        frame.normals[at.first + (size_t)i] = rw_v3(x[i], y[i], z[i]);
    }
    for (int i = 0; frame.parts != NULL && i < at.count; i++) {
        frame.parts[at.first + (size_t)i] = (int8_t)(parts[i] - 1);
    }
}

#endif
