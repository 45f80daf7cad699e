#include "replicant/stops.h"

#include "replicant/arms.h"
#include "scene/contents.h"

// Movers halt this far short, so that rounding never leaves them inside.
#define SKIN 0.001f

// The physics moves a free body out of the way within the step. One that is still overlapped by
// this much afterwards is pinned.
#define PINNED_DEPTH 0.002f

// How fast a mover may run into a dynamic body, and be eased out of a wall, in metres a second.
#define PUSHING_SPEED 2.0f

// Loads may have many shapes. They are placed this many at a time.
#define LOAD_BATCH 16

unsigned rw_limb_layers(const rw_replicant *replicant) {
    unsigned layers = RW_LAYER_STATIC | RW_LAYER_DYNAMIC | RW_LAYER_BASE;
    return replicant->physique.def.solid ? layers | RW_LAYER_KINEMATIC : layers;
}

unsigned rw_hull_layers(const rw_replicant *replicant) {
    unsigned layers = rw_limb_layers(replicant);
    return rw_has_wheels(replicant) ? layers | RW_LAYER_KINEMATIC : layers;
}

void rw_hull_contacts(const rw_replicant *replicant, rw_pose base, float margin, unsigned layers,
                      rw_contact_visitor *visit, void *context) {
    const rw_physique *physique = &replicant->physique;
    rw_physics *physics = replicant->scene->physics;
    rw_shape shapes[RW_MAX_HULL_SHAPES];
    rw_place_shapes(&base, physique->hull, physique->hull_count, shapes);
    int skirt = physique->skirt_count;
    rw_filter filter = rw_filter_for(layers & ~(unsigned)RW_LAYERS_FIXED, replicant->id);
    rw_physics_contacts(physics, shapes, skirt, margin, filter, visit, context);
    filter.layers = layers;
    filter.ground_height = base.position.z + physique->step_height;
    rw_physics_contacts(physics, shapes + skirt, physique->hull_count - skirt, margin, filter,
                        visit, context);
}

void rw_load_contacts(const rw_replicant *replicant, int side, rw_pose wrist, float margin,
                      unsigned layers, rw_contact_visitor *visit, void *context) {
    const rw_grip *grip = &replicant->grips[side];
    rw_shape shapes[LOAD_BATCH];
    int count = 0;
    for (const rw_body *body = grip->load; body != NULL; body = body->next_carried) {
        rw_pose pose = rw_carried_pose(body, rw_compose(wrist, grip->offset));
        for (int i = 0; i < body->piece_count; i++) {
            if ((body->pieces[i].flags & RW_PIECE_SOLID) != 0) {
                shapes[count++] = rw_shape_placed(pose, body->shapes[i]);
            }
            if (count == LOAD_BATCH || (i + 1 == body->piece_count && body->next_carried == NULL)) {
                rw_physics_contacts(replicant->scene->physics, shapes, count, margin,
                                    rw_filter_for(layers, replicant->id), visit, context);
                count = 0;
            }
        }
    }
}

typedef struct gathering {
    rw_stops *stops;
    float push;   // one step at PUSHING_SPEED
    float margin; // how far away a stop can still matter
    bool turning; // whether the move may turn the shapes about the vertical
} gathering;

static gathering gather_into(const rw_replicant *replicant, rw_stops *stops, float distance,
                             bool turning) {
    // Doubled, because another replicant leaves only half of the gap.
    return (gathering){stops, PUSHING_SPEED * replicant->scene->dt, 2.0f * (distance + SKIN),
                       turning};
}

static float room_before(rw_layer layer, float distance, float push) {
    float clear = rw_max(distance - SKIN, 0.0f);
    switch (layer) {
    case RW_LAYER_STATIC:
        // Only the building moves a replicant, so nothing else can squeeze one through it.
        return distance < 0.0f ? rw_max(distance - 0.5f * SKIN, -push) : clear;
    case RW_LAYER_DYNAMIC:
        return distance < -PINNED_DEPTH ? 0.0f : clear + push;
    case RW_LAYER_BASE:
        return 0.5f * clear; // the other may be using the rest of the gap in this same step
    default:
        return clear;
    }
}

void rw_stops_add(rw_stops *stops, rw_stop stop) {
    if (stops->count < RW_MAX_STOPS) {
        stops->items[stops->count++] = stop;
        return;
    }
    rw_stop *roomiest = &stops->items[0];
    for (int i = 1; i < RW_MAX_STOPS; i++) {
        roomiest = stops->items[i].room > roomiest->room ? &stops->items[i] : roomiest;
    }
    if (stop.room < roomiest->room) {
        *roomiest = stop;
    }
}

