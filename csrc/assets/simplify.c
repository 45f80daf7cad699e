// Merges vertices into their neighbours, in passes. Each triangle lists the vertices that it has
// come to stand for, and a merge must keep all those near, so errors do not pile up.
#include "assets/simplify.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PASSES = 120,
    MOST_FAN = 32,
    NONE = -1
};

// A vertex nearer to the surface than this share of the tolerance is in it, and is forgotten.
#define IN_SURFACE 0.03f

// The cosine of the most that a merge may turn a triangle.
#define LEAST_FACING 0.5f

typedef enum standing {
    UNTRIED,
    FAILED,
    TOUCHED
} standing;

typedef struct simplifier {
    const rw_vec3 *vertices;
    uint32_t (*triangles)[3];
    int vertex_count, triangle_count;
    float tolerance;
    int *starts, *around;     // a vertex's triangles lie in `around`, from its start to the next's
    int *firsts, *nexts;      // the lists: by triangle, and by vertex
    unsigned char *standings; // by vertex, for this pass
} simplifier;

// What surrounds a vertex.
typedef struct fan {
    uint32_t hub, rim[2 * MOST_FAN];
    int uses[2 * MOST_FAN]; // how many triangles have the edge to each of the rim
    const int *triangles;
    int rim_count, count;
    int open[2], open_count; // places in the rim of the edges that do not have two
} fan;

// What a merge would leave of a fan.
typedef struct patch {
    rw_triangle shapes[MOST_FAN];
    int triangles[MOST_FAN];
    int count;
} patch;

static bool is_gone(const uint32_t corners[3]) {
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}

// Drops the triangles that are gone, and lists those round each vertex.
static void tidy(simplifier *self) {
    int kept = 0;
    memset(self->starts, 0, ((size_t)self->vertex_count + 2) * sizeof *self->starts);
    for (int i = 0; i < self->triangle_count; i++) {
        if (!is_gone(self->triangles[i])) {
            memmove(self->triangles[kept], self->triangles[i], sizeof *self->triangles);
            self->firsts[kept++] = self->firsts[i];
        }
    }
    self->triangle_count = kept;
    for (int i = 0; i < 3 * kept; i++) {
        self->starts[self->triangles[i / 3][i % 3] + 2]++;
    }
    for (int i = 0; i < self->vertex_count; i++) {
        self->starts[i + 2] += self->starts[i + 1];
    }
    for (int i = 0; i < 3 * kept; i++) {
        self->around[self->starts[self->triangles[i / 3][i % 3] + 1]++] = i / 3;
    }
}

static void add_to_rim(fan *round, uint32_t vertex) {
    int place = 0;
    while (place < round->rim_count && round->rim[place] != vertex) {
        place++;
    }
    round->uses[place] = place < round->rim_count ? round->uses[place] + 1 : 1;
    round->rim[place] = vertex;
    round->rim_count += place == round->rim_count;
}

// False for a vertex that must stay, as where open edges meet.
static bool find_fan(const simplifier *self, int vertex, fan *round) {
    round->hub = (uint32_t)vertex;
    round->triangles = &self->around[self->starts[vertex]];
    round->count = self->starts[vertex + 1] - self->starts[vertex];
    round->rim_count = round->open_count = 0;
    if (round->count < 2 || round->count > MOST_FAN) {
        return false;
    }
    for (int i = 0; i < 3 * round->count; i++) {
        uint32_t corner = self->triangles[round->triangles[i / 3]][i % 3];
        if (corner != round->hub) {
            add_to_rim(round, corner);
        }
    }
    for (int i = 0; i < round->rim_count; i++) {
        if (round->uses[i] != 2) {
            round->open[round->open_count++ % 2] = i;
        }
    }
    return round->open_count == 0 || round->open_count == 2;
}

// Its height over its longest side.
static float plumpness(const rw_triangle *triangle, rw_vec3 cross) {
    float longest = 1e-30f;
    for (int i = 0; i < 3; i++) {
        rw_vec3 side = rw_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        longest = rw_max(longest, rw_dot(side, side));
    }
    return rw_length(cross) / longest;
}

// False if a triangle would fold over, or become a sliver.
static bool find_patch(const simplifier *self, const fan *round, uint32_t target, patch *left) {
    left->count = 0;
    for (int i = 0; i < round->count; i++) {
        const uint32_t *corners = self->triangles[round->triangles[i]];
        uint32_t moved[3];
        for (int j = 0; j < 3; j++) {
            moved[j] = corners[j] == round->hub ? target : corners[j];
        }
        if (is_gone(moved)) {
            continue;
        }
        rw_triangle before = rw_triangle_of(self->vertices, corners);
        rw_triangle after = rw_triangle_of(self->vertices, moved);
        rw_vec3 was = rw_triangle_cross(&before), now = rw_triangle_cross(&after);
        if (rw_dot(was, now) <= LEAST_FACING * rw_length(was) * rw_length(now) ||
            plumpness(&after, now) < rw_min(0.002f, plumpness(&before, was))) {
            return false;
        }
        left->shapes[left->count] = after;
        left->triangles[left->count++] = round->triangles[i];
    }
    return left->count > 0;
}

// The place in the patch of a triangle that is within `limit` of a point, or NONE.
static int find_near(const patch *left, rw_vec3 point, float limit) {
    for (int i = 0; i < left->count; i++) {
        rw_vec3 apart = rw_sub(rw_triangle_nearest(&left->shapes[i], point), point);
        if (rw_dot(apart, apart) <= limit * limit) {
            return i;
        }
    }
    return NONE;
}

