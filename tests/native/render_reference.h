// A slow ray caster in double precision, with textbook formulas and no code from the renderer.
#ifndef RW_TESTS_RENDER_REFERENCE_H
#define RW_TESTS_RENDER_REFERENCE_H

#include <stddef.h>

#include "render/renderer.h"

typedef struct point {
    double x, y, z;
} point;

// The parameter along a ray is the depth.
typedef struct ray {
    point origin, direction;
} ray;

typedef struct sighting {
    double depth;
    rw_id id;
} sighting;

static inline point precise(rw_vec3 a) {
    return (point){a.x, a.y, a.z};
}

static inline point moved(point a, point b, double factor) {
    return (point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline point divided(point a, point b) {
    return (point){a.x / b.x, a.y / b.y, a.z / b.z};
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double length(point a) {
    return sqrt(dot(a, a));
}

static inline point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline point rotated(rw_quat rotation, point a) {
    point axis = {rotation.x, rotation.y, rotation.z};
    double w = rotation.w;
    return moved(a, cross(axis, moved(cross(axis, a), a, w)), 2.0 / (dot(axis, axis) + w * w));
}

static inline ray pixel_ray(const rw_view *view, int column, int row) {
    double focal_length = view->height / (2.0 * tan((double)view->fov / 2.0));
    point direction = {(column - (view->width - 1) / 2.0) / focal_length,
                       (row - (view->height - 1) / 2.0) / focal_length, 1.0};
    return (ray){precise(view->pose.position), rotated(view->pose.rotation, direction)};
}

static inline ray ray_in_frame(rw_pose pose, ray line) {
    rw_quat inverse = rw_quat_inverse(pose.rotation);
    return (ray){rotated(inverse, moved(line.origin, precise(pose.position), -1.0)),
                 rotated(inverse, line.direction)};
}

// The stretch of a ray that is inside a convex shape. It is empty unless enter <= leave.
typedef struct span {
    double enter, leave;
} span;

static inline span overlap(span a, span b) {
    return (span){fmax(a.enter, b.enter), fmin(a.leave, b.leave)};
}

static inline double entry(span inside) {
    return inside.enter <= inside.leave ? inside.enter : HUGE_VAL;
}

static inline span in_slab(double origin, double direction, double half) {
    double first = (-half - origin) / direction, second = (half - origin) / direction;
    return (span){fmin(first, second), fmax(first, second)};
}

// An infinite radius makes it a tube.
static inline span in_ellipsoid(ray line, point radii) {
    point origin = divided(line.origin, radii), direction = divided(line.direction, radii);
    double a = dot(direction, direction), b = dot(origin, direction), c = dot(origin, origin) - 1.0;
    if (a == 0.0 && c < 0.0) {
        return (span){-HUGE_VAL, HUGE_VAL};
    }
    if (b * b <= a * c) {
        return (span){HUGE_VAL, -HUGE_VAL};
    }
    return (span){(-b - sqrt(b * b - a * c)) / a, (-b + sqrt(b * b - a * c)) / a};
}

static inline double enter_cylinder(ray line, point half) {
    return entry(overlap(in_ellipsoid(line, (point){half.x, half.y, HUGE_VAL}),
                         in_slab(line.origin.z, line.direction.z, half.z)));
}

static inline double enter_capsule(ray line, point half) {
    double shaft = half.z - half.x;
    double depth = enter_cylinder(line, (point){half.x, half.x, shaft});
    for (int side = -1; side <= 1; side += 2) {
        ray shifted = {moved(line.origin, (point){0.0, 0.0, shaft}, side), line.direction};
        depth = fmin(depth, entry(in_ellipsoid(shifted, (point){half.x, half.x, half.x})));
    }
    return depth;
}

static inline double enter_box(ray line, point half) {
    return entry(overlap(overlap(in_slab(line.origin.x, line.direction.x, half.x),
                                 in_slab(line.origin.y, line.direction.y, half.y)),
                         in_slab(line.origin.z, line.direction.z, half.z)));
}

static inline void triangle_corners(const rw_draw_item *item, int triangle, point corners[3]) {
    point half = precise(item->shape.half);
    for (int i = 0; i < 3; i++) {
        point vertex = precise(item->mesh->vertices[item->mesh->indices[3 * triangle + i]]);
        corners[i] = (point){vertex.x * half.x, vertex.y * half.y, vertex.z * half.z};
    }
}

static inline point triangle_normal(const point corners[3]) {
    return cross(moved(corners[1], corners[0], -1.0), moved(corners[2], corners[0], -1.0));
}

// Whether a point is over the triangle, or within `margin` of being so.
static inline bool is_over_triangle(const point corners[3], point at, double margin) {
    point normal = triangle_normal(corners);
    for (int i = 0; i < 3; i++) {
        point inwards = cross(normal, moved(corners[(i + 1) % 3], corners[i], -1.0));
        if (dot(inwards, moved(at, corners[i], -1.0)) < -margin * length(inwards)) {
            return false;
        }
    }
    return true;
}

// Meshes in these tests fit the cube from -1 to 1.
static inline double enter_mesh(const rw_draw_item *item, ray line, double near) {
    double nearest = HUGE_VAL;
    if (enter_box(line, precise(rw_scale(item->shape.half, 1.001f))) == HUGE_VAL) {
        return nearest;
    }
    for (int i = 0; i < item->mesh->triangle_count; i++) {
        point corners[3];
        triangle_corners(item, i, corners);
        point normal = triangle_normal(corners);
        double approach = dot(normal, line.direction);
        double depth = dot(normal, moved(corners[0], line.origin, -1.0)) / approach;
        if (approach < 0.0 && depth >= near && depth < nearest &&
            is_over_triangle(corners, moved(line.origin, line.direction, depth), 1e-12)) {
            nearest = depth;
        }
    }
    return nearest;
}

static inline double enter_item(const rw_draw_item *item, ray line, double near) {
    point half = precise(item->shape.half);
    line = ray_in_frame(item->shape.pose, line);
    if (item->mesh != NULL) {
        return enter_mesh(item, line, near);
    }
    switch (item->shape.kind) {
    case RW_SHAPE_BOX:
        return enter_box(line, half);
    case RW_SHAPE_SPHERE:
        return entry(in_ellipsoid(line, half));
    case RW_SHAPE_CAPSULE:
        return enter_capsule(line, half);
    default:
        return enter_cylinder(line, half);
    }
}

static inline sighting cast(const rw_view *view, const rw_draw_list *list, ray line) {
    sighting seen = {view->far, 0};
    for (int i = 0; i < list->count; i++) {
        double depth = enter_item(&list->items[i], line, view->near);
        if (depth >= (double)view->near && depth < seen.depth) {
            seen = (sighting){depth, list->items[i].id};
        }
    }
    return seen.id == 0 ? (sighting){0.0, 0} : seen;
}

// Signed, and right to first order near the surface.
static inline double ellipsoid_distance(point at, point radii) {
    point unit = divided(at, radii);
    return (length(unit) - 1.0) * length(unit) / length(divided(unit, radii));
}

static inline double mesh_distance(const rw_draw_item *item, point at) {
    double least = HUGE_VAL;
    for (int i = 0; i < item->mesh->triangle_count; i++) {
        point corners[3];
        triangle_corners(item, i, corners);
        point normal = triangle_normal(corners);
        if (is_over_triangle(corners, at, 2e-4)) {
            least = fmin(least, fabs(dot(normal, moved(at, corners[0], -1.0))) / length(normal));
        }
    }
    return least;
}

// How far the point at `depth` along a ray is from the item's surface.
static inline double surface_distance(const rw_draw_item *item, ray line, double depth) {
    line = ray_in_frame(item->shape.pose, line);
    point at = moved(line.origin, line.direction, depth), half = precise(item->shape.half);
    double above = fabs(at.z) - half.z;
    if (item->mesh != NULL) {
        return mesh_distance(item, at);
    }
    switch (item->shape.kind) {
    case RW_SHAPE_BOX:
        return fabs(fmax(fmax(fabs(at.x) - half.x, fabs(at.y) - half.y), above));
    case RW_SHAPE_SPHERE:
        return fabs(ellipsoid_distance(at, half));
    case RW_SHAPE_CAPSULE:
        return fabs(length((point){at.x, at.y, fmax(above + half.x, 0.0)}) - half.x);
    default:
        return fabs(fmax(ellipsoid_distance(at, (point){half.x, half.y, HUGE_VAL}), above));
    }
}

#endif
