#include "nav/geodesic.h"

#include <stdlib.h>

#include "base/digest.h"
#include "nav/doors.h"
#include "nav/field.h"
#include "nav/reading.h"

#define SIDE (2 * RW_READING_SPAN + 1)

#define CELLS_BETWEEN_LOOKS 128

// The way is read from this many cells further on, to smooth the grid's eight directions.
#define CELLS_AHEAD 5

struct rw_geodesic {
    uint64_t goal_key, key;
    rw_map map;
    rw_distance_field field;
};

void rw_geodesic_destroy(rw_geodesic *geodesic) {
    if (geodesic != NULL) {
        free(geodesic->field.queue.items);
        rw_map_free(&geodesic->map);
        free(geodesic);
    }
}

// By where the plan has it, so that the field outlasts its swinging.
static uint64_t key_with_door(uint64_t key, const rw_traveller *traveller, const rw_body *body) {
    const rw_body *door = rw_door_of(traveller->replicant->scene, body);
    rw_pose planned;
    bool is_anywhere = rw_planned_pose(traveller, door, &planned);
    return rw_digest(key + body->fingerprint + (uint64_t)(2 * body->id + is_anywhere), &planned,
                     sizeof planned);
}

// Of all that the field depends on, but for the traveller's own build, which never changes.
static uint64_t key_of(const rw_traveller *traveller, uint64_t goal_key) {
    const rw_scene *scene = traveller->replicant->scene;
    uint64_t key = goal_key;
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        int count = 0;
        const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
        // What cannot stop the body may still be ground. One shape says where they all are.
        bool is_in_way = rw_is_in_way(traveller, body);
        if (is_in_way && rw_door_of(scene, body) != NULL) {
            key = key_with_door(key, traveller, body);
        } else if (count > 0 && (is_in_way || body->motion != RW_MOTION_DYNAMIC)) {
            key = rw_digest(key + body->fingerprint + (uint64_t)(2 * body->id + is_in_way),
                            &shapes->pose, sizeof shapes->pose);
        }
    }
    return key;
}

static const rw_cell *settled_cell(const rw_geodesic *self, rw_vec3 position, int column, int row) {
    // On a ramp or a stair, the cell may be in the band of heights above or below.
    const float rises[] = {0.0f, 0.2f, -0.2f};
    for (int i = 0; i < RW_COUNT_OF(rises); i++) {
        const rw_cell *cell = rw_map_known_cell(&self->map, column, row, position.z + rises[i]);
        if (cell != NULL && cell->is_settled &&
            fabsf(cell->place.z - position.z) <
                self->map.traveller.step + self->map.traveller.gradient * SIDE * RW_CELL_SIZE) {
            return cell;
        }
    }
    return NULL;
}

// Returns the least distance by way of one of them.
static float find_cells(const rw_geodesic *self, rw_vec3 position,
                        const rw_cell *cells[SIDE * SIDE]) {
    float least = INFINITY;
    for (int i = 0; i < SIDE * SIDE; i++) {
        cells[i] =
            settled_cell(self, position, rw_cell_index(position.x) + i % SIDE - RW_READING_SPAN,
                         rw_cell_index(position.y) + i / SIDE - RW_READING_SPAN);
        if (cells[i] != NULL) {
            least = rw_min(least, cells[i]->distance + rw_apart(rw_point_of(cells[i]->place),
                                                                rw_point_of(position)));
        }
    }
    return least;
}

static float measure(rw_geodesic *self, rw_vec3 position) {
    const rw_cell *cells[SIDE * SIDE];
    const rw_queue *queue = &self->field.queue;
    float least = find_cells(self, position, cells);
    while (queue->count > 0 && queue->items[0].key <= least + RW_READING_WINDOW &&
           !self->map.is_full) {
        for (int i = 0; i < CELLS_BETWEEN_LOOKS; i++) {
            rw_field_spread(&self->field);
        }
        least = find_cells(self, position, cells);
    }
    float most = least + RW_READING_WINDOW;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const rw_cell *pair[2] = {i % SIDE + 1 < SIDE ? cells[i + 1] : NULL,
                                  i / SIDE + 1 < SIDE ? cells[i + SIDE] : NULL};
        for (int j = 0; j < 2 && cells[i] != NULL && cells[i]->distance <= most; j++) {
            if (pair[j] != NULL && pair[j]->distance <= most) {
                least = rw_min(least, rw_distance_beyond(cells[i], pair[j], rw_point_of(position)));
            }
        }
    }
    return least;
}