static bool stays_near(const simplifier *self, const fan *round, const patch *left) {
    rw_vec3 hub = self->vertices[round->hub];
    bool is_near = find_near(left, hub, self->tolerance) != NONE;
    for (int i = 0; i < round->rim_count && is_near; i++) {
        rw_vec3 middle = rw_lerp(hub, self->vertices[round->rim[i]], 0.5f);
        is_near = find_near(left, middle, self->tolerance) != NONE;
    }
    for (int i = 0; i < round->count && is_near; i++) {
        for (int at = self->firsts[round->triangles[i]]; at != NONE && is_near;
             at = self->nexts[at]) {
            is_near = find_near(left, self->vertices[at], self->tolerance) != NONE;
        }
    }
    return is_near;
}

static void enlist(simplifier *self, const patch *left, int vertex) {
    int place = find_near(left, self->vertices[vertex], self->tolerance);
    int *first = &self->firsts[left->triangles[place != NONE ? place : 0]];
    self->nexts[vertex] = *first;
    *first = vertex;
}

static void merge(simplifier *self, const fan *round, uint32_t target, const patch *left) {
    int lists[MOST_FAN];
    for (int i = 0; i < round->count; i++) {
        uint32_t *corners = self->triangles[round->triangles[i]];
        for (int j = 0; j < 3; j++) {
            corners[j] = corners[j] == round->hub ? target : corners[j];
        }
        lists[i] = self->firsts[round->triangles[i]];
        self->firsts[round->triangles[i]] = NONE;
    }
    for (int i = 0; i < round->count; i++) {
        for (int at = lists[i], next = NONE; at != NONE; at = next) {
            next = self->nexts[at];
            enlist(self, left, at);
        }
    }
    if (find_near(left, self->vertices[round->hub], IN_SURFACE * self->tolerance) == NONE) {
        enlist(self, left, (int)round->hub);
    }
    for (int i = 0; i < round->rim_count; i++) {
        self->standings[round->rim[i]] = TOUCHED;
    }
}

// An open edge may only be straightened. That is not listed, so it is allowed little each time.
static bool is_on_straight_edge(const simplifier *self, const fan *round) {
    rw_vec3 hub = self->vertices[round->hub], end = self->vertices[round->rim[round->open[1]]];
    rw_triangle edge = {{self->vertices[round->rim[round->open[0]]], end, end}};
    return rw_distance(rw_triangle_nearest(&edge, hub), hub) <= 0.3f * self->tolerance;
}

// Tries its neighbours, nearest first, which keeps the triangles plump.
static bool try_vertex(simplifier *self, int vertex) {
    fan round;
    if (!find_fan(self, vertex, &round) ||
        (round.open_count > 0 && !is_on_straight_edge(self, &round))) {
        return false;
    }
    float distances[2 * MOST_FAN];
    for (int i = 0; i < round.rim_count; i++) {
        bool is_allowed = round.open_count == 0 || round.uses[i] != 2;
        distances[i] = is_allowed
                           ? rw_distance(self->vertices[vertex], self->vertices[round.rim[i]])
                           : INFINITY;
    }
    for (int attempt = 0; attempt < round.rim_count; attempt++) {
        int nearest = 0;
        for (int i = 1; i < round.rim_count; i++) {
            nearest = distances[i] < distances[nearest] ? i : nearest;
        }
        patch left;
        if (distances[nearest] < INFINITY && find_patch(self, &round, round.rim[nearest], &left) &&
            stays_near(self, &round, &left)) {
            merge(self, &round, round.rim[nearest], &left);
            return true;
        }
        distances[nearest] = INFINITY;
    }
    return false;
}

// A merge outdates its neighbours' lists of triangles, so they wait for the next pass.
static bool run_pass(simplifier *self) {
    bool has_merged = false;
    for (int i = 0; i < self->vertex_count; i++) {
        self->standings[i] = self->standings[i] == FAILED ? FAILED : UNTRIED;
    }
    for (int i = 0; i < self->vertex_count; i++) {
        if (self->standings[i] == UNTRIED) {
            self->standings[i] = FAILED;
            has_merged |= try_vertex(self, i);
        }
    }
    tidy(self);
    return has_merged;
}

bool rw_simplify(const rw_vec3 *vertices, int vertex_count, uint32_t *indices, int *triangle_count,
                 float tolerance, rw_error *error) {
    size_t points = (size_t)vertex_count, faces = (size_t)*triangle_count;
    simplifier self = {vertices,
                       (uint32_t (*)[3])indices,
                       vertex_count,
                       *triangle_count,
                       tolerance,
                       .starts = malloc((points + 2) * sizeof(int)),
                       .around = malloc((3 * faces + 1) * sizeof(int)),
                       .firsts = malloc((faces + 1) * sizeof(int)),
                       .nexts = malloc((points + 1) * sizeof(int)),
                       .standings = calloc(points + 1, 1)};
    bool has_room = self.starts != NULL && self.around != NULL && self.firsts != NULL &&
                    self.nexts != NULL && self.standings != NULL;
    if (has_room) {
        memset(self.firsts, NONE, faces * sizeof(int));
        tidy(&self);
        for (int pass = 0; pass < MOST_PASSES && run_pass(&self); pass++) {
        }
        *triangle_count = self.triangle_count;
    }
    free(self.starts);
    free(self.around);
    free(self.firsts);
    free(self.nexts);
    free(self.standings);
    return has_room || rw_fail_memory(error);
}
