// Notes all that happens to a world, as the messages of a recording. It never touches a file: its
// owner takes the entries away between steps.
#ifndef RW_WORLD_JOURNAL_H
#define RW_WORLD_JOURNAL_H

#include "base/memory.h"
#include "world/edit.h"
#include "world/messages.h"

// Comes before each message.
typedef struct rw_entry_header {
    uint32_t topic, size;
    uint32_t step; // how many the journal has seen, counting one that this describes
} rw_entry_header;

typedef struct rw_journal {
    rw_buffer entries; // if it has `failed`, some are missing
    rw_buffer block;   // scratch
    uint32_t steps, steps_between_snapshots;
    bool reshaped;      // things or clips have come or gone since the whole world was last written
    uint64_t routes;    // the digest of those that were last written
    rw_library written; // the assets that its reader has
} rw_journal;

// Refuses a world that has one already.
bool rw_journal_begin(rw_world *world, rw_error *error);
// Drops the entries that have not been taken. It does nothing to a world that has none.
void rw_journal_end(rw_world *world);

// The world calls these, after each has succeeded.
void rw_journal_step(rw_world *world);
void rw_journal_edit(rw_world *world, const rw_edit *edit, const void *payload);
void rw_journal_restore(rw_world *world, bool added_clips);

void rw_journal_note(rw_world *world, rw_topic topic, const void *parts, size_t size);

#endif
