// Triangle meshes, set up eight triangles at a time.
//
// An edge is the plane through it and the camera, so a triangle that reaches behind the camera
// needs no clipping. A pixel on an edge belongs to both triangles, and edges are moved outwards by
// more than they can be rounded inwards, so there are no cracks at edges or at vertices. A ray
// that passes within that slack of a distant triangle seen almost edge on gets a point in the
// triangle's plane that may be centimetres outside it.
#ifndef RW_RENDER_DRAW_MESH_H
#define RW_RENDER_DRAW_MESH_H

#include "render/coats.h"
#include "render/lighting.h"

#define EDGE_SLACK 4e-7f    // radians
#define EDGE_ON_ANGLE 2e-6f // a triangle seen at less than this has no reliable depth

// A triangle whose bounds touch more tiles than this looks for the tiles it really covers.
#define SMALL_TRIANGLE_TILES 4

typedef struct gradients {
    float across[RW_LANES], down[RW_LANES], centre[RW_LANES];
} gradients;

typedef struct triangles {
    gradients edges[3], nearness;
    float nearest[RW_LANES], farthest[RW_LANES];
    int32_t lights[RW_LANES];
    gradients shading; // in their place, if it is smooth: the light, times the nearness
    rectangles bounds;
    bool is_cut, is_smooth;
    gradients uncut; // if it is cut: not negative where a triangle is below the cutaway
} triangles;

typedef struct mesh_job {
    const rw_mesh *mesh;
    camera_transform transform;
    int32_t tag;
    const rw_color *colors; // or NULL
    float cutaway;          // above the camera; may be infinite
    bool has_two_sides;
    bool has_facets; // each triangle needs a paint of its own

    // For a mesh with normals.
    rw_axes normal_axes; // take them to the world
    rw_vec3 to_camera;
    float rim_shade;
} mesh_job;

LANE_FUNCTION gradient gradient_in_lane(const gradients *all, int lane) {
    return (gradient){all->across[lane], all->down[lane], all->centre[lane]};
}

// Stores the dot product of each pixel's ray with a vector in the camera's frame.
LANE_FUNCTION void store_gradients(const rw_canvas *canvas, vectors normal, gradients *all) {
    store(all->across, scale(normal.x, (float)canvas->pixel_size));
    store(all->down, scale(normal.y, (float)canvas->pixel_size));
    store(all->centre, normal.z);
}

LANE_FUNCTION void store_edges(const rw_canvas *canvas, vectors from, vectors to, gradients *all) {
    // This is 2 (to x from), without the cancellation that a short edge far away would suffer.
    // Swapping the ends negates it exactly, so neighbours agree on where their edge is.
    vectors normal = cross(subtract_vectors(to, from), add_vectors(from, to));
    float longest_ray = 1.0f + (canvas->centre_x + canvas->centre_y) * (float)canvas->pixel_size;
    normal.z = add(normal.z, scale(sum_of_parts(magnitudes(normal)), EDGE_SLACK * longest_ray));
    store_gradients(canvas, normal, all);
}

// The vertices or the normals at one corner of the triangles from `first` on. The last triangle
// fills any lanes that are left.
LANE_FUNCTION vectors load_at_corners(const rw_mesh *mesh, const rw_vec3 *values, int first,
                                      int end, int corner) {
    const rw_vec3 *points[RW_LANES];
    for (int i = 0; i < RW_LANES; i++) {
        int triangle = first + i < end ? first + i : end - 1;
        points[i] = &values[mesh->indices[3 * (size_t)triangle + (size_t)corner]];
    }
    return load_vectors(points);
}

// In the camera's frame.
LANE_FUNCTION vectors load_corners(const rw_mesh *mesh, const camera_transform *transform,
                                   int first, int end, int corner) {
    vectors points = load_at_corners(mesh, mesh->vertices, first, end, corner);
    return add_vectors(along_axes(&transform->axes, points), repeat_vector(transform->centre));
}

