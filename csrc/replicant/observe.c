#include "replicant/observe.h"

#include "replicant/touch.h"

void rw_replicant_observe(rw_replicant *replicant, rw_observation *observation) {
    observation->pose = replicant->base;
    observation->velocity = replicant->velocity;
    float least[RW_PART_COUNT];
    for (int part = 0; part < RW_PART_COUNT; part++) {
        observation->parts[part] = rw_replicant_part_pose(replicant, part);
        observation->collisions[part] = 0;
        least[part] = INFINITY;
    }
    const rw_touches *touches = rw_replicant_touches(replicant);
    for (int i = 0; i < touches->count; i++) {
        const rw_touch *touch = &touches->items[i];
        if (touch->distance < least[touch->part]) {
            least[touch->part] = touch->distance;
            observation->collisions[touch->part] = touch->id;
        }
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_body *load = replicant->grips[side].load;
        observation->held[side] = load != NULL ? load->id : 0;
    }
}
