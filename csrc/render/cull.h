// Finds the items that may be in view, eight at a time, and orders them from near to far.
#ifndef RW_RENDER_CULL_H
#define RW_RENDER_CULL_H

#include "render/tiles.h"

// Items are sorted into bands of distance, eight to each doubling from 1/8 m to 32 m.
#define BAND_COUNT 65
#define FIRST_BAND_DISTANCE 0.125f
#define LAST_BAND_DISTANCE 32.0f
#define FIRST_BAND_BITS 0x3c800000 // of the float that is the first distance squared
#define BAND_SHIFT 21

// Boxes in the camera's frame.
typedef struct boxes {
    vectors centre, half;
    vectors axis[3];
} boxes;

LANE_FUNCTION void set_axes(boxes *batch, vectors q, floats w) {
    vectors twice = scale_vectors(q, divide(repeat(2.0f), add(dot(q, q), square(w))));
    floats xx = multiply(q.x, twice.x), yy = multiply(q.y, twice.y), zz = multiply(q.z, twice.z);
    floats xy = multiply(q.x, twice.y), xz = multiply(q.x, twice.z), yz = multiply(q.y, twice.z);
    vectors turn = scale_vectors(twice, w);
    floats one = repeat(1.0f);
    batch->axis[0] = (vectors){subtract(one, add(yy, zz)), add(xy, turn.z), subtract(xz, turn.y)};
    batch->axis[1] = (vectors){subtract(xy, turn.z), subtract(one, add(xx, zz)), add(yz, turn.x)};
    batch->axis[2] = (vectors){add(xz, turn.y), subtract(yz, turn.x), subtract(one, add(xx, yy))};
}

// Reads the centres and sizes of eight items.
LANE_FUNCTION void load_extents(const rw_canvas *canvas, const rw_draw_item *items, boxes *batch) {
    rw_vec3 reaches[RW_LANES];
    const rw_vec3 *halves[RW_LANES], *positions[RW_LANES];
    for (int i = 0; i < RW_LANES; i++) {
        positions[i] = &items[i].shape.pose.position;
        halves[i] = &items[i].shape.half;
        if (items[i].mesh != NULL) {
            reaches[i] = item_reach(&items[i]);
            halves[i] = &reaches[i];
        }
    }
    vectors shift =
        subtract_vectors(load_vectors(positions), repeat_vector(canvas->view.pose.position));
    batch->centre = (vectors){dot(shift, repeat_vector(canvas->camera_axes.x)),
                              dot(shift, repeat_vector(canvas->camera_axes.y)),
                              dot(shift, repeat_vector(canvas->camera_axes.z))};
    batch->half = load_vectors(halves);
}

LANE_FUNCTION void load_rotations(const rw_canvas *canvas, const rw_draw_item *items,
                                  boxes *batch) {
    float x[RW_LANES], y[RW_LANES], z[RW_LANES], w[RW_LANES];
    for (int i = 0; i < RW_LANES; i++) {
        rw_quat rotation = items[i].shape.pose.rotation;
        x[i] = rotation.x;
        y[i] = rotation.y;
        z[i] = rotation.z;
        w[i] = rotation.w;
    }
    rw_quat camera = canvas->view.pose.rotation;
    vectors undo = repeat_vector(rw_v3(-camera.x, -camera.y, -camera.z));
    vectors own = {load(x), load(y), load(z)};
    vectors mixed = add_vectors(scale_vectors(own, repeat(camera.w)), scale_vectors(undo, load(w)));
    set_axes(batch, add_vectors(mixed, cross(undo, own)),
             subtract(scale(load(w), camera.w), dot(undo, own)));
}

LANE_FUNCTION ints is_between_sides(rw_sides sides, floats aside, floats depth, floats radius) {
    return is_less(subtract(scale(magnitude(aside), sides.cosine), scale(depth, sides.sine)),
                   radius);
}

// The lanes whose bounding spheres reach into the view's pyramid. Items that are not finite or
// have no volume are left out too.
LANE_FUNCTION unsigned spheres_in_view(const rw_canvas *canvas, const boxes *batch) {
    vectors centre = batch->centre, half = batch->half;
    floats radius = square_root(dot(half, half));
    ints within = both(is_between_sides(canvas->sides_x, centre.x, centre.z, radius),
                       is_between_sides(canvas->sides_y, centre.y, centre.z, radius));
    ints sized = both(is_less(zeros(), minimum(minimum(half.x, half.y), half.z)),
                      is_less(radius, repeat(INFINITY)));
    return mask_bits(both(within, sized));
}

