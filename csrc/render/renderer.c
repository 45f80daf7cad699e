#include "render/renderer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "render/canvas.h"

#define CACHE_LINE 64

struct rw_renderer {
    rw_assets *assets; // keeps the meshes that draw lists point to alive
    rw_canvas canvas;
    int tile_capacity, item_capacity;
};

rw_simd rw_simd_best(void) {
#ifdef RW_HAS_AVX2_PATH
    if (__builtin_cpu_supports("avx2")) {
        return RW_SIMD_AVX2;
    }
#endif
    return RW_SIMD_PORTABLE;
}

const char *rw_simd_name(rw_simd simd) {
    return simd == RW_SIMD_PORTABLE ? "portable" : simd == RW_SIMD_AVX2 ? "avx2" : "unknown";
}

rw_renderer *rw_renderer_create(rw_assets *assets, rw_error *error) {
    rw_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    rw_assets_retain(assets);
    renderer->assets = assets;
    return renderer;
}

static void free_tiles(rw_canvas *canvas) {
    free(canvas->tiles);
    free(canvas->backdrops);
    free(canvas->places);
}

static void free_items(rw_canvas *canvas) {
    free(canvas->candidates);
    free(canvas->order);
}

void rw_renderer_destroy(rw_renderer *renderer) {
    if (renderer == NULL) {
        return;
    }
    free_tiles(&renderer->canvas);
    free_items(&renderer->canvas);
    free(renderer->canvas.paints);
    rw_assets_release(renderer->assets);
    free(renderer);
}

static bool reserve_tiles(rw_renderer *renderer, int count, rw_error *error) {
    if (count <= renderer->tile_capacity) {
        return true;
    }
    rw_canvas *canvas = &renderer->canvas;
    free_tiles(canvas);
    canvas->tiles = aligned_alloc(CACHE_LINE, (size_t)count * sizeof *canvas->tiles);
    canvas->backdrops = calloc((size_t)count + RW_LANES, sizeof *canvas->backdrops);
    canvas->places = malloc((size_t)count * sizeof *canvas->places);
    bool allocated = canvas->tiles != NULL && canvas->backdrops != NULL && canvas->places != NULL;
    renderer->tile_capacity = allocated ? count : 0;
    return allocated || rw_fail_memory(error);
}

static bool reserve_items(rw_renderer *renderer, int count, rw_error *error) {
    if (count <= renderer->item_capacity) {
        return true;
    }
    rw_canvas *canvas = &renderer->canvas;
    int capacity = count + count / 2;
    free_items(canvas);
    canvas->candidates = malloc((size_t)capacity * sizeof *canvas->candidates);
    canvas->order = malloc((size_t)capacity * sizeof *canvas->order);
    bool allocated = canvas->candidates != NULL && canvas->order != NULL;
    renderer->item_capacity = allocated ? capacity : 0;
    return allocated || rw_fail_memory(error);
}

// The sky takes one. Only those that are used are ever touched.
static bool reserve_paints(rw_canvas *canvas, const rw_draw_list *list, rw_error *error) {
    canvas->item_count = list->count;
    int64_t count = canvas->paint_count = list->count + 1;
    for (int i = 0; i < list->count; i++) {
        const rw_mesh *mesh = list->items[i].mesh;
        count += mesh != NULL && mesh->colors != NULL ? mesh->triangle_count : 0;
    }
    count = count < RW_MAX_DRAW_ITEMS + 1 ? count : RW_MAX_DRAW_ITEMS + 1;
    rw_paint *paints =
        rw_reserve(canvas->paints, &canvas->paint_capacity, (int)count, sizeof *paints, error);
    canvas->paints = paints != NULL ? paints : canvas->paints;
    return paints != NULL;
}

static rw_sides find_sides(int pixels, double pixel_size) {
    double slope = 0.5 * pixels * pixel_size, cosine = 1.0 / sqrt(1.0 + slope * slope);
    return (rw_sides){(float)(slope * cosine), (float)cosine};
}

static void aim(rw_canvas *canvas, const rw_view *view) {
    canvas->view = *view;
    canvas->view.pose.rotation = rw_quat_normalize(view->pose.rotation);
    canvas->camera_axes = rw_quat_axes(canvas->view.pose.rotation);
    canvas->pixel_size = 2.0 * tan(0.5 * (double)view->fov) / view->height;
    canvas->focal_length = (float)(1.0 / canvas->pixel_size);
    canvas->centre_x = 0.5f * (float)(view->width - 1);
    canvas->centre_y = 0.5f * (float)(view->height - 1);
    canvas->nearest = 1.0f / view->near;
    canvas->farthest = 1.0f / view->far;
    canvas->sides_x = find_sides(view->width, canvas->pixel_size);
    canvas->sides_y = find_sides(view->height, canvas->pixel_size);
    canvas->columns = (view->width + RW_TILE_SIDE - 1) / RW_TILE_SIDE;
    canvas->rows = (view->height + RW_TILE_SIDE - 1) / RW_TILE_SIDE;
}

static bool check_request(const rw_draw_list *list, rw_simd simd, rw_error *error) {
    if ((unsigned)simd > (unsigned)rw_simd_best()) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "this processor cannot run the %s path; the fastest it runs is %s",
                       rw_simd_name(simd), rw_simd_name(rw_simd_best()));
    }
    if (list->count > RW_MAX_DRAW_ITEMS) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a frame can show at most %d shapes, got %d",
                       RW_MAX_DRAW_ITEMS, list->count);
    }
    return true;
}

bool rw_render(rw_renderer *renderer, const rw_view *view, const rw_draw_list *list, rw_simd simd,
               rw_frame frame, rw_error *error) {
    if (!rw_view_check(view, error) || !check_request(list, simd, error)) {
        return false;
    }
    rw_canvas *canvas = &renderer->canvas;
    aim(canvas, view);
    if (!reserve_tiles(renderer, canvas->columns * canvas->rows, error) ||
        !reserve_items(renderer, list->count + 1, error) || !reserve_paints(canvas, list, error)) {
        return false;
    }
#ifdef RW_HAS_AVX2_PATH
    if (simd == RW_SIMD_AVX2) {
        rw_draw_avx2(canvas, list, frame);
        return true;
    }
#endif
    rw_draw_portable(canvas, list, frame);
    return true;
}
