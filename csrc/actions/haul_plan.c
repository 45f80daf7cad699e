// The joint's way is cut into knots. From a station, each hand tries each purchase while the base
// goes straight ahead or back, no sooner than it must; the haul that passes most knots is the best.
#include "actions/haul_plan.h"

#include "actions/destination.h"
#include "actions/purchase.h"
#include "nav/map.h"
#include "nav/planner.h"
#include "replicant/stance.h"
#include "scene/joints.h"

// The handle goes about this far from knot to knot, and the base goes in strides of this, up to so
// many at a knot and in all.
#define KNOT_SPACING 0.05f
#define STRIDE 0.03f
#define STRIDES_AT_ONCE 5
#define MOST_STRIDES 56

// To spare from the moving body and at the end of the arm's reach: in choosing where to go, and
// once there.
#define PLANNED_MARGIN 0.045f
#define LEAST_MARGIN 0.02f

// A walker leaves this much more of each: for its feet as they start and stop, and so as not to
// bend so far that its head leads.
#define SHUFFLE 0.07f
#define STOOP 0.15f

// At the reference height: from the shoulder to the palm, and round the middle of the head. The
// head goes this many times further than the lean brings the palm.
#define ARM 0.62f
#define HEAD_ROOM 0.14f
#define HEAD_LEAD 1.7f

// The base stops within this of the body, at the reference height.
#define RANGE 1.15f

// A search that has judged this many stations makes do with the best of them.
#define MOST_JUDGED 5000

// A haul that is not the last is worth making if it passes this many knots.
#define LEAST_GAIN 2

// The body at a knot.
typedef struct knot {
    rw_pose pose;
    rw_feature box;
} knot;

typedef struct hauler {
    const rw_replicant *replicant;
    const rw_body *body;
    const rw_chore *chore;
    int32_t sides;
    float margin;
    rw_map map; // without the body
    rw_reach_table reach;
    rw_vec3 purchases[RW_MAX_PURCHASES];
    int purchase_count;
    knot knots[RW_HAUL_KNOTS];
    int knot_count;
    float from, step;

    // A search's.
    int judged, best, enough;
} hauler;

// The base's way from a station, ahead or back, as far as it has been tried.
typedef struct lane {
    rw_station origin;
    rw_point axis;
    float sign;
    rw_waystation end;
    float levels[MOST_STRIDES + 1];
    int count;
    bool is_closed;
} lane;

static void begin(hauler *self, const rw_driver *driver, const rw_traveller *traveller,
                  const rw_chore *chore, int32_t sides, float margin) {
    const rw_replicant *replicant = driver->replicant;
    const rw_body *body = rw_scene_find(replicant->scene, chore->body);
    *self = (hauler){replicant,
                     body,
                     chore,
                     .margin = margin,
                     rw_map_for(traveller),
                     {.replicant = replicant},
                     .from = rw_joint_of(body)->position};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        self->sides |= rw_is_hand_free(driver, side) ? sides & 1 << side : 0;
    }
    self->map.traveller.handled = body->id;
    self->map.traveller.doors = RW_DOORS_AS_THEY_ARE;
    float travel = chore->position - self->from;
    self->purchase_count =
        rw_find_purchases(replicant, body, copysignf(1.0f, travel), self->purchases);
    self->knot_count =
        2 + (int)rw_min(fabsf(travel) * rw_leverage_of(body) / KNOT_SPACING, RW_HAUL_KNOTS - 2);
    self->step = travel / (float)(self->knot_count - 1);
    for (int i = 0; i < self->knot_count; i++) {
        rw_pose pose = rw_joint_pose_at(body->collider, self->from + self->step * (float)i);
        rw_shape box = rw_shape_placed(pose, rw_solid_box(body));
        self->knots[i] = (knot){pose, {.outline = rw_outline_of(&box)}};
    }
}

static bool lane_reaches(hauler *self, lane *way, int strides) {
    while (way->count < strides && !way->is_closed) {
        way->is_closed =
            way->count == MOST_STRIDES ||
            !rw_try_leg(&self->map, &way->end, (rw_leg){.distance = way->sign * STRIDE});
        if (!way->is_closed) {
            way->levels[++way->count] = way->end.station.position.z;
        }
    }
    return strides <= way->count;
}

