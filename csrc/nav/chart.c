#include "nav/chart.h"

#include <stdlib.h>

#include "base/digest.h"
#include "nav/field.h"
#include "nav/reading.h"

#define MOST_CELLS 100000

#define MOVES 16
#define MOVES_AHEAD 3

// A closed cell's distance is less than any, so that nothing is ever offered to it.
#define CLOSED (-1.0f)

struct rw_chart {
    uint64_t key, goal_key;
    int first_column, first_row, columns, rows; // no columns, if it is not usable
    float *heights;                             // of the ground; NaN where it is closed
    float *distances;
    rw_queue queue;
};

void rw_chart_destroy(rw_chart *chart) {
    if (chart != NULL) {
        free(chart->heights);
        free(chart->queue.items);
        free(chart);
    }
}

bool rw_chart_is_usable(const rw_chart *chart) {
    return chart != NULL && chart->columns > 0;
}

// Or -1, for a cell that is off the chart.
static int index_of(const rw_chart *chart, int column, int row) {
    column -= chart->first_column;
    row -= chart->first_row;
    return column >= 0 && column < chart->columns && row >= 0 && row < chart->rows
               ? row * chart->columns + column
               : -1;
}

static rw_vec3 place_of(const rw_chart *chart, int index) {
    int column = chart->first_column + index % chart->columns;
    int row = chart->first_row + index / chart->columns;
    return rw_v3((float)column * RW_CELL_SIZE, (float)row * RW_CELL_SIZE, chart->heights[index]);
}

static void fit(rw_chart *chart, const rw_map *map) {
    rw_bounds bounds = rw_bounds_empty();
    for (const rw_cell *cell = rw_next_settled(map, NULL); cell != NULL;
         cell = rw_next_settled(map, cell)) {
        bounds = rw_bounds_with(bounds, rw_v3((float)cell->column, (float)cell->row, 0.0f));
    }
    // No reading or move goes further, so this border of closed cells saves checks on an index.
    bounds = rw_bounds_grow(bounds, RW_READING_SPAN);
    chart->first_column = (int)bounds.low.x;
    chart->first_row = (int)bounds.low.y;
    chart->columns = (int)(bounds.high.x - bounds.low.x) + 1;
    chart->rows = (int)(bounds.high.y - bounds.low.y) + 1;
}

static bool copy_floor(rw_chart *chart, const rw_map *map, rw_error *error) {
    fit(chart, map);
    size_t count = (size_t)chart->columns * (size_t)chart->rows;
    bool is_usable = count <= 4 * (size_t)MOST_CELLS;
    chart->heights = is_usable ? malloc(2 * count * sizeof(float)) : NULL;
    if (chart->heights == NULL) {
        chart->columns = 0;
        return !is_usable || rw_fail_memory(error);
    }
    chart->distances = chart->heights + count;
    for (size_t i = 0; i < count; i++) {
        chart->heights[i] = NAN;
    }
    for (const rw_cell *cell = rw_next_settled(map, NULL); cell != NULL;
         cell = rw_next_settled(map, cell)) {
        float *height = &chart->heights[(cell->row - chart->first_row) * chart->columns +
                                        cell->column - chart->first_column];
        is_usable =
            is_usable && !(fabsf(*height - cell->place.z) > map->traveller.step + RW_CELL_SIZE);
        *height = cell->place.z;
    }
    chart->columns = is_usable ? chart->columns : 0;
    return true;
}

static uint64_t key_of(const rw_traveller *traveller, rw_vec3 origin) {
    const rw_scene *scene = traveller->replicant->scene;
    uint64_t key = rw_digest(0, &origin, sizeof origin);
    for (int i = 0; i < scene->body_count; i++) {
        int count = 0;
        const rw_shape *shapes = rw_collider_shapes(scene->bodies[i]->collider, &count);
        if (count > 0 && rw_is_in_way(traveller, scene->bodies[i])) {
            key =
                rw_digest(key + scene->bodies[i]->fingerprint, &shapes->pose, sizeof shapes->pose);
        }
    }
    return key;
}

