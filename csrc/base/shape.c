#include "base/shape.h"

rw_shape rw_box(rw_vec3 centre, rw_vec3 half) {
    return rw_primitive(RW_SHAPE_BOX, half, rw_pose_at(centre));
}

rw_shape rw_box_filling(rw_bounds bounds) {
    rw_vec3 centre = rw_bounds_centre(bounds);
    return rw_box(centre, rw_sub(bounds.high, centre));
}

rw_shape rw_sphere(rw_vec3 centre, float radius) {
    return rw_primitive(RW_SHAPE_SPHERE, rw_v3(radius, radius, radius), rw_pose_at(centre));
}

rw_shape rw_cylinder(rw_vec3 from, rw_vec3 to, float radius) {
    rw_vec3 up = rw_unit_axis(2);
    rw_quat rotation = rw_quat_between(up, rw_normalize_or(rw_sub(to, from), up));
    return rw_primitive(RW_SHAPE_CYLINDER, rw_v3(radius, radius, 0.5f * rw_distance(from, to)),
                        rw_make_pose(rw_lerp(from, to, 0.5f), rotation));
}

rw_shape rw_capsule(rw_vec3 from, rw_vec3 to, float radius) {
    rw_shape shape = rw_cylinder(from, to, radius);
    shape.kind = RW_SHAPE_CAPSULE;
    shape.half.z += radius;
    return shape;
}

rw_vec3 rw_shape_extreme(const rw_shape *shape, rw_vec3 direction) {
    rw_vec3 local = rw_unrotate(shape->pose.rotation, direction), half = shape->half, point;
    if (!rw_is_primitive(shape->kind)) {
        return rw_transform(shape->pose, shape->kind == RW_SHAPE_HULL
                                             ? rw_hull_extreme(shape->hull, local)
                                             : rw_mesh_extreme(shape->mesh->solid, local));
    }
    if (shape->kind == RW_SHAPE_BOX) {
        point = rw_v3(copysignf(half.x, local.x), copysignf(half.y, local.y), 0.0f);
    } else if (shape->kind == RW_SHAPE_CYLINDER) {
        point = rw_scale(rw_normalize_or(rw_horizontal(local), (rw_vec3){0}), half.x);
    } else {
        point = rw_scale(local, half.x);
        half.z -= half.x;
    }
    point.z += copysignf(half.z, local.z);
    return rw_transform(shape->pose, point);
}

rw_bounds rw_shape_bounds(const rw_shape *shape) {
    if (rw_is_primitive(shape->kind)) {
        return rw_bounds_around(shape->pose.position, rw_shape_half_extents(shape));
    }
    rw_bounds bounds = rw_bounds_empty();
    for (int side = 0; side < 6; side++) {
        rw_vec3 direction = rw_scale(rw_unit_axis(side / 2), side % 2 == 0 ? 1.0f : -1.0f);
        bounds = rw_bounds_with(bounds, rw_shape_extreme(shape, direction));
    }
    return bounds;
}

float rw_shape_volume(const rw_shape *shape) {
    rw_vec3 half = shape->half;
    if (shape->kind == RW_SHAPE_HULL) {
        return shape->hull->volume;
    }
    if (shape->kind == RW_SHAPE_BOX) {
        return 8.0f * half.x * half.y * half.z;
    }
    // A sphere is a capsule with no shaft, and each cap is a third of a radius short of a cylinder.
    float half_length = shape->kind == RW_SHAPE_CYLINDER ? half.z : half.z - half.x / 3.0f;
    return 2.0f * RW_PI * half.x * half.x * half_length;
}

static rw_vec3 cylinder_inertia(float radius, float half_height) {
    float across = radius * radius / 4.0f + half_height * half_height / 3.0f;
    return rw_v3(across, across, radius * radius / 2.0f);
}

rw_vec3 rw_shape_inertia(const rw_shape *shape) {
    rw_vec3 half = shape->half;
    if (shape->kind == RW_SHAPE_BOX) {
        float x = half.x * half.x, y = half.y * half.y, z = half.z * half.z;
        return rw_scale(rw_v3(y + z, x + z, x + y), 1.0f / 3.0f);
    }
    if (shape->kind == RW_SHAPE_CYLINDER) {
        return cylinder_inertia(half.x, half.z);
    }
    float radius = half.x, shaft = half.z - half.x;
    float ball = 0.4f * radius * radius;
    float caps_across = ball + shaft * shaft + 0.75f * shaft * radius;
    float shaft_share = shaft / (shaft + 2.0f * radius / 3.0f);
    return rw_lerp(rw_v3(caps_across, caps_across, ball), cylinder_inertia(radius, shaft),
                   shaft_share);
}
