// What the fuzz targets share: libFuzzer's interface, odd numbers, and using a world in every way.
#ifndef RW_TESTS_FUZZ_HARNESS_H
#define RW_TESTS_FUZZ_HARNESS_H

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "../native/worlds.h"
#include "world/easel.h"
#include "world/edit.h"
#include "world/query.h"
#include "world/snapshot.h"

// libFuzzer keeps the input that aborts, and not one that exits.
#undef REQUIRE
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

enum {
    SIDE = 16,
    PIXELS = SIDE * SIDE
};

// From 0 up to `count`.
static inline size_t draw(uint64_t *random, size_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33U) % count;
}

static inline uint32_t word_at(const uint8_t *place) {
    uint32_t word = 0;
    memcpy(&word, place, sizeof word);
    return word;
}

static inline void set_word(uint8_t *place, size_t value) {
    uint32_t word = (uint32_t)value;
    memcpy(place, &word, sizeof word);
}

static inline void mutate_float(uint8_t *place, uint64_t *random) {
    float old = 0.0f;
    memcpy(&old, place, sizeof old);
    float small = 0.001f * (float)draw(random, 3000);
    const float choices[] = {0.0f,    1.0f,        1e-6f, 1e-20f,   FLT_TRUE_MIN, 100.0f,
                             9999.0f, 1e6f,        1e12f, 1e20f,    NAN,          old,
                             FLT_MAX, old + small, small, INFINITY, old * small};
    float value = choices[draw(random, RW_COUNT_OF(choices))] * (draw(random, 3) ? 1.0f : -1.0f);
    memcpy(place, &value, sizeof value);
}

static inline void mutate_integer(uint8_t *place, int32_t least, int32_t most, uint64_t *random) {
    uint32_t old = word_at(place), low = (uint32_t)least, high = (uint32_t)most;
    uint32_t small = (uint32_t)draw(random, 24),
             within = low + (high - low == UINT32_MAX ? small : small % (high - low + 1U));
    const uint32_t choices[] = {0,    old + 1U,  old - 1U, small,  small,     low,
                                high, high - 1U, within,   within, UINT32_MAX};
    set_word(place, choices[draw(random, RW_COUNT_OF(choices))]);
}

// For a block of four-byte numbers whose layout is not described. An index is small, and a float
// is not.
static inline size_t mutate_words(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint64_t random = seed;
    if (size < 64 || draw(&random, 5) == 0) {
        return LLVMFuzzerMutate(data, size, most);
    }
    for (size_t left = 1 + draw(&random, 4); left > 0; left--) {
        // Counts come first, and then an avatar's notes.
        size_t span = (size_t[]){32, 2048, size, size}[draw(&random, 4)];
        span = span < size / 4 ? span : size / 4;
        uint8_t *place = data + 4 * draw(&random, 1 + draw(&random, span));
        if (word_at(place) < 1U << 16U && draw(&random, 4)) {
            mutate_integer(place, 0, 1 << 16, &random);
        } else {
            mutate_float(place, &random);
        }
    }
    return size;
}

static inline rw_assets *shared_assets(void) {
    static rw_assets *assets;
    rw_error error;
    assets = assets != NULL ? assets : rw_assets_create(&error);
    return assets;
}

static inline void look(const rw_world *world, rw_id parent, int part, rw_pose pose) {
    static uint8_t rgb[3 * PIXELS];
    static float depth[PIXELS];
    static rw_id ids[PIXELS];
    static rw_vec3 normals[PIXELS];
    static int8_t parts[PIXELS];
    static rw_easel easel;
    static const rw_lighting sun = {.sunlight = {1, 1, 1}, .to_sun = {0, 0.6f, 0.8f}};
    rw_camera camera = {parent, part, {pose, SIDE, SIDE, 1.5f, 0.02f, 50.0f}, .cutaway = INFINITY};
    // It takes many times as long as all the rest.
    if (parent == 0 && rw_world_hash(world) % 64 == 0) {
        camera.style = (rw_style){RW_QUALITY_HIGH, .lighting = &sun};
    }
    rw_view view;
    rw_error error;
    if (rw_camera_view(world, &camera, &view, &error)) {
        (void)rw_easel_draw(&easel, world, &camera, &view, rw_simd_best(),
                            (rw_frame){rgb, depth, ids, normals, parts}, &error);
    }
}

static inline void ignore_id(void *context, rw_id id) {
    (void)context;
    (void)id;
}

static inline void observe(const rw_world *world) {
    rw_error error;
    rw_world_hit hit;
    rw_ray down = {{0.3f, 0.1f, 2.2f}, {0, 0, -1}, INFINITY};
    REQUIRE(rw_world_raycast(world, down, 0, &hit, &error));
    REQUIRE(rw_world_overlap(world, rw_sphere(rw_v3(0, 0, 0.5f), 1.0f), ignore_id, NULL, &error));
    look(world, 0, -1, (rw_pose){{0, 0, 2.4f}, {1, 0, 0, 0}});
    if (world->crowd.count > 0) {
        look(world, world->crowd.items[0]->id, 0, (rw_pose){{0}, {-0.5f, 0.5f, -0.5f, 0.5f}});
    }
}

// Errors are fine: only a crash, a leak, undefined behaviour or a hang is a fault.
static inline void exercise(rw_world *world, int steps) {
    rw_error error;
    for (int i = 0; i < steps && rw_world_step(world, &error); i++) {
    }
    observe(world);
    rw_world_destroy(rw_world_clone(world, &error));
}

static inline bool add_piece(rw_world *world, rw_motion motion, rw_vec3 centre, rw_piece piece,
                             const rw_library *library) {
    rw_error error;
    rw_body_def def = {(int32_t)motion, rw_pose_at(centre), 1.0f, {0.6f, 0.0f, 0.01f}, .asleep = 0};
    piece.flags = RW_PIECE_SOLID | RW_PIECE_SEEN_FROM_ABOVE | RW_PIECE_SEEN_FROM_BELOW;
    return rw_scene_add(&world->scene, &def, &piece, 1, library, "", "", &error) != NULL;
}

static inline rw_piece box_piece(rw_vec3 half) {
    return (rw_piece){.shape = rw_shape_plain(rw_box((rw_vec3){0}, half))};
}

// A floor, with a walker and a wheelchair that face the origin from either side. The library has
// their avatar, or is NULL; if that is refused, there is nobody.
static inline rw_world *peopled_floor(const rw_library *library) {
    rw_error error;
    rw_world *world = rw_world_create(shared_assets(), 0.02f, &error);
    REQUIRE(
        add_piece(world, RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), box_piece(rw_v3(3, 3, 0.1f)), NULL));
    uint64_t avatar = library != NULL ? rw_asset_digest(library->items[0]) : 0;
    for (int seated = 0; seated < 2; seated++) {
        rw_replicant_def def = {.position = {seated ? 0.9f : -0.4f, 0, 0},
                                .heading = seated ? 3.1f : 0.0f};
        def.physique = usual_physique(seated);
        memcpy(def.physique.avatar, &avatar, sizeof avatar);
        REQUIRE(rw_world_add_replicant(world, &def, "", library, &error) || avatar != 0);
    }
    return world;
}

#endif
