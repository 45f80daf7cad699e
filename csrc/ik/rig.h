// All that the solver needs of a skeleton and that no pose changes, worked out once.
#ifndef RW_IK_RIG_H
#define RW_IK_RIG_H

#include "ik/skeleton.h"

// The spine, chest, upper chest and neck.
#define RW_IK_SPINE_BONES (RW_BONE_HEAD - RW_BONE_SPINE)

// A bone of the spine. Those of no length are left out of the chain.
typedef struct rw_ik_link {
    int bone;
    float length;
    rw_vec3 direction; // in the T-pose
    float from_head;   // how much the head, rather than the hips, places its joint at first
    float bow;         // how far its joint goes back for each metre that the spine is shortened
    float roll;        // its share of the roll that the chest takes from the head
} rw_ik_link;

typedef struct rw_ik_spine {
    rw_ik_link links[RW_IK_SPINE_BONES];
    int link_count;
    // From the spine joint to the head joint:
    rw_vec3 direction; // in the T-pose
    float rest;        // the distance in the T-pose
    float shortest;    // the least, with head and hips aligned
    float longest;     // with the neck straightened and the back's curve kept
    float straight;    // with every bone in line
} rw_ik_spine;

// A spine that leans by a right angle from its hips is an arc, and this much shorter for it.
#define RW_IK_CURL 0.07f

// Its `longest`, at a lean whose cosine is `upright`.
static inline float rw_ik_curled_length(const rw_ik_spine *spine, float upright) {
    return spine->longest * (1.0f - RW_IK_CURL * (1.0f - upright));
}

// An arm from its upper arm's joint to the wrist, or a leg from the hip joint to the ankle.
typedef struct rw_ik_limb {
    float upper, lower, length;
    float folded;         // the least distance between its ends
    rw_vec3 lower_axis;   // the lower bone's direction in the T-pose
    rw_quat from_rest[2]; // takes each bone to +X, and its hinge to +Z
} rw_ik_limb;

typedef struct rw_ik_clavicle {
    rw_vec3 span;      // from the shoulder joint to the upper arm's
    rw_vec3 front, up; // unit vectors across it
} rw_ik_clavicle;

typedef struct rw_ik_rig {
    rw_skeleton skeleton; // scaled
    float scale;
    float trunk_length; // from the hips joint to the head joint, in the T-pose
    rw_ik_spine spine;
    rw_ik_clavicle clavicles[RW_SIDE_COUNT];
    rw_ik_limb arms[RW_SIDE_COUNT], legs[RW_SIDE_COUNT];
} rw_ik_rig;

// The skeleton must pass rw_skeleton_check. `scale` multiplies every length, those in the options
// too; to change it at run time, prepare the rig again.
void rw_ik_prepare(rw_ik_rig *rig, const rw_skeleton *skeleton, float scale);

#endif