// A long shape that lies along a wall can be turned into it at either end, whichever is nearer now.
static void add_end_stops(const gathering *into, const rw_contact *contact) {
    rw_vec3 normal = contact->gap.normal, along = rw_cross(rw_unit_axis(2), normal);
    for (int end = -1; end <= 1; end += 2) {
        rw_vec3 direction =
            rw_normalize_or(rw_sub(rw_scale(along, 0.2f * (float)end), normal), along);
        rw_vec3 point = rw_shape_extreme(contact->shape, direction);
        float distance = rw_dot(rw_sub(point, contact->gap.point), normal);
        if (distance < into->margin && rw_distance(point, contact->gap.point) > distance + 0.02f) {
            float room = room_before(contact->other.layer, distance, into->push);
            rw_stops_add(into->stops, (rw_stop){normal, point, rw_max(room, 0.0f)});
        }
    }
}

static void add_stop(void *context, const rw_contact *contact) {
    const gathering *into = context;
    rw_stops *stops = into->stops;
    const rw_gap *gap = &contact->gap;
    if (contact->other.layer != RW_LAYER_DYNAMIC) {
        rw_overlap *overlap = &stops->overlap;
        overlap->id = -gap->distance > rw_overlap_depth(*overlap) ? contact->other.id : overlap->id;
        float *depth =
            contact->other.layer == RW_LAYER_STATIC ? &overlap->building : &overlap->other;
        *depth = rw_max(*depth, -gap->distance);
    }
    float room = room_before(contact->other.layer, gap->distance, into->push);
    rw_stops_add(stops, (rw_stop){gap->normal, gap->point, room});
    if (into->turning) {
        add_end_stops(into, contact);
    }
}

void rw_gather_hull_stops(const rw_replicant *replicant, rw_pose base, float distance,
                          rw_stops *stops) {
    gathering into = gather_into(replicant, stops, distance, false);
    rw_hull_contacts(replicant, base, into.margin, rw_hull_layers(replicant), add_stop, &into);
}

static int part_of_effector(int limb) {
    static const int trunk[] = {[RW_LIMB_HEAD] = RW_PART_HEAD,
                                [RW_LIMB_HIPS] = RW_PART_HIPS,
                                [RW_LIMB_CHEST] = RW_PART_CHEST};
    return rw_hand_side(limb) >= 0 ? rw_part_of(rw_hand_side(limb), RW_HAND) : trunk[limb];
}

static void gather_limb(const rw_replicant *replicant, int limb, rw_pose pose, gathering into) {
    unsigned layers = rw_limb_layers(replicant);
    int side = rw_hand_side(limb);
    int part = part_of_effector(limb);
    rw_shape shape;
    rw_place_shapes(&pose, &replicant->physique.shapes[part], 1, &shape);
    rw_filter filter = rw_filter_for(layers, replicant->id);
    filter.id = side >= 0 ? replicant->handles[side].body : 0;
    rw_physics_contacts(replicant->scene->physics, &shape, 1, into.margin, filter, add_stop, &into);
    if (side >= 0) {
        rw_load_contacts(replicant, side, pose, into.margin, layers, add_stop, &into);
    }
}

// `pose` is in the world.
static void gather_limb_stops(const rw_replicant *replicant, int limb, rw_pose pose, float distance,
                              rw_stops *stops) {
    gather_limb(replicant, limb, pose, gather_into(replicant, stops, distance, false));
}

rw_overlap rw_limb_overlap(const rw_replicant *replicant, int limb, rw_pose pose) {
    rw_stops stops;
    rw_stops_clear(&stops);
    gather_limb_stops(replicant, limb, rw_compose(replicant->base, pose), 0.0f, &stops);
    return stops.overlap;
}

void rw_gather_outstretched_stops(const rw_replicant *replicant, rw_pose base, float distance,
                                  rw_stops *stops) {
    int first = stops->count;
    for (int limb = 0; limb < RW_EFFECTOR_COUNT; limb++) {
        const rw_effector *effector = &replicant->poise.effectors[limb];
        if (!effector->tucked) {
            gather_limb(replicant, limb, rw_compose(base, effector->pose),
                        gather_into(replicant, stops, distance, true));
        }
    }
    // A limb backs out by itself; it does not drag the base.
    for (int i = first; i < stops->count; i++) {
        stops->items[i].room = rw_max(stops->items[i].room, 0.0f);
    }
}

