// A clip's block. One that is accepted is played by both bodies.
#include "harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_words(data, size, most, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rw_error error;
    rw_clip *clip = rw_clip_create(data, size, &error);
    if (clip == NULL) {
        return 0;
    }
    rw_world *world = peopled_floor(NULL);
    rw_action_def def = {.kind = RW_ANIMATE, .speed = 1, .amount = INFINITY};
    def.clip = rw_scene_share_clip(&world->scene, clip, &error);
    for (int i = 0; i < world->crowd.count; i++) {
        uint32_t serial = 0;
        REQUIRE(rw_driver_start(&world->drivers[i], &def, &serial, &error));
    }
    for (int i = 0; i < 6; i++) {
        REQUIRE(rw_world_step(world, &error)); // no clip may make a world stop being finite
    }
    exercise(world, 0);
    rw_world_destroy(world);
    rw_clip_release(clip);
    return 0;
}
