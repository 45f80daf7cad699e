// Where a hand can get a purchase on a jointed body, and whether an arm gets there.
#ifndef RW_ACTIONS_PURCHASE_H
#define RW_ACTIONS_PURCHASE_H

#include "replicant/replicant.h"

#define RW_MAX_PURCHASES 5

// Points for the palm in the body's frame, best first, for moving it the way of `sign`. They are
// its handles, and places on a leaf to push at. Returns how many.
int rw_find_purchases(const rw_replicant *replicant, const rw_body *body, float sign,
                      rw_vec3 points[RW_MAX_PURCHASES]);

#define RW_REACH_HEIGHTS 48
#define RW_REACH_BEARINGS 12

// How far out from each shoulder a palm gets, by height and bearing. A plan asks too often to pose
// the body each time, so each entry is worked out when it is first needed. Start it zeroed.
typedef struct rw_reach_table {
    const rw_replicant *replicant;
    float distances[RW_SIDE_COUNT][RW_REACH_HEIGHTS][RW_REACH_BEARINGS]; // 0 until it is known
} rw_reach_table;

// How much further the palm could go than to a point in the replicant's frame, in metres. It is
// negative if the point is too far, or where no arm works: close in, or behind.
float rw_reach_to_spare(rw_reach_table *table, int side, rw_vec3 point);

#endif
