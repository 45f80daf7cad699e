#include "replicant/touch.h"

#include "replicant/ground.h"
#include "replicant/stops.h"

#define EASED_OUT 0.0012f

typedef struct feeler {
    rw_replicant *replicant;
    rw_twist drive; // the velocity that the base was told, in the world
    int part;       // whose load is being felt with
} feeler;

static rw_twist told_velocity(const rw_replicant *replicant) {
    const rw_control *control = &replicant->command;
    if (control->base_mode != RW_BASE_VELOCITY) {
        return replicant->velocity;
    }
    rw_vec3 linear = rw_v3(control->velocity.forward, control->velocity.left, 0.0f);
    return (rw_twist){rw_rotate(replicant->base.rotation, linear), {0, 0, control->velocity.turn}};
}

// A blocked part does not move, so this goes by what was asked of it.
static float pressing(const feeler *feel, int part, const rw_gap *gap) {
    const rw_replicant *replicant = feel->replicant;
    rw_vec3 drive = rw_twist_at(feel->drive, rw_sub(gap->point, replicant->base.position));
    int side = rw_part_arm(part);
    if (side >= 0 || part <= RW_PART_HIPS) {
        int limb = side >= 0              ? rw_hand_limb(side)
                   : part == RW_PART_HIPS ? RW_LIMB_HIPS
                                          : RW_LIMB_HEAD;
        rw_vec3 wanted =
            rw_rotate(replicant->base.rotation, replicant->poise.effectors[limb].wanted);
        // A limb that has been eased out of something wants to go back by that much, and is not
        // pressing.
        wanted = rw_add_scaled(wanted, gap->normal,
                               rw_clamp(-rw_dot(wanted, gap->normal), 0.0f, EASED_OUT));
        drive = rw_add_scaled(drive, wanted, 1.0f / replicant->scene->dt);
    }
    float speed = rw_length(drive);
    return speed > 0.01f ? -rw_dot(drive, gap->normal) / speed : 0.0f;
}

static void add_touch(const feeler *feel, int part, rw_id id, const rw_gap *gap, bool resists) {
    rw_touches *touches = &feel->replicant->touches;
    rw_touch touch = {(rw_part)part, id, gap->distance, pressing(feel, part, gap), resists};
    for (int i = 0; i < touches->count; i++) {
        rw_touch *known = &touches->items[i];
        if (known->part == touch.part && known->id == id) {
            known->distance = rw_min(known->distance, touch.distance);
            known->pressing = rw_max(known->pressing, touch.pressing);
            return;
        }
    }
    if (touches->count < RW_MAX_TOUCHES) {
        touches->items[touches->count++] = touch;
    }
}

static bool is_underfoot(const rw_replicant *replicant, int shape, const rw_contact *contact) {
    float level = replicant->base.position.z;
    if (rw_has_wheels(replicant)) {
        // On a ramp, each wheel stands at its own height.
        return shape >= RW_PERSON_PART_COUNT &&
               rw_is_ground(replicant, contact, rw_shape_bounds(&replicant->shapes[shape]).low.z);
    }
    // A foot on one stair may brush the next.
    const float *feet = replicant->gait.foot_heights;
    return rw_part_is_below_knee(shape) &&
           rw_is_ground(replicant, contact, level + rw_max(rw_max(feet[0], feet[1]), 0.0f));
}

static void feel_with_part(void *context, const rw_contact *contact) {
    const feeler *feel = context;
    const rw_replicant *replicant = feel->replicant;
    int part = (int)replicant->physique.shape_parts[contact->index];
    bool is_arm = rw_part_arm(part) >= 0;
    // A walker meets other replicants with its hull, so that both feel the meeting.
    bool stray_leg = contact->other.layer == RW_LAYER_BASE && !rw_has_wheels(replicant) && !is_arm;
    if (stray_leg || is_underfoot(replicant, contact->index, contact)) {
        return;
    }
    unsigned layers = is_arm ? rw_limb_layers(replicant) : rw_hull_layers(replicant);
    add_touch(feel, part, contact->other.id, &contact->gap, (contact->other.layer & layers) != 0);
}

static int nearest_part(const rw_replicant *replicant, const rw_shape *other) {
    int nearest = 0;
    float least = INFINITY;
    for (int shape = 0; shape < replicant->physique.shape_count; shape++) {
        rw_gap gap;
        if (rw_shape_gap(&replicant->shapes[shape], other, rw_min(least, 1.0f), &gap) &&
            gap.distance < least) {
            least = gap.distance;
            nearest = shape;
        }
    }
    return (int)replicant->physique.shape_parts[nearest];
}

static void feel_with_hull(void *context, const rw_contact *contact) {
    const feeler *feel = context;
    int part = nearest_part(feel->replicant, contact->other.shape);
    add_touch(feel, part, contact->other.id, &contact->gap, contact->other.layer != RW_LAYER_LIMB);
}

static void feel_with_load(void *context, const rw_contact *contact) {
    const feeler *feel = context;
    bool resists = (contact->other.layer & rw_limb_layers(feel->replicant)) != 0;
    add_touch(feel, feel->part, contact->other.id, &contact->gap, resists);
}

// What a load touches is felt by its hand. The rest of the body feels the load itself.
static void feel_load(feeler *feel, int side) {
    const rw_replicant *replicant = feel->replicant;
    const rw_body *load = replicant->grips[side].load;
    feel->part = rw_part_of(side, RW_HAND);
    rw_load_contacts(replicant, side, rw_replicant_part_pose(replicant, feel->part),
                     RW_TOUCH_DISTANCE, RW_LAYERS_ALL, feel_with_load, feel);
    rw_vec3 centre = rw_collider_pose(load->collider).position;
    for (int i = 0; i < replicant->physique.shape_count; i++) {
        const rw_shape *shape = &replicant->shapes[i];
        int part = (int)replicant->physique.shape_parts[i];
        bool holds_it = part == feel->part || part == rw_part_of(side, RW_LOWER_ARM);
        bool near = rw_distance(centre, shape->pose.position) <
                    load->radius + rw_length(shape->half) + RW_TOUCH_DISTANCE;
        rw_gap gap;
        if (near && !holds_it && rw_collider_gap(load->collider, shape, RW_TOUCH_DISTANCE, &gap)) {
            gap.normal = rw_negate(gap.normal); // it is the load that is driven into the part
            add_touch(feel, part, load->id, &gap, false);
        }
    }
}

static void find_touches(rw_replicant *replicant) {
    feeler feel = {replicant, told_velocity(replicant), 0};
    replicant->touches.count = 0;
    rw_filter filter = rw_filter_for(RW_LAYERS_ALL, replicant->id);
    filter.ground_height = replicant->base.position.z + replicant->physique.step_height;
    rw_physics_contacts(replicant->scene->physics, replicant->shapes,
                        replicant->physique.shape_count, RW_TOUCH_DISTANCE, filter, feel_with_part,
                        &feel);
    if (!rw_has_wheels(replicant)) { // a chair's parts cover its hull
        rw_hull_contacts(replicant, replicant->base, RW_TOUCH_DISTANCE,
                         rw_hull_layers(replicant) | RW_LAYER_LIMB, feel_with_hull, &feel);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (replicant->grips[side].load != NULL) {
            feel_load(&feel, side);
        }
    }
}

const rw_touches *rw_replicant_touches(rw_replicant *replicant) {
    if (replicant->touches_are_stale) {
        find_touches(replicant);
        replicant->touches_are_stale = false;
    }
    return &replicant->touches;
}
