#include "nav/terrain.h"

#include "nav/doors.h"
#include "nav/terrain_mesh.h"
#include "replicant/stops.h"
#include "scene/joints.h"

// An edge is probed at these intervals.
#define PROBE_SPACING 0.25f
#define PROBE_HALVINGS 5

// How far down the ground is looked for, and how deep a target may be buried in it.
#define DEEPEST 3.0f
#define DEEPEST_BURIAL 1.5f

#define ROUND_TREAD_EDGES 12

// Around another replicant's hull, for its arms and feet.
#define ELBOW_ROOM 0.06f

bool rw_find_level(const rw_traveller *traveller, rw_vec3 point, float depth, unsigned layers,
                   float *level) {
    rw_hit hit;
    if (!rw_physics_raycast(traveller->replicant->scene->physics,
                            (rw_ray){point, rw_v3(0, 0, -1), depth}, rw_filter_for(layers, 0),
                            &hit)) {
        return false;
    }
    *level = point.z - hit.distance;
    return true;
}

static bool is_buried(const rw_traveller *traveller, rw_vec3 point, unsigned layers) {
    rw_shape probe = rw_sphere(point, 0.0f);
    return rw_physics_is_near(traveller->replicant->scene->physics, &probe, 0.0f,
                              rw_filter_for(layers, 0));
}

bool rw_find_level_under(const rw_traveller *traveller, rw_vec3 point, float *level) {
    rw_vec3 above = rw_v3(point.x, point.y, point.z + traveller->step + RW_STEP_TOLERANCE);
    bool found = rw_find_level(traveller, above, DEEPEST, RW_LAYERS_FIXED, level);
    // Under a ramp's slab there is floor, but no room to stand.
    float headroom = rw_max(traveller->rise, 0.5f);
    rw_vec3 top = rw_v3(point.x, point.y, (found ? *level : point.z) + headroom);
    if (found && !is_buried(traveller, top, RW_LAYER_STATIC)) {
        float upper = *level;
        rw_find_level(traveller, top, headroom, RW_LAYER_STATIC, &upper);
        *level = rw_max(*level, upper);
        return true;
    }
    top.z = point.z + DEEPEST_BURIAL;
    return rw_find_level(traveller, top, DEEPEST_BURIAL, RW_LAYER_STATIC, level) || found;
}

typedef struct edge {
    const rw_viewer *view;
    const rw_feature *tread;
    rw_point from, along; // anticlockwise, so the outside is on the right
} edge;

static rw_point point_on(const edge *side, float distance, float outwards) {
    return rw_point_from(side->from, side->along, (rw_point){distance, -outwards});
}

// How far the ground falls away there; 0 if the traveller can go on, or something else stops it.
static float drop_at(const edge *side, float distance) {
    const rw_traveller *traveller = side->view->traveller;
    rw_point outside = point_on(side, distance, RW_PROBE_OFFSET);
    float height = rw_tread_height(side->tread, outside),
          step = traveller->step + RW_STEP_TOLERANCE;
    rw_vec3 probe = rw_point_at(outside, height + step);
    float level = -INFINITY;
    rw_find_level(traveller, probe, DEEPEST, RW_LAYERS_FIXED, &level);
    float drop = height - level;
    rw_vec3 inside = rw_point_at(point_on(side, distance, -0.25f * RW_PROBE_OFFSET), probe.z);
    bool is_ledge = drop > step && !is_buried(traveller, probe, RW_LAYERS_FIXED) &&
                    !(side->tread->is_triangle && rw_is_shut_in(traveller, inside, outside));
    return is_ledge ? drop : 0.0f;
}

// Where a ledge ends, between a place that has it and one that has not.
static float end_of_ledge(const edge *side, float with, float without) {
    for (int i = 0; i < PROBE_HALVINGS; i++) {
        float middle = 0.5f * (with + without);
        *(drop_at(side, middle) > 0.0f ? &with : &without) = middle;
    }
    return without;
}

static void report_ledge(const edge *side, float start, float end, float drop) {
    rw_point from = point_on(side, start, 0.0f), to = point_on(side, end, 0.0f);
    float top = rw_max(rw_tread_height(side->tread, from), rw_tread_height(side->tread, to));
    rw_feature ledge = {.outline = rw_outline_of_line(from, to, side->tread->outline.low, top),
                        .kind = RW_FEATURE_LEDGE,
                        .id = side->tread->id,
                        .measure = drop};
    side->view->visit(side->view->context, &ledge);
}

