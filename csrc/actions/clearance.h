// Trying an arm at a place, without moving it. Poses are in the replicant's frame.
#ifndef RW_ACTIONS_CLEARANCE_H
#define RW_ACTIONS_CLEARANCE_H

#include "replicant/replicant.h"

// Nothing further off than this is looked for, in metres.
#define RW_AMPLE_CLEARANCE 0.03f

typedef struct rw_waypoint {
    rw_pose wrist;
    float
        swivel; // of the elbow about the line to the wrist, outwards and up from where it would be
} rw_waypoint;

typedef enum rw_clearance_kind {
    RW_ARM_CLEARANCE,   // from what is around
    RW_LOAD_CLEARANCE,  // likewise
    RW_TRUNK_CLEARANCE, // likewise, as it leans to help
    RW_SELF_CLEARANCE,  // of the hand and load, from the body and its chair
    RW_CLEARANCE_KINDS
} rw_clearance_kind;

// In metres; negative for an overlap.
typedef struct rw_clearance {
    float of[RW_CLEARANCE_KINDS];
} rw_clearance;

rw_clearance rw_clearance_at(const rw_replicant *replicant, int side, rw_waypoint point);

// How far short of `wrist` the hand would stop, with all the help that the trunk can give.
float rw_shortfall(const rw_replicant *replicant, int side, rw_vec3 wrist);

// The target that gives an elbow its swivel.
rw_vec3 rw_swivelled_elbow(const rw_replicant *replicant, const rw_posture *trunk, int side,
                           rw_waypoint point);

// Where the arm is now.
rw_waypoint rw_present_waypoint(const rw_replicant *replicant, int side);

#endif
