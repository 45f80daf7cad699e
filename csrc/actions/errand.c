#include "actions/errand.h"

#include "actions/rules.h"
#include "actions/target.h"
#include "base/check.h"
#include "replicant/handle.h"
#include "replicant/stance.h"

// A dropped body has landed when it has been slower than this for this long. It is as slow just
// after it is let go, and at the top of a bounce.
#define LANDED_SPEED 0.1f
#define LANDED_TIME 0.08f

bool rw_check_errand(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    (void)driver;
    if (def->sides < 1 || def->sides > RW_BOTH_SIDES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "sides must be 1, 2 or 3, not %d", def->sides);
    }
    return rw_check_range(def->duration, 0.0f, 600.0f, "duration", "s", error);
}

bool rw_require_usable_arm(const rw_replicant *replicant, rw_action *action, int side) {
    if (!rw_can_use_arm(replicant, side)) {
        bool grasps = action->def.kind == RW_GRASP;
        rw_action_fail(action, grasps ? RW_CANNOT_GRASP : RW_CANNOT_REACH,
                       "the %s arm is not among this person's usable arms",
                       side == RW_LEFT ? "left" : "right");
    }
    return rw_action_is_running(action);
}

bool rw_require_reach(const rw_replicant *replicant, rw_action *action, int side, rw_vec3 wrist,
                      float tolerance, const char *what) {
    const rw_physique_def *physique = &replicant->physique.def;
    float shortfall = rw_shortfall(replicant, side, wrist);
    float limited = rw_distance(wrist, rw_within_ability(replicant, side, wrist));
    if (shortfall <= tolerance) {
        return true;
    }
    if (limited > tolerance && limited > 0.9f * shortfall) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "%s is %.2f m beyond this person's max_reach of %g m", what, limited,
                       physique->ability.max_reach);
    } else {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "%s is %.2f m beyond the reach of a %s person of height %g m", what,
                       shortfall, physique->has_wheels ? "seated" : "standing", physique->height);
    }
    return false;
}

bool rw_require_grasp(const rw_replicant *replicant, rw_action *action, int side, rw_id id,
                      rw_grasp_verdict verdict, float distance) {
    const rw_body *body = rw_scene_find(replicant->scene, id),
                  *load = rw_scene_find(replicant->scene, rw_held_id(replicant, side));
    const char *hand = rw_hand_name(side);
    char label[RW_LABEL_SIZE];
    rw_scene_label(replicant->scene, load != NULL ? load->id : id, label);
    if (load != NULL) {
        rw_action_fail(action, RW_ALREADY_HOLDING, "%s already holds %s", hand, label);
    } else if (body == NULL || verdict == RW_GRASP_IMMOVABLE) {
        rw_action_fail(action, RW_CANNOT_GRASP, "%s is not a dynamic body%s", label,
                       body != NULL && body->motion == RW_MOTION_DYNAMIC ? " that is free to move"
                                                                         : "");
    } else if (verdict == RW_GRASP_JOINTED) {
        rw_action_fail(action, RW_CANNOT_GRASP,
                       "%s hangs on a joint, and cannot be lifted by itself", label);
    } else if (verdict == RW_GRASP_TAKEN && body->holder == replicant->id) {
        rw_action_fail(action, RW_CANNOT_GRASP, "%s is already in %s", label,
                       rw_hand_name(1 - side));
    } else if (verdict == RW_GRASP_TAKEN) {
        rw_action_fail(action, RW_CANNOT_GRASP, "%s is already held by replicant %d", label,
                       body->holder);
    } else if (verdict == RW_GRASP_TOO_HEAVY) {
        rw_action_fail(action, RW_CANNOT_GRASP,
                       "%s would make a load of %g kg, and this person's max_lift is %g kg", label,
                       rw_burden_with(replicant, body), replicant->physique.def.ability.max_lift);
    } else if (verdict == RW_GRASP_TOO_FAR) {
        rw_action_fail(action, RW_CANNOT_REACH,
                       "%s is %.2f m from %s, which takes only within %g m", label, distance, hand,
                       RW_GRASP_DISTANCE);
    } else if (verdict == RW_GRASP_WALLED_OFF) {
        rw_action_fail(action, RW_CANNOT_REACH, "something solid is between %s and %s", hand,
                       label);
    }
    return rw_action_is_running(action) && rw_require_usable_arm(replicant, action, side);
}

void rw_fail_to_take(const rw_replicant *replicant, rw_action *action) {
    const rw_body *body = rw_scene_find(replicant->scene, action->def.target.id);
    float distance = 0.0f;
    rw_grasp_verdict verdict = rw_grasp_verdict_on(replicant, action->errand.side, body, &distance);
    if (rw_require_grasp(replicant, action, action->errand.side, body->id, verdict, distance)) {
        rw_action_fail(action, RW_CANNOT_REACH, "the body was out of reach as the hand closed");
    }
}