// The probes lie at the same places whoever looks, so that all find the same ledges.
void rw_trace_edge(const rw_viewer *view, const rw_feature *tread, rw_point from, rw_point to) {
    float length = rw_apart(from, to);
    if (length < 1e-4f) {
        return;
    }
    edge side = {view, tread, from, {(to.x - from.x) / length, (to.y - from.y) / length}};
    rw_point centre = rw_point_into(from, side.along, view->centre);
    if (fabsf(centre.y) > view->radius || centre.x < -view->radius ||
        centre.x > length + view->radius) {
        return;
    }
    float span = sqrtf(view->radius * view->radius - centre.y * centre.y);
    float inset = rw_min(RW_PROBE_OFFSET, 0.25f * length), count = ceilf(length / PROBE_SPACING);
    float spacing = (length - 2.0f * inset) / count, start = 0.0f, drop = 0.0f;
    int first = (int)rw_clamp((centre.x - span - inset) / spacing, 0.0f, count);
    int last = (int)rw_clamp((centre.x + span) / spacing + 1.0f, 0.0f, count);
    for (int i = first; i <= last; i++) {
        float distance = inset + spacing * (float)i, here = drop_at(&side, distance);
        if (here > 0.0f && drop == 0.0f) {
            start =
                i == first ? distance - inset : end_of_ledge(&side, distance, distance - spacing);
        } else if (here == 0.0f && drop > 0.0f) {
            report_ledge(&side, start, end_of_ledge(&side, distance - spacing, distance), drop);
        }
        drop = here > 0.0f && drop > 0.0f ? rw_min(here, drop) : here;
    }
    if (drop > 0.0f) {
        report_ledge(&side, start, 2.0f * inset + spacing * (float)last, drop);
    }
}

static rw_point corner_of(const rw_outline *outline, int index) {
    rw_point own = {index % 4 == 0 || index % 4 == 3 ? outline->half.x : -outline->half.x,
                    index % 4 < 2 ? outline->half.y : -outline->half.y};
    if (outline->radius > 0.0f) {
        float radius = outline->radius / rw_cos(RW_PI / ROUND_TREAD_EDGES);
        own = rw_point_turned((rw_point){radius, 0.0f},
                              rw_direction_of(2.0f * RW_PI * (float)index / ROUND_TREAD_EDGES));
    }
    return rw_point_from(outline->centre, outline->axis, own);
}

static void visit_tread(const rw_viewer *view, const rw_feature *tread) {
    view->visit(view->context, tread);
    int count = tread->outline.radius > 0.0f ? ROUND_TREAD_EDGES : 4;
    for (int i = 0; i < count; i++) {
        rw_trace_edge(view, tread, corner_of(&tread->outline, i),
                      corner_of(&tread->outline, i + 1));
    }
}

// The flat face of a shape that looks most nearly up, as a shape with no thickness.
static bool find_top(const rw_shape *shape, rw_shape *face, rw_vec3 *normal) {
    rw_axes axes = rw_quat_axes(shape->pose.rotation);
    const rw_vec3 edges[3] = {axes.x, axes.y, axes.z};
    int up = 2;
    for (int i = 0; i < 2 && shape->kind == RW_SHAPE_BOX; i++) {
        up = fabsf(edges[i].z) > fabsf(edges[up].z) ? i : up;
    }
    float thickness = rw_component(shape->half, up);
    *normal = rw_scale(edges[up], copysignf(1.0f, edges[up].z));
    *face = *shape;
    face->half = rw_add_scaled(face->half, rw_unit_axis(up), -thickness);
    face->pose.position = rw_add_scaled(face->pose.position, *normal, thickness);
    return shape->kind == RW_SHAPE_BOX || (shape->kind == RW_SHAPE_CYLINDER && normal->z > 0.999f);
}

static void visit_shape(const rw_viewer *view, const rw_shape *shape, rw_id id, bool is_fixed) {
    const rw_traveller *traveller = view->traveller;
    if (rw_apart(rw_point_of(shape->pose.position), view->centre) >
        view->radius + rw_length(shape->half)) {
        return;
    }
    if (shape->kind == RW_SHAPE_MESH) {
        rw_visit_mesh(view, shape, id);
        return;
    }
    rw_feature feature = {.outline = rw_outline_of(shape), .id = id};
    if (rw_outline_distance(&feature.outline, view->centre) > view->radius) {
        return;
    }
    rw_shape face;
    rw_vec3 normal;
    float highest = view->level + traveller->rise;
    if (is_fixed && feature.outline.low < highest && find_top(shape, &face, &normal) &&
        rw_shape_bounds(&face).low.z < highest) {
        float gradient = rw_length(rw_horizontal(normal)) / normal.z;
        if (gradient <= traveller->gradient) {
            rw_feature tread = {rw_outline_of(&face), RW_FEATURE_TREAD, id, face.pose.position.z,
                                .incline = {-normal.x / normal.z, -normal.y / normal.z}};
            tread.outline.low = feature.outline.low;
            visit_tread(view, &tread);
            return;
        }
        feature.kind = RW_FEATURE_SLOPE;
        feature.measure = gradient;
    }
    view->visit(view->context, &feature);
}

bool rw_is_in_way(const rw_traveller *traveller, const rw_body *body) {
    const rw_scene *scene = traveller->replicant->scene;
    bool is_dynamic = body->motion == RW_MOTION_DYNAMIC;
    if (body->holder != 0 || body->id == traveller->escaping ||
        (is_dynamic && traveller->ignores_dynamic && rw_door_of(scene, body) == NULL) ||
        (traveller->handled != 0 && rw_is_part_of(scene, body->id, traveller->handled))) {
        return false;
    }
    bool blocks = body->motion == RW_MOTION_STATIC ||
                  (!is_dynamic && (rw_hull_layers(traveller->replicant) & RW_LAYER_KINEMATIC) != 0);
    for (int i = 0; i < traveller->excluded_count && !blocks; i++) {
        if (traveller->excluded[i] == body->id) {
            return false;
        }
    }
    return true;
}

