// Ellipsoids, capsules and cylinders, solved exactly for each pixel.
//
// Each is scaled to a radius of one. The ray camera + direction / nearness then meets a sphere, or
// in two dimensions a tube, where
//     (|camera|^2 - 1) nearness = -camera . direction +- sqrt(discriminant),
//     discriminant = |direction|^2 - |camera x direction|^2.
// Unlike the usual b^2 - ac, this form stays accurate in floats for a thin spoke far away.
#ifndef RW_RENDER_DRAW_ROUND_H
#define RW_RENDER_DRAW_ROUND_H

#include "render/coats.h"
#include "render/lighting.h"
#include "render/tiles.h"

#define STRIP_BATCH 40

// A round shape in fewer tiles than this seldom fills one, so it is not used to hide others.
#define OCCLUDER_TILES 12

// A sphere, or a tube about Z, as the camera sees it.
typedef struct quadric {
    float height; // of the camera above a sphere's centre
    float factor; // 1 / (|camera|^2 - 1), which is negative inside
} quadric;

typedef struct round_shape {
    int32_t kind;
    rw_vec3 camera;
    gradient direction[3];
    rw_axes normal_axes; // take a scaled normal to the world
    rw_vec3 to_camera;   // in the world, from the centre
    float rim_shade;
    rw_vec3 factors; // by which it was scaled
    bool marks_axes; // its tags say which axis each normal is nearest to
    quadric tube;
    quadric ends[2];  // a capsule's lower and upper spheres; an ellipsoid is the first
    float shaft;      // half the length of a capsule's straight part
    gradient caps[2]; // the nearness of a cylinder's nearer and farther face
} round_shape;

typedef struct hits {
    ints mask;
    floats nearness;
    vectors normal; // scaled like the shape
} hits;

static inline quadric make_quadric(const double camera[3], double height) {
    double excess = camera[0] * camera[0] + camera[1] * camera[1] + height * height - 1.0;
    // A camera on the surface counts as just inside.
    return (quadric){(float)height, (float)(1.0 / (fabs(excess) < 1e-12 ? -1e-12 : excess))};
}

LANE_FUNCTION void prepare_light(const rw_canvas *canvas, const rw_draw_item *item,
                                 const double factors[3], round_shape *shape) {
    rw_pose pose = item->shape.pose;
    rw_axes axes = rw_quat_axes(pose.rotation);
    shape->normal_axes =
        (rw_axes){rw_scale(axes.x, (float)factors[0]), rw_scale(axes.y, (float)factors[1]),
                  rw_scale(axes.z, (float)factors[2])};
    shape->factors = rw_v3((float)factors[0], (float)factors[1], (float)factors[2]);
    shape->marks_axes = canvas->needs_facets || rw_is_coated(canvas, item);
    shape->to_camera =
        rw_normalize_or(rw_sub(canvas->view.pose.position, pose.position), rw_unit_axis(2));
    // A cylinder's faces are flat, and should look like a box's.
    shape->rim_shade = item->shape.kind == RW_SHAPE_CYLINDER ? 0.0f : RIM_SHADE;
}

// False if the camera is inside the shape.
static bool prepare_round(const rw_canvas *canvas, const rw_draw_item *item,
                          const placement *placed, round_shape *shape) {
    bool is_capsule = item->shape.kind == RW_SHAPE_CAPSULE;
    double factors[3], camera[3];
    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = 1.0 / placed->half[is_capsule && axis == 2 ? 0 : axis];
        camera[axis] = placed->camera[axis] * factors[axis];
        shape->direction[axis] = ray_gradient(canvas, placed, axis, factors[axis]);
    }
    prepare_light(canvas, item, factors, shape);
    shape->kind = item->shape.kind;
    shape->camera = rw_v3((float)camera[0], (float)camera[1], (float)camera[2]);
    shape->tube = make_quadric(camera, 0.0);
    if (item->shape.kind == RW_SHAPE_CYLINDER) {
        double level = copysign(placed->half[2], camera[2]);
        shape->caps[0] = plane_nearness(canvas, placed, 2, level);
        shape->caps[1] = plane_nearness(canvas, placed, 2, -level);
        return shape->tube.factor > 0.0f || fabsf(shape->camera.z) > 1.0f;
    }
    double shaft = is_capsule ? (placed->half[2] - placed->half[0]) * factors[2] : 0.0;
    shape->shaft = (float)shaft;
    shape->ends[0] = make_quadric(camera, camera[2] + shaft);
    shape->ends[1] = make_quadric(camera, camera[2] - shaft);
    return fabs(camera[2]) < shaft ? shape->tube.factor > 0.0f
                                   : shape->ends[camera[2] > 0.0].factor > 0.0f;
}