LANE_FUNCTION floats least_of_three(floats a, floats b, floats c) {
    return minimum(minimum(a, b), c);
}

LANE_FUNCTION floats greatest_of_three(floats a, floats b, floats c) {
    return maximum(maximum(a, b), c);
}

// Returns the lanes whose bounds hold a pixel. One that reaches the camera's plane may be anywhere.
LANE_FUNCTION unsigned bound_triangles(const rw_canvas *canvas, vectors a, vectors b, vectors c,
                                       triangles *batch) {
    ints ahead = is_less(zeros(), least_of_three(a.z, b.z, c.z));
    floats deepest = greatest_of_three(a.z, b.z, c.z), endless = repeat(INFINITY);
    floats near_a = reciprocal(a.z), near_b = reciprocal(b.z), near_c = reciprocal(c.z);
    store(batch->nearest, choose(ahead, greatest_of_three(near_a, near_b, near_c), endless));
    store(batch->farthest, choose(ahead, least_of_three(near_a, near_b, near_c), zeros()));
    a = scale_vectors(a, near_a);
    b = scale_vectors(b, near_b);
    c = scale_vectors(c, near_c);
    return mask_bits(is_at_most(repeat(canvas->view.near), deepest)) &
           find_rectangles(canvas, choose(ahead, least_of_three(a.x, b.x, c.x), negate(endless)),
                           choose(ahead, least_of_three(a.y, b.y, c.y), negate(endless)),
                           choose(ahead, greatest_of_three(a.x, b.x, c.x), endless),
                           choose(ahead, greatest_of_three(a.y, b.y, c.y), endless),
                           &batch->bounds);
}

// The light at each corner of triangles, of which some have been turned over.
static void light_corners(const mesh_job *job, int first, int end, const ints *is_away,
                          floats lights[3]) {
    floats side = choose(*is_away, repeat(-1.0f), repeat(1.0f));
    for (int corner = 0; corner < 3; corner++) {
        vectors own = load_at_corners(job->mesh, job->mesh->normals, first, end, corner);
        vectors normal = along_axes(&job->normal_axes, scale_vectors(own, side));
        lights[corner] = curved_light(normal, job->to_camera, job->rim_shade);
    }
    floats second = lights[1];
    lights[1] = choose(*is_away, lights[2], second);
    lights[2] = choose(*is_away, second, lights[2]);
}

// What a ray is dotted with to give the light, mixed from the corners', times the nearness.
LANE_FUNCTION vectors mix_lights(vectors a, vectors b, vectors c, vectors plane, floats level,
                                 const floats lights[3]) {
    vectors to_b = scale_vectors(subtract_vectors(b, a), subtract(lights[2], lights[0]));
    vectors to_c = scale_vectors(subtract_vectors(c, a), subtract(lights[1], lights[0]));
    return add_vectors(scale_vectors(plane, lights[0]),
                       scale_vectors(cross(a, subtract_vectors(to_b, to_c)), reciprocal(level)));
}

