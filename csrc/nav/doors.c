#include "nav/doors.h"

#include <stdio.h>
#include <string.h>

#include "nav/terrain.h"
#include "replicant/handle.h"
#include "scene/joints.h"

// A door whose handle is this near to where it could be opened to is open, in metres.
#define NEARLY_OPEN 0.06f

// Friction must leave this share of a hand's strength to move the body with.
#define RESERVE 0.1f

const rw_body *rw_door_of(const rw_scene *scene, const rw_body *body) {
    if (body == NULL || body->motion != RW_MOTION_DYNAMIC || rw_joint_of(body) == NULL) {
        return NULL;
    }
    const rw_body *leaf = rw_rigid_root(scene, body);
    bool is_door = leaf != NULL && rw_joint_of(leaf) != NULL &&
                   strcmp(leaf->category, "door") == 0 &&
                   isfinite(rw_open_position(rw_joint_of(leaf)));
    return is_door ? leaf : NULL;
}

static float distance_from(const rw_body *body, float position) {
    return fabsf(rw_joint_of(body)->position - position) * rw_leverage_of(body);
}

bool rw_is_at(const rw_body *body, float position) {
    return distance_from(body, position) <= RW_JOINT_TOLERANCE;
}

static float force_to_move(const rw_body *body) {
    return rw_joint_of(body)->settings.friction / rw_leverage_of(body);
}

rw_prospect rw_prospect_of(const rw_traveller *traveller, const rw_body *body, float position) {
    const rw_replicant *replicant = traveller->replicant;
    const rw_joint *joint = rw_joint_of(body);
    rw_prospect prospect = {joint->position, RW_UNHINDERED, 0};
    if (joint->settings.low == joint->settings.high) {
        prospect.hindrance = RW_LOCKED;
    } else if (traveller->has_full_hands ||
               !(rw_can_use_arm(replicant, RW_LEFT) || rw_can_use_arm(replicant, RW_RIGHT))) {
        prospect.hindrance = RW_NO_FREE_HAND;
    } else if (force_to_move(body) > (1.0f - RESERVE) * rw_hand_strength(replicant)) {
        prospect.hindrance = RW_TOO_STIFF;
    } else if (position != joint->position) {
        // What lies in a drawer goes with it, but a door must not sweep things aside.
        bool sweeps = !traveller->ignores_dynamic && rw_door_of(replicant->scene, body) != NULL;
        prospect.position =
            rw_free_position(replicant->scene, body, position,
                             sweeps ? RW_LAYERS_BODIES : RW_LAYERS_FIXED, &prospect.blocker);
        prospect.hindrance = prospect.blocker != 0 ? RW_BLOCKED : RW_UNHINDERED;
    }
    return prospect;
}

rw_prospect rw_prospect_of_opening(const rw_traveller *traveller, const rw_body *door) {
    const rw_joint *joint = rw_joint_of(door);
    rw_prospect prospect = rw_prospect_of(traveller, door, rw_open_position(joint));
    for (int i = 0; i < RW_MAX_STUCK_DOORS; i++) {
        if (traveller->stuck[i] == door->id) {
            prospect.position = joint->position;
            prospect.hindrance =
                prospect.hindrance == RW_UNHINDERED ? RW_NO_ROOM_TO_WORK : prospect.hindrance;
        }
    }
    if (traveller->doors != RW_DOORS_ALWAYS_OPEN &&
        distance_from(door, prospect.position) < NEARLY_OPEN) {
        prospect.position = joint->position;
    }
    return prospect;
}

static bool stands_in(const rw_traveller *traveller, const rw_body *door, rw_pose pose) {
    rw_shape box = rw_shape_placed(pose, rw_solid_box(door));
    rw_feature leaf = {.outline = rw_outline_of(&box)};
    rw_station here = rw_station_of(traveller->replicant);
    rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
    rw_traveller_place(traveller, here, outlines);
    return rw_feature_gap(&leaf, outlines, rw_parts_facing(traveller, &leaf, here.position.z),
                          RW_LEAST_ROOM) < RW_LEAST_ROOM;
}

// Its present position, unless the plan has it open.
static float planned_position(const rw_traveller *traveller, const rw_body *door) {
    return traveller->doors != RW_DOORS_AS_THEY_ARE
               ? rw_prospect_of_opening(traveller, door).position
               : rw_joint_of(door)->position;
}

bool rw_planned_pose(const rw_traveller *traveller, const rw_body *door, rw_pose *pose) {
    float position = planned_position(traveller, door);
    *pose = rw_joint_pose_at(door->collider, position);
    return traveller->doors == RW_DOORS_ALWAYS_OPEN || position == rw_joint_of(door)->position ||
           !stands_in(traveller, door, *pose);
}

bool rw_moves_any_door(const rw_traveller *traveller) {
    const rw_scene *scene = traveller->replicant->scene;
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *door = rw_door_of(scene, scene->bodies[i]);
        if (door != NULL && planned_position(traveller, door) != rw_joint_of(door)->position) {
            return true;
        }
    }
    return false;
}

void rw_describe_hindrance(const rw_replicant *replicant, const rw_body *body,
                           rw_hindrance hindrance, rw_id blocker, char text[RW_HINDRANCE_SIZE]) {
    char label[RW_LABEL_SIZE];
    const size_t size = RW_HINDRANCE_SIZE;
    switch (hindrance) {
    case RW_LOCKED:
        (void)snprintf(text, size, "is locked");
        break;
    case RW_TOO_STIFF:
        (void)snprintf(text, size, "takes %.0f N to move, and this person pulls with up to %.0f N",
                       force_to_move(body), rw_hand_strength(replicant));
        break;
    case RW_NO_FREE_HAND:
        (void)snprintf(text, size, "needs a hand, and this person has none free");
        break;
    case RW_BLOCKED:
        (void)snprintf(text, size, "is stopped by %s",
                       rw_scene_label(replicant->scene, blocker, label));
        break;
    default:
        (void)snprintf(text, size, "leaves this %s no place to reach it from, clear of its way",
                       rw_has_wheels(replicant) ? "chair" : "walker");
    }
}
