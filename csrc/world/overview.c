#include "world/overview.h"

#include "actions/course.h"
#include "actions/traffic.h"
#include "base/check.h"
#include "base/digest.h"
#include "nav/terrain.h"

#define ROUTE_SPACING 0.08f

bool rw_world_draw_all(const rw_world *world, float cutaway, rw_draw_list *list, rw_error *error) {
    rw_pose above = {rw_v3(0, 0, 4.0f * RW_MAX_COORDINATE), rw_quat_about(rw_unit_axis(0), RW_PI)};
    rw_camera camera = {.part = -1,
                        .view = {.pose = above, .width = 1, .height = 1, .fov = 0.5f * RW_PI},
                        .cutaway = cutaway};
    return rw_check_range(cutaway, -RW_MAX_COORDINATE, INFINITY, "cutaway", "m", error) &&
           rw_world_draw(world, &camera, &camera.view, list, error);
}

static bool has_route(const rw_action *action) {
    return action != NULL && rw_action_is_running(action) &&
           !rw_course_is_done(&action->journey.course);
}

uint64_t rw_routes_digest(const rw_world *world) {
    uint64_t digest = 0;
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_action *action = rw_journey_of(&world->drivers[i], world->crowd.items[i]->id);
        if (has_route(action)) {
            const rw_course *course = &action->journey.course;
            digest = rw_digest(digest + action->outcome.serial + (uint64_t)i, course->legs,
                               (size_t)course->count * sizeof *course->legs);
        }
    }
    return digest;
}

int rw_route_ahead(const rw_driver *driver, rw_vec3 points[RW_MAX_ROUTE_POINTS]) {
    const rw_replicant *replicant = driver->replicant;
    return rw_journey_ahead(rw_journey_of(driver, replicant->id), replicant, points);
}

int rw_journey_ahead(const rw_action *action, const rw_replicant *replicant,
                     rw_vec3 points[RW_MAX_ROUTE_POINTS]) {
    if (!has_route(action)) {
        return 0;
    }
    rw_station stations[RW_MAX_ROUTE_POINTS];
    int count =
        rw_course_ahead(&action->journey.course, ROUTE_SPACING, stations, RW_MAX_ROUTE_POINTS);
    rw_traveller traveller = rw_traveller_of(replicant);
    for (int i = 0; i < count; i++) {
        points[i] = stations[i].position;
        points[i].z = i > 0 ? points[i - 1].z : replicant->base.position.z;
        rw_follow_ground(&traveller, ROUTE_SPACING, &points[i]);
    }
    return count;
}
