// Boxes, both as shapes and as the bounds of other shapes.
//
// A ray hits a box if it has passed through all the planes of the faces turned to the camera before
// it meets the plane of any other face. Each plane's nearness is linear across the image, so this
// needs no vertices and no clipping, and leaves no cracks between faces.
#ifndef RW_RENDER_DRAW_BOX_H
#define RW_RENDER_DRAW_BOX_H

#include "render/lighting.h"
#include "render/tiles.h"

typedef struct hull {
    outline outline;
    gradient backs[6]; // the nearness of faces turned away
    int back_count;
    int front_axes[3], back_axes[6];
} hull;

// Narrows the bounds to the box's corners. False if no pixel is left.
LANE_FUNCTION bool bound_corners(const rw_canvas *canvas, const placement *placed,
                                 rw_rectangle *bounds) {
    static const float signs[3][RW_LANES] = {{-1.0f, 1.0f, -1.0f, 1.0f, -1.0f, 1.0f, -1.0f, 1.0f},
                                             {-1.0f, -1.0f, 1.0f, 1.0f, -1.0f, -1.0f, 1.0f, 1.0f},
                                             {-1.0f, -1.0f, -1.0f, -1.0f, 1.0f, 1.0f, 1.0f, 1.0f}};
    camera_transform transform = transform_to_camera(placed, placed->half);
    vectors corners = {load(signs[0]), load(signs[1]), load(signs[2])};
    corners = add_vectors(along_axes(&transform.axes, corners), repeat_vector(transform.centre));
    if (mask_bits(is_less(repeat(canvas->view.near), corners.z)) != ALL_LANES) {
        return true;
    }
    floats x = divide(corners.x, corners.z), y = divide(corners.y, corners.z);
    rectangles found;
    unsigned any = find_rectangles(canvas, repeat(smallest_lane(x)), repeat(smallest_lane(y)),
                                   repeat(largest_lane(x)), repeat(largest_lane(y)), &found);
    *bounds = rectangle_in_lane(&found, 0);
    return any != 0;
}

// The faces across the box's thinnest axis come first, unless it has a cap, which must be seamless.
LANE_FUNCTION void find_faces(const rw_canvas *canvas, const placement *placed, bool is_capped,
                              hull *box) {
    int thinnest = placed->half[1] < placed->half[0];
    thinnest = is_capped || placed->half[2] < placed->half[thinnest] ? 2 : thinnest;
    int fronts = 0, backs = 0;
    for (int i = 0, axis = thinnest; i < 3; i++, axis = axis == 2 ? 0 : axis + 1) {
        double level = copysign(placed->half[axis], placed->camera[axis]);
        gradient nearer = plane_nearness(canvas, placed, axis, level);
        if (fabs(placed->camera[axis]) > placed->half[axis]) {
            box->front_axes[fronts] = axis;
            box->outline.fronts[fronts++] = nearer;
        } else {
            box->back_axes[backs] = axis;
            box->backs[backs++] = nearer;
        }
        box->back_axes[backs] = axis;
        box->backs[backs++] = plane_nearness(canvas, placed, axis, -level);
    }
    box->outline.front_count = fronts;
    box->back_count = backs;
}

// The silhouette is where a face turned to the camera meets one turned away.
LANE_FUNCTION void find_edges(hull *box) {
    int count = 0;
    for (int i = 0; i < box->outline.front_count; i++) {
        gradient front = box->outline.fronts[i];
        for (int j = 0; j < box->back_count; j++) {
            gradient back = box->backs[j];
            if (box->back_axes[j] != box->front_axes[i]) {
                box->outline.edges[count++] = (gradient){
                    front.across - back.across, front.down - back.down, front.centre - back.centre};
            }
        }
    }
    box->outline.edge_count = count;
}

// False if the box covers no pixel.
static bool find_hull(const rw_canvas *canvas, const rw_candidate *candidate,
                      const placement *placed, hull *box) {
    box->outline.bounds = candidate->bounds;
    box->outline.nearest = candidate->nearest;
    if (!bound_corners(canvas, placed, &box->outline.bounds)) {
        return false;
    }
    find_faces(canvas, placed, canvas->list->items[candidate->index].is_capped, box);
    find_edges(box);
    return true;
}