static rw_point way_from(const rw_geodesic *self, const rw_goal *goal, rw_vec3 position,
                         float distance) {
    const rw_cell *cells[SIDE * SIDE], *cell = NULL;
    find_cells(self, position, cells);
    float least = distance + RW_READING_WINDOW;
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (cells[i] != NULL) {
            float cost = cells[i]->distance + rw_distance(cells[i]->place, position);
            cell = cost < least ? cells[i] : cell;
            least = rw_min(least, cost);
        }
    }
    if (cell == NULL) {
        return (rw_point){0};
    }
    int taken = 0;
    for (; taken < CELLS_AHEAD && cell->parent != 0; taken++) {
        cell = rw_map_numbered(&self->map, cell->parent);
    }
    rw_vec3 aim = taken < CELLS_AHEAD ? rw_point_at(goal->outline.centre, 0.0f) : cell->place;
    return rw_point_of(rw_normalize_or(rw_horizontal(rw_sub(aim, position)), (rw_vec3){0}));
}

static bool prepare(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                    bool is_unchanged, rw_error *error) {
    uint64_t goal_key = rw_digest(2 * (uint64_t)goal->id + traveller->ignores_dynamic,
                                  &goal->outline, sizeof goal->outline);
    goal_key = rw_digest(goal_key, &goal->radius, sizeof goal->radius);
    bool is_trusted = is_unchanged && *cache != NULL && (*cache)->goal_key == goal_key;
    uint64_t key = is_trusted ? (*cache)->key : key_of(traveller, goal_key);
    if (*cache == NULL || (*cache)->key != key) {
        rw_geodesic_destroy(*cache);
        *cache = malloc(sizeof **cache);
        if (*cache == NULL) {
            return rw_fail_memory(error);
        }
        (*cache)->goal_key = goal_key;
        (*cache)->key = key;
        (*cache)->map = rw_map_for(traveller);
        (*cache)->field = rw_field_from(&(*cache)->map, goal, RW_TO_MEASURE, goal->outline.centre);
    }
    (*cache)->map.traveller = *traveller; // its list of excluded ids may have moved
    return true;
}

static bool read_field(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                       rw_vec3 position, bool is_unchanged, float *read, rw_error *error) {
    rw_traveller opener = *traveller;
    opener.doors = traveller->ignores_dynamic ? RW_DOORS_ALWAYS_OPEN : RW_DOORS_OPENED;
    if (!prepare(cache, &opener, goal, is_unchanged, error)) {
        return false;
    }
    *read = measure(*cache, position);
    if ((*cache)->map.is_full) {
        rw_geodesic_destroy(*cache);
        *cache = NULL;
        return rw_scene_check_memory(traveller->replicant->scene, error) &&
               RW_FAIL(error, RW_ERROR_INVALID,
                       "the floor around the target is too large to measure");
    }
    return true;
}

static float distance_from(const rw_goal *goal, rw_vec3 position, float read) {
    float direct = rw_max(rw_outline_distance(&goal->outline, rw_point_of(position)), 0.0f);
    return rw_is_close_by(goal, direct, read) ? direct : rw_max(read, direct);
}

bool rw_geodesic_distance(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                          rw_vec3 position, float *distance, rw_error *error) {
    float read = 0.0f;
    if (!read_field(cache, traveller, goal, position, false, &read, error)) {
        return false;
    }
    *distance = distance_from(goal, position, read);
    return true;
}

bool rw_geodesic_bearing(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                         rw_vec3 position, bool is_unchanged, rw_bearing *bearing,
                         rw_error *error) {
    float read = 0.0f;
    if (!read_field(cache, traveller, goal, position, is_unchanged, &read, error)) {
        return false;
    }
    *bearing =
        (rw_bearing){distance_from(goal, position, read), way_from(*cache, goal, position, read)};
    return true;
}
