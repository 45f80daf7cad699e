// Rays against meshes.
#include "physics/mesh_walk.hpp"
#include "physics/on_ray.hpp"

namespace rw {
namespace {

// A ray that passes this near to a triangle hits it, so that none slips through a seam.
constexpr float seam_width = 1e-5f;

bool hits(const rw_triangle &triangle, const rw_ray &ray, float &distance, rw_vec3 &normal) {
    const rw_vec3 *const at = triangle.corners;
    const rw_vec3 across = rw_triangle_cross(&triangle);
    const float rate = rw_dot(across, ray.direction), size = rw_length(across);
    if (fabsf(rate) <= 1e-6f * size || size < 1e-15f) {
        return false;
    }
    const float along = rw_dot(rw_sub(at[0], ray.origin), across) / rate;
    if (along < 0 || along > ray.length) {
        return false;
    }
    const rw_vec3 point = rw_add_scaled(ray.origin, ray.direction, along);
    const float slack = seam_width + 3e-7f * along;
    for (int i = 0; i < 3; i++) {
        const rw_vec3 edge = rw_sub(at[(i + 1) % 3], at[i]);
        if (rw_dot(rw_cross(edge, rw_sub(point, at[i])), across) <
            -slack * size * rw_length(edge)) {
            return false;
        }
    }
    distance = along;
    normal = rw_scale(across, (rate < 0 ? 1 : -1) / size);
    return true;
}

} // namespace
} // namespace rw

bool rw_mesh_raycast(const rw_shape *mesh, rw_ray ray, float *distance, rw_vec3 *normal) {
    ray = {rw_untransform(mesh->pose, ray.origin), rw_unrotate(mesh->pose.rotation, ray.direction),
           ray.length};
    rw::OnRay on_ray(ray);
    rw_vec3 facing{};
    bool found = false;
    const auto is_near = [&](const rw::Bounds &box) { return on_ray.region.overlaps(box); };
    rw::walk(*mesh->mesh->solid, 0, on_ray.origin, is_near, on_ray,
             [&](const rw_triangle &triangle) {
                 if (rw::hits(triangle, ray, *distance, facing)) {
                     on_ray.length = ray.length = *distance;
                     found = true;
                 }
                 return true;
             });
    if (found) {
        *normal = rw_rotate(mesh->pose.rotation, facing);
    }
    return found;
}
