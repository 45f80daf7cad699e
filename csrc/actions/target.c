#include "actions/target.h"

#include "base/check.h"

const rw_collider *rw_find_collider(const rw_driver *driver, rw_id id) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, id);
    if (body != NULL) {
        return body->collider;
    }
    int place = rw_crowd_find(driver->crowd, id);
    return place >= 0 ? driver->crowd->items[place]->hull : NULL;
}

bool rw_check_target(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    if (def->bounds_point < 0 || def->bounds_point >= RW_BOUNDS_POINT_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no bounds point %d", def->bounds_point);
    }
    if (!def->has_id) {
        return rw_check_position(def->position, "target", error);
    }
    if (def->id == driver->replicant->id) {
        return RW_FAIL(error, RW_ERROR_INVALID, "target %d is the replicant itself", def->id);
    }
    return rw_find_collider(driver, def->id) != NULL ||
           rw_scene_fail_missing(driver->replicant->scene, def->id, error);
}

rw_vec3 rw_target_point(const rw_driver *driver, const rw_action_def *def) {
    if (!def->has_id) {
        return def->relative ? rw_transform(driver->replicant->base, def->position) : def->position;
    }
    rw_pose pose = rw_collider_pose(rw_find_collider(driver, def->id));
    const rw_body *body = rw_scene_find(driver->replicant->scene, def->id);
    if (body == NULL) {
        return pose.position;
    }
    rw_bounds bounds = rw_body_bounds(body, rw_pose_at((rw_vec3){0}));
    rw_vec3 point = rw_bounds_centre(bounds);
    if (def->bounds_point != RW_BOUNDS_CENTRE) {
        // The points come in pairs along X, Y and Z, the positive one first.
        int axis = (def->bounds_point - 1) / 2;
        rw_vec3 corner = def->bounds_point % 2 == 1 ? bounds.high : bounds.low;
        point = rw_add_scaled(point, rw_unit_axis(axis), rw_component(rw_sub(corner, point), axis));
    }
    return rw_transform(pose, point);
}
