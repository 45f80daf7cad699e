// Writing a world's state.
#include "world/snapshot.h"

#include <string.h>

#include "world/stored_assets.h"

static void write_bodies(const rw_scene *scene, rw_block_writer *writer) {
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        rw_body_record record = {RW_IDENTITY_OF(body), rw_collider_save(body->collider)};
        rw_block_add(writer, RW_TABLE_BODIES, &record, 1);
    }
}

static void write_joints(const rw_scene *scene, rw_block_writer *writer) {
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        const rw_joint *joint =
            body->motion == RW_MOTION_DYNAMIC ? rw_collider_joint(body->collider) : NULL;
        if (joint != NULL) {
            rw_block_add(writer, RW_TABLE_JOINTS, &(rw_joint_record){body->id, *joint}, 1);
        }
    }
}

void rw_visit_carried(const rw_crowd *crowd, rw_carried_visitor *visit, void *context) {
    for (int hand = 0; hand < RW_SIDE_COUNT * crowd->count; hand++) {
        const rw_body *load = crowd->items[hand / RW_SIDE_COUNT]->grips[hand % RW_SIDE_COUNT].load;
        for (const rw_body *body = load != NULL ? load->next_carried : NULL; body != NULL;
             body = body->next_carried) {
            visit(context, &(rw_carried_record){body->id, load->id, body->packed});
        }
    }
}

static void write_carried(void *writer, const rw_carried_record *record) {
    rw_block_add(writer, RW_TABLE_CARRIED, record, 1);
}

static void write_replicant(const rw_replicant *replicant, rw_block_writer *writer) {
    rw_replicant_record record = {.identity = RW_IDENTITY_OF(replicant),
                                  .base = replicant->base,
                                  .heading = replicant->heading,
                                  .velocity = replicant->velocity,
                                  .chair = replicant->chair,
                                  .gait = replicant->gait,
                                  .poise = replicant->poise,
                                  .posture = replicant->posture,
                                  .hull = rw_collider_save(replicant->hull),
                                  .rows = rw_collider_save_rows(replicant->hull)};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_grip *grip = &replicant->grips[side];
        record.grips[side] = (rw_grip_record){grip->load != NULL ? grip->load->id : 0, grip->offset,
                                              grip->reach, grip->was_closed};
        record.handles[side] = replicant->handles[side];
        for (int bone = 0; bone < 3; bone++) {
            record.arms[side][bone] = rw_collider_save(replicant->arm_colliders[side][bone]);
        }
    }
    rw_block_add(writer, RW_TABLE_REPLICANTS, &record, 1);
}

static void write_contact(void *writer, const rw_contact_state *contact) {
    rw_block_add(writer, RW_TABLE_CONTACTS, contact, 1);
}

static void write_simulation(const rw_world *world, rw_block_writer *writer) {
    const rw_crowd *crowd = &world->crowd;
    rw_world_record record = {world->scene.dt, rw_wide_from((uint64_t)world->step_count),
                              world->scene.next_id};
    rw_block_add(writer, RW_TABLE_WORLD, &record, 1);
    write_bodies(&world->scene, writer);
    write_joints(&world->scene, writer);
    rw_visit_carried(crowd, write_carried, writer);
    for (int i = 0; i < crowd->count; i++) {
        write_replicant(crowd->items[i], writer);
    }
    rw_physics_save_contacts(world->scene.physics, write_contact, writer);
}

uint64_t rw_world_hash(const rw_world *world) {
    rw_block_writer writer = {0};
    write_simulation(world, &writer);
    return writer.digest;
}

static void write_paints(const rw_scene *scene, rw_block_writer *writer) {
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        if (body->paint.applied) {
            rw_block_add(writer, RW_TABLE_PAINTS, &(rw_paint_record){body->id, body->paint}, 1);
        }
    }
}

static int count_actions(const rw_driver *driver) {
    int count = RW_ACTION_SLOTS;
    while (count > 0 && driver->actions[count - 1].outcome.serial == 0) {
        count--;
    }
    return count;
}

static int count_outcomes(const rw_driver *driver) {
    uint32_t count = driver->ledger.retired_count;
    return count < RW_RETIRED_OUTCOMES ? (int)count : RW_RETIRED_OUTCOMES;
}

