#include "render/renderer.h"

#include <stdlib.h>

#include "assets/skin.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "render/fine_film.h"
#include "render/lamps.h"

// Sharper mipmaps than this begin to shimmer when the camera moves.
#define FAST_BLUR 0.8f

struct rw_renderer {
    rw_assets *assets; // keeps the meshes that draw lists point to alive
    rw_canvas canvas;
    rw_vec3 *skin_points;
    int tile_capacity, item_capacity, source_capacity, skin_capacity, point_capacity;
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
    free(renderer->canvas.sources);
    free(renderer->canvas.skins);
    free(renderer->skin_points);
    rw_assets_release(renderer->assets);
    free(renderer);
}

static bool reserve_tiles(rw_renderer *renderer, int count, rw_error *error) {
    if (count <= renderer->tile_capacity) {
        return true;
    }
    rw_canvas *canvas = &renderer->canvas;
    free_tiles(canvas);
    canvas->tiles = aligned_alloc(RW_CACHE_LINE, (size_t)count * sizeof *canvas->tiles);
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
static bool reserve_paints(rw_renderer *renderer, int64_t triangles, rw_error *error) {
    rw_canvas *canvas = &renderer->canvas;
    int64_t wanted = canvas->item_count + triangles;
    int count = 1 + (int)(wanted < RW_MAX_DRAW_ITEMS ? wanted : RW_MAX_DRAW_ITEMS);
    rw_pixel_paint *paints =
        rw_reserve(canvas->paints, &canvas->paint_capacity, count, sizeof *paints, error);
    canvas->paints = paints != NULL ? paints : canvas->paints;
    rw_source *sources =
        rw_reserve(canvas->sources, &renderer->source_capacity, count, sizeof *sources, error);
    canvas->sources = sources != NULL ? sources : canvas->sources;
    return paints != NULL && sources != NULL;
}

// Gives each skin its room. It is only posed if it comes to be drawn.
static bool reserve_skins(rw_renderer *renderer, int64_t vertices, rw_error *error) {
    rw_canvas *canvas = &renderer->canvas;
    if (vertices > INT32_MAX / 4) {
        return rw_fail_memory(error);
    }
    rw_posed_skin *skins = rw_reserve(canvas->skins, &renderer->skin_capacity, canvas->skin_count,
                                      sizeof *skins, error);
    canvas->skins = skins != NULL ? skins : canvas->skins;
    rw_vec3 *points = rw_reserve(renderer->skin_points, &renderer->point_capacity,
                                 2 * (int)vertices, sizeof *points, error);
    renderer->skin_points = points != NULL ? points : renderer->skin_points;
    if (skins == NULL || points == NULL) {
        return false;
    }
    for (const rw_draw_item *item = canvas->list->items; skins < canvas->skins + canvas->skin_count;
         item++) {
        if (rw_is_skin(item)) {
            *skins++ = (rw_posed_skin){item, *item->mesh, points, false};
            points += 2 * (size_t)item->mesh->vertex_count;
        }
    }
    return true;
}

static bool reserve_meshes(rw_renderer *renderer, rw_error *error) {
    rw_canvas *canvas = &renderer->canvas;
    int64_t triangles = 0, vertices = 0;
    canvas->skin_count = 0;
    for (int i = 0; i < canvas->item_count; i++) {
        const rw_mesh *mesh = canvas->list->items[i].mesh;
        if (mesh != NULL) {
            triangles += mesh->triangle_count;
            vertices += mesh->influences != NULL ? mesh->vertex_count : 0;
            canvas->skin_count += mesh->influences != NULL;
        }
    }
    return reserve_paints(renderer, triangles, error) &&
           (canvas->skin_count == 0 || reserve_skins(renderer, vertices, error));
}

const rw_mesh *rw_canvas_mesh(rw_canvas *canvas, const rw_draw_item *item) {
    if (!rw_is_skin(item)) {
        return item->mesh;
    }
    rw_posed_skin *skin = canvas->skins;
    while (skin->item != item) {
        skin++;
    }
    if (!skin->is_ready) {
        rw_vec3 *normals = skin->points + item->mesh->vertex_count;
        skin->mesh.bounds =
            rw_skin_pose(item->mesh, item->skin_scale, canvas->list->bones + item->first_bone,
                         skin->points, normals);
        skin->mesh.vertices = skin->points;
        skin->mesh.normals = item->mesh->normals != NULL ? normals : NULL;
        skin->is_ready = true;
    }
    return &skin->mesh;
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

static void set_style(rw_canvas *canvas, const rw_style *style, rw_frame frame) {
    canvas->needs_light = style->lighting == NULL;
    canvas->needs_facets = style->lighting != NULL || frame.normals != NULL || frame.parts != NULL;
    canvas->variation = style->variation;
    canvas->blur = FAST_BLUR;
    if (style->lighting != NULL) {
        canvas->lighting = *style->lighting;
        rw_vary_lighting(&canvas->lighting, style->variation);
        rw_hang_lamps(canvas, style->quality == RW_QUALITY_HIGH);
    }
}

static void run_kernels(rw_canvas *canvas, rw_simd simd, rw_frame frame) {
#ifdef RW_HAS_AVX2_PATH
    if (simd == RW_SIMD_AVX2) {
        rw_draw_avx2(canvas, frame);
        return;
    }
#endif
    (void)simd;
    rw_draw_portable(canvas, frame);
}

bool rw_render(rw_renderer *renderer, const rw_view *view, const rw_draw_list *list,
               const rw_style *style, rw_simd simd, rw_frame frame, rw_error *error) {
    if (!rw_view_check(view, error) || !rw_style_check(style, error) ||
        !check_request(list, simd, error)) {
        return false;
    }
    rw_canvas *canvas = &renderer->canvas;
    canvas->list = list;
    canvas->item_count = list->count;
    aim(canvas, view);
    set_style(canvas, style, frame);
    if (!reserve_tiles(renderer, canvas->columns * canvas->rows, error) ||
        !reserve_items(renderer, list->count + 1, error) || !reserve_meshes(renderer, error)) {
        return false;
    }
    if (style->quality == RW_QUALITY_HIGH) {
        canvas->film = rw_film_create(canvas, error);
        if (canvas->film == NULL) {
            return false;
        }
    }
    run_kernels(canvas, simd, frame);
    rw_film_destroy(canvas->film);
    canvas->film = NULL;
    return true;
}
