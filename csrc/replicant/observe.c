#include "replicant/observe.h"

#include "base/prefetch.h"
#include "replicant/handle.h"
#include "replicant/touch.h"

void rw_replicant_observe(rw_replicant *replicant, rw_observation *observation) {
    // A batch observes its worlds long after it has stepped them.
    rw_prefetch(&replicant->posture, sizeof replicant->posture + sizeof replicant->grips);
    rw_prefetch(&replicant->chair, sizeof replicant->chair);
    rw_prefetch(&replicant->physique.shapes[RW_PERSON_PART_COUNT],
                (RW_MAX_PART_SHAPES - RW_PERSON_PART_COUNT) * sizeof(rw_shape) +
                    sizeof replicant->physique.shape_parts);
    rw_prefetch(&replicant->touches.count, 1);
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
        observation->held[side] = rw_held_id(replicant, side);
    }
}
