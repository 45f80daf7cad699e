// A gentle triangle that is low enough is a tread. Any other is cut into level slices, and each
// slice is an obstacle by its edges: nothing can get inside those without crossing one.
#include "nav/terrain_mesh.h"

#define SLICE_HEIGHT 0.2f

// How far below the highest ground anything matters.
#define DEEPEST_FEATURE 1.5f

// The least room above a surface for it to be stood on.
#define HEADROOM 0.5f

// A slice that is narrower than this from above is one line.
#define NARROW 0.015f

// Lines this near to each other are the same, and heights this near are level.
#define SAME_PLACE 0.002f
#define SAME_HEIGHT 0.007f

// How many obstacles wait to be joined to later ones. It makes a wall of triangles one feature.
enum {
    WAITING = 48,
    MOST_CORNERS = 12
};

typedef struct surveyor {
    const rw_viewer *view;
    rw_pose pose;
    rw_id id;
    float bottom, top;
    rw_feature waiting[WAITING];
    int count, oldest;
} surveyor;

static bool hits_fixed(const rw_traveller *traveller, rw_ray ray, rw_hit *hit) {
    return rw_physics_raycast(traveller->replicant->scene->physics, ray,
                              rw_filter_for(RW_LAYERS_FIXED, 0), hit);
}

bool rw_is_shut_in(const rw_traveller *traveller, rw_vec3 inside, rw_point outside) {
    rw_vec3 way = rw_sub(rw_point_at(outside, inside.z), inside), up = rw_unit_axis(2);
    rw_hit hit;
    return hits_fixed(traveller, (rw_ray){inside, up, HEADROOM - traveller->step}, &hit) ||
           hits_fixed(traveller, (rw_ray){inside, rw_normalize_or(way, up), rw_length(way)}, &hit);
}

static bool is_gentle(const rw_traveller *traveller, rw_vec3 normal) {
    return rw_length(rw_horizontal(normal)) <= traveller->gradient * normal.z;
}

// The triangle winds anticlockwise from above. Its outline lies along its longest side.
static void visit_tread(const surveyor *survey, const rw_triangle *triangle, rw_vec3 normal) {
    rw_point at[3];
    int base = 0;
    for (int i = 0; i < 3; i++) {
        at[i] = rw_point_of(triangle->corners[i]);
    }
    for (int i = 1; i < 3; i++) {
        base = rw_apart(at[i], at[(i + 1) % 3]) > rw_apart(at[base], at[(base + 1) % 3]) ? i : base;
    }
    rw_outline outline = rw_outline_of_line(at[base], at[(base + 1) % 3], 0.0f, 0.0f);
    rw_point apex = rw_point_into(outline.centre, outline.axis, at[(base + 2) % 3]);
    outline.half.y = 0.5f * apex.y;
    outline.centre = rw_point_from(outline.centre, outline.axis, (rw_point){0.0f, outline.half.y});
    rw_point incline = {-normal.x / normal.z, -normal.y / normal.z};
    float height = triangle->corners[0].z + incline.x * (outline.centre.x - at[0].x) +
                   incline.y * (outline.centre.y - at[0].y);
    rw_bounds bounds = rw_triangle_bounds(triangle);
    outline.low = bounds.low.z;
    outline.high = rw_max(bounds.high.z, 2.0f * height - bounds.low.z);
    const rw_feature tread = {outline, RW_FEATURE_TREAD,    survey->id,    height,
                              incline, .is_triangle = true, .apex = apex.x};
    survey->view->visit(survey->view->context, &tread);
    for (int i = 0; i < 3; i++) {
        rw_trace_edge(survey->view, &tread, at[i], at[(i + 1) % 3]);
    }
}

