// Cameras in a world, and the draw list that they see.
#ifndef RW_WORLD_CAMERA_H
#define RW_WORLD_CAMERA_H

#include "render/renderer.h"
#include "world/world.h"

typedef struct rw_camera {
    rw_id parent;  // a body or replicant, or 0 for a free camera
    int part;      // of a replicant; -1 for its base
    rw_view view;  // its pose is in the parent's frame
    float cutaway; // bodies are not drawn above this height, unless held; may be infinite
    bool is_untextured;
    rw_style style;
} rw_camera;

// Checks the camera, and gives its view in the world.
bool rw_camera_view(const rw_world *world, const rw_camera *camera, rw_view *view, rw_error *error);

// Adds a body's pieces, for which the list must have room, as they are seen from a height.
void rw_draw_body(const rw_assets *assets, const rw_body *body, rw_pose pose, float eye_height,
                  float cutaway, rw_draw_list *list);

// Replaces the list's items, as its first three members ask. A camera on a head does not see that
// head.
bool rw_world_draw(const rw_world *world, const rw_camera *camera, const rw_view *view,
                   rw_draw_list *list, rw_error *error);

#endif
