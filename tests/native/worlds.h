// Worlds, bodies and people for the tests that step.
#ifndef RW_TESTS_WORLDS_H
#define RW_TESTS_WORLDS_H

#include "require.h"
#include "world/edit.h"

static inline rw_world *empty_world(void) {
    rw_error error;
    rw_assets *assets = rw_assets_create(&error);
    REQUIRE(assets != NULL);
    rw_world *world = rw_world_create(assets, 0.01f, &error);
    REQUIRE(world != NULL);
    rw_assets_release(assets);
    return world;
}

static inline rw_physique_def usual_physique(bool has_wheels) {
    return (rw_physique_def){.has_wheels = has_wheels,
                             .ability = {INFINITY, INFINITY, {1, 1}},
                             .height = 1.75f,
                             .max_speed = 2.0f,
                             .chair = {0.65f, 1.04f, 0.3f, 0.48f, 90.0f, 40.0f, 60.0f}};
}

static inline void add_person(rw_world *world, bool has_wheels, rw_vec3 position) {
    rw_error error;
    rw_replicant_def def = {.physique = usual_physique(has_wheels), .position = position};
    REQUIRE(rw_world_add_replicant(world, &def, "", NULL, &error));
}

static inline rw_body *add_body(rw_world *world, rw_motion motion, rw_vec3 centre, rw_shape shape) {
    rw_error error;
    rw_body_def def = {motion, rw_pose_at(centre), 1.0f, {0.6f, 0.0f, 0.01f}, .asleep = 0};
    rw_piece piece = {rw_shape_plain(shape), .flags = RW_PIECE_SOLID | RW_PIECE_SEEN_FROM_ABOVE};
    rw_body *body = rw_scene_add(&world->scene, &def, &piece, 1, NULL, "", "", &error);
    REQUIRE(body != NULL);
    return body;
}

static inline rw_body *add_box(rw_world *world, rw_motion motion, rw_vec3 centre, rw_vec3 half) {
    return add_body(world, motion, centre, rw_box((rw_vec3){0}, half));
}

#endif