static void visit_person(const rw_viewer *view, const rw_replicant *other) {
    const rw_traveller *traveller = view->traveller;
    bool is_passing = !rw_is_standing(other) &&
                      rw_distance(other->base.position, traveller->replicant->base.position) >
                          traveller->crowd_range;
    if (other == traveller->replicant || is_passing ||
        rw_apart(rw_point_of(other->base.position), view->centre) > view->radius + 2.0f) {
        return;
    }
    rw_traveller person = rw_traveller_of(other);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (other->grips[side].load != NULL ||
            other->command.limb_modes[rw_hand_limb(side)] != RW_LIMB_REST) {
            rw_traveller_add_arm(&person, side);
        }
    }
    rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
    rw_traveller_place(&person, rw_station_of(other), outlines);
    for (int i = 0; i < person.part_count; i++) {
        rw_feature feature = {.outline = outlines[i], .kind = RW_FEATURE_PERSON, .id = other->id};
        feature.outline.radius += ELBOW_ROOM;
        feature.outline.low += other->base.position.z;
        feature.outline.high += other->base.position.z;
        view->visit(view->context, &feature);
    }
}

// The body is a door's leaf, or is fixed to one.
static void visit_door(const rw_viewer *view, const rw_body *body) {
    const rw_scene *scene = view->traveller->replicant->scene;
    rw_pose pose;
    if (!rw_planned_pose(view->traveller, rw_door_of(scene, body), &pose)) {
        return;
    }
    for (int i = 0; i < body->piece_count; i++) {
        if ((body->pieces[i].flags & RW_PIECE_SOLID) != 0) {
            rw_shape shape = body->shapes[i];
            shape.pose = rw_compose(pose, rw_on_rigid_root(scene, body, shape.pose));
            visit_shape(view, &shape, body->id, false);
        }
    }
}

void rw_visit_features(const rw_traveller *traveller, rw_point centre, float radius, float level,
                       rw_feature_visitor *visit, void *context) {
    const rw_viewer view = {traveller, centre, radius, level, visit, context};
    const rw_scene *scene = traveller->replicant->scene;
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *body = scene->bodies[i];
        int count = 0;
        const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
        // Any one shape is within the body's radius of its origin, and so of all the others.
        if (count == 0 ||
            rw_apart(rw_point_of(shapes->pose.position), centre) > radius + 2.0f * body->radius ||
            !rw_is_in_way(traveller, body)) {
            continue;
        }
        if (traveller->doors != RW_DOORS_AS_THEY_ARE && rw_door_of(scene, body) != NULL) {
            visit_door(&view, body);
            continue;
        }
        for (int shape = 0; shape < count; shape++) {
            visit_shape(&view, &shapes[shape], body->id, body->motion != RW_MOTION_DYNAMIC);
        }
    }
    for (int i = 0; traveller->crowd != NULL && i < traveller->crowd->count; i++) {
        visit_person(&view, traveller->crowd->items[i]);
    }
}

// A map takes for a tread what is one from anywhere in a band of heights. From lower in that band,
// it is as solid as it would have been found to be from there.
static bool is_obstacle(const rw_traveller *traveller, const rw_feature *feature, float level) {
    float lowest = 2.0f * feature->measure - feature->outline.high;
    return feature->kind != RW_FEATURE_TREAD ||
           (!feature->is_triangle && lowest >= level + traveller->rise);
}

unsigned rw_parts_facing(const rw_traveller *traveller, const rw_feature *feature, float level) {
    unsigned parts = 0;
    int count = is_obstacle(traveller, feature, level) ? traveller->part_count : 0;
    for (int i = 0; i < count; i++) {
        const rw_outline *part = &traveller->parts[i].outline;
        // A ledge stops those on top of it too, even from a little way up a ramp.
        float low =
            feature->kind == RW_FEATURE_LEDGE && part->low < 0.0f ? -traveller->rise : part->low;
        if (feature->outline.low < level + part->high && feature->outline.high > level + low) {
            parts |= 1U << i;
        }
    }
    return parts;
}

bool rw_has_line_to(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to, rw_id id) {
    rw_ray ray = {from, rw_normalize_or(rw_sub(to, from), rw_unit_axis(0)),
                  rw_max(rw_distance(from, to) - 0.02f, 0.0f)};
    rw_filter filter = rw_filter_for(RW_LAYER_STATIC, 0);
    filter.id = id;
    rw_hit hit;
    return !rw_physics_raycast(replicant->scene->physics, ray, filter, &hit);
}

void rw_follow_ground(const rw_traveller *traveller, float distance, rw_vec3 *position) {
    float change = rw_most_change(traveller, distance);
    rw_find_level(traveller, rw_add(*position, rw_v3(0, 0, change)), 2.0f * change, RW_LAYERS_FIXED,
                  &position->z);
}