static rw_station station_on(const lane *way, int strides) {
    rw_point place = rw_point_from(rw_point_of(way->origin.position), way->axis,
                                   (rw_point){way->sign * STRIDE * (float)strides, 0.0f});
    return (rw_station){rw_point_at(place, way->levels[strides]), way->origin.heading};
}

// Whether anything is between a shoulder and the palm, with the body at a knot.
static bool is_screened(const hauler *self, const knot *at, rw_vec3 shoulder, rw_vec3 palm) {
    rw_ray ray = {shoulder, rw_normalize_or(rw_sub(palm, shoulder), rw_unit_axis(0)),
                  rw_distance(shoulder, palm)};
    rw_shape box = rw_shape_placed(at->pose, rw_solid_box(self->body));
    box.half = rw_add(box.half, rw_v3(0.02f, 0.02f, 0.02f));
    rw_filter filter = rw_filter_for(RW_LAYERS_FIXED, 0);
    rw_hit hit;
    return rw_shape_raycast(&box, ray, &hit.distance, &hit.normal) ||
           rw_physics_raycast(self->replicant->scene->physics, ray, filter, &hit);
}

// The head goes towards the palm by about as much as the arm alone falls short.
static bool bumps_head(const hauler *self, const knot *at, rw_vec3 neck, rw_vec3 shoulder,
                       rw_vec3 palm) {
    float scale = self->replicant->physique.scale;
    float lean = rw_distance(shoulder, palm) - ARM * self->replicant->physique.sizes.arm;
    if (lean <= 0.0f) {
        return false;
    }
    rw_vec3 way = rw_normalize_or(rw_horizontal(rw_sub(palm, neck)), rw_unit_axis(0));
    rw_vec3 head = rw_add_scaled(neck, way, HEAD_LEAD * lean);
    head.z += 0.2f * scale - 0.7f * lean;
    rw_shape ball = rw_sphere(head, HEAD_ROOM * scale);
    rw_shape box = rw_shape_placed(at->pose, rw_solid_box(self->body));
    rw_gap gap;
    return rw_shape_gap(&ball, &box, 0.0f, &gap) ||
           rw_physics_is_near(self->replicant->scene->physics, &ball, 0.0f,
                              rw_filter_for(RW_LAYERS_FIXED, 0));
}

static bool suits(hauler *self, const rw_haul *haul, const lane *way, int strides, int index) {
    const rw_traveller *traveller = &self->map.traveller;
    const knot *at = &self->knots[index];
    rw_station station = station_on(way, strides);
    rw_point place = rw_point_of(station.position);
    rw_vec3 palm = rw_transform(at->pose, haul->point);
    rw_vec3 own = rw_point_at(rw_point_into(place, way->axis, rw_point_of(palm)),
                              palm.z - station.position.z);
    bool walks = !rw_has_wheels(self->replicant);
    if (rw_reach_to_spare(&self->reach, haul->side, own) <
        self->margin - LEAST_MARGIN + (walks ? STOOP : 0.0f)) {
        return false;
    }
    rw_outline outlines[RW_MAX_FOOTPRINT_PARTS];
    rw_traveller_place(traveller, station, outlines);
    unsigned parts = rw_parts_facing(traveller, &at->box, station.position.z);
    float room = self->margin + (walks ? SHUFFLE : 0.0f);
    if (rw_feature_gap(&at->box, outlines, parts, room) < room) {
        return false;
    }
    rw_vec3 shoulder = rw_upright_shoulder(self->replicant, haul->side);
    shoulder = rw_point_at(rw_point_from(place, way->axis, rw_point_of(shoulder)),
                           station.position.z + shoulder.z);
    return !is_screened(self, at, shoulder, palm) &&
           !bumps_head(self, at, rw_point_at(place, shoulder.z), shoulder, palm);
}

// Sets the haul's knots after the first, and returns the strides that it ends at.
static int follow(hauler *self, rw_haul *haul, lane *way) {
    int strides = 0;
    for (haul->count = 1; haul->count < self->knot_count; haul->count++) {
        int next = strides;
        while (!suits(self, haul, way, next, haul->count)) {
            next++;
            if (next > strides + STRIDES_AT_ONCE || !lane_reaches(self, way, next)) {
                return strides;
            }
        }
        strides = next;
        haul->distances[haul->count] = way->sign * STRIDE * (float)strides;
    }
    return strides;
}

