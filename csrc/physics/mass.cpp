// Mass properties of a set of shapes.
#include "physics/collider.hpp"

namespace rw {
namespace {

rw_vec3 centroid_of(const rw_shape &shape) {
    return shape.kind == RW_SHAPE_HULL ? rw_transform(shape.pose, shape.hull->centroid)
                                       : shape.pose.position;
}

btMatrix3x3 own_inertia(const rw_shape &shape) {
    const btMatrix3x3 basis = to_bullet(shape.pose).getBasis();
    if (shape.kind != RW_SHAPE_HULL) {
        return basis.scaled(to_bullet(rw_shape_inertia(&shape))) * basis.transpose();
    }
    const rw_axes &rows = shape.hull->inertia;
    return basis * btMatrix3x3(to_bullet(rows.x), to_bullet(rows.y), to_bullet(rows.z)) *
           basis.transpose();
}

btMatrix3x3 inertia_about(const rw_shape &shape, rw_vec3 centre) {
    btMatrix3x3 tensor = own_inertia(shape);
    const btVector3 offset = to_bullet(rw_sub(centroid_of(shape), centre));
    for (int row = 0; row < 3; row++) {
        tensor[row] -= offset * offset[row];
        tensor[row][row] += offset.length2();
    }
    return tensor;
}

// A pencil's tiny moment about its length would have contacts spin it faster than a step can
// follow, so no moment is less than a hundredth of their sum.
rw_vec3 steadied(rw_vec3 moments, float sum) {
    return rw_max_each(moments, rw_scale({0.01f, 0.01f, 0.01f}, sum));
}

void spread_mass_evenly(rw_collider &collider) {
    float volume = 0;
    for (const rw_shape &shape : collider.local_shapes) {
        volume += rw_shape_volume(&shape);
    }
    rw_vec3 centre{};
    for (const rw_shape &shape : collider.local_shapes) {
        centre = rw_add_scaled(centre, centroid_of(shape), rw_shape_volume(&shape) / volume);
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
    const rw_vec3 moments = steadied({tensor[0][0], tensor[1][1], tensor[2][2]}, 1);
    collider.inertia = rw_scale(moments, scale * collider.mass);
    collider.mass_frame = {centre, from_bullet(axes)};
}

} // namespace

void weigh(rw_collider &collider, const rw_collider_def &def) {
    const rw_upright *const upright = def.upright;
    collider.mass_frame = rw_pose_at({});
    if (upright != nullptr) {
        collider.mass_frame.position = upright->centre_of_mass;
        collider.inertia = {0, 0, upright->inertia}; // to Bullet, zero is infinite
    } else if (collider.layer == RW_LAYER_DYNAMIC && def.inertial.is_given != 0) {
        collider.mass_frame = def.inertial.frame;
        collider.inertia = steadied(def.inertial.moments, rw_dot(def.inertial.moments, {1, 1, 1}));
    } else if (collider.layer == RW_LAYER_DYNAMIC) {
        spread_mass_evenly(collider);
    }
    collider.thinness = INFINITY;
    collider.radius = collider.local_shapes.empty() ? 1.0f : 0.0f; // a spin must count as motion
    for (const rw_shape &shape : collider.local_shapes) {
        const float offset = rw_distance(shape.pose.position, collider.mass_frame.position);
        collider.radius = rw_max(collider.radius, offset + rw_length(shape.half));
        collider.thinness = rw_min(collider.thinness, rw_shape_thinness(&shape));
    }
}

} // namespace rw
