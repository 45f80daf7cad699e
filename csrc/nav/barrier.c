#include "nav/barrier.h"

#include <stdio.h>
#include <stdlib.h>

#include "nav/field.h"
#include "scene/joints.h"

// Nearer than this to an obstacle, a way is going through it and not past it.
#define CROSSING (0.8f * RW_CELL_SIZE)

// Of those at the height of the body's width. With `first`, of those on the other side from it.
static const rw_neighbour *nearest_to(const rw_patch *tile, rw_point point,
                                      const rw_feature *first) {
    const rw_neighbour *nearest = NULL;
    rw_point one = first != NULL ? rw_outline_nearest(&first->outline, point) : point;
    float least = RW_AMPLE_ROOM;
    for (int i = 0; tile != NULL && i < tile->obstacle_count; i++) {
        const rw_neighbour *each = &tile->neighbours[i];
        rw_point other = rw_outline_nearest(&each->feature->outline, point);
        float cosine =
            (one.x - point.x) * (other.x - point.x) + (one.y - point.y) * (other.y - point.y);
        float room = rw_apart(other, point) - each->girth;
        if (room < least && (first == NULL || cosine < 0.0f)) {
            least = room;
            nearest = each;
        }
    }
    return nearest;
}

static rw_barrier crossing(const rw_traveller *traveller, const rw_feature *feature,
                           rw_vec3 place) {
    rw_point on = rw_outline_nearest(&feature->outline, rw_point_of(place));
    rw_barrier barrier = {RW_BARRIER_OBSTACLE, rw_point_at(on, place.z), .ids = {feature->id}};
    if (feature->kind == RW_FEATURE_LEDGE && isinf(feature->measure)) {
        barrier.kind = RW_BARRIER_NO_GROUND;
    } else if (feature->kind != RW_FEATURE_SOLID && feature->kind != RW_FEATURE_PERSON) {
        bool is_step = feature->kind != RW_FEATURE_SLOPE;
        const rw_body *body = rw_scene_find(traveller->replicant->scene, feature->id);
        // Nobody would call a sofa a step.
        float top = rw_body_bounds_now(body).high.z;
        if (body->motion == RW_MOTION_STATIC || top < place.z + 0.25f) {
            barrier.kind = is_step ? RW_BARRIER_STEP : RW_BARRIER_SLOPE;
            barrier.measure =
                feature->measure - (feature->kind == RW_FEATURE_TREAD ? place.z : 0.0f);
            barrier.limit = is_step ? traveller->step : traveller->gradient;
        }
    }
    return barrier;
}

static rw_barrier barrier_at(rw_map *map, const rw_cell *cell) {
    const rw_patch *tile = rw_map_tile_at(map, cell->place);
    rw_point point = rw_point_of(cell->place);
    const rw_neighbour *first = nearest_to(tile, point, NULL);
    if (first == NULL) {
        return (rw_barrier){RW_BARRIER_NO_ROOM, .position = cell->place};
    }
    const rw_outline *outline = &first->feature->outline;
    const rw_neighbour *second = nearest_to(tile, point, first->feature);
    if (second == NULL || rw_outline_distance(outline, point) < CROSSING) {
        return crossing(&map->traveller, first->feature, cell->place);
    }
    // The narrowest place between the two, as near to here as it is.
    rw_point ends[2] = {point, point};
    for (int i = 0; i < 8; i++) {
        ends[0] = rw_outline_nearest(outline, ends[1]);
        ends[1] = rw_outline_nearest(&second->feature->outline, ends[0]);
    }
    float width = rw_apart(ends[0], ends[1]);
    if (width < CROSSING || width > first->girth + second->girth + 3.0f * RW_LEAST_ROOM) {
        return crossing(&map->traveller, first->feature, cell->place);
    }
    return (rw_barrier){
        RW_BARRIER_GAP,
        rw_lerp(rw_point_at(ends[0], cell->place.z), rw_point_at(ends[1], cell->place.z), 0.5f),
        width, first->girth + second->girth, .ids = {first->feature->id, second->feature->id}};
}

// The tightest cell of the first closed stretch, or the first where it meets something; or NULL.
static const rw_cell *first_pinch(const rw_map *map, const rw_cell *cell, bool *is_at_goal) {
    const rw_cell *worst = NULL;
    float through = CROSSING - map->traveller.girth;
    for (; cell != NULL; cell = cell->parent != 0 ? rw_map_numbered(map, cell->parent) : NULL) {
        if (rw_cell_is_open(cell) && worst != NULL) {
            break;
        }
        if (!rw_cell_is_open(cell) &&
            (worst == NULL || (cell->room < worst->room && worst->room > through))) {
            worst = cell;
        }
    }
    *is_at_goal = cell == NULL;
    return worst;
}

rw_barrier rw_out_of_reach(const rw_goal *goal, float level) {
    return (rw_barrier){RW_BARRIER_REACH, rw_point_at(goal->outline.centre, goal->outline.low),
                        rw_max(goal->outline.low - level, 0.0f), .ids = {goal->id}};
}

