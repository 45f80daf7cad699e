#include "state/block.h"

#include <string.h>

#include "base/digest.h"

static const char magic[4] = {'R', 'W', 'S', 'N'};

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

rw_block_writer rw_block_begin(rw_buffer *buffer, uint64_t layout) {
    rw_block_writer writer = {
        .buffer = buffer,
        .header = {.table_count = RW_TABLE_COUNT, .layout = rw_wide_from(layout)}};
    memcpy(writer.header.magic, magic, sizeof magic);
    buffer->size = 0;
    buffer->failed = false;
    rw_buffer_add(buffer, &writer.header, sizeof writer.header);
    return writer;
}

static void pad(rw_buffer *buffer) {
    static const char zeros[4] = {0};
    rw_buffer_add(buffer, zeros, padded(buffer->size) - buffer->size);
}

void rw_block_add(rw_block_writer *writer, rw_table table, const void *records, size_t count) {
    size_t size = count * rw_tables[table].layout->size;
    if (writer->buffer == NULL) {
        writer->digest = rw_digest(writer->digest, records, size);
        return;
    }
    if (writer->header.counts[table] == 0) {
        pad(writer->buffer);
    }
    rw_buffer_add(writer->buffer, records, size);
    writer->header.counts[table] += (uint32_t)count;
}

bool rw_block_end(rw_block_writer *writer, rw_error *error) {
    rw_buffer *buffer = writer->buffer;
    pad(buffer);
    if (buffer->size > UINT32_MAX) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a world of more than 4 GiB cannot be stored");
    }
    if (!buffer->failed) {
        memcpy(buffer->bytes, &writer->header, sizeof writer->header);
        uint64_t digest = rw_digest(0, buffer->bytes, buffer->size);
        rw_buffer_add(buffer, &digest, sizeof digest);
    }
    return !buffer->failed || rw_fail_memory(error);
}

static bool check_whole(const unsigned char *bytes, size_t size, uint64_t layout, rw_error *error) {
    uint64_t digest = 0, written_layout = 0;
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        return RW_FAIL(error, RW_ERROR_STATE, "these %zu bytes are not a snapshot%s", size,
                       size > 4 && memcmp(bytes + 1, "RWW", 3) == 0
                           ? " but a saved world, which World.load opens"
                           : "");
    }
    size_t least = offsetof(rw_block_header, counts) + sizeof digest;
    if (size >= least) {
        memcpy(&digest, bytes + size - sizeof digest, sizeof digest);
        memcpy(&written_layout, bytes + offsetof(rw_block_header, layout), sizeof written_layout);
    }
    if (size < least || digest != rw_digest(0, bytes, size - sizeof digest)) {
        return RW_FAIL(error, RW_ERROR_STATE,
                       "the snapshot is damaged or cut off: its checksum does not match");
    }
    if (written_layout != layout) {
        return RW_FAIL(error, RW_ERROR_STATE,
                       "the snapshot has the format of a newer or older version of rollwalk; to "
                       "take a world between versions, use save and load");
    }
    return size >= sizeof(rw_block_header) + sizeof digest ||
           rw_fail_inconsistent(error, "its header is cut off");
}

bool rw_block_open(rw_block *block, const void *bytes, size_t size, uint64_t layout,
                   rw_error *error) {
    if (!check_whole(bytes, size, layout, error)) {
        return false;
    }
    const rw_block_header *header = bytes;
    size_t at = sizeof *header, end = size - sizeof(uint64_t);
    for (int table = 0; table < RW_TABLE_COUNT; table++) {
        const rw_layout *record = rw_tables[table].layout;
        size_t count = header->counts[table];
        if (at > end || count > (end - at) / record->size) {
            return rw_fail_inconsistent(error, "a table runs past its end");
        }
        block->records[table] = (const unsigned char *)bytes + at;
        block->counts[table] = count;
        at += padded(count * record->size);
        const rw_field *fault =
            record->size > 1 ? rw_layout_find_fault(record, block->records[table], count) : NULL;
        if (fault != NULL) {
            return RW_FAIL(error, RW_ERROR_STATE,
                           "the stored state is damaged: in its %s, '%s' has an impossible value",
                           rw_tables[table].name, fault->name);
        }
    }
    return (at == end && block->counts[RW_TABLE_WORLD] == 1) ||
           rw_fail_inconsistent(error, "its tables do not add up");
}
