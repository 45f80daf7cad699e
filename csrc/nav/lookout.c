#include "nav/lookout.h"

#include "nav/terrain.h"

// A route is blocked where it has less room than this, which is well under what it was planned
// with.
#define BLOCKED 0.004f

// How many seconds of another replicant's way are kept clear.
#define FORESIGHT 1.0f

typedef struct lookout {
    const rw_traveller *traveller;
    const rw_station *stations;
    rw_outline outlines[RW_MAX_LOOKS][RW_MAX_FOOTPRINT_PARTS];
    float room;
    rw_obstruction obstruction;
    rw_precedence *right_of_way;
    const void *context;
} lookout;

static float gap_at(const lookout *look, const rw_feature *feature, int index, float limit) {
    rw_vec3 position = look->stations[index].position;
    if (rw_outline_distance(&feature->outline, rw_point_of(position)) >
        look->traveller->reach + limit) {
        return limit;
    }
    return rw_feature_gap(feature, look->outlines[index],
                          rw_parts_facing(look->traveller, feature, position.z), limit);
}

static void note_room(void *context, const rw_feature *feature) {
    lookout *look = context;
    look->room = gap_at(look, feature, 0, look->room);
}

float rw_room_at(const rw_traveller *traveller, rw_station station, float limit) {
    lookout look = {traveller, &station, .room = limit};
    rw_traveller_place(traveller, station, look.outlines[0]);
    rw_visit_features(traveller, rw_point_of(station.position), traveller->reach + limit,
                      station.position.z, note_room, &look);
    return look.room;
}

static void note_blocking(lookout *look, const rw_feature *feature, float allowed) {
    for (int i = 1; i < look->obstruction.index; i++) {
        if (gap_at(look, feature, i, BLOCKED) < allowed) {
            look->obstruction = (rw_obstruction){i, feature->id};
        }
    }
}

static void note_feature(void *context, const rw_feature *feature) {
    lookout *look = context;
    if (feature->kind == RW_FEATURE_TREAD) {
        return;
    }
    const float slack = RW_LEAST_ROOM - BLOCKED;
    float present = gap_at(look, feature, 0, 1.0f);
    // Out of an overlap, a plan promises only that the worst of it gets no worse.
    present = feature->kind != RW_FEATURE_PERSON && look->room < 0.0f ? rw_min(present, look->room)
                                                                      : present;
    note_blocking(look, feature, rw_min(BLOCKED, present - slack));
    const rw_crowd *crowd = look->traveller->crowd;
    const rw_replicant *other =
        feature->kind == RW_FEATURE_PERSON ? crowd->items[rw_crowd_find(crowd, feature->id)] : NULL;
    for (int i = 1; i <= 3 && other != NULL && look->right_of_way(look->context, other); i++) {
        rw_feature later = *feature;
        later.outline.centre.x += other->velocity.linear.x * FORESIGHT * (float)i / 3.0f;
        later.outline.centre.y += other->velocity.linear.y * FORESIGHT * (float)i / 3.0f;
        // One that is in the other's way already does best to go on.
        if (gap_at(look, &later, 0, BLOCKED) < BLOCKED) {
            break;
        }
        note_blocking(look, &later, BLOCKED);
    }
}

rw_obstruction rw_look_along(const rw_traveller *traveller, rw_station *stations, int count,
                             rw_precedence *right_of_way, const void *context) {
    lookout look = {traveller, stations, .obstruction = {count, 0}, right_of_way, context};
    rw_traveller alone = *traveller;
    alone.crowd = NULL;
    look.room = rw_room_at(&alone, stations[0], 0.0f);
    rw_point middle = rw_point_of(stations[count / 2].position);
    float radius = 0.0f, highest = stations[0].position.z;
    for (int i = 0; i < count; i++) {
        rw_vec3 *position = &stations[i].position;
        if (i > 0) {
            rw_vec3 last = stations[i - 1].position;
            position->z = last.z;
            rw_follow_ground(traveller, rw_distance(last, *position), position);
        }
        highest = rw_max(highest, position->z);
        radius = rw_max(radius, rw_apart(middle, rw_point_of(*position)));
        rw_traveller_place(traveller, stations[i], look.outlines[i]);
    }
    rw_visit_features(traveller, middle, radius + traveller->reach + BLOCKED, highest, note_feature,
                      &look);
    return look.obstruction;
}
