#include "assets/clay.h"

#include <stdlib.h>

int rw_clay_add_point(rw_clay *clay, rw_vec3 at) {
    if (clay->point_count == RW_CLAY_CAPACITY) {
        clay->is_spoilt = true;
        return RW_CLAY_CAPACITY - 1;
    }
    clay->points[clay->point_count] = (rw_clay_point){.at = at};
    return clay->point_count++;
}

void rw_clay_add_face(rw_clay *clay, int first, int second, int third, int fourth) {
    if (clay->face_count == RW_CLAY_CAPACITY) {
        clay->is_spoilt = true;
        return;
    }
    clay->faces[clay->face_count++] = (rw_clay_face){{first, second, third, fourth}, clay->paint};
}

rw_loop rw_clay_add_ring(rw_clay *clay, rw_contour contour, int count) {
    float step = 2.0f * RW_PI / (float)count, shrinkage = (2.0f + rw_cos(step)) / 3.0f;
    rw_vec3 side = rw_cross(contour.along, contour.ahead);
    rw_loop loop = {.count = count};
    for (int i = 0; i < count; i++) {
        float angle = step * ((float)i + contour.turn), x = rw_cos(angle), y = rw_sin(angle);
        float swell = (1.0f + 1.4f * contour.squareness * x * x * y * y) / shrinkage;
        x *= swell * (x > 0.0f ? contour.front : contour.back);
        y *= swell * contour.across;
        loop.points[i] = rw_clay_add_point(
            clay, rw_add_scaled(rw_add_scaled(contour.centre, contour.ahead, x), side, y));
    }
    return loop;
}

void rw_clay_join(rw_clay *clay, const rw_loop *from, const rw_loop *to, unsigned gaps) {
    for (int i = 0; i < from->count; i++) {
        int next = (i + 1) % from->count;
        if ((gaps >> (unsigned)i & 1U) == 0) {
            rw_clay_add_face(clay, from->points[i], from->points[next], to->points[next],
                             to->points[i]);
        }
    }
}

void rw_clay_graft(rw_clay *clay, rw_loop from, const rw_loop *to) {
    rw_loop best = from;
    float least = INFINITY;
    for (int start = 0; start < from.count; start++) {
        rw_loop turned = from;
        float sum = 0.0f;
        for (int i = 0; i < from.count; i++) {
            turned.points[i] = from.points[(start + i) % from.count];
            rw_vec3 gap = rw_sub(clay->points[turned.points[i]].at, clay->points[to->points[i]].at);
            sum += rw_dot(gap, gap);
        }
        best = sum < least ? turned : best;
        least = rw_min(least, sum);
    }
    rw_clay_join(clay, &best, to, 0);
}

static void mix(rw_clay_point *restrict sum, const rw_clay_point *restrict point, float share) {
    sum->at = rw_add_scaled(sum->at, point->at, share);
    for (int bone = 0; bone < RW_CLAY_BONES; bone++) {
        sum->weights[bone] += share * point->weights[bone];
    }
}

static int add_mean(rw_clay *clay, const int *points, int count) {
    rw_clay_point mean = {0};
    for (int i = 0; i < count; i++) {
        mix(&mean, &clay->points[points[i]], 1.0f / (float)count);
    }
    int index = rw_clay_add_point(clay, mean.at);
    clay->points[index] = mean;
    return index;
}

void rw_clay_cap(rw_clay *clay, const rw_loop *loop, bool is_start) {
    int middle = add_mean(clay, loop->points, loop->count);
    for (int i = 0; i < loop->count; i += 2) {
        int first = loop->points[i], last = loop->points[(i + 2) % loop->count];
        rw_clay_add_face(clay, middle, is_start ? last : first, loop->points[i + 1],
                         is_start ? first : last);
    }
}

void rw_clay_extend(rw_clay *clay, rw_loop *end, rw_contour contour, int count) {
    rw_loop ring = rw_clay_add_ring(clay, contour, count);
    if (end->count == 0) {
        rw_clay_cap(clay, &ring, true);
    } else {
        rw_clay_graft(clay, *end, &ring);
    }
    *end = ring;
}

void rw_clay_pull(rw_clay_point *point, int bone, float share) {
    for (int other = 0; other < RW_CLAY_BONES; other++) {
        point->weights[other] *= 1.0f - share;
    }
    point->weights[bone] += share;
}

#define MOST_EDGES 8

// What meets at an old point.
typedef struct junction {
    int count;
    int ends[MOST_EDGES], faces[MOST_EDGES]; // each face's edge that leaves it, and its new middle
    int splits[MOST_EDGES];                  // the new point on that edge
} junction;

static int edge_to(const junction *from, int end) {
    int edge = 0;
    while (edge < from->count - 1 && from->ends[edge] != end) {
        edge++;
    }
    return edge;
}