float rw_side_of_door(const rw_body *door, rw_vec3 point) {
    rw_shape box = rw_solid_box(door);
    rw_vec3 own =
        rw_sub(rw_untransform(rw_joint_pose_at(door->collider, 0.0f), point), box.pose.position);
    int thinnest = box.half.x < box.half.y ? 0 : 1;
    thinnest = box.half.z < rw_component(box.half, thinnest) ? 2 : thinnest;
    return copysignf(1.0f, rw_component(own, thinnest));
}

static bool ends_well(const hauler *self, rw_station end) {
    float side = self->chore->side_to_keep;
    return side == 0.0f || rw_side_of_door(self->body, end.position) == side;
}

// Its count is 0 if it cannot even take hold there.
static rw_haul best_haul(hauler *self, rw_station station) {
    lane lanes[2];
    for (int i = 0; i < 2; i++) {
        lanes[i] = (lane){station, rw_direction_of(station.heading), i == 0 ? 1.0f : -1.0f,
                          .end = {station, .room = rw_map_room(&self->map, station)},
                          .levels = {station.position.z}};
    }
    rw_haul best = {0};
    for (int i = 0; i < RW_SIDE_COUNT * self->purchase_count && best.count < self->knot_count;
         i++) {
        rw_haul haul = {RW_RIGHT - i % RW_SIDE_COUNT, self->purchases[i / RW_SIDE_COUNT], station,
                        self->from, .step = self->step};
        if (!rw_has_side(self->sides, haul.side) || !suits(self, &haul, &lanes[0], 0, 0)) {
            continue;
        }
        for (lane *way = lanes; way != lanes + 2; way++) {
            int strides = follow(self, &haul, way);
            best =
                haul.count > best.count && ends_well(self, station_on(way, strides)) ? haul : best;
        }
    }
    return best;
}

static bool is_worth_making(const hauler *self, int count) {
    return count == self->knot_count || count > LEAST_GAIN;
}

static rw_verdict judge(void *context, rw_station station) {
    hauler *self = context;
    int count = best_haul(self, station).count;
    self->best = count > self->best ? count : self->best;
    return count >= self->enough || ++self->judged > MOST_JUDGED ? RW_SUITABLE : RW_UNSUITABLE;
}

// The first search ends at a haul that finishes the chore. Failing that, it has found how much any
// does, and a second goes to the first that does nearly as much.
static bool search(hauler *self, const rw_traveller *traveller, rw_way *way, rw_barrier *barrier) {
    const rw_goal goal = {RW_GOAL_THING,
                          self->knots[0].box.outline,
                          RANGE * self->replicant->physique.scale,
                          .id = self->body->id,
                          judge,
                          self};
    self->enough = self->knot_count;
    if (rw_plan_way(traveller, &goal, way, barrier) && self->best == self->knot_count) {
        return true;
    }
    way->count = 0;
    if (!is_worth_making(self, self->best)) {
        if (self->judged > 0) {
            *barrier =
                (rw_barrier){RW_BARRIER_DOOR, rw_collider_pose(self->body->collider).position,
                             .ids = {self->body->id}, RW_NO_ROOM_TO_WORK};
        }
        return false;
    }
    self->enough = self->best - self->best / 10;
    self->judged = 0;
    return rw_plan_way(traveller, &goal, way, barrier);
}

bool rw_plan_to_haul(const rw_driver *driver, const rw_traveller *traveller, const rw_chore *chore,
                     int32_t sides, rw_way *way, rw_barrier *barrier) {
    rw_traveller swaying = *traveller;
    rw_traveller_allow_for_sway(&swaying);
    swaying.stuck[RW_MAX_STUCK_DOORS - 1] = chore->body;
    hauler self;
    begin(&self, driver, &swaying, chore, sides, PLANNED_MARGIN);
    bool found = search(&self, &swaying, way, barrier);
    rw_map_free(&self.map);
    return found;
}

bool rw_plan_haul(const rw_driver *driver, const rw_traveller *traveller, rw_chore *chore,
                  int32_t sides) {
    rw_station here = rw_station_of(driver->replicant);
    rw_follow_ground(traveller, 0.0f, &here.position);
    hauler self;
    begin(&self, driver, traveller, chore, sides, LEAST_MARGIN);
    rw_haul tight = best_haul(&self, here);
    self.margin = 0.5f * (LEAST_MARGIN + PLANNED_MARGIN);
    rw_haul easy = best_haul(&self, here);
    chore->haul = easy.count >= tight.count ? easy : tight;
    rw_map_free(&self.map);
    return chore->haul.count >= 2;
}
