// What the actions of the arms and hands share: their refusals, and their stages.
#ifndef RW_ACTIONS_ERRAND_H
#define RW_ACTIONS_ERRAND_H

#include "actions/motion.h"
#include "replicant/grip.h"

// Checks `sides` and `duration`.
bool rw_check_errand(const rw_driver *driver, const rw_action_def *def, rw_error *error);

// Each of these fails the action if it must, and returns whether it is still running.

bool rw_require_usable_arm(const rw_replicant *replicant, rw_action *action, int side);

// A shortfall of up to `tolerance` passes. `what` names the target.
bool rw_require_reach(const rw_replicant *replicant, rw_action *action, int side, rw_vec3 wrist,
                      float tolerance, const char *what);

// `distance` is the verdict's.
bool rw_require_grasp(const rw_replicant *replicant, rw_action *action, int side, rw_id id,
                      rw_grasp_verdict verdict, float distance);

// After a hand has closed on the action's target and not got it: fails, with the cause.
void rw_fail_to_take(const rw_replicant *replicant, rw_action *action);

// That the errand's hand still has its load.
bool rw_require_kept_load(const rw_replicant *replicant, rw_action *action);

// Sets the errand's side to one of `sides` that holds something; the right, if both do.
bool rw_require_load(const rw_replicant *replicant, rw_action *action);

// For a controller's `previous`.
bool rw_require_new_motion(const rw_driver *driver, rw_action *action, const rw_action *previous);

// What is touched as a stage begins counts only if the stage presses further into it.
void rw_begin_stage(const rw_driver *driver, rw_action *action, rw_stage stage);

// Begins the errand's outward stage, for its side.
void rw_set_out(const rw_driver *driver, rw_action *action, const rw_choice *choice, rw_id anchor);

// Begins its last stage, which takes the hands that went out back to rest.
void rw_turn_back(const rw_driver *driver, rw_action *action);

// After a step of a motion: whether the hands have arrived. If they collide, or stall further than
// `tolerance` from their goals, the action fails.
bool rw_has_arrived(const rw_driver *driver, rw_action *action, float tolerance);

// These write the grip. The velocity is in the world's axes.
void rw_close_hand(rw_control *control, int side, rw_id body);
void rw_open_hand(const rw_replicant *replicant, int side, rw_vec3 velocity);

// After a step: whether a body that was let go has come to rest, or is no longer free.
bool rw_has_landed(const rw_replicant *replicant, rw_release *release);

// Leaves the grip as set_grip would, with no body named and no velocity given.
void rw_settle_grip(const rw_replicant *replicant, int side);

// The `finish` of an errand that goes out, handles something and comes back.
void rw_finish_errand(rw_driver *driver, const rw_action *action);

// How near its goal such an errand's hand must come, in metres.
#define RW_ERRAND_TOLERANCE 0.04f

#endif
