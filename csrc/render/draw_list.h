// What to draw, in the world's frame. It knows nothing of bodies, so any renderer can take it.
#ifndef RW_RENDER_DRAW_LIST_H
#define RW_RENDER_DRAW_LIST_H

#include "assets/assets.h"

typedef struct rw_draw_item {
    // Unlike in physics, a sphere's or cylinder's three half extents may all differ here.
    rw_shape shape;
    // If not NULL, drawn in place of the shape, scaled by its half extents and placed at its pose.
    const rw_mesh *mesh;
    rw_id id;
    rw_color color;
    // These are for a user's mesh, whose shape is of RW_SHAPE_MESH, with half extents of 1.
    bool is_painted : 1; // `color` hides its own
    bool is_cut : 1;     // it is not drawn above the list's `cutaway`
} rw_draw_item;

// Start it zeroed. It keeps its memory from frame to frame.
typedef struct rw_draw_list {
    rw_draw_item *items;
    int count, capacity;
    float cutaway;
} rw_draw_list;

// Makes room for `extra` more items, so that adding them cannot fail.
bool rw_draw_list_reserve(rw_draw_list *list, int extra, rw_error *error);
void rw_draw_list_free(rw_draw_list *list);

static inline void rw_draw_list_add(rw_draw_list *list, rw_draw_item item) {
    list->items[list->count++] = item;
}

#endif
