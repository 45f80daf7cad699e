// Traces eight rays together. They should go nearly the same way, since each visits every box that
// any of them meets. As for the camera, a shape is not there for a ray that starts inside it.
#ifndef RW_RENDER_FINE_RAYS_H
#define RW_RENDER_FINE_RAYS_H

#include "render/fine_obstacles.h"
#include "render/lanes.h"

// The distance of a miss, and the reach of a ray that has ended.
#define NO_HIT (-1.0f)

typedef struct packet {
    vectors origin, direction;
    floats reach; // in lengths of the direction; shortened by each hit
    ints colors;  // of the nearest hit so far
    ints is_hit;
    bool stops_at_any_hit;
} packet;

// Rays in some frame.
typedef struct lines {
    vectors origin, direction, inverse;
} lines;

LANE_FUNCTION floats safe_reciprocal(floats a) {
    return reciprocal(choose(is_less(magnitude(a), repeat(1e-12f)), repeat(1e-12f), a));
}

LANE_FUNCTION vectors reciprocals(vectors a) {
    return (vectors){safe_reciprocal(a.x), safe_reciprocal(a.y), safe_reciprocal(a.z)};
}

// The distances between which rays are inside something. It is empty if they miss.
typedef struct span {
    floats enter, leave;
} span;

LANE_FUNCTION span cross_slab(floats origin, floats inverse, float low, float high) {
    floats first = multiply(subtract(repeat(low), origin), inverse);
    floats second = multiply(subtract(repeat(high), origin), inverse);
    return (span){minimum(first, second), maximum(first, second)};
}

LANE_FUNCTION span overlap(span a, span b) {
    return (span){maximum(a.enter, b.enter), minimum(a.leave, b.leave)};
}

LANE_FUNCTION span cross_bounds(const lines *rays, const rw_bounds *box) {
    return overlap(overlap(cross_slab(rays->origin.x, rays->inverse.x, box->low.x, box->high.x),
                           cross_slab(rays->origin.y, rays->inverse.y, box->low.y, box->high.y)),
                   cross_slab(rays->origin.z, rays->inverse.z, box->low.z, box->high.z));
}

// Of a unit sphere; or with no z in either vector, of a tube.
LANE_FUNCTION span cross_sphere(vectors origin, vectors direction) {
    floats per_square = reciprocal(maximum(dot(direction, direction), repeat(1e-20f)));
    floats middle = negate(multiply(dot(origin, direction), per_square));
    vectors closest = add_vectors(origin, scale_vectors(direction, middle));
    floats room = subtract(repeat(1.0f), dot(closest, closest)),
           half = square_root(multiply(room, per_square));
    ints is_miss = is_less(room, zeros());
    return (span){choose(is_miss, repeat(INFINITY), subtract(middle, half)),
                  choose(is_miss, repeat(-INFINITY), add(middle, half))};
}

LANE_FUNCTION span cross_cylinder(const lines *rays, float half_length) {
    vectors origin = rays->origin, direction = rays->direction;
    origin.z = direction.z = zeros();
    return overlap(
        cross_sphere(origin, direction),
        cross_slab(rays->origin.z, safe_reciprocal(rays->direction.z), -half_length, half_length));
}

// It is convex, so rays enter it where they first enter any of its three parts.
LANE_FUNCTION span cross_capsule(const lines *rays, float shaft) {
    span all = cross_cylinder(rays, shaft);
    all.enter = choose(is_at_most(all.enter, all.leave), all.enter, repeat(INFINITY));
    for (int end = -1; end <= 1; end += 2) {
        vectors origin = rays->origin;
        origin.z = offset(origin.z, (float)end * shaft);
        all.enter = minimum(all.enter, cross_sphere(origin, rays->direction).enter);
    }
    return (span){all.enter, repeat(INFINITY)};
}

LANE_FUNCTION void note_hits(packet *rays, ints is_on, floats distance, int32_t color) {
    ints is_nearer = both(is_on, both(is_less(zeros(), distance), is_less(distance, rays->reach)));
    rays->reach =
        choose(is_nearer, rays->stops_at_any_hit ? repeat(NO_HIT) : distance, rays->reach);
    rays->colors = choose_int(is_nearer, repeat_int(color), rays->colors);
    rays->is_hit = either(rays->is_hit, is_nearer);
}

