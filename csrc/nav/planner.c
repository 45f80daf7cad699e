#include "nav/planner.h"

#include <stdlib.h>

#include "nav/search.h"

#define HEADINGS_TRIED 32

// Whether the body fits anywhere at a point's goal. If not, that saves a search of everywhere.
static bool has_room_at(const rw_distance_field *field, const rw_goal *goal) {
    for (int i = 0; i < field->queue.count; i++) {
        rw_vec3 place = rw_map_numbered(field->map, field->queue.items[i].item)->place;
        const rw_vec3 places[2] = {rw_point_at(goal->outline.centre, place.z), place};
        for (int j = 0; j < 2 * (goal->has_heading ? 1 : HEADINGS_TRIED); j++) {
            int notch = j / 2;
            float heading = goal->heading + 2.0f * RW_PI * (float)notch / HEADINGS_TRIED;
            if (rw_map_room(field->map, (rw_station){places[j % 2], heading}) >= RW_LEAST_ROOM) {
                return true;
            }
        }
    }
    return false;
}

// The thing that leaves the body least room at a point's goal.
static rw_barrier crowded_goal(const rw_distance_field *field, const rw_goal *goal) {
    rw_map *map = field->map;
    float level = rw_map_numbered(map, field->queue.items[0].item)->place.z, least = INFINITY;
    rw_barrier barrier = {RW_BARRIER_NO_ROOM, .position = rw_point_at(goal->outline.centre, level)};
    rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
    rw_traveller_place(&map->traveller, (rw_station){barrier.position, goal->heading}, outlines);
    const rw_patch *tile = rw_map_tile_at(map, barrier.position);
    for (int i = 0; tile != NULL && i < tile->obstacle_count; i++) {
        const rw_neighbour *each = &tile->neighbours[i];
        float gap = rw_feature_gap(each->feature, outlines, each->parts, least);
        barrier.ids[0] = gap < least ? each->feature->id : barrier.ids[0];
        least = gap;
    }
    return barrier;
}

static rw_barrier barrier_after(const rw_attempt *attempt, const rw_goal *goal) {
    rw_vec3 place = rw_point_at(goal->outline.centre, goal->outline.low);
    if (!attempt->came_within_radius) {
        return (rw_barrier){RW_BARRIER_TURN, .position = attempt->nearest.position};
    }
    if (goal->kind == RW_GOAL_POINT) {
        return (rw_barrier){RW_BARRIER_NO_ROOM, .position = place};
    }
    return rw_out_of_reach(goal, attempt->nearest.position.z);
}

// If not even a disc can get there, the barrier is left for the caller to find.
static bool search_with_field(rw_map *map, rw_station start, const rw_goal *goal, rw_way *way,
                              rw_barrier *barrier) {
    rw_distance_field field = rw_field_from(map, goal, RW_TO_GUIDE, rw_point_of(start.position));
    const rw_cell *first = rw_open_cell_near(map, start.position);
    bool found = false;
    rw_attempt attempt;
    if (goal->kind == RW_GOAL_POINT && field.queue.count > 0 && !has_room_at(&field, goal)) {
        *barrier = crowded_goal(&field, goal);
    } else if (first != NULL && rw_field_reach(&field, first)) {
        found = rw_search(map, &field, goal, start, false, way, &attempt);
        // A tight place may need just the right line, which a coarse search can miss.
        rw_attempt finer;
        found = found || ((goal->kind == RW_GOAL_POINT || !attempt.came_within_radius) &&
                          rw_search(map, &field, goal, start, true, way, &finer));
        *barrier = found ? *barrier : barrier_after(&attempt, goal);
    }
    free(field.queue.items);
    return found;
}

