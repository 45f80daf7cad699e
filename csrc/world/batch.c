#include "world/batch.h"

#include <stdlib.h>
#include <string.h>

#include "world/snapshot.h"

bool rw_batch_init(rw_batch *batch, rw_world *const *worlds, int count, int thread_count,
                   rw_error *error) {
    *batch = (rw_batch){.count = count, .pool = rw_pool_create(thread_count, error)};
    if (batch->pool == NULL) {
        return false;
    }
    batch->worlds =
        (rw_world **)rw_duplicate((const void *)worlds, (size_t)count * sizeof(rw_world *), error);
    batch->desks = calloc((size_t)thread_count, sizeof *batch->desks);
    batch->thread_count = batch->desks != NULL ? thread_count : 0;
    return (batch->worlds != NULL && batch->desks != NULL) || rw_fail_memory(error);
}

void rw_batch_free(rw_batch *batch) {
    rw_pool_destroy(batch->pool);
    for (int i = 0; i < batch->thread_count; i++) {
        rw_easel_free(&batch->desks[i].easel);
    }
    free(batch->desks);
    free((void *)batch->worlds);
}

typedef struct batch_round {
    rw_batch *batch;
    rw_world_job *job;
    const void *context;
} batch_round;

static void run_job(void *context, int index, int thread) {
    const batch_round *round = context;
    rw_batch_desk *desk = &round->batch->desks[thread];
    rw_error error;
    unsigned mode = rw_use_standard_floats();
    if (!round->job(round->batch->worlds[index], index, round->context, &desk->easel, &error) &&
        index < desk->failed_world) {
        desk->failed_world = index;
        desk->error = error;
    }
    rw_put_back_floats(mode);
}

bool rw_batch_run(rw_batch *batch, int first, int end, rw_world_job *job, const void *context,
                  rw_error *error) {
    for (int i = 0; i < batch->thread_count; i++) {
        batch->desks[i].failed_world = batch->count;
    }
    rw_pool_run(batch->pool, first, end, run_job, &(batch_round){batch, job, context});
    const rw_batch_desk *earliest = batch->desks;
    for (int i = 1; i < batch->thread_count; i++) {
        earliest =
            batch->desks[i].failed_world < earliest->failed_world ? &batch->desks[i] : earliest;
    }
    return earliest->failed_world == batch->count ||
           RW_FAIL(error, earliest->error.kind, "in world %d of the batch, %.360s",
                   earliest->failed_world, earliest->error.message);
}

static bool run_on_all(rw_batch *batch, rw_world_job *job, const void *context, rw_error *error) {
    return rw_batch_run(batch, 0, batch->count, job, context, error);
}

int rw_batch_width(const rw_batch *batch) {
    int width = 0;
    for (int i = 0; i < batch->count; i++) {
        width = batch->worlds[i]->crowd.count > width ? batch->worlds[i]->crowd.count : width;
    }
    return width;
}

typedef struct stepping {
    const rw_control *controls;
    int width, count;
} stepping;

static bool check_controls(rw_world *world, int index, const void *context, rw_easel *easel,
                           rw_error *error) {
    (void)easel;
    const stepping *order = context;
    for (int i = 0; i < world->crowd.count && world->health == RW_HEALTHY; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        if (!rw_world_check_control(
                replicant,
                order->controls != NULL
                    ? &order->controls[(size_t)index * (size_t)order->width + (size_t)i]
                    : replicant->control,
                error)) {
            return false;
        }
    }
    return true;
}

static bool step(rw_world *world, int index, const void *context, rw_easel *easel,
                 rw_error *error) {
    (void)easel;
    const stepping *order = context;
    rw_world_prefetch(world);
    bool going = rw_world_check_health(world, error);
    if (going && order->controls != NULL) {
        going = rw_world_set_controls(world, &order->controls[(size_t)index * (size_t)order->width],
                                      error);
    }
    for (int i = 0; i < order->count && going; i++) {
        going = rw_world_step(world, error);
    }
    return going || world->health == RW_NOT_FINITE;
}

bool rw_batch_step(rw_batch *batch, const rw_control *controls, int width, int count,
                   rw_error *error) {
    stepping order = {controls, width, count};
    return run_on_all(batch, check_controls, &order, error) &&
           run_on_all(batch, step, &order, error);
}

typedef struct starting {
    int place;
    const rw_action_def *defs;
    const bool *mask;
    bool only_check;
} starting;

static bool start(rw_world *world, int index, const void *context, rw_easel *easel,
                  rw_error *error) {
    (void)easel;
    const starting *order = context;
    if ((order->mask != NULL && !order->mask[index]) || world->health != RW_HEALTHY) {
        return true;
    }
    if (order->place < 0 || order->place >= world->crowd.count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "replicant is %d, but there are %d replicants",
                       order->place, world->crowd.count);
    }
    rw_driver *driver = &world->drivers[order->place];
    uint32_t serial = 0;
    return order->only_check ? rw_driver_check(driver, &order->defs[index], error)
                             : rw_driver_start(driver, &order->defs[index], &serial, error);
}

bool rw_batch_start(rw_batch *batch, int place, const rw_action_def *defs, const bool *mask,
                    rw_error *error) {
    return run_on_all(batch, start, &(starting){place, defs, mask, true}, error) &&
           run_on_all(batch, start, &(starting){place, defs, mask, false}, error);
}

typedef struct restoring {
    const rw_bytes *snapshots;
    rw_block *blocks;
    bool only_check;
} restoring;

static bool restore(rw_world *world, int index, const void *context, rw_easel *easel,
                    rw_error *error) {
    (void)easel;
    const restoring *order = context;
    rw_bytes snapshot = order->snapshots[index];
    if (snapshot.bytes == NULL) {
        return true;
    }
    return order->only_check ? rw_world_open_snapshot(world, snapshot.bytes, snapshot.size,
                                                      &order->blocks[index], error)
                             : rw_world_restore(world, &order->blocks[index], error);
}

bool rw_batch_restore(rw_batch *batch, const rw_bytes *snapshots, bool only_check,
                      rw_error *error) {
    rw_block *blocks = malloc((size_t)batch->count * sizeof *blocks);
    bool restored =
        (blocks != NULL || rw_fail_memory(error)) &&
        run_on_all(batch, restore, &(restoring){snapshots, blocks, true}, error) &&
        (only_check || run_on_all(batch, restore, &(restoring){snapshots, blocks, false}, error));
    free(blocks);
    return restored;
}