bool rw_chart_update(rw_chart **chart, const rw_traveller *traveller, rw_vec3 origin,
                     rw_error *error) {
    uint64_t key = key_of(traveller, origin);
    if (*chart != NULL && (*chart)->key == key) {
        return true;
    }
    rw_chart_destroy(*chart);
    *chart = calloc(1, sizeof **chart);
    if (*chart == NULL) {
        return rw_fail_memory(error);
    }
    rw_map map = rw_map_for(traveller);
    rw_goal goal = rw_goal_around(origin, false);
    rw_distance_field field = rw_field_from(&map, &goal, RW_TO_MEASURE, goal.outline.centre);
    int count = 0;
    while (count < MOST_CELLS && rw_field_spread(&field)) {
        count++;
    }
    bool made =
        rw_scene_check_memory(traveller->replicant->scene, error) &&
        (count == 0 || count == MOST_CELLS || map.is_full || copy_floor(*chart, &map, error));
    (*chart)->key = made ? key : 0;
    free(field.queue.items);
    rw_map_free(&map);
    return made;
}

static bool offer(rw_chart *chart, int index, float distance) {
    chart->distances[index] = distance;
    return rw_queue_push(&chart->queue, distance, index);
}

static bool is_at_edge(const rw_chart *chart, int index) {
    const float *at = &chart->heights[index];
    return isnan(at[-1] + at[1] + at[-chart->columns] + at[chart->columns]);
}

// So that the way leads to the side from which a thing is nearest to hand. The queue's order stays.
static void charge_for_reach(rw_chart *chart) {
    rw_queued *seeds = chart->queue.items;
    float least = chart->queue.count > 0 ? seeds->key : 0.0f;
    for (int i = 0; i < chart->queue.count; i++) {
        seeds[i].key += RW_PRICE_OF_REACH * rw_max(seeds[i].key - least - RW_EASY_REACH, 0.0f);
        chart->distances[seeds[i].item] = seeds[i].key;
    }
}

// A way to a goal that is off the floor leaves it at an edge, so only those cells need a ray.
static bool start_field(rw_chart *chart, const rw_traveller *traveller, const rw_goal *goal) {
    bool has_memory = true;
    chart->queue.count = 0;
    for (int i = 0; i < chart->columns * chart->rows; i++) {
        chart->distances[i] = isnan(chart->heights[i]) ? CLOSED : INFINITY;
    }
    rw_point centre = goal->outline.centre;
    int reach = 1 + (int)(goal->radius / RW_CELL_SIZE), side = 2 * reach + 1;
    for (int i = 0; i < side * side; i++) {
        int index = index_of(chart, rw_cell_index(centre.x) + i % side - reach,
                             rw_cell_index(centre.y) + i / side - reach);
        if (index < 0 || isnan(chart->heights[index])) {
            continue;
        }
        rw_vec3 place = place_of(chart, index);
        float distance = rw_apart(rw_point_of(place), centre);
        if (distance <= goal->radius &&
            (distance < 3.0f * RW_CELL_SIZE || is_at_edge(chart, index)) &&
            rw_is_in_sight(traveller, goal, place)) {
            has_memory = has_memory && offer(chart, index, distance);
        }
    }
    if (goal->kind == RW_GOAL_THING) {
        charge_for_reach(chart);
    }
    return has_memory;
}

// With a knight's moves too. A body is wider than one of those, so none can jump a wall.
typedef struct moves {
    int offsets[MOVES];
    float lengths[MOVES];
} moves;

