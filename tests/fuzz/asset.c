// The block of a mesh, a hull, a texture or an avatar. One that is accepted is worn, or becomes a
// body that is drawn, driven into, planned round and dropped on.
#include "harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_words(data, size, most, seed);
}

static rw_piece piece_of(const rw_asset *asset) {
    rw_piece piece = box_piece(rw_v3(0.2f, 0.2f, 0.2f));
    uint64_t digest = rw_asset_digest(asset);
    bool is_texture = rw_asset_kind_of(asset) == RW_ASSET_TEXTURE;
    memcpy(is_texture ? piece.texture : piece.asset, &digest, sizeof digest);
    if (rw_asset_kind_of(asset) <= RW_ASSET_HULL) {
        piece.shape = rw_shape_plain(rw_asset_shape(asset));
    }
    return piece;
}

static void furnish(rw_world *world, const rw_asset *asset, const rw_library *library) {
    bool is_mesh = rw_asset_kind_of(asset) == RW_ASSET_MESH;
    rw_motion motion = is_mesh ? RW_MOTION_STATIC : RW_MOTION_DYNAMIC;
    (void)add_piece(world, motion, rw_v3(0, 0, 0.1f), piece_of(asset), library);
    REQUIRE(add_piece(world, RW_MOTION_DYNAMIC, rw_v3(0, 0, 0.25f),
                      box_piece(rw_v3(0.1f, 0.1f, 0.1f)), NULL));
    rw_action_def route = {.kind = RW_NAVIGATE_TO,
                           .target.pose.position = {0, 0.7f, 0},
                           .speed = 1,
                           .turn_rate = 2,
                           .arrived_at = 0.1f,
                           .sides = RW_BOTH_SIDES};
    uint32_t serial = 0;
    rw_error error;
    // Planning takes ten times as long as all the rest.
    REQUIRE(rw_asset_digest(asset) % 64 != 1 ||
            rw_driver_start(&world->drivers[0], &route, &serial, &error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rw_error error;
    rw_asset *asset = rw_asset_create(data, size, &error);
    if (asset == NULL) {
        return 0;
    }
    rw_library library = {0};
    REQUIRE(rw_library_add(&library, asset, &error));
    bool is_avatar = rw_asset_kind_of(asset) == RW_ASSET_BUNDLE;
    rw_world *world = peopled_floor(is_avatar ? &library : NULL);
    if (!is_avatar) {
        furnish(world, asset, &library);
    }
    for (int i = 0; i < world->crowd.count; i++) {
        rw_control *control = world->crowd.items[i]->control;
        control->velocity.forward = 1.0f;
        control->limb_modes[RW_LIMB_LEFT_HAND] = RW_LIMB_TARGET;
        control->limb_targets[RW_LIMB_LEFT_HAND].position = rw_v3(0.6f, 0.2f, 0.4f);
    }
    exercise(world, 3);
    rw_world_destroy(world);
    rw_library_free(&library);
    rw_asset_release(asset);
    return 0;
}
