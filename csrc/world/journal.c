#include "world/journal.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "replicant/handle.h"
#include "replicant/touch.h"
#include "world/overview.h"
#include "world/snapshot.h"
#include "world/stored_assets.h"

// Seeking replays at most this long.
#define SECONDS_BETWEEN_SNAPSHOTS 2.0f

// Returns where it begins.
static size_t begin_message(rw_journal *journal, rw_topic topic) {
    static const unsigned char little_endian_cdr[] = {0, 1, 0, 0};
    size_t start = journal->entries.size;
    rw_entry_header header = {topic, 0, journal->steps};
    rw_buffer_add(&journal->entries, &header, sizeof header);
    rw_buffer_add(&journal->entries, little_endian_cdr, sizeof little_endian_cdr);
    return start;
}

static void set_word(rw_buffer *buffer, size_t at, size_t value) {
    uint32_t word = (uint32_t)value;
    if (!buffer->failed) {
        memcpy(buffer->bytes + at, &word, sizeof word);
    }
}

static void end_message(rw_journal *journal, size_t start) {
    set_word(&journal->entries, start + offsetof(rw_entry_header, size),
             journal->entries.size - start - sizeof(rw_entry_header));
}

// Returns where it is, so that it can be set once the list has been written.
static size_t add_count(rw_buffer *buffer, size_t count) {
    uint32_t word = (uint32_t)count;
    rw_buffer_add(buffer, &word, sizeof word);
    return buffer->size - sizeof word;
}

static void add_list(rw_buffer *buffer, const void *items, size_t count, size_t item_size) {
    add_count(buffer, count);
    rw_buffer_add(buffer, items, count * item_size);
}

// Returns whether it differs from when this was last asked.
static bool note_motion(rw_body *body, rw_motion_record *record) {
    *record = (rw_motion_record){body->id, rw_collider_pose(body->collider),
                                 rw_collider_velocity(body->collider)};
    uint64_t before = body->journaled;
    body->journaled = rw_digest(0, record, sizeof *record);
    return body->journaled != before;
}

static void note_all_motions(const rw_scene *scene) {
    for (int i = 0; i < scene->body_count; i++) {
        rw_motion_record record;
        note_motion(scene->bodies[i], &record);
    }
}

bool rw_journal_begin(rw_world *world, rw_error *error) {
    if (world->journal != NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "this world is being recorded already");
    }
    rw_journal blank = {.steps_between_snapshots =
                            (uint32_t)lroundf(SECONDS_BETWEEN_SNAPSHOTS / world->scene.dt)};
    world->journal = rw_duplicate(&blank, sizeof blank, error);
    note_all_motions(&world->scene);
    if (world->journal != NULL && !rw_gather_assets(world, &world->journal->written, error)) {
        rw_journal_end(world);
    }
    return world->journal != NULL;
}

void rw_journal_end(rw_world *world) {
    if (world->journal != NULL) {
        free(world->journal->entries.bytes);
        free(world->journal->block.bytes);
        rw_library_free(&world->journal->written);
        free(world->journal);
        world->journal = NULL;
    }
}

static void write_controls(const rw_crowd *crowd, rw_buffer *out) {
    add_count(out, (size_t)crowd->count);
    for (int i = 0; i < crowd->count; i++) {
        rw_command_record record = {crowd->items[i]->id, crowd->items[i]->command};
        rw_buffer_add(out, &record, sizeof record);
    }
}

static void write_figure(const rw_replicant *replicant, rw_buffer *out) {
    rw_figure_record record = {.id = replicant->id,
                               .pose = replicant->base,
                               .velocity = replicant->velocity,
                               .bones = replicant->posture};
    for (int wheel = 0; wheel < RW_WHEEL_COUNT; wheel++) {
        record.spins[wheel] = replicant->chair.wheels[wheel].spin;
        record.swivels[wheel] = replicant->chair.wheels[wheel].swivel;
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        record.held[side] = rw_held_id(replicant, side);
    }
    rw_buffer_add(out, &record, sizeof record);
}

static void write_carried(void *out, const rw_carried_record *record) {
    rw_buffer_add(out, record, sizeof *record);
}

static void write_poses(const rw_world *world, rw_buffer *out) {
    size_t count = 0, at = add_count(out, 0);
    for (int i = 0; i < world->scene.body_count; i++) {
        rw_motion_record record;
        if (note_motion(world->scene.bodies[i], &record)) {
            rw_buffer_add(out, &record, sizeof record);
            count++;
        }
    }
    set_word(out, at, count);
    add_count(out, (size_t)world->crowd.count);
    for (int i = 0; i < world->crowd.count; i++) {
        write_figure(world->crowd.items[i], out);
    }
    at = add_count(out, 0);
    size_t start = out->size;
    rw_visit_carried(&world->crowd, write_carried, out);
    set_word(out, at, (out->size - start) / sizeof(rw_carried_record));
}

