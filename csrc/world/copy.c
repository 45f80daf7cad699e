// Making a world like another, or like a stored one: its things are made anew, then restored.
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "world/edit.h"
#include "world/snapshot.h"
#include "world/stored_assets.h"

// Making it near its place keeps the tree of boxes good, and spares most bodies a move.
static bool add_body(rw_world *world, const rw_body_record *record, rw_body_model model,
                     const rw_piece *pieces, const rw_library *library, const char *name,
                     const char *category, rw_error *error) {
    rw_pose pose = record->collider.pose;
    rw_vec3 furthest = rw_v3(RW_MAX_COORDINATE, RW_MAX_COORDINATE, RW_MAX_COORDINATE);
    pose.position = rw_max_each(rw_min_each(pose.position, furthest), rw_negate(furthest));
    rw_body_def def = {model.motion, pose, model.mass, model.material, true, model.inertial};
    world->scene.next_id = record->identity.id;
    return rw_scene_add(&world->scene, &def, pieces, model.piece_count, library, name, category,
                        error) != NULL;
}

static bool add_replicant(rw_world *world, rw_id id, const rw_physique_def *physique,
                          const char *name, const rw_library *library, rw_error *error) {
    world->scene.next_id = id;
    return rw_world_add_replicant(
        world, &(rw_replicant_def){.physique = *physique, .anywhere = true}, name, library, error);
}

// The restore that follows gives them their positions.
static bool add_joints(rw_world *world, const rw_block *block, rw_error *error) {
    const rw_joint_record *records = block->records[RW_TABLE_JOINTS];
    for (size_t i = 0; i < block->counts[RW_TABLE_JOINTS]; i++) {
        rw_body *body = rw_scene_find(&world->scene, records[i].body);
        const rw_joint *joint = &records[i].joint;
        if (body == NULL) {
            return rw_fail_inconsistent(error, "a joint has no body");
        }
        if (!rw_scene_join(&world->scene, body, joint->def, joint->settings,
                           rw_clamp(0.0f, joint->settings.low, joint->settings.high), error)) {
            return false;
        }
    }
    return true;
}

static bool copy_things(rw_world *world, const rw_world *original, const rw_block *block,
                        rw_error *error) {
    const rw_body_record *records = block->records[RW_TABLE_BODIES];
    bool whole = true;
    for (int i = 0; i < original->crowd.count && whole; i++) {
        const rw_replicant *replicant = original->crowd.items[i];
        rw_library avatar = rw_physique_assets(&replicant->physique);
        whole = add_replicant(world, replicant->id, &replicant->physique.def, replicant->name,
                              &avatar, error);
    }
    for (int i = 0; i < original->scene.body_count && whole; i++) {
        const rw_body *body = original->scene.bodies[i];
        whole = add_body(world, &records[i], rw_model_of(body), body->pieces, &body->assets,
                         body->name, body->category, error);
    }
    for (int i = 0; i < original->scene.clip_count && whole; i++) {
        whole = rw_scene_share_clip(&world->scene, original->scene.clips[i], error) != 0;
    }
    return whole && add_joints(world, block, error);
}

rw_world *rw_world_clone(const rw_world *original, rw_error *error) {
    rw_buffer snapshot = {0};
    rw_block block;
    rw_world *world = rw_world_create(original->assets, original->scene.dt, error);
    if (world != NULL &&
        !(rw_world_snapshot(original, &snapshot, error) &&
          rw_block_open(&block, snapshot.bytes, snapshot.size, world->layout, error) &&
          copy_things(world, original, &block, error) && rw_world_restore(world, &block, error))) {
        rw_world_destroy(world);
        world = NULL;
    }
    free(snapshot.bytes);
    return world;
}

static const char *take_text(const char **next) {
    const char *text = *next;
    *next += strlen(text) + 1;
    return text;
}

