#include "base/mesh.h"

#include "base/hull.h"

static rw_vec3 nearest_on_edge(rw_vec3 from, rw_vec3 to, rw_vec3 point) {
    rw_vec3 along = rw_sub(to, from);
    float squared = rw_dot(along, along), share = rw_dot(rw_sub(point, from), along);
    return share <= 0.0f ? from : share >= squared ? to : rw_lerp(from, to, share / squared);
}

rw_vec3 rw_triangle_nearest(const rw_triangle *triangle, rw_vec3 point) {
    const rw_vec3 *at = triangle->corners;
    rw_vec3 normal = rw_triangle_cross(triangle), nearest = at[0];
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        rw_vec3 from = at[i], to = at[(i + 1) % 3];
        if (rw_dot(rw_cross(rw_sub(to, from), rw_sub(point, from)), normal) <= 0.0f) {
            rw_vec3 on = nearest_on_edge(from, to, point), apart = rw_sub(on, point);
            nearest = rw_dot(apart, apart) < least ? on : nearest;
            least = rw_min(least, rw_dot(apart, apart));
        }
    }
    float height = rw_dot(rw_sub(point, at[0]), normal);
    return least < INFINITY ? nearest
                            : rw_add_scaled(point, normal, -height / rw_dot(normal, normal));
}

void rw_mesh_visit(const rw_mesh *mesh, rw_bounds region, rw_triangle_visitor *visit,
                   void *context) {
    int stack[RW_MAX_TREE_DEPTH + 1] = {0};
    for (int waiting = 1; waiting > 0;) {
        const rw_mesh_node *node = &mesh->nodes[stack[--waiting]];
        if (!rw_bounds_overlap(&node->bounds, &region)) {
            continue;
        }
        if (node->count == 0) {
            stack[waiting++] = node->first + 1;
            stack[waiting++] = node->first;
        }
        for (int i = 0; i < node->count; i++) {
            rw_triangle triangle = rw_mesh_triangle(mesh, node->first + i);
            rw_bounds bounds = rw_triangle_bounds(&triangle);
            if (rw_bounds_overlap(&bounds, &region)) {
                visit(context, &triangle);
            }
        }
    }
}

static float extent_along(const rw_mesh_node *node, rw_vec3 direction) {
    rw_vec3 low = node->bounds.low, high = node->bounds.high;
    return rw_dot(direction,
                  rw_v3(direction.x > 0.0f ? high.x : low.x, direction.y > 0.0f ? high.y : low.y,
                        direction.z > 0.0f ? high.z : low.z));
}

rw_vec3 rw_mesh_extreme(const rw_mesh *mesh, rw_vec3 direction) {
    rw_vec3 best = mesh->vertices[mesh->indices[0]];
    int stack[RW_MAX_TREE_DEPTH + 1] = {0};
    for (int waiting = 1; waiting > 0;) {
        const rw_mesh_node *node = &mesh->nodes[stack[--waiting]];
        // Without the slack, rounding would have every triangle of a level floor looked at.
        if (extent_along(node, direction) <= rw_dot(best, direction) + 1e-6f) {
            continue;
        }
        if (node->count == 0) {
            const rw_mesh_node *children = &mesh->nodes[node->first];
            int ahead = extent_along(children + 1, direction) > extent_along(children, direction);
            stack[waiting++] = node->first + 1 - ahead;
            stack[waiting++] = node->first + ahead;
        }
        for (int i = 0; i < node->count; i++) {
            rw_triangle triangle = rw_mesh_triangle(mesh, node->first + i);
            rw_vec3 corner = triangle.corners[rw_furthest_point(triangle.corners, 3, direction)];
            best = rw_dot(corner, direction) > rw_dot(best, direction) ? corner : best;
        }
    }
    return best;
}

int rw_cut_polygon(const rw_vec3 *corners, int count, rw_vec3 outward, float level, rw_vec3 *kept) {
    int left = 0;
    for (int i = 0; i < count; i++) {
        rw_vec3 from = corners[i], to = corners[(i + 1) % count];
        float here = rw_dot(from, outward) - level, there = rw_dot(to, outward) - level;
        if (here <= 0.0f) {
            kept[left++] = from;
        }
        if ((here < 0.0f && there > 0.0f) || (here > 0.0f && there < 0.0f)) {
            kept[left++] = rw_lerp(from, to, here / (here - there));
        }
    }
    return left;
}
