#include "nav/legs.h"

#include "nav/field.h"

#define SPACING 0.15f

// A piece that sweeps sideways by no more than this cannot hide a touch between its ends.
#define FINEST_SWEEP 0.03f

// In metres of going straight ahead: a radian of turn, and coming to a stop to do something else.
#define TURNING_COST 0.3f
#define STOPPING_COST 0.25f

rw_station rw_station_after(rw_station from, rw_leg leg) {
    float half = 0.5f * leg.turn;
    if (leg.distance != 0.0f) {
        float chord = leg.distance * (fabsf(half) > 1e-4f ? rw_sin(half) / half : 1.0f);
        rw_point way = rw_direction_of(from.heading + half);
        from.position = rw_add(from.position, rw_v3(chord * way.x, chord * way.y, 0.0f));
    }
    from.heading += leg.turn;
    return from;
}

bool rw_way_add(rw_way *way, rw_waystation next) {
    rw_error error;
    rw_waystation *items =
        rw_reserve(way->items, &way->capacity, way->count + 1, sizeof next, &error);
    if (items != NULL) {
        way->items = items;
        items[way->count++] = next;
    }
    return items != NULL;
}

float rw_leg_cost(const rw_traveller *traveller, rw_leg previous, rw_leg leg) {
    float reversing = rw_has_wheels(traveller->replicant) ? 2.5f : 4.0f;
    bool is_first = previous.distance == 0.0f && previous.turn == 0.0f;
    bool goes_on = rw_leg_is_spin(leg) ? rw_leg_is_spin(previous) && leg.turn * previous.turn > 0.0f
                                       : leg.distance * previous.distance > 0.0f;
    return (leg.distance < 0.0f ? -reversing * leg.distance : leg.distance) +
           TURNING_COST * fabsf(leg.turn) + (goes_on || is_first ? 0.0f : STOPPING_COST);
}

static rw_station station_on_ground(rw_map *map, rw_station from, rw_leg leg) {
    rw_station to = rw_station_after(from, leg);
    if (!rw_leg_is_spin(leg)) {
        to.position.z = rw_map_level(map, from.position, rw_point_of(to.position));
    }
    return to;
}

// The least room in the course of a short piece, given that at its ends. It is looked for only
// where it might be too little.
static float room_between(rw_map *map, rw_station from, rw_leg piece, float first, float last) {
    // Going straight on, the body covers its own track but for a sliver at its round corners.
    float sweep = map->traveller.reach * fabsf(piece.turn) + 0.19f * fabsf(piece.distance);
    float least = rw_min(first, last);
    if (first + last - sweep >= RW_LEAST_ROOM) {
        return least;
    }
    int count = 1 + (int)(sweep / FINEST_SWEEP);
    for (int i = 1; i < count && least >= rw_min(first, RW_LEAST_ROOM) - 1e-4f; i++) {
        rw_leg part = rw_leg_share(piece, (float)i / (float)count);
        least = rw_min(least, rw_map_room(map, rw_station_after(from, part)));
    }
    return least;
}

bool rw_try_leg(rw_map *map, rw_waystation *at, rw_leg leg) {
    int count = rw_leg_pieces(leg, SPACING);
    rw_leg piece = rw_leg_share(leg, 1.0f / (float)count);
    rw_waystation now = *at;
    leg.room = now.room;
    for (int i = 0; i < count; i++) {
        rw_station next = station_on_ground(map, now.station, piece);
        float room = rw_map_room(map, next), needed = rw_min(now.room, RW_LEAST_ROOM) - 1e-4f;
        // With less than the least, sliding along a wall must not pass for a way through a gap.
        bool gains = room >= RW_LEAST_ROOM || room > now.room + 1e-4f || now.cost < 1.5f;
        if (room < needed || !gains) {
            return false;
        }
        leg.room = rw_min(leg.room, room_between(map, now.station, piece, now.room, room));
        if (leg.room < rw_min(at->room, RW_LEAST_ROOM) - 1e-4f) {
            return false;
        }
        float cost = rw_leg_cost(&map->traveller, now.leg, piece) * rw_cost_of_room(room);
        now = (rw_waystation){next, room, now.cost + cost, piece};
    }
    now.leg = leg;
    *at = now;
    return true;
}
