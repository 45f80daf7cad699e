// How a replicant is drawn: a clothed person, and a manual wheelchair.
#ifndef RW_REPLICANT_LOOK_H
#define RW_REPLICANT_LOOK_H

#include "render/draw_list.h"
#include "replicant/replicant.h"

// Nothing of the tallest replicant is drawn further than this from its position.
#define RW_LOOK_RADIUS 3.0f

bool rw_replicant_draw(const rw_replicant *replicant, const rw_assets *assets, bool headless,
                       rw_draw_list *list, rw_error *error);

#endif
