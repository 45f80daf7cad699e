#include "actions/chore.h"

#include <string.h>

#include "actions/destination.h"
#include "actions/haul_plan.h"
#include "actions/traffic.h"
#include "scene/joints.h"

#define MOST_SETBACKS 4

// Nobody waits for another who is further from the body than this, in metres.
#define RIVALRY 3.0f

// The body that an open or a close moves, or NULL if that no longer has a joint with limits.
static const rw_body *own_body(const rw_scene *scene, const rw_action_def *def) {
    const rw_body *body = rw_rigid_root(scene, rw_scene_find(scene, def->target.id));
    bool moves = body != NULL && rw_joint_of(body) != NULL;
    return moves && isfinite(rw_open_position(rw_joint_of(body))) ? body : NULL;
}

bool rw_check_chore(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    const rw_scene *scene = driver->replicant->scene;
    const char *name = def->kind == RW_OPEN ? "open" : "close";
    char label[RW_LABEL_SIZE];
    if (!def->target.has_id) {
        return RW_FAIL(error, RW_ERROR_INVALID, "%s needs a body, not a position", name);
    }
    return own_body(scene, def) != NULL ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "%s needs a body that turns or slides between limits, and %s does not", name,
                   rw_scene_label(scene, def->target.id, label));
}

static bool is_own_chore(const rw_driver *driver, const rw_action *action) {
    return rw_works_joint(action->def.kind) &&
           rw_is_part_of(driver->replicant->scene, action->def.target.id,
                         action->journey.chore.body);
}

int32_t rw_chore_sides(const rw_action *action) {
    return rw_works_joint(action->def.kind) ? action->def.sides : RW_BOTH_SIDES;
}

rw_traveller rw_journey_traveller(const rw_driver *driver, const rw_action *action,
                                  bool resets_arms) {
    rw_traveller traveller = rw_traveller_for(driver, resets_arms);
    memcpy(traveller.stuck, action->journey.stuck, sizeof traveller.stuck);
    int32_t sides = rw_chore_sides(action);
    traveller.has_full_hands =
        sides == RW_BOTH_SIDES ? traveller.has_full_hands : !rw_is_hand_free(driver, sides - 1);
    // It has come to this door, and must not set off round by another.
    if (action->journey.chore.body != 0 && !is_own_chore(driver, action)) {
        traveller.doors = RW_DOORS_AS_THEY_ARE;
    }
    return traveller;
}

bool rw_take_on_door(const rw_driver *driver, rw_action *action, rw_id id) {
    const rw_scene *scene = driver->replicant->scene;
    const rw_body *door = rw_door_of(scene, rw_scene_find(scene, id));
    if (door == NULL ||
        (action->def.target.has_id && rw_is_part_of(scene, action->def.target.id, door->id))) {
        return false;
    }
    rw_traveller traveller = rw_journey_traveller(driver, action, false);
    if (traveller.doors == RW_DOORS_AS_THEY_ARE) {
        return false;
    }
    float position = rw_prospect_of_opening(&traveller, door).position;
    bool opens = position != rw_joint_of(door)->position;
    if (opens) {
        action->journey.chore = (rw_chore){.body = door->id, .position = position};
    }
    return opens;
}

static int claim_to(const rw_body *body, const rw_replicant *replicant, const rw_action *action) {
    rw_pose open = rw_joint_pose_at(body->collider, action->journey.chore.position);
    bool is_in_swing = rw_side_of_door(body, replicant->base.position) ==
                       rw_side_of_door(body, rw_transform(open, rw_solid_box(body).pose.position));
    return action->journey.stage == RW_JOURNEY_HAULING ? 2 : is_in_swing;
}

rw_id rw_chore_rival(const rw_driver *driver, const rw_action *action) {
    const rw_replicant *self = driver->replicant;
    const rw_body *body = rw_scene_find(self->scene, action->journey.chore.body);
    for (int i = 0; body != NULL && rw_joint_of(body) != NULL && i < driver->crowd->count; i++) {
        const rw_replicant *other = driver->crowd->items[i];
        const rw_action *theirs = other != self ? rw_journey_of(driver, other->id) : NULL;
        if (theirs == NULL || theirs->journey.chore.body != body->id ||
            rw_distance(other->base.position, rw_collider_pose(body->collider).position) >
                RIVALRY) {
            continue;
        }
        int lead = claim_to(body, other, theirs) - claim_to(body, self, action);
        if (lead > 0 || (lead == 0 && other->id < self->id)) {
            return other->id;
        }
    }
    return 0;
}

void rw_leave_door(rw_journey *journey, rw_id door) {
    // The last place is for a plan's own target. When the rest are full, the oldest is tried again.
    memmove(&journey->stuck[1], &journey->stuck[0], (RW_MAX_STUCK_DOORS - 2) * sizeof(rw_id));
    journey->stuck[0] = door;
}