// Makes `line` cover `other` too, if one line can do so and cover no more.
static bool join(rw_outline *line, const rw_outline *other) {
    if (other->low > line->high + SAME_PLACE || other->high < line->low - SAME_PLACE) {
        return false;
    }
    const rw_outline *longer = other->half.x > line->half.x ? other : line;
    const rw_outline *shorter = longer == line ? other : line;
    rw_point centre = rw_point_into(longer->centre, longer->axis, shorter->centre);
    rw_point axis = rw_point_into((rw_point){0}, longer->axis, shorter->axis);
    float half = shorter->half.x, reach = longer->half.x;
    if (fabsf(centre.y) + half * fabsf(axis.y) > SAME_PLACE ||
        fabsf(centre.x) > reach + half + SAME_PLACE) {
        return false;
    }
    float below = longer->low - shorter->low, above = shorter->high - longer->high;
    bool is_along = fabsf(centre.x) + half <= reach + SAME_PLACE;
    bool is_as_long = is_along && half >= reach - SAME_PLACE;
    bool is_between = below <= SAME_PLACE && above <= SAME_PLACE;
    bool is_as_tall = is_between && below >= -SAME_PLACE && above >= -SAME_PLACE;
    if (!is_as_long && !is_as_tall && !(is_along && is_between)) {
        return false;
    }
    float from = rw_min(-reach, centre.x - half), to = rw_max(reach, centre.x + half);
    *line = (rw_outline){
        rw_point_from(longer->centre, longer->axis, (rw_point){0.5f * (from + to), 0.0f}),
        longer->axis,
        {0.5f * (to - from), 0.0f},
        rw_max(line->radius, other->radius),
        rw_min(line->low, other->low),
        rw_max(line->high, other->high)};
    return true;
}

static void add_obstacle(surveyor *survey, rw_feature feature) {
    const rw_viewer *view = survey->view;
    if (rw_outline_distance(&feature.outline, view->centre) > view->radius) {
        return;
    }
    for (int i = 0; i < survey->count; i++) {
        const rw_feature *other = &survey->waiting[i];
        if (other->kind == feature.kind && join(&feature.outline, &other->outline)) {
            survey->waiting[i] = survey->waiting[--survey->count];
            i = -1; // it has grown, and may now join one that it did not
        }
    }
    if (survey->count < WAITING) {
        survey->waiting[survey->count++] = feature;
        return;
    }
    survey->oldest = (survey->oldest + 1) % WAITING;
    view->visit(view->context, &survey->waiting[survey->oldest]);
    survey->waiting[survey->oldest] = feature;
}

static void add_slice(surveyor *survey, rw_feature feature, const rw_vec3 *corners, int count) {
    rw_point ends[2] = {rw_point_of(corners[0]), rw_point_of(corners[0])};
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < count * count; i++) {
        rw_point from = rw_point_of(corners[i / count]), to = rw_point_of(corners[i % count]);
        if (i / count < i % count && rw_apart(from, to) > rw_apart(ends[0], ends[1])) {
            ends[0] = from;
            ends[1] = to;
        }
    }
    rw_outline line = rw_outline_of_line(ends[0], ends[1], 0.0f, 0.0f);
    for (int i = 0; i < count; i++) {
        rw_point own = rw_point_into(line.centre, line.axis, rw_point_of(corners[i]));
        bounds = rw_bounds_with(bounds, rw_point_at(own, corners[i].z));
    }
    if (bounds.high.y - bounds.low.y < NARROW) {
        rw_point middle = {0.0f, rw_bounds_centre(bounds).y};
        feature.outline = (rw_outline){rw_point_from(line.centre, line.axis, middle),
                                       line.axis,
                                       line.half,
                                       bounds.high.y - middle.y,
                                       bounds.low.z,
                                       bounds.high.z};
        add_obstacle(survey, feature);
        return;
    }
    for (int i = 0; i < count; i++) {
        rw_vec3 from = corners[i], to = corners[(i + 1) % count];
        feature.outline =
            rw_outline_of_line(rw_point_of(from), rw_point_of(to), bounds.low.z, bounds.high.z);
        add_obstacle(survey, feature);
    }
}

// The slices lie at the same heights for every triangle, so that those of neighbours join.
static void add_slices(surveyor *survey, const rw_triangle *triangle, rw_feature feature) {
    rw_bounds bounds = rw_triangle_bounds(triangle);
    if (bounds.high.z - bounds.low.z < 0.5f * SLICE_HEIGHT) {
        add_slice(survey, feature, triangle->corners, 3);
        return;
    }
    float top = rw_min(bounds.high.z, survey->top) - 1e-5f;
    for (int slice = (int)floorf(rw_max(bounds.low.z + 1e-5f, survey->bottom) / SLICE_HEIGHT);
         (float)slice * SLICE_HEIGHT < top; slice++) {
        rw_vec3 upper[MOST_CORNERS / 2], corners[MOST_CORNERS];
        int count = rw_cut_polygon(triangle->corners, 3, rw_v3(0, 0, -1),
                                   (float)-slice * SLICE_HEIGHT, upper);
        count = rw_cut_polygon(upper, count, rw_unit_axis(2), (float)(slice + 1) * SLICE_HEIGHT,
                               corners);
        if (count > 0) {
            add_slice(survey, feature, corners, count);
        }
    }
}

