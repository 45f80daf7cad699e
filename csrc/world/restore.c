// Setting a world's state from a block that has been checked. All that can fail is done first.
#include <string.h>

#include "scene/contents.h"
#include "world/journal.h"
#include "world/snapshot.h"

static bool add_clips(rw_scene *scene, const rw_block *block, rw_error *error) {
    const rw_clip_record *clips = block->records[RW_TABLE_CLIPS];
    const unsigned char *bytes = block->records[RW_TABLE_CLIP_BYTES];
    for (size_t i = 0; i < block->counts[RW_TABLE_CLIPS]; bytes += clips[i++].size) {
        uint64_t digest = rw_wide_value(clips[i].digest);
        if (rw_scene_find_clip(scene, digest) != 0) {
            continue;
        }
        int id = rw_scene_add_clip(scene, bytes, (size_t)clips[i].size, error);
        if (id == 0 && error->kind == RW_ERROR_MEMORY) {
            return false;
        }
        if (id == 0 || rw_clip_digest(scene->clips[id - 1]) != digest) {
            return rw_fail_inconsistent(error, "a clip is not what it should be");
        }
    }
    return true;
}

// This world's id for one of the block's clips. Any other number is left as it is.
static int32_t own_clip(const rw_scene *scene, const rw_block *block, int32_t id) {
    const rw_clip_record *clips = block->records[RW_TABLE_CLIPS];
    for (size_t i = 0; i < block->counts[RW_TABLE_CLIPS] && id != 0; i++) {
        if (clips[i].id == id) {
            return rw_scene_find_clip(scene, rw_wide_value(clips[i].digest));
        }
    }
    return id;
}

// NULL if nobody was operating that replicant.
static const void *find_operator(const rw_block *block, rw_id replicant) {
    const unsigned char *record = block->records[RW_TABLE_OPERATORS];
    for (size_t i = 0; i < block->counts[RW_TABLE_OPERATORS];
         i++, record += rw_operator_layout.size) {
        if (*(const rw_id *)record == replicant) {
            return record;
        }
    }
    return NULL;
}

static bool make_room(rw_world *world, const rw_block *block, rw_error *error) {
    const rw_driver_record *drivers = block->records[RW_TABLE_DRIVERS];
    for (int i = 0; i < world->crowd.count; i++) {
        rw_driver *driver = &world->drivers[i];
        if (!rw_driver_reserve_rules(driver, drivers[i].excluded_count, error) ||
            (find_operator(block, driver->replicant->id) != NULL &&
             rw_world_operator(driver, error) == NULL)) {
            return false;
        }
    }
    return rw_physics_load_contacts(world->scene.physics, block->records[RW_TABLE_CONTACTS],
                                    block->counts[RW_TABLE_CONTACTS], error);
}

static void restore_loads(rw_world *world, const rw_block *block) {
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    const rw_carried_record *carried = block->records[RW_TABLE_CARRIED];
    for (int i = 0; i < world->crowd.count; i++) {
        for (int side = 0; side < RW_SIDE_COUNT; side++) {
            const rw_grip_record *grip = &replicants[i].grips[side];
            rw_body *load = grip->load != 0 ? rw_scene_find(&world->scene, grip->load) : NULL;
            world->crowd.items[i]->grips[side] =
                (rw_grip){load, grip->offset, grip->reach, grip->was_closed != 0};
            if (load != NULL) {
                load->holder = replicants[i].identity.id;
            }
        }
    }
    for (size_t i = block->counts[RW_TABLE_CARRIED]; i-- > 0;) {
        rw_put_in_list(rw_scene_find(&world->scene, carried[i].id),
                       rw_scene_find(&world->scene, carried[i].container), carried[i].packed);
    }
}

static void restore_bodies(rw_world *world, const rw_block *block) {
    const rw_body_record *records = block->records[RW_TABLE_BODIES];
    const rw_paint_record *paints = block->records[RW_TABLE_PAINTS];
    rw_scene *scene = &world->scene;
    for (int i = 0; i < scene->body_count; i++) {
        rw_body *body = scene->bodies[i];
        body->paint = (rw_paint){0};
        body->holder = 0;
        body->container = body->next_carried = NULL;
    }
    restore_loads(world, block);
    for (int i = 0; i < scene->body_count; i++) {
        rw_collider_load(scene->bodies[i]->collider, &records[i].collider,
                         scene->bodies[i]->holder);
    }
    for (size_t i = 0; i < block->counts[RW_TABLE_PAINTS]; i++) {
        rw_body *body = rw_scene_find(scene, paints[i].id);
        if (body != NULL) {
            body->paint = paints[i].paint;
        }
    }
}

