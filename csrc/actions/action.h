// An action: a small closed-loop controller that writes the control record until it ends.
#ifndef RW_ACTIONS_ACTION_H
#define RW_ACTIONS_ACTION_H

#include "replicant/replicant.h"

// The numbers up to RW_CANNOT_GRASP are ThreeDWorld's.
typedef enum rw_status {
    RW_ONGOING,
    RW_FAILURE,
    RW_SUCCESS,
    RW_FAILED_TO_MOVE,
    RW_FAILED_TO_TURN,
    RW_CANNOT_REACH,
    RW_FAILED_TO_REACH,
    RW_NOT_HOLDING,
    RW_COLLISION,
    RW_DETECTED_OBSTACLE,
    RW_ALREADY_HOLDING,
    RW_STILL_DROPPING,
    RW_CANNOT_GRASP,
    RW_CANCELLED
} rw_status;

typedef enum rw_action_kind {
    RW_MOVE_BY,
    RW_MOVE_TO,
    RW_TURN_BY,
    RW_TURN_TO,
    RW_REACH_FOR,
    RW_RESET_ARM,
    RW_GRASP,
    RW_DROP,
    RW_ACTION_KIND_COUNT
} rw_action_kind;

// Points on a target's own bounding box.
typedef enum rw_bounds_point {
    RW_BOUNDS_CENTRE,
    RW_BOUNDS_FRONT,
    RW_BOUNDS_BACK,
    RW_BOUNDS_LEFT,
    RW_BOUNDS_RIGHT,
    RW_BOUNDS_TOP,
    RW_BOUNDS_BOTTOM,
    RW_BOUNDS_POINT_COUNT
} rw_bounds_point;

// Each kind reads only the fields that name it.
typedef struct rw_action_def {
    int32_t kind;   // an rw_action_kind
    int32_t has_id; // whether the target is `id` or `position`
    rw_id id;
    rw_vec3 position;
    int32_t bounds_point; // move_to
    int32_t relative;     // reach_for: the position is in the replicant's frame
    int32_t side;         // arms and hands
    float amount;         // move_by's distance, turn_by's angle
    float speed;          // moves
    float turn_rate;      // turns, and move_to
    float arrived_at;     // metres: moves and reach_for
    float aligned_at;     // radians: turns, and move_to
    int32_t reset_arms;   // moves and turns
    float duration;       // of an arm's motion, also for reset_arms
    float max_distance;   // reach_for
    int32_t max_steps;    // drop
} rw_action_def;

typedef struct rw_outcome {
    uint32_t serial; // counts a driver's actions, from 1
    rw_status status;
    char reason[240]; // empty unless it failed
} rw_outcome;

// Notices when a controller has stopped getting nearer.
typedef struct rw_progress {
    float best, time;
} rw_progress;

typedef struct rw_drive {
    bool turning;
    float sign; // of the turn, or 1 forwards and -1 in reverse
    float turn_left, last_heading;
    rw_vec3 goal, direction;
    rw_id support; // what the target stands on, or 0
    float command; // the speed or turn rate last asked for
    float next_look;
    rw_progress progress;
} rw_drive;

typedef struct rw_reach {
    rw_pose start; // in the replicant's frame
    float lift;    // how far the route rises above both of its ends; 0 goes straight
    float inward;  // 1 if it passes over `waypoint`, a point in front of the chest; else 0
    rw_vec3 waypoint;
    rw_progress progress;
} rw_reach;

typedef struct rw_release {
    rw_id body;
    float still_time;
} rw_release;

#define RW_MAX_OLD_CONTACTS 32

// Something that was already touched when an action began.
typedef struct rw_old_contact {
    rw_id id;
    float distance;
} rw_old_contact;

typedef struct rw_action {
    rw_action_def def;
    rw_outcome outcome;
    int steps;
    bool incidental; // started by another action, whose collision rules cover it
    rw_id culprit;   // what it collided with
    rw_old_contact old_contacts[RW_MAX_OLD_CONTACTS];
    int old_contact_count;
    union {
        rw_drive drive;
        rw_reach reach;
        rw_release release;
    };
} rw_action;

static inline bool rw_action_is_running(const rw_action *action) {
    return action->outcome.serial != 0 && action->outcome.status == RW_ONGOING;
}

void rw_action_succeed(rw_action *action);
void rw_action_fail(rw_action *action, rw_status status, const char *format, ...) RW_PRINTF(3);

// Returns how long it is since `remaining` last fell by `least_gain`, or by a fifth.
float rw_progress_update(rw_progress *progress, float remaining, float least_gain, float dt);

static inline rw_progress rw_progress_start(void) {
    return (rw_progress){1e30f, 0.0f};
}

#endif
