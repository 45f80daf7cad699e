#include "nav/search.h"

#include <stdlib.h>
#include <string.h>

#define HEADING_COUNT 32
#define NOTCH (2.0f * RW_PI / HEADING_COUNT)

// Long enough to leave a cell, or in a cramped one a quarter of it, in any direction.
#define STRIDE (1.43f * RW_CELL_SIZE)
#define CRAMPED 0.15f

// The field's distances count for this much more than costs so far, which hurries the search.
// Smoothing wins back most of what that loses.
#define HASTE 1.8f

#define MOST_NODES 3000000

// It gives up after this many stations that are no nearer: about as many as a large house has, or a
// large room once it has been at the goal, or if it is a fine search.
#define MOST_FRUITLESS 250000
#define MOST_FRUITLESS_NEARBY 60000

// With this much room to turn in a cell, there is room to turn in those around it too.
#define OPEN_FLOOR 0.25f

// A goal's judge may refuse this many stations at length. No two of them are this close.
#define MOST_TRIALS 40
#define TRIAL_SPACING 0.14f
#define TRIAL_TURN 0.5f

// From this near, the search tries to go straight to a point.
#define LAST_STRETCH 0.45f

// A leg is tried only when its node is taken from the queue, since most never are.
typedef struct node {
    rw_waystation at;
    int parent;
    float ahead; // the field's distance
    bool is_end;
} node;

typedef struct fine_visits {
    uint32_t words[16][2];
} fine_visits;

typedef struct search {
    rw_map *map;
    rw_distance_field *field;
    const rw_goal *goal;
    node *nodes;
    int count, capacity;
    rw_queue queue;
    rw_station trials[MOST_TRIALS];
    int trial_count;
    bool is_fine;
    fine_visits *fine;
    int fine_count, fine_capacity;
} search;

static int add_node(search *self, node next) {
    if (self->count == self->capacity) {
        rw_error error;
        self->map->is_full |= self->count >= MOST_NODES;
        if (self->map->is_full) {
            return 0;
        }
        node *nodes =
            rw_reserve(self->nodes, &self->capacity, self->count + 4096, sizeof next, &error);
        if (nodes == NULL) {
            rw_map_lack_memory(self->map);
            return 0;
        }
        self->nodes = nodes;
    }
    self->nodes[self->count] = next;
    return self->count++;
}

static void enqueue(search *self, node next) {
    float key = next.at.cost + HASTE * next.ahead;
    if (!rw_queue_push(&self->queue, key, add_node(self, next))) {
        rw_map_lack_memory(self->map);
    }
}

static rw_cell *cell_of(rw_map *map, rw_station station) {
    return rw_map_cell(map, rw_cell_index(station.position.x), rw_cell_index(station.position.y),
                       station.position.z);
}

static float notch_size(const search *self) {
    return self->is_fine ? 0.5f * NOTCH : NOTCH;
}

static int notch_of(const search *self, float heading) {
    return rw_cell_index(heading * (RW_CELL_SIZE / notch_size(self)));
}

// Which of `count` strips across a cell has a coordinate.
static int strip_of(float coordinate, int index, int count) {
    float share = coordinate * (1.0f / RW_CELL_SIZE) - (float)index + 0.5f;
    return (int)rw_clamp(share * (float)count, 0.0f, (float)count - 0.5f);
}

// The word and bit that say whether a station like this has been visited; NULL if memory runs out.
static uint32_t *visits_of(search *self, rw_cell *cell, rw_station station, uint32_t *bit) {
    unsigned notch = (unsigned)notch_of(self, station.heading);
    int strips = cell->room >= CRAMPED ? 1 : self->is_fine ? 4 : 2;
    int part = strip_of(station.position.x, cell->column, strips) +
               strips * strip_of(station.position.y, cell->row, strips);
    *bit = 1U << notch % HEADING_COUNT;
    if (!self->is_fine) {
        return &cell->visited[part];
    }
    if (cell->fine_visits == 0) {
        rw_error error;
        fine_visits *all =
            rw_reserve(self->fine, &self->fine_capacity, self->fine_count + 1, sizeof *all, &error);
        if (all == NULL) {
            rw_map_lack_memory(self->map);
            return NULL;
        }
        self->fine = all;
        all[self->fine_count] = (fine_visits){0};
        cell->fine_visits = ++self->fine_count;
    }
    return &self->fine[cell->fine_visits - 1].words[part][notch / HEADING_COUNT % 2];
}

