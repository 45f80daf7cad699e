// Taking one hand or both along their routes.
#ifndef RW_ACTIONS_MOTION_H
#define RW_ACTIONS_MOTION_H

#include "actions/driver.h"

// Fixes a wrist's pose, given in the replicant's frame, to a body's position or with 0 to the
// world.
rw_anchor rw_anchor_to(const rw_driver *driver, rw_id id, rw_pose wrist);

// In the replicant's frame, as things are now, and with a rotation.
rw_pose rw_anchor_pose(const rw_driver *driver, int side, const rw_anchor *anchor);

// It takes longer than `duration` if the trunk cannot lean or crouch so fast, or on a detour.
rw_arm_motion rw_motion_lasting(float duration);

// Adds a hand: on a route that is given, or on one that is found for it.
void rw_motion_follow(const rw_driver *driver, rw_arm_motion *motion, int side, rw_anchor goal,
                      const rw_route *route);
void rw_motion_go(const rw_driver *driver, rw_arm_motion *motion, int side, rw_anchor goal,
                  bool straight);

// Adds a hand that goes to rest. If there is no room for its load there, it finds another way to
// carry that.
void rw_motion_go_home(const rw_driver *driver, rw_arm_motion *motion, int side);

// Before each step.
void rw_motion_drive(rw_driver *driver, rw_arm_motion *motion);

// After each step: whether the hands have arrived or stalled. If so, `miss` is the furthest that
// one is from its goal.
bool rw_motion_is_over(const rw_driver *driver, rw_arm_motion *motion, float *miss);

// These end a motion: with the hands held where they are, or left to rest if that was their goal.
void rw_motion_halt(rw_driver *driver, const rw_arm_motion *motion);
void rw_motion_rest(rw_driver *driver, const rw_arm_motion *motion);

#endif
