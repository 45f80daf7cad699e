// A user's mesh, drawn box by box of its tree from near to far, so that what is out of view or
// behind a wall is passed over.
#ifndef RW_RENDER_DRAW_TREE_H
#define RW_RENDER_DRAW_TREE_H

#include "render/cull.h"
#include "render/draw_mesh.h"

// Lists the boxes up to three levels below one, which is a lane each. Returns their number.
static int list_descendants(const rw_mesh_node *nodes, int parent, int found[RW_LANES]) {
    int count = 1;
    found[0] = parent;
    for (int level = 0; level < 3; level++) {
        for (int i = 0, known = count; i < known; i++) {
            if (nodes[found[i]].count == 0) {
                found[i] = nodes[found[i]].first;
                found[count++] = found[i] + 1;
            }
        }
    }
    return count;
}

LANE_FUNCTION void load_nodes(const mesh_job *job, const int *found, int count, boxes *batch) {
    rw_vec3 centres[RW_LANES], halves[RW_LANES];
    const rw_vec3 *to_centres[RW_LANES], *to_halves[RW_LANES];
    for (int i = 0; i < RW_LANES; i++) {
        rw_bounds bounds = job->mesh->nodes[found[i < count ? i : 0]].bounds;
        centres[i] = rw_bounds_centre(bounds);
        halves[i] = rw_sub(rw_bounds_grow(bounds, 1e-5f).high, centres[i]);
        to_centres[i] = &centres[i];
        to_halves[i] = &halves[i];
    }
    const rw_axes *axes = &job->transform.axes;
    *batch = (boxes){add_vectors(along_axes(axes, load_vectors(to_centres)),
                                 repeat_vector(job->transform.centre)),
                     load_vectors(to_halves),
                     {repeat_vector(axes->x), repeat_vector(axes->y), repeat_vector(axes->z)}};
}

// Adds the descendants that are in view, the nearest last. Returns their number.
static int push_descendants(const rw_canvas *canvas, const mesh_job *job, int parent,
                            rw_candidate *stack) {
    int found[RW_LANES], count = list_descendants(job->mesh->nodes, parent, found), pushed = 0;
    boxes batch;
    rectangles bounds;
    float nearest[RW_LANES];
    int32_t bands[RW_LANES];
    load_nodes(job, found, count, &batch);
    unsigned kept = spheres_in_view(canvas, &batch) & leading_lanes(count);
    kept &= bound_boxes(canvas, &batch, &bounds, nearest);
    store_ints(bands, distance_bands(&batch));
    for (; kept != 0; kept &= kept - 1) {
        int lane = first_lane(kept), place = pushed++;
        for (; place > 0 && stack[place - 1].band < bands[lane]; place--) {
            stack[place] = stack[place - 1];
        }
        stack[place] = (rw_candidate){found[lane], bands[lane], nearest[lane],
                                      rectangle_in_lane(&bounds, lane)};
    }
    return pushed;
}

// Small triangles leave the backdrops alone, since it takes many to fill a tile.
static void update_backdrops(rw_canvas *canvas, rw_rectangle bounds) {
    rw_rectangle tiles = tiles_under(bounds);
    for (int row = tiles.top; row < tiles.bottom; row++) {
        for (int column = tiles.left; column < tiles.right; column++) {
            update_backdrop(canvas, &canvas->tiles[row * canvas->columns + column]);
        }
    }
}

static void draw_tree(rw_canvas *canvas, const mesh_job *job) {
    rw_candidate stack[RW_LANES * (RW_MAX_TREE_DEPTH / 3 + 1)];
    for (int waiting = push_descendants(canvas, job, 0, stack); waiting > 0;) {
        rw_candidate next = stack[--waiting];
        const rw_mesh_node *node = &job->mesh->nodes[next.index];
        if (is_hidden(canvas, next.bounds, next.nearest)) {
            continue;
        }
        if (node->count == 0) {
            waiting += push_descendants(canvas, job, next.index, stack + waiting);
        } else {
            update_backdrops(canvas,
                             draw_triangles(canvas, job, node->first, node->first + node->count));
        }
    }
}

#endif
