// Saved worlds, snapshots and recordings, as the core sees them. An input is a journal's entries,
// of which the first is a whole world. The rest are simulated in one copy of it and shown in
// another.
//
// The mutator changes one field at a time, by the layouts that describe what is stored.
#include "base/digest.h"
#include "harness.h"
#include "world/journal.h"
#include "world/playback.h"

enum {
    CDR_HEADER = 4,
    MOST_SITES = 512
};

typedef struct part {
    uint8_t *start;
    size_t count;
} part;

typedef struct message {
    uint32_t topic;
    uint8_t *size_word;
    part parts[RW_MAX_MESSAGE_PARTS];
} message;

// False at the end, and for one that Python's decoder would refuse.
static bool next_message(uint8_t **next, const uint8_t *end, message *found) {
    rw_entry_header header;
    if ((size_t)(end - *next) < sizeof header) {
        return false;
    }
    memcpy(&header, *next, sizeof header);
    uint8_t *at = *next + sizeof header;
    if (header.topic >= RW_TOPIC_COUNT || header.size > end - at || header.size < CDR_HEADER) {
        return false;
    }
    *found = (message){.topic = header.topic, .size_word = *next + offsetof(rw_entry_header, size)};
    *next = at + header.size;
    at += CDR_HEADER;
    const rw_message_part *parts = rw_messages[header.topic].parts;
    for (int i = 0; i < RW_MAX_MESSAGE_PARTS && parts[i].name != NULL; i++) {
        size_t head = parts[i].is_list ? sizeof(uint32_t) : 0, left = (size_t)(*next - at);
        size_t count = head > 0 && head <= left ? word_at(at) : 1;
        if (head + count * parts[i].layout->size > left) {
            return false;
        }
        found->parts[i] = (part){at + head, count};
        at += head + count * parts[i].layout->size;
    }
    return true;
}

static bool is_block(uint32_t topic) {
    return topic == RW_TOPIC_WORLD || topic == RW_TOPIC_SNAPSHOT || topic == RW_TOPIC_RESTORE;
}

// Mutating

// A list of records, and the words that count it: in records, and then in bytes.
typedef struct site {
    part records;
    const rw_layout *layout;
    uint8_t *count_word, *size_words[2];
} site;

static size_t add_tables(const message *from, site *sites, size_t count) {
    uint8_t *block = from->parts[0].start;
    size_t at = sizeof(rw_block_header), size = from->parts[0].count;
    for (size_t table = 0; table < RW_TABLE_COUNT && at <= size; table++) {
        uint8_t *word = block + offsetof(rw_block_header, counts) + table * sizeof(uint32_t);
        site found = {{block + at, word_at(word)},
                      rw_tables[table].layout,
                      word,
                      {from->size_word, block - sizeof(uint32_t)}};
        at += (found.records.count * found.layout->size + 3) / 4 * 4;
        if (at <= size && found.records.count > 0) {
            sites[count++] = found;
        }
    }
    return count;
}

// The first world is left alone if anything follows it.
static size_t find_sites(uint8_t *data, size_t size, site *sites) {
    size_t count = 0;
    message found;
    uint8_t *next = data;
    for (bool is_first = true;
         count + RW_TABLE_COUNT <= MOST_SITES && next_message(&next, data + size, &found);
         is_first = false) {
        if (is_block(found.topic)) {
            count = is_first && next < data + size ? 0 : add_tables(&found, sites, count);
            continue;
        }
        for (int i = 0; i < RW_MAX_MESSAGE_PARTS; i++) {
            const rw_message_part *kind = &rw_messages[found.topic].parts[i];
            uint8_t *word = kind->is_list ? found.parts[i].start - sizeof(uint32_t) : NULL;
            sites[count] = (site){found.parts[i], kind->layout, word, {found.size_word}};
            count += found.parts[i].count > 0;
        }
    }
    return count;
}

