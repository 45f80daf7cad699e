#include "world/playback.h"

#include "replicant/grip.h"
#include "replicant/handle.h"
#include "scene/contents.h"
#include "scene/joints.h"
#include "state/block.h"

static bool take_commands(rw_world *world, const rw_command_record *commands, size_t count,
                          rw_error *error) {
    if (count != (size_t)world->crowd.count) {
        return rw_fail_inconsistent(error, "its controls are not for these replicants");
    }
    rw_world_cancel_actions(world);
    for (size_t i = 0; i < count; i++) {
        rw_replicant *replicant = world->crowd.items[i];
        if (!rw_world_check_control(replicant, &commands[i].control, error)) {
            return false;
        }
        *replicant->control = commands[i].control;
    }
    return true;
}

bool rw_world_replay_step(rw_world *world, const rw_command_record *commands, size_t count,
                          rw_error *error) {
    return take_commands(world, commands, count, error) && rw_world_step(world, error);
}

static bool show_bodies(rw_world *world, const rw_scene_moment *moment, rw_error *error) {
    for (size_t i = 0; i < moment->body_count; i++) {
        const rw_motion_record *record = &moment->bodies[i];
        const rw_body *body = rw_world_body(world, record->id, error);
        if (body == NULL) {
            return false;
        }
        rw_collider_place(body->collider, record->pose);
        if (body->motion != RW_MOTION_STATIC) {
            rw_collider_set_velocity(body->collider, record->velocity);
        }
    }
    for (size_t i = 0; i < moment->body_count; i++) {
        const rw_body *body = rw_scene_find(&world->scene, moment->bodies[i].id);
        if (rw_joint_of(body) != NULL) {
            rw_joint_measure(body->collider);
        }
    }
    return true;
}

static void show_figure(rw_replicant *replicant, const rw_figure_record *record) {
    replicant->command = *replicant->control;
    replicant->control->displacement = (rw_planar){0};
    replicant->base = record->pose;
    replicant->heading = rw_quat_heading(record->pose.rotation);
    replicant->velocity = record->velocity;
    replicant->posture = record->bones;
    for (int wheel = 0; wheel < RW_WHEEL_COUNT; wheel++) {
        replicant->chair.wheels[wheel].spin = record->spins[wheel];
        replicant->chair.wheels[wheel].swivel = record->swivels[wheel];
    }
    rw_collider_place(replicant->hull, replicant->base);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        for (int bone = 0; bone < 3; bone++) {
            rw_collider_place(
                replicant->arm_colliders[side][bone],
                rw_replicant_part_pose(replicant, rw_part_of(side, RW_UPPER_ARM + bone)));
        }
        // Each is taken anew, once every hand has let go, because it may have changed hands.
        rw_grip_release(replicant, side);
    }
    rw_replicant_refresh(replicant);
}

// NULL unless it is a dynamic body that no hand or joint holds.
static rw_body *find_free(const rw_scene *scene, rw_id id) {
    rw_body *body = rw_scene_find(scene, id);
    return body != NULL && body->motion == RW_MOTION_DYNAMIC && body->holder == 0 &&
                   rw_joint_of(body) == NULL
               ? body
               : NULL;
}

static bool show_load(rw_replicant *replicant, int side, rw_id id) {
    const rw_body *body = rw_scene_find(replicant->scene, id);
    if (body != NULL && rw_joint_of(body) != NULL) {
        rw_take_handle(replicant, side, body);
        return true;
    }
    rw_body *load = id != 0 ? find_free(replicant->scene, id) : NULL;
    if (load != NULL) {
        rw_pose wrist = rw_replicant_part_pose(replicant, rw_part_of(side, RW_HAND));
        replicant->grips[side].load = load;
        replicant->grips[side].offset = rw_relative(wrist, rw_collider_pose(load->collider));
        load->holder = replicant->id;
        rw_collider_set_holder(load->collider, replicant->id);
    }
    return id == 0 || load != NULL;
}

static bool is_full(const rw_body *container) {
    int count = 0;
    for (const rw_body *body = container->next_carried; body != NULL; body = body->next_carried) {
        count++;
    }
    return count >= RW_MAX_CONTENTS;
}

static bool show_loads(rw_world *world, const rw_scene_moment *moment) {
    for (int hand = 0; hand < RW_SIDE_COUNT * world->crowd.count; hand++) {
        int place = hand / RW_SIDE_COUNT, side = hand % RW_SIDE_COUNT;
        if (!show_load(world->crowd.items[place], side, moment->figures[place].held[side])) {
            return false;
        }
    }
    for (size_t i = moment->carried_count; i-- > 0;) {
        const rw_carried_record *record = &moment->carried[i];
        rw_body *body = find_free(&world->scene, record->id);
        rw_body *container = rw_scene_find(&world->scene, record->container);

        if (body == NULL || container == NULL || !rw_is_in_hand(container) || is_full(container)) {
            return false;
        }
        rw_put_in_list(body, container, record->packed);
        rw_collider_set_holder(body->collider, body->holder);
    }
    return true;
}

static bool are_poses_sound(const rw_world *world, const rw_scene_moment *moment) {
    const rw_message_part *parts = rw_messages[RW_TOPIC_POSES].parts;
    return moment->figure_count == (size_t)world->crowd.count &&
           rw_layout_find_fault(parts[0].layout, moment->bodies, moment->body_count) == NULL &&
           rw_layout_find_fault(parts[1].layout, moment->figures, moment->figure_count) == NULL &&
           rw_layout_find_fault(parts[2].layout, moment->carried, moment->carried_count) == NULL;
}

bool rw_world_show_step(rw_world *world, const rw_scene_moment *moment, rw_error *error) {
    if (!are_poses_sound(world, moment)) {
        return rw_fail_inconsistent(error, "a pose is impossible");
    }
    if (!take_commands(world, moment->commands, moment->command_count, error) ||
        !show_bodies(world, moment, error)) {
        return false;
    }
    for (int i = 0; i < world->crowd.count; i++) {
        show_figure(world->crowd.items[i], &moment->figures[i]);
    }
    world->step_count++;
    return show_loads(world, moment) ||
           rw_fail_inconsistent(error, "something is held that cannot be");
}

bool rw_world_show_edit(rw_world *world, rw_edit edit, const void *payload,
                        const rw_library *library, rw_error *error) {
    edit.replicant.anywhere = true;
    return !(rw_edit_reshapes(&edit) || rw_edit_is_of_joint(&edit) ||
             edit.kind == RW_EDIT_SET_COLOR) ||
           rw_world_apply_with(world, &edit, payload, library, error) != 0;
}
