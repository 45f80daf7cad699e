#include "replicant/replicant.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/digest.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "replicant/gait.h"
#include "replicant/grip.h"
#include "replicant/handle.h"
#include "replicant/limbs.h"
#include "replicant/stops.h"
#include "replicant/travel.h"
#include "replicant/wheelchair.h"
#include "scene/contents.h"

// A replicant may be put this far into something; it is then eased out.
#define SPAWN_TOLERANCE 0.01f

typedef void collider_mover(rw_collider *collider, rw_pose pose);

static void halt(rw_collider *collider, rw_pose pose) {
    rw_collider_teleport(collider, pose);
    rw_collider_set_velocity(collider, (rw_twist){0});
}

// Beside a wall, an elbow may go to the other side of its arm in one step. That is a change of
// mind and not a blow, which at 50 m/s would send things over the wall.
static bool has_elbow_jumped(const rw_replicant *replicant, int side, const rw_pose arm[3]) {
    const float usual = 4.0f * replicant->scene->dt; // beyond what its shoulder and wrist explain
    rw_collider *const *colliders = replicant->arm_colliders[side];
    float elbow = rw_distance(rw_collider_pose(colliders[1]).position, arm[1].position);
    return elbow > usual &&
           elbow > usual + rw_distance(rw_collider_pose(colliders[0]).position, arm[0].position) +
                       rw_distance(rw_collider_pose(colliders[2]).position, arm[2].position);
}

// Moves the arms and loads to where they are when the base is at `base`.
static void move_limb_colliders(rw_replicant *replicant, rw_pose base, collider_mover *move) {
    rw_pose arms[RW_SIDE_COUNT][3];
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_place_poses(&base, &replicant->posture.bones[rw_bone_of(side, RW_UPPER_ARM)], 3,
                       arms[side]);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        bool jumps = move == rw_collider_aim && has_elbow_jumped(replicant, side, arms[side]);
        for (int bone = 0; bone < 3; bone++) {
            (jumps && bone < 2 ? halt : move)(replicant->arm_colliders[side][bone],
                                              arms[side][bone]);
        }
        const rw_grip *grip = &replicant->grips[side];
        for (const rw_body *body = grip->load; body != NULL; body = body->next_carried) {
            rw_pose held = rw_compose(arms[side][2], grip->offset);
            move(body->collider, rw_carried_pose(body, held));
        }
    }
}

void rw_replicant_refresh(rw_replicant *replicant) {
    const rw_physique *physique = &replicant->physique;
    rw_pose bones[RW_BONE_COUNT];
    rw_place_poses(&replicant->base, replicant->posture.bones, RW_BONE_COUNT, bones);
    for (int i = 0; i < RW_PERSON_PART_COUNT; i++) {
        rw_place_shapes(&bones[rw_part_bone(i)], &physique->shapes[i], 1, &replicant->shapes[i]);
    }
    rw_place_shapes(&replicant->base, &physique->shapes[RW_PERSON_PART_COUNT],
                    physique->shape_count - RW_PERSON_PART_COUNT,
                    &replicant->shapes[RW_PERSON_PART_COUNT]);
    replicant->touches_are_stale = true;
}

static void move_everything(rw_replicant *replicant, collider_mover *move) {
    move(replicant->hull, replicant->base);
    move_limb_colliders(replicant, replicant->base, move);
    rw_replicant_refresh(replicant);
}

// What is wholly beyond a thin wall overlaps nothing.
static bool check_loads_are_in_sight(const rw_replicant *replicant, rw_error *error) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_grip *grip = &replicant->grips[side];
        rw_pose wrist = rw_wrist(replicant, side);
        for (const rw_body *body = grip->load; body != NULL; body = body->next_carried) {
            rw_pose pose = rw_carried_pose(body, rw_compose(wrist, grip->offset));
            char label[RW_LABEL_SIZE];
            if (rw_is_hidden(replicant, replicant->posture.bones[RW_BONE_CHEST].position,
                             wrist.position) ||
                rw_is_hidden(replicant, wrist.position,
                             rw_bounds_centre(rw_body_bounds(body, pose)))) {
                return RW_FAIL(error, RW_ERROR_INVALID,
                               "that place would put %s, which it holds, beyond a wall",
                               rw_scene_label(replicant->scene, body->id, label));
            }
        }
    }
    return true;
}

