#include "replicant/stops.h"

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
    for (int i = 0; i < physique->hull_count; i++) {
        shapes[i] = rw_shape_placed(base, physique->hull[i]);
    }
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
    if (grip->load == NULL) {
        return;
    }
    rw_pose pose = rw_compose(wrist, grip->offset);
    rw_shape shapes[LOAD_BATCH];
    int count = 0;
    for (int i = 0; i < grip->load->piece_count; i++) {
        const rw_piece *piece = &grip->load->pieces[i];
        if ((piece->flags & RW_PIECE_SOLID) != 0) {
            shapes[count++] = rw_shape_placed(pose, piece->shape);
        }
        if (count == LOAD_BATCH || i + 1 == grip->load->piece_count) {
            rw_physics_contacts(replicant->scene->physics, shapes, count, margin,
                                rw_filter_for(layers, replicant->id), visit, context);
            count = 0;
        }
    }
}

typedef struct gathering {
    rw_stops *stops;
    float push; // one step at PUSHING_SPEED
} gathering;

static float room_before(const rw_contact *contact, float push) {
    float distance = contact->gap.distance, clear = rw_max(distance - SKIN, 0.0f);
    switch (contact->other.layer) {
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

static void add_stop(void *context, const rw_contact *contact) {
    const gathering *into = context;
    rw_stops *stops = into->stops;
    if (contact->other.layer != RW_LAYER_DYNAMIC && -contact->gap.distance > stops->depth) {
        stops->depth = -contact->gap.distance;
        stops->deepest = contact->other.id;
    }
    rw_stop stop = {contact->gap.normal, contact->gap.point, room_before(contact, into->push)};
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

// Doubled, because another replicant leaves only half of the gap.
static float margin_for(float distance) {
    return 2.0f * (distance + SKIN);
}

void rw_gather_hull_stops(const rw_replicant *replicant, rw_pose base, float distance,
                          rw_stops *stops) {
    gathering into = {stops, PUSHING_SPEED * replicant->scene->dt};
    rw_hull_contacts(replicant, base, margin_for(distance), rw_hull_layers(replicant), add_stop,
                     &into);
}

void rw_gather_limb_stops(const rw_replicant *replicant, int limb, rw_pose pose, float distance,
                          rw_stops *stops) {
    gathering into = {stops, PUSHING_SPEED * replicant->scene->dt};
    unsigned layers = rw_limb_layers(replicant);
    int side = limb - RW_LIMB_LEFT_HAND;
    int part = limb == RW_LIMB_HEAD ? RW_PART_HEAD : rw_part_of(side, RW_HAND);
    rw_shape shape = rw_shape_placed(pose, replicant->physique.shapes[part]);
    rw_physics_contacts(replicant->scene->physics, &shape, 1, margin_for(distance),
                        rw_filter_for(layers, replicant->id), add_stop, &into);
    if (limb != RW_LIMB_HEAD) {
        rw_load_contacts(replicant, side, pose, margin_for(distance), layers, add_stop, &into);
    }
}

void rw_gather_outstretched_stops(const rw_replicant *replicant, rw_pose base, float distance,
                                  rw_stops *stops) {
    int first = stops->count;
    for (int limb = 0; limb < RW_DRIVEN_LIMB_COUNT; limb++) {
        const rw_effector *effector = &replicant->effectors[limb];
        if (!effector->tucked) {
            rw_gather_limb_stops(replicant, limb, rw_compose(base, effector->pose), distance,
                                 stops);
        }
    }
    // A limb backs out by itself; it does not drag the base.
    for (int i = first; i < stops->count; i++) {
        stops->items[i].room = rw_max(stops->items[i].room, 0.0f);
    }
}

rw_overlap rw_deepest_overlap(const rw_replicant *replicant, rw_pose base) {
    rw_stops stops;
    rw_stops_clear(&stops);
    rw_gather_hull_stops(replicant, base, 0.0f, &stops);
    rw_gather_outstretched_stops(replicant, base, 0.0f, &stops);
    return (rw_overlap){stops.depth, stops.deepest};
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
