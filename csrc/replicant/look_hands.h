// The shapes that a replicant's hand is drawn with.
#ifndef RW_REPLICANT_LOOK_HANDS_H
#define RW_REPLICANT_LOOK_HANDS_H

#include "render/draw_list.h"
#include "replicant/replicant.h"

#define RW_MOST_HAND_ITEMS 26

// Of one of a finger's bones, at the reference height.
float rw_finger_radius(int finger, int bone);

// The list must have room. `close_up` adds what only shows from within arm's length, and doubles
// the cost.
void rw_replicant_draw_hand(const rw_replicant *replicant, int side, rw_color skin, bool close_up,
                            rw_draw_list *list);

#endif