bool rw_require_kept_load(const rw_replicant *replicant, rw_action *action) {
    if (replicant->grips[action->errand.side].load == NULL) {
        rw_action_fail(action, RW_NOT_HOLDING, "the load left the hand on the way");
    }
    return rw_action_is_running(action);
}

bool rw_require_load(const rw_replicant *replicant, rw_action *action) {
    int32_t sides = action->def.sides;
    for (int side = RW_RIGHT; side >= RW_LEFT; side--) {
        if (rw_has_side(sides, side) && replicant->grips[side].load != NULL) {
            action->errand.side = side;
            action->errand.release.body = replicant->grips[side].load->id;
            return true;
        }
    }
    if (sides == RW_BOTH_SIDES) {
        rw_action_fail(action, RW_NOT_HOLDING, "both hands are empty");
    } else {
        rw_action_fail(action, RW_NOT_HOLDING, "%s is empty", rw_hand_name(sides - 1));
    }
    return false;
}

bool rw_require_new_motion(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_action_def *def = &action->def;
    if (previous != NULL && def->kind == previous->def.kind &&
        def->relative == previous->def.relative && def->plan == previous->def.plan &&
        rw_is_same_target(&def->target, &previous->def.target) &&
        rw_is_same_target(&def->right_target, &previous->def.right_target)) {
        rw_refuse_repeat(driver, action, previous);
    }
    return rw_action_is_running(action);
}

void rw_begin_stage(const rw_driver *driver, rw_action *action, rw_stage stage) {
    action->errand.stage = stage;
    action->errand.time = 0.0f;
    rw_note_old_contacts(driver, action);
}

void rw_set_out(const rw_driver *driver, rw_action *action, const rw_choice *choice, rw_id anchor) {
    rw_errand *errand = &action->errand;
    action->channels = rw_arm_channels(errand->side) | rw_grip_channel(errand->side);
    errand->stage = RW_STAGE_GO;
    errand->motion = rw_motion_lasting(action->def.duration);
    rw_motion_follow(driver, &errand->motion, errand->side,
                     rw_anchor_to(driver, anchor, choice->goal), &choice->route);
}

void rw_turn_back(const rw_driver *driver, rw_action *action) {
    rw_errand *errand = &action->errand;
    rw_begin_stage(driver, action, RW_STAGE_RETURN);
    int32_t sides = errand->motion.sides;
    errand->motion = rw_motion_lasting(action->def.duration);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (rw_has_side(sides, side)) {
            rw_motion_go_home(driver, &errand->motion, side);
        }
    }
}

bool rw_has_arrived(const rw_driver *driver, rw_action *action, float tolerance) {
    float miss = 0.0f;
    if (rw_end_on_collision(driver, action) ||
        !rw_motion_is_over(driver, &action->errand.motion, &miss)) {
        return false;
    }
    if (miss > tolerance) {
        rw_action_fail(action, RW_FAILED_TO_REACH, "the hand stopped %.2f m short", miss);
    }
    return miss <= tolerance;
}

void rw_close_hand(rw_control *control, int side, rw_id body) {
    control->grip_closed[side] = 1;
    control->grip_body[side] = body;
    control->grip_pose[side] = (rw_pose){0};
    control->grip_level[side] = 0;
}

void rw_open_hand(const rw_replicant *replicant, int side, rw_vec3 velocity) {
    rw_control *control = replicant->control;
    rw_close_hand(control, side, 0);
    control->grip_closed[side] = 0;
    control->release_given[side] = 1;
    control->release_velocity[side] = rw_unrotate(replicant->base.rotation, velocity);
}

bool rw_has_landed(const rw_replicant *replicant, rw_release *release) {
    const rw_body *body = rw_scene_find(replicant->scene, release->body);
    if (body == NULL || body->holder != 0) {
        return true;
    }
    float speed = rw_length(rw_collider_velocity(body->collider).linear);
    release->still_time = speed < LANDED_SPEED ? release->still_time + replicant->scene->dt : 0.0f;
    float abyss = rw_min(replicant->base.position.z, 0.0f) - 0.1f;
    return release->still_time >= LANDED_TIME ||
           rw_collider_pose(body->collider).position.z < abyss;
}

void rw_settle_grip(const rw_replicant *replicant, int side) {
    rw_control *control = replicant->control;
    control->grip_closed[side] = rw_held_id(replicant, side) != 0;
    control->grip_body[side] = 0;
    control->release_given[side] = 0;
}

void rw_finish_errand(rw_driver *driver, const rw_action *action) {
    const rw_errand *errand = &action->errand;
    rw_status status = action->outcome.status;
    rw_settle_grip(driver->replicant, errand->side);
    if (errand->stage == RW_STAGE_RETURN && (status == RW_SUCCESS || status == RW_FAILURE)) {
        rw_motion_rest(driver, &errand->motion);
    } else {
        rw_motion_halt(driver, &errand->motion);
    }
}
