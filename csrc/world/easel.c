#include "world/easel.h"

bool rw_easel_draw(rw_easel *easel, const rw_world *world, const rw_camera *camera,
                   const rw_view *view, rw_simd simd, rw_frame frame, rw_error *error) {
    if (easel->renderer == NULL) {
        easel->renderer = rw_renderer_create(world->assets, error);
    }
    easel->list.detail = view->width * view->height > 320 * 320 ? RW_DETAIL_HIGH : RW_DETAIL_LOW;
    return easel->renderer != NULL && rw_world_draw(world, camera, view, &easel->list, error) &&
           rw_render(easel->renderer, view, &easel->list, simd, frame, error);
}

void rw_easel_free(rw_easel *easel) {
    if (easel->renderer != NULL) {
        rw_renderer_destroy(easel->renderer);
    }
    rw_draw_list_free(&easel->list);
    *easel = (rw_easel){0};
}
