// A world: a scene, its replicants and their drivers. Use each from one thread at a time; separate
// worlds share nothing that changes.
#ifndef RW_WORLD_WORLD_H
#define RW_WORLD_WORLD_H

#include "actions/driver.h"
#include "assets/assets.h"

typedef enum rw_health {
    RW_HEALTHY,
    RW_NOT_FINITE,
    RW_EXHAUSTED // a step ran out of memory half way through
} rw_health;

typedef struct rw_world {
    rw_assets *assets;
    uint64_t layout; // rw_tables_digest, which is too slow to work out for each snapshot
    // Simulation state. From outside a step, only edits and control records change it.
    rw_scene scene;
    rw_crowd crowd;
    int64_t step_count;
    // Driver state: one for each of the crowd, in the same order.
    rw_driver *drivers;
    int driver_capacity;
    struct rw_journal *journal; // NULL unless it is being recorded
    rw_health health;           // only a restore mends it
} rw_world;

// The world keeps a reference to the mesh store.
rw_world *rw_world_create(rw_assets *assets, float dt, rw_error *error);
void rw_world_destroy(rw_world *world);

// Refuses a control record that does not pass its check, before anything moves.
bool rw_world_step(rw_world *world, rw_error *error);

// Brings into the cache what the next step is likely to read.
void rw_world_prefetch(const rw_world *world);

bool rw_world_check_health(const rw_world *world, rw_error *error);

// Its error names the replicant.
bool rw_world_check_control(const rw_replicant *replicant, const rw_control *control,
                            rw_error *error);

void rw_world_cancel_actions(rw_world *world);

// Gives each of the crowd its record, and cancels every action.
bool rw_world_set_controls(rw_world *world, const rw_control *controls, rw_error *error);

// These say why, if there is none.
rw_body *rw_world_body(const rw_world *world, rw_id id, rw_error *error);
rw_driver *rw_world_driver(const rw_world *world, rw_id id, rw_error *error);

// Where a driver's operator is kept, so that snapshots hold it. The struct begins with the
// replicant's id, and is all zeros while nobody operates it. NULL if memory has run out.
struct rw_operator *rw_world_operator(rw_driver *driver, rw_error *error);

#endif