// Half extents along the camera's axes, with room for rounding.
LANE_FUNCTION vectors aligned_extents(const boxes *batch) {
    vectors half = batch->half;
    floats slack = scale(sum_of_parts(add_vectors(magnitudes(batch->centre), half)), 2e-6f);
    vectors extents = {slack, slack, slack};
    extents = add_vectors(extents, scale_vectors(magnitudes(batch->axis[0]), half.x));
    extents = add_vectors(extents, scale_vectors(magnitudes(batch->axis[1]), half.y));
    return add_vectors(extents, scale_vectors(magnitudes(batch->axis[2]), half.z));
}

// Bands go by the box's nearest point, so that a wall comes before everything that it hides.
LANE_FUNCTION ints distance_bands(const boxes *batch) {
    vectors camera = {dot(batch->centre, batch->axis[0]), dot(batch->centre, batch->axis[1]),
                      dot(batch->centre, batch->axis[2])};
    vectors gap = subtract_vectors(magnitudes(camera), batch->half);
    gap = (vectors){maximum(gap.x, zeros()), maximum(gap.y, zeros()), maximum(gap.z, zeros())};
    floats squared = clamp(dot(gap, gap), FIRST_BAND_DISTANCE * FIRST_BAND_DISTANCE,
                           LAST_BAND_DISTANCE * LAST_BAND_DISTANCE);
    // The leading bits of a float are a coarse logarithm.
    return shift_right(to_bits(squared), BAND_SHIFT);
}

// Returns the lanes whose boxes cover some pixel between the near and far planes.
LANE_FUNCTION unsigned bound_boxes(const rw_canvas *canvas, const boxes *batch, rectangles *bounds,
                                   float nearest[RW_LANES]) {
    vectors extents = aligned_extents(batch);
    vectors low = subtract_vectors(batch->centre, extents);
    vectors high = add_vectors(batch->centre, extents);
    floats front = reciprocal(maximum(low.z, repeat(canvas->view.near))), back = reciprocal(high.z);
    store(nearest, front);
    ints in_range = both(is_at_most(repeat(canvas->view.near), high.z),
                         is_at_most(low.z, repeat(canvas->view.far)));
    return mask_bits(in_range) &
           find_rectangles(canvas, minimum(multiply(low.x, front), multiply(low.x, back)),
                           minimum(multiply(low.y, front), multiply(low.y, back)),
                           maximum(multiply(high.x, front), multiply(high.x, back)),
                           maximum(multiply(high.y, front), multiply(high.y, back)), bounds);
}

// Writes those of eight items that may be in view, and returns their number.
static int cull_batch(const rw_canvas *canvas, const rw_draw_item *items, int first_index,
                      rw_candidate *candidates) {
    boxes batch;
    load_extents(canvas, items, &batch);
    unsigned kept = spheres_in_view(canvas, &batch);
    if (kept == 0) {
        return 0;
    }
    load_rotations(canvas, items, &batch);
    rectangles bounds;
    float nearest[RW_LANES];
    int32_t bands[RW_LANES];
    kept &= bound_boxes(canvas, &batch, &bounds, nearest);
    store_ints(bands, distance_bands(&batch));
    int count = 0;
    for (; kept != 0; kept &= kept - 1) {
        int lane = first_lane(kept);
        candidates[count++] =
            (rw_candidate){first_index + lane, bands[lane] - (FIRST_BAND_BITS >> BAND_SHIFT),
                           nearest[lane], rectangle_in_lane(&bounds, lane)};
    }
    return count;
}

// Fills canvas->candidates and returns their number.
static int cull_items(rw_canvas *canvas, const rw_draw_list *list) {
    int count = 0, index = 0;
    for (; index + RW_LANES <= list->count; index += RW_LANES) {
        count += cull_batch(canvas, list->items + index, index, canvas->candidates + count);
    }
    if (index < list->count) {
        rw_draw_item rest[RW_LANES] = {0}; // the padding has no volume, so it is culled
        memcpy(rest, list->items + index, (size_t)(list->count - index) * sizeof *rest);
        count += cull_batch(canvas, rest, index, canvas->candidates + count);
    }
    return count;
}

// Fills canvas->order with a counting sort.
static void sort_candidates(rw_canvas *canvas, int count) {
    int starts[BAND_COUNT + 1] = {0};
    for (int i = 0; i < count; i++) {
        starts[canvas->candidates[i].band + 1]++;
    }
    for (int band = 1; band < BAND_COUNT; band++) {
        starts[band] += starts[band - 1];
    }
    for (int i = 0; i < count; i++) {
        canvas->order[starts[canvas->candidates[i].band]++] = i;
    }
}

#endif
