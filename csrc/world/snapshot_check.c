// Whether a block is of a given world, and agrees with itself. A restore relies on all of this.
#include <string.h>

#include "scene/contents.h"
#include "scene/joints.h"
#include "world/snapshot.h"

#define DIFFERENT "the snapshot is of a different world: "
#define REMEDY "; to go back past adding or removing things, keep a clone"

// Stands for the next of a list that has ended.
static const rw_identity nothing = {.id = INT32_MAX};

static bool check_identity(const rw_world *world, rw_identity own, rw_identity stored,
                           rw_error *error) {
    char label[RW_LABEL_SIZE];
    if (stored.id < own.id) {
        return RW_FAIL(error, RW_ERROR_STATE, DIFFERENT "it has id %d, which this one lacks" REMEDY,
                       stored.id);
    }
    if (own.id < stored.id) {
        return RW_FAIL(error, RW_ERROR_STATE, DIFFERENT "it lacks this one's %s" REMEDY,
                       rw_scene_label(&world->scene, own.id, label));
    }
    uint64_t fingerprint = rw_wide_value(stored.fingerprint);
    return fingerprint == 0 || fingerprint == rw_wide_value(own.fingerprint) ||
           RW_FAIL(error, RW_ERROR_STATE,
                   DIFFERENT "its %s has another shape, size, mass, material or name",
                   rw_scene_label(&world->scene, own.id, label));
}

