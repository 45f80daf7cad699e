// What to draw, in the world's frame. It knows nothing of bodies, so any renderer can take it.
#ifndef RW_RENDER_DRAW_LIST_H
#define RW_RENDER_DRAW_LIST_H

#include <string.h>

#include "assets/assets.h"

// How a surface takes the light, in a frame that has lights.
typedef enum rw_sheen {
    RW_SHEEN_SATIN,
    RW_SHEEN_MATT,
    RW_SHEEN_POLISHED,
    RW_SHEEN_CEILING // matt and bright, with lamps under it
} rw_sheen;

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
    bool is_closed : 1;  // a skin that is never seen from within, so half of it can be passed over
    bool is_capped : 1;  // an upright box or cylinder whose top is where it was cut off
    unsigned sheen : 2;  // an rw_sheen
    uint8_t part;        // 1 more than the rw_part of a replicant that it shows, or 0

    // With a texture, a renderer that draws them uses each texel times `tint` in place of `color`
    // and of a mesh's own colours. A mesh with uvs is mapped by those. Anything else is mapped flat
    // along whichever of the shape's own axes is nearest to its normal: a point of the shape's
    // frame, plus `texture_offset`, over `texture_size`, gives (u, v) as (y, z), (x, z) or (x, y).
    rw_color tint;
    const rw_texture *texture;
    rw_vec3 texture_offset;
    float texture_size;

    // If the mesh is a skin, its bones start here among the list's, and put it in the world's
    // frame. The shape is then only a box that holds it, for culling.
    int first_bone;
    float skin_scale; // multiplies its vertices before the bones move them
} rw_draw_item;

// How finely those who fill a list should model what they add.
typedef enum rw_detail {
    RW_DETAIL_LOW, // for small frames, which must be fast
    RW_DETAIL_HIGH // for figures, video, a headset and the viewer
} rw_detail;

// Start it zeroed. It keeps its memory from frame to frame.
typedef struct rw_draw_list {
    // Whoever wants the list sets these three before it is filled.
    rw_detail detail;
    bool has_shadows;   // so what is out of view matters too
    bool is_untextured; // the items' textures will not be drawn, so they need not be set
    rw_draw_item *items;
    int count, capacity;
    float cutaway;
    rw_pose *bones; // of the skins
    int bone_count, bone_capacity;
} rw_draw_list;

// Makes room for `extra` more items, so that adding them cannot fail.
bool rw_draw_list_reserve(rw_draw_list *list, int extra, rw_error *error);

// Appends `count` bones and returns them to be filled in, or NULL. Earlier ones may move.
rw_pose *rw_draw_list_add_bones(rw_draw_list *list, int count, rw_error *error);

// Empties it, and keeps its memory.
static inline void rw_draw_list_clear(rw_draw_list *list) {
    list->count = list->bone_count = 0;
}

void rw_draw_list_free(rw_draw_list *list);

// Sets these, and zeroes the rest. It is quicker than a literal, which compilers clear with a loop.
static inline void rw_draw_item_start(rw_draw_item *item, rw_shape shape, rw_id id,
                                      rw_color color) {
    item->shape = shape;
    memset((char *)item + sizeof shape, 0, sizeof *item - sizeof shape);
    item->id = id;
    item->color = color;
}

static inline void rw_draw_list_add(rw_draw_list *list, rw_draw_item item) {
    list->items[list->count++] = item;
}

#endif
