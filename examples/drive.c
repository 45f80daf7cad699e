// The core without Python: a wheelchair drives until it touches a crate, and says what happened.
#include <stdio.h>

#include "world/edit.h"

// An edit holds no pointers, so a body's shapes, name and category follow it as a payload.
static rw_id add_box(rw_world *world, rw_motion motion, rw_vec3 centre, rw_vec3 half,
                     rw_error *error) {
    struct {
        rw_piece piece;
        char name_and_category[2]; // both are empty
    } payload = {.piece = {rw_shape_plain(rw_box((rw_vec3){0}, half)), .flags = RW_PIECE_SOLID}};
    rw_edit edit = {RW_EDIT_ADD_BODY, .piece_count = 1, .byte_count = 2,
                    .body = {motion, rw_pose_at(centre), .mass = 5.0f, .material.friction = 0.6f}};
    return rw_world_apply(world, &edit, &payload, error);
}

static rw_id add_chair(rw_world *world, rw_error *error) {
    rw_physique_def physique = {
        .has_wheels = true,
        .height = 1.75f,
        .max_speed = 2.0f,
        .ability = {.max_lift = INFINITY, .max_reach = INFINITY, .usable_arms = {true, true}},
        .chair = {.width = 0.65f,
                  .length = 1.04f,
                  .wheel_radius = 0.3f,
                  .seat_height = 0.48f,
                  .mass = 90.0f,
                  .max_torque = 40.0f,
                  .max_brake = 60.0f}};
    rw_edit edit = {RW_EDIT_ADD_REPLICANT, .byte_count = 2, .replicant.physique = physique};
    return rw_world_apply(world, &edit, "\0", error);
}

static bool drive(rw_world *world, rw_driver *driver, rw_error *error) {
    rw_rules rules = {.objects = true, .avoid = false};
    rw_action_def move = {RW_MOVE_BY, .amount = 5.0f, .speed = 0.8f, .arrived_at = 0.1f};
    uint32_t serial = 0;
    bool is_well =
        rw_driver_set_rules(driver, rules, error) && rw_driver_start(driver, &move, &serial, error);
    while (is_well && rw_driver_outcome(driver, serial)->status == RW_ONGOING) {
        is_well = rw_world_step(world, error);
    }
    if (is_well) {
        printf("stopped at x = %.2f m: %s\n", driver->replicant->base.position.x,
               rw_driver_outcome(driver, serial)->reason);
    }
    return is_well;
}

static bool run(rw_world *world, rw_error *error) {
    if (!add_box(world, RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), rw_v3(9, 9, 0.1f), error) ||
        !add_box(world, RW_MOTION_DYNAMIC, rw_v3(2.2f, 0, 0.2f), rw_v3(0.2f, 0.2f, 0.2f), error)) {
        return false;
    }
    rw_id chair = add_chair(world, error);
    return chair != 0 && drive(world, rw_world_driver(world, chair, error), error);
}

int main(void) {
    rw_error error;
    rw_assets *assets = rw_assets_create(&error);
    rw_world *world = assets != NULL ? rw_world_create(assets, 0.01f, &error) : NULL;
    bool is_well = world != NULL && run(world, &error);
    if (!is_well) {
        (void)fprintf(stderr, "error: %s\n", error.message);
    }
    rw_world_destroy(world);
    rw_assets_release(assets);
    return is_well ? 0 : 1;
}