// Möller and Trumbore's test, from either side, with a little slack so that edges let nothing by.
LANE_FUNCTION void hit_triangle(packet *rays, const lines *own, const rw_obstacle *obstacle,
                                int index) {
    rw_triangle triangle = rw_mesh_triangle(obstacle->mesh, index);
    vectors first = repeat_vector(rw_sub(triangle.corners[1], triangle.corners[0]));
    vectors second = repeat_vector(rw_sub(triangle.corners[2], triangle.corners[0]));
    vectors from = subtract_vectors(own->origin, repeat_vector(triangle.corners[0]));
    vectors across = cross(own->direction, second), up = cross(from, first);
    floats factor = reciprocal(dot(first, across));
    floats u = multiply(dot(from, across), factor), v = multiply(dot(own->direction, up), factor);
    floats distance = multiply(dot(second, up), factor);
    ints is_on =
        both(is_at_most(repeat(-1e-4f), minimum(u, v)), is_at_most(add(u, v), repeat(1.0001f)));
    floats height = add(rays->origin.z, multiply(rays->direction.z, distance));
    note_hits(rays, both(is_on, is_less(height, repeat(obstacle->cutaway))), distance,
              obstacle->shows_mesh_colors ? rw_pack_color(obstacle->mesh->colors[index])
                                          : obstacle->color);
}

typedef struct walk {
    const rw_mesh_node *nodes;
    int stack[RW_MAX_TREE_DEPTH + 2], waiting;
} walk;

LANE_FUNCTION void begin_walk(walk *through, const rw_mesh_node *nodes) {
    through->nodes = nodes;
    through->stack[0] = 0;
    through->waiting = 1;
}

// The next leaf that some ray reaches, or NULL.
LANE_FUNCTION const rw_mesh_node *next_leaf(walk *through, const lines *rays, floats reach) {
    while (through->waiting > 0) {
        const rw_mesh_node *node = &through->nodes[through->stack[--through->waiting]];
        span inside = overlap(cross_bounds(rays, &node->bounds), (span){zeros(), reach});
        if (mask_bits(is_at_most(inside.enter, scale(inside.leave, 1.00001f))) == 0) {
            continue;
        }
        if (node->count > 0) {
            return node;
        }
        through->stack[through->waiting++] = node->first + 1;
        through->stack[through->waiting++] = node->first;
    }
    return NULL;
}

static void hit_mesh(packet *rays, const lines *own, const rw_obstacle *obstacle) {
    walk through;
    begin_walk(&through, obstacle->mesh->nodes);
    for (const rw_mesh_node *leaf; (leaf = next_leaf(&through, own, rays->reach)) != NULL;) {
        for (int i = 0; i < leaf->count; i++) {
            hit_triangle(rays, own, obstacle, leaf->first + i);
        }
    }
}

LANE_FUNCTION void hit_obstacle(packet *rays, const rw_obstacle *obstacle) {
    static const rw_bounds cube = {{-1.0f, -1.0f, -1.0f}, {1.0f, 1.0f, 1.0f}};
    lines own;
    own.origin = along_axes(&obstacle->axes,
                            subtract_vectors(rays->origin, repeat_vector(obstacle->centre)));
    own.direction = along_axes(&obstacle->axes, rays->direction);
    if (obstacle->kind == RW_SHAPE_MESH || obstacle->kind == RW_SHAPE_BOX) {
        own.inverse = reciprocals(own.direction);
    }
    if (obstacle->kind == RW_SHAPE_MESH) {
        hit_mesh(rays, &own, obstacle);
        return;
    }
    span inside = obstacle->kind == RW_SHAPE_BOX       ? cross_bounds(&own, &cube)
                  : obstacle->kind == RW_SHAPE_SPHERE  ? cross_sphere(own.origin, own.direction)
                  : obstacle->kind == RW_SHAPE_CAPSULE ? cross_capsule(&own, obstacle->shaft)
                                                       : cross_cylinder(&own, 1.0f);
    note_hits(rays, is_at_most(inside.enter, inside.leave), inside.enter, obstacle->color);
}

// A lane whose reach is NO_HIT is left out.
static void trace(const rw_obstacles *obstacles, packet *rays) {
    rays->is_hit = rays->colors = repeat_int(0);
    if (obstacles->count == 0) {
        return;
    }
    lines world = {rays->origin, rays->direction, reciprocals(rays->direction)};
    walk through;
    begin_walk(&through, obstacles->tree.nodes);
    for (const rw_mesh_node *leaf; (leaf = next_leaf(&through, &world, rays->reach)) != NULL;) {
        hit_obstacle(rays, &obstacles->items[leaf->first]);
        if (mask_bits(is_less(zeros(), rays->reach)) == 0) {
            return;
        }
    }
}

#endif
