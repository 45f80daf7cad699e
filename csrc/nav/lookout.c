#include "nav/lookout.h"

#include "nav/doors.h"
#include "nav/terrain.h"

// A route is blocked where it has less room than this, which is well under what it was planned
// with.
#define BLOCKED 0.004f

// How many seconds of another replicant's way are kept clear.
#define FORESIGHT 1.0f

// Between two stations that are this near to a door, in metres, it looks at this many pieces.
#define NEAR_A_DOOR 0.1f
#define PIECES 4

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
            look->obstruction = (rw_obstruction){i, feature->id, 0};
        }
    }
}

// From the station before `index` up to that one.
static float least_gap_to(const lookout *look, const rw_feature *feature, int index) {
    rw_station from = look->stations[index - 1], to = look->stations[index];
    float turn = rw_wrap_angle(to.heading - from.heading), least = NEAR_A_DOOR;
    for (int piece = 1; piece <= PIECES; piece++) {
        float share = (float)piece / PIECES;
        rw_station between = {rw_lerp(from.position, to.position, share),
                              from.heading + share * turn};
        rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
        rw_traveller_place(look->traveller, between, outlines);
        least = rw_feature_gap(feature, outlines,
                               rw_parts_facing(look->traveller, feature, to.position.z), least);
    }
    return least;
}

static void note_grazing(lookout *look, const rw_feature *door, float present) {
    float allowed = rw_min(RW_LEAST_ROOM, present) - BLOCKED;
    for (int i = 1; i < look->obstruction.index && look->obstruction.grazed == 0; i++) {
        if (gap_at(look, door, i, NEAR_A_DOOR) < NEAR_A_DOOR &&
            least_gap_to(look, door, i) < allowed) {
            look->obstruction.grazed = door->id;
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
    const rw_scene *scene = look->traveller->replicant->scene;
    if (rw_door_of(scene, rw_scene_find(scene, feature->id)) != NULL) {
        note_grazing(look, feature, present);
    }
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
    lookout look = {traveller, stations, .obstruction = {count, 0, 0}, right_of_way, context};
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