// Where the rays are, times the nearness, which saves a division and does not turn a normal.
LANE_FUNCTION vectors points_on_rays(vectors camera, vectors direction, floats nearness) {
    return add_vectors(scale_vectors(camera, nearness), direction);
}

LANE_FUNCTION hits hit_sphere(vectors camera, vectors direction, floats factor) {
    vectors moment = cross(camera, direction);
    floats discriminant = subtract(dot(direction, direction), dot(moment, moment));
    floats along = dot(camera, direction);
    floats nearness = multiply(subtract(square_root(discriminant), along), factor);
    return (hits){both(is_at_most(zeros(), discriminant), is_less(along, zeros())), nearness,
                  points_on_rays(camera, direction, nearness)};
}

LANE_FUNCTION hits hit_ellipsoid(const round_shape *shape, vectors direction) {
    return hit_sphere(repeat_vector(shape->camera), direction, repeat(shape->ends[0].factor));
}

typedef struct tube_terms {
    floats length_squared, along, discriminant;
    ints mask; // the rays that are inside the endless tube somewhere ahead
} tube_terms;

LANE_FUNCTION tube_terms meet_tube(const round_shape *shape, vectors direction) {
    rw_vec3 camera = shape->camera;
    floats moment = subtract(scale(direction.y, camera.x), scale(direction.x, camera.y));
    tube_terms terms;
    terms.length_squared = add(square(direction.x), square(direction.y));
    terms.along = add(scale(direction.x, camera.x), scale(direction.y, camera.y));
    terms.discriminant = subtract(terms.length_squared, square(moment));
    terms.mask =
        either(repeat_int(shape->tube.factor < 0.0f ? -1 : 0),
               both(is_at_most(zeros(), terms.discriminant), is_less(terms.along, zeros())));
    return terms;
}

// Where rays enter the endless tube. From inside it, they have entered it at the camera.
LANE_FUNCTION floats enter_tube(const round_shape *shape, floats root, floats along) {
    return shape->tube.factor < 0.0f ? repeat(1e18f)
                                     : scale(subtract(root, along), shape->tube.factor);
}

// A ray that enters the tube beyond an end of the shaft can only hit the sphere at that end.
LANE_FUNCTION hits hit_capsule(const round_shape *shape, vectors direction) {
    tube_terms tube = meet_tube(shape, direction);
    floats nearness = enter_tube(shape, square_root(tube.discriminant), tube.along);
    vectors camera = repeat_vector(shape->camera);
    vectors point = points_on_rays(camera, direction, nearness);
    ints on_shaft = is_less(magnitude(point.z), scale(nearness, shape->shaft));
    ints upper = is_less(zeros(), point.z);
    camera.z = choose(upper, repeat(shape->ends[1].height), repeat(shape->ends[0].height));
    floats factor = choose(upper, repeat(shape->ends[1].factor), repeat(shape->ends[0].factor));
    hits end = hit_sphere(camera, direction, factor);
    return (hits){both(tube.mask, either(on_shaft, end.mask)),
                  choose(on_shaft, nearness, end.nearness),
                  {choose(on_shaft, point.x, end.normal.x), choose(on_shaft, point.y, end.normal.y),
                   choose(on_shaft, zeros(), end.normal.z)}};
}

// Like a box, a cylinder is hit if the ray has entered both the tube and the slab between the caps
// before it leaves either.
LANE_FUNCTION hits hit_cylinder(const round_shape *shape, vectors direction, floats x, float y) {
    tube_terms tube = meet_tube(shape, direction);
    floats root = square_root(tube.discriminant);
    floats entry = enter_tube(shape, root, tube.along);
    // Two forms of the other root, each used where it does not subtract nearly equal numbers.
    floats leave = choose(is_less(tube.along, zeros()),
                          divide(tube.length_squared, subtract(root, tube.along)),
                          scale(add(root, tube.along), -shape->tube.factor));
    leave = maximum(leave, evaluate(shape->caps[1], x, y));
    floats cap = evaluate(shape->caps[0], x, y);
    ints on_cap = repeat_int(0);
    if (fabsf(shape->camera.z) > 1.0f) {
        on_cap = is_less(cap, entry);
        entry = minimum(cap, entry);
    } else {
        leave = maximum(leave, cap);
    }
    vectors point = points_on_rays(repeat_vector(shape->camera), direction, entry);
    return (hits){both(tube.mask, is_at_most(leave, entry)),
                  entry,
                  {choose(on_cap, zeros(), point.x), choose(on_cap, zeros(), point.y),
                   choose(on_cap, repeat(shape->camera.z), zeros())}};
}

