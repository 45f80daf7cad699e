#include "actions/spots.h"

// A load is let go this far above what it will rest on, and kept this far from an edge.
#define DROP_HEIGHT 0.004f
#define EDGE_MARGIN 0.02f

// Between the spots tried, and how far from the shoulder they are looked for.
#define SPACING 0.05f
#define FURTHEST 1.3f

// The cosine of the steepest slope that a load is put on.
#define LEVEL 0.97f

// In metres further from the hand: the cost of a spot where the load might overhang, and of one
// where the box round it would not fit.
#define OVERHANG_COST 0.3f
#define CROWDED_COST 1.0f

#define MOST_LAYERS 32
#define THICKEST_TOP 1.2f

#define SHALLOWEST 0.005f
#define DEEPEST_REACH_IN 0.25f
#define ABOVE_RIM 0.01f

static const rw_vec3 down = {0.0f, 0.0f, -1.0f};

static void add_spot(rw_spots *spots, rw_vec3 point, float above) {
    spots->items[spots->count++] = rw_v3(point.x, point.y, point.z + above);
}

rw_id rw_find_spot_under(const rw_replicant *replicant, rw_vec3 point, rw_spots *spots) {
    // A point that is meant to be on a surface may be a little inside it.
    rw_ray ray = {rw_v3(point.x, point.y, point.z + 0.05f), down, 10.0f};
    rw_hit hit;
    spots->count = 0;
    if (!rw_physics_raycast(replicant->scene->physics, ray,
                            rw_filter_for(RW_LAYERS_BODIES, replicant->id), &hit)) {
        return 0;
    }
    // On a slope, the load's uphill edge comes down first.
    int count = hit.normal.z < 0.9999f ? 4 : 1;
    for (int i = 0; i < count; i++) {
        add_spot(spots, rw_add_scaled(ray.origin, down, hit.distance),
                 DROP_HEIGHT + 0.01f * (float)i);
    }
    return hit.other.id;
}

typedef struct survey {
    const rw_replicant *replicant;
    rw_vec3 half;      // of the load
    rw_vec3 preferred; // in the world
    rw_spots *spots;
    float costs[RW_MAX_SPOTS];
} survey;

static survey begin_survey(const rw_replicant *replicant, int side, rw_spots *spots) {
    rw_bounds load = rw_load_bounds(replicant, side, rw_wrist(replicant, side).rotation);
    rw_vec3 shoulder = rw_ik_arm_root(&replicant->physique.rig, side, &replicant->posture);
    rw_vec3 ahead = rw_add_scaled(shoulder, rw_v3(0.45f, 0, -0.35f), replicant->physique.sizes.arm);
    spots->count = 0;
    return (survey){replicant,
                    rw_scale(rw_sub(load.high, load.low), 0.5f),
                    rw_transform(replicant->base, ahead),
                    spots,
                    {0}};
}

// Keeps the cheapest, in order.
static void offer(survey *found, rw_vec3 point, float cost) {
    rw_spots *spots = found->spots;
    if (spots->count == RW_MAX_SPOTS && cost >= found->costs[RW_MAX_SPOTS - 1]) {
        return;
    }
    rw_vec3 half = {found->half.x + EDGE_MARGIN, found->half.y + EDGE_MARGIN, found->half.z};
    rw_shape load = rw_box(rw_v3(point.x, point.y, point.z + DROP_HEIGHT + half.z), half);
    rw_gap gap;
    if (rw_collider_gap(found->replicant->hull, &load, EDGE_MARGIN, &gap)) {
        return;
    }
    bool crowded = rw_physics_is_near(found->replicant->scene->physics, &load, 0.0f,
                                      rw_filter_for(RW_LAYERS_BODIES, found->replicant->id));
    cost += crowded ? CROWDED_COST : 0.0f;
    if (spots->count == RW_MAX_SPOTS && cost >= found->costs[RW_MAX_SPOTS - 1]) {
        return;
    }
    spots->count += spots->count < RW_MAX_SPOTS;
    int place = spots->count - 1;
    for (; place > 0 && found->costs[place - 1] > cost; place--) {
        found->costs[place] = found->costs[place - 1];
        spots->items[place] = spots->items[place - 1];
    }
    found->costs[place] = cost;
    spots->items[place] = rw_v3(point.x, point.y, point.z + DROP_HEIGHT);
}

// Lowers `point` on to the shape's top. Returns false if it misses, or the top slopes.
static bool lower_onto(const rw_shape *shape, rw_vec3 *point) {
    float distance = 0.0f;
    rw_vec3 normal;
    if (!rw_shape_raycast(shape, (rw_ray){*point, down, INFINITY}, &distance, &normal)) {
        return false;
    }
    point->z -= distance;
    return normal.z > LEVEL;
}

// A ray that passes a mesh's edge goes on to some other part of it, so its height must match.
static bool bears_corners(const rw_shape *shape, rw_vec3 above, float height, float radius) {
    float slack = shape->kind == RW_SHAPE_MESH ? 0.005f + 0.1f * radius : INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        rw_vec3 point = {above.x + (corner < 2 ? radius : -radius),
                         above.y + (corner % 2 == 0 ? radius : -radius), above.z};
        if (!lower_onto(shape, &point) || fabsf(point.z - height) > slack) {
            return false;
        }
    }
    return true;
}

static void survey_below(survey *found, const rw_shape *shape, rw_vec3 above, bool is_middle) {
    float radius = rw_max(found->half.x, found->half.y);
    rw_vec3 point = above;
    if (!lower_onto(shape, &point)) {
        return;
    }
    float cost = rw_distance(point, found->preferred);
    if (bears_corners(shape, above, point.z, radius + EDGE_MARGIN)) {
        offer(found, point, cost);
    } else if (bears_corners(shape, above, point.z,
                             is_middle ? 0.3f * radius : 0.4f * radius + EDGE_MARGIN)) {
        offer(found, point, cost + OVERHANG_COST);
    }
}