// Changes nothing outside the struct, so it can be tried on a copy.
static bool stand_at(rw_replicant *replicant, rw_vec3 position, float heading, rw_error *error) {
    if (!rw_check_position(position, "position", error) ||
        !rw_check_angle(heading, "heading", error)) {
        return false;
    }
    replicant->heading = rw_wrap_angle(heading);
    replicant->base = rw_settle(replicant, rw_make_pose(position, rw_quat_from_heading(heading)));
    replicant->velocity = (rw_twist){0};
    rw_gait_reset(replicant);
    rw_limbs_reset(replicant);
    if (rw_has_wheels(replicant)) {
        rw_chair_reset(replicant);
    }
    return true;
}

static bool check_place_is_free(const rw_replicant *replicant, rw_vec3 position, float heading,
                                rw_error *error) {
    rw_overlap worst = rw_deepest_overlap(replicant, replicant->base);
    char label[RW_LABEL_SIZE];
    return rw_overlap_depth(worst) <= SPAWN_TOLERANCE ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "position (%g, %g, %g) with heading %g puts the %s %.2f m inside %s; choose a "
                   "free place, such as world.start",
                   position.x, position.y, position.z, heading,
                   rw_has_wheels(replicant) ? "wheelchair" : "walker", rw_overlap_depth(worst),
                   rw_scene_label(replicant->scene, worst.id, label));
}

static bool add_colliders(rw_replicant *replicant, rw_error *error) {
    const rw_physique *physique = &replicant->physique;
    rw_physics *physics = replicant->scene->physics;
    rw_upright upright = {physique->centre_of_mass, physique->inertia};
    rw_collider_def def = {.id = replicant->id,
                           .layer = RW_LAYER_BASE,
                           .pose = replicant->base,
                           .shapes = physique->hull,
                           .shape_count = physique->hull_count,
                           .material = {.friction = 0.15f},
                           .mass = physique->def.chair.mass,
                           .upright = rw_has_wheels(replicant) ? &upright : NULL};
    replicant->hull = rw_collider_create(physics, &def, error);
    bool whole = replicant->hull != NULL;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        for (int bone = 0; bone < 3 && whole; bone++) {
            int part = rw_part_of(side, RW_UPPER_ARM + bone);
            def = (rw_collider_def){.id = replicant->id,
                                    .member = part,
                                    .layer = RW_LAYER_LIMB,
                                    .pose = rw_replicant_part_pose(replicant, part),
                                    .shapes = &physique->shapes[part],
                                    .shape_count = 1,
                                    .material = {.friction = 0.6f}};
            replicant->arm_colliders[side][bone] = rw_collider_create(physics, &def, error);
            whole = replicant->arm_colliders[side][bone] != NULL;
        }
    }
    return whole;
}

static bool build(rw_replicant *replicant, const rw_replicant_def *def, const char *name,
                  const rw_library *library, rw_error *error) {
    if (!rw_physique_init(&replicant->physique, &def->physique, library, error) ||
        !stand_at(replicant, def->position, def->heading, error) ||
        (!def->anywhere && !check_place_is_free(replicant, def->position, def->heading, error))) {
        return false;
    }
    replicant->fingerprint =
        rw_digest(rw_digest_text(0, name), &def->physique, offsetof(rw_physique_def, color)) +
        rw_digest_in(def->physique.avatar);
    replicant->name = rw_duplicate_text(name, error);
    replicant->control = rw_control_create(error);
    return replicant->name != NULL && replicant->control != NULL && add_colliders(replicant, error);
}

rw_replicant *rw_replicant_create(rw_scene *scene, const rw_replicant_def *def, const char *name,
                                  const rw_library *library, rw_error *error) {
    rw_replicant *replicant = calloc(1, sizeof *replicant);
    if (replicant == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    replicant->id = scene->next_id;
    replicant->scene = scene;
    if (!build(replicant, def, name, library, error)) {
        rw_replicant_destroy(replicant);
        return NULL;
    }
    scene->next_id++;
    move_everything(replicant, halt);
    return replicant;
}

void rw_replicant_destroy(rw_replicant *replicant) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_grip_release(replicant, side);
        for (int bone = 0; bone < 3; bone++) {
            rw_collider_destroy(replicant->arm_colliders[side][bone]);
        }
    }
    rw_collider_destroy(replicant->hull);
    rw_control_release(replicant->control);
    rw_physique_free(&replicant->physique);
    free(replicant->name);
    free(replicant);
}