// These three have the junctions of the lump's points, from its first.
static void split_edges(rw_clay *clay, junction *junctions, int count) {
    for (int i = 0; i < count; i++) {
        junction *near = &junctions[i];
        for (int edge = 0, start = clay->first_point + i; edge < near->count; edge++) {
            if (near->ends[edge] > start) {
                junction *far = &junctions[near->ends[edge] - clay->first_point];
                int back = edge_to(far, start);
                const int around[] = {start, near->ends[edge], near->faces[edge], far->faces[back]};
                near->splits[edge] = far->splits[back] = add_mean(clay, around, 4);
            }
        }
    }
}

// The usual rule, in terms of the new points alone, so that it can be done in place.
static void relax_points(rw_clay *clay, const junction *junctions, int count) {
    for (int i = 0; i < count; i++) {
        const junction *at = &junctions[i];
        float edges = (float)at->count;
        rw_clay_point sum = {0};
        for (int edge = 0; edge < at->count; edge++) {
            mix(&sum, &clay->points[at->splits[edge]], 4.0f / (edges * edges));
            mix(&sum, &clay->points[at->faces[edge]], -1.0f / (edges * edges));
        }
        mix(&sum, &clay->points[clay->first_point + i], 1.0f - 3.0f / rw_max(edges, 1.0f));
        clay->points[clay->first_point + i] = sum;
    }
}

static void split_faces(rw_clay *clay, const junction *junctions) {
    for (int i = clay->first_face, end = clay->face_count; i < end; i++) {
        rw_clay_face face = clay->faces[i];
        int splits[4], middle = 0;
        for (int corner = 0; corner < 4; corner++) {
            const junction *at = &junctions[face.corners[corner] - clay->first_point];
            int edge = edge_to(at, face.corners[(corner + 1) % 4]);
            splits[corner] = at->splits[edge];
            middle = at->faces[edge];
        }
        clay->paint = face.paint;
        clay->faces[i] =
            (rw_clay_face){{face.corners[0], splits[0], middle, splits[3]}, face.paint};
        for (int corner = 1; corner < 4; corner++) {
            rw_clay_add_face(clay, face.corners[corner], splits[corner], middle,
                             splits[corner - 1]);
        }
    }
}

static void subdivide(rw_clay *clay) {
    int count = clay->point_count - clay->first_point;
    junction *junctions = calloc((size_t)count, sizeof *junctions);
    if (junctions == NULL) {
        clay->is_spoilt = true;
        return;
    }
    for (int i = clay->first_face; i < clay->face_count; i++) {
        const int *corners = clay->faces[i].corners;
        int middle = add_mean(clay, corners, 4);
        for (int corner = 0; corner < 4; corner++) {
            junction *at = &junctions[corners[corner] - clay->first_point];
            at->ends[at->count] = corners[(corner + 1) % 4];
            at->faces[at->count] = middle;
            at->count += at->count < MOST_EDGES - 1;
        }
    }
    split_edges(clay, junctions, count);
    relax_points(clay, junctions, count);
    split_faces(clay, junctions);
    free(junctions);
}

void rw_clay_smooth(rw_clay *clay, int rounds) {
    for (int round = 0; round < rounds && !clay->is_spoilt; round++) {
        subdivide(clay);
    }
    clay->first_point = clay->point_count;
    clay->first_face = clay->face_count;
}

static rw_quat add_quat(rw_quat sum, rw_quat q, float share) {
    return rw_q4(sum.x + share * q.x, sum.y + share * q.y, sum.z + share * q.z,
                 sum.w + share * q.w);
}

// A blend of dual quaternions. No two of the moves may be a half turn apart.
static rw_vec3 bent(const rw_clay_point *point, const rw_pose *moves, int bone_count) {
    rw_quat real = {0}, dual = {0};
    for (int bone = 0; bone < bone_count; bone++) {
        if (point->weights[bone] > 0.0f) {
            rw_quat turn = moves[bone].rotation;
            rw_vec3 shift = moves[bone].position;
            float share = copysignf(point->weights[bone], turn.w);
            real = add_quat(real, turn, share);
            dual =
                add_quat(dual, rw_quat_multiply(rw_q4(shift.x, shift.y, shift.z, 0), turn), share);
        }
    }
    rw_quat shift = rw_quat_multiply(dual, rw_quat_inverse(real));
    return rw_add_scaled(rw_rotate(rw_quat_normalize(real), point->at),
                         rw_v3(shift.x, shift.y, shift.z), 1.0f / rw_quat_dot(real, real));
}

void rw_clay_bend(rw_clay *clay, const rw_pose *moves, int bone_count) {
    for (int i = 0; i < clay->point_count; i++) {
        clay->points[i].at = bent(&clay->points[i], moves, bone_count);
    }
}
