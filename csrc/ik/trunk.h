// Estimates the hips and chest from the head and hands, over time. docs/tracker.md explains how.
//
// Everything is in one frame whose +Z is up. The estimate reads velocities, so a frame that is
// fixed to the ground suits a walker best, and one that is fixed to the chair suits a rider.
#ifndef RW_IK_TRUNK_H
#define RW_IK_TRUNK_H

#include <stdint.h>

#include "ik/smoothing.h"
#include "ik/solver.h"
#include "ik/tracker_fit.h"

typedef struct rw_trunk_input {
    rw_pose head;
    rw_ik_target hands[RW_SIDE_COUNT]; // as the solver takes them: a weight of 0 is no hand
    float floor;                       // its height under the body
    const rw_pose *seat;               // where the hips are held, or NULL for a body on its feet
} rw_trunk_input;

// A plain value with no padding.
typedef struct rw_trunk {
    // The estimate, as of the latest update.
    rw_pose hips, chest;
    rw_pose head;    // the given one, unless a seated body has to lean or cannot get there
    rw_vec3 support; // the point on the floor that the feet belong about
    float heading;   // of the hips
    float sitting;   // from 0 on its feet to 1 on a seat, given or guessed

    // What it remembers. A lean is a level vector: which way, and as long as the angle.
    int32_t started, seated;
    float dragged;      // how far a low body has lately drawn its feet after it, backwards
    rw_vec3 travel;     // the support's velocity, over about a step
    rw_vec3 usual_lean; // for the head's height and tilt
    rw_vec3 kept_lean;  // beyond that, from the head moving while the feet or the hips stay
    rw_spring lean[2];  // along X and Y, smoothed; on a seat, only what the hands add
    rw_spring hips_heading, chest_heading;
    rw_spring chest_pitch, chest_roll; // beyond the lean
} rw_trunk;

// Forgets the past: the next update takes the body to have been at rest where it is.
void rw_trunk_reset(rw_trunk *trunk);

// The input must be finite, with unit rotations, and `dt` positive.
void rw_trunk_update(rw_trunk *trunk, const rw_ik_rig *rig, const rw_trunk_input *input, float dt);

// Sets the head, hips and chest of `targets` to the estimate.
void rw_trunk_set_targets(const rw_trunk *trunk, rw_ik_targets *targets);

// Sets the options for the spine that suit those targets: they already make a spine, which the
// solver is to leave as it is, and hips on a seat stay there.
void rw_trunk_set_options(const rw_trunk *trunk, rw_ik_options *options);

// For when the frame jumps: what was at `pose` is now at rw_compose(move, pose). `move` turns only
// about +Z.
void rw_trunk_move(rw_trunk *trunk, rw_pose move);

// The numbers that are fitted to real motion. tools/fit_tracker.py says what each is.
typedef struct rw_tracker_fit {
#define RW_DECLARE_NUMBER(name, value) float name;
    RW_TRACKER_FIT(RW_DECLARE_NUMBER)
#undef RW_DECLARE_NUMBER
} rw_tracker_fit;

extern const rw_tracker_fit rw_tracker_fitted;

// rw_trunk_update with other numbers than rw_tracker_fitted, so that they can be fitted.
void rw_trunk_update_with(rw_trunk *trunk, const rw_tracker_fit *fit, const rw_ik_rig *rig,
                          const rw_trunk_input *input, float dt);

#endif