static void leave_stuck(rw_journey *journey) {
    rw_leave_door(journey, journey->chore.body);
    journey->chore = (rw_chore){0};
}

static void fail_for(const rw_driver *driver, rw_action *action, const rw_body *body,
                     rw_hindrance hindrance, rw_id blocker) {
    static const rw_status statuses[] = {[RW_LOCKED] = RW_FAILED_TO_MOVE,
                                         [RW_TOO_STIFF] = RW_FAILED_TO_MOVE,
                                         [RW_NO_FREE_HAND] = RW_CANNOT_GRASP,
                                         [RW_BLOCKED] = RW_FAILED_TO_MOVE,
                                         [RW_NO_ROOM_TO_WORK] = RW_CANNOT_REACH};
    char label[RW_LABEL_SIZE], cause[RW_HINDRANCE_SIZE];
    rw_describe_hindrance(driver->replicant, body, hindrance, blocker, cause);
    rw_action_fail(action, statuses[hindrance], "%s %s",
                   rw_scene_label(driver->replicant->scene, body->id, label), cause);
}

static void review_own(const rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    const rw_body *body = own_body(replicant->scene, &action->def);
    rw_chore *chore = &action->journey.chore;
    char label[RW_LABEL_SIZE];
    rw_scene_label(replicant->scene, action->def.target.id, label);
    if (body == NULL) {
        rw_action_fail(action, RW_CANCELLED, "the joint of %s was removed, or lost its limits",
                       label);
        return;
    }
    const rw_joint *joint = rw_joint_of(body);
    float shut = rw_clamp(0.0f, joint->settings.low, joint->settings.high);
    float open = rw_open_position(joint), wanted = shut + action->def.amount * (open - shut);
    if (chore->body == 0) {
        bool shuts_door =
            action->def.kind == RW_CLOSE && rw_door_of(replicant->scene, body) != NULL;
        *chore = (rw_chore){
            body->id,
            .side_to_keep = shuts_door ? rw_side_of_door(body, replicant->base.position) : 0.0f};
    }
    rw_traveller traveller = rw_journey_traveller(driver, action, false);
    rw_prospect prospect = rw_prospect_of(&traveller, body, wanted);
    chore->position = prospect.position;
    // Limits that lock it say nothing of where open or shut is, unless that is at 0.
    bool is_locked_out =
        prospect.hindrance == RW_LOCKED && (action->def.amount > 0.0f || shut != 0.0f);
    if (rw_is_at(body, wanted) && !is_locked_out) {
        rw_action_succeed(action);
    } else if (prospect.hindrance != RW_UNHINDERED && rw_is_at(body, prospect.position)) {
        fail_for(driver, action, body, prospect.hindrance, prospect.blocker);
    } else if (chore->setbacks >= MOST_SETBACKS) {
        rw_action_fail(action, RW_FAILED_TO_MOVE, "%s stopped at %.0f%% open, and goes no further",
                       label, 100.0f * (joint->position - shut) / (open - shut));
    }
}

void rw_review_chore(const rw_driver *driver, rw_action *action) {
    rw_journey *journey = &action->journey;
    if (journey->chore.body != 0 && !is_own_chore(driver, action)) {
        rw_chore before = journey->chore;
        journey->chore = (rw_chore){0};
        rw_take_on_door(driver, action, before.body); // unless it is open now, or gone
        journey->chore.setbacks = journey->chore.body != 0 ? before.setbacks : 0;
        if (journey->chore.setbacks >= MOST_SETBACKS) {
            leave_stuck(journey);
        }
    }
    if (rw_works_joint(action->def.kind) &&
        (journey->chore.body == 0 || is_own_chore(driver, action))) {
        review_own(driver, action);
    }
}

void rw_give_up_chore(const rw_driver *driver, rw_action *action, const rw_barrier *barrier) {
    rw_chore *chore = &action->journey.chore;
    char reason[RW_REASON_SIZE];
    if (chore->side_to_keep != 0.0f) {
        chore->side_to_keep = 0.0f;
    } else if (!is_own_chore(driver, action)) {
        leave_stuck(&action->journey);
    } else if (barrier->kind == RW_BARRIER_DOOR && barrier->ids[0] == chore->body) {
        fail_for(driver, action, rw_scene_find(driver->replicant->scene, chore->body),
                 RW_NO_ROOM_TO_WORK, 0);
    } else {
        rw_describe_barrier(driver->replicant, barrier, reason);
        rw_action_fail(action, RW_NO_PATH, "%s", reason);
    }
}

void rw_note_haul(const rw_driver *driver, rw_chore *chore) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, chore->body);
    const rw_haul *haul = &chore->haul;
    bool has_gained = body != NULL && rw_joint_of(body) != NULL && haul->count >= 2 &&
                      (rw_joint_of(body)->position - haul->from) / haul->step > 0.9f;
    chore->setbacks += !has_gained;
    chore->haul = (rw_haul){0};
}