// Returns the lanes that are worth drawing.
static unsigned prepare_triangles(const rw_canvas *canvas, const mesh_job *job, int first, int end,
                                  triangles *batch) {
    vectors a = load_corners(job->mesh, &job->transform, first, end, 0);
    vectors b = load_corners(job->mesh, &job->transform, first, end, 1);
    vectors c = load_corners(job->mesh, &job->transform, first, end, 2);
    vectors normal = cross(subtract_vectors(b, a), subtract_vectors(c, a));
    floats level = dot(normal, a);
    ints is_away = repeat_int(0);
    if (job->has_two_sides) { // those that face away are turned over
        is_away = is_less(zeros(), level);
        vectors second = b;
        b = choose_vectors(is_away, c, b);
        c = choose_vectors(is_away, second, c);
        normal = scale_vectors(normal, choose(is_away, repeat(-1.0f), repeat(1.0f)));
        level = negate(magnitude(level));
    }
    floats edge_on = multiply(sum_of_parts(magnitudes(normal)), sum_of_parts(magnitudes(a)));
    unsigned kept =
        mask_bits(is_less(level, scale(edge_on, -EDGE_ON_ANGLE))) & leading_lanes(end - first);
    if (kept != 0) {
        kept &= bound_triangles(canvas, a, b, c, batch);
    }
    if (kept == 0) {
        return 0;
    }
    vectors plane = scale_vectors(normal, reciprocal(level));
    store_edges(canvas, a, b, &batch->edges[0]);
    store_edges(canvas, b, c, &batch->edges[1]);
    store_edges(canvas, c, a, &batch->edges[2]);
    store_gradients(canvas, plane, &batch->nearness);
    batch->is_smooth = job->mesh->normals != NULL && canvas->needs_light;
    if (batch->is_smooth) {
        floats lights[3];
        light_corners(job, first, end, &is_away, lights);
        store_gradients(canvas, mix_lights(a, b, c, plane, level, lights), &batch->shading);
    } else {
        store_ints(batch->lights, flat_light(along_axes(&canvas->camera_axes, normal)));
    }
    batch->is_cut = job->cutaway < INFINITY;
    if (batch->is_cut) {
        const rw_axes *axes = &canvas->camera_axes;
        vectors up = repeat_vector(rw_v3(axes->x.z, axes->y.z, axes->z.z));
        store_gradients(canvas, subtract_vectors(scale_vectors(plane, repeat(job->cutaway)), up),
                        &batch->uncut);
    }
    return kept;
}

LANE_FUNCTION void draw_triangle_patch(const triangles *batch, int lane, patch area, int32_t tag,
                                       float near_plane) {
    gradient first = gradient_in_lane(&batch->edges[0], lane);
    gradient second = gradient_in_lane(&batch->edges[1], lane);
    gradient third = gradient_in_lane(&batch->edges[2], lane);
    gradient plane = gradient_in_lane(&batch->nearness, lane);
    for (int row = area.first_row; row < area.end_row; row++) {
        float y = area.y + (float)row;
        floats inside = least_of_three(evaluate(first, area.x, y), evaluate(second, area.x, y),
                                       evaluate(third, area.x, y));
        if (batch->is_cut) {
            inside = minimum(inside, evaluate(gradient_in_lane(&batch->uncut, lane), area.x, y));
        }
        // Seen almost edge on, a plane's depth is sensitive to rounding; its corners' are not.
        floats nearness =
            clamp(evaluate(plane, area.x, y), batch->farthest[lane], batch->nearest[lane]);
        ints shown = both(is_at_most(zeros(), inside),
                          passes_depth_test(area.tile, row, nearness, repeat_int(tag), near_plane));
        ints light =
            batch->is_smooth
                ? round_light(divide(evaluate(gradient_in_lane(&batch->shading, lane), area.x, y),
                                     nearness))
                : repeat_int(batch->lights[lane]);
        write_row(area.tile, row, shown, nearness, either(repeat_int(tag), light));
    }
}

static void draw_large_triangle(rw_canvas *canvas, const triangles *batch, int lane, int32_t tag) {
    outline shape = {.fronts = {gradient_in_lane(&batch->nearness, lane)},
                     .edge_count = 3,
                     .front_count = 1,
                     .nearest = batch->nearest[lane],
                     .bounds = rectangle_in_lane(&batch->bounds, lane)};
    for (int i = 0; i < shape.edge_count; i++) {
        shape.edges[i] = gradient_in_lane(&batch->edges[i], lane);
    }
    int count = find_tiles(canvas, &shape);
    for (int i = 0; i < count; i++) {
        patch area = open_patch(canvas, canvas->places[i], shape.bounds);
        draw_triangle_patch(batch, lane, area, tag, canvas->nearest);
        update_backdrop(canvas, area.tile);
    }
}