// The height of the gentle ground beside a triangle's corner, on each side: the lower, and then
// the higher. It is looked for from a step above the triangle's top.
static rw_point ground_beside(const surveyor *survey, const rw_triangle *triangle, int corner,
                              rw_vec3 across) {
    const rw_traveller *traveller = survey->view->traveller;
    const rw_vec3 *at = triangle->corners;
    rw_vec3 middle = rw_scale(rw_add(rw_add(at[0], at[1]), at[2]), 1.0f / 3.0f);
    rw_vec3 point = rw_add(at[corner], rw_limit_length(rw_sub(middle, at[corner]), 0.005f));
    point.z = rw_triangle_bounds(triangle).high.z + traveller->step;
    float levels[2];
    for (int side = 0; side < 2; side++) {
        rw_ray ray = {rw_add_scaled(point, across, side == 0 ? 0.01f : -0.01f), rw_v3(0, 0, -1),
                      DEEPEST_FEATURE};
        rw_hit hit;
        bool found = hits_fixed(traveller, ray, &hit) && is_gentle(traveller, hit.normal);
        levels[side] = found ? point.z - hit.distance : -INFINITY;
    }
    return (rw_point){rw_min(levels[0], levels[1]), rw_max(levels[0], levels[1])};
}

// A riser is no obstacle: the edge of the tread above it is, if the step is too high. Nor is a
// bump or a bevel that is lower than a step.
static bool is_part_of_ground(const surveyor *survey, const rw_triangle *triangle, rw_vec3 normal) {
    const rw_vec3 *at = triangle->corners;
    rw_vec3 across = rw_normalize_or(rw_horizontal(normal), rw_unit_axis(0));
    int top = rw_furthest_point(at, 3, rw_unit_axis(2));
    int bottom = rw_furthest_point(at, 3, rw_v3(0, 0, -1));
    float step = survey->view->traveller->step + RW_STEP_TOLERANCE;
    if (normal.z < 0.5f &&
        ground_beside(survey, triangle, top, across).y > at[top].z - SAME_HEIGHT) {
        return true;
    }
    if (at[top].z - at[bottom].z > step) {
        return false;
    }
    rw_point ground = ground_beside(survey, triangle, bottom, across);
    return at[top].z - (ground.x > -INFINITY ? ground.x : ground.y) <= step;
}

static void survey_triangle(void *context, const rw_triangle *local) {
    surveyor *survey = context;
    const rw_traveller *traveller = survey->view->traveller;
    rw_triangle triangle;
    bool is_reversed = rw_rotate(survey->pose.rotation, rw_triangle_cross(local)).z < 0.0f;
    for (int i = 0; i < 3; i++) {
        triangle.corners[is_reversed ? 2 - i : i] = rw_transform(survey->pose, local->corners[i]);
    }
    rw_vec3 normal = rw_normalize_or(rw_triangle_cross(&triangle), rw_unit_axis(0));
    rw_bounds bounds = rw_triangle_bounds(&triangle);
    float highest = survey->view->level + traveller->rise;
    rw_feature feature = {.id = survey->id};
    if (bounds.low.z < highest && is_gentle(traveller, normal)) {
        visit_tread(survey, &triangle, normal);
        return;
    }
    if (bounds.high.z < highest && is_part_of_ground(survey, &triangle, normal)) {
        return;
    }
    if (bounds.low.z < highest && normal.z > 0.7f) {
        feature.kind = RW_FEATURE_SLOPE;
        feature.measure = rw_length(rw_horizontal(normal)) / normal.z;
    }
    add_slices(survey, &triangle, feature);
}

void rw_visit_mesh(const rw_viewer *view, const rw_shape *mesh, rw_id id) {
    surveyor survey = {view, mesh->pose, id, view->level - DEEPEST_FEATURE, .top = view->level};
    for (int i = 0; i < view->traveller->part_count; i++) {
        survey.top = rw_max(survey.top, view->level + view->traveller->parts[i].outline.high);
    }
    float radius = rw_min(view->radius, 1e5f), half = 0.5f * (survey.top - survey.bottom);
    rw_shape region =
        rw_box(rw_point_at(view->centre, survey.bottom + half), rw_v3(radius, radius, half));
    region.pose = rw_relative(mesh->pose, region.pose);
    rw_mesh_visit(mesh->mesh->coarse, rw_shape_bounds(&region), survey_triangle, &survey);
    for (int i = 0; i < survey.count; i++) {
        view->visit(view->context, &survey.waiting[i]);
    }
}