static void mutate_record(uint8_t *record, const rw_layout *layout, uint64_t *random) {
    const rw_field *field = &layout->fields[draw(random, (size_t)layout->field_count)];
    for (int tries = 0; tries < 2 && field->size < 64;
         tries++) { // the large ones have more in them
        field = &layout->fields[draw(random, (size_t)layout->field_count)];
    }
    uint8_t *start = record + field->offset;
    if (field->kind == RW_FIELD_RECORDS) {
        size_t size = field->layout->size, count = field->size / size;
        mutate_record(start + size * draw(random, 1 + draw(random, count)), field->layout, random);
    } else if (field->kind == RW_FIELD_INTEGERS) {
        mutate_integer(start + 4 * draw(random, field->size / 4), field->least, field->most,
                       random);
    } else if (rw_field_storage(field) == 'f') {
        mutate_float(start + 4 * draw(random, field->size / 4), random);
    } else {
        start[draw(random, field->size)] = (uint8_t)draw(random, 256);
    }
}

// Drops a record, or repeats it. Returns the new size.
static size_t resize(const site *at, uint8_t *record, const uint8_t *end, bool grows) {
    size_t width = at->layout->size, change = grows ? width : -width;
    uint8_t *from = grows ? record : record + width;
    memmove(grows ? record + width : record, from, (size_t)(end - from));
    set_word(at->count_word, grows ? at->records.count + 1 : at->records.count - 1);
    for (int i = 0; i < 2 && at->size_words[i] != NULL; i++) {
        set_word(at->size_words[i], word_at(at->size_words[i]) + change);
    }
    return change;
}

// A large record is likelier, as it has more fields.
static const site *choose(const site *sites, size_t count, uint64_t *random) {
    const site *one = &sites[draw(random, count)], *other = &sites[draw(random, count)];
    return one->layout->size > other->layout->size ? one : other;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static site sites[MOST_SITES];
    uint64_t random = seed;
    size_t count = find_sites(data, size, sites);
    if (count == 0 || draw(&random, 20) == 0) {
        return LLVMFuzzerMutate(data, size, most);
    }
    const site *at = choose(sites, count, &random);
    size_t width = at->layout->size;
    uint8_t *record = at->records.start + width * draw(&random, at->records.count);
    if (draw(&random, 20) == 0 && at->count_word != NULL && width % 4 == 0 &&
        size + width <= most) {
        return size + resize(at, record, data + size, draw(&random, 2));
    }
    for (size_t left = 1 + draw(&random, 3); left > 0; left--) {
        mutate_record(record, at->layout, &random);
    }
    return size;
}

// Playing

typedef struct player {
    rw_world *simulated, *shown; // NULL after an error, which leaves one only fit to be dropped
    rw_library library;
    void *commands;
    size_t command_count;
} player;

