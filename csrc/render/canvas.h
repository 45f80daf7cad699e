// The state of one frame while it is drawn, shared by the renderer and its kernels.
//
// Two terms recur. *Nearness* is one over depth: it is linear across the image on any plane, and
// larger is nearer. *Image coordinates* are pixels from the principal point, right and down.
#ifndef RW_RENDER_CANVAS_H
#define RW_RENDER_CANVAS_H

#include "render/renderer.h"

#if (defined(__x86_64__) || defined(__i386__)) && defined(__GNUC__)
#define RW_HAS_AVX2_PATH
#endif

// Kernels work on this many values at once. A row of a tile is one such group.
#define RW_LANES 8
#define RW_TILE_SIDE RW_LANES

// A tag says what a pixel shows: the item's place in the list, counted from 1, above how brightly
// it is lit. Zero is the sky.
#define RW_LIGHT_BITS 8
#define RW_FULL_LIGHT ((1 << RW_LIGHT_BITS) - 1)
#define RW_MAX_DRAW_ITEMS (INT32_MAX >> RW_LIGHT_BITS)

typedef struct rw_tile {
    float nearness[RW_TILE_SIDE][RW_TILE_SIDE];
    int32_t tags[RW_TILE_SIDE][RW_TILE_SIDE];
} rw_tile;

typedef struct rw_tile_place {
    int16_t column, row;
} rw_tile_place;

// In whole pixels; `right` and `bottom` are one past the end.
typedef struct rw_rectangle {
    int left, top, right, bottom;
} rw_rectangle;

// An item that may be in view.
typedef struct rw_candidate {
    int index; // in the draw list
    int band;  // rises with the distance from the camera
    float nearest;
    rw_rectangle bounds;
} rw_candidate;

// What the pixels of one item get.
typedef struct rw_paint {
    int32_t color; // red in the lowest byte
    rw_id id;
} rw_paint;

// Of the angle from the camera's axis to two opposite sides of its view.
typedef struct rw_sides {
    float sine, cosine;
} rw_sides;

typedef struct rw_canvas {
    rw_view view;             // with its rotation normalised
    rw_axes camera_axes;      // in the world
    double pixel_size;        // at a depth of one
    float focal_length;       // pixels
    float centre_x, centre_y; // the principal point
    float nearest, farthest;  // the nearness of the near and far planes
    rw_sides sides_x, sides_y;
    int columns, rows; // of tiles

    rw_tile *tiles;
    // Per tile, a nearness that none of its pixels is behind. RW_LANES more can be read at the end.
    float *backdrops;
    rw_tile_place *places; // room for every tile

    rw_candidate *candidates; // room for every item
    int *order;               // likewise
    rw_paint *paints;         // by the item's part of a tag
    // After those of the items come those of meshes' triangles, as they are drawn.
    int item_count, paint_count, paint_capacity;
} rw_canvas;

// The kernels, compiled once for each path.
void rw_draw_portable(rw_canvas *canvas, const rw_draw_list *list, rw_frame frame);
#ifdef RW_HAS_AVX2_PATH
void rw_draw_avx2(rw_canvas *canvas, const rw_draw_list *list, rw_frame frame);
#endif

#endif