static moves moves_on(const rw_chart *chart) {
    static const int quarter[4][2] = {{1, 0}, {2, 1}, {1, 1}, {1, 2}};
    moves found;
    for (int i = 0; i < MOVES; i++) {
        int x = quarter[i % 4][0], y = quarter[i % 4][1], sign = i < 8 ? 1 : -1;
        found.offsets[i] =
            sign * (i / 4 % 2 == 0 ? y * chart->columns + x : x * chart->columns - y);
        found.lengths[i] = RW_CELL_SIZE * sqrtf((float)(x * x + y * y));
    }
    return found;
}

static bool spread(rw_chart *chart, const moves *ways, float limit) {
    bool has_memory = true;
    while (has_memory && chart->queue.count > 0 && chart->queue.items[0].key <= limit) {
        rw_queued next = rw_queue_pop(&chart->queue);
        for (int i = 0; i < MOVES && next.key == chart->distances[next.item]; i++) {
            int index = next.item + ways->offsets[i];
            // Equal ways differ by rounding, and are not worth queueing again.
            if (next.key + ways->lengths[i] + 1e-4f < chart->distances[index]) {
                has_memory = has_memory && offer(chart, index, next.key + ways->lengths[i]);
            }
        }
    }
    return has_memory;
}

// The least distance by way of a cell near the position, and that cell.
static float read_near(const rw_chart *chart, rw_point position, int *best) {
    int column = rw_cell_index(position.x), row = rw_cell_index(position.y);
    float least = INFINITY;
    for (int y = row - RW_READING_SPAN; y <= row + RW_READING_SPAN; y++) {
        for (int x = column - RW_READING_SPAN; x <= column + RW_READING_SPAN; x++) {
            int index = index_of(chart, x, y);
            float distance = index >= 0 ? chart->distances[index] : CLOSED;
            float whole = distance + rw_apart(position, (rw_point){(float)x * RW_CELL_SIZE,
                                                                   (float)y * RW_CELL_SIZE});
            if (distance != CLOSED && whole < least) {
                least = whole;
                *best = index;
            }
        }
    }
    return least;
}

// A few moves down the field from a cell, or the goal if that is nearer.
static rw_point aim_from(const rw_chart *chart, const moves *ways, const rw_goal *goal, int index) {
    for (int taken = 0; taken < MOVES_AHEAD; taken++) {
        int next = -1;
        float least = chart->distances[index] + 1e-3f;
        for (int i = 0; i < MOVES; i++) {
            float there = chart->distances[index + ways->offsets[i]];
            if (there != CLOSED && there + ways->lengths[i] < least) {
                least = there + ways->lengths[i];
                next = index + ways->offsets[i];
            }
        }
        if (next < 0) {
            return goal->outline.centre;
        }
        index = next;
    }
    return rw_point_of(place_of(chart, index));
}

bool rw_chart_bearing(rw_chart *chart, const rw_traveller *traveller, const rw_goal *goal,
                      rw_vec3 position, rw_bearing *bearing, rw_error *error) {
    uint64_t goal_key = rw_digest(goal->kind, &goal->outline, sizeof goal->outline);
    bool has_memory = goal_key == chart->goal_key || start_field(chart, traveller, goal);
    const moves ways = moves_on(chart);
    rw_point here = rw_point_of(position);
    int cell = -1;
    float distance = read_near(chart, here, &cell);
    while (has_memory && chart->queue.count > 0 &&
           chart->queue.items[0].key <= distance + RW_READING_WINDOW) {
        has_memory = spread(chart, &ways, chart->queue.items[0].key + RW_READING_WINDOW);
        distance = read_near(chart, here, &cell);
    }
    chart->goal_key = has_memory ? goal_key : 0;
    rw_point aim = cell >= 0 ? aim_from(chart, &ways, goal, cell) : here;
    float direct = rw_apart(here, goal->outline.centre);
    bearing->distance = rw_is_close_by(goal, direct, distance) ? direct : distance;
    bearing->way =
        rw_point_of(rw_normalize_or(rw_v3(aim.x - here.x, aim.y - here.y, 0.0f), (rw_vec3){0}));
    return has_memory || rw_fail_memory(error);
}