static void write_collisions(const rw_crowd *crowd, rw_buffer *out) {
    size_t count = 0, at = add_count(out, 0);
    for (int i = 0; i < crowd->count; i++) {
        const rw_touches *touches = rw_replicant_touches(crowd->items[i]);
        for (int each = 0; each < touches->count; each++, count++) {
            const rw_touch *touch = &touches->items[each];
            rw_collision_record record = {crowd->items[i]->id, (int32_t)touch->part, touch->id,
                                          touch->distance};
            rw_buffer_add(out, &record, sizeof record);
        }
    }
    set_word(out, at, count);
}

static void write_new_routes(rw_world *world) {
    rw_journal *journal = world->journal;
    uint64_t before = journal->routes;
    journal->routes = rw_routes_digest(world);
    if (journal->routes == before) {
        return;
    }
    size_t start = begin_message(journal, RW_TOPIC_ROUTES);
    size_t total = 0, at = add_count(&journal->entries, 0);
    for (int i = 0; i < world->crowd.count; i++) {
        rw_vec3 points[RW_MAX_ROUTE_POINTS];
        int count = rw_route_ahead(&world->drivers[i], points);
        for (int each = 0; each < count; each++, total++) {
            rw_route_record record = {world->crowd.items[i]->id, points[each]};
            rw_buffer_add(&journal->entries, &record, sizeof record);
        }
    }
    set_word(&journal->entries, at, total);
    end_message(journal, start);
}

static void write_block(rw_world *world, rw_topic topic) {
    rw_journal *journal = world->journal;
    rw_error error;
    if (!(topic == RW_TOPIC_WORLD ? rw_world_store_without_assets
                                  : rw_world_snapshot)(world, &journal->block, &error)) {
        journal->entries.failed = true;
        return;
    }
    size_t start = begin_message(journal, topic);
    add_list(&journal->entries, journal->block.bytes, journal->block.size, 1);
    end_message(journal, start);
}

void rw_journal_step(rw_world *world) {
    rw_journal *journal = world->journal;
    journal->steps++;
    size_t start = begin_message(journal, RW_TOPIC_CONTROLS);
    write_controls(&world->crowd, &journal->entries);
    end_message(journal, start);
    start = begin_message(journal, RW_TOPIC_POSES);
    write_poses(world, &journal->entries);
    end_message(journal, start);
    start = begin_message(journal, RW_TOPIC_COLLISIONS);
    write_collisions(&world->crowd, &journal->entries);
    end_message(journal, start);
    rw_wide hash = rw_wide_from(rw_world_hash(world));
    rw_journal_note(world, RW_TOPIC_HASH, &hash, sizeof hash);
    write_new_routes(world);
    if (journal->steps % journal->steps_between_snapshots == 0) {
        write_block(world, journal->reshaped ? RW_TOPIC_WORLD : RW_TOPIC_SNAPSHOT);
        journal->reshaped = false;
    }
}

static void write_new_assets(rw_journal *journal, const rw_library *assets) {
    for (int i = 0; i < assets->count; i++) {
        if (rw_library_find(&journal->written, rw_asset_digest(assets->items[i])) == NULL) {
            size_t size = 0, start = begin_message(journal, RW_TOPIC_ASSET);
            const void *block = rw_asset_block(assets->items[i], &size);
            add_list(&journal->entries, block, size, 1);
            end_message(journal, start);
            rw_error error;
            journal->entries.failed |= !rw_library_add(&journal->written, assets->items[i], &error);
        }
    }
}

void rw_journal_edit(rw_world *world, const rw_edit *edit, const void *payload) {
    rw_journal *journal = world->journal;
    if (edit->kind == RW_EDIT_ADD_BODY) {
        write_new_assets(journal, &world->scene.bodies[world->scene.body_count - 1]->assets);
    } else if (edit->kind == RW_EDIT_ADD_REPLICANT) {
        rw_library avatar =
            rw_physique_assets(&world->crowd.items[world->crowd.count - 1]->physique);
        write_new_assets(journal, &avatar);
    }
    const rw_piece *pieces = payload;
    size_t start = begin_message(journal, RW_TOPIC_EDIT);
    rw_buffer_add(&journal->entries, edit, sizeof *edit);
    add_list(&journal->entries, pieces, (size_t)edit->piece_count, sizeof *pieces);
    add_list(&journal->entries, pieces != NULL ? pieces + edit->piece_count : NULL,
             (size_t)edit->byte_count, 1);
    end_message(journal, start);
    journal->reshaped = journal->reshaped || rw_edit_reshapes(edit);
}

void rw_journal_restore(rw_world *world, bool added_clips) {
    write_block(world, RW_TOPIC_RESTORE);
    note_all_motions(&world->scene);
    world->journal->reshaped = world->journal->reshaped || added_clips;
}

void rw_journal_note(rw_world *world, rw_topic topic, const void *parts, size_t size) {
    size_t start = begin_message(world->journal, topic);
    rw_buffer_add(&world->journal->entries, parts, size);
    end_message(world->journal, start);
}