// It is measured to the next cell along, so that it falls smoothly within one.
static float distance_ahead(const search *self, const rw_cell *cell, rw_station station,
                            float otherwise) {
    if (self->field == NULL) {
        return 0.0f;
    }
    if (!rw_cell_is_open(cell) || !rw_field_reach(self->field, cell)) {
        return otherwise;
    }
    const rw_cell *next = cell->parent != 0 ? rw_map_numbered(self->map, cell->parent) : cell;
    return cell->distance + rw_distance(station.position, next->place) -
           rw_distance(cell->place, next->place);
}

static void add_child(search *self, int parent, rw_leg leg) {
    const node *from = &self->nodes[parent];
    rw_station station = rw_station_after(from->at.station, leg);
    station.position.z =
        rw_map_level(self->map, from->at.station.position, rw_point_of(station.position));
    rw_cell *cell = cell_of(self->map, station);
    uint32_t bit = 0;
    const uint32_t *visits = cell != NULL ? visits_of(self, cell, station, &bit) : NULL;
    if (visits != NULL && (*visits & bit) == 0) {
        float cost = rw_leg_cost(&self->map->traveller, from->at.leg, leg);
        cost = from->at.cost + cost * rw_cost_of_room(from->at.room);
        float ahead = distance_ahead(self, cell, station, from->ahead + fabsf(leg.distance));
        enqueue(self, (node){{station, 0.0f, cost, leg}, parent, ahead, false});
    }
}

// Turns end on whole notches from +X, which is how most walls lie.
static void expand(search *self, int index, const rw_cell *cell) {
    float heading = self->nodes[index].at.station.heading;
    float notch = notch_size(self), to_notch = (float)notch_of(self, heading) * notch - heading;
    float stride = STRIDE * (cell->room >= CRAMPED ? 1.0f : self->is_fine ? 0.25f : 0.5f);
    to_notch = fabsf(to_notch) < 1e-4f ? 0.0f : to_notch;
    for (int way = -1; way <= 1; way++) {
        for (int side = -1; side <= 1; side++) {
            rw_leg leg = {(float)way * stride, side != 0 ? to_notch + (float)side * notch : 0.0f,
                          0.0f};
            if (way != 0 || side != 0) {
                add_child(self, index, leg);
            }
        }
    }
}

// Where the body can turn on the spot, one heading is as good as all of them.
static void expand_over_open_floor(search *self, int index, const rw_cell *cell) {
    for (int way = 0; way < 8; way++) {
        node turned = self->nodes[index];
        turned.at.station = (rw_station){cell->place, 0.25f * RW_PI * (float)way};
        add_child(self, add_node(self, turned),
                  (rw_leg){.distance = way % 2 == 0 ? RW_CELL_SIZE : STRIDE});
    }
}

// Adds a node for each leg that is not empty. Returns the last, or -1 if they cannot be taken.
static int append_legs(search *self, int index, const rw_leg *legs, int count) {
    for (int i = 0; i < count && !self->map->is_full; i++) {
        node next = {self->nodes[index].at, .parent = index};
        if (fabsf(legs[i].distance) + fabsf(legs[i].turn) > 1e-4f) {
            if (!rw_try_leg(self->map, &next.at, legs[i])) {
                return -1;
            }
            index = add_node(self, next);
        }
    }
    return index;
}

static rw_leg final_turn(const rw_goal *goal, float heading) {
    return (rw_leg){.turn = goal->has_heading ? rw_wrap_angle(goal->heading - heading) : 0.0f};
}

