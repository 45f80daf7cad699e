// The shapes of a bare hand that stand in for a controller's buttons.
#ifndef RW_XR_GESTURES_H
#define RW_XR_GESTURES_H

#include "teleop/tracked.h"

// A bit for each rw_button: the trigger for a pinch, the grip for a fist, and the menu button for
// the thumb on the little finger's tip with the index finger straight. `before` is the answer for
// the last frame, since a gesture lets go later than it takes hold.
uint32_t rw_xr_gestures(const rw_pose joints[RW_HAND_JOINT_COUNT], uint32_t before);

#endif
