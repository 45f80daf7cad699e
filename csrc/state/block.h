// A block: the tables of records.h in one run of bytes, as a snapshot or a whole world.
//
// It is a header, each table padded to a multiple of four bytes, and a digest of all that.
#ifndef RW_STATE_BLOCK_H
#define RW_STATE_BLOCK_H

#include "base/memory.h"
#include "state/records.h"

typedef struct rw_block_header {
    char magic[4]; // "RWSN"
    uint32_t table_count;
    rw_wide layout; // rw_tables_digest, in the version that wrote it
    uint32_t counts[RW_TABLE_COUNT];
} rw_block_header;

// Takes records table by table. Without a buffer, it only digests them.
typedef struct rw_block_writer {
    rw_buffer *buffer;
    uint64_t digest;
    rw_block_header header;
} rw_block_writer;

// Empties the buffer.
rw_block_writer rw_block_begin(rw_buffer *buffer, uint64_t layout);
void rw_block_add(rw_block_writer *writer, rw_table table, const void *records, size_t count);
bool rw_block_end(rw_block_writer *writer, rw_error *error);

// A view of a block's bytes.
typedef struct rw_block {
    const void *records[RW_TABLE_COUNT];
    size_t counts[RW_TABLE_COUNT];
} rw_block;

// Checks the digest, the layout and each value by itself. `bytes` must be aligned as a float is.
bool rw_block_open(rw_block *block, const void *bytes, size_t size, uint64_t layout,
                   rw_error *error);

// Says that a block's records contradict each other, and is false.
static inline bool rw_fail_inconsistent(rw_error *error, const char *what) {
    return RW_FAIL(error, RW_ERROR_STATE, "the stored state is damaged: %s", what);
}

#endif
