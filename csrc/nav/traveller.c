#include "nav/traveller.h"

#include "scene/contents.h"

// Where a part that stands on the ground begins, so that the flattest thing there is in its way.
#define UNDERFOOT (-0.05f)

// Over a walker, who rises in each step and onto thresholds.
#define HEADROOM 0.04f

// How far a carried thing rises and falls with the gait.
#define BOB 0.02f

// How far a walker's arms and loads are, as it goes, from where they are as it stands.
#define SWAY 0.02f
#define SINKING 0.05f

static void add_part(rw_traveller *traveller, rw_outline outline, bool is_central) {
    rw_point corner = {fabsf(outline.centre.x) + outline.half.x,
                       fabsf(outline.centre.y) + outline.half.y};
    rw_footprint_part part = {outline, rw_apart(corner, (rw_point){0}) + outline.radius,
                              is_central ? outline.half.y + outline.radius : 0.0f};
    traveller->parts[traveller->part_count++] = part;
    traveller->reach = rw_max(traveller->reach, part.reach);
    traveller->girth = rw_max(traveller->girth, part.girth);
}

// From `back` to `front` and `side` to either side, with its corners rounded.
static rw_outline slice(float back, float front, float side, float radius, float low, float high) {
    return (rw_outline){.centre = {0.5f * (back + front), 0.0f},
                        .axis = {1.0f, 0.0f},
                        .half = {0.5f * (front - back) - radius, side - radius},
                        .radius = radius,
                        .low = low,
                        .high = high};
}

// The hull's column is widened for the swing of the hands, and lengthened for a short stride.
static void add_walker(rw_traveller *traveller, const rw_physique *physique) {
    float scale = physique->scale, legs = 0.21f * scale, arms = 0.26f * physique->sizes.width;
    float shoulders_begin = physique->step_height + 0.16f * scale;
    add_part(traveller, slice(-legs, legs, legs, legs, UNDERFOOT, shoulders_begin), true);
    add_part(traveller,
             slice(-arms, arms, arms, arms, shoulders_begin, physique->def.height + HEADROOM),
             true);
    add_part(traveller,
             slice(0.0f, 0.3f * scale, 0.14f * scale, 0.05f * scale, UNDERFOOT, 0.6f * scale),
             false);
}

static void add_rider(rw_traveller *traveller, const rw_physique *physique) {
    const rw_chair_def *chair = &physique->def.chair;
    float scale = physique->scale, wheel = chair->wheel_radius, seat = physique->seated_hips.x;
    float chest = seat + 0.2f * rw_max(scale, physique->sizes.belly), front = 0.0f, knees = 0.0f,
          head = 0.0f;
    for (int i = 0; i < physique->hull_count; i++) {
        rw_bounds bounds = rw_shape_bounds(&physique->hull[i]);
        front = rw_max(front, bounds.high.x);
        head = rw_max(head, bounds.high.z);
        knees = bounds.high.x > rw_max(chest, wheel) + 0.01f ? rw_max(knees, bounds.high.z) : knees;
    }
    // The hands and elbows work the rims, above the wheels.
    float elbows = physique->seated_hips.z + 0.36f * scale,
          shoulders = 0.26f * physique->sizes.width;
    float side = rw_max(0.5f * chair->width, shoulders), hands = rw_max(wheel + 0.01f, chest);
    rw_vec3 caster = physique->wheels[2];
    float feet = rw_max(0.5f * chair->width - 0.16f, 0.16f * scale);
    add_part(traveller, slice(-rw_max(wheel, 0.24f * scale), hands, side, 0, UNDERFOOT, elbows),
             true);
    add_part(traveller, slice(-0.16f * scale, chest, shoulders, 0.05f, elbows, head), true);
    add_part(traveller,
             slice(0, caster.x + RW_CASTER_RADIUS, caster.y + RW_CASTER_RADIUS, RW_CASTER_RADIUS,
                   UNDERFOOT, knees),
             false);
    add_part(traveller, slice(0, front, feet, 0, UNDERFOOT, knees), false);
}

rw_traveller rw_traveller_of(const rw_replicant *replicant) {
    const rw_physique *physique = &replicant->physique;
    rw_traveller traveller = {
        .replicant = replicant, .step = physique->step_height, .gradient = rw_tan(physique->slope)};
    (rw_has_wheels(replicant) ? add_rider : add_walker)(&traveller, physique);
    traveller.body_part_count = traveller.part_count;
    traveller.rise = traveller.step + traveller.gradient * traveller.reach;
    return traveller;
}

static void add_bounds(rw_traveller *traveller, rw_bounds bounds) {
    rw_outline outline = rw_outline_of_bounds(bounds);
    float bob = rw_has_wheels(traveller->replicant) ? 0.0f : BOB;
    outline.low -= bob;
    outline.high += bob;
    add_part(traveller, outline, false);
}

void rw_traveller_add_arm(rw_traveller *traveller, int side) {
    const rw_replicant *replicant = traveller->replicant;
    rw_bounds arm = rw_bounds_empty(), load = rw_bounds_empty();
    for (int bone = RW_UPPER_ARM; bone <= RW_HAND; bone++) {
        rw_shape shape = rw_shape_placed(replicant->posture.bones[rw_bone_of(side, bone)],
                                         replicant->physique.shapes[rw_part_of(side, bone)]);
        arm = rw_bounds_union(arm, rw_shape_bounds(&shape));
    }
    add_bounds(traveller, arm);
    const rw_grip *grip = &replicant->grips[side];
    rw_pose held = rw_compose(rw_wrist(replicant, side), grip->offset);
    for (const rw_body *body = grip->load; body != NULL; body = body->next_carried) {
        load = rw_bounds_union(load, rw_body_bounds(body, rw_carried_pose(body, held)));
    }
    if (grip->load != NULL) {
        add_bounds(traveller, load);
    }
}

void rw_traveller_allow_for_sway(rw_traveller *traveller) {
    for (int i = traveller->body_part_count;
         i < traveller->part_count && !rw_has_wheels(traveller->replicant); i++) {
        rw_footprint_part *part = &traveller->parts[i];
        part->outline.radius += SWAY;
        part->outline.low -= SINKING;
        part->outline.high += SWAY;
        part->reach += SWAY;
        traveller->reach = rw_max(traveller->reach, part->reach);
    }
}

void rw_traveller_place(const rw_traveller *traveller, rw_station station,
                        rw_outline outlines[RW_MAX_FOOTPRINT_PARTS]) {
    rw_point origin = rw_point_of(station.position), axis = rw_direction_of(station.heading);
    for (int i = 0; i < traveller->part_count; i++) {
        outlines[i] = traveller->parts[i].outline;
        outlines[i].centre = rw_point_from(origin, axis, outlines[i].centre);
        outlines[i].axis = axis;
    }
}
