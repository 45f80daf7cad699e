#include "assets/smooth_meshes.h"

#include <stdlib.h>

enum {
    AROUND = 32,
    TYRE_SEGMENTS = 64,
    TUBE_SIDES = 8,
    PLEAT_COLUMNS = 72,
    LEAF_COUNT = 30
};

// Some grids of points. Columns go anticlockwise about the way that rows follow one another, and
// the last column joins the first. Two rows in one place make a sharp edge.
typedef struct surface {
    rw_vec3 (*point)(int column, int row, int copy);
    int columns, rows, copies;
    bool is_ring; // the last row joins the first, too
} surface;

static rw_vec3 turned(float turns, float radius, float z) {
    return rw_v3(radius * rw_cos(2.0f * RW_PI * turns), radius * rw_sin(2.0f * RW_PI * turns), z);
}

static rw_vec3 torus(float turns, int side, float tube) {
    rw_vec3 section = turned((float)side / TUBE_SIDES, 1.0f, 0.0f);
    return turned(turns, 1.0f - tube * (1.0f - section.x), section.y);
}

static rw_vec3 tyre(int column, int row, int copy) {
    (void)copy;
    return torus((float)column / TYRE_SEGMENTS, row, RW_TYRE_TUBE);
}

static rw_vec3 doughnut(int column, int row, int copy) {
    (void)copy;
    return torus((float)column / AROUND, row, 0.17f);
}

// Each corner has four columns, and each face's border four rows.
static rw_vec3 rounded_box(int column, int row, int copy) {
    (void)copy;
    if (row == 0 || row == 9) {
        return rw_v3(0, 0, row == 0 ? -1.0f : 1.0f);
    }
    int corner = column / 4, upper = row > 4;
    rw_vec3 rise = turned((float)(row - 4 - upper) / 12.0f, 1.0f, 0.0f);
    rw_vec3 out = turned((float)(column - corner) / 12.0f, 0.1f * rise.x, 0.4f * rise.y);
    return rw_add(out, rw_v3(corner % 3 == 0 ? 0.9f : -0.9f, corner < 2 ? 0.9f : -0.9f,
                             upper ? 0.6f : -0.6f));
}

static float fourth_power(float value) {
    return value * value * value * value;
}

// A superellipsoid: nearly square from above, and rounder from the side.
static rw_vec3 cushion(int column, int row, int copy) {
    (void)copy;
    rw_vec3 rise = turned((float)(row - 7) / 28.0f, 1.0f, 0.0f);
    float around = (float)column / AROUND;
    around += 0.022f * rw_sin(8.0f * RW_PI * around); // gathers the columns at the corners
    rw_vec3 way = turned(around, row % 14 == 0 ? 0.0f : rise.x, rise.y);
    float plan = rw_hypot(fourth_power(way.x * way.x), fourth_power(way.y * way.y));
    return rw_scale(way, 1.0f / sqrtf(sqrtf(sqrtf(plan) + fourth_power(way.z))));
}

static rw_vec3 taper(int column, int row, int copy) {
    (void)copy;
    static const float radii[] = {0, 1, 1, 0.7f, 0.7f, 0};
    return turned((float)column / AROUND, radii[row], row < 3 ? -1.0f : 1.0f);
}

// A thin sheet: the columns go along one side of it, and back along the other.
static rw_vec3 pleats(int column, int row, int copy) {
    (void)copy;
    const int half = PLEAT_COLUMNS / 2;
    float x = 2.0f * (float)abs(column - half) / (float)half - 1.0f;
    float side = column % half == 0 ? 0.0f : column < half ? 0.1f : -0.1f;
    float fold = rw_sin(4.0f * RW_PI * x + (row == 0 ? rw_sin(4.0f * x) : 0.0f));
    return rw_v3(x, side + (row == 0 ? 0.9f : 0.6f) * fold, row == 0 ? -1.0f : 1.0f);
}