static void restore_joints(const rw_scene *scene, const rw_block *block) {
    const rw_joint_record *records = block->records[RW_TABLE_JOINTS];
    for (size_t i = 0; i < block->counts[RW_TABLE_JOINTS]; i++) {
        rw_joint_load(rw_scene_find(scene, records[i].body)->collider, &records[i].joint);
    }
}

static void restore_replicant(rw_replicant *replicant, const rw_replicant_record *record) {
    replicant->base = record->base;
    replicant->heading = record->heading;
    replicant->velocity = record->velocity;
    replicant->chair = record->chair;
    replicant->gait = record->gait;
    replicant->poise = record->poise;
    replicant->posture = record->posture;
    rw_collider_load(replicant->hull, &record->hull, 0);
    rw_collider_load_rows(replicant->hull, &record->rows);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        replicant->handles[side] = record->handles[side];
        for (int bone = 0; bone < 3; bone++) {
            rw_collider_load(replicant->arm_colliders[side][bone], &record->arms[side][bone], 0);
        }
    }
    rw_replicant_refresh(replicant);
}

// Where the next driver's records are.
typedef struct driver_cursor {
    const rw_id *excluded;
    const rw_action *actions;
    const rw_outcome *outcomes;
} driver_cursor;

static void restore_rules(rw_rules *rules, const rw_driver_record *record, driver_cursor *next) {
    *rules = (rw_rules){record->objects != 0,           record->avoid != 0, record->held != 0,
                        record->previous_was_same != 0, rules->excluded,    record->excluded_count};
    for (int i = 0; i < record->excluded_count; i++) {
        rules->excluded[i] = *next->excluded++;
    }
}

static void restore_driver(rw_driver *driver, const rw_driver_record *record, const rw_block *block,
                           driver_cursor *next) {
    rw_replicant *replicant = driver->replicant;
    *replicant->control = record->control;
    replicant->command = record->command;
    replicant->control->clip = own_clip(replicant->scene, block, record->control.clip);
    replicant->command.clip = own_clip(replicant->scene, block, record->command.clip);
    restore_rules(&driver->rules, record, next);
    driver->ledger = record->ledger;
    driver->is_idle = false;
    for (int slot = 0; slot < RW_ACTION_SLOTS; slot++) {
        rw_action *action = &driver->actions[slot];
        if (slot < record->action_count) {
            *action = *next->actions++;
            action->def.clip = own_clip(replicant->scene, block, action->def.clip);
        } else if (action->outcome.serial != 0) {
            memset(action, 0, sizeof *action);
        }
    }
    for (int i = 0; i < RW_RETIRED_OUTCOMES; i++) {
        driver->retired[i] = i < record->outcome_count ? *next->outcomes++ : (rw_outcome){0};
    }
}

static void restore_operator(rw_driver *driver, const rw_block *block) {
    const void *record = find_operator(block, driver->replicant->id);
    if (record != NULL) {
        memcpy(driver->operator_slot, record, rw_operator_layout.size);
    } else if (driver->operator_slot != NULL) {
        memset(driver->operator_slot, 0, rw_operator_layout.size);
    }
}

bool rw_world_restore(rw_world *world, const rw_block *block, rw_error *error) {
    int clip_count = world->scene.clip_count;
    if (!add_clips(&world->scene, block, error) || !make_room(world, block, error)) {
        rw_scene_truncate_clips(&world->scene, clip_count);
        return false;
    }
    const rw_world_record *record = block->records[RW_TABLE_WORLD];
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    const rw_driver_record *drivers = block->records[RW_TABLE_DRIVERS];
    driver_cursor next = {block->records[RW_TABLE_EXCLUDED], block->records[RW_TABLE_ACTIONS],
                          block->records[RW_TABLE_OUTCOMES]};
    world->step_count = (int64_t)rw_wide_value(record->step_count);
    world->scene.next_id = record->next_id;
    world->health = RW_HEALTHY;
    restore_bodies(world, block);
    restore_joints(&world->scene, block);
    for (int i = 0; i < world->crowd.count; i++) {
        restore_replicant(world->crowd.items[i], &replicants[i]);
        restore_driver(&world->drivers[i], &drivers[i], block, &next);
        restore_operator(&world->drivers[i], block);
    }
    if (world->journal != NULL) {
        rw_journal_restore(world, world->scene.clip_count != clip_count);
    }
    return true;
}
