// Trying a few stations against the world as it is now, with no map and no memory.
#ifndef RW_NAV_LOOKOUT_H
#define RW_NAV_LOOKOUT_H

#include "nav/traveller.h"

// Between the traveller at a station and the nearest obstacle, up to `limit`.
float rw_room_at(const rw_traveller *traveller, rw_station station, float limit);

#define RW_MAX_LOOKS 24

// What is in the way along some stations, of which the first is where the traveller is.
typedef struct rw_obstruction {
    int index; // of the first station that is blocked, or their count
    rw_id id;
    // A door that they pass more closely than a plan would, or 0. A plan has a shut door open, and
    // so leaves its leaf no margin.
    rw_id grazed;
} rw_obstruction;

// It sets the stations' heights. What the traveller is already too near to is in the way only of
// coming nearer. A replicant that has `right_of_way` is also where it will soon be.
typedef bool rw_precedence(const void *context, const rw_replicant *other);
rw_obstruction rw_look_along(const rw_traveller *traveller, rw_station *stations, int count,
                             rw_precedence *right_of_way, const void *context);

#endif
