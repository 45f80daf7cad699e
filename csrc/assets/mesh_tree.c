// Each box is cut where the areas of the halves, weighted by their triangles, are least. That
// parts walls from the room between them, so a query in the open ends after a few boxes.
#include "assets/mesh_tree.h"

#include <stdlib.h>
#include <string.h>

enum {
    BINS = 8,
    // Deeper boxes are halved by count, which must end within the limit.
    DEEPEST_CHOSEN_CUT = RW_MAX_TREE_DEPTH - 26
};

typedef struct entry {
    rw_bounds bounds;
    int triangle;
} entry;

typedef struct cut {
    int axis, bin; // the first half has the bins before this one
    float start, scale, cost;
} cut;

// The analyser loses count of the entries and nodes. No half is empty, so there are fewer than
// twice as many nodes as entries. NOLINTBEGIN(clang-analyzer-security.ArrayBound)
static float area_of(rw_bounds bounds) {
    rw_vec3 size = rw_sub(bounds.high, bounds.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static int bin_of(const cut *at, const entry *item) {
    float place = rw_component(rw_bounds_centre(item->bounds), at->axis);
    return (int)rw_clamp((place - at->start) * at->scale, 0.0f, BINS - 1);
}

static void try_axis(const entry *entries, int count, cut trial, cut *best) {
    rw_bounds bins[BINS], after[BINS], before = rw_bounds_empty();
    int counts[BINS] = {0}, passed = 0, tried = 0;
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = rw_bounds_empty();
    }
    // A few hundred show the shape of a crowded box as well as all would.
    for (int i = 0; i < count; i += 1 + count / 512, tried++) {
        int bin = bin_of(&trial, &entries[i]);
        bins[bin] = rw_bounds_union(bins[bin], entries[i].bounds);
        counts[bin]++;
    }
    after[BINS - 1] = bins[BINS - 1];
    for (int bin = BINS - 2; bin > 0; bin--) {
        after[bin] = rw_bounds_union(after[bin + 1], bins[bin]);
    }
    for (trial.bin = 1; trial.bin < BINS; trial.bin++) {
        before = rw_bounds_union(before, bins[trial.bin - 1]);
        passed += counts[trial.bin - 1];
        if (passed > 0 && passed < tried) {
            trial.cost = area_of(before) * (float)passed +
                         area_of(after[trial.bin]) * (float)(tried - passed);
            *best = trial.cost < best->cost ? trial : *best;
        }
    }
}

// Moves those of the first half to the front, and returns their number.
static int split(entry *entries, int count, rw_bounds centres) {
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float start = rw_component(centres.low, axis);
        float width = rw_component(centres.high, axis) - start;
        if (width > 1e-7f) {
            try_axis(entries, count, (cut){axis, .start = start, .scale = BINS / width}, &best);
        }
    }
    if (best.cost == INFINITY) {
        return count / 2;
    }
    int first = 0;
    for (int i = 0; i < count; i++) {
        if (bin_of(&best, &entries[i]) < best.bin) {
            entry moved = entries[i];
            entries[i] = entries[first];
            entries[first++] = moved;
        }
    }
    return first;
}

// Returns the number of nodes.
static int grow(entry *entries, int count, int leaf_size, rw_mesh_node *nodes) {
    int stack[RW_MAX_TREE_DEPTH + 1] = {0}, depths[RW_MAX_TREE_DEPTH + 1] = {0}, used = 1;
    nodes[0] = (rw_mesh_node){.count = count};
    for (int waiting = 1; waiting > 0;) {
        rw_mesh_node *node = &nodes[stack[--waiting]];
        int depth = depths[waiting];
        entry *own = entries + node->first;
        rw_bounds centres = node->bounds = rw_bounds_empty();
        for (int i = 0; i < node->count; i++) {
            node->bounds = rw_bounds_union(node->bounds, own[i].bounds);
            centres = rw_bounds_with(centres, rw_bounds_centre(own[i].bounds));
        }
        if (node->count <= leaf_size) {
            continue;
        }
        int half = depth < DEEPEST_CHOSEN_CUT ? split(own, node->count, centres) : node->count / 2;
        nodes[used] = (rw_mesh_node){.first = node->first, .count = half};
        nodes[used + 1] = (rw_mesh_node){.first = node->first + half, .count = node->count - half};
        *node = (rw_mesh_node){node->bounds, used, 0};
        for (int child = 1; child >= 0; child--) {
            depths[waiting] = depth + 1;
            stack[waiting++] = used + child;
        }
        used += 2;
    }
    return used;
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

bool rw_mesh_tree_build(const rw_mesh *source, int leaf_size, rw_mesh *mesh, rw_error *error) {
    size_t count = (size_t)source->triangle_count;
    entry *entries = malloc(count * sizeof *entries);
    uint32_t *indices = malloc(3 * count * sizeof *indices);
    rw_color *colors = source->colors != NULL ? malloc(count * sizeof *colors) : NULL;
    rw_mesh_node *nodes = malloc(2 * count * sizeof *nodes);
    *mesh = *source;
    mesh->indices = indices;
    mesh->colors = colors;
    mesh->nodes = nodes;
    if (entries == NULL || indices == NULL || nodes == NULL ||
        (colors == NULL && source->colors != NULL)) {
        free(entries);
        return rw_fail_memory(error);
    }
    for (int i = 0; i < source->triangle_count; i++) {
        rw_triangle triangle = rw_mesh_triangle(source, i);
        entries[i] = (entry){rw_triangle_bounds(&triangle), i};
    }
    int used = grow(entries, source->triangle_count, leaf_size, nodes);
    for (size_t i = 0; i < count; i++) {
        size_t from = (size_t)entries[i].triangle;
        memcpy(&indices[3 * i], &source->indices[3 * from], 3 * sizeof *indices);
        if (colors != NULL) {
            colors[i] = source->colors[from];
        }
    }
    free(entries);
    mesh->bounds = nodes->bounds;
    rw_mesh_node *fewer = realloc(nodes, (size_t)used * sizeof *nodes);
    mesh->nodes = fewer != NULL ? fewer : nodes;
    return true;
}

void rw_mesh_tree_free(rw_mesh *mesh) {
    free((void *)mesh->indices);
    free((void *)mesh->colors);
    free((void *)mesh->nodes);
}
