// grasp and drop.
#include "actions/controllers.h"
#include "replicant/grip.h"

// A dropped body has landed when it has been slower than this for this long. It is as slow just
// after it is let go, and at the top of a bounce.
#define LANDED_SPEED 0.1f
#define LANDED_TIME 0.08f

static const char *hand_name(int side) {
    return side == RW_LEFT ? "the left hand" : "the right hand";
}

static bool check_grasp(const rw_action_def *def, rw_error *error) {
    return def->has_id || RW_FAIL(error, RW_ERROR_INVALID, "grasp needs a body, not a position");
}

// Fails the action if the hand cannot take the body as things stand.
static void judge_grasp(const rw_replicant *replicant, rw_action *action) {
    const char *hand = hand_name(action->def.side);
    const rw_body *body = rw_scene_find(replicant->scene, action->def.id);
    char label[RW_LABEL_SIZE];
    rw_scene_label(replicant->scene, action->def.id, label);
    float distance = 0.0f;
    switch (body != NULL ? rw_grasp_verdict_on(replicant, action->def.side, body, &distance)
                         : RW_GRASP_IMMOVABLE) {
    case RW_GRASP_IMMOVABLE:
        rw_action_fail(action, RW_CANNOT_GRASP, "%s is not a dynamic body", label);
        break;
    case RW_GRASP_TAKEN:
        rw_action_fail(action, RW_CANNOT_GRASP, "%s is already held by replicant %d", label,
                       body->holder);
        break;
    case RW_GRASP_TOO_FAR:
        rw_action_fail(action, RW_CANNOT_REACH,
                       "%s is %.2f m from %s, which takes only within %g m", label, distance, hand,
                       RW_GRASP_DISTANCE);
        break;
    case RW_GRASP_WALLED_OFF:
        rw_action_fail(action, RW_CANNOT_REACH, "something solid is between %s and %s", hand,
                       label);
        break;
    case RW_GRASP_POSSIBLE:
        break;
    }
}

static void start_grasp(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous;
    const rw_replicant *replicant = driver->replicant;
    const rw_body *load = replicant->grips[action->def.side].load;
    if (load == NULL) {
        judge_grasp(replicant, action);
        return;
    }
    char label[RW_LABEL_SIZE];
    rw_action_fail(action, RW_ALREADY_HOLDING, "%s already holds %s", hand_name(action->def.side),
                   rw_scene_label(replicant->scene, load->id, label));
}

static void close_hand(const rw_driver *driver, rw_action *action) {
    rw_control *control = driver->replicant->control;
    control->grip_closed[action->def.side] = 1;
    control->grip_body[action->def.side] = action->def.id;
    control->grip_pose[action->def.side] = (rw_pose){0};
}

static void after_grasp(const rw_driver *driver, rw_action *action) {
    const rw_body *load = driver->replicant->grips[action->def.side].load;
    if (load != NULL && load->id == action->def.id) {
        rw_action_succeed(action);
        return;
    }
    judge_grasp(driver->replicant, action);
    if (rw_action_is_running(action)) {
        rw_action_fail(action, RW_CANNOT_REACH, "the body was out of reach as the hand closed");
    }
}

// Leaves the grip as set_grip would, with no body named and no velocity given.
static void finish(const rw_driver *driver, const rw_action *action) {
    rw_control *control = driver->replicant->control;
    int side = action->def.side;
    control->grip_closed[side] = driver->replicant->grips[side].load != NULL;
    control->grip_body[side] = 0;
    control->release_given[side] = 0;
}

static bool check_drop(const rw_action_def *def, rw_error *error) {
    return def->max_steps >= 1 ||
           RW_FAIL(error, RW_ERROR_INVALID, "max_num_frames must be at least 1, not %d",
                   def->max_steps);
}

static void start_drop(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    (void)previous;
    const rw_body *load = driver->replicant->grips[action->def.side].load;
    if (load == NULL) {
        rw_action_fail(action, RW_NOT_HOLDING, "%s is empty", hand_name(action->def.side));
    } else {
        action->release = (rw_release){load->id, 0.0f};
    }
}

static void open_hand(const rw_driver *driver, rw_action *action) {
    rw_control *control = driver->replicant->control;
    control->grip_closed[action->def.side] = 0;
    control->release_given[action->def.side] = 1;
    control->release_velocity[action->def.side] = (rw_vec3){0};
}

static void after_drop(const rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_release *release = &action->release;
    const rw_body *body = rw_scene_find(replicant->scene, release->body);
    if (body == NULL || body->holder != 0) {
        rw_action_succeed(action); // it is no longer this hand's concern
        return;
    }
    float speed = rw_length(rw_collider_velocity(body->collider).linear);
    release->still_time = speed < LANDED_SPEED ? release->still_time + replicant->scene->dt : 0.0f;
    float abyss = rw_min(replicant->base.position.z, 0.0f) - 0.1f;
    if (release->still_time >= LANDED_TIME || rw_collider_pose(body->collider).position.z < abyss) {
        rw_action_succeed(action);
    } else if (action->steps >= action->def.max_steps) {
        char label[RW_LABEL_SIZE];
        rw_action_fail(action, RW_STILL_DROPPING, "%s has not come to rest after %d steps",
                       rw_scene_label(replicant->scene, body->id, label), action->steps);
    }
}

const rw_controller rw_grasp_controller = {check_grasp, start_grasp, close_hand, after_grasp,
                                           finish};
const rw_controller rw_drop_controller = {check_drop, start_drop, open_hand, after_drop, finish};
