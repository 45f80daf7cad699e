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

bool rw_check_target(const rw_driver *driver, const rw_target *target, rw_error *error) {
    if (!target->has_id) {
        return rw_check_position(target->pose.position, "target", error) &&
               (!rw_rotation_is_given(target->pose.rotation) ||
                rw_check_rotation(target->pose.rotation, "target", error));
    }
    if (target->id == driver->replicant->id) {
        return RW_FAIL(error, RW_ERROR_INVALID, "target %d is the replicant itself", target->id);
    }
    return rw_find_collider(driver, target->id) != NULL ||
           rw_scene_fail_missing(driver->replicant->scene, target->id, error);
}

rw_vec3 rw_body_point(const rw_body *body, rw_bounds_point point) {
    rw_bounds bounds = rw_body_bounds(body, rw_pose_at((rw_vec3){0}));
    rw_vec3 centre = rw_bounds_centre(bounds);
    if (point == RW_BOUNDS_CENTRE) {
        return centre;
    }
    // The points come in pairs along X, Y and Z, the positive one first.
    int axis = ((int)point - 1) / 2;
    rw_vec3 corner = point % 2 == 1 ? bounds.high : bounds.low;
    return rw_add_scaled(centre, rw_unit_axis(axis), rw_component(rw_sub(corner, centre), axis));
}

rw_vec3 rw_target_point(const rw_driver *driver, const rw_target *target, rw_bounds_point point) {
    if (!target->has_id) {
        return target->pose.position;
    }
    rw_pose pose = rw_collider_pose(rw_find_collider(driver, target->id));
    const rw_body *body = rw_scene_find(driver->replicant->scene, target->id);
    return body != NULL ? rw_transform(pose, rw_body_point(body, point)) : pose.position;
}

rw_vec3 rw_nearest_point(const rw_collider *collider, rw_vec3 from, rw_vec3 otherwise) {
    rw_shape probe = rw_sphere(from, 0.0f);
    rw_gap gap;
    return rw_collider_gap(collider, &probe, INFINITY, &gap) ? gap.point : otherwise;
}

rw_vec3 rw_target_point_near(const rw_driver *driver, const rw_target *target, rw_vec3 from) {
    return rw_nearest_point(rw_find_collider(driver, target->id), from,
                            rw_target_point(driver, target, RW_BOUNDS_CENTRE));
}

const char *rw_target_label(const rw_driver *driver, const rw_target *target,
                            char text[RW_LABEL_SIZE]) {
    return target->has_id ? rw_scene_label(driver->replicant->scene, target->id, text)
                          : "the target";
}

bool rw_is_same_target(const rw_target *a, const rw_target *b) {
    return a->has_id == b->has_id &&
           (a->has_id ? a->id == b->id : rw_distance(a->pose.position, b->pose.position) < 0.01f);
}
