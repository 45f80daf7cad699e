#include "world/world.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"
#include "base/threads.h"
#include "replicant/touch.h"
#include "world/journal.h"

rw_world *rw_world_create(rw_assets *assets, float dt, rw_error *error) {
    rw_world *world = calloc(1, sizeof *world);
    if (world == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    if (!rw_scene_init(&world->scene, dt, error)) {
        free(world);
        return NULL;
    }
    rw_assets_retain(assets);
    world->assets = assets;
    world->layout = rw_tables_digest();
    return world;
}

void rw_world_destroy(rw_world *world) {
    if (world == NULL) {
        return;
    }
    for (int i = 0; i < world->crowd.count; i++) {
        rw_driver_free(&world->drivers[i]);
        rw_replicant_destroy(world->crowd.items[i]);
    }
    rw_journal_end(world);
    free(world->drivers);
    free((void *)world->crowd.items);
    rw_scene_free(&world->scene);
    rw_assets_release(world->assets);
    free(world);
}

bool rw_world_check_control(const rw_replicant *replicant, const rw_control *control,
                            rw_error *error) {
    if (rw_replicant_check_control(replicant, control, error)) {
        return true;
    }
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);
    return RW_FAIL(error, RW_ERROR_INVALID, "in the control record of replicant %d, %.300s",
                   replicant->id, cause);
}

void rw_world_cancel_actions(rw_world *world) {
    for (int i = 0; i < world->crowd.count; i++) {
        rw_driver_cancel(&world->drivers[i], ~0U, RW_REPLACED_BY_CONTROL);
    }
}

bool rw_world_set_controls(rw_world *world, const rw_control *controls, rw_error *error) {
    // All end first, because a handover that ends writes to the other's record too.
    rw_world_cancel_actions(world);
    for (int i = 0; i < world->crowd.count; i++) {
        if (!rw_driver_take_over(&world->drivers[i], &controls[i], ~0U, error)) {
            return false;
        }
    }
    return true;
}

// The owner of a record can write to it at any time. The step works from a copy that it has
// checked, so nothing unchecked reaches the simulation.
static bool take_control(rw_replicant *replicant, rw_error *error) {
    replicant->pending = *replicant->control;
    return rw_world_check_control(replicant, &replicant->pending, error);
}

// Every record is checked before any driver runs, so that a step that is refused changes nothing.
static bool take_controls(rw_world *world, rw_error *error) {
    const rw_crowd *crowd = &world->crowd;
    bool acting = false;
    for (int i = 0; i < crowd->count; i++) {
        if (!take_control(crowd->items[i], error)) {
            return false;
        }
        acting = acting || rw_driver_busy(&world->drivers[i]) != 0;
    }
    for (int i = 0; i < crowd->count && acting; i++) {
        rw_driver_before_step(&world->drivers[i]);
    }
    for (int i = 0; i < crowd->count; i++) {
        if (acting && !take_control(crowd->items[i], error)) {
            return false;
        }
        crowd->items[i]->command = crowd->items[i]->pending;
    }
    return true;
}

void rw_world_prefetch(const rw_world *world) {
    for (int i = 0; i < world->crowd.count; i++) {
        rw_prefetch(&world->drivers[i], offsetof(rw_driver, actions));
        rw_replicant_prefetch(world->crowd.items[i]);
    }
    rw_physics_prefetch(world->scene.physics);
}

bool rw_world_check_health(const rw_world *world, rw_error *error) {
    if (world->health == RW_NOT_FINITE) {
        return RW_FAIL(error, RW_ERROR_FAILED,
                       "a position or velocity in this world stopped being finite in step %lld; "
                       "restore a snapshot to go on",
                       (long long)world->step_count + 1);
    }
    return world->health == RW_HEALTHY ||
           RW_FAIL(error, RW_ERROR_MEMORY,
                   "this world ran out of memory in an earlier step; restore a snapshot to go on");
}

// A bone that is not finite makes those after it so, so the last of each limb will do.
static bool is_finite(const rw_world *world) {
    float sum = 0.0f;
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        const rw_pose *bones = replicant->posture.bones;
        sum += replicant->base.position.x + replicant->base.position.z +
               replicant->base.rotation.w + bones[RW_BONE_HEAD].position.z;
        for (int side = 0; side < RW_SIDE_COUNT; side++) {
            sum += bones[rw_bone_of(side, RW_HAND)].position.z +
                   bones[rw_bone_of(side, RW_TOES)].position.z;
        }
    }
    return isfinite(sum) && rw_physics_is_finite(world->scene.physics);
}

static bool step(rw_world *world, rw_error *error) {
    const rw_crowd *crowd = &world->crowd;
    if (!rw_world_check_health(world, error) || !take_controls(world, error)) {
        return false;
    }
    for (int i = 0; i < crowd->count; i++) {
        rw_replicant_begin_step(crowd->items[i]);
    }
    if (!rw_physics_step(world->scene.physics, error)) {
        world->health = RW_EXHAUSTED;
        return false;
    }
    for (int i = 0; i < crowd->count; i++) {
        rw_replicant_end_step(crowd->items[i]);
    }
    if (!is_finite(world)) {
        world->health = RW_NOT_FINITE;
        return rw_world_check_health(world, error);
    }
    for (int i = 0; i < crowd->count; i++) {
        rw_replicant_touches(crowd->items[i]);
        rw_driver_after_step(&world->drivers[i]);
    }
    if (!rw_scene_check_memory(&world->scene, error)) {
        world->health = RW_EXHAUSTED;
        return false;
    }
    world->step_count++;
    if (world->journal != NULL) {
        rw_journal_step(world);
    }
    return true;
}

bool rw_world_step(rw_world *world, rw_error *error) {
    unsigned mode = rw_use_standard_floats();
    bool stepped = step(world, error);
    rw_put_back_floats(mode);
    return stepped;
}

rw_body *rw_world_body(const rw_world *world, rw_id id, rw_error *error) {
    rw_body *body = rw_scene_find(&world->scene, id);
    if (body == NULL && rw_crowd_find(&world->crowd, id) >= 0) {
        rw_error_set(error, RW_ERROR_INVALID, "id %d is a replicant, not a body", id);
    } else if (body == NULL) {
        rw_scene_fail_missing(&world->scene, id, error);
    }
    return body;
}

rw_driver *rw_world_driver(const rw_world *world, rw_id id, rw_error *error) {
    int place = rw_crowd_find(&world->crowd, id);
    if (place >= 0) {
        return &world->drivers[place];
    }
    if (rw_scene_find(&world->scene, id) != NULL) {
        rw_error_set(error, RW_ERROR_INVALID, "id %d is a body, not a replicant", id);
    } else {
        rw_scene_fail_missing(&world->scene, id, error);
    }
    return NULL;
}

struct rw_operator *rw_world_operator(rw_driver *driver, rw_error *error) {
    if (driver->operator_slot == NULL) {
        driver->operator_slot = calloc(1, rw_operator_layout.size);
    }
    if (driver->operator_slot == NULL) {
        rw_fail_memory(error);
    }
    return driver->operator_slot;
}
