// From clay to the meshes that are drawn.
#include "assets/clay.h"

#include <stdlib.h>

#include "base/digest.h"

// What is known of a point.
typedef struct note {
    rw_vec3 normal;
    uint32_t paints; // a bit for each that it has
    int place;       // in the mesh that is being made
} note;

typedef struct kiln {
    const rw_clay *clay;
    const uint8_t *bone_parts;
    int bone_count;
    note *notes;
    // The next free of each. They are in this order in the block, so all are aligned.
    rw_vec3 *vertices, *normals;
    uint32_t *indices;
    rw_influence *influences;
    uint8_t *parts;
} kiln;

// Returns the number of vertices: a point has one for each of its paints.
static size_t take_notes(const rw_clay *clay, note *notes) {
    size_t count = 0;
    for (int i = 0; i < clay->face_count; i++) {
        const int *at = clay->faces[i].corners;
        rw_vec3 normal = rw_cross(rw_sub(clay->points[at[2]].at, clay->points[at[0]].at),
                                  rw_sub(clay->points[at[3]].at, clay->points[at[1]].at));
        uint32_t paint = 1U << (unsigned)clay->faces[i].paint;
        for (int corner = 0; corner < 4; corner++) {
            note *it = &notes[at[corner]];
            it->normal = rw_add_scaled(it->normal, normal, 1e6f); // clear of what counts as zero
            count += (it->paints & paint) == 0;
            it->paints |= paint;
        }
    }
    return count;
}

static rw_influence influence_of(rw_clay_point point, int bone_count) {
    rw_influence influence = {0};
    float weights[RW_INFLUENCES], total = 0.0f;
    for (int i = 0; i < RW_INFLUENCES; i++) {
        int best = 0;
        for (int bone = 1; bone < bone_count; bone++) {
            best = point.weights[bone] > point.weights[best] ? bone : best;
        }
        influence.bones[i] = (uint8_t)best;
        total += weights[i] = rw_max(point.weights[best], 0.0f);
        point.weights[best] = 0.0f;
    }
    influence.weights[0] = RW_FULL_WEIGHT;
    for (int i = 1; i < RW_INFLUENCES; i++) {
        influence.weights[i] = (uint8_t)(RW_FULL_WEIGHT * weights[i] / total);
        influence.weights[0] = (uint8_t)(influence.weights[0] - influence.weights[i]);
    }
    return influence;
}

// A face may be a triangle, with a corner twice over.
static void add_triangle(kiln *in, rw_mesh *mesh, const int corners[3]) {
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        *in->indices++ = (uint32_t)in->notes[corners[i]].place;
    }
    *in->parts++ = in->bone_parts[mesh->influences[in->notes[corners[0]].place].bones[0]];
    mesh->triangle_count++;
}

static rw_mesh make_skin(kiln *in, int paint) {
    const rw_clay *clay = in->clay;
    rw_mesh mesh = {in->vertices,
                    in->indices,
                    .bounds = rw_bounds_empty(),
                    .normals = in->normals,
                    .influences = in->influences,
                    .parts = in->parts,
                    .bone_count = in->bone_count};
    for (int i = 0; i < clay->point_count; i++) {
        if ((in->notes[i].paints >> (unsigned)paint & 1U) != 0) {
            in->notes[i].place = mesh.vertex_count++;
            *in->vertices++ = clay->points[i].at;
            *in->normals++ = rw_normalize_or(in->notes[i].normal, rw_unit_axis(2));
            *in->influences++ = influence_of(clay->points[i], in->bone_count);
            mesh.bounds = rw_bounds_with(mesh.bounds, clay->points[i].at);
        }
    }
    for (int i = 0; i < clay->face_count; i++) {
        const int *at = clay->faces[i].corners;
        if (clay->faces[i].paint == paint) {
            add_triangle(in, &mesh, at);
            add_triangle(in, &mesh, (const int[]){at[0], at[2], at[3]});
        }
    }
    mesh.digest = rw_digest(0, mesh.vertices, (size_t)mesh.vertex_count * sizeof(rw_vec3)) | 1U;
    return mesh;
}

rw_sculpture *rw_clay_fire(const rw_clay *clay, const uint8_t *bone_parts, int bone_count,
                           rw_error *error) {
    kiln in = {clay, bone_parts, bone_count,
               .notes = calloc((size_t)clay->point_count, sizeof(note))};
    rw_sculpture *sculpture = NULL;
    if (in.notes != NULL && !clay->is_spoilt) {
        size_t vertices = take_notes(clay, in.notes), triangles = 2 * (size_t)clay->face_count;
        sculpture = malloc(sizeof *sculpture + triangles * (3 * sizeof(uint32_t) + 1) +
                           vertices * (2 * sizeof(rw_vec3) + sizeof(rw_influence)));
        if (sculpture != NULL) {
            in.vertices = (rw_vec3 *)(sculpture + 1);
            in.normals = in.vertices + vertices;
            in.indices = (uint32_t *)(in.normals + vertices);
            in.influences = (rw_influence *)(in.indices + 3 * triangles);
            in.parts = (uint8_t *)(in.influences + vertices);
        }
    }
    for (int paint = 0; paint < RW_CLAY_PAINTS && sculpture != NULL; paint++) {
        sculpture->skins[paint] = make_skin(&in, paint);
    }
    free(in.notes);
    if (sculpture == NULL) {
        rw_fail_memory(error);
    }
    return sculpture;
}
