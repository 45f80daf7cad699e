// Rays against primitives, in closed form: Bullet's iterative casts are good to a millimetre, and
// wheels that follow the ground need better.
#include "physics/geometry.h"

// The stretch of a ray that lies inside a convex shape, and the surface normal where it begins.
typedef struct span {
    float enter, leave;
    rw_vec3 normal;
} span;

static span whole_line(void) {
    return (span){-INFINITY, INFINITY, {0.0f, 0.0f, 1.0f}};
}

static span nowhere(void) {
    return (span){INFINITY, -INFINITY, {0.0f, 0.0f, 1.0f}};
}

static span intersect(span a, span b) {
    span both = a.enter >= b.enter ? a : b;
    both.leave = rw_min(a.leave, b.leave);
    return both.enter <= both.leave ? both : nowhere();
}

static span through_slab(rw_vec3 origin, rw_vec3 direction, int axis, float half) {
    float start = rw_component(origin, axis), rate = rw_component(direction, axis);
    if (fabsf(rate) < 1e-12f) {
        return fabsf(start) <= half ? whole_line() : nowhere();
    }
    float face = copysignf(half, rate);
    return (span){(-face - start) / rate, (face - start) / rate,
                  rw_scale(rw_unit_axis(axis), copysignf(1.0f, -rate))};
}

// Through a ball at the origin; or, given only the horizontal parts, through an endless tube.
static span through_round(rw_vec3 origin, rw_vec3 direction, float radius) {
    float rate = rw_dot(direction, direction);
    if (rate < 1e-12f) {
        return rw_length(origin) <= radius ? whole_line() : nowhere();
    }
    // Working from the nearest point avoids the quadratic formula's cancellation on long rays.
    float middle = -rw_dot(origin, direction) / rate;
    rw_vec3 nearest = rw_add_scaled(origin, direction, middle);
    float inside = radius * radius - rw_dot(nearest, nearest);
    if (inside < 0.0f) {
        return nowhere();
    }
    float half_chord = sqrtf(inside / rate);
    rw_vec3 entry = rw_add_scaled(nearest, direction, -half_chord);
    return (span){middle - half_chord, middle + half_chord, rw_scale(entry, 1.0f / radius)};
}

static span through_cylinder(rw_vec3 origin, rw_vec3 direction, float radius, float half) {
    return intersect(through_round(rw_horizontal(origin), rw_horizontal(direction), radius),
                     through_slab(origin, direction, 2, half));
}

static span through_hull(const rw_hull *hull, rw_vec3 origin, rw_vec3 direction) {
    span inside = whole_line();
    for (int i = 0; i < hull->face_count && inside.enter <= inside.leave; i++) {
        const rw_hull_face *face = &hull->faces[i];
        float depth = face->offset - rw_dot(origin, face->normal);
        float rate = rw_dot(direction, face->normal);
        span behind = depth >= 0.0f ? whole_line() : nowhere();
        if (fabsf(rate) > 1e-12f) {
            behind = rate < 0.0f ? (span){depth / rate, INFINITY, face->normal}
                                 : (span){-INFINITY, depth / rate, face->normal};
        }
        inside = intersect(inside, behind);
    }
    return inside;
}

static span through_shape(const rw_shape *shape, rw_vec3 origin, rw_vec3 direction) {
    rw_vec3 half = shape->half;
    if (shape->kind == RW_SHAPE_BOX) {
        span inside = whole_line();
        for (int axis = 0; axis < 3; axis++) {
            inside =
                intersect(inside, through_slab(origin, direction, axis, rw_component(half, axis)));
        }
        return inside;
    }
    if (shape->kind == RW_SHAPE_CYLINDER) {
        return through_cylinder(origin, direction, half.x, half.z);
    }
    if (shape->kind == RW_SHAPE_HULL) {
        return through_hull(shape->hull, origin, direction);
    }
    float shaft = half.z - half.x;
    span first = shaft > 0.0f ? through_cylinder(origin, direction, half.x, shaft) : nowhere();
    for (int end = -1; end <= 1; end += 2) {
        rw_vec3 centre = rw_v3(0.0f, 0.0f, (float)end * shaft);
        span cap = through_round(rw_sub(origin, centre), direction, half.x);
        first = cap.enter < first.enter ? cap : first;
    }
    return first;
}

bool rw_shape_raycast(const rw_shape *shape, rw_ray ray, float *distance, rw_vec3 *normal) {
    if (shape->kind == RW_SHAPE_MESH) {
        return rw_mesh_raycast(shape, ray, distance, normal);
    }
    span inside = through_shape(shape, rw_untransform(shape->pose, ray.origin),
                                rw_unrotate(shape->pose.rotation, ray.direction));
    if (inside.enter < 0.0f || inside.enter > ray.length || inside.enter > inside.leave) {
        return false;
    }
    *distance = inside.enter;
    *normal = rw_rotate(shape->pose.rotation, inside.normal);
    return true;
}