// Straight to the point if that is clear, or else near enough.
static int finish_at_point(search *self, int index, float distance) {
    const rw_goal *goal = self->goal;
    const node here = self->nodes[index];
    rw_station station = here.at.station;
    // The field tells a point on this floor from one over it.
    if (distance > rw_max(goal->radius, LAST_STRETCH) || here.ahead > 3.5f * distance + 0.5f) {
        return -1;
    }
    int end = -1;
    if (goal->radius < LAST_STRETCH && distance > 0.25f * goal->radius) {
        rw_point offset = rw_point_into(rw_point_of(station.position),
                                        rw_direction_of(station.heading), goal->outline.centre);
        float way = offset.x < 0.0f && (goal->has_heading || distance < 0.2f) ? -1.0f : 1.0f;
        float turn = rw_atan2(way * offset.y, way * offset.x);
        const rw_leg legs[] = {
            {.turn = turn}, {.distance = way * distance}, final_turn(goal, station.heading + turn)};
        end = append_legs(self, index, legs, RW_COUNT_OF(legs));
    }
    const rw_leg turn = final_turn(goal, station.heading);
    return end < 0 && distance <= goal->radius ? append_legs(self, index, &turn, 1) : end;
}

// Stopping here goes into the queue at its own cost, to be weighed against going nearer.
static void offer_to_stop(search *self, int index, float distance) {
    const rw_goal *goal = self->goal;
    node end = self->nodes[index];
    rw_point here = rw_point_of(end.at.station.position);
    rw_point aim =
        distance > 0.0f ? rw_outline_nearest(&goal->outline, here) : goal->outline.centre;
    rw_point offset = rw_point_into(here, rw_direction_of(end.at.station.heading), aim);
    float bearing = goal->has_heading ? 0.0f : fabsf(rw_atan2(offset.y, offset.x));
    end.is_end = true;
    end.parent = index;
    end.ahead = rw_cost_of_stretch(distance) + 0.3f * bearing;
    if (bearing < 0.6f * RW_PI && fabsf(final_turn(goal, end.at.station.heading).turn) < NOTCH) {
        enqueue(self, end);
    }
}

static int judge(search *self, int index) {
    const rw_leg turn = final_turn(self->goal, self->nodes[index].at.station.heading);
    rw_station station = rw_station_after(self->nodes[index].at.station, turn);
    for (int i = 0; i < self->trial_count; i++) {
        if (rw_distance(self->trials[i].position, station.position) < TRIAL_SPACING &&
            fabsf(rw_wrap_angle(self->trials[i].heading - station.heading)) < TRIAL_TURN) {
            return -1;
        }
    }
    rw_verdict verdict = self->goal->judge(self->goal->context, station);
    if (verdict == RW_UNSUITABLE_AFTER_TRIAL) {
        self->trials[self->trial_count++] = station;
    }
    return verdict == RW_SUITABLE ? append_legs(self, index, &turn, 1) : -1;
}

// Returns the node that ends the way, or -1.
static int try_to_finish(search *self, int index, rw_attempt *attempt) {
    const rw_goal *goal = self->goal;
    if (goal->kind == RW_GOAL_ANYWHERE) {
        return judge(self, index);
    }
    rw_point here = rw_point_of(self->nodes[index].at.station.position);
    float distance = rw_outline_distance(&goal->outline, here);
    attempt->came_within_radius = attempt->came_within_radius || distance <= goal->radius + STRIDE;
    if (goal->kind == RW_GOAL_POINT) {
        return finish_at_point(self, index, distance);
    }
    if (distance <= goal->radius) {
        offer_to_stop(self, index, distance);
    }
    return -1;
}

// Tries a node's leg. Returns its cell, unless it is blocked or another came there first.
static rw_cell *arrive(search *self, int index) {
    node *next = &self->nodes[index];
    rw_cell *cell = cell_of(self->map, next->at.station);
    uint32_t bit = 0, *visits = cell != NULL ? visits_of(self, cell, next->at.station, &bit) : NULL;
    if (visits == NULL || (*visits & bit) != 0) {
        return NULL;
    }
    if (index > 0) {
        rw_waystation at = self->nodes[next->parent].at;
        if (!rw_try_leg(self->map, &at, next->at.leg)) {
            return NULL;
        }
        next->at = at;
    }
    *visits |= bit;
    return cell;
}