// One mesh may be a set of shelves, or a whole room. Any level surface of it that has room for the
// load above it will do, as near to the hand's height as may be.
static void survey_layers(survey *found, const rw_shape *mesh, rw_vec3 above, bool is_middle) {
    float ceiling = INFINITY, distance = 0.0f;
    rw_vec3 normal;
    bool is_inside = false;
    for (int layer = 0; layer < MOST_LAYERS &&
                        rw_shape_raycast(mesh, (rw_ray){above, down, INFINITY}, &distance, &normal);
         layer++) {
        float height = above.z - distance, room = ceiling - height;
        // What follows a top is the underside of the same thing, unless that top was a ceiling.
        is_inside = !is_inside && room < THICKEST_TOP;
        if (!is_inside && room > 2.0f * found->half.z + EDGE_MARGIN) {
            survey_below(found, mesh, rw_v3(above.x, above.y, height + 0.01f), is_middle);
        }
        ceiling = height;
        above.z = height - 0.001f;
    }
}

// The grid has a line through the shape's middle, which is the one spot on a small thing.
static void survey_top(survey *found, const rw_shape *shape) {
    rw_bounds bounds = rw_shape_bounds(shape);
    rw_vec3 middle = rw_bounds_centre(bounds), around = {FURTHEST, FURTHEST, 0.0f};
    rw_vec3 low = rw_sub(rw_max_each(bounds.low, rw_sub(found->preferred, around)), middle);
    rw_vec3 high = rw_sub(rw_min_each(bounds.high, rw_add(found->preferred, around)), middle);
    for (int row = (int)ceilf(low.x / SPACING); (float)row * SPACING <= high.x; row++) {
        for (int column = (int)ceilf(low.y / SPACING); (float)column * SPACING <= high.y;
             column++) {
            rw_vec3 above = {middle.x + (float)row * SPACING, middle.y + (float)column * SPACING,
                             bounds.high.z + 0.01f};
            (shape->kind == RW_SHAPE_MESH ? survey_layers : survey_below)(found, shape, above,
                                                                          row == 0 && column == 0);
        }
    }
}

void rw_find_spots_on(const rw_replicant *replicant, int side, const rw_body *support,
                      rw_spots *spots) {
    survey found = begin_survey(replicant, side, spots);
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(support->collider, &count);
    for (int i = 0; i < count; i++) {
        survey_top(&found, &shapes[i]);
    }
}

static bool sound(const rw_replicant *replicant, int side, rw_vec3 opening, rw_hit *hit) {
    rw_ray ray = {rw_v3(opening.x, opening.y, opening.z + ABOVE_RIM), down, DEEPEST_REACH_IN};
    rw_filter filter = rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_LIMB, 0);
    filter.id = replicant->grips[side].load->id;
    return rw_physics_raycast(replicant->scene->physics, ray, filter, hit);
}

// If something lies under the first choice, a load goes beside that rather than on top of it.
static rw_vec3 over_emptiest(const survey *found, int side, const rw_body *container,
                             rw_vec3 first) {
    rw_hit hit = {.distance = ABOVE_RIM};
    if (!sound(found->replicant, side, first, &hit) || hit.other.id == container->id) {
        return first;
    }
    rw_bounds own = rw_body_bounds(container, rw_pose_at((rw_vec3){0}));
    float size = rw_max(found->half.x, found->half.y) + EDGE_MARGIN, deepest = hit.distance;
    rw_vec3 middle = rw_bounds_centre(own), best = first;
    rw_vec3 room =
        rw_max_each(rw_sub(rw_sub(own.high, middle), rw_v3(size, size, 0)), (rw_vec3){0});
    for (int i = 0; i < 9; i++) {
        int row = i / 3 - 1, column = i % 3 - 1;
        rw_vec3 point = rw_add(middle, rw_v3(room.x * (float)row, room.y * (float)column, 0));
        point = rw_transform(rw_collider_pose(container->collider), point);
        point.z = first.z;
        if (sound(found->replicant, side, point, &hit) && hit.distance > deepest + SHALLOWEST) {
            deepest = hit.distance;
            best = point;
        }
    }
    return best;
}

void rw_find_spots_in(const rw_replicant *replicant, int side, const rw_body *container,
                      rw_spots *spots) {
    survey found = begin_survey(replicant, side, spots);
    rw_bounds bounds = rw_body_bounds_now(container);
    rw_vec3 middle = rw_bounds_centre(bounds);
    // In a wide container, the load need not go as far as the middle.
    float slack = 0.3f * rw_min(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y) -
                  rw_max(found.half.x, found.half.y) - EDGE_MARGIN;
    rw_vec3 opening = rw_add(
        middle, rw_limit_length(rw_horizontal(rw_sub(found.preferred, middle)), rw_max(slack, 0)));
    opening.z = bounds.high.z;
    rw_hit hit;
    opening = over_emptiest(&found, side, container, opening);
    bool has_floor = sound(replicant, side, opening, &hit);
    if (has_floor && hit.other.id == container->id && hit.distance < ABOVE_RIM + SHALLOWEST) {
        return;
    }
    // A route does not see what the replicant holds itself, so the hand stays out of that.
    if (has_floor && container->holder != replicant->id) {
        add_spot(spots, rw_add_scaled(opening, down, hit.distance - ABOVE_RIM), 3.0f * DROP_HEIGHT);
    }
    add_spot(spots, opening, 0.015f);
    add_spot(spots, opening, 0.08f);
}