// Aligned, and with nothing after it that a read could stray into unnoticed.
static void *copy_of(const uint8_t *bytes, size_t size) {
    void *copy = calloc(size > 0 ? size : 1, 1);
    REQUIRE(copy != NULL);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

static void repair_digest(uint8_t *block, size_t size) {
    if (size >= sizeof(uint64_t)) {
        uint64_t digest = rw_digest(0, block, size - sizeof digest);
        memcpy(block + size - sizeof digest, &digest, sizeof digest);
    }
}

static void keep_if(rw_world **world, bool is_sound) {
    if (!is_sound) {
        rw_world_destroy(*world);
        *world = NULL;
    }
}

static void load(player *self, const void *block, size_t size, bool is_alone) {
    rw_error error;
    keep_if(&self->simulated, false);
    keep_if(&self->shown, false);
    self->simulated = rw_world_load(shared_assets(), block, size, &self->library, &error);
    if (self->simulated != NULL && !is_alone) {
        self->shown = rw_world_clone(self->simulated, &error);
    }
}

static void restore(rw_world *world, const void *bytes, size_t size) {
    rw_error error;
    rw_block block;
    uint64_t before = world != NULL ? rw_world_hash(world) : 0;
    REQUIRE(world == NULL ||
            (rw_world_open_snapshot(world, bytes, size, &block, &error) &&
             rw_world_restore(world, &block, &error)) ||
            rw_world_hash(world) == before);
}

static void edit(player *self, const message *found, const rw_edit *change) {
    size_t pieces = found->parts[1].count * sizeof(rw_piece), bytes = found->parts[2].count;
    if (change->piece_count < 0 || change->byte_count < 0 ||
        rw_edit_payload_size(change) != pieces + bytes) {
        return; // as the binding does
    }
    uint8_t *payload = copy_of(found->parts[1].start, pieces + bytes);
    REQUIRE(found->parts[2].start != NULL);
    memcpy(payload + pieces, found->parts[2].start, bytes);
    rw_error error;
    keep_if(&self->simulated,
            self->simulated != NULL &&
                rw_world_apply_with(self->simulated, change, payload, &self->library, &error) != 0);
    keep_if(&self->shown, self->shown != NULL && rw_world_show_edit(self->shown, *change, payload,
                                                                    &self->library, &error));
    free(payload);
}

static void take(player *self, const message *found, void *parts[], bool is_alone) {
    rw_error error;
    size_t count = found->parts[0].count;
    if (is_block(found->topic)) {
        repair_digest(parts[0], count);
    }
    if (found->topic == RW_TOPIC_WORLD) {
        load(self, parts[0], count, is_alone);
    } else if (is_block(found->topic)) {
        restore(self->simulated, parts[0], count);
        restore(self->shown, parts[0], count);
    } else if (found->topic == RW_TOPIC_EDIT) {
        edit(self, found, parts[0]);
    } else if (found->topic == RW_TOPIC_ASSET) {
        rw_asset *asset = rw_asset_create(parts[0], count, &error);
        REQUIRE(asset == NULL || rw_library_add(&self->library, asset, &error));
        rw_asset_release(asset);
    } else if (found->topic == RW_TOPIC_CONTROLS) {
        free(self->commands);
        self->commands = copy_of(parts[0], count * sizeof(rw_command_record));
        self->command_count = count;
        keep_if(&self->simulated,
                self->simulated != NULL &&
                    rw_world_replay_step(self->simulated, parts[0], count, &error));
    } else if (found->topic == RW_TOPIC_POSES && self->shown != NULL) {
        rw_scene_moment moment = {self->commands,
                                  parts[0],
                                  parts[1],
                                  parts[2],
                                  self->command_count,
                                  count,
                                  found->parts[1].count,
                                  found->parts[2].count};
        keep_if(&self->shown, rw_world_show_step(self->shown, &moment, &error));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    player self = {0};
    message found;
    uint8_t *start = (uint8_t *)data, *next = start;
    for (bool is_first = true; next_message(&next, start + size, &found); is_first = false) {
        void *parts[RW_MAX_MESSAGE_PARTS];
        for (int i = 0; i < RW_MAX_MESSAGE_PARTS; i++) {
            const rw_layout *layout = rw_messages[found.topic].parts[i].layout;
            parts[i] =
                copy_of(found.parts[i].start, layout ? found.parts[i].count * layout->size : 0);
        }
        take(&self, &found, parts, is_first && next == start + size);
        for (int i = 0; i < RW_MAX_MESSAGE_PARTS; i++) {
            free(parts[i]);
        }
    }
    if (self.simulated != NULL) {
        exercise(self.simulated, 3);
    }
    // `Recording.world_at` hands a shown world to the user, who may step it.
    if (self.shown != NULL && self.commands != NULL) {
        exercise(self.shown, 1);
    }
    rw_world_destroy(self.simulated);
    rw_world_destroy(self.shown);
    rw_library_free(&self.library);
    free(self.commands);
    return 0;
}
