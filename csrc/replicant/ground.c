#include "replicant/ground.h"

// A ray that starts exactly at a step's height would miss a step of exactly that height.
#define HEADROOM 0.008f

static rw_ray ray_down(const rw_replicant *replicant, rw_vec3 point, float depth) {
    float above = replicant->physique.step_height + HEADROOM;
    return (rw_ray){rw_v3(point.x, point.y, point.z + above), rw_v3(0, 0, -1), above + depth};
}

rw_footing rw_find_footing(const rw_replicant *replicant, rw_vec3 point, float depth) {
    rw_ray ray = ray_down(replicant, point, depth);
    rw_hit hit;
    if (!rw_physics_raycast(replicant->scene->physics, ray, rw_filter_for(RW_LAYERS_FIXED, 0),
                            &hit)) {
        return (rw_footing){.found = false};
    }
    point.z = ray.origin.z - hit.distance;
    return (rw_footing){true, point, hit.normal, hit.other.material};
}

bool rw_is_gentle(const rw_replicant *replicant, rw_vec3 normal) {
    return normal.z > 0.9999f || normal.z >= rw_cos(replicant->physique.slope);
}

bool rw_is_ground(const rw_replicant *replicant, const rw_contact *contact, float level) {
    if ((contact->other.layer & RW_LAYERS_FIXED) == 0) {
        return false;
    }
    if (rw_is_gentle(replicant, contact->gap.normal)) {
        return contact->gap.point.z <= level + replicant->physique.step_height + HEADROOM;
    }
    // It is an edge or a riser. Look down on the shape just inside the point of contact: a ray
    // that starts within it, as it does for anything higher than a step, finds nothing.
    rw_vec3 inward = rw_normalize_or(rw_horizontal(contact->gap.normal), (rw_vec3){0});
    rw_vec3 point = rw_add_scaled(contact->gap.point, inward, -0.002f);
    point.z = level;
    float distance = 0.0f;
    rw_vec3 normal;
    rw_ray ray = ray_down(replicant, point, 1.0f);
    // A mesh has no inside, so there the ray goes on to the floor behind a wall.
    return rw_shape_raycast(contact->other.shape, ray, &distance, &normal) &&
           rw_is_gentle(replicant, normal) &&
           (contact->other.shape->kind != RW_SHAPE_MESH ||
            ray.origin.z - distance > contact->gap.point.z - 0.002f);
}
