// One frame of a person's tracked head and hands, in their play area: metres, with +Z up and the
// floor at zero. It has no pointers and no padding, so it is also a NumPy record.
#ifndef RW_TELEOP_TRACKED_H
#define RW_TELEOP_TRACKED_H

#include <stdint.h>

#include "ik/hand.h"

typedef enum rw_button {
    RW_BUTTON_MENU,
    RW_BUTTON_GRIP,     // also pressed by `squeeze`
    RW_BUTTON_TOUCHPAD, // or a click of the stick
    RW_BUTTON_TRIGGER,  // also pressed by `trigger`
    RW_BUTTON_PRIMARY,
    RW_BUTTON_SECONDARY,
    RW_BUTTON_COUNT
} rw_button;

// All zeros is a hand that is not tracked.
typedef struct rw_tracked_hand {
    int32_t tracked;
    rw_pose pose;           // of the wrist: +X is where it points, and +Z is the thumb's side
    float age;              // seconds by which that pose is older than its frame
    float squeeze, trigger; // from 0 to 1
    float stick[2];         // right and forward, from -1 to 1
    uint32_t buttons;       // a bit for each rw_button
    int32_t has_joints;
    rw_pose joints[RW_HAND_JOINT_COUNT]; // as ik/hand.h has them; a rotation may be four zeros
} rw_tracked_hand;

typedef struct rw_tracked {
    double time; // seconds, on any clock that never runs backwards
    int32_t head_tracked;
    rw_pose head; // between the eyes, looking along +X
    rw_tracked_hand hands[RW_SIDE_COUNT];
} rw_tracked;

// Any rotation that can be normalised passes.
bool rw_tracked_hand_check(const rw_tracked_hand *hand, rw_error *error);
bool rw_tracked_check(const rw_tracked *tracked, rw_error *error);

// An analogue button lets go at less than pressed it, so that it cannot chatter.
bool rw_is_pressed(const rw_tracked_hand *hand, int button, bool was_pressed);

// The time of the latest frame. It is a double, kept as two words.
typedef struct rw_frame_clock {
    int32_t started;
    uint32_t time[2];
} rw_frame_clock;

// No movement is worked out across a longer gap between frames than this, in seconds.
#define RW_LONGEST_FRAME 0.25f

// Sets `dt` to the seconds since the latest frame, or 0 for the first. Refuses an earlier time.
bool rw_frame_clock_advance(rw_frame_clock *clock, double time, float *dt, rw_error *error);

#endif
