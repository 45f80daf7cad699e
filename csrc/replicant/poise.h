// What a replicant remembers of how it holds its body. It is apart from the files that work on it
// because a replicant contains it. Poses are in the replicant's frame.
#ifndef RW_REPLICANT_POISE_H
#define RW_REPLICANT_POISE_H

#include "ik/trunk.h"
#include "replicant/control.h"

// The head, a hand, the hips or the chest.
typedef struct rw_effector {
    rw_pose pose;
    rw_vec3 wanted; // the way that it last tried to move
    int32_t tucked; // at rest inside the hull, where nothing can block it
} rw_effector;

// How the trunk helps the hands. All zeros is upright.
typedef struct rw_stance {
    float forward, left; // its lean, in radians
    float twist;         // to the left
    float crouch;        // from 0 to 1
} rw_stance;

// A rider's hand on its push rim.
typedef struct rw_stroke {
    float angle; // forward of where it rests, about the axle
    float lift;  // off the rim, in metres
    int32_t recovering;
} rw_stroke;

// What a clip does with a shoulder.
typedef struct rw_shrug {
    rw_quat rotation; // away from the chest
    float weight;     // at 1, the solver adds no swing of its own
} rw_shrug;

static inline rw_shrug rw_no_shrug(void) {
    return (rw_shrug){rw_quat_identity(), 0.0f};
}

typedef struct rw_poise {
    rw_effector effectors[RW_EFFECTOR_COUNT];

    rw_shrug shrugs[RW_SIDE_COUNT];
    // These take over from where the joint is, and fade out when they are released.
    rw_ik_target elbows[RW_SIDE_COUNT], knees[RW_SIDE_COUNT], feet[RW_SIDE_COUNT];

    rw_stance stance;
    int32_t stance_lags; // it could not keep up with the hands' targets in the latest step
    rw_stroke strokes[RW_SIDE_COUNT];
    rw_trunk tracker; // used while the head or chest has a target
} rw_poise;

#endif
