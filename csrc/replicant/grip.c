#include "replicant/grip.h"

#include "replicant/stops.h"

static rw_shape palm_of(const rw_replicant *replicant, int side) {
    return rw_sphere(replicant->shapes[rw_part_of(side, RW_HAND)].pose.position, 0.0f);
}

static bool is_walled_off(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to) {
    // Stopping short leaves out the table that the point lies on.
    rw_ray ray = {from, rw_normalize_or(rw_sub(to, from), rw_unit_axis(0)),
                  rw_distance(from, to) - 0.005f};
    rw_filter filter = rw_filter_for(rw_limb_layers(replicant) & RW_LAYERS_FIXED, 0);
    rw_hit hit;
    return ray.length > 0.0f && rw_physics_raycast(replicant->scene->physics, ray, filter, &hit);
}

rw_grasp_verdict rw_grasp_verdict_on(const rw_replicant *replicant, int side, const rw_body *body,
                                     float *distance) {
    if (body->motion != RW_MOTION_DYNAMIC) {
        return RW_GRASP_IMMOVABLE;
    }
    if (body->holder != 0) {
        return RW_GRASP_TAKEN;
    }
    rw_shape palm = palm_of(replicant, side);
    rw_gap gap = {.distance = INFINITY};
    rw_collider_gap(body->collider, &palm, INFINITY, &gap);
    *distance = gap.distance;
    if (gap.distance > RW_GRASP_DISTANCE) {
        return RW_GRASP_TOO_FAR;
    }
    return is_walled_off(replicant, palm.pose.position, gap.point) ? RW_GRASP_WALLED_OFF
                                                                   : RW_GRASP_POSSIBLE;
}

#define MAX_CANDIDATES 32

typedef struct candidates {
    rw_id ids[MAX_CANDIDATES];
    int count;
} candidates;

static void add_candidate(void *context, const rw_contact *contact) {
    candidates *list = context;
    bool repeat = list->count > 0 && list->ids[list->count - 1] == contact->other.id;
    if (!repeat && list->count < MAX_CANDIDATES) {
        list->ids[list->count++] = contact->other.id;
    }
}

// The nearest body that the hand can take: the one named, or with 0 any.
static rw_body *choose(const rw_replicant *replicant, int side, rw_id named) {
    candidates list = {{named}, named != 0};
    if (named == 0) {
        rw_shape palm = palm_of(replicant, side);
        rw_physics_contacts(replicant->scene->physics, &palm, 1, RW_GRASP_DISTANCE,
                            rw_filter_for(RW_LAYER_DYNAMIC, 0), add_candidate, &list);
    }
    rw_body *nearest = NULL;
    float least = INFINITY, distance = INFINITY;
    for (int i = 0; i < list.count; i++) {
        rw_body *body = rw_scene_find(replicant->scene, list.ids[i]);
        if (body != NULL &&
            rw_grasp_verdict_on(replicant, side, body, &distance) == RW_GRASP_POSSIBLE &&
            distance < least) {
            nearest = body;
            least = distance;
        }
    }
    return nearest;
}

static void hold_at(rw_grip *grip, rw_pose offset) {
    grip->offset = offset;
    grip->reach = rw_length(offset.position) + grip->load->radius;
}

static void take(rw_replicant *replicant, int side, rw_body *body) {
    rw_pose wrist = rw_replicant_part_pose(replicant, rw_part_of(side, RW_HAND));
    replicant->grips[side].load = body;
    hold_at(&replicant->grips[side], rw_relative(wrist, rw_collider_pose(body->collider)));
    replicant->effectors[rw_hand_limb(side)].tucked = false;
    body->holder = replicant->id;
    rw_collider_set_holder(body->collider, replicant->id);
}

void rw_grip_release(rw_replicant *replicant, int side) {
    rw_body *body = replicant->grips[side].load;
    if (body != NULL) {
        body->holder = 0;
        rw_collider_set_holder(body->collider, 0);
        replicant->grips[side].load = NULL;
    }
}

// The load goes to its place in the hand a little each step, and waits rather than enter a wall.
static void shift_load(rw_replicant *replicant, int side, rw_pose goal) {
    const float most = 0.005f;
    rw_grip *grip = &replicant->grips[side];
    rw_pose from = grip->offset;
    goal.position = rw_limit_length(goal.position, grip->load->radius + 2.0f * RW_GRASP_DISTANCE);
    rw_vec3 shift = rw_limit_length(rw_sub(goal.position, from.position), most);
    int limb = rw_hand_limb(side);
    rw_overlap before = rw_limb_overlap(replicant, limb, replicant->effectors[limb].pose);
    hold_at(grip, rw_make_pose(rw_add(from.position, shift),
                               rw_quat_approach(from.rotation, rw_quat_normalize(goal.rotation),
                                                most / grip->load->radius)));
    if (rw_deepens(before, rw_limb_overlap(replicant, limb, replicant->effectors[limb].pose),
                   0.0f)) {
        hold_at(grip, from);
    }
}

static void update_grip(rw_replicant *replicant, const rw_control *control, int side) {
    rw_grip *grip = &replicant->grips[side];
    bool closed = control->grip_closed[side] != 0;
    rw_id named = control->grip_body[side];
    rw_body *load = grip->load;
    if (load != NULL && (!closed || (named != 0 && named != load->id))) {
        rw_grip_release(replicant, side);
        if (control->release_given[side] != 0) {
            rw_vec3 velocity = rw_rotate(replicant->base.rotation, control->release_velocity[side]);
            rw_collider_set_velocity(load->collider, (rw_twist){.linear = velocity});
        }
    }
    // A fist that is already closed does not gather up whatever it passes.
    if (closed && grip->load == NULL && (named != 0 || !grip->was_closed)) {
        rw_body *body = choose(replicant, side, named);
        if (body != NULL) {
            take(replicant, side, body);
        }
    }
    if (grip->load != NULL && rw_rotation_is_given(control->grip_pose[side].rotation)) {
        shift_load(replicant, side, control->grip_pose[side]);
    }
    grip->was_closed = closed;
}

void rw_grips_update(rw_replicant *replicant, const rw_control *control) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        update_grip(replicant, control, side);
    }
}
