// Fills the tiles with the depth and the tag of what each pixel shows.
#ifndef RW_RENDER_RASTERIZE_H
#define RW_RENDER_RASTERIZE_H

#include "render/cull.h"
#include "render/draw_box.h"
#include "render/draw_round.h"
#include "render/draw_tree.h"

static void draw_item(rw_canvas *canvas, const rw_candidate *candidate) {
    const rw_draw_item *item = &canvas->list->items[candidate->index];
    placement placed;
    hull box;
    place_item(canvas, item, &placed);
    if (!find_hull(canvas, candidate, &placed, &box)) {
        return;
    }
    int number = candidate->index + 1;
    int32_t tag = number << RW_PAINT_SHIFT;
    canvas->paints[number] = (rw_pixel_paint){
        rw_pack_color(item->color) | (rw_is_coated(canvas, item) ? RW_COATED : 0), item->id};
    canvas->has_coats |= canvas->paints[number].color < 0;
    if (item->mesh != NULL) {
        if (find_tiles(canvas, &box.outline) > 0) {
            mesh_job job;
            begin_mesh(canvas, item, &placed, tag, &job);
            (item->mesh->nodes != NULL ? draw_tree : draw_mesh)(canvas, &job);
        }
    } else if (item->shape.kind == RW_SHAPE_BOX) {
        draw_box(canvas, item, &placed, &box, tag);
    } else {
        draw_round(canvas, item, &placed, &box.outline, tag);
    }
}

static void fill_tiles(rw_canvas *canvas) {
    int count = cull_items(canvas, canvas->list);
    sort_candidates(canvas, count);
    clear_tiles(canvas);
    canvas->paints[0] = (rw_pixel_paint){rw_pack_color(SKY_COLOR), 0};
    canvas->has_coats = false;
    canvas->paint_count = canvas->item_count + 1;
    for (int i = 0; i < count; i++) {
        const rw_candidate *candidate = &canvas->candidates[canvas->order[i]];
        if (!is_hidden(canvas, candidate->bounds, candidate->nearest)) {
            draw_item(canvas, candidate);
        }
    }
    if (canvas->has_coats || canvas->needs_facets) {
        memset(canvas->facet_keys, 0, sizeof canvas->facet_keys);
    }
}

#endif
