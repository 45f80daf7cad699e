#include "world/overview.h"

#include "actions/course.h"
#include "actions/traffic.h"
#include "base/check.h"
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

int rw_route_ahead(const rw_driver *driver, rw_vec3 points[RW_MAX_ROUTE_POINTS]) {
    const rw_action *action = rw_journey_of(driver, driver->replicant->id);
    if (action == NULL || rw_course_is_done(&action->journey.course)) {
        return 0;
    }
    rw_station stations[RW_MAX_ROUTE_POINTS];
    int count =
        rw_course_ahead(&action->journey.course, ROUTE_SPACING, stations, RW_MAX_ROUTE_POINTS);
    rw_traveller traveller = rw_traveller_of(driver->replicant);
    for (int i = 0; i < count; i++) {
        points[i] = stations[i].position;
        points[i].z = i > 0 ? points[i - 1].z : driver->replicant->base.position.z;
        rw_follow_ground(&traveller, ROUTE_SPACING, &points[i]);
    }
    return count;
}
