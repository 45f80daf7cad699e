// Doors as a plan sees them. A door is a body of the category "door" that has a joint with limits.
#ifndef RW_NAV_DOORS_H
#define RW_NAV_DOORS_H

#include "nav/traveller.h"

// A joint is at a position if its handle is this near to that, in metres.
#define RW_JOINT_TOLERANCE 0.02f

// The door that a body is, or is fixed to; or NULL.
const rw_body *rw_door_of(const rw_scene *scene, const rw_body *body);

typedef enum rw_hindrance {
    RW_UNHINDERED,
    RW_LOCKED,
    RW_TOO_STIFF,
    RW_NO_FREE_HAND,
    RW_BLOCKED,
    RW_NO_ROOM_TO_WORK // it has tried
} rw_hindrance;

// How far the traveller could move a joint, given room to work.
typedef struct rw_prospect {
    float position;
    rw_hindrance hindrance;
    rw_id blocker; // or 0
} rw_prospect;

rw_prospect rw_prospect_of(const rw_traveller *traveller, const rw_body *body, float position);

// Likewise, of opening a door.
rw_prospect rw_prospect_of_opening(const rw_traveller *traveller, const rw_body *door);

// Whether a joint is at a position.
bool rw_is_at(const rw_body *body, float position);

// Sets where a plan has a door. Returns false if it has
// it nowhere: the traveller stands where the leaf will be, and will move before it opens that.
bool rw_planned_pose(const rw_traveller *traveller, const rw_body *door, rw_pose *pose);

// Whether the plan has any door other than as it is.
bool rw_moves_any_door(const rw_traveller *traveller);

#define RW_HINDRANCE_SIZE 140

// Words to follow the body's name, such as "is locked".
void rw_describe_hindrance(const rw_replicant *replicant, const rw_body *body,
                           rw_hindrance hindrance, rw_id blocker, char text[RW_HINDRANCE_SIZE]);

#endif
