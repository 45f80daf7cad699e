// What an operator in VR sees: the whole world, part of the way through its last step. A stage only
// reads its world, and nothing in it is simulation state.
#ifndef RW_WORLD_STAGE_H
#define RW_WORLD_STAGE_H

#include "render/draw_list.h"
#include "teleop/operator.h"
#include "world/world.h"

typedef struct rw_vr_stage rw_vr_stage;

typedef struct rw_vr_stage_picture {
    const rw_draw_list *list; // the stage's own, until it next draws
    rw_operator_view view;
    float vignette;
} rw_vr_stage_picture;

// `vignette`, from 0 to 1, is reached while the base moves quickly.
rw_vr_stage *rw_vr_stage_create(float vignette, rw_error *error);
void rw_vr_stage_destroy(rw_vr_stage *stage);

// Call it just before a step. Unless it was called before the last one, nothing is interpolated.
bool rw_vr_stage_remember(rw_vr_stage *stage, const rw_world *world, rw_error *error);

// `share` is 0 for the world before its last step, and 1 for the world as it is. What has jumped is
// drawn where it landed. The driver must have an operator. With `shows_wish`, a second pair of
// hands is drawn where its record wants them, however far the body is from obeying.
bool rw_vr_stage_draw(rw_vr_stage *stage, const rw_world *world, const rw_driver *driver,
                      float share, bool shows_wish, rw_vr_stage_picture *picture, rw_error *error);

#endif
