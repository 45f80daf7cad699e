// What an action is asked to do. It holds no pointers.
#ifndef RW_ACTIONS_DEFINITION_H
#define RW_ACTIONS_DEFINITION_H

#include "base/shape.h"
#include "ik/skeleton.h"

typedef enum rw_action_kind {
    RW_MOVE_BY,
    RW_MOVE_TO,
    RW_TURN_BY,
    RW_TURN_TO,
    RW_REACH_FOR,
    RW_RESET_ARM,
    RW_GRASP,
    RW_DROP,
    RW_PICK_UP,
    RW_PLACE,
    RW_PUT_IN,
    RW_GIVE,
    RW_LOOK_AT,
    RW_ROTATE_HEAD,
    RW_RESET_HEAD,
    RW_ANIMATE,
    RW_NAVIGATE_TO,
    RW_PATROL,
    RW_OPEN,
    RW_CLOSE,
    RW_ACTION_KIND_COUNT
} rw_action_kind;

// Points on a body's own bounding box.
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

// What a reach does first.
typedef enum rw_plan {
    RW_PLAN_NONE,
    RW_PLAN_VERTICAL_HORIZONTAL,
    RW_PLAN_RESET,
    RW_PLAN_COUNT
} rw_plan;

typedef struct rw_target {
    int32_t has_id; // whether it is `id` or `pose`
    rw_id id;
    rw_pose pose; // only a reach reads the rotation, which may be four zeros
} rw_target;

// A set of sides has a bit for each.
#define RW_BOTH_SIDES 3

static inline bool rw_has_side(int32_t sides, int side) {
    return (sides & (1 << side)) != 0;
}

#define RW_MAX_PATROL_POINTS 16

static inline bool rw_works_joint(int32_t kind) {
    return kind == RW_OPEN || kind == RW_CLOSE;
}

// Whether it follows planned routes.
static inline bool rw_is_journey(int32_t kind) {
    return kind == RW_NAVIGATE_TO || kind == RW_PATROL || rw_works_joint(kind);
}

// Each kind reads only the fields that name it.
typedef struct rw_action_def {
    int32_t kind; // an rw_action_kind
    rw_target target;
    int32_t bounds_point; // of move_to's target, or of reach_for's load
    float duration;       // of each motion of an arm or the head, or of a clip's blend
    float amount;         // a distance or an angle; for animate, the most seconds that it lasts

    // Moves and turns.
    float speed;      // for animate, a factor
    float turn_rate;  // also move_to's
    float arrived_at; // metres: also reach_for's
    float aligned_at; // radians: also move_to's
    int32_t reset_arms;

    // Arms and hands. Where one hand is needed and both are given, the action chooses.
    int32_t sides;
    rw_target right_target; // with both sides, reach_for's `target` is the left hand's
    int32_t relative;       // the targets' poses are in the replicant's frame
    int32_t offhand_follows, from_held;
    int32_t plan; // an rw_plan
    float max_distance;

    // grasp and drop.
    int32_t axis;      // 0, 1 or 2 for roll, pitch or yaw; or -1 for none. Also rotate_head's.
    int32_t level;     // the angle is from the replicant's axes, not the hand's
    float offset;      // along the hand's Z for grasp, and the load's X for drop
    int32_t at_target; // drop lets go at `target` instead
    rw_vec3 velocity;  // in the world's axes
    int32_t max_steps;

    int32_t other_sides; // give: the receiver's
    rw_id giver;         // pick_up: the replicant that is holding the target out, or 0

    int32_t clip, upper_body; // animate

    // navigate_to and patrol. `amount` is the heading to end at, or the pause at each point.
    // open and close read these too; their `amount` is the share of the way to open.
    int32_t has_heading;
    float patience; // the most seconds to wait for other replicants
    int32_t yields, loops;
    int32_t point_count;
    rw_vec3 points[RW_MAX_PATROL_POINTS];
} rw_action_def;

#endif
