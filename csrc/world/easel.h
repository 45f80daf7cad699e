// A renderer and its draw list. Worlds borrow one for each frame, so that they need not own one.
#ifndef RW_WORLD_EASEL_H
#define RW_WORLD_EASEL_H

#include "world/camera.h"

// Start it zeroed, and use it from one thread at a time.
typedef struct rw_easel {
    rw_renderer *renderer;
    rw_draw_list list;
} rw_easel;

// `view` is what rw_camera_view gave for the camera.
bool rw_easel_draw(rw_easel *easel, const rw_world *world, const rw_camera *camera,
                   const rw_view *view, rw_simd simd, rw_frame frame, rw_error *error);
void rw_easel_free(rw_easel *easel);

#endif
