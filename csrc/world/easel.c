#include "world/easel.h"

#define MOST_PIXELS_OF_LOW_DETAIL (320 * 320)

bool rw_easel_draw(rw_easel *easel, const rw_world *world, const rw_camera *camera,
                   const rw_view *view, rw_simd simd, rw_frame frame, rw_error *error) {
    if (easel->renderer == NULL) {
        easel->renderer = rw_renderer_create(world->assets, error);
    }
    bool is_fine = camera->style.quality == RW_QUALITY_HIGH;
    bool is_large = view->width * view->height > MOST_PIXELS_OF_LOW_DETAIL;
    easel->list.detail = is_fine || is_large ? RW_DETAIL_HIGH : RW_DETAIL_LOW;
    easel->list.has_shadows = is_fine;
    easel->list.is_untextured = camera->is_untextured;
    return easel->renderer != NULL && rw_world_draw(world, camera, view, &easel->list, error) &&
           rw_render(easel->renderer, view, &easel->list, &camera->style, simd, frame, error);
}

void rw_easel_free(rw_easel *easel) {
    if (easel->renderer != NULL) {
        rw_renderer_destroy(easel->renderer);
    }
    rw_draw_list_free(&easel->list);
    *easel = (rw_easel){0};
}
