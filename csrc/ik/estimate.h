// Stand-ins for missing hips and feet, from the head and the ground alone.
#ifndef RW_IK_ESTIMATE_H
#define RW_IK_ESTIMATE_H

#include "ik/solver.h"

// Under a standing head, and further behind it the lower it is. `heading` turns about +Z.
rw_vec3 rw_ik_estimate_hips(const rw_ik_rig *rig, rw_vec3 head, rw_quat heading,
                            const rw_ik_options *options, const rw_ground *ground);

// An ankle on the ground under the posed trunk, or hanging where the ground is out of reach.
rw_pose rw_ik_estimate_foot(const rw_ik_rig *rig, int side, const rw_posture *posture,
                            const rw_ik_options *options, const rw_ground *ground);

#endif