static bool do_models_add_up(const rw_block *block) {
    const rw_body_model *models = block->records[RW_TABLE_BODY_MODELS];
    const char *text = block->records[RW_TABLE_TEXT];
    size_t bodies = block->counts[RW_TABLE_BODIES], replicants = block->counts[RW_TABLE_REPLICANTS];
    size_t pieces = 0, texts = 0;
    for (size_t i = 0; i < block->counts[RW_TABLE_BODY_MODELS]; i++) {
        pieces += (size_t)models[i].piece_count;
    }
    for (size_t i = 0; i < block->counts[RW_TABLE_TEXT]; i++) {
        texts += text[i] == '\0';
    }
    return block->counts[RW_TABLE_BODY_MODELS] == bodies &&
           block->counts[RW_TABLE_PIECES] == pieces &&
           block->counts[RW_TABLE_REPLICANT_MODELS] == replicants &&
           texts == 2 * bodies + replicants;
}

// Each kind is in order, and no id is of both.
static bool are_ids_in_order(const rw_block *block) {
    const rw_body_record *bodies = block->records[RW_TABLE_BODIES];
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    size_t body = 0, replicant = 0;
    for (rw_id last = 0, id = 0; id != INT32_MAX; last = id) {
        rw_id of_body =
            body < block->counts[RW_TABLE_BODIES] ? bodies[body].identity.id : INT32_MAX;
        rw_id of_replicant = replicant < block->counts[RW_TABLE_REPLICANTS]
                                 ? replicants[replicant].identity.id
                                 : INT32_MAX;
        id = of_body < of_replicant ? of_body : of_replicant;
        *(of_body < of_replicant ? &body : &replicant) += 1;
        if (id <= last) {
            return false;
        }
    }
    return true;
}

static bool make_things(rw_world *world, const rw_block *block, const rw_library *library,
                        rw_error *error) {
    const rw_body_record *bodies = block->records[RW_TABLE_BODIES];
    const rw_body_model *models = block->records[RW_TABLE_BODY_MODELS];
    const rw_piece *pieces = block->records[RW_TABLE_PIECES];
    const rw_replicant_record *replicants = block->records[RW_TABLE_REPLICANTS];
    const rw_physique_def *physiques = block->records[RW_TABLE_REPLICANT_MODELS];
    const char *text = block->records[RW_TABLE_TEXT];
    bool whole = true;
    for (size_t i = 0; i < block->counts[RW_TABLE_BODIES] && whole; i++) {
        const char *name = take_text(&text), *category = take_text(&text);
        whole = add_body(world, &bodies[i], models[i], pieces, library, name, category, error);
        pieces += models[i].piece_count;
    }
    for (size_t i = 0; i < block->counts[RW_TABLE_REPLICANTS] && whole; i++) {
        whole = add_replicant(world, replicants[i].identity.id, &physiques[i], take_text(&text),
                              library, error);
    }
    return whole && add_joints(world, block, error);
}

static rw_world *build(rw_assets *assets, const rw_block *block, rw_library *library,
                       rw_error *error) {
    const rw_world_record *record = block->records[RW_TABLE_WORLD];
    rw_world *world = rw_world_create(assets, record->dt, error);
    if (world != NULL &&
        !(rw_read_assets(block, library, error) && make_things(world, block, library, error) &&
          rw_world_check_block(world, block, error) && rw_world_restore(world, block, error))) {
        rw_world_destroy(world);
        return NULL;
    }
    return world;
}

rw_world *rw_world_load(rw_assets *assets, const void *bytes, size_t size, rw_library *library,
                        rw_error *error) {
    rw_block block;
    if (!rw_block_open(&block, bytes, size, rw_tables_digest(), error)) {
        return NULL;
    }
    if (!do_models_add_up(&block) || !are_ids_in_order(&block)) {
        rw_fail_inconsistent(error, "it does not say what each thing is made of");
        return NULL;
    }
    rw_world *world = build(assets, &block, library, error);
    if (world == NULL && error->kind == RW_ERROR_INVALID) {
        error->kind = RW_ERROR_STATE; // the value was not the caller's
    }
    return world;
}
