#include "assets/hull_faces.h"

#include <stdlib.h>
#include <string.h>

// A vertex this near to a face's plane, as a share of the hull's radius, is in the face. Files
// round their numbers, and a base that is all but flat should stand as a flat one does.
#define FLATNESS 1e-3f

#define LEAST_THINNESS 2e-5f

typedef struct ring {
    unsigned char corners[RW_MAX_HULL_VERTICES];
    int count;
} ring;

// Twice the area, which is positive if the way from `a` through `b` to `c` turns left.
static float turning(const rw_vec3 *vertices, rw_vec3 normal, int a, int b, int c) {
    rw_triangle triangle = {{vertices[a], vertices[b], vertices[c]}};
    return rw_dot(rw_triangle_cross(&triangle), normal);
}

// Rises with the angle round the origin.
static float bearing(float x, float y) {
    float share = x / (fabsf(x) + fabsf(y) + 1e-30f);
    return y < 0.0f ? share - 1.0f : 1.0f - share;
}

static void sort_round(const rw_vec3 *vertices, rw_vec3 normal, ring *round) {
    rw_vec3 middle = {0}, across = rw_perpendicular(normal), up = rw_cross(normal, across);
    for (int i = 0; i < round->count; i++) {
        middle = rw_add_scaled(middle, vertices[round->corners[i]], 1.0f / (float)round->count);
    }
    float bearings[RW_MAX_HULL_VERTICES];
    for (int i = 0; i < round->count; i++) {
        unsigned char corner = round->corners[i];
        rw_vec3 offset = rw_sub(vertices[corner], middle);
        float own = bearing(rw_dot(offset, across), rw_dot(offset, up));
        int place = i;
        for (; place > 0 && bearings[place - 1] > own; place--) {
            bearings[place] = bearings[place - 1];
            round->corners[place] = round->corners[place - 1];
        }
        bearings[place] = own;
        round->corners[place] = corner;
    }
}

// Drops the corners that add least area, until those left are few enough and all turn left.
static void trim(const rw_vec3 *vertices, rw_vec3 normal, ring *round) {
    while (round->count > 3) {
        const unsigned char *corners = round->corners;
        int count = round->count, idlest = 0;
        float least = INFINITY;
        for (int i = 0; i < count; i++) {
            float area = turning(vertices, normal, corners[(i + count - 1) % count], corners[i],
                                 corners[(i + 1) % count]);
            idlest = area < least ? i : idlest;
            least = rw_min(least, area);
        }
        if (least > 0.0f && count <= RW_MAX_FACE_CORNERS) {
            return;
        }
        memmove(&round->corners[idlest], &corners[idlest + 1], (size_t)(--round->count - idlest));
    }
}

static rw_hull_face face_along(const rw_hull *hull, rw_vec3 normal, float flatness) {
    rw_hull_face face = {normal, .offset = rw_dot(rw_hull_extreme(hull, normal), normal)};
    ring round = {.count = 0};
    for (int i = 0; i < hull->vertex_count; i++) {
        if (rw_dot(hull->vertices[i], normal) >= face.offset - flatness) {
            round.corners[round.count++] = (unsigned char)i;
        }
    }
    sort_round(hull->vertices, normal, &round);
    trim(hull->vertices, normal, &round);
    face.corner_count = round.count;
    memcpy(face.corners, round.corners, (size_t)round.count);
    return face;
}

static void find_faces(const rw_mesh *surface, rw_hull *hull, rw_hull_face *faces) {
    float radius = 0.0f;
    for (int i = 0; i < hull->vertex_count; i++) {
        radius = rw_max(radius, rw_length(hull->vertices[i]));
    }
    for (int i = 0; i < surface->triangle_count; i++) {
        rw_triangle triangle = rw_mesh_triangle(surface, i);
        rw_vec3 normal = rw_triangle_cross(&triangle);
        float length = rw_length(normal);
        bool is_new = length > 1e-7f * radius * radius && length > 1e-18f;
        normal = rw_scale(normal, is_new ? 1.0f / length : 0.0f);
        normal = rw_dot(normal, triangle.corners[0]) < 0.0f ? rw_negate(normal) : normal;
        for (int j = 0; j < hull->face_count && is_new; j++) {
            is_new = rw_distance(faces[j].normal, normal) > 1e-4f;
        }
        if (is_new) {
            float offset = rw_dot(rw_hull_extreme(hull, normal), normal);
            float width = offset - rw_dot(rw_hull_extreme(hull, rw_negate(normal)), normal);
            hull->thinness = rw_min(hull->thinness, 0.5f * width);
            faces[hull->face_count++] =
                face_along(hull, normal, rw_min(FLATNESS * radius, 0.1f * width));
        }
    }
}

static void add_products(rw_axes *sum, rw_vec3 vector, float weight) {
    sum->x = rw_add_scaled(sum->x, vector, weight * vector.x);
    sum->y = rw_add_scaled(sum->y, vector, weight * vector.y);
    sum->z = rw_add_scaled(sum->z, vector, weight * vector.z);
}

static float volume_under(const rw_triangle *triangle) {
    return fabsf(rw_dot(rw_triangle_cross(triangle), triangle->corners[0])) / 6.0f;
}

// Sums the tetrahedra between the origin and each triangle.
static void weigh(const rw_mesh *surface, rw_hull *hull) {
    for (int i = 0; i < surface->triangle_count; i++) {
        rw_triangle triangle = rw_mesh_triangle(surface, i);
        hull->volume += volume_under(&triangle);
    }
    rw_axes spread = {0};
    for (int i = 0; i < surface->triangle_count && hull->volume > 0.0f; i++) {
        rw_triangle triangle = rw_mesh_triangle(surface, i);
        float share = volume_under(&triangle) / hull->volume;
        rw_vec3 sum = {0};
        for (int corner = 0; corner < 3; corner++) {
            sum = rw_add(sum, triangle.corners[corner]);
            add_products(&spread, triangle.corners[corner], share / 20.0f);
        }
        add_products(&spread, sum, share / 20.0f);
        hull->centroid = rw_add_scaled(hull->centroid, sum, share / 4.0f);
    }
    add_products(&spread, hull->centroid, -1.0f);
    float trace = spread.x.x + spread.y.y + spread.z.z;
    hull->inertia =
        (rw_axes){rw_sub(rw_v3(trace, 0, 0), spread.x), rw_sub(rw_v3(0, trace, 0), spread.y),
                  rw_sub(rw_v3(0, 0, trace), spread.z)};
}

bool rw_hull_build(const rw_mesh *surface, rw_hull *hull, rw_error *error) {
    if (surface->vertex_count > RW_MAX_HULL_VERTICES ||
        surface->triangle_count > 2 * RW_MAX_HULL_VERTICES) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a hull may have at most %d vertices",
                       RW_MAX_HULL_VERTICES);
    }
    rw_hull_face *faces = malloc((size_t)surface->triangle_count * sizeof *faces);
    if (faces == NULL) {
        return rw_fail_memory(error);
    }
    *hull = (rw_hull){surface->vertices, faces, surface->vertex_count, .thinness = INFINITY};
    find_faces(surface, hull, faces);
    weigh(surface, hull);
    return (hull->face_count >= 4 && hull->thinness >= LEAST_THINNESS && hull->volume > 1e-15f) ||
           RW_FAIL(error, RW_ERROR_INVALID, "a hull must be at least %g m thick",
                   2.0 * (double)LEAST_THINNESS);
}

void rw_hull_free(rw_hull *hull) {
    free((void *)hull->faces);
}
