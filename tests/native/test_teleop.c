// Arm swing and operators work from C alone, and their state is a value that can be copied.
#include <string.h>

#include "teleop/arm_swing.h"
#include "teleop/operator.h"
#include "worlds.h"

enum {
    WALKER = 3,
    FRAMES = 400
};

// A wall whose near face is at x = 2, a floor, and a walker.
static rw_world *make_world(void) {
    rw_world *world = empty_world();
    add_box(world, RW_MOTION_STATIC, rw_v3(2.1f, 0, 1), rw_v3(0.1f, 9, 1));
    add_box(world, RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), rw_v3(9, 9, 0.1f));
    add_person(world, false, (rw_vec3){0});
    return world;
}

static rw_tracked swinging(int frame) {
    rw_tracked tracked = {0.01 * frame, true, rw_pose_at(rw_v3(0, 0, 1.64f)), {{0}}};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float sign = rw_side_sign(side), ahead = 0.25f * sign * sinf(0.1f * (float)frame);
        tracked.hands[side] = (rw_tracked_hand){
            .tracked = true, .pose = rw_pose_at(rw_v3(ahead, 0.25f * sign, 1)), .squeeze = 1};
    }
    return tracked;
}

static void test_a_copied_rig_goes_the_same_way_and_stops_at_the_wall(rw_world *world) {
    rw_error error;
    rw_arm_swing rigs[2];
    rw_arm_swing_init(&rigs[0]);
    float furthest = 0.0f;
    for (int frame = 0; frame < FRAMES; frame++) {
        rw_tracked tracked = swinging(frame);
        if (frame % 50 == 0) {
            rigs[1] = rigs[0];
        }
        for (int i = 0; i < 2; i++) {
            REQUIRE(rw_arm_swing_update(&rigs[i], world->scene.physics, WALKER, &tracked, &error));
        }
        REQUIRE(rw_distance(rigs[0].position, rigs[1].position) == 0.0f);
        furthest = rw_max(furthest, rigs[0].position.x);
    }
    REQUIRE(furthest > 1.7f && furthest < 1.89f);
}

static void test_an_operator_walks_to_the_wall(rw_world *world) {
    rw_error error;
    rw_driver *driver = rw_world_driver(world, WALKER, &error);
    rw_operator *person = rw_world_operator(driver, &error);
    rw_operator_init(person, driver->replicant);
    for (int frame = 0; frame < FRAMES; frame++) {
        rw_tracked tracked = swinging(frame);
        REQUIRE(rw_operator_apply(person, driver, &tracked, &error));
        for (int due = rw_operator_steps_due(person, world->scene.dt, 0.1f); due > 0; due--) {
            REQUIRE(rw_world_step(world, &error));
        }
    }
    REQUIRE(world->step_count == FRAMES - 1);
    REQUIRE(driver->replicant->base.position.x > 1.6f);
    REQUIRE(rw_operator_look(person, driver->replicant).eyes.position.x < 2.0f);
    rw_tracked earlier = swinging(0);
    REQUIRE(!rw_operator_apply(person, driver, &earlier, &error));
    REQUIRE(strstr(error.message, "backwards") != NULL);
}

int main(void) {
    rw_world *world = make_world();
    test_a_copied_rig_goes_the_same_way_and_stops_at_the_wall(world);
    test_an_operator_walks_to_the_wall(world);
    rw_world_destroy(world);
    return 0;
}