static bool check_bodies(const rw_world *world, const rw_block *block, rw_error *error) {
    const rw_body_record *records = block->records[RW_TABLE_BODIES];
    rw_body *const *bodies = world->scene.bodies;
    size_t stored = block->counts[RW_TABLE_BODIES], own = (size_t)world->scene.body_count;
    for (size_t i = 0; i < stored || i < own; i++) {
        if (!check_identity(world, i < own ? RW_IDENTITY_OF(bodies[i]) : nothing,
                            i < stored ? records[i].identity : nothing, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < own; i++) {
        if (records[i].collider.awake && bodies[i]->motion == RW_MOTION_STATIC) {
            return rw_fail_inconsistent(error, "a static body is moving");
        }
    }
    return true;
}

static bool is_same_joint(const rw_joint *own, const rw_joint *stored) {
    return own != NULL && stored != NULL
               // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
               ? memcmp(&own->def, &stored->def, sizeof own->def) == 0
               : own == stored;
}

static bool is_joint_sound(const rw_joint *joint) {
    rw_error ignored;
    return rw_check_joint_settings(joint->def.kind, joint->settings, &ignored) &&
           joint->position >= joint->settings.low && joint->position <= joint->settings.high;
}

static bool check_joints(const rw_scene *scene, const rw_block *block, rw_error *error) {
    const rw_joint_record *records = block->records[RW_TABLE_JOINTS];
    size_t next = 0, count = block->counts[RW_TABLE_JOINTS];
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        const rw_joint *stored =
            next < count && records[next].body == body->id ? &records[next++].joint : NULL;
        char label[RW_LABEL_SIZE];
        if (!is_same_joint(rw_joint_of(body), stored)) {
            return RW_FAIL(error, RW_ERROR_STATE, DIFFERENT "its %s is jointed otherwise" REMEDY,
                           rw_scene_label(scene, body->id, label));
        }
        if (stored != NULL && !is_joint_sound(stored)) {
            return rw_fail_inconsistent(error, "a joint's limits or friction are impossible");
        }
    }
    return next == count || rw_fail_inconsistent(error, "a joint has no body");
}

static bool check_replicants(const rw_world *world, const rw_block *block, rw_error *error) {
    const rw_replicant_record *records = block->records[RW_TABLE_REPLICANTS];
    size_t stored = block->counts[RW_TABLE_REPLICANTS], own = (size_t)world->crowd.count;
    for (size_t i = 0; i < stored || i < own; i++) {
        if (!check_identity(world, i < own ? RW_IDENTITY_OF(world->crowd.items[i]) : nothing,
                            i < stored ? records[i].identity : nothing, error)) {
            return false;
        }
    }
    return true;
}

static bool check_world(const rw_world *world, const rw_block *block, rw_error *error) {
    const rw_world_record *record = block->records[RW_TABLE_WORLD];
    const rw_scene *scene = &world->scene;
    const rw_crowd *crowd = &world->crowd;
    if (record->dt != scene->dt) {
        return RW_FAIL(error, RW_ERROR_STATE, DIFFERENT "its dt is %g s, and this one's %g s",
                       record->dt, scene->dt);
    }
    if (!check_bodies(world, block, error) || !check_replicants(world, block, error) ||
        !check_joints(scene, block, error)) {
        return false;
    }
    bool fresh =
        (scene->body_count == 0 || scene->bodies[scene->body_count - 1]->id < record->next_id) &&
        (crowd->count == 0 || crowd->items[crowd->count - 1]->id < record->next_id);
    return (fresh && rw_wide_value(record->step_count) < INT64_MAX / 2) ||
           rw_fail_inconsistent(error, "its next id or its time is impossible");
}

static int hands_holding(const rw_block *block, rw_id id) {
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    int count = 0;
    for (size_t i = 0; i < block->counts[RW_TABLE_REPLICANTS]; i++) {
        count +=
            (replicants[i].grips[RW_LEFT].load == id) + (replicants[i].grips[RW_RIGHT].load == id);
    }
    return count;
}

// It must be dynamic and on no joint, and in just one hand or container.
static bool is_held_once(const rw_world *world, const rw_block *block, rw_id id) {
    const rw_carried_record *carried = block->records[RW_TABLE_CARRIED];
    const rw_body *body = rw_scene_find(&world->scene, id);
    int count = hands_holding(block, id);
    for (size_t i = 0; i < block->counts[RW_TABLE_CARRIED]; i++) {
        count += carried[i].id == id;
    }
    return count == 1 && body != NULL && body->motion == RW_MOTION_DYNAMIC &&
           rw_joint_of(body) == NULL;
}

static bool are_loads_sound(const rw_world *world, const rw_block *block) {
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    const rw_carried_record *carried = block->records[RW_TABLE_CARRIED];
    size_t next = 0, count = block->counts[RW_TABLE_CARRIED];
    for (int hand = 0; hand < RW_SIDE_COUNT * world->crowd.count; hand++) {
        rw_id load = replicants[hand / RW_SIDE_COUNT].grips[hand % RW_SIDE_COUNT].load;
        if (load == 0) {
            continue;
        }
        if (!is_held_once(world, block, load)) {
            return false;
        }
        for (int inside = 0; next < count && carried[next].container == load; inside++, next++) {
            if (inside == RW_MAX_CONTENTS || !is_held_once(world, block, carried[next].id)) {
                return false;
            }
        }
    }
    return next == count;
}

static bool has_clip(const rw_block *block, int32_t id) {
    const rw_clip_record *clips = block->records[RW_TABLE_CLIPS];
    bool found = false;
    for (size_t i = 0; i < block->counts[RW_TABLE_CLIPS] && !found; i++) {
        found = clips[i].id == id;
    }
    return found;
}

static bool do_clips_add_up(const rw_block *block) {
    const rw_clip_record *clips = block->records[RW_TABLE_CLIPS];
    size_t size = 0;
    for (size_t i = 0; i < block->counts[RW_TABLE_CLIPS]; i++) {
        size += (size_t)clips[i].size;
    }
    return size == block->counts[RW_TABLE_CLIP_BYTES];
}

static bool are_actions_sound(const rw_block *block) {
    const rw_action *actions = block->records[RW_TABLE_ACTIONS];
    for (size_t i = 0; i < block->counts[RW_TABLE_ACTIONS]; i++) {
        const rw_action *action = &actions[i];
        if (rw_action_is_running(action) &&
            (!rw_action_is_sound(action) ||
             (action->def.kind == RW_ANIMATE && !has_clip(block, action->def.clip)))) {
            return false;
        }
    }
    return true;
}

static bool are_drivers_sound(const rw_world *world, const rw_block *block) {
    const rw_driver_record *drivers = block->records[RW_TABLE_DRIVERS];
    if (block->counts[RW_TABLE_DRIVERS] != (size_t)world->crowd.count) {
        return false;
    }
    size_t excluded = 0, actions = 0, outcomes = 0;
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_control *command = &drivers[i].command;
        rw_error ignored;
        if ((command->clip != 0 && !has_clip(block, command->clip)) ||
            !rw_control_check(command, rw_has_wheels(world->crowd.items[i]), INT32_MAX, &ignored)) {
            return false;
        }
        excluded += (size_t)drivers[i].excluded_count;
        actions += (size_t)drivers[i].action_count;
        outcomes += (size_t)drivers[i].outcome_count;
    }
    return excluded == block->counts[RW_TABLE_EXCLUDED] &&
           actions == block->counts[RW_TABLE_ACTIONS] &&
           outcomes == block->counts[RW_TABLE_OUTCOMES];
}

bool rw_world_check_block(const rw_world *world, const rw_block *block, rw_error *error) {
    return check_world(world, block, error) &&
           (are_loads_sound(world, block) ||
            rw_fail_inconsistent(error, "something is held that cannot be")) &&
           (do_clips_add_up(block) || rw_fail_inconsistent(error, "its clips do not add up")) &&
           ((are_drivers_sound(world, block) && are_actions_sound(block)) ||
            rw_fail_inconsistent(error, "an action or a control record is impossible"));
}

bool rw_world_open_snapshot(const rw_world *world, const void *bytes, size_t size, rw_block *block,
                            rw_error *error) {
    return rw_block_open(block, bytes, size, world->layout, error) &&
           rw_world_check_block(world, block, error);
}