enum {
    FRONT_FACES = 3,
    BACK_FACES = 4
};

// A box's faces, repeated where need be so that there is always the same number.
typedef struct box_faces {
    gradient fronts[FRONT_FACES], backs[BACK_FACES];
    ints tags[FRONT_FACES], item_tag;
} box_faces;

LANE_FUNCTION void prepare_faces(const rw_draw_item *item, const placement *placed, const hull *box,
                                 int32_t tag, box_faces *faces) {
    rw_axes axes = rw_quat_axes(item->shape.pose.rotation);
    const rw_vec3 normals[] = {axes.x, axes.y, axes.z};
    faces->item_tag = repeat_int(tag);
    for (int i = 0; i < FRONT_FACES; i++) {
        int face = i < box->outline.front_count ? i : 0, axis = box->front_axes[face];
        rw_vec3 normal = rw_scale(normals[axis], placed->camera[axis] < 0.0 ? -1.0f : 1.0f);
        faces->fronts[i] = box->outline.fronts[face];
        faces->tags[i] =
            either(repeat_int(tag | axis << RW_LIGHT_BITS), flat_light(repeat_vector(normal)));
    }
    // Of five faces turned away, the one opposite the only front face is never met before it.
    int count = 0;
    for (int i = 0; i < box->back_count; i++) {
        if (box->back_count <= BACK_FACES || box->back_axes[i] != box->front_axes[0]) {
            faces->backs[count++] = box->backs[i];
        }
    }
    for (; count < BACK_FACES; count++) {
        faces->backs[count] = box->backs[0];
    }
}

// Floors and walls fill most of a frame and mostly show one face, which needs no choosing.
// `one_face` is a constant at each call, so each case is compiled on its own.
LANE_FUNCTION void draw_box_patch(const box_faces *faces, patch area, float near_plane,
                                  bool one_face) {
    const gradient *fronts = faces->fronts, *backs = faces->backs;
    floats x = area.x;
    float y = area.y + (float)area.first_row;
    floats front[] = {evaluate(fronts[0], x, y), evaluate(fronts[1], x, y),
                      evaluate(fronts[2], x, y)};
    floats back[] = {evaluate(backs[0], x, y), evaluate(backs[1], x, y), evaluate(backs[2], x, y),
                     evaluate(backs[3], x, y)};
    for (int row = area.first_row; row < area.end_row; row++) {
        floats entry = front[0];
        ints tags = faces->tags[0];
        if (!one_face) {
            floats others = minimum(front[2], front[1]);
            entry = minimum(others, front[0]);
            tags = choose_int(is_less(front[2], front[1]), faces->tags[2], faces->tags[1]);
            // Where two slabs abut, the buried end of one can tie with the face of the other.
            // Shading that sliver like the broad face keeps the seam invisible.
            ints past_edge = is_less(others, scale(front[0], 1.0f - 2.0f * DEPTH_TOLERANCE));
            tags = choose_int(past_edge, tags, faces->tags[0]);
        }
        floats leave = maximum(maximum(back[0], back[1]), maximum(back[2], back[3]));
        ints shown = both(is_at_most(leave, entry),
                          passes_depth_test(area.tile, row, entry, faces->item_tag, near_plane));
        write_row(area.tile, row, shown, entry, tags);
        for (int i = 0; i < FRONT_FACES; i++) {
            front[i] = offset(front[i], fronts[i].down);
        }
        for (int i = 0; i < BACK_FACES; i++) {
            back[i] = offset(back[i], backs[i].down);
        }
    }
}

static void draw_box(rw_canvas *canvas, const rw_draw_item *item, const placement *placed,
                     const hull *box, int32_t tag) {
    if (box->outline.front_count == 0) {
        return; // the camera is inside
    }
    int count = find_tiles(canvas, &box->outline);
    if (count == 0) {
        return;
    }
    box_faces faces;
    prepare_faces(item, placed, box, tag, &faces);
    for (int i = 0; i < count; i++) {
        patch area = open_patch(canvas, canvas->places[i], box->outline.bounds);
        if (box->outline.front_count == 1) {
            draw_box_patch(&faces, area, canvas->nearest, true);
        } else {
            draw_box_patch(&faces, area, canvas->nearest, false);
        }
        update_backdrop(canvas, area.tile);
    }
}

#endif