static rw_barrier explain(rw_distance_field *field, rw_station start, const rw_goal *goal) {
    rw_map *map = field->map;
    rw_barrier barrier = {RW_BARRIER_NO_GROUND,
                          .position = rw_point_at(goal->outline.centre, goal->outline.low)};
    if (field->queue.count == 0 && goal->kind == RW_GOAL_THING) {
        return rw_out_of_reach(goal, start.position.z);
    }
    if (field->queue.count == 0) {
        float level = 0.0f;
        bool has_ground = rw_find_level_under(&map->traveller, barrier.position, &level);
        barrier.kind = has_ground ? RW_BARRIER_NO_ROOM : RW_BARRIER_NO_GROUND;
        return barrier;
    }
    const rw_cell *first = rw_open_cell_near(map, start.position);
    if (first == NULL) {
        return (rw_barrier){RW_BARRIER_TURN, .position = start.position};
    }
    if (!rw_field_reach(field, first)) {
        barrier.kind = map->is_full ? RW_BARRIER_TOO_LARGE : RW_BARRIER_NO_GROUND;
        return barrier;
    }
    bool is_at_goal = false;
    const rw_cell *pinch = first_pinch(map, first, &is_at_goal);
    rw_barrier found = pinch != NULL ? barrier_at(map, pinch) : barrier;
    bool is_cranny = found.kind == RW_BARRIER_GAP && found.measure < 0.6f * found.limit;
    if (pinch == NULL || (is_at_goal && (found.kind == RW_BARRIER_OBSTACLE || is_cranny))) {
        return (rw_barrier){RW_BARRIER_NO_ROOM, barrier.position, .ids = {found.ids[0]}};
    }
    return found;
}

// A door that is in the way because it will not open is the cause, and not the gap that it leaves.
static rw_barrier blame_door(const rw_traveller *traveller, rw_barrier barrier) {
    const rw_scene *scene = traveller->replicant->scene;
    for (int i = 0;
         i < 2 && (barrier.kind == RW_BARRIER_GAP || barrier.kind == RW_BARRIER_OBSTACLE); i++) {
        const rw_body *door = rw_door_of(scene, rw_scene_find(scene, barrier.ids[i]));
        if (door == NULL || (rw_open_position(rw_joint_of(door)) != 0.0f &&
                             rw_is_at(door, rw_open_position(rw_joint_of(door))))) {
            continue;
        }
        rw_prospect prospect = rw_prospect_of_opening(traveller, door);
        if (prospect.hindrance != RW_UNHINDERED) {
            return (rw_barrier){RW_BARRIER_DOOR, barrier.position,
                                .ids = {door->id, prospect.blocker}, prospect.hindrance};
        }
    }
    return barrier;
}

rw_barrier rw_find_barrier(const rw_traveller *traveller, rw_station start, const rw_goal *goal) {
    rw_map map = rw_map_for(traveller);
    rw_distance_field field = rw_field_from(&map, goal, RW_TO_EXPLAIN, rw_point_of(start.position));
    rw_barrier barrier = explain(&field, start, goal);
    free(field.queue.items);
    rw_map_free(&map);
    return blame_door(traveller, barrier);
}

// Never "-0.00".
static double rounded(float metres) {
    return round(100.0 * (double)metres) / 100.0 + 0.0;
}

void rw_describe_barrier(const rw_replicant *replicant, const rw_barrier *barrier,
                         char text[RW_REASON_SIZE]) {
    const char *body = rw_has_wheels(replicant) ? "chair" : "walker";
    char first[RW_LABEL_SIZE], second[RW_LABEL_SIZE], place[40], hindrance[RW_HINDRANCE_SIZE];
    rw_scene_label(replicant->scene, barrier->ids[0], first);
    rw_scene_label(replicant->scene, barrier->ids[1], second);
    (void)snprintf(place, sizeof place, "(%.2f, %.2f)", rounded(barrier->position.x),
                   rounded(barrier->position.y));
    double measure = barrier->measure, limit = barrier->limit;
    const size_t size = RW_REASON_SIZE;
    switch (barrier->kind) {
    case RW_BARRIER_GAP:
        (void)snprintf(text, size, "a %.2f m gap for a %.2f m %s%s at %s, between %.60s and %.60s",
                       measure, limit, body,
                       measure > limit - 0.005 ? ", with too little to spare," : "", place, first,
                       second);
        break;
    case RW_BARRIER_STEP:
        (void)snprintf(text, size, "a %.*f m step at %s, on %s; this %s takes up to %.2f m",
                       measure < limit + 0.01 ? 3 : 2, measure, place, first, body, limit);
        break;
    case RW_BARRIER_SLOPE:
        (void)snprintf(text, size, "a slope of 1:%.1f at %s, on %s; this %s takes up to 1:%.1f",
                       1.0 / measure, place, first, body, 1.0 / limit);
        break;
    case RW_BARRIER_OBSTACLE:
        (void)snprintf(text, size, "%s closes the way at %s", first, place);
        break;
    case RW_BARRIER_NO_GROUND:
        (void)snprintf(text, size, "there is no ground that leads to %s", place);
        break;
    case RW_BARRIER_TURN:
        (void)snprintf(text, size, "there is no room at %s for this %s %s", place, body,
                       replicant->grips[RW_LEFT].load != NULL ||
                               replicant->grips[RW_RIGHT].load != NULL
                           ? "and its load to pass"
                           : "to turn");
        break;
    case RW_BARRIER_NO_ROOM:
        (void)snprintf(text, size, "there is no room for this %s to stop at %s%s%s", body, place,
                       barrier->ids[0] != 0 ? ", because of " : "",
                       barrier->ids[0] != 0 ? first : "");
        break;
    case RW_BARRIER_REACH:
        (void)snprintf(text, size,
                       "%s, %.2f m up at %s, is out of reach from wherever this %s can go", first,
                       measure, place, body);
        break;
    case RW_BARRIER_TOO_LARGE:
        (void)snprintf(text, size, "the search for a way to %s grew too large; try a nearer target",
                       place);
        break;
    case RW_BARRIER_DOOR:
        rw_describe_hindrance(replicant, rw_scene_find(replicant->scene, barrier->ids[0]),
                              barrier->hindrance, barrier->ids[1], hindrance);
        (void)snprintf(text, size, "%.70s at %.24s %s", first, place, hindrance);
        break;
    default:
        text[0] = '\0';
    }
}
