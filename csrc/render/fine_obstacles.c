#include "render/fine_obstacles.h"

#include <stdlib.h>

#include "assets/mesh_tree.h"
#include "render/facets.h"
#include "render/placement.h"

enum {
    TRIANGLES_IN_A_LEAF = 2
};

// Items that share a built-in mesh share its tree.
static const rw_mesh *with_tree(rw_obstacles *obstacles, const rw_mesh *mesh, rw_error *error) {
    if (mesh->nodes != NULL) {
        return mesh;
    }
    for (int i = 0; i < obstacles->planted_count; i++) {
        if (obstacles->planted[i].source == mesh) {
            return &obstacles->planted[i].mesh;
        }
    }
    rw_planted *planted = &obstacles->planted[obstacles->planted_count++];
    planted->source = mesh;
    return rw_mesh_tree_build(mesh, TRIANGLES_IN_A_LEAF, &planted->mesh, error) ? &planted->mesh
                                                                                : NULL;
}

static void set_frame(rw_obstacle *obstacle, rw_pose pose, rw_vec3 unit) {
    rw_axes axes = rw_quat_axes(rw_quat_inverse(rw_quat_normalize(pose.rotation)));
    rw_vec3 *columns[] = {&axes.x, &axes.y, &axes.z};
    for (int i = 0; i < 3; i++) {
        *columns[i] = rw_v3(columns[i]->x / unit.x, columns[i]->y / unit.y, columns[i]->z / unit.z);
    }
    obstacle->centre = pose.position;
    obstacle->axes = axes;
}

static bool make_obstacle(rw_obstacles *obstacles, rw_canvas *canvas, const rw_draw_item *item,
                          rw_obstacle *made, rw_error *error) {
    rw_vec3 unit = item->shape.half;
    *made =
        (rw_obstacle){.kind = item->mesh != NULL ? RW_SHAPE_MESH : item->shape.kind,
                      .cutaway = item->is_cut ? canvas->list->cutaway : INFINITY,
                      .color = rw_pack_color(rw_vary_color(item->color, item, canvas->variation))};
    if (made->kind == RW_SHAPE_CAPSULE) {
        made->shaft = unit.z / unit.x - 1.0f;
        unit.z = unit.x;
    }
    if (rw_is_skin(item)) {
        set_frame(made, rw_pose_at(rw_v3(0.0f, 0.0f, 0.0f)), rw_v3(1.0f, 1.0f, 1.0f));
    } else {
        set_frame(made, item->shape.pose, unit);
    }
    if (item->mesh == NULL) {
        return true;
    }
    made->mesh = with_tree(obstacles, rw_canvas_mesh(canvas, item), error);
    made->shows_mesh_colors =
        item->mesh->colors != NULL && !item->is_painted && !rw_shows_texture(canvas, item);
    return made->mesh != NULL;
}

// False for an item that is never drawn.
static bool bound_item(const rw_draw_item *item, rw_bounds *bounds) {
    rw_vec3 half = item_reach(item);
    rw_shape box = rw_primitive(RW_SHAPE_BOX, half, rw_pose_normalize(item->shape.pose));
    *bounds = rw_shape_bounds(&box);
    return half.x > 0.0f && half.y > 0.0f && half.z > 0.0f &&
           isfinite(rw_distance(bounds->low, bounds->high)) &&
           (item->mesh == NULL || item->mesh->triangle_count > 0);
}

// The tree is a mesh's. Each item stands in it as a flat triangle along the diagonal of its bounds,
// whose vertices' numbers say which item it is.
static bool build_tree(rw_obstacles *obstacles, const rw_draw_list *list, rw_error *error) {
    rw_vec3 *corners = malloc(2 * (size_t)list->count * sizeof *corners);
    uint32_t *indices = malloc(3 * (size_t)list->count * sizeof *indices), *next = indices;
    bool is_built = (corners != NULL && indices != NULL) || rw_fail_memory(error);
    for (uint32_t i = 0; corners != NULL && indices != NULL && i < (uint32_t)list->count; i++) {
        rw_bounds bounds;
        if (bound_item(&list->items[i], &bounds)) {
            corners[2 * (size_t)i] = bounds.low;
            corners[2 * (size_t)i + 1] = bounds.high;
            *next++ = 2 * i;
            *next++ = 2 * i + 1;
            *next++ = 2 * i;
            obstacles->count++;
        }
    }
    rw_mesh diagonals = {
        .vertices = corners, .indices = indices, .triangle_count = obstacles->count};
    is_built = is_built && (obstacles->count == 0 ||
                            rw_mesh_tree_build(&diagonals, 1, &obstacles->tree, error));
    free(corners);
    free(indices);
    return is_built;
}

bool rw_obstacles_gather(rw_obstacles *obstacles, rw_canvas *canvas, rw_error *error) {
    const rw_draw_list *list = canvas->list;
    if (list->count == 0) {
        return true;
    }
    obstacles->items = malloc((size_t)list->count * sizeof *obstacles->items);
    obstacles->planted = malloc((size_t)list->count * sizeof *obstacles->planted);
    if (obstacles->items == NULL || obstacles->planted == NULL) {
        return rw_fail_memory(error);
    }
    bool is_made = build_tree(obstacles, list, error);
    for (int i = 0; is_made && i < obstacles->count; i++) {
        const rw_draw_item *item = &list->items[obstacles->tree.indices[3 * (size_t)i] / 2];
        is_made = make_obstacle(obstacles, canvas, item, &obstacles->items[i], error);
    }
    return is_made;
}

void rw_obstacles_free(rw_obstacles *obstacles) {
    for (int i = 0; i < obstacles->planted_count; i++) {
        rw_mesh_tree_free(&obstacles->planted[i].mesh);
    }
    rw_mesh_tree_free(&obstacles->tree);
    free(obstacles->planted);
    free(obstacles->items);
}