// A chair that is tilted on a threshold has its origin a little off the ground.
static bool find_start(const rw_traveller *traveller, rw_station *start) {
    *start = rw_station_of(traveller->replicant);
    start->heading = rw_wrap_angle(start->heading);
    rw_vec3 above = rw_add(start->position, rw_v3(0, 0, traveller->step + 0.01f));
    float level = 0.0f;
    for (int i = 0; i < 5; i++) { // its very middle may be over a crack
        rw_point way = rw_direction_of(0.5f * RW_PI * (float)i);
        rw_vec3 probe = rw_add_scaled(above, rw_point_at(way, 0.0f), i > 0 ? 0.15f : 0.0f);
        if (rw_find_level(traveller, probe, 2.0f * traveller->rise + 0.1f, RW_LAYERS_FIXED,
                          &level)) {
            start->position.z = level;
            return true;
        }
    }
    return false;
}

bool rw_plan_way(const rw_traveller *traveller, const rw_goal *goal, rw_way *way,
                 rw_barrier *barrier) {
    rw_station start;
    *barrier = (rw_barrier){RW_BARRIER_NONE,
                            .position = rw_point_at(goal->outline.centre, goal->outline.low)};
    if (!find_start(traveller, &start)) {
        barrier->kind = RW_BARRIER_NO_GROUND;
        return false;
    }
    rw_map map = rw_map_for(traveller);
    rw_attempt attempt;
    bool found = goal->kind == RW_GOAL_ANYWHERE
                     ? rw_search(&map, NULL, goal, start, false, way, &attempt)
                     : search_with_field(&map, start, goal, way, barrier);
    found = found && rw_smooth(&map, way, goal->kind == RW_GOAL_POINT && !goal->has_heading);
    bool is_full = map.is_full;
    rw_map_free(&map);
    if (is_full) {
        *barrier =
            (rw_barrier){RW_BARRIER_TOO_LARGE, .position = rw_point_at(goal->outline.centre, 0)};
    } else if (!found && barrier->kind == RW_BARRIER_NONE) {
        *barrier = goal->kind == RW_GOAL_ANYWHERE
                       ? (rw_barrier){RW_BARRIER_TURN, .position = start.position}
                       : rw_find_barrier(traveller, start, goal);
    }
    return found;
}

static bool list_sites(rw_map *map, rw_vec3 start, float range, rw_site **sites, int *count,
                       rw_error *error) {
    int capacity = 0;
    for (int i = 0; i < map->patch_count * RW_TILE_CELLS; i++) {
        const rw_cell *cell =
            map->patches[i / RW_TILE_CELLS]->key.is_district ? NULL : rw_map_numbered(map, i + 1);
        uint32_t headings =
            cell != NULL ? cell->visited[0] | cell->visited[1] | cell->visited[2] | cell->visited[3]
                         : 0;
        rw_site site = {.room = -INFINITY};
        for (int notch = 0; headings != 0 && site.room < RW_AMPLE_ROOM; notch++, headings >>= 1U) {
            rw_station station = {cell->place, rw_wrap_angle(2.0f * RW_PI * (float)notch / 32.0f)};
            float room = (headings & 1U) != 0 ? rw_map_room(map, station) : -INFINITY;
            site = room > site.room ? (rw_site){station, room, cell->turning_room} : site;
        }
        if (site.room >= RW_LEAST_ROOM && rw_distance(site.station.position, start) <= range) {
            rw_site *grown = rw_reserve(*sites, &capacity, *count + 1, sizeof site, error);
            if (grown == NULL) {
                return false;
            }
            *sites = grown;
            grown[(*count)++] = site;
        }
    }
    return true;
}

bool rw_find_sites(const rw_traveller *traveller, float range, rw_site **sites, int *count,
                   rw_error *error) {
    *sites = NULL;
    *count = 0;
    rw_station start;
    if (!find_start(traveller, &start)) {
        return true;
    }
    rw_map map = rw_map_for(traveller);
    rw_explore(&map, start, range);
    bool listed = map.is_full ? RW_FAIL(error, RW_ERROR_INVALID,
                                        "the floor that this replicant can get to is too large to "
                                        "list; give a smaller `within`")
                              : list_sites(&map, start.position, range, sites, count, error);
    rw_map_free(&map);
    return listed;
}
