// What the parts of the trunk's estimate share.
#ifndef RW_IK_TRUNK_PARTS_H
#define RW_IK_TRUNK_PARTS_H

#include "ik/foothold.h"
#include "ik/trunk.h"
#include "ik/turns.h"

// The furthest that the chest turns from the hips.
#define RW_TRUNK_TWIST 0.7f

// What one update works with.
typedef struct rw_trunk_moment {
    const rw_tracker_fit *fit;
    const rw_ik_rig *rig;
    const rw_trunk_input *input;
    rw_vec3 hands[RW_SIDE_COUNT]; // from the head, in arm lengths; a missing one hangs
    rw_vec3 head_lean;
    float gaze; // the head's heading
    float dt;   // 0 in the first update
} rw_trunk_moment;

// In the first update a filter starts at its goal.
static inline float rw_trunk_filter(rw_spring *spring, float goal, float lag, float dt) {
    if (dt == 0.0f) {
        *spring = (rw_spring){goal, 0.0f};
        return goal;
    }
    return rw_spring_follow(spring, goal, lag, dt);
}

static inline rw_vec3 rw_trunk_filter_lean(rw_trunk *trunk, rw_vec3 goal, float lag, float dt) {
    return rw_v3(rw_trunk_filter(&trunk->lean[0], goal.x, lag, dt),
                 rw_trunk_filter(&trunk->lean[1], goal.y, lag, dt), 0.0f);
}

// `rotation`, and then tipped over by a lean.
static inline rw_quat rw_trunk_tip(rw_quat rotation, rw_vec3 lean) {
    rw_vec3 axis = rw_normalize_or(rw_left_of(lean), rw_unit_axis(1));
    return rw_quat_multiply(rw_quat_about(axis, rw_length(lean)), rotation);
}

// The chest's rotation before the trunk leans by `lean`. Call it once in an update.
rw_quat rw_trunk_carry_chest(rw_trunk *trunk, const rw_trunk_moment *now, rw_vec3 lean);

// Each sets the estimate, once the headings are known.
void rw_trunk_stand(rw_trunk *trunk, const rw_trunk_moment *now);
void rw_trunk_sit(rw_trunk *trunk, const rw_trunk_moment *now);

#endif
