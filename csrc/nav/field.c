#include "nav/field.h"

#include <string.h>

// In an explanation, the price of a metre for each square metre of missing room. A wall then costs
// as much as a detour of about 25 m.
#define SQUEEZING 1000.0f

// How far from its ends an explanation looks, and how high a step it will take.
#define EXPLANATION_RANGE 12.0f
#define HIGHEST_STEP 0.6f

// A thing is in sight from this high, for a person of the reference height.
#define CHEST_HEIGHT 1.05f

// Of a goal that extends further than this from its centre, only a part is used.
#define LARGEST_GOAL 12.0f

// Anticlockwise, so that each is beside the next.
static const int NEIGHBOURS[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                     {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

static void offer(rw_distance_field *field, rw_cell *cell, float distance, int parent) {
    if (distance < cell->distance) {
        cell->distance = distance;
        cell->parent = parent;
        float ahead =
            field->use == RW_TO_MEASURE ? 0.0f : rw_apart(rw_point_of(cell->place), field->start);
        if (!rw_queue_push(&field->queue, distance + ahead, cell->number)) {
            rw_map_lack_memory(field->map);
        }
    }
}

bool rw_is_in_sight(const rw_traveller *traveller, const rw_goal *goal, rw_vec3 place) {
    const rw_replicant *replicant = traveller->replicant;
    rw_vec3 eye = rw_add(place, rw_v3(0, 0, CHEST_HEIGHT * replicant->physique.scale));
    rw_vec3 end = rw_point_at(rw_outline_nearest(&goal->outline, rw_point_of(place)),
                              goal->kind == RW_GOAL_POINT
                                  ? eye.z
                                  : rw_clamp(eye.z, goal->outline.low, goal->outline.high));
    // A hand goes higher than that, and so over the edge of a shelf.
    rw_vec3 raised = rw_v3(eye.x, eye.y,
                           rw_min(end.z + 0.05f, place.z + 1.25f * replicant->physique.def.height));
    return rw_has_line_to(replicant, eye, end, goal->id) ||
           (end.z > eye.z && rw_has_line_to(replicant, raised, end, goal->id));
}

static void seed(rw_distance_field *field, const rw_goal *goal, int column, int row, float radius) {
    const rw_traveller *traveller = &field->map->traveller;
    rw_point centre = {(float)column * RW_CELL_SIZE, (float)row * RW_CELL_SIZE};
    float level = 0.0f;
    if (rw_outline_distance(&goal->outline, centre) > radius ||
        !rw_find_level_under(traveller, rw_point_at(centre, goal->outline.low), &level)) {
        return;
    }
    rw_cell *cell = rw_map_cell(field->map, column, row, level);
    bool is_thing = goal->kind == RW_GOAL_THING;
    if (cell == NULL || !(rw_cell_is_open(cell) || (field->use == RW_TO_EXPLAIN && !is_thing))) {
        return;
    }
    float distance = rw_max(rw_outline_distance(&goal->outline, rw_point_of(cell->place)), 0.0f);
    // Within a point's radius is within it, whatever lies between.
    if ((!is_thing && field->use != RW_TO_MEASURE) ||
        rw_is_in_sight(traveller, goal, cell->place)) {
        bool is_stretch = is_thing && field->use == RW_TO_GUIDE;
        offer(field, cell, is_stretch ? rw_cost_of_stretch(distance) : distance, 0);
    }
}

rw_distance_field rw_field_from(rw_map *map, const rw_goal *goal, rw_field_use use,
                                rw_point start) {
    const rw_outline *outline = &goal->outline;
    rw_distance_field field = {map, use, start,
                               .range = rw_apart(start, outline->centre) + EXPLANATION_RANGE};
    float radius = rw_max(goal->radius, 0.75f * RW_CELL_SIZE);
    float extent = rw_apart(outline->half, (rw_point){0}) + outline->radius + radius;
    // Of a vast goal, only the part that is nearest to the start is worth having.
    rw_outline whole = *outline;
    whole.radius += radius;
    rw_point middle = extent > LARGEST_GOAL ? rw_outline_nearest(&whole, start) : outline->centre;
    extent = extent > LARGEST_GOAL ? 3.0f : extent;
    for (int row = rw_cell_index(middle.y - extent); row <= rw_cell_index(middle.y + extent);
         row++) {
        for (int column = rw_cell_index(middle.x - extent);
             column <= rw_cell_index(middle.x + extent); column++) {
            seed(&field, goal, column, row, radius);
        }
    }
    return field;
}

float rw_distance_beyond(const rw_cell *a, const rw_cell *b, rw_point point) {
    rw_point from = rw_point_of(a->place), to = rw_point_of(b->place);
    float direct = rw_min(a->distance + rw_apart(from, point), b->distance + rw_apart(to, point));
    float length = rw_apart(from, to), rise = b->distance - a->distance;
    if (fabsf(rise) >= length) {
        return direct;
    }
    rw_point own =
        rw_point_into(from, (rw_point){(to.x - from.x) / length, (to.y - from.y) / length}, point);
    float sine = rise / length, cosine = sqrtf(1.0f - sine * sine);
    float crossing = own.x - fabsf(own.y) * sine / cosine;
    return crossing > 0.0f && crossing < length ? a->distance + own.x * sine + fabsf(own.y) * cosine
                                                : direct;
}

// A step, a door or a chair is a likelier cause than the wall beside it.
static float stubbornness(const rw_scene *scene, const rw_feature *feature) {
    const rw_body *body = rw_scene_find(scene, feature->id);
    bool is_wall = feature->kind == RW_FEATURE_SOLID && body != NULL &&
                   body->motion == RW_MOTION_STATIC && strcmp(body->category, "door") != 0;
    return is_wall ? 1.0f : 0.15f;
}

static float cost_of_squeezing(rw_map *map, const rw_cell *cell) {
    const rw_patch *tile = rw_cell_is_open(cell) ? NULL : rw_map_tile_at(map, cell->place);
    float worst = 0.0f;
    for (int i = 0; tile != NULL && i < tile->obstacle_count; i++) {
        const rw_neighbour *each = &tile->neighbours[i];
        float lack =
            RW_LEAST_ROOM + each->girth -
            rw_max(rw_outline_distance(&each->feature->outline, rw_point_of(cell->place)), 0.0f);
        if (lack > 0.0f) {
            worst = rw_max(worst, lack * lack *
                                      stubbornness(map->traveller.replicant->scene, each->feature));
        }
    }
    return (tile != NULL ? 5.0f : 1.0f) + SQUEEZING * worst;
}

// NULL where the field cannot go.
static rw_cell *neighbour_of(const rw_distance_field *field, const rw_cell *cell, int way) {
    rw_map *map = field->map;
    int column = cell->column + NEIGHBOURS[way][0], row = cell->row + NEIGHBOURS[way][1];
    rw_point centre = {(float)column * RW_CELL_SIZE, (float)row * RW_CELL_SIZE};
    if (field->use != RW_TO_EXPLAIN) {
        rw_cell *next = rw_map_cell(map, column, row, rw_map_level(map, cell->place, centre));
        return rw_cell_is_open(next) ? next : NULL;
    }
    float level = rw_map_level(map, cell->place, centre);
    if (rw_apart(centre, field->start) > field->range) {
        return NULL;
    }
    // Only among obstacles can the ground jump. Beyond its end, the level is kept for a way.
    if (!rw_cell_is_open(cell)) {
        rw_find_level(&map->traveller, rw_point_at(centre, level + HIGHEST_STEP), 4.0f,
                      RW_LAYER_STATIC, &level);
    }
    return rw_map_cell(map, column, row, level);
}

bool rw_field_spread(rw_distance_field *field) {
    rw_cell *cell = NULL;
    while (cell == NULL || cell->is_settled) {
        if (field->queue.count == 0 || field->map->is_full) {
            return false;
        }
        cell = rw_map_numbered(field->map, rw_queue_pop(&field->queue).item);
    }
    cell->is_settled = true;
    rw_cell *around[8];
    for (int way = 0; way < 8; way++) {
        around[way] = neighbour_of(field, cell, way);
    }
    for (int way = 0; way < 8; way++) {
        rw_cell *next = around[way];
        if (next == NULL || next->is_settled) {
            continue;
        }
        rw_point point = rw_point_of(next->place);
        float cost = field->use == RW_TO_GUIDE     ? rw_cost_of_room(next->room)
                     : field->use == RW_TO_EXPLAIN ? cost_of_squeezing(field->map, next)
                                                   : 1.0f;
        float distance = cell->distance + cost * rw_apart(rw_point_of(cell->place), point);
        // A front that comes between two cells is not held to the grid's eight directions.
        for (int turn = -2; turn <= 2 && field->use == RW_TO_MEASURE; turn++) {
            const rw_cell *other = around[(way + turn + 8) % 8];
            if (other != NULL && other->is_settled && (way % 2 == 0 || turn % 2 != 0)) {
                distance = rw_min(distance,
                                  rw_max(rw_distance_beyond(cell, other, point), cell->distance));
            }
        }
        offer(field, next, distance, cell->number);
    }
    return true;
}

rw_cell *rw_open_cell_near(rw_map *map, rw_vec3 position) {
    rw_cell *nearest = NULL;
    float least = INFINITY;
    // No further than the body is wide, so that the cell is never beyond a wall.
    int most = 1 + (int)(map->traveller.girth / RW_CELL_SIZE);
    for (int ring = 0; ring <= most && nearest == NULL; ring++) {
        for (int i = 0, side = 2 * ring + 1; i < side * side; i++) {
            int column = rw_cell_index(position.x) + i % side - ring;
            int row = rw_cell_index(position.y) + i / side - ring;
            rw_point centre = {(float)column * RW_CELL_SIZE, (float)row * RW_CELL_SIZE};
            rw_cell *cell = rw_map_cell(map, column, row, rw_map_level(map, position, centre));
            if (rw_cell_is_open(cell) && rw_distance(cell->place, position) < least) {
                least = rw_distance(cell->place, position);
                nearest = cell;
            }
        }
    }
    return nearest;
}

rw_goal rw_goal_around(rw_vec3 point, bool is_thing) {
    return (rw_goal){is_thing ? RW_GOAL_THING : RW_GOAL_POINT,
                     rw_outline_of_bounds((rw_bounds){point, point}),
                     .radius = is_thing ? RW_THING_RADIUS : RW_POINT_RADIUS};
}

const rw_cell *rw_next_settled(const rw_map *map, const rw_cell *cell) {
    for (int i = cell != NULL ? cell->number : 0; i < map->patch_count * RW_TILE_CELLS; i++) {
        const rw_patch *patch = map->patches[i / RW_TILE_CELLS];
        if (!patch->key.is_district && patch->cells[i % RW_TILE_CELLS].is_settled) {
            return &patch->cells[i % RW_TILE_CELLS];
        }
    }
    return NULL;
}
