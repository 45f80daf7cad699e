#include "scene/relations.h"

#include "scene/joints.h"

// A scene may leave what is not moving this far above its surface. What moves must touch it.
#define HOVERING_GAP 0.07f
#define RESTING_GAP 0.005f

// Gaps that differ by less than this are alike, and the support nearer to the middle wins.
#define SAME_GAP 0.002f

// The cosine of the steepest slope that counts as underneath.
#define UNDERNEATH 0.5f

#define NARROWEST_ROOM 1.5f

typedef struct search {
    const rw_scene *scene;
    rw_vec3 middle;
    bool is_fixed; // so nothing loose is what holds it up
    rw_id id;
    float gap, offset;
} search;

// How far to the side of a body's box a point is.
static float offset_from(const rw_body *body, rw_vec3 point) {
    rw_bounds bounds = rw_body_bounds_now(body);
    rw_vec3 nearest = rw_max_each(bounds.low, rw_min_each(bounds.high, point));
    return rw_hypot(nearest.x - point.x, nearest.y - point.y);
}

static void consider(void *context, const rw_contact *contact) {
    search *best = context;
    const rw_body *other = rw_scene_find(best->scene, contact->other.id);
    if (other == NULL || contact->gap.normal.z < UNDERNEATH ||
        (best->is_fixed && other->motion == RW_MOTION_DYNAMIC)) {
        return;
    }
    float gap = rw_max(contact->gap.distance, 0.0f);
    if (other->id == best->id) {
        best->gap = rw_min(best->gap, gap);
    } else if (gap < best->gap + SAME_GAP) {
        float offset = offset_from(other, best->middle);
        if (gap < best->gap - SAME_GAP || offset < best->offset) {
            best->id = other->id;
            best->gap = gap;
            best->offset = offset;
        }
    }
}

rw_id rw_find_support(const rw_scene *scene, const rw_body *body) {
    if (body->motion == RW_MOTION_STATIC || rw_is_in_hand(body) || rw_joint_of(body) != NULL) {
        return 0;
    }
    rw_bounds bounds = rw_body_bounds_now(body);
    bool is_fixed = body->motion == RW_MOTION_KINEMATIC;
    search best = {scene, rw_bounds_centre(bounds), is_fixed, 0, INFINITY, INFINITY};
    rw_shape whole = rw_box_filling(bounds);
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
    bool is_still = is_fixed || rw_collider_asleep(body->collider);
    rw_filter filter = rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_LIMB, 0);
    filter.id = body->id;
    // What only shows, such as a rug, lies on whatever is under its box.
    rw_physics_contacts(scene->physics, count > 0 ? shapes : &whole, count > 0 ? count : 1,
                        is_still ? HOVERING_GAP : RESTING_GAP, filter, consider, &best);
    return best.id;
}

static bool meets(const rw_body *body, rw_ray ray) {
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
    for (int i = 0; i < count; i++) {
        float distance = 0.0f;
        rw_vec3 normal;
        if (rw_shape_raycast(&shapes[i], ray, &distance, &normal)) {
            return true;
        }
    }
    return false;
}

// A whole room may be one mesh, which is no container.
static bool is_building(const rw_body *body) {
    const rw_shape *shape = body->shapes;
    return body->motion == RW_MOTION_STATIC && shape->kind == RW_SHAPE_MESH &&
           rw_min(shape->half.x, shape->half.y) > NARROWEST_ROOM / 2.0f;
}

static bool surrounds(const rw_body *body, rw_vec3 point) {
    rw_pose pose = rw_collider_pose(body->collider);
    if (rw_distance(pose.position, point) > body->radius || is_building(body)) {
        return false;
    }
    rw_axes axes = rw_quat_axes(pose.rotation);
    const rw_vec3 sides[] = {axes.x, rw_negate(axes.x), axes.y, rw_negate(axes.y),
                             axes.z, rw_negate(axes.z)};
    int open = 0;
    for (int i = 0; i < 6 && open < 2; i++) {
        open += !meets(body, (rw_ray){point, sides[i], 2.0f * body->radius});
    }
    return open < 2;
}

static float volume_of(rw_bounds bounds) {
    rw_vec3 size = rw_sub(bounds.high, bounds.low);
    return size.x * size.y * size.z;
}

rw_id rw_find_enclosure(const rw_scene *scene, const rw_body *body) {
    if (body->motion == RW_MOTION_STATIC) {
        return 0;
    }
    rw_bounds bounds = rw_body_bounds_now(body);
    // A third of the way up, so that a bottle is in the box that it stands out of.
    rw_vec3 point = rw_bounds_centre(bounds);
    point.z = bounds.low.z + (bounds.high.z - bounds.low.z) / 3.0f;
    rw_id found = 0;
    float least = INFINITY;
    for (int i = 0; i < scene->body_count; i++) {
        const rw_body *other = scene->bodies[i];
        if (other != body && surrounds(other, point)) {
            float volume = volume_of(rw_body_bounds_now(other));
            found = volume < least ? other->id : found;
            least = rw_min(volume, least);
        }
    }
    return found;
}
