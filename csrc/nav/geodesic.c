#include "nav/geodesic.h"

#include <stdlib.h>

#include "base/digest.h"
#include "nav/field.h"

// The cells that a point's distance is read from lie this many to each side of it. An open cell
// beyond a wall is further off than that.
#define SPAN 2
#define SIDE (2 * SPAN + 1)

// Of those, only the ones within this of the least distance are used, so that the answer does not
// depend on how far the field had already spread.
#define WINDOW 0.3f

#define CELLS_BETWEEN_LOOKS 128

struct rw_geodesic {
    uint64_t key;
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

// Of all that the field depends on, but for the traveller's own build, which never changes.
static uint64_t key_of(const rw_traveller *traveller, const rw_goal *goal) {
    const rw_scene *scene = traveller->replicant->scene;
    uint64_t key = rw_digest((uint64_t)goal->id, &goal->outline, sizeof goal->outline);
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        int count = 0;
        const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
        // What cannot stop the body may still be ground. One shape says where they all are.
        bool is_in_way = rw_is_in_way(traveller, body);
        if (count > 0 && (is_in_way || body->motion != RW_MOTION_DYNAMIC)) {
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
        cells[i] = settled_cell(self, position, rw_cell_index(position.x) + i % SIDE - SPAN,
                                rw_cell_index(position.y) + i / SIDE - SPAN);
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
    while (queue->count > 0 && queue->items[0].key <= least + WINDOW && !self->map.is_full) {
        for (int i = 0; i < CELLS_BETWEEN_LOOKS; i++) {
            rw_field_spread(&self->field);
        }
        least = find_cells(self, position, cells);
    }
    float most = least + WINDOW;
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

bool rw_geodesic_distance(rw_geodesic **cache, const rw_traveller *traveller, const rw_goal *goal,
                          float *distance, rw_error *error) {
    uint64_t key = key_of(traveller, goal);
    if (*cache == NULL || (*cache)->key != key) {
        rw_geodesic_destroy(*cache);
        *cache = malloc(sizeof **cache);
        if (*cache == NULL) {
            return rw_fail_memory(error);
        }
        (*cache)->key = key;
        (*cache)->map = rw_map_for(traveller);
        (*cache)->field = rw_field_from(&(*cache)->map, goal, RW_TO_MEASURE, goal->outline.centre);
    }
    rw_geodesic *self = *cache;
    self->map.traveller = *traveller; // its list of excluded ids may have moved
    rw_vec3 position = traveller->replicant->base.position;
    *distance = measure(self, position);
    if (self->map.is_full) {
        rw_geodesic_destroy(self);
        *cache = NULL;
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "the floor around the target is too large to measure");
    }
    // Close by, the cells are too coarse, and nothing is in between.
    float direct = rw_max(rw_outline_distance(&goal->outline, rw_point_of(position)), 0.0f);
    *distance = *distance < direct + RW_CELL_SIZE && direct < goal->radius
                    ? direct
                    : rw_max(*distance, direct);
    return true;
}
