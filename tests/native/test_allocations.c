// Once a world has settled, stepping it, acting in it and drawing it take nothing from the heap.
// Every allocation in the process is counted, Bullet's and the C++ library's too.
#include "world/easel.h"
#include "worlds.h"

enum {
    SIDE = 48,
    PIXELS = SIDE * SIDE,
    LAP = 630
};

static volatile long allocations;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
#ifdef __SANITIZE_ADDRESS__
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));

static void count(const volatile void *block, size_t size) {
    allocations++;
}

static void ignore(const volatile void *block) {}

static void start_counting(void) {
    REQUIRE(__sanitizer_install_malloc_and_free_hooks(count, ignore) != 0);
}
#else
// A program's own definitions replace the C library's, also for the libraries that it loads.
#define REPLACES __attribute__((visibility("default")))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

REPLACES void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

REPLACES void *calloc(size_t count, size_t size) {
    allocations++;
    return __libc_calloc(count, size);
}

REPLACES void *realloc(void *block, size_t size) {
    allocations++;
    return __libc_realloc(block, size);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size) {
    allocations++;
    return __libc_memalign(alignment, size);
}

static void start_counting(void) {}
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

// The solver keeps the room that its largest island has needed, and this is larger than any later.
static void drop_a_pile(rw_world *world) {
    const rw_vec3 middle = {0};
    for (int i = 0; i < 12; i++) {
        rw_shape shape =
            i % 3 == 2 ? rw_sphere(middle, 0.1f) : rw_box(middle, rw_v3(0.2f, 0.2f, 0.1f));
        add_body(world, RW_MOTION_DYNAMIC, rw_v3(-6, 0.005f * (float)i, 0.1f + 0.22f * (float)i),
                 shape);
    }
}

// The chair circles with its hands out, and the walker is given an action whenever it has none.
static void take_a_lap(rw_world *world, rw_easel *easel) {
    static uint8_t rgb[3 * PIXELS];
    static float depth[PIXELS];
    static rw_id ids[PIXELS];
    const rw_action_def actions[] = {
        {.kind = RW_MOVE_BY, .amount = 0.5f, .speed = 1, .arrived_at = 0.1f},
        {.kind = RW_REACH_FOR,
         .target.pose.position = {0.6f, 0.2f, 0.7f},
         .relative = 1,
         .sides = 1,
         .duration = 0.5f,
         .arrived_at = 0.05f,
         .max_distance = 2},
        {.kind = RW_TURN_BY, .amount = 2, .turn_rate = 2, .aligned_at = 0.1f}};
    const rw_camera camera = {
        0, -1, {{{0, 0, 9}, {1, 0, 0, 0}}, SIDE, SIDE, 1.5f, 0.1f, 20.0f}, .cutaway = INFINITY};
    rw_control *control = world->crowd.items[0]->control;
    rw_driver *walker = &world->drivers[1];
    rw_error error;
    int started = 0;
    for (int step = 0; step < LAP; step++) {
        control->velocity = (rw_planar){0.8f, 0, 0.5f};
        control->limb_modes[RW_LIMB_LEFT_HAND] = RW_LIMB_TARGET;
        control->limb_targets[RW_LIMB_LEFT_HAND].position =
            rw_v3(0.4f + 0.2f * sinf(0.03f * (float)step), 0.25f, 0.9f);
        uint32_t serial = 0;
        if (rw_driver_busy(walker) == 0) {
            REQUIRE(rw_driver_start(walker, &actions[started++ % 3], &serial, &error));
            REQUIRE(rw_driver_outcome(walker, serial)->status == RW_ONGOING);
        }
        REQUIRE(rw_world_step(world, &error));
        rw_view view;
        REQUIRE(rw_camera_view(world, &camera, &view, &error));
        REQUIRE(step % 10 != 0 || rw_easel_draw(easel, world, &camera, &view, rw_simd_best(),
                                                (rw_frame){rgb, depth, .ids = ids}, &error));
    }
    REQUIRE(started > 3 && ids[PIXELS / 2 + SIDE / 2] != 0);
}

// Planning allocates, but following the plan does not.
static void follow_a_route(rw_world *world) {
    rw_error error;
    const rw_action_def route = {.kind = RW_NAVIGATE_TO,
                                 .target.pose.position = {-9, 0.5f, 0},
                                 .speed = 1,
                                 .turn_rate = 2,
                                 .arrived_at = 0.1f,
                                 .sides = RW_BOTH_SIDES,
                                 .yields = 1};
    world->crowd.items[0]->control->velocity = (rw_planar){0};
    for (int i = 0; i < 300; i++) {
        REQUIRE(rw_world_step(world, &error));
    }
    uint32_t serial = 0;
    REQUIRE(rw_driver_start(&world->drivers[1], &route, &serial, &error));
    long before = allocations;
    while (rw_driver_busy(&world->drivers[1]) != 0) {
        REQUIRE(rw_world_step(world, &error));
    }
    REQUIRE(rw_driver_outcome(&world->drivers[1], serial)->status == RW_SUCCESS);
    REQUIRE(allocations == before);
}

int main(void) {
    start_counting();
    rw_world *world = empty_world();
    add_box(world, RW_MOTION_STATIC, rw_v3(0, 0, -0.1f), rw_v3(50, 50, 0.1f));
    add_person(world, true, rw_v3(0, -1.6f, 0));
    add_person(world, false, rw_v3(5, 0, 0));
    const rw_body *crate =
        add_box(world, RW_MOTION_DYNAMIC, rw_v3(-1.6f, 0, 0.1f), rw_v3(0.1f, 0.1f, 0.1f));
    drop_a_pile(world);
    rw_easel easel = {0};

    long before = allocations;
    take_a_lap(world, &easel);
    REQUIRE(allocations > before); // so they are being counted
    REQUIRE(rw_collider_asleep(crate->collider));

    // In this lap the chair comes to the crate, wakes it and pushes it.
    before = allocations;
    take_a_lap(world, &easel);
    REQUIRE(allocations == before);
    REQUIRE(rw_distance(rw_collider_pose(crate->collider).position, rw_v3(-1.6f, 0, 0.1f)) > 0.2f);

    follow_a_route(world);

    rw_easel_free(&easel);
    rw_world_destroy(world);
    return 0;
}
