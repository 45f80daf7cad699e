// Many worlds, worked on by a pool of threads. A result never depends on the number of threads.
//
// Arrays have a row for each world. Those about replicants have `width` places in a row, which must
// be at least rw_batch_width; the places that a world does not fill are skipped, or set to zeros.
// So are those of a world that has failed. An error names the first world that had one.
#ifndef RW_WORLD_BATCH_H
#define RW_WORLD_BATCH_H

#include "base/threads.h"
#include "replicant/observe.h"
#include "world/easel.h"

// What one thread keeps.
typedef struct rw_batch_desk {
    rw_easel easel;
    int failed_world; // the first whose job failed on this thread, or the count of worlds
    rw_error error;
} rw_batch_desk;

typedef struct rw_batch {
    rw_world **worlds; // the caller's, all different, and used by nothing else during a call
    int count, thread_count;
    rw_pool *pool;
    rw_batch_desk *desks;
} rw_batch;

// Copies the list, but does not own the worlds. Free the batch even if this fails.
bool rw_batch_init(rw_batch *batch, rw_world *const *worlds, int count, int thread_count,
                   rw_error *error);
void rw_batch_free(rw_batch *batch);

// Runs a job on each world from `first` up to `end`.
typedef bool rw_world_job(rw_world *world, int index, const void *context, rw_easel *easel,
                          rw_error *error);
bool rw_batch_run(rw_batch *batch, int first, int end, rw_world_job *job, const void *context,
                  rw_error *error);

// The most replicants that any world has.
int rw_batch_width(const rw_batch *batch);

// Takes the records as direct control, if they are not NULL, and steps each world `count` times.
// Bad records are refused before anything changes. A world that stops being finite is left behind,
// and is no error.
bool rw_batch_step(rw_batch *batch, const rw_control *controls, int width, int count,
                   rw_error *error);

// An rw_observation, field by field.
typedef struct rw_observations {
    rw_pose *poses;
    rw_twist *velocities;
    rw_pose (*parts)[RW_PART_COUNT];
    rw_id (*collisions)[RW_PART_COUNT];
    rw_id (*held)[RW_SIDE_COUNT];
} rw_observations;

void rw_batch_observe(rw_batch *batch, int width, rw_observations out);

// An rw_status for each replicant's latest action. A failed world's are failures, and an empty
// place's is a success.
void rw_batch_statuses(const rw_batch *batch, int width, int32_t *out);

// Of the things with `ids`, which every world must have, or with NULL of its first `width` bodies.
bool rw_batch_poses(rw_batch *batch, const rw_id *ids, int width, rw_pose *out, rw_error *error);

// The frames lie one after another in `out`. A camera whose view has no width is an empty place;
// the others must have the size that is given.
typedef struct rw_shoot {
    const rw_camera *cameras;
    int width;
    int columns, rows; // of pixels
    rw_frame out;
} rw_shoot;

bool rw_batch_render(rw_batch *batch, int first, int end, const rw_shoot *shoot, rw_error *error);

// The next two check all that they are given before anything changes.

// Each world's action is for the replicant at `place` in its crowd. A NULL mask means every world.
bool rw_batch_start(rw_batch *batch, int place, const rw_action_def *defs, const bool *mask,
                    rw_error *error);

typedef struct rw_bytes {
    const void *bytes;
    size_t size;
} rw_bytes;

// A world whose bytes are NULL is left as it is.
bool rw_batch_restore(rw_batch *batch, const rw_bytes *snapshots, bool only_check, rw_error *error);

#endif