LANE_FUNCTION vectors ray_directions(const round_shape *shape, floats x, float y) {
    return (vectors){evaluate(shape->direction[0], x, y), evaluate(shape->direction[1], x, y),
                     evaluate(shape->direction[2], x, y)};
}

// One row of one tile.
typedef struct strip {
    rw_tile *tile;
    int row;
    float left, y; // image coordinates
} strip;

// Adds the rows in which a ray meets the ellipsoid, or the endless tube of another shape.
LANE_FUNCTION int add_strips(const round_shape *shape, patch area, strip *strips, int count) {
    for (int row = area.first_row; row < area.end_row; row++) {
        float y = area.y + (float)row;
        vectors direction = ray_directions(shape, area.x, y);
        ints met = shape->kind == RW_SHAPE_SPHERE ? hit_ellipsoid(shape, direction).mask
                                                  : meet_tube(shape, direction).mask;
        strips[count] = (strip){area.tile, row, area.left, y};
        count += mask_bits(met) != 0;
    }
    return count;
}

LANE_FUNCTION hits hit_round(const round_shape *shape, floats x, float y) {
    vectors direction = ray_directions(shape, x, y);
    return shape->kind == RW_SHAPE_SPHERE    ? hit_ellipsoid(shape, direction)
           : shape->kind == RW_SHAPE_CAPSULE ? hit_capsule(shape, direction)
                                             : hit_cylinder(shape, direction, x, y);
}

// The axis's part of a tag.
LANE_FUNCTION ints nearest_axes(const round_shape *shape, vectors normal) {
    vectors size =
        magnitudes((vectors){scale(normal.x, shape->factors.x), scale(normal.y, shape->factors.y),
                             scale(normal.z, shape->factors.z)});
    ints level = both(is_less(size.x, size.y), repeat_int(1 << RW_LIGHT_BITS));
    return choose_int(is_less(maximum(size.x, size.y), size.z), repeat_int(2 << RW_LIGHT_BITS),
                      level);
}

// Solving and lighting are each a long chain of dependent operations. Taking many strips through
// one before the next lets the processor overlap them, and leaves no branch that depends on a
// pixel.
static void draw_strips(const round_shape *shape, strip *strips, int count, int32_t tag,
                        float near_plane) {
    hits found[STRIP_BATCH];
    ints item_tag = repeat_int(tag);
    int shown = 0;
    for (int i = 0; i < count; i++) {
        strip at = strips[i];
        hits hit = hit_round(shape, offset(lane_numbers(), at.left), at.y);
        hit.mask =
            both(hit.mask, passes_depth_test(at.tile, at.row, hit.nearness, item_tag, near_plane));
        found[shown] = hit;
        strips[shown] = at;
        shown += mask_bits(hit.mask) != 0;
    }
    for (int i = 0; i < shown; i++) {
        vectors normal = along_axes(&shape->normal_axes, found[i].normal);
        ints tags =
            either(item_tag, round_light(curved_light(normal, shape->to_camera, shape->rim_shade)));
        if (shape->marks_axes) {
            tags = either(tags, nearest_axes(shape, found[i].normal));
        }
        write_row(strips[i].tile, strips[i].row, found[i].mask, found[i].nearness, tags);
    }
}

static void draw_round(rw_canvas *canvas, const rw_draw_item *item, const placement *placed,
                       const outline *bound, int32_t tag) {
    round_shape shape;
    int tile_count = find_tiles(canvas, bound);
    if (tile_count == 0 || !prepare_round(canvas, item, placed, &shape)) {
        return;
    }
    strip strips[STRIP_BATCH];
    int count = 0;
    for (int i = 0; i < tile_count; i++) {
        patch area = open_patch(canvas, canvas->places[i], bound->bounds);
        count = add_strips(&shape, area, strips, count);
        if (count > STRIP_BATCH - RW_TILE_SIDE || i == tile_count - 1) {
            draw_strips(&shape, strips, count, tag, canvas->nearest);
            count = 0;
        }
    }
    for (int i = 0; tile_count >= OCCLUDER_TILES && i < tile_count; i++) {
        update_backdrop(canvas, tile_at(canvas, canvas->places[i]));
    }
}

#endif
