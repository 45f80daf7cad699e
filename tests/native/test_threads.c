// Every job of a batch on several threads, against one. It is also run under ThreadSanitizer.
#include <pthread.h>
#include <string.h>

#include "world/batch.h"
#include "world/snapshot.h"
#include "worlds.h"

enum {
    WORLDS = 12,
    WIDTH = 2,
    PLACES = WORLDS * WIDTH,
    SIDE = 16,
    PIXELS = PLACES * SIDE * SIDE,
    ROUNDS = 30,
    PAINTERS = 4
};

typedef struct run {
    const rw_world *original;
    int threads;
    uint64_t hashes[WORLDS];
    rw_pose poses[PLACES], parts[PLACES][RW_PART_COUNT], bodies[WORLDS][3];
    rw_twist velocities[PLACES];
    rw_id collisions[PLACES][RW_PART_COUNT], held[PLACES][RW_SIDE_COUNT], ids[PIXELS];
    uint8_t rgb[3 * PIXELS];
    float depth[PIXELS];
} run;

static rw_world *make_original(void) {
    rw_world *world = empty_world();
    add_box(world, RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), rw_v3(9, 9, 0.1f));
    for (int i = 0; i < WIDTH; i++) {
        add_person(world, i == 0, rw_v3(0, 2.0f * (float)i, 0));
        add_box(world, RW_MOTION_DYNAMIC, rw_v3(0.95f, 2.0f * (float)i, 0.3f),
                rw_v3(0.15f, 0.2f, 0.2f));
    }
    return world;
}

static void look(rw_batch *batch, run *out) {
    rw_error error;
    rw_camera cameras[PLACES];
    for (int i = 0; i < PLACES; i++) {
        rw_pose down = {{1, 0, 4}, {1, 0, 0, 0}};
        cameras[i] = (rw_camera){0, -1, {down, SIDE, SIDE, 1.0f, 0.1f, 10.0f}, .cutaway = INFINITY};
    }
    rw_shoot shoot = {cameras, WIDTH, SIDE, SIDE, {out->rgb, out->depth, .ids = out->ids}};
    REQUIRE(rw_batch_render(batch, 0, WORLDS, &shoot, &error));
    rw_batch_observe(
        batch, WIDTH,
        (rw_observations){out->poses, out->velocities, out->parts, out->collisions, out->held});
    REQUIRE(rw_batch_poses(batch, NULL, 3, out->bodies[0], &error));
}

static void act(rw_batch *batch, int round, const rw_buffer *start) {
    rw_error error;
    rw_control controls[PLACES] = {0};
    rw_action_def turns[WORLDS];
    rw_bytes snapshots[WORLDS] = {0};
    for (int i = 0; i < WORLDS; i++) {
        controls[WIDTH * i].velocity = controls[WIDTH * i + 1].velocity =
            (rw_planar){1, 0, 0.03f * (float)i};
        turns[i] = (rw_action_def){
            .kind = RW_TURN_BY, .amount = 0.1f * (float)i, .turn_rate = 1, .aligned_at = 0.1f};
    }
    snapshots[round % 4] = (rw_bytes){start->bytes, start->size};
    snapshots[WORLDS - 1 - round % 2] = snapshots[round % 4];
    REQUIRE(rw_batch_restore(batch, snapshots, false, &error));
    REQUIRE(rw_batch_step(batch, controls, WIDTH, 4, &error));
    REQUIRE(rw_batch_start(batch, 1, turns, NULL, &error));
    REQUIRE(rw_batch_step(batch, NULL, WIDTH, 1, &error));
}

static void *do_run(void *context) {
    run *out = context;
    rw_error error;
    rw_world *worlds[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        worlds[i] = rw_world_clone(out->original, &error);
        REQUIRE(worlds[i] != NULL);
    }
    rw_buffer start = {0};
    rw_batch batch;
    REQUIRE(rw_world_snapshot(out->original, &start, &error));
    REQUIRE(rw_batch_init(&batch, worlds, WORLDS, out->threads, &error));
    for (int round = 0; round < ROUNDS; round++) {
        act(&batch, round, &start);
        look(&batch, out);
    }
    rw_batch_free(&batch);
    free(start.bytes);
    for (int i = 0; i < WORLDS; i++) {
        out->hashes[i] = rw_world_hash(worlds[i]);
        rw_world_destroy(worlds[i]);
    }
    return NULL;
}

