// The control record as a policy sees it: a few numbers, each from -1 to 1. See docs/tasks.md.
#ifndef RW_TASKS_VIEW_H
#define RW_TASKS_VIEW_H

#include "tasks/agent.h"

// A base, a head, and two hands with rotations.
#define RW_MAX_VIEW_SIZE 25

// What 1 stands for in the base's numbers, in m/s and rad/s.
#define RW_VIEW_SPEED 1.5f
#define RW_VIEW_TURN_RATE 2.0f

int rw_view_size(const rw_scheme *scheme, bool has_wheels);

// The wrist's target when its numbers are zero, in the replicant's frame.
rw_vec3 rw_ready_wrist(const rw_replicant *replicant, int side);

// Numbers beyond the range are clamped. They must be finite.
rw_control rw_view_decode(const rw_scheme *scheme, const rw_replicant *replicant,
                          const float *action);

// The action that comes nearest to a record that has been checked. What the view lacks is lost.
void rw_view_encode(const rw_scheme *scheme, const rw_replicant *replicant,
                    const rw_control *control, float *action);

// Where a hand is being sent now, or else where it is.
rw_pose rw_present_target(const rw_replicant *replicant, int side);

// Its X axis and then its Y axis.
void rw_write_rotation(rw_quat rotation, float numbers[6]);

// Of a head, in its replicant's frame. A positive pitch is down.
void rw_write_gaze(rw_quat rotation, float yaw_and_pitch[2]);

#endif
