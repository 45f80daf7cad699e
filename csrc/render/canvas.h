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

// A tag says what a pixel shows. From the top, it holds the number of a paint, which for an item is
// its place in the list counted from 1; the axis of a shape that the surface lies across; and how
// brightly it is lit. Zero is the sky. The first two together are the *key* of a facet.
#define RW_LIGHT_BITS 8
#define RW_AXIS_BITS 2
#define RW_PAINT_SHIFT (RW_LIGHT_BITS + RW_AXIS_BITS)
#define RW_FULL_LIGHT ((1 << RW_LIGHT_BITS) - 1)
#define RW_MAX_DRAW_ITEMS (INT32_MAX >> RW_PAINT_SHIFT)

// Set in a paint's colour when the true colours must be found from facets.
#define RW_COATED INT32_MIN

#define RW_FACET_SLOT_BITS 8
#define RW_FACET_SLOTS (1 << RW_FACET_SLOT_BITS)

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
typedef struct rw_pixel_paint {
    int32_t color; // red in the lowest byte
    rw_id id;
} rw_pixel_paint;

// What a paint that comes after the items' was made for.
typedef struct rw_source {
    int32_t item, triangle;
} rw_source;

// A value that is linear in image coordinates.
typedef struct rw_gradient {
    float across, down, centre;
} rw_gradient;

// A value that is linear in space. At a pixel it is `base`, plus `rate` times the depth.
typedef struct rw_ramp {
    rw_gradient rate;
    float base;
} rw_ramp;

// A piece of surface over which the place on the texture, and the normal, are linear in space: a
// triangle, a face of a box, or the part of a round shape that lies across one of its axes.
typedef struct rw_facet {
    int32_t color; // as in a paint; it multiplies the texture
    const rw_texture *texture;
    rw_ramp u, v;
    rw_gradient plane; // its nearness; zeros if it is curved

    // The rest is only found if the canvas `needs_facets`.
    rw_ramp normal[3]; // in the world, of any length
    // A capsule's normal also loses `axis` times `along`, once that is limited to its shaft.
    rw_ramp along;
    rw_vec3 axis;
    float shaft;
    int32_t part; // as in a draw item
    int32_t sheen;
} rw_facet;

// A skin, and the mesh in the world's frame that its bones make of it.
typedef struct rw_posed_skin {
    const rw_draw_item *item;
    rw_mesh mesh;
    rw_vec3 *points; // room for its vertices, and then its normals
    bool is_ready;
} rw_posed_skin;

#define RW_MAX_SOURCES_OF_LIGHT (RW_MAX_LAMPS + 64)

// A lamp as it is shaded. Its light falls with the square of the distance plus `core_squared`.
typedef struct rw_source_of_light {
    rw_vec3 position, light;
    rw_vec3 spread; // the half extents that its shadows' rays go to
    float core_squared;
    float per_reach_squared; // one over the square of where it has faded out; may be 0
    float downward;          // the share of its light that goes only below it
} rw_source_of_light;

// Of the angle from the camera's axis to two opposite sides of its view.
typedef struct rw_sides {
    float sine, cosine;
} rw_sides;

typedef struct rw_canvas {
    const rw_draw_list *list;
    bool needs_light;  // the fixed one, in its tags
    bool needs_facets; // for every pixel, and not only those with a texture
    float blur;        // a texel is drawn at least this many pixels wide, and less than twice that
    rw_view view;      // with its rotation normalised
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
    rw_pixel_paint *paints;   // by the item's part of a tag
    // After those of the items come those of meshes' triangles, as they are drawn.
    int item_count, paint_count, paint_capacity;
    rw_source *sources; // by the same numbers
    bool has_coats;     // some paint is coated

    // These are for a frame whose style has a lighting.
    rw_lighting lighting; // once it has been varied
    rw_variation variation;
    rw_source_of_light lamps[RW_MAX_SOURCES_OF_LIGHT];
    int lamp_count;
    struct rw_film *film; // NULL unless it is of high quality

    rw_posed_skin *skins; // of all in the list, in its order
    int skin_count;

    // Facets are worked out when a pixel is first found to show them. Zero marks an empty slot.
    int32_t facet_keys[RW_FACET_SLOTS];
    rw_facet facets[RW_FACET_SLOTS];
} rw_canvas;

static inline bool rw_is_skin(const rw_draw_item *item) {
    return item->mesh != NULL && item->mesh->influences != NULL;
}

// An item's own mesh; or for a skin, the posed one.
const rw_mesh *rw_canvas_mesh(rw_canvas *canvas, const rw_draw_item *item);

// The kernels, compiled once for each path.
void rw_draw_portable(rw_canvas *canvas, rw_frame frame);
#ifdef RW_HAS_AVX2_PATH
void rw_draw_avx2(rw_canvas *canvas, rw_frame frame);
#endif

#endif
