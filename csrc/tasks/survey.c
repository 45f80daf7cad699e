#include "tasks/survey.h"

#include <stdlib.h>

#include "nav/field.h"

#define SPARE_ROOM 0.08f

#define HEADROOM 0.3f
#define SPOT_GAP 0.08f
#define RIM_POINTS 8

bool rw_floor_distance(rw_driver *driver, rw_vec3 from, rw_vec3 to, float *distance,
                       rw_error *error) {
    rw_traveller traveller = rw_traveller_of(driver->replicant);
    traveller.ignores_dynamic = true;
    rw_goal goal = rw_goal_around(to, false);
    return rw_geodesic_distance(&driver->geodesic, &traveller, &goal, from, distance, error);
}

bool rw_find_standing_places(const rw_replicant *replicant, float range, rw_buffer *places,
                             rw_error *error) {
    rw_traveller traveller = rw_traveller_of(replicant);
    rw_map map = rw_map_for(&traveller);
    rw_goal goal = rw_goal_around(replicant->base.position, false);
    rw_distance_field field = rw_field_from(&map, &goal, RW_TO_MEASURE, goal.outline.centre);
    while (field.queue.count > 0 && field.queue.items[0].key < range && rw_field_spread(&field)) {
    }
    for (const rw_cell *cell = rw_next_settled(&map, NULL); cell != NULL;
         cell = rw_next_settled(&map, cell)) {
        if (cell->room >= SPARE_ROOM) {
            rw_standing_place place = {cell->place, cell->turning_room};
            rw_buffer_add(places, &place, sizeof place);
        }
    }
    bool failed = map.is_full || places->failed;
    free(field.queue.items);
    rw_map_free(&map);
    return !failed || rw_fail_memory(error);
}

static bool cast(const rw_scene *scene, rw_vec3 from, rw_vec3 to, rw_hit *hit) {
    rw_ray ray = {from, rw_normalize_or(rw_sub(to, from), rw_unit_axis(0)), rw_distance(from, to)};
    return rw_physics_raycast(scene->physics, ray, rw_filter_for(RW_LAYERS_BODIES, 0), hit);
}

static bool try_spot(const rw_scene *scene, rw_spot_search search, rw_spot_try place,
                     rw_free_spot *spot) {
    float top = place.from.z + search.highest + HEADROOM;
    rw_hit hit;
    if (!cast(scene, rw_point_at(place.point, top),
              rw_point_at(place.point, place.from.z + search.lowest), &hit) ||
        hit.distance < HEADROOM || hit.normal.z < 0.999f || hit.other.layer == RW_LAYER_DYNAMIC ||
        (search.support != 0 && search.support != hit.other.id)) {
        return false;
    }
    float level = top - hit.distance;
    *spot = (rw_free_spot){rw_point_at(place.point, level), hit.other.id};
    for (int i = 0; i < RIM_POINTS; i++) {
        rw_point edge =
            rw_point_from(place.point, rw_direction_of(2.0f * RW_PI * (float)i / RIM_POINTS),
                          (rw_point){search.radius, 0.0f});
        if (!cast(scene, rw_point_at(edge, level + 0.01f), rw_point_at(edge, level - 0.005f),
                  &hit)) {
            return false;
        }
    }
    rw_shape room = rw_cylinder(rw_point_at(place.point, level + 0.01f),
                                rw_point_at(place.point, level + HEADROOM), search.radius);
    bool is_crowded =
        rw_physics_is_near(scene->physics, &room, 0.0f, rw_filter_for(RW_LAYERS_BODIES, 0));
    // It may be just beyond a wall.
    float eye = level + 0.8f * HEADROOM;
    return !is_crowded && !cast(scene, rw_point_at(rw_point_of(place.from), eye),
                                rw_point_at(place.point, eye), &hit);
}

int rw_find_free_spots(const rw_scene *scene, rw_spot_search search, const rw_spot_try *tries,
                       int count, rw_free_spot *spots, int most) {
    int found = 0;
    for (int i = 0; i < count && found < most; i++) {
        bool is_clear = true;
        for (int j = 0; j < found && is_clear; j++) {
            is_clear = rw_apart(tries[i].point, rw_point_of(spots[j].position)) >
                       2.0f * search.radius + SPOT_GAP;
        }
        found += is_clear && try_spot(scene, search, tries[i], &spots[found]);
    }
    return found;
}
