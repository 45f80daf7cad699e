// Joins far-apart stations of a way with an arc, a straight run and an arc, wherever that is clear.
#include <stdlib.h>

#include "nav/search.h"

// A shortcut may cost this much more than what it replaces, as it is quicker to drive.
#define ALLOWANCE 0.03f

// It stops looking further along after this many stations in a row that it could not join.
#define MOST_MISSES 3

#define JOIN_LEGS 3

typedef struct join {
    rw_leg legs[JOIN_LEGS];
} join;

// A turn to one side, from nothing up to a whole circle.
static float turn_to_side(float angle, float side) {
    float turn = side * rw_wrap_angle(angle);
    return side * (turn < -1e-3f ? turn + 2.0f * RW_PI : rw_max(turn, 0.0f));
}

// Round a circle of each radius, which is positive on the left. `sides` are their signs, which a
// radius of 0 still needs. Both stations face the way that the body travels.
static bool join_circles(rw_station from, rw_station to, const float radii[2], const float sides[2],
                         join *out) {
    rw_point first = rw_point_from(rw_point_of(from.position), rw_direction_of(from.heading),
                                   (rw_point){0.0f, sides[0] * radii[0]});
    rw_point second = rw_point_from(rw_point_of(to.position), rw_direction_of(to.heading),
                                    (rw_point){0.0f, sides[1] * radii[1]});
    float apart = rw_apart(first, second), offset = sides[1] * radii[1] - sides[0] * radii[0];
    if (apart <= fabsf(offset) + 1e-4f) {
        return false;
    }
    float run = sqrtf(apart * apart - offset * offset);
    float heading = rw_atan2(second.y - first.y, second.x - first.x) - rw_atan2(offset, run);
    float turns[2] = {turn_to_side(heading - from.heading, sides[0]),
                      turn_to_side(to.heading - heading, sides[1])};
    *out = (join){{{radii[0] * fabsf(turns[0]), turns[0], 0.0f},
                   {.distance = run},
                   {radii[1] * fabsf(turns[1]), turns[1], 0.0f}}};
    return true;
}

static bool is_empty(rw_leg leg) {
    return fabsf(leg.distance) + fabsf(leg.turn) < 1e-4f;
}

static float cost_of(const rw_traveller *traveller, rw_leg previous, const join *way) {
    float cost = 0.0f;
    for (int i = 0; i < JOIN_LEGS; i++) {
        if (!is_empty(way->legs[i])) {
            cost += rw_leg_cost(traveller, previous, way->legs[i]);
            previous = way->legs[i];
        }
    }
    return cost;
}

typedef struct style {
    float radii[2];
    bool reverses;
} style;

// Returns its cost where there is ample room, or infinity.
static float cheapest_join(const rw_traveller *traveller, const rw_waystation *at, rw_station to,
                           style how, bool ends_facing_anyhow, join *best) {
    rw_station from = at->station;
    from.heading += how.reverses ? RW_PI : 0.0f;
    to.heading += how.reverses ? RW_PI : 0.0f;
    how.radii[1] = ends_facing_anyhow ? 0.0f : how.radii[1];
    float least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const float sides[2] = {i % 2 == 0 ? 1.0f : -1.0f, i < 2 ? 1.0f : -1.0f};
        join each;
        if (!join_circles(from, to, how.radii, sides, &each)) {
            continue;
        }
        each.legs[2].turn = ends_facing_anyhow ? 0.0f : each.legs[2].turn;
        for (int leg = 0; leg < JOIN_LEGS && how.reverses; leg++) {
            each.legs[leg].distance = -each.legs[leg].distance;
        }
        float cost = cost_of(traveller, at->leg, &each);
        if (cost < least) {
            least = cost;
            *best = each;
        }
    }
    return least;
}

// The stations after each leg of a shortcut.
typedef struct shortcut {
    rw_waystation ends[JOIN_LEGS];
    int count;
} shortcut;

static bool try_join(rw_map *map, rw_waystation at, const join *way, float budget, shortcut *out) {
    out->count = 0;
    for (int i = 0; i < JOIN_LEGS; i++) {
        if (!is_empty(way->legs[i])) {
            if (!rw_try_leg(map, &at, way->legs[i]) || at.cost > budget) {
                return false;
            }
            out->ends[out->count++] = at;
        }
    }
    return true;
}

// Wide arcs are tried first, since they can be taken at speed.
static bool find_shortcut(rw_map *map, const rw_waystation *at, const rw_waystation *to, float cost,
                          bool ends_facing_anyhow, shortcut *out) {
    static const style styles[] = {{{0.9f, 0.9f}, false},
                                   {{0.4f, 0.4f}, false},
                                   {{0.0f, 0.6f}, false},
                                   {{0.0f, 0.0f}, false},
                                   {{0.4f, 0.4f}, true}};
    for (int i = 0; i < RW_COUNT_OF(styles); i++) {
        join way;
        if (cheapest_join(&map->traveller, at, to->station, styles[i], ends_facing_anyhow, &way) <=
                cost + ALLOWANCE &&
            try_join(map, *at, &way, at->cost + cost + ALLOWANCE, out) &&
            (out->count == 0 || fabsf(out->ends[out->count - 1].station.position.z -
                                      to->station.position.z) < 0.25f)) {
            return true;
        }
    }
    return false;
}

// Legs that curve alike become one.
static bool extend(rw_way *way, rw_waystation next) {
    rw_waystation *last = &way->items[way->count - 1];
    rw_leg a = last->leg, b = next.leg;
    bool is_alike = rw_leg_is_spin(a) && rw_leg_is_spin(b)
                        ? way->count > 1
                        : a.distance * b.distance > 0.0f &&
                              fabsf(a.turn / a.distance - b.turn / b.distance) < 1e-3f;
    if (!is_alike) {
        return rw_way_add(way, next);
    }
    *last = next;
    last->leg = (rw_leg){a.distance + b.distance, a.turn + b.turn, rw_min(a.room, b.room)};
    return true;
}

// From station `first` of the rough way, which is where the smooth one ends. Returns the station
// that it gets to.
static int furthest_shortcut(rw_map *map, const rw_way *rough, int first, const rw_waystation *at,
                             bool ends_facing_anyhow, shortcut *best) {
    int last = rough->count - 1, reached = first + 1;
    *best = (shortcut){{rough->items[reached]}, 1};
    best->ends[0].cost += at->cost - rough->items[first].cost;
    for (int span = 2, misses = 0, to = reached; to < last; span += 1 + span / 3) {
        // The end is always worth one try.
        to = misses < MOST_MISSES && first + span < last ? first + span : last;
        shortcut found;
        if (find_shortcut(map, at, &rough->items[to],
                          rough->items[to].cost - rough->items[first].cost,
                          ends_facing_anyhow && to == last, &found)) {
            *best = found;
            reached = to;
            misses = 0;
        } else {
            misses += span > 8;
        }
    }
    return reached;
}

bool rw_smooth(rw_map *map, rw_way *way, bool ends_facing_anyhow) {
    rw_way smooth = {0};
    bool added = rw_way_add(&smooth, way->items[0]);
    for (int first = 0; added && first < way->count - 1;) {
        shortcut best;
        first = furthest_shortcut(map, way, first, &smooth.items[smooth.count - 1],
                                  ends_facing_anyhow, &best);
        for (int i = 0; added && i < best.count; i++) {
            added = extend(&smooth, best.ends[i]);
        }
    }
    free(way->items);
    *way = smooth;
    if (!added) {
        rw_map_lack_memory(map);
    }
    return !map->is_full;
}