bool rw_replicant_teleport(rw_replicant *replicant, rw_vec3 position, float heading,
                           rw_error *error) {
    rw_replicant trial = *replicant;
    if (!stand_at(&trial, position, heading, error) ||
        !check_place_is_free(&trial, position, heading, error) ||
        !check_loads_are_in_sight(&trial, error)) {
        return false;
    }
    *replicant = trial;
    replicant->handles[RW_LEFT] = replicant->handles[RW_RIGHT] = (rw_handle){0};
    move_everything(replicant, halt);
    return true;
}

// A displacement takes no time, so it gives nothing a velocity.
static void displace(rw_replicant *replicant, rw_planar displacement) {
    float heading = replicant->heading;
    rw_travel(replicant, displacement);
    if (rw_has_wheels(replicant)) {
        rw_chair_displaced(replicant, replicant->heading - heading);
    }
    move_everything(replicant, rw_collider_teleport);
    replicant->control->displacement = (rw_planar){0};
}

// Nothing can push an arm, so one that rests by the wheel would shield the chair from any shove.
static void fold_resting_arms(rw_replicant *rider) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        for (int bone = 0; bone < 3; bone++) {
            rw_collider_set_inert(rider->arm_colliders[side][bone],
                                  rider->poise.effectors[rw_hand_limb(side)].tucked);
        }
    }
}

void rw_replicant_prefetch(const rw_replicant *replicant) {
    rw_prefetch(replicant, offsetof(rw_replicant, touches) + RW_CACHE_LINE);
    rw_prefetch(&replicant->touches.count, RW_CACHE_LINE);
    rw_prefetch(replicant->control, sizeof *replicant->control);
}

void rw_replicant_begin_step(rw_replicant *replicant) {
    const rw_control *control = &replicant->command;
    rw_planar displacement = control->displacement;
    rw_part_from_handles(replicant);
    if (displacement.forward != 0.0f || displacement.left != 0.0f || displacement.turn != 0.0f) {
        displace(replicant, displacement);
    }
    rw_grips_update(replicant, control);
    if (rw_has_wheels(replicant)) {
        // The physics moves a chair, so the arms can only aim at where it will probably be.
        rw_limbs_update(replicant, control);
        rw_chair_drive(replicant, control);
        fold_resting_arms(replicant);
        move_limb_colliders(
            replicant, rw_pose_advance(replicant->base, replicant->velocity, replicant->scene->dt),
            rw_collider_aim);
    } else {
        rw_walk(replicant, control->velocity);
        rw_gait_update(replicant);
        rw_limbs_update(replicant, control);
        rw_collider_set_velocity(replicant->hull, replicant->velocity);
        move_limb_colliders(replicant, replicant->base, rw_collider_aim);
    }
}

void rw_replicant_end_step(rw_replicant *replicant) {
    if (rw_has_wheels(replicant)) {
        rw_chair_follow_ground(replicant);
    }
    move_everything(replicant, rw_collider_place);
}

rw_pose rw_replicant_part_pose(const rw_replicant *replicant, int part) {
    if (part < RW_PERSON_PART_COUNT) {
        return rw_compose(replicant->base, replicant->posture.bones[rw_part_bone(part)]);
    }
    if (!rw_has_wheels(replicant)) {
        return replicant->base;
    }
    float spin =
        part >= RW_PART_LEFT_WHEEL ? replicant->chair.wheels[part - RW_PART_LEFT_WHEEL].spin : 0.0f;
    return rw_compose(replicant->base,
                      rw_make_pose(rw_chair_part_position(&replicant->physique, part),
                                   rw_quat_about(rw_unit_axis(1), spin)));
}

int rw_crowd_find(const rw_crowd *crowd, rw_id id) {
    for (int place = 0; place < crowd->count; place++) {
        if (crowd->items[place]->id == id) {
            return place;
        }
    }
    return -1;
}
