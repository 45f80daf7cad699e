// Mass properties of a set of shapes.
#include "physics/collider.hpp"

namespace rw {
namespace {

btMatrix3x3 inertia_about(const rw_shape &shape, rw_vec3 centre) {
    const btMatrix3x3 basis = to_bullet(shape.pose).getBasis();
    btMatrix3x3 tensor = basis.scaled(to_bullet(rw_shape_inertia(&shape))) * basis.transpose();
    const btVector3 offset = to_bullet(rw_sub(shape.pose.position, centre));
    for (int row = 0; row < 3; row++) {
        tensor[row] -= offset * offset[row];
        tensor[row][row] += offset.length2();
    }
    return tensor;
}

void spread_mass_evenly(rw_collider &collider) {
    float volume = 0;
    for (const rw_shape &shape : collider.local_shapes) {
        volume += rw_shape_volume(&shape);
    }
    rw_vec3 centre{};
    for (const rw_shape &shape : collider.local_shapes) {
        centre = rw_add_scaled(centre, shape.pose.position, rw_shape_volume(&shape) / volume);
    }
    btMatrix3x3 tensor(0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (const rw_shape &shape : collider.local_shapes) {
        tensor += inertia_about(shape, centre) * (rw_shape_volume(&shape) / volume);
    }
    // Bullet's test for "diagonal enough" is absolute, so work at unit scale.
    const float scale = tensor[0][0] + tensor[1][1] + tensor[2][2];
    tensor = tensor * (1 / scale);
    btMatrix3x3 axes;
    tensor.diagonalize(axes, 1e-6f, 30);
    // A pencil's tiny moment about its length would have contacts spin it faster than a step can
    // follow, so no moment is less than a hundredth of their sum.
    const rw_vec3 moments =
        rw_max_each({tensor[0][0], tensor[1][1], tensor[2][2]}, {0.01f, 0.01f, 0.01f});
    collider.inertia = rw_scale(moments, scale * collider.mass);
    collider.mass_frame = {centre, from_bullet(axes)};
}

} // namespace

void weigh(rw_collider &collider, const rw_upright *upright) {
    collider.mass_frame = rw_pose_at({});
    if (upright != nullptr) {
        collider.mass_frame.position = upright->centre_of_mass;
        collider.inertia = {0, 0, upright->inertia}; // to Bullet, zero is infinite
    } else if (collider.layer == RW_LAYER_DYNAMIC) {
        spread_mass_evenly(collider);
    }
    collider.thinness = INFINITY;
    collider.radius = collider.local_shapes.empty() ? 1.0f : 0.0f; // a spin must count as motion
    for (const rw_shape &shape : collider.local_shapes) {
        const float offset = rw_distance(shape.pose.position, collider.mass_frame.position);
        collider.radius = rw_max(collider.radius, offset + rw_length(shape.half));
        const float thinness = rw_min(shape.half.x, rw_min(shape.half.y, shape.half.z));
        collider.thinness = rw_min(collider.thinness, thinness);
    }
}

} // namespace rw
