// Full-body IK with no state: the same targets always give the same posture. docs/ik.md explains
// each option.
//
// Targets and postures share one frame, whose +Z is up. Rotations are unit quaternions, away from
// the T-pose. Any finite targets give a finite posture whose bones have their lengths.
#ifndef RW_IK_SOLVER_H
#define RW_IK_SOLVER_H

#include "base/error.h"
#include "ik/ground.h"
#include "ik/rig.h"

// A weight of 0 leaves the joint to the solver, 1 asks for the pose, and others blend the two.
// A rotation of four zeros leaves just the rotation to the solver.
typedef struct rw_ik_target {
    rw_pose pose;
    float weight;
} rw_ik_target;

static inline rw_ik_target rw_ik_at(rw_pose pose) {
    return (rw_ik_target){pose, 1.0f};
}

static inline rw_ik_target rw_ik_at_point(rw_vec3 position) {
    return (rw_ik_target){{position, {0, 0, 0, 0}}, 1.0f};
}

// All zeros is a body that stands at the origin.
typedef struct rw_ik_targets {
    rw_ik_target head;                  // without one, the trunk rests on the hips
    rw_ik_target hips;                  // without one, they come from the head and the ground
    rw_ik_target chest;                 // guides the spine between them
    rw_ik_target hands[RW_SIDE_COUNT];  // wrists; without one, the arm hangs
    rw_ik_target feet[RW_SIDE_COUNT];   // ankles; without one, the foot stands under the trunk
    rw_ik_target elbows[RW_SIDE_COUNT]; // what they point at; the rotations are not used
    rw_ik_target knees[RW_SIDE_COUNT];
} rw_ik_targets;

// As fractions of a limb's length: it starts to lag behind a target at `start`, and is straight
// for one at `end`. {1, 1} turns that off.
typedef struct rw_ik_struggle {
    float start, end;
} rw_ik_struggle;

// Draws a hand's target to a pose that is fixed to a bone outside its own arm.
typedef struct rw_ik_hand_parent {
    float weight;
    int bone;
    rw_pose offset; // in the bone's frame; its rotation may be four zeros
} rw_ik_hand_parent;

typedef enum rw_ik_elbow_model {
    RW_IK_ELBOW_FITTED,   // fitted to real arms, from the hand's position and rotation
    RW_IK_ELBOW_POSITION, // the same, from its position alone
    RW_IK_ELBOW_RULE,     // away from the fingers, or else down
    RW_IK_ELBOW_MODEL_COUNT
} rw_ik_elbow_model;

// Weights run from 0 to 1.
typedef struct rw_ik_options {
    float hips_priority;      // where both cannot be met: 0 keeps the head, and 1 the hips
    bool contortionist;       // lets the head come as near to the hips as it likes
    bool preserve_curvature;  // stops the spine from being pulled straight
    float prevent_buckling;   // lengthens a slightly shortened upright spine, rather than bow it
    float chest_follows_head; // the chest's roll: 0 is the hips', and 1 the head's
    float chest_moves_neck;   // how far a chest target also guides the spine above it
    int spine_iterations;

    float shoulders;                         // how much they help a reach
    float shoulder_forward, shoulder_upward; // multiply the 60 degrees that each swings at most
    rw_ik_elbow_model elbow_model;
    rw_ik_struggle arm_struggle, leg_struggle;
    rw_ik_hand_parent hand_parents[RW_SIDE_COUNT];

    bool straddle[RW_SIDE_COUNT]; // the knee's target matters more than the foot's
    float double_knees;           // parts calf from thigh, at the cost of their lengths

    rw_vec3 ground_origin; // where the cast for the hips starts: from the head, along its heading
    float ground_radius;   // of the sphere that is cast
} rw_ik_options;

rw_ik_options rw_ik_default_options(void);

bool rw_ik_check_options(const rw_ik_options *options, rw_error *error);

// The ground is asked only about hips and feet whose weight is under 1. NULL is the floor z = 0.
void rw_ik_solve(const rw_ik_rig *rig, const rw_ik_targets *targets, const rw_ik_options *options,
                 const rw_ground *ground, rw_posture *posture);

// Partial solves. Each writes its own bones alone, and limbs read only the trunk (and the bone
// that a hand is parented to). Trunk, legs and arms in turn make up rw_ik_solve.

// From the hips to the head.
void rw_ik_solve_trunk(const rw_ik_rig *rig, const rw_ik_targets *targets,
                       const rw_ik_options *options, const rw_ground *ground, rw_posture *posture);

// From the upper leg to the toes.
void rw_ik_solve_leg(const rw_ik_rig *rig, int side, const rw_ik_targets *targets,
                     const rw_ik_options *options, const rw_ground *ground, rw_posture *posture);

// From the shoulder to the hand.
void rw_ik_solve_arm(const rw_ik_rig *rig, int side, const rw_ik_targets *targets,
                     const rw_ik_options *options, rw_posture *posture);

typedef enum rw_ik_part {
    RW_IK_TRUNK = 1,
    RW_IK_LEFT_ARM = 2,
    RW_IK_RIGHT_ARM = 4,
    RW_IK_LEFT_LEG = 8,
    RW_IK_RIGHT_LEG = 16,
    RW_IK_WHOLE_BODY = 31
} rw_ik_part;

// Solves a set of rw_ik_part in a whole earlier posture. The trunk carries the other limbs along.
void rw_ik_solve_parts(const rw_ik_rig *rig, int parts, const rw_ik_targets *targets,
                       const rw_ik_options *options, const rw_ground *ground, rw_posture *posture);

// The shoulder, upper arm, lower arm and hand, indexed by rw_side_bone.
#define RW_IK_ARM_BONES (RW_HAND + 1)

// The arm that puts the wrist at `wrist`, whose rotation may be four zeros. `elbow` may be NULL.
// Hand parents are ignored.
void rw_ik_try_arm(const rw_ik_rig *rig, int side, rw_pose wrist, const rw_ik_target *elbow,
                   const rw_ik_options *options, const rw_posture *posture,
                   rw_pose arm[RW_IK_ARM_BONES]);

// Where the upper arm's joint is while the shoulder rests. Reach is measured from here.
rw_vec3 rw_ik_arm_root(const rw_ik_rig *rig, int side, const rw_posture *posture);

// How far the wrist can go from the root along a unit vector, with the shoulder's help. Without
// that help it is rig->arms[side].length.
float rw_ik_arm_reach(const rw_ik_rig *rig, int side, rw_vec3 direction,
                      const rw_ik_options *options, const rw_posture *posture);

// `wrist` itself if the arm meets it exactly with struggle off, and otherwise the nearest point
// that it does meet on the line from the root.
rw_vec3 rw_ik_reachable_wrist(const rw_ik_rig *rig, int side, rw_vec3 wrist,
                              const rw_ik_options *options, const rw_posture *posture);

#endif
