// Plants two feet in the world, and takes steps to keep them under a moving, turning root.
#ifndef RW_IK_STEPPER_H
#define RW_IK_STEPPER_H

#include <stdint.h>

#include "ik/pace.h"
#include "ik/skeleton.h"
#include "ik/swing.h"

// The point on the ground that the feet follow.
typedef struct rw_root {
    rw_vec3 position;
    float heading;
    rw_vec3 velocity; // level
    float turn_rate;
} rw_root;

// Puts the root in a new place, and has its velocity follow with the time constant `lag`.
void rw_root_move(rw_root *root, rw_vec3 position, float heading, float lag, float dt);

typedef struct rw_stepper_def {
    float scale;      // the legs' length over the reference person's
    float half_width; // from the root to each ankle, standing
    float splay;      // how far each foot points out, standing
    float lead;       // how far ahead of the root their places are
    // A foot that is no further than this from its place, or turned no more, is left there.
    float slack, turn_slack;
    rw_vec3 ankle_to_toes;
    float ankle_height;
} rw_stepper_def;

typedef struct rw_foot {
    rw_foothold place;
    float pitch; // positive with the heel raised, negative with the toes
    int32_t swinging;
    rw_swing swing;
    rw_foothold wanted; // what the swing was aimed at, before the terrain had its say
    int32_t blocked;    // whether an obstacle was in the way of that
    float since_aim;
    float launch_pitch;
    float stride;    // how far forward the swing goes, over a usual stride; at most 1
    float time_left; // until it lands
} rw_foot;

typedef struct rw_stepper {
    rw_stepper_def def;
    rw_foot feet[RW_SIDE_COUNT];
    rw_pace pace;
    rw_terrain_hit wall; // the latest that a foot came near
    int32_t last;        // the side that lifted last
    int32_t content;     // neither foot is stepping, or needs to
    float phase;         // 0 as a foot lifts; the next may lift at 1
    float haste;         // shortens the steps on stairs
    float tempo;         // the caller's to set: 1 keeps to the pace, more hurries and less delays
    float favour;        // likewise: above 0 the left foot starts off sooner, below 0 the right
    float level;         // the height of the ground that the body stands on, without jumps
    float root_height;
    float until_feel; // of the ground under the standing feet
} rw_stepper;

// Feet that stand as in the T-pose, and step at the least need.
rw_stepper_def rw_stepper_def_for(const rw_skeleton *skeleton);

// Stands both feet at the root.
void rw_stepper_reset(rw_stepper *stepper, const rw_stepper_def *def, const rw_terrain *terrain,
                      const rw_root *root);

void rw_stepper_update(rw_stepper *stepper, const rw_terrain *terrain, const rw_root *root,
                       float dt);

// Carries the feet along, in whatever step they are. `move` turns only about +Z.
void rw_stepper_move(rw_stepper *stepper, rw_pose move);

// The pose of the ankle of a foot at `place`, rolled on to its toes or heel by `pitch`.
rw_pose rw_ankle_at(const rw_stepper_def *def, const rw_foothold *place, float pitch);

static inline rw_pose rw_stepper_ankle(const rw_stepper *stepper, int side) {
    return rw_ankle_at(&stepper->def, &stepper->feet[side].place, stepper->feet[side].pitch);
}

#endif
