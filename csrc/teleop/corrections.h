// The half of arm_swing.h that keeps the rig in bounds: push back, its bucket, and rewinds.
#ifndef RW_TELEOP_CORRECTIONS_H
#define RW_TELEOP_CORRECTIONS_H

#include "teleop/arm_swing.h"

// Whether the rig's height is following the ground just now.
bool rw_follows_ground(const rw_arm_swing *rig);

// Puts the head exactly over a point on the floor, and starts the checks afresh there.
void rw_stand_at(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 place);

// Moves the rig by `move` and follows the head, for a tick. Returns false if it had to correct.
bool rw_move_or_correct(rw_arm_swing *rig, const rw_surroundings *around, rw_vec3 move, float dt);

// The two ends of a fade out.
void rw_start_fade(rw_arm_swing *rig, rw_reason reason);
void rw_jump_in_the_dark(rw_arm_swing *rig, const rw_surroundings *around);

#endif
