#include "world/query.h"

#include "base/check.h"
#include "scene/joints.h"
#include "scene/relations.h"

// Arms are on this layer with the bodies that they hold.
#define BODY_LAYERS (RW_LAYERS_BODIES | RW_LAYER_LIMB)

static void raycast_parts(const rw_replicant *replicant, rw_ray ray, rw_world_hit *hit) {
    for (int i = 0; i < replicant->physique.shape_count; i++) {
        float distance = 0.0f;
        rw_vec3 normal;
        // Ties go to the part, which says more than the same arm did as a collider.
        if (rw_shape_raycast(&replicant->shapes[i], ray, &distance, &normal) &&
            distance <= hit->distance) {
            *hit = (rw_world_hit){replicant->id, (int)replicant->physique.shape_parts[i], distance,
                                  .normal = normal};
        }
    }
}

bool rw_world_raycast(const rw_world *world, rw_ray ray, rw_id ignored, rw_world_hit *hit,
                      rw_error *error) {
    if (!rw_check_position(ray.origin, "origin", error) ||
        !rw_check_position(ray.direction, "direction", error) ||
        !rw_check_range(ray.length, 0.0f, INFINITY, "max_distance", "m", error)) {
        return false;
    }
    if (rw_length(ray.direction) <= 1e-9f) {
        return RW_FAIL(error, RW_ERROR_INVALID, "direction must not be zero");
    }
    if (ignored < 0 || ignored >= world->scene.next_id) {
        return rw_scene_fail_missing(&world->scene, ignored, error);
    }
    ray.direction = rw_normalize_or(ray.direction, ray.direction);
    ray.length = rw_min(ray.length, 1e9f);
    *hit = (rw_world_hit){.part = -1, .distance = ray.length};
    rw_filter filter = rw_filter_for(BODY_LAYERS, 0);
    filter.id = ignored;
    rw_hit found;
    if (rw_physics_raycast(world->scene.physics, ray, filter, &found)) {
        *hit = (rw_world_hit){found.other.id, -1, found.distance, .normal = found.normal};
    }
    for (int i = 0; i < world->crowd.count; i++) {
        if (world->crowd.items[i]->id != ignored) {
            raycast_parts(world->crowd.items[i], ray, hit);
        }
    }
    hit->position = rw_add_scaled(ray.origin, ray.direction, hit->distance);
    return true;
}

typedef struct overlap_report {
    const rw_scene *scene;
    rw_id_visitor *visit;
    void *context;
    rw_id last;
} overlap_report;

static void report_body(void *context, const rw_contact *contact) {
    overlap_report *report = context;
    rw_id id = contact->other.id;
    if (id != report->last && rw_scene_find(report->scene, id) != NULL) {
        report->visit(report->context, id);
    }
    report->last = id;
}

static bool touches_any_part(const rw_replicant *replicant, const rw_shape *shape) {
    for (int i = 0; i < replicant->physique.shape_count; i++) {
        rw_gap gap;
        if (rw_shape_gap(shape, &replicant->shapes[i], 0.0f, &gap)) {
            return true;
        }
    }
    return false;
}

bool rw_world_overlap(const rw_world *world, rw_shape shape, rw_id_visitor *visit, void *context,
                      rw_error *error) {
    if (!rw_check_shape(&shape, error)) {
        return false;
    }
    shape.pose = rw_pose_normalize(shape.pose);
    overlap_report report = {&world->scene, visit, context, 0};
    rw_physics_contacts(world->scene.physics, &shape, 1, 0.0f, rw_filter_for(BODY_LAYERS, 0),
                        report_body, &report);
    for (int i = 0; i < world->crowd.count; i++) {
        if (touches_any_part(world->crowd.items[i], &shape)) {
            visit(context, world->crowd.items[i]->id);
        }
    }
    return true;
}

bool rw_world_pose_of(const rw_world *world, rw_id id, rw_pose *pose, rw_error *error) {
    int place = rw_crowd_find(&world->crowd, id);
    const rw_body *body = place < 0 ? rw_world_body(world, id, error) : NULL;
    if (place >= 0 || body != NULL) {
        *pose = place >= 0 ? world->crowd.items[place]->base : rw_collider_pose(body->collider);
    }
    return place >= 0 || body != NULL;
}

bool rw_world_bounds_of(const rw_world *world, rw_id id, rw_bounds *bounds, rw_error *error) {
    int place = rw_crowd_find(&world->crowd, id);
    if (place < 0) {
        const rw_body *body = rw_world_body(world, id, error);
        *bounds = body != NULL ? rw_body_bounds_now(body) : rw_bounds_empty();
        return body != NULL;
    }
    const rw_replicant *replicant = world->crowd.items[place];
    *bounds = rw_bounds_empty();
    for (int i = 0; i < replicant->physique.shape_count; i++) {
        *bounds = rw_bounds_union(*bounds, rw_shape_bounds(&replicant->shapes[i]));
    }
    return true;
}

bool rw_world_look_at(const rw_world *world, rw_sighting *sighting, rw_error *error) {
    if (!rw_world_pose_of(world, sighting->id, &sighting->pose, error) ||
        !rw_world_bounds_of(world, sighting->id, &sighting->bounds, error)) {
        return false;
    }
    const rw_body *body = rw_scene_find(&world->scene, sighting->id);
    if (body != NULL) {
        sighting->on = rw_find_support(&world->scene, body);
        sighting->inside = rw_find_enclosure(&world->scene, body);
        sighting->holder = body->holder;
        sighting->joint = rw_joint_of(body) != NULL ? rw_joint_of(body)->position : 0.0f;
        return true;
    }
    const rw_replicant *replicant = world->crowd.items[rw_crowd_find(&world->crowd, sighting->id)];
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_body *load = replicant->grips[side].load;
        sighting->held[side] = load != NULL ? load->id : 0;
    }
    return true;
}