static rw_world *make_gallery(void) {
    rw_world *world = make_original();
    for (int finish = 1; finish < RW_FINISH_COUNT; finish++) {
        rw_error error;
        rw_body_def def = {RW_MOTION_STATIC,
                           rw_pose_at(rw_v3(1.6f, 0.6f * (float)finish - 1.1f, 0.1f)),
                           1.0f,
                           {0.6f, 0.0f, 0.01f},
                           .asleep = 0};
        rw_piece piece = {rw_shape_plain(rw_box((rw_vec3){0}, rw_v3(0.3f, 0.3f, 0.1f))),
                          .color = {200, 150, 100}, .flags = RW_PIECE_SEEN_FROM_ABOVE,
                          .finish = finish};
        REQUIRE(rw_scene_add(&world->scene, &def, &piece, 1, NULL, "", "", &error) != NULL);
    }
    return world;
}

// Finishes and skins are made when they are first drawn, so here all the threads race to.
static void draw_gallery(int threads, run *out) {
    rw_error error;
    const rw_lighting lighting = {.ambient = {0.7f, 0.7f, 0.7f}, .to_sun = {0, 0, 1}};
    rw_world *worlds[PAINTERS] = {make_gallery()};
    rw_camera cameras[PAINTERS * WIDTH];
    for (int i = 0; i < PAINTERS * WIDTH; i++) {
        rw_view view = {{{1, 1, 4}, {1, 0, 0, 0}}, SIDE, SIDE, 1.0f, 0.1f, 10.0f};
        rw_style fine = {RW_QUALITY_HIGH, .lighting = &lighting};
        cameras[i] = (rw_camera){0, -1, view, INFINITY, .style = i % WIDTH ? (rw_style){0} : fine};
    }
    for (int i = 1; i < PAINTERS; i++) {
        worlds[i] = rw_world_clone(worlds[0], &error);
        REQUIRE(worlds[i] != NULL);
    }
    rw_batch batch;
    rw_shoot shoot = {cameras, WIDTH, SIDE, SIDE, {out->rgb, out->depth, .ids = out->ids}};
    REQUIRE(rw_batch_init(&batch, worlds, PAINTERS, threads, &error));
    REQUIRE(rw_batch_render(&batch, 0, PAINTERS, &shoot, &error));
    rw_batch_free(&batch);
    int shelved = 0;
    for (int shelf = 0; shelf < RW_SHELF_COUNT; shelf++) {
        shelved += rw_assets_shelved(worlds[0]->assets, shelf) != NULL;
    }
    REQUIRE(shelved > 0);
    for (int i = 0; i < PAINTERS; i++) {
        rw_world_destroy(worlds[i]);
    }
}

// The two runs overlap, so worlds are also made and dropped on two threads at once.
int main(void) {
    rw_world *original = make_original();
    run *runs = calloc(2, sizeof *runs);
    REQUIRE(runs != NULL);
    runs[0].original = runs[1].original = original;
    runs[0].threads = 1;
    runs[1].threads = 4;
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, do_run, &runs[0]) == 0);
    do_run(&runs[1]);
    REQUIRE(pthread_join(other, NULL) == 0);
    size_t first = offsetof(run, hashes);
    REQUIRE(memcmp((char *)&runs[0] + first, (char *)&runs[1] + first, sizeof(run) - first) == 0);
    REQUIRE(runs[0].hashes[5] != runs[0].hashes[6] && runs[0].bodies[5][1].position.x > 1.2f);
    REQUIRE(fabsf(runs[0].depth[0] - 4.0f) < 1e-3f);
    draw_gallery(1, &runs[0]);
    draw_gallery(PAINTERS, &runs[1]);
    REQUIRE(memcmp((char *)&runs[0] + first, (char *)&runs[1] + first, sizeof(run) - first) == 0);
    free(runs);
    rw_world_destroy(original);
    return 0;
}
