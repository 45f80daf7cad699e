// Plays a clip on any skeleton. A phase runs from 0 at the first frame to 1 at the last; one
// outside that range is clamped, and NaN counts as 0.
#ifndef RW_IK_PLAYBACK_H
#define RW_IK_PLAYBACK_H

#include "assets/clip.h"
#include "ik/skeleton.h"

// A move on the ground, in the frame that it starts from. Its z is zero.
typedef struct rw_root_motion {
    rw_vec3 shift;
    float turn;
} rw_root_motion;

// The posture in the frame of the clip's moving root, which lies on the floor beneath the hips.
// A clip that loops eases into its first frame as it ends, so that phases 1 and 0 agree.
void rw_playback_sample(const rw_clip *clip, const rw_skeleton *skeleton, float phase,
                        rw_posture *posture);

// Where the root is in the space that the clip was recorded in, scaled to the skeleton.
rw_pose rw_playback_root(const rw_clip *clip, const rw_skeleton *skeleton, float phase);

// How the root moves as the clip plays on from one phase to another. If `to` is the smaller, it
// plays to the end and on from the start. A base that follows this keeps planted feet in place.
rw_root_motion rw_playback_motion(const rw_clip *clip, const rw_skeleton *skeleton, float from,
                                  float to);

// Turns each bone, relative to its parent, from `from` (weight 0) towards `to` (weight 1), so that
// bones keep their lengths. The hips' weight also moves them. `blend` may be one of the inputs.
void rw_posture_blend(const rw_skeleton *skeleton, const rw_posture *from, const rw_posture *to,
                      const float weights[RW_BONE_COUNT], rw_posture *blend);

#endif
