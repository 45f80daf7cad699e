#include "world/edit.h"

#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "replicant/grip.h"
#include "scene/contents.h"
#include "world/journal.h"

#define MAX_FORCE 1e12f
#define MAX_SPIN 1000.0f

static bool read_text(const rw_edit *edit, const void *payload, const char **name,
                      const char **category, rw_error *error) {
    if (edit->piece_count < 0 || edit->byte_count < 2 || payload == NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "the edit has no payload");
    }
    *name = (const char *)payload + (size_t)edit->piece_count * sizeof(rw_piece);
    size_t last = (size_t)edit->byte_count - 1;
    const char *name_end = memchr(*name, '\0', last);
    if (name_end == NULL || (*name)[last] != '\0') {
        return RW_FAIL(error, RW_ERROR_INVALID, "the edit's name or category is not ended");
    }
    *category = name_end + 1;
    return true;
}

static bool make_room_for_replicant(rw_world *world, rw_error *error) {
    rw_crowd *crowd = &world->crowd;
    void *items = rw_reserve((void *)crowd->items, &crowd->capacity, crowd->count + 1,
                             sizeof(rw_replicant *), error);
    if (items == NULL) {
        return false;
    }
    crowd->items = (rw_replicant **)items;
    rw_driver *drivers = rw_reserve(world->drivers, &world->driver_capacity, crowd->count + 1,
                                    sizeof *drivers, error);
    world->drivers = drivers != NULL ? drivers : world->drivers;
    return drivers != NULL;
}

bool rw_world_add_replicant(rw_world *world, const rw_replicant_def *def, const char *name,
                            const rw_library *library, rw_error *error) {
    if (!make_room_for_replicant(world, error)) {
        return false;
    }
    rw_replicant *replicant = rw_replicant_create(&world->scene, def, name, library, error);
    if (replicant != NULL) {
        rw_driver_init(&world->drivers[world->crowd.count], replicant, &world->crowd,
                       &world->drivers);
        world->crowd.items[world->crowd.count++] = replicant;
    }
    return replicant != NULL;
}

static bool add(rw_world *world, const rw_edit *edit, const void *payload,
                const rw_library *library, rw_error *error) {
    const char *name = NULL, *category = NULL;
    if (!read_text(edit, payload, &name, &category, error)) {
        return false;
    }
    if (world->scene.next_id >= INT32_MAX - 1) {
        return RW_FAIL(error, RW_ERROR_INVALID, "this world has used all its ids");
    }
    if (edit->kind == RW_EDIT_ADD_BODY) {
        return rw_scene_add(&world->scene, &edit->body, payload, edit->piece_count, library, name,
                            category, error) != NULL;
    }
    return rw_world_add_replicant(world, &edit->replicant, name, library, error);
}

static void remove_replicant(rw_world *world, int place) {
    rw_crowd *crowd = &world->crowd;
    // A handover that ends writes to the other's record too.
    rw_driver_cancel(&world->drivers[place], ~0U, "the replicant was removed");
    rw_driver_free(&world->drivers[place]);
    rw_replicant_destroy(crowd->items[place]);
    crowd->count--;
    for (int i = place; i < crowd->count; i++) {
        crowd->items[i] = crowd->items[i + 1];
        world->drivers[i] = world->drivers[i + 1];
    }
}

static void remove_body(rw_world *world, rw_body *body) {
    if (body->container != NULL) {
        rw_let_go(body);
    }
    int place = rw_crowd_find(&world->crowd, body->holder);
    for (int side = 0; place >= 0 && side < RW_SIDE_COUNT; side++) {
        if (world->crowd.items[place]->grips[side].load == body) {
            rw_grip_release(world->crowd.items[place], side);
        }
    }
    rw_scene_remove(&world->scene, body);
}

// `collider` is NULL for something that ignores forces.
static bool push(rw_collider *collider, const rw_push *push, rw_error *error) {
    if (!rw_check_vector(push->force, MAX_FORCE, "force", "N", error) ||
        !rw_check_vector(push->torque, MAX_FORCE, "torque", "N m", error) ||
        (push->has_point && !rw_check_position(push->point, "position", error))) {
        return false;
    }
    if (collider != NULL) {
        rw_vec3 centre = rw_collider_centre_of_mass(collider);
        rw_vec3 arm = push->has_point ? rw_sub(push->point, centre) : (rw_vec3){0};
        rw_collider_apply_force(collider, push->force,
                                rw_add(push->torque, rw_cross(arm, push->force)));
    }
    return true;
}

static bool edit_replicant(rw_world *world, int place, const rw_edit *edit, rw_error *error) {
    rw_replicant *replicant = world->crowd.items[place];
    switch (edit->kind) {
    case RW_EDIT_REMOVE:
        remove_replicant(world, place);
        return true;
    case RW_EDIT_PUSH:
        return push(rw_has_wheels(replicant) ? replicant->hull : NULL, &edit->push, error);
    case RW_EDIT_TELEPORT:
        if (!rw_replicant_teleport(replicant, edit->place.position, edit->place.heading, error)) {
            return false;
        }
        rw_driver_abandon(&world->drivers[place], "the replicant was teleported");
        return true;
    default:
        return RW_FAIL(error, RW_ERROR_INVALID, "edit %d does not apply to a replicant",
                       edit->kind);
    }
}

