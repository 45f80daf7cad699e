// The scene as a traveller meets it. This is all of the planner that reads shapes, so a new kind of
// shape needs only to be turned into features here.
//
// A fixed surface that is low and gentle enough to be underfoot is a *tread*. A tread is never an
// obstacle itself. Its edges are, wherever the ground changes there by more than a step. One rule
// then covers thresholds, curbs, stairs, the sides of ramps and the end of the floor.
#ifndef RW_NAV_TERRAIN_H
#define RW_NAV_TERRAIN_H

#include "nav/traveller.h"

typedef enum rw_feature_kind {
    RW_FEATURE_SOLID,
    RW_FEATURE_SLOPE, // a solid whose top is too steep
    RW_FEATURE_PERSON,
    RW_FEATURE_LEDGE,
    RW_FEATURE_TREAD
} rw_feature_kind;

typedef struct rw_feature {
    rw_outline outline;
    rw_feature_kind kind;
    rw_id id;
    // A tread's height at its centre, a slope's gradient, or a ledge's drop, which may be infinite.
    float measure;
    rw_point incline; // of a tread: its rise for a metre along X and Y
    // A tread may be the triangle from its outline's right side to a point on its left, which is
    // `apex` along it.
    bool is_triangle;
    float apex;
} rw_feature;

static inline bool rw_tread_covers(const rw_feature *tread, rw_point point) {
    const rw_outline *outline = &tread->outline;
    if (!tread->is_triangle) {
        return rw_outline_distance(outline, point) <= 0.0f;
    }
    const float seam = 1e-4f;
    rw_point own = rw_point_into(outline->centre, outline->axis, point);
    float share = 0.5f + 0.5f * own.y / rw_max(outline->half.y, 1e-9f);
    return fabsf(own.y) <= outline->half.y + seam &&
           fabsf(own.x - share * tread->apex) <= (1.0f - share) * outline->half.x + seam;
}

static inline float rw_tread_height(const rw_feature *tread, rw_point point) {
    return tread->measure + tread->incline.x * (point.x - tread->outline.centre.x) +
           tread->incline.y * (point.y - tread->outline.centre.y);
}

// Whether a body has features at all. One that is held has none.
bool rw_is_in_way(const rw_traveller *traveller, const rw_body *body);

// It may query the physics.
typedef void rw_feature_visitor(void *context, const rw_feature *feature);

// Visits, in order of id, at least those within `radius` of `centre`. `level` is the highest ground
// that the traveller is to stand on there.
void rw_visit_features(const rw_traveller *traveller, rw_point centre, float radius, float level,
                       rw_feature_visitor *visit, void *context);

// A bit for each of the traveller's parts that is at an obstacle's height, with the ground at
// `level`.
unsigned rw_parts_facing(const rw_traveller *traveller, const rw_feature *feature, float level);

// Between an obstacle and those of some placed parts that have a bit in `parts`; at most `limit`.
static inline float rw_feature_gap(const rw_feature *feature, const rw_outline *outlines,
                                   unsigned parts, float limit) {
    for (; parts != 0; parts >>= 1U, outlines++) {
        if ((parts & 1U) != 0) {
            limit = rw_min(limit, rw_outline_gap(outlines, &feature->outline, limit));
        }
    }
    return limit;
}

// The height of the first surface of `layers` from `point` down to `depth` below it.
bool rw_find_level(const rw_traveller *traveller, rw_vec3 point, float depth, unsigned layers,
                   float *level);

// How much the ground can rise or fall over a distance, and still be ground.
static inline float rw_most_change(const rw_traveller *traveller, float distance) {
    return traveller->step + traveller->gradient * distance + 0.01f;
}

// Puts on the ground a position that has the height of one `distance` away, if there is any.
void rw_follow_ground(const rw_traveller *traveller, float distance, rw_vec3 *position);

// Whether none of the building is between a point and one on the thing with an id, or 0.
bool rw_has_line_to(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to, rw_id id);

// The ground that a target stands on or over, or else that it is buried in.
bool rw_find_level_under(const rw_traveller *traveller, rw_vec3 point, float *level);

#endif
