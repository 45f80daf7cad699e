#include "actions/rules.h"

#include "actions/target.h"
#include "nav/doors.h"
#include "replicant/touch.h"
#include "scene/joints.h"

// An old overlap has deepened when it has grown by this much, in metres.
#define DEEPENING 0.005f

// A part presses on what it is driven towards at more than this cosine; less is sliding along.
#define PRESSING 0.15f

bool rw_is_excluded(const rw_driver *driver, rw_id id) {
    for (int i = 0; i < driver->rules.excluded_count; i++) {
        if (driver->rules.excluded[i] == id) {
            return true;
        }
    }
    return false;
}

// -1 if there is none.
static int place_of_old_contact(const rw_action *action, rw_id id) {
    for (int place = 0; place < action->old_contact_count; place++) {
        if (action->old_contacts[place].id == id) {
            return place;
        }
    }
    return -1;
}

void rw_note_old_contacts(const rw_driver *driver, rw_action *action) {
    const rw_touches *touches = rw_replicant_touches(driver->replicant);
    action->old_contact_count = 0;
    for (int i = 0; i < touches->count; i++) {
        const rw_touch *touch = &touches->items[i];
        int place = place_of_old_contact(action, touch->id);
        if (place >= 0) {
            rw_old_contact *old = &action->old_contacts[place];
            old->distance = rw_min(old->distance, touch->distance);
        } else if (action->old_contact_count < RW_MAX_OLD_CONTACTS) {
            action->old_contacts[action->old_contact_count++] =
                (rw_old_contact){touch->id, touch->distance};
        }
    }
}

static bool is_own_load(const rw_replicant *replicant, rw_id id) {
    const rw_body *body = rw_scene_find(replicant->scene, id);
    return body != NULL &&
           (body->holder == replicant->id || id == replicant->handles[RW_LEFT].body ||
            id == replicant->handles[RW_RIGHT].body);
}

// What travels in a body that the action is meant to touch may be touched too.
static bool is_meant(const rw_driver *driver, const rw_action *action, rw_id id) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, id);
    rw_id container = body != NULL && body->container != NULL ? body->container->id : id;
    for (int i = 0; i < RW_MAX_IGNORED; i++) {
        if (action->ignored[i] == id || action->ignored[i] == container) {
            return true;
        }
    }
    return false;
}

static bool counts(const rw_driver *driver, const rw_action *action, const rw_touch *touch) {
    if (rw_is_excluded(driver, touch->id) ||
        (driver->rules.held && is_own_load(driver->replicant, touch->id))) {
        return false;
    }
    int place = place_of_old_contact(action, touch->id);
    if (place >= 0) {
        const rw_old_contact *old = &action->old_contacts[place];
        // What resists cannot be entered any deeper, so there it is enough to be pressing on it.
        return touch->pressing > PRESSING &&
               (touch->resists || touch->distance < old->distance - DEEPENING);
    }
    // Setting off backwards, a foot may brush what the walker is leaving.
    return !(rw_part_is_below_knee((int)touch->part) && touch->pressing < -0.5f &&
             !rw_has_wheels(driver->replicant));
}

// Working a door or drawer, any part may touch it, or a door beside it. The arms and trunk
// may brush what is fixed around it.
static bool is_part_of_haul(const rw_driver *driver, const rw_action *action,
                            const rw_touch *touch) {
    const rw_scene *scene = driver->replicant->scene;
    const rw_body *body = rw_scene_find(scene, touch->id);
    if (action->journey.stage != RW_JOURNEY_HAULING || body == NULL) {
        return false;
    }
    bool is_fitting = body->motion != RW_MOTION_DYNAMIC || rw_collider_is_jointed(body->collider);
    int part = (int)touch->part;
    bool is_above_legs = rw_part_arm(part) >= 0 || part <= RW_PART_ABDOMEN ||
                         part == rw_part_of(RW_LEFT, RW_SHOULDER) ||
                         part == rw_part_of(RW_RIGHT, RW_SHOULDER);
    return rw_is_part_of(scene, touch->id, action->journey.chore.body) ||
           rw_door_of(scene, body) != NULL || (is_fitting && is_above_legs);
}

bool rw_end_on_collision(const rw_driver *driver, rw_action *action) {
    if (!driver->rules.objects || action->incidental) {
        return false;
    }
    const rw_touches *touches = rw_replicant_touches(driver->replicant);
    for (int i = 0; i < touches->count; i++) {
        const rw_touch *touch = &touches->items[i];
        if (!is_meant(driver, action, touch->id) && !is_part_of_haul(driver, action, touch) &&
            counts(driver, action, touch)) {
            char label[RW_LABEL_SIZE];
            rw_action_fail(action, RW_COLLISION, "%s touched %s", rw_part_name((int)touch->part),
                           rw_scene_label(driver->replicant->scene, touch->id, label));
            action->culprit = touch->id;
            return true;
        }
    }
    return false;
}

bool rw_may_not_repeat(const rw_driver *driver, const rw_action *previous) {
    return driver->rules.previous_was_same && driver->rules.objects && previous->culprit != 0 &&
           !rw_is_excluded(driver, previous->culprit) &&
           rw_find_collider(driver, previous->culprit) != NULL;
}

void rw_refuse_repeat(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    char label[RW_LABEL_SIZE];
    rw_action_fail(action, RW_COLLISION,
                   "the same motion just collided with %s; do something else first, or turn off "
                   "previous_was_same",
                   rw_scene_label(driver->replicant->scene, previous->culprit, label));
}