static int run(search *self, rw_attempt *attempt) {
    float least = INFINITY;
    int fruitless = 0;
    while (self->queue.count > 0 && !self->map->is_full && self->trial_count < MOST_TRIALS &&
           fruitless < (attempt->came_within_radius || self->is_fine ? MOST_FRUITLESS_NEARBY
                                                                     : MOST_FRUITLESS)) {
        int index = rw_queue_pop(&self->queue).item, end = -1;
        bool is_end = self->nodes[index].is_end;
        const rw_cell *cell = is_end ? NULL : arrive(self, index);
        if (is_end) {
            end = judge(self, self->nodes[index].parent);
        } else if (cell != NULL) {
            fruitless++;
            if (self->nodes[index].ahead < least) {
                fruitless = 0;
                least = self->nodes[index].ahead;
                attempt->nearest = self->nodes[index].at.station;
            }
            end = try_to_finish(self, index, attempt);
            expand(self, index, cell);
        }
        if (end >= 0) {
            return end;
        }
    }
    return -1;
}

static bool trace_back(const search *self, int end, rw_way *way) {
    for (int index = end; index >= 0; index = self->nodes[index].parent) {
        if (!rw_way_add(way, self->nodes[index].at)) {
            rw_map_lack_memory(self->map);
            return false;
        }
    }
    for (int i = 0, j = way->count - 1; i < j; i++, j--) {
        rw_waystation first = way->items[i];
        way->items[i] = way->items[j];
        way->items[j] = first;
    }
    return true;
}

static void free_search(search *self) {
    free(self->nodes);
    free(self->fine);
    free(self->queue.items);
}

bool rw_search(rw_map *map, rw_distance_field *field, const rw_goal *goal, rw_station start,
               bool is_fine, rw_way *way, rw_attempt *attempt) {
    search self = {.map = map, .field = field, .goal = goal, .is_fine = is_fine};
    const rw_cell *near = field != NULL ? rw_open_cell_near(map, start.position) : NULL;
    *attempt = (rw_attempt){.nearest = start};
    enqueue(&self, (node){{start, .room = rw_map_room(map, start)},
                          -1,
                          near != NULL ? distance_ahead(&self, near, start, 0.0f) : 0.0f,
                          false});
    int end = run(&self, attempt);
    bool found = end >= 0 && !map->is_full && trace_back(&self, end, way);
    free_search(&self);
    return found;
}

// Adds to `found` the stations that are one leg on from `from`, and new.
static void explore_from(search *self, rw_waystation from, rw_way *found) {
    self->count = self->queue.count = 0;
    const rw_cell *cell = cell_of(self->map, from.station);
    int index = add_node(self, (node){from, .parent = -1});
    if (!self->map->is_full) {
        (cell->turning_room >= OPEN_FLOOR ? expand_over_open_floor : expand)(self, index, cell);
    }
    while (self->queue.count > 0 && !self->map->is_full) {
        index = rw_queue_pop(&self->queue).item;
        rw_cell *next = arrive(self, index);
        if (next != NULL && next->turning_room >= OPEN_FLOOR) {
            memset(next->visited, 0xff, sizeof next->visited);
        }
        if (next != NULL && !rw_way_add(found, self->nodes[index].at)) {
            rw_map_lack_memory(self->map);
        }
    }
}

void rw_explore(rw_map *map, rw_station start, float range) {
    search self = {.map = map};
    // Only the latest two rounds are kept.
    rw_way last = {0}, next = {0};
    if (!rw_way_add(&last, (rw_waystation){start, .room = rw_map_room(map, start)})) {
        rw_map_lack_memory(map);
    }
    while (last.count > 0 && !map->is_full) {
        for (int i = 0; i < last.count; i++) {
            if (rw_distance(last.items[i].station.position, start.position) <= range) {
                explore_from(&self, last.items[i], &next);
            }
        }
        rw_way spare = {last.items, 0, last.capacity};
        last = next;
        next = spare;
    }
    free(last.items);
    free(next.items);
    free_search(&self);
}