// They spiral up a ball, and arch outwards.
static rw_vec3 leaf(int column, int row, int copy) {
    static const float widths[] = {0, 0.17f, 0.21f, 0.14f, 0};
    float height = 1.5f * (float)copy / LEAF_COUNT - 0.5f, along = (float)row / 4.0f;
    rw_vec3 out = turned(0.382f * (float)copy, sqrtf(1.0f - height * height), height);
    rw_vec3 across = turned(0.382f * (float)copy + 0.25f, 1.0f, 0.4f * rw_sin((float)copy));
    across = rw_normalize_or(rw_reject(across, out), across);
    rw_vec3 up = rw_cross(out, across), section = turned((float)column / 4.0f, widths[row], 0.0f);
    rw_vec3 rib =
        rw_add_scaled(rw_scale(out, 0.2f + 0.72f * along), up, along * (0.6f - 0.95f * along));
    return rw_add_scaled(rw_add_scaled(rib, across, section.x), up,
                         0.06f * section.y + 0.25f * fabsf(section.x));
}

static int index_of(const surface *it, int column, int row) {
    row = it->is_ring ? (row + it->rows) % it->rows : row < 0 ? 0 : row - (row >= it->rows);
    return row * it->columns + (column + it->columns) % it->columns;
}

static rw_vec3 normal_at(const surface *it, const rw_vec3 *grid, int column, int row) {
    rw_vec3 across =
        rw_sub(grid[index_of(it, column + 1, row)], grid[index_of(it, column - 1, row)]);
    rw_vec3 up = rw_sub(grid[index_of(it, column, row + 1)], grid[index_of(it, column, row - 1)]);
    rw_vec3 normal = rw_cross(across, up);
    bool is_pole = rw_length(across) < 1e-5f;
    return rw_normalize_or(is_pole ? grid[index_of(it, column, row)] : normal, rw_unit_axis(2));
}

// Leaves out those of no area. Returns the new number of triangles.
static int add_cell(const surface *it, int first, int cell, const rw_vec3 *vertices,
                    uint32_t *indices, int count) {
    static const int corners[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (int half = 0; half < 2; half++) {
        for (int i = 0; i < 3; i++) {
            indices[3 * count + i] =
                (uint32_t)(first + index_of(it, cell % it->columns + corners[half][i][0],
                                            cell / it->columns + corners[half][i][1]));
        }
        rw_triangle triangle = rw_triangle_of(vertices, &indices[3 * count]);
        count += rw_length(rw_triangle_cross(&triangle)) > 1e-6f;
    }
    return count;
}

void *rw_smooth_mesh_init(rw_mesh *mesh, rw_builtin_mesh which) {
    static const surface surfaces[RW_MESH_BUILTIN_COUNT] = {
        [RW_MESH_TYRE] = {tyre, TYRE_SEGMENTS, TUBE_SIDES, 1, true},
        [RW_MESH_DOUGHNUT] = {doughnut, AROUND, TUBE_SIDES, 1, true},
        [RW_MESH_ROUNDED_BOX] = {rounded_box, 16, 10, 1, false},
        [RW_MESH_CUSHION] = {cushion, AROUND, 15, 1, false},
        [RW_MESH_TAPER] = {taper, AROUND, 6, 1, false},
        [RW_MESH_PLEATS] = {pleats, PLEAT_COLUMNS, 2, 1, false},
        [RW_MESH_LEAVES] = {leaf, 4, 5, LEAF_COUNT, false}};
    const surface *it = &surfaces[which];
    int size = it->columns * it->rows, count = size * it->copies;
    size_t each = 2 * sizeof(rw_vec3) + 6 * sizeof(uint32_t);
    rw_vec3 *vertices = count > 0 ? calloc((size_t)count, each) : NULL;
    if (vertices == NULL) {
        return NULL;
    }
    rw_vec3 *normals = vertices + count;
    uint32_t *indices = (uint32_t *)(normals + count);
    *mesh = (rw_mesh){vertices, indices, count, 0, rw_bounds_empty(), .normals = normals};
    for (int i = 0; i < count; i++) {
        vertices[i] = it->point(i % it->columns, i % size / it->columns, i / size);
        mesh->bounds = rw_bounds_with(mesh->bounds, vertices[i]);
    }
    for (int i = 0; i < count; i++) {
        int cell = i % size;
        normals[i] = normal_at(it, vertices + (i - cell), cell % it->columns, cell / it->columns);
        mesh->triangle_count =
            add_cell(it, i - cell, cell, vertices, indices, mesh->triangle_count);
    }
    return vertices;
}