// Widens `stale` to the pixels whose backdrops it has not brought up to date.
LANE_FUNCTION void draw_triangle(rw_canvas *canvas, const triangles *batch, int lane, int32_t tag,
                                 rw_rectangle *stale) {
    rw_rectangle bounds = rectangle_in_lane(&batch->bounds, lane), tiles = tiles_under(bounds);
    if ((tiles.right - tiles.left) * (tiles.bottom - tiles.top) > SMALL_TRIANGLE_TILES) {
        draw_large_triangle(canvas, batch, lane, tag);
        return;
    }
    stale->left = bounds.left < stale->left ? bounds.left : stale->left;
    stale->top = bounds.top < stale->top ? bounds.top : stale->top;
    stale->right = bounds.right > stale->right ? bounds.right : stale->right;
    stale->bottom = bounds.bottom > stale->bottom ? bounds.bottom : stale->bottom;
    for (int row = tiles.top; row < tiles.bottom; row++) {
        for (int column = tiles.left; column < tiles.right; column++) {
            patch area = open_patch(canvas, (rw_tile_place){(int16_t)column, (int16_t)row}, bounds);
            draw_triangle_patch(batch, lane, area, tag, canvas->nearest);
        }
    }
}

// Triangles of one colour that come together share a paint, unless each is a facet. When no more
// can be told apart, a triangle has its item's.
LANE_FUNCTION int32_t tag_of_triangle(rw_canvas *canvas, const mesh_job *job, int triangle) {
    int own = job->tag >> RW_PAINT_SHIFT, number = canvas->paint_count - 1;
    rw_pixel_paint paint = canvas->paints[own];
    if (job->colors != NULL) {
        paint.color = rw_pack_color(job->colors[triangle]);
    }
    const rw_pixel_paint *last = &canvas->paints[number];
    if (job->has_facets || number <= canvas->item_count || last->color != paint.color ||
        last->id != paint.id) {
        if (number == RW_MAX_DRAW_ITEMS) {
            return job->tag;
        }
        canvas->paints[++number] = paint;
        canvas->sources[number] = (rw_source){own - 1, triangle};
        canvas->paint_count++;
    }
    return number << RW_PAINT_SHIFT;
}

// Returns the pixels whose backdrops may be out of date.
static rw_rectangle draw_triangles(rw_canvas *canvas, const mesh_job *job, int first, int end) {
    rw_rectangle stale = {canvas->view.width, canvas->view.height, 0, 0};
    for (; first < end; first += RW_LANES) {
        triangles batch;
        for (unsigned kept = prepare_triangles(canvas, job, first, end, &batch); kept != 0;
             kept &= kept - 1) {
            int lane = first_lane(kept);
            int32_t tag = job->colors != NULL || job->has_facets
                              ? tag_of_triangle(canvas, job, first + lane)
                              : job->tag;
            draw_triangle(canvas, &batch, lane, tag, &stale);
        }
    }
    return stale;
}

static void begin_mesh(rw_canvas *canvas, const rw_draw_item *item, const placement *placed,
                       int32_t tag, mesh_job *job) {
    bool is_skin = rw_is_skin(item), is_textured = rw_shows_texture(canvas, item);
    rw_vec3 eye = canvas->view.pose.position;
    job->mesh = rw_canvas_mesh(canvas, item);
    job->transform = mesh_to_camera(canvas, item, placed);
    job->tag = tag;
    job->colors = item->is_painted || is_textured ? NULL : item->mesh->colors;
    job->cutaway = item->is_cut ? canvas->list->cutaway - eye.z : INFINITY;
    job->has_two_sides = has_two_sides(item);
    job->has_facets = canvas->needs_facets || is_textured;
    if (job->mesh->normals != NULL) {
        job->normal_axes = normal_axes_of(item);
        job->to_camera = rw_normalize_or(rw_sub(eye, item->shape.pose.position), rw_unit_axis(2));
        job->rim_shade = is_skin ? RIM_SHADE : 0.0f;
    }
}

static void draw_mesh(rw_canvas *canvas, const mesh_job *job) {
    draw_triangles(canvas, job, 0, job->mesh->triangle_count);
}

#endif
