// The path of a foot through the air, from one foothold to the next.
#ifndef RW_IK_SWING_H
#define RW_IK_SWING_H

#include "ik/foothold.h"

typedef struct rw_swing {
    rw_foothold from, to;
    float progress; // from 0 to 1
    float lift;     // above the path, half way
    float crest;    // the height that the path keeps to in its middle, on uneven ground
    float uneven;   // 0 where a straight line clears the ground, 1 on stairs
    // Left by changes of aim, so that the foot does not jump. They fade as it goes.
    rw_vec3 offset, facing_offset;
} rw_swing;

// Gives the swing a new end, or its first.
void rw_swing_aim(rw_swing *swing, const rw_terrain *terrain, rw_foothold to, float lift);

// Where the sole is now.
rw_foothold rw_swing_place(const rw_swing *swing);

#endif
