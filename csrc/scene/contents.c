#include "scene/contents.h"

#include "scene/joints.h"

// The cosine of the tilt at which a container pours.
#define POURING 0.5f

// A body rests on what it is this near to. A scene may leave a sleeping one hovering a little.
#define RESTING_GAP 0.003f
#define SLEEPING_GAP 0.03f

// Relative to the container, in metres a second.
#define RESTING_SPEED 0.08f

// Piles are followed this far beyond the container, and this many bodies high.
#define PILE_REACH 0.3f
#define PILE_LAYERS 8

static bool is_among(const rw_contents *contents, rw_id id) {
    for (int i = 0; i < contents->count; i++) {
        if (contents->items[i]->id == id) {
            return true;
        }
    }
    return false;
}

static bool touches(const rw_body *body, const rw_body *other) {
    float limit = rw_collider_asleep(body->collider) ? SLEEPING_GAP : RESTING_GAP;
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(body->collider, &count);
    rw_gap gap;
    for (int i = 0; i < count; i++) {
        if (rw_collider_gap(other->collider, &shapes[i], limit, &gap)) {
            return true;
        }
    }
    return false;
}

// Its weight must be over the container or its contents: what only leans on them is left behind.
static bool rests_in(const rw_scene *scene, const rw_body *body, const rw_body *container,
                     const rw_contents *contents) {
    rw_vec3 centre = rw_collider_centre_of_mass(body->collider);
    rw_vec3 offset = rw_sub(centre, rw_collider_centre_of_mass(container->collider));
    if (rw_distance(rw_collider_velocity(body->collider).linear,
                    rw_twist_at(rw_collider_velocity(container->collider), offset)) >
        RESTING_SPEED) {
        return false;
    }
    rw_filter filter = rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_LIMB, 0);
    filter.id = body->id;
    rw_ray down = {centre, rw_v3(0, 0, -1), 2.0f * (container->radius + body->radius)};
    rw_hit hit;
    if (!rw_physics_raycast(scene->physics, down, filter, &hit) ||
        (hit.other.id != container->id && !is_among(contents, hit.other.id))) {
        return false;
    }
    bool supported = touches(body, container);
    for (int i = 0; i < contents->count && !supported; i++) {
        supported = touches(body, contents->items[i]);
    }
    return supported;
}

static bool pours(const rw_body *container) {
    return rw_quat_axes(rw_collider_pose(container->collider).rotation).z.z < POURING;
}

void rw_find_contents(const rw_scene *scene, const rw_body *container, rw_contents *contents) {
    contents->count = 0;
    if (pours(container)) {
        return;
    }
    if (container->container == NULL) {
        for (rw_body *body = container->next_carried; body != NULL; body = body->next_carried) {
            contents->items[contents->count++] = body;
        }
    }
    rw_shape around =
        rw_sphere(rw_collider_pose(container->collider).position, container->radius + PILE_REACH);
    rw_filter filter = rw_filter_for(RW_LAYER_DYNAMIC, 0);
    filter.id = container->id;
    rw_id near[RW_MAX_CONTENTS];
    int near_count =
        rw_physics_ids_near(scene->physics, &around, 0.0f, filter, near, RW_MAX_CONTENTS);
    for (int layer = 0, known = -1; layer < PILE_LAYERS && known < contents->count; layer++) {
        known = contents->count;
        for (int i = 0; i < near_count && contents->count < RW_MAX_CONTENTS; i++) {
            rw_body *body = rw_scene_find(scene, near[i]);
            if (rw_joint_of(body) == NULL && !is_among(contents, body->id) &&
                rests_in(scene, body, container, contents)) {
                contents->items[contents->count++] = body;
            }
        }
    }
}

float rw_laden_mass(const rw_scene *scene, const rw_body *container) {
    rw_contents contents;
    rw_find_contents(scene, container, &contents);
    float mass = container->mass;
    for (int i = 0; i < contents.count; i++) {
        mass += contents.items[i]->mass;
    }
    return mass;
}

// Takes it out of its container's list, if it is in one.
static void set_free(rw_body *body) {
    if (body->container != NULL) {
        rw_body **link = &body->container->next_carried;
        while (*link != body) {
            link = &(*link)->next_carried;
        }
        *link = body->next_carried;
    }
    body->container = body->next_carried = NULL;
    body->holder = 0;
    rw_collider_set_holder(body->collider, 0);
}

static void unpack(rw_body *container) {
    while (container->next_carried != NULL) {
        set_free(container->next_carried);
    }
}

void rw_put_in_list(rw_body *body, rw_body *container, rw_pose packed) {
    body->container = container;
    body->packed = packed;
    body->next_carried = container->next_carried;
    container->next_carried = body;
    body->holder = container->holder;
}

void rw_pack_contents(const rw_scene *scene, rw_body *container) {
    if (pours(container)) {
        unpack(container);
        return;
    }
    rw_contents contents;
    rw_find_contents(scene, container, &contents);
    for (int i = 0; i < contents.count; i++) {
        rw_body *body = contents.items[i];
        if (body->container == NULL) {
            rw_put_in_list(body, container,
                           rw_relative(rw_collider_pose(container->collider),
                                       rw_collider_pose(body->collider)));
            rw_collider_set_holder(body->collider, body->holder);
        }
    }
}

void rw_let_go(rw_body *body) {
    if (body->container == NULL) {
        unpack(body);
    }
    set_free(body);
}
