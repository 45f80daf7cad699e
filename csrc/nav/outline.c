#include "nav/outline.h"

// The sine of a tilt so slight that a cylinder still looks round from above.
#define UPRIGHT 0.05f

#define HULL_TURNS 4

rw_point rw_outline_nearest(const rw_outline *outline, rw_point point) {
    rw_point own = rw_point_into(outline->centre, outline->axis, point);
    own.x = rw_clamp(own.x, -outline->half.x, outline->half.x);
    own.y = rw_clamp(own.y, -outline->half.y, outline->half.y);
    rw_point core = rw_point_from(outline->centre, outline->axis, own);
    float distance = rw_apart(core, point);
    float share = distance > outline->radius ? outline->radius / distance : 1.0f;
    return (rw_point){core.x + share * (point.x - core.x), core.y + share * (point.y - core.y)};
}

// The least squared distance to a rectangle at the origin, from the corners of another.
static float nearest_corner(rw_point half, rw_point centre, rw_point axis, rw_point other_half) {
    float least = INFINITY;
    for (int i = 0; i < 4; i++) {
        rw_point own = {i < 2 ? other_half.x : -other_half.x, i % 2 ? other_half.y : -other_half.y};
        rw_point corner = rw_point_from(centre, axis, own);
        float x = rw_max(fabsf(corner.x) - half.x, 0.0f),
              y = rw_max(fabsf(corner.y) - half.y, 0.0f);
        least = rw_min(least, x * x + y * y);
    }
    return least;
}

float rw_outline_gap(const rw_outline *a, const rw_outline *b, float limit) {
    rw_point b_in_a = rw_point_into(a->centre, a->axis, b->centre);
    rw_point a_in_b = rw_point_into(b->centre, b->axis, a->centre);
    rw_point turn = rw_point_turned(b->axis, (rw_point){a->axis.x, -a->axis.y});
    float cosine = fabsf(turn.x), sine = fabsf(turn.y), radii = a->radius + b->radius;
    // The widest separation along the four axes is the depth of an overlap, and no more than a gap.
    float along_a = rw_max(fabsf(b_in_a.x) - a->half.x - cosine * b->half.x - sine * b->half.y,
                           fabsf(b_in_a.y) - a->half.y - sine * b->half.x - cosine * b->half.y);
    float along_b = rw_max(fabsf(a_in_b.x) - b->half.x - cosine * a->half.x - sine * a->half.y,
                           fabsf(a_in_b.y) - b->half.y - sine * a->half.x - cosine * a->half.y);
    float separation = rw_max(along_a, along_b);
    if (separation <= 0.0f || separation - radii >= limit) {
        return separation - radii;
    }
    float squared = rw_min(nearest_corner(a->half, b_in_a, turn, b->half),
                           nearest_corner(b->half, a_in_b, (rw_point){turn.x, -turn.y}, a->half));
    return sqrtf(squared) - radii;
}

static rw_point direction_of(rw_vec3 vector) {
    return rw_point_of(rw_normalize_or(rw_horizontal(vector), rw_unit_axis(0)));
}

// It lies along the box's most level edge, so that a ramp's is exact too.
static void fit_box(const rw_shape *box, rw_axes axes, rw_outline *outline) {
    const rw_vec3 edges[3] = {axes.x, axes.y, axes.z};
    int flattest = 0;
    for (int i = 1; i < 3; i++) {
        flattest = fabsf(edges[i].z) < fabsf(edges[flattest].z) ? i : flattest;
    }
    outline->axis = direction_of(edges[flattest]);
    for (int i = 0; i < 3; i++) {
        rw_point edge = rw_point_into((rw_point){0}, outline->axis, rw_point_of(edges[i]));
        outline->half.x += fabsf(edge.x) * rw_component(box->half, i);
        outline->half.y += fabsf(edge.y) * rw_component(box->half, i);
    }
}

// The smallest of some rectangles round it, which are turned by equal angles from its own X.
static rw_outline fit_hull(const rw_shape *hull) {
    rw_outline best = {.half = {INFINITY, INFINITY}};
    for (int i = 0; i < HULL_TURNS; i++) {
        float heading = rw_quat_heading(hull->pose.rotation) + 0.5f * RW_PI * (float)i / HULL_TURNS;
        rw_pose frame = {rw_horizontal(hull->pose.position), rw_quat_from_heading(heading)};
        rw_shape turned = *hull;
        turned.pose = rw_relative(frame, hull->pose);
        rw_outline outline = rw_outline_of_bounds(rw_shape_bounds(&turned));
        outline.axis = direction_of(rw_quat_axes(frame.rotation).x);
        outline.centre = rw_point_from(rw_point_of(frame.position), outline.axis, outline.centre);
        best = outline.half.x * outline.half.y < best.half.x * best.half.y ? outline : best;
    }
    return best;
}

rw_outline rw_outline_of(const rw_shape *shape) {
    if (!rw_is_primitive(shape->kind)) {
        return fit_hull(shape);
    }
    rw_axes axes = rw_quat_axes(shape->pose.rotation);
    float height = rw_shape_half_extents(shape).z, radius = shape->half.x;
    float lean = rw_length(rw_horizontal(axes.z));
    rw_outline outline = {.centre = rw_point_of(shape->pose.position),
                          .axis = direction_of(axes.z),
                          .low = shape->pose.position.z - height,
                          .high = shape->pose.position.z + height};
    if (shape->kind == RW_SHAPE_BOX) {
        fit_box(shape, axes, &outline);
    } else if (shape->kind == RW_SHAPE_CYLINDER && lean > UPRIGHT) {
        outline.half = (rw_point){lean * shape->half.z + fabsf(axes.z.z) * radius, radius};
    } else {
        float length = shape->half.z - (shape->kind == RW_SHAPE_CYLINDER ? 0.0f : radius);
        outline.half.x = lean * length;
        outline.radius = radius;
    }
    return outline;
}

rw_outline rw_outline_of_bounds(rw_bounds bounds) {
    rw_vec3 centre = rw_bounds_centre(bounds);
    return (rw_outline){.centre = rw_point_of(centre),
                        .axis = {1.0f, 0.0f},
                        .half = rw_point_of(rw_sub(bounds.high, centre)),
                        .low = bounds.low.z,
                        .high = bounds.high.z};
}

rw_outline rw_outline_of_line(rw_point from, rw_point to, float low, float high) {
    return (rw_outline){.centre = {0.5f * (from.x + to.x), 0.5f * (from.y + to.y)},
                        .axis = direction_of(rw_v3(to.x - from.x, to.y - from.y, 0.0f)),
                        .half = {0.5f * rw_apart(from, to), 0.0f},
                        .low = low,
                        .high = high};
}