static void write_drivers(const rw_driver *drivers, int count, rw_block_writer *writer) {
    for (const rw_driver *driver = drivers; driver != drivers + count; driver++) {
        const rw_rules *rules = &driver->rules;
        rw_driver_record record = {.control = *driver->replicant->control,
                                   .command = driver->replicant->command,
                                   .objects = rules->objects,
                                   .avoid = rules->avoid,
                                   .held = rules->held,
                                   .previous_was_same = rules->previous_was_same,
                                   .ledger = driver->ledger,
                                   .excluded_count = rules->excluded_count,
                                   .action_count = count_actions(driver),
                                   .outcome_count = count_outcomes(driver)};
        rw_block_add(writer, RW_TABLE_DRIVERS, &record, 1);
    }
    for (int i = 0; i < count; i++) {
        const rw_rules *rules = &drivers[i].rules;
        rw_block_add(writer, RW_TABLE_EXCLUDED, rules->excluded, (size_t)rules->excluded_count);
    }
    for (int i = 0; i < count; i++) {
        rw_block_add(writer, RW_TABLE_ACTIONS, drivers[i].actions,
                     (size_t)count_actions(&drivers[i]));
    }
    for (int i = 0; i < count; i++) {
        rw_block_add(writer, RW_TABLE_OUTCOMES, drivers[i].retired,
                     (size_t)count_outcomes(&drivers[i]));
    }
    for (int i = 0; i < count; i++) {
        const void *slot = drivers[i].operator_slot;
        if (slot != NULL && *(const rw_id *)slot != 0) {
            rw_block_add(writer, RW_TABLE_OPERATORS, slot, 1);
        }
    }
}

// An animation that collided still decides whether the same may be tried again.
static bool is_clip_in_use(const rw_world *world, int clip) {
    bool used = false;
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        used = used || replicant->control->clip == clip || replicant->command.clip == clip;
        for (int slot = 0; slot < RW_ACTION_SLOTS; slot++) {
            const rw_action *action = &world->drivers[i].actions[slot];
            used = used || (action->def.clip == clip &&
                            (rw_action_is_running(action) || action->culprit != 0));
        }
    }
    return used;
}

// Writes their records, or else their bytes.
static void write_clips(const rw_world *world, bool all, rw_table table, rw_block_writer *writer) {
    for (int id = 1; id <= world->scene.clip_count; id++) {
        const rw_clip *clip = world->scene.clips[id - 1];
        size_t size = 0;
        const void *bytes = rw_clip_block(clip, &size);
        rw_clip_record record = {id, (int32_t)size, rw_wide_from(rw_clip_digest(clip))};
        if (all || is_clip_in_use(world, id)) {
            bool listing = table == RW_TABLE_CLIPS;
            rw_block_add(writer, table, listing ? &record : bytes, listing ? 1 : size);
        }
    }
}

static void write_text(const char *text, rw_block_writer *writer) {
    rw_block_add(writer, RW_TABLE_TEXT, text, strlen(text) + 1);
}

static void write_body_models(const rw_scene *scene, rw_block_writer *writer) {
    for (int i = 0; i < scene->body_count; i++) {
        rw_body_model model = rw_model_of(scene->bodies[i]);
        rw_block_add(writer, RW_TABLE_BODY_MODELS, &model, 1);
    }
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        rw_block_add(writer, RW_TABLE_PIECES, body->pieces, (size_t)body->piece_count);
    }
}

static void write_other_models(const rw_scene *scene, const rw_crowd *crowd,
                               rw_block_writer *writer) {
    for (int i = 0; i < crowd->count; i++) {
        rw_block_add(writer, RW_TABLE_REPLICANT_MODELS, &crowd->items[i]->physique.def, 1);
    }
    for (int i = 0; i < scene->body_count; i++) {
        write_text(scene->bodies[i]->name, writer);
        write_text(scene->bodies[i]->category, writer);
    }
    for (int i = 0; i < crowd->count; i++) {
        write_text(crowd->items[i]->name, writer);
    }
}

typedef enum extent {
    SNAPSHOT,
    WORLD_WITHOUT_ASSETS,
    WORLD
} extent;

static bool write_block(const rw_world *world, extent wanted, rw_buffer *buffer, rw_error *error) {
    bool whole = wanted != SNAPSHOT;
    if (!rw_world_check_health(world, error)) {
        return false;
    }
    rw_block_writer writer = rw_block_begin(buffer, world->layout);
    write_simulation(world, &writer);
    write_paints(&world->scene, &writer);
    if (world->crowd.count > 0) {
        write_drivers(world->drivers, world->crowd.count, &writer);
    }
    write_clips(world, whole, RW_TABLE_CLIPS, &writer);
    write_clips(world, whole, RW_TABLE_CLIP_BYTES, &writer);
    if (whole) {
        write_body_models(&world->scene, &writer);
        if (wanted == WORLD && !rw_write_assets(world, &writer, error)) {
            return false;
        }
        write_other_models(&world->scene, &world->crowd, &writer);
    }
    return rw_block_end(&writer, error);
}

bool rw_world_snapshot(const rw_world *world, rw_buffer *buffer, rw_error *error) {
    return write_block(world, SNAPSHOT, buffer, error);
}

bool rw_world_store(const rw_world *world, rw_buffer *buffer, rw_error *error) {
    return write_block(world, WORLD, buffer, error);
}

bool rw_world_store_without_assets(const rw_world *world, rw_buffer *buffer, rw_error *error) {
    return write_block(world, WORLD_WITHOUT_ASSETS, buffer, error);
}