static bool set_pose(rw_body *body, const rw_edit *edit, rw_error *error) {
    rw_pose pose = rw_collider_pose(body->collider);
    if (edit->kind == RW_EDIT_SET_POSITION) {
        if (!rw_check_position(edit->vector, "position", error)) {
            return false;
        }
        pose.position = edit->vector;
    } else {
        if (!rw_check_rotation(edit->rotation, "rotation", error)) {
            return false;
        }
        pose.rotation = rw_quat_normalize(edit->rotation);
    }
    rw_collider_teleport(body->collider, pose);
    return true;
}

static bool set_velocity(rw_body *body, const rw_edit *edit, rw_error *error) {
    bool linear = edit->kind == RW_EDIT_SET_VELOCITY;
    if (!(linear ? rw_check_vector(edit->vector, RW_MAX_SPEED, "velocity", "m/s", error)
                 : rw_check_vector(edit->vector, MAX_SPIN, "angular_velocity", "rad/s", error))) {
        return false;
    }
    rw_twist velocity = rw_collider_velocity(body->collider);
    *(linear ? &velocity.linear : &velocity.angular) = edit->vector;
    rw_collider_set_velocity(body->collider, velocity);
    return true;
}

static bool move_body(const rw_scene *scene, rw_body *body, const rw_edit *edit, rw_error *error) {
    char label[RW_LABEL_SIZE];
    if (body->holder != 0) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "%s is held by replicant %d, which must drop it first",
                       rw_scene_label(scene, body->id, label), body->holder);
    }
    switch (edit->kind) {
    case RW_EDIT_SET_POSITION:
    case RW_EDIT_SET_ROTATION:
        return rw_joint_of(body) == NULL
                   ? set_pose(body, edit, error)
                   : RW_FAIL(error, RW_ERROR_INVALID,
                             "%s hangs on a joint; set the joint's position, or move its parent",
                             rw_scene_label(scene, body->id, label));
    case RW_EDIT_SET_VELOCITY:
    case RW_EDIT_SET_ANGULAR_VELOCITY:
        return body->motion != RW_MOTION_STATIC
                   ? set_velocity(body, edit, error)
                   : RW_FAIL(error, RW_ERROR_INVALID,
                             "%s is static; only kinematic and dynamic bodies take a velocity",
                             rw_scene_label(scene, body->id, label));
    case RW_EDIT_PUSH:
        return body->motion == RW_MOTION_DYNAMIC
                   ? push(body->collider, &edit->push, error)
                   : RW_FAIL(error, RW_ERROR_INVALID, "%s is not dynamic, so no force can move it",
                             rw_scene_label(scene, body->id, label));
    default:
        return RW_FAIL(error, RW_ERROR_INVALID, "edit %d does not apply to a body", edit->kind);
    }
}

static bool edit_body(rw_world *world, const rw_edit *edit, rw_error *error) {
    rw_body *body = rw_world_body(world, edit->target, error);
    if (body == NULL) {
        return false;
    }
    if (edit->kind == RW_EDIT_REMOVE) {
        remove_body(world, body);
    } else if (edit->kind == RW_EDIT_SET_COLOR) {
        body->paint = (rw_paint){edit->color, true};
    } else if (rw_edit_is_of_joint(edit)) {
        return rw_edit_joint(&world->scene, body, edit, error);
    } else {
        return move_body(&world->scene, body, edit, error);
    }
    return true;
}

static rw_id apply(rw_world *world, const rw_edit *edit, const void *payload,
                   const rw_library *library, rw_error *error) {
    if (edit->kind == RW_EDIT_ADD_CLIP) {
        return rw_scene_add_clip(&world->scene, payload,
                                 (size_t)(edit->byte_count > 0 ? edit->byte_count : 0), error);
    }
    bool adds = edit->kind == RW_EDIT_ADD_BODY || edit->kind == RW_EDIT_ADD_REPLICANT;
    rw_id id = adds ? world->scene.next_id : edit->target;
    int place = rw_crowd_find(&world->crowd, id);
    bool applied = adds         ? add(world, edit, payload, library, error)
                   : place >= 0 ? edit_replicant(world, place, edit, error)
                                : edit_body(world, edit, error);
    for (int i = 0; applied && i < world->crowd.count; i++) {
        world->crowd.items[i]->touches_are_stale = true;
    }
    return applied ? id : 0;
}

rw_id rw_world_apply(rw_world *world, const rw_edit *edit, const void *payload, rw_error *error) {
    return rw_world_apply_with(world, edit, payload, NULL, error);
}

rw_id rw_world_apply_with(rw_world *world, const rw_edit *edit, const void *payload,
                          const rw_library *library, rw_error *error) {
    int clip_count = world->scene.clip_count;
    rw_id id = apply(world, edit, payload, library, error);
    bool is_known_clip = edit->kind == RW_EDIT_ADD_CLIP && world->scene.clip_count == clip_count;
    if (id != 0 && world->journal != NULL && !is_known_clip) {
        rw_journal_edit(world, edit, payload);
    }
    return id;
}