bool rw_limb_raycast(const rw_replicant *replicant, rw_ray ray, unsigned layers, rw_hit *hit) {
    rw_pose base = replicant->base;
    ray = (rw_ray){rw_transform(base, ray.origin), rw_rotate(base.rotation, ray.direction),
                   ray.length};
    rw_filter filter = rw_filter_for(rw_limb_layers(replicant) & layers, 0);
    if (!rw_physics_raycast(replicant->scene->physics, ray, filter, hit)) {
        return false;
    }
    hit->normal = rw_unrotate(base.rotation, hit->normal);
    return true;
}

rw_vec3 rw_in_sight_of(const rw_replicant *replicant, rw_vec3 from, rw_vec3 to, float room) {
    rw_ray ray = {from, rw_normalize_or(rw_sub(to, from), rw_v3(0, 0, -1)),
                  rw_distance(from, to) + room};
    rw_hit hit;
    return rw_limb_raycast(replicant, ray, RW_LAYERS_FIXED, &hit)
               ? rw_add_scaled(from, ray.direction, rw_max(hit.distance - room, 0.0f))
               : to;
}

float rw_swing_radius(const rw_replicant *replicant) {
    const rw_physique *physique = &replicant->physique;
    float radius = rw_has_wheels(replicant) ? physique->def.chair.length : 0.0f;
    for (int limb = 0; limb < RW_EFFECTOR_COUNT; limb++) {
        const rw_grip *grip =
            rw_hand_side(limb) >= 0 ? &replicant->grips[rw_hand_side(limb)] : NULL;
        float beyond = grip != NULL && grip->load != NULL ? grip->reach : 0.0f;
        float out = rw_length(rw_horizontal(replicant->poise.effectors[limb].pose.position));
        radius = rw_max(radius, out + rw_max(beyond, 0.2f * physique->sizes.hand));
    }
    return radius;
}

rw_overlap rw_deepest_overlap(const rw_replicant *replicant, rw_pose base) {
    rw_stops stops;
    rw_stops_clear(&stops);
    rw_gather_hull_stops(replicant, base, 0.0f, &stops);
    rw_gather_outstretched_stops(replicant, base, 0.0f, &stops);
    return stops.overlap;
}

void rw_stops_level(rw_stops *stops) {
    int kept = 0;
    for (int i = 0; i < stops->count; i++) {
        rw_stop stop = stops->items[i];
        rw_vec3 level = rw_horizontal(stop.normal);
        float lean = rw_length(level);
        if (lean > 0.15f) {
            stop.normal = rw_scale(level, 1.0f / lean);
            stop.room = stop.room > 0.0f ? stop.room / lean : stop.room;
            stops->items[kept++] = stop;
        }
    }
    stops->count = kept;
}

rw_vec3 rw_stops_slide(const rw_stops *stops, rw_vec3 wanted) {
    // Projected Gauss-Seidel: each plane pushes as hard as it must, and may later push less.
    float pushes[RW_MAX_STOPS] = {0};
    rw_vec3 move = wanted;
    float change = stops->count > 0 ? INFINITY : 0.0f;
    for (int pass = 0; pass < 32 && change > 1e-6f; pass++) {
        change = 0.0f;
        for (int i = 0; i < stops->count; i++) {
            const rw_stop *stop = &stops->items[i];
            float extra = rw_max(-stop->room - rw_dot(stop->normal, move), -pushes[i]);
            pushes[i] += extra;
            move = rw_add_scaled(move, stop->normal, extra);
            change += fabsf(extra);
        }
    }
    // In a tight wedge that converges slowly. Whatever is left over must not cross a plane.
    move = rw_limit_length(move, rw_length(wanted) + 0.05f);
    for (int i = 0; i < stops->count; i++) {
        float approach = -rw_dot(stops->items[i].normal, move);
        float room = rw_max(stops->items[i].room, 0.0f);
        if (approach > room + 0.1f * SKIN) {
            move = rw_scale(move, room / approach);
        }
    }
    return move;
}

bool rw_slide_limb(const rw_replicant *replicant, int limb, rw_pose *pose, rw_vec3 move) {
    rw_quat axes = replicant->base.rotation;
    rw_stops stops;
    rw_stops_clear(&stops);
    gather_limb_stops(replicant, limb, rw_compose(replicant->base, *pose), rw_length(move), &stops);
    if (stops.count > 0) {
        move = rw_unrotate(axes, rw_stops_slide(&stops, rw_rotate(axes, move)));
    }
    rw_vec3 slid = rw_add(pose->position, move);
    int side = rw_hand_side(limb);
    pose->position =
        side >= 0 ? rw_within_arms_reach(replicant, &replicant->posture, side, slid) : slid;
    return stops.count > 0 || rw_distance(slid, pose->position) > rw_length(move);
}
