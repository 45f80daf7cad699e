// A run is its edits and control records: written out as bytes, they replay it without drivers.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "replicant/observe.h"
#include "worlds.h"

enum {
    STEPS = 400,
    CHAIR = 2,
    CRATE = 3
};

// An edit with room for the largest payload used here.
typedef struct entry {
    int64_t step;
    rw_edit edit;
    rw_piece piece;
    char text[8];
} entry;

typedef struct journal {
    entry entries[8];
    int count;
    rw_control controls[STEPS];
} journal;

static void apply(rw_world *world, const entry *item) {
    rw_error error;
    const void *payload = item->edit.piece_count > 0 ? (const void *)&item->piece : item->text;
    REQUIRE(rw_world_apply(world, &item->edit, payload, &error) != 0);
}

static void record(journal *log, rw_world *world, entry item) {
    item.step = world->step_count;
    log->entries[log->count++] = item;
    apply(world, &item);
}

static entry box(rw_motion motion, rw_vec3 centre, rw_vec3 half) {
    rw_body_def def = {motion, rw_pose_at(centre), 2.0f, {.friction = 0.6f}, .asleep = 0};
    return (entry){.edit = {RW_EDIT_ADD_BODY, .piece_count = 1, .byte_count = 2, .body = def},
                   .piece = {rw_shape_plain(rw_box((rw_vec3){0}, half)), .flags = RW_PIECE_SOLID}};
}

static entry chair(void) {
    return (entry){
        .edit = {RW_EDIT_ADD_REPLICANT, .byte_count = 2, .replicant = {usual_physique(true)}}};
}

// An action drives the chair into a crate, which is then kicked from outside.
static void run_with_driver(rw_world *world, journal *log) {
    rw_error error;
    record(log, world, box(RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), rw_v3(9, 9, 0.1f)));
    record(log, world, chair());
    record(log, world, box(RW_MOTION_DYNAMIC, rw_v3(1.3f, 0.1f, 0.2f), rw_v3(0.2f, 0.2f, 0.2f)));
    rw_driver *driver = rw_world_driver(world, CHAIR, &error);
    REQUIRE(rw_driver_set_rules(driver, (rw_rules){0}, &error));
    rw_action_def move = {.kind = RW_MOVE_BY, .amount = 1.5f, .speed = 0.8f, .arrived_at = 0.1f};
    uint32_t serial = 0;
    REQUIRE(rw_driver_start(driver, &move, &serial, &error));
    for (int step = 0; step < STEPS; step++) {
        if (step == STEPS / 2) {
            record(log, world, (entry){.edit = {RW_EDIT_SET_VELOCITY, CRATE, .vector = {0, 2, 1}}});
        }
        REQUIRE(rw_world_step(world, &error));
        log->controls[step] = driver->replicant->command;
    }
    REQUIRE(rw_driver_outcome(driver, serial)->status == RW_SUCCESS);
}

static void replay(rw_world *world, const journal *log) {
    rw_error error;
    int next = 0;
    for (int step = 0; step < STEPS; step++) {
        while (next < log->count && log->entries[next].step == step) {
            apply(world, &log->entries[next++]);
        }
        REQUIRE(world->crowd.count == 1);
        *world->crowd.items[0]->control = log->controls[step];
        REQUIRE(rw_world_step(world, &error));
    }
}

static journal *through_a_file(journal *log) {
    FILE *file = fopen("journal.bytes", "w+b");
    REQUIRE(file != NULL);
    REQUIRE(fwrite(log, sizeof *log, 1, file) == 1);
    memset(log, 0, sizeof *log);
    REQUIRE(fseek(file, 0, SEEK_SET) == 0);
    REQUIRE(fread(log, sizeof *log, 1, file) == 1);
    REQUIRE(fclose(file) == 0);
    return log;
}

typedef struct ending {
    rw_observation chair;
    rw_pose crate;
} ending;

static void finish(rw_world *world, unsigned char bytes[sizeof(ending)]) {
    ending end = {.crate = rw_collider_pose(rw_scene_find(&world->scene, CRATE)->collider)};
    rw_replicant_observe(world->crowd.items[0], &end.chair);
    REQUIRE(end.crate.position.x > 1.5f && end.crate.position.y > 0.3f);
    memcpy(bytes, &end, sizeof end);
    // The worlds hold the only references to the store, so ASan would see it freed early.
    REQUIRE(rw_assets_builtin(world->assets, RW_MESH_BOX)->triangle_count == 12);
    rw_world_destroy(world);
}

int main(void) {
    rw_error error;
    rw_world *first = empty_world(), *second = rw_world_create(first->assets, 0.01f, &error);
    journal *log = calloc(1, sizeof *log);
    REQUIRE(second != NULL && log != NULL);

    unsigned char driven[sizeof(ending)], replayed[sizeof(ending)];
    run_with_driver(first, log);
    finish(first, driven);
    replay(second, through_a_file(log));
    finish(second, replayed);
    REQUIRE(memcmp(driven, replayed, sizeof driven) == 0);
    free(log);
    return 0;
}
