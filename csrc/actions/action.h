// An action: a small closed-loop controller that writes the control record until it ends.
#ifndef RW_ACTIONS_ACTION_H
#define RW_ACTIONS_ACTION_H

#include "actions/definition.h"
#include "actions/route.h"
#include "nav/legs.h"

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
    RW_CANCELLED,
    RW_NO_PATH
} rw_status;

// The parts of the control record, as bits. Each has one action at a time. A limb's is 1 << limb.
#define RW_CHANNEL_HEAD (1U << RW_LIMB_HEAD)
#define RW_CHANNEL_LIMBS ((1U << RW_LIMB_COUNT) - 1U)
#define RW_CHANNEL_BASE (1U << RW_LIMB_COUNT)
#define RW_CHANNEL_CLIP (RW_CHANNEL_BASE << 1)
#define RW_CHANNEL_ARMS (rw_arm_channels(RW_LEFT) | rw_arm_channels(RW_RIGHT))

static inline unsigned rw_arm_channels(int side) {
    return 1U << rw_hand_limb(side) | 1U << rw_elbow_limb(side);
}

static inline unsigned rw_grip_channel(int side) {
    return RW_CHANNEL_CLIP << (1 + side);
}

typedef struct rw_outcome {
    uint32_t serial; // counts a driver's actions, from 1
    // A restored world gives out the same serials again. This tells the actions that share one
    // apart.
    uint32_t tag;
    int32_t kind; // an rw_action_kind
    rw_status status;
    char reason[240]; // empty unless it failed
} rw_outcome;

// Notices when a controller has stopped getting nearer.
typedef struct rw_progress {
    float best, time;
} rw_progress;

typedef struct rw_drive {
    int32_t turning;
    float sign; // of the turn, or 1 forwards and -1 in reverse
    float turn_left, last_heading;
    rw_vec3 goal, direction;
    rw_id support; // what the target stands on, or 0
    float command; // the speed or turn rate last asked for
    float next_look;
    rw_progress progress;
} rw_drive;

// A longer route is planned again from the end of these.
#define RW_MAX_LEGS 24

// The legs that a base is following.
typedef struct rw_course {
    rw_leg legs[RW_MAX_LEGS];
    int count, index;
    rw_station origin; // of the present leg
    float done;        // of that leg: metres, or radians of a turn on the spot
    float rate;        // at which it was last told to go along it
} rw_course;

typedef enum rw_journey_stage {
    RW_JOURNEY_GOING,
    RW_JOURNEY_HALTING, // in order to plan again
    RW_JOURNEY_GOING_ASIDE,
    RW_JOURNEY_STANDING_ASIDE,
    RW_JOURNEY_PAUSING,
    RW_JOURNEY_HAULING
} rw_journey_stage;

#define RW_HAUL_KNOTS 25

// One go at a door or drawer: a hand takes hold and moves it, while the base goes straight ahead
// or back to keep in reach of it and out of its way.
typedef struct rw_haul {
    int side;
    rw_vec3 point;     // that the palm goes to, in the body's frame
    rw_station origin; // of the base
    float from, step;  // the joint's position at the first knot, and its change to each next one
    int count;         // of knots
    float distances[RW_HAUL_KNOTS]; // of the base from its origin, at each
    float done, rate;               // in knots, and knots a second
} rw_haul;

// Moving a joint to a position, in as many hauls as that takes.
typedef struct rw_chore {
    rw_id body; // or 0
    float position;
    float side_to_keep; // 1 or -1 to end on that side of a door if it can; otherwise 0
    int setbacks;       // hauls that gained next to nothing
    rw_haul haul;
} rw_chore;

// navigate_to, patrol, open and close.
typedef struct rw_journey {
    rw_journey_stage stage;
    float time; // in this stage, or since it was last held up or planned
    rw_course course;
    int32_t is_partial; // the course ends short of the goal
    rw_vec3 aim;        // where the target was when the course was planned
    int point;          // the patrol's present one
    float next_look;
    rw_id blocker;               // the replicant that it is waiting for, or 0
    rw_id favoured;              // the one that it is making way for
    float waited;                // for replicants, less the time that it has since been going
    float stalled;               // seconds
    int plan_count, stall_count; // on the way to the present goal
    rw_chore chore;
    rw_id stuck[RW_MAX_STUCK_DOORS]; // the doors that it has failed to open, and then zeros
} rw_journey;

typedef enum rw_anchor_kind {
    RW_ANCHOR_OWN,   // in the replicant's frame
    RW_ANCHOR_WORLD, // in the world, and from a body's position if there is an id
    RW_ANCHOR_CARRY, // in the replicant's frame, and kept in place of rest
    RW_ANCHOR_REST
} rw_anchor_kind;

// Where a wrist is going. A rotation of four zeros leaves that to the hand.
typedef struct rw_anchor {
    rw_anchor_kind kind;
    rw_id id;
    rw_pose pose;
} rw_anchor;

// One hand or both, on the way.
typedef struct rw_arm_motion {
    int32_t sides;
    rw_anchor goals[RW_SIDE_COUNT];
    rw_route routes[RW_SIDE_COUNT];
    float clock, duration;
    float delay;                   // how long the clock has waited for the body
    rw_pose wrists[RW_SIDE_COUNT]; // as they were before the latest step
    rw_progress progress;
} rw_arm_motion;

typedef struct rw_release {
    rw_id body;
    float still_time;
} rw_release;

typedef enum rw_stage {
    RW_STAGE_PREPARE,
    RW_STAGE_GO,
    RW_STAGE_HANDLE, // the hand closes or opens
    RW_STAGE_RETURN
} rw_stage;

// An action of the arms or hands.
typedef struct rw_errand {
    rw_stage stage;
    float time; // in this stage
    int side;
    rw_arm_motion motion;
    rw_release release;
    float height;     // of a load, as it was set down
    rw_pose offset;   // of a load in the hand, before the latest step
    rw_vec3 place;    // where drop lets go of it, in the hand's frame
    uint32_t partner; // the serial of the receiver's action
} rw_errand;

typedef struct rw_gaze {
    rw_quat start, goal, last;
} rw_gaze;

#define RW_MAX_IGNORED 2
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
    int32_t stepped; // false until its first step begins; another replicant may start it within one
    unsigned channels;
    rw_id ignored[RW_MAX_IGNORED]; // what it is meant to touch, or zeros
    int32_t incidental;            // started by another action, whose collision rules cover it
    rw_id culprit;                 // what it collided with
    rw_old_contact old_contacts[RW_MAX_OLD_CONTACTS];
    int old_contact_count;
    // Its controller uses one of these. A haul uses the errand too.
    rw_drive drive;
    rw_errand errand;
    rw_gaze gaze;
    rw_journey journey;
} rw_action;

static inline bool rw_action_is_running(const rw_action *action) {
    return action->outcome.serial != 0 && action->outcome.status == RW_ONGOING;
}

// The numbers of an action that follows routes.
bool rw_check_journey(const rw_action_def *def, rw_error *error);

// For one that is running and comes from outside: whether its controller can safely go on with it.
bool rw_action_is_sound(const rw_action *action);

// Such as "the left hand".
const char *rw_hand_name(int side);

void rw_action_succeed(rw_action *action);
void rw_action_fail(rw_action *action, rw_status status, const char *format, ...) RW_PRINTF(3);

// Returns how long it is since `remaining` last fell by `least_gain`, or by a fifth.
float rw_progress_update(rw_progress *progress, float remaining, float least_gain, float dt);

static inline rw_progress rw_progress_start(void) {
    return (rw_progress){1e30f, 0.0f};
}

#endif
