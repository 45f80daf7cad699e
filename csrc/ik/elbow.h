// Which way an elbow points, when it has no target.
#ifndef RW_IK_ELBOW_H
#define RW_IK_ELBOW_H

#include "ik/solver.h"

// A left arm in its chest's frame. A right arm is mirrored into one.
typedef struct rw_ik_reach {
    rw_vec3 axis;                 // unit, from the upper arm's joint to the wrist
    float extension;              // that distance, as a fraction of the arm's length
    rw_vec3 fingers, thumb, palm; // unit: where the hand points, its front edge, and its palm faces
    float hand_weight;            // 0 for a hand whose rotation is free
} rw_ik_reach;

// At right angles to the axis, and of about unit length. It is continuous in the reach, but for
// the one axis (-0.8, -0.6, 0), which leads from the shoulder through the back.
rw_vec3 rw_ik_elbow_direction(const rw_ik_reach *reach, rw_ik_elbow_model model);

#endif
