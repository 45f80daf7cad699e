#include "replicant/swivel.h"

#include "replicant/arms.h"
#include "replicant/legs.h"
#include "replicant/stops.h"

// The search tries this many places each way round the circle, and then halves its stride.
#define PLACES_EACH_WAY 16
#define HALVINGS 5

// In metres of room a radian: just enough to prefer the nearer of two places.
#define COST_OF_TURNING 0.001f

// How far short of a wall the search looks out from, when the limb's root is inside it.
#define EYE_ROOM 0.01f

// A hand or foot that leaves its elbow or knee no room gives way in up to this many stages. The
// joint turns before the first, and after each.
#define STAGES 8
#define LOOKS (2 * STAGES + 1)

typedef enum finding {
    NO_WALL,
    NEAR_WALL,
    MUST_TURN
} finding;

// A limb is its three solved joints. The middle one can go anywhere on a circle about the line
// between the limb's ends.
typedef struct circle {
    rw_vec3 centre, axis;
    rw_vec3 spoke; // from the centre to where the joint is now
} circle;

static circle circle_of(const rw_pose limb[3]) {
    rw_vec3 root = limb[0].position, bone = rw_sub(limb[1].position, root);
    rw_vec3 axis =
        rw_normalize_or(rw_sub(limb[2].position, root), rw_normalize_or(bone, rw_unit_axis(0)));
    rw_vec3 spoke = rw_reject(bone, axis);
    return (circle){rw_sub(limb[1].position, spoke), axis, spoke};
}

static rw_ray ray_past(rw_vec3 from, rw_vec3 to, float beyond) {
    rw_vec3 span = rw_sub(to, from);
    return (rw_ray){from, rw_normalize_or(span, rw_unit_axis(0)), rw_length(span) + beyond};
}

// Looks at the first thing that would block a hand, along the upper bone. If the joint is in or
// beyond it, sets `pole` to the target that turns it no further than to where it just touches.
static finding turn_from_wall(const rw_replicant *replicant, const rw_pose limb[3], float radius,
                              rw_ik_target *pole) {
    rw_ray ray = ray_past(limb[0].position, limb[1].position, radius);
    rw_hit hit;
    if (!rw_limb_raycast(replicant, ray, RW_LAYERS_FIXED, &hit)) {
        return NO_WALL;
    }
    circle path = circle_of(limb);
    rw_vec3 wall = rw_add_scaled(ray.origin, ray.direction, hit.distance),
            away = rw_reject(hit.normal, path.axis);
    float needed = 0.8f * radius - rw_dot(rw_sub(path.centre, wall), hit.normal);
    float most = rw_length(away) * rw_length(path.spoke);
    if (rw_dot(path.spoke, away) >= needed || most < 1e-4f) {
        return NEAR_WALL;
    }
    away = rw_normalize_or(away, away);
    rw_vec3 across = rw_cross(path.axis, away);
    float cosine = rw_min(needed / most, 1.0f);
    float sine = copysignf(sqrtf(rw_max(1.0f - cosine * cosine, 0.0f)), rw_dot(path.spoke, across));
    *pole =
        rw_ik_at_point(rw_add(path.centre, rw_add_scaled(rw_scale(away, cosine), across, sine)));
    return MUST_TURN;
}

// How far the building lies beyond a point, up to `enough`. It is negative for a hidden point.
static float room_beyond(const rw_replicant *replicant, rw_vec3 eye, rw_vec3 point, float enough) {
    rw_ray ray = ray_past(eye, point, enough);
    rw_hit hit;
    return rw_limb_raycast(replicant, ray, RW_LAYER_STATIC, &hit)
               ? enough - (ray.length - hit.distance)
               : enough;
}

typedef struct search {
    const rw_replicant *replicant;
    rw_vec3 eye;
    circle path;
    float radius;
    float best_angle, best_score;
} search;

static rw_vec3 turned_spoke(const circle *path, float angle) {
    return rw_rotate(rw_quat_about(path->axis, angle), path->spoke);
}

static void try_both_ways(search *state, float from, float turn) {
    for (int way = -1; way <= 1; way += 2) {
        float angle = from + (float)way * turn;
        rw_vec3 joint = rw_add(state->path.centre, turned_spoke(&state->path, angle));
        float score = room_beyond(state->replicant, state->eye, joint, state->radius) -
                      COST_OF_TURNING * fabsf(angle);
        if (score > state->best_score) {
            state->best_angle = angle;
            state->best_score = score;
        }
    }
}

static rw_vec3 eye_at(const rw_replicant *replicant, rw_vec3 trunk, rw_vec3 root) {
    float room = rw_distance(trunk, root) > 0.0f ? room_beyond(replicant, trunk, root, 0.0f) : 0.0f;
    rw_vec3 back = rw_limit_length(rw_sub(trunk, root), EYE_ROOM - room);
    return room < 0.0f ? rw_add(root, back) : root;
}

// Whether the building hides the joint, as in a corner, where a turn from one wall may lead into
// the next. If so, sets `pole` to the target for the nearest place with room, or else the roomiest.
// `trunk` is a point near the limb's root that is surely not in a wall, as a shoulder may be.
static bool turn_into_sight(const rw_replicant *replicant, rw_vec3 trunk, const rw_pose limb[3],
                            float radius, rw_ik_target *pole) {
    rw_vec3 eye = eye_at(replicant, trunk, limb[0].position);
    float room = room_beyond(replicant, eye, limb[1].position, 0.0f);
    if (room >= 0.0f) {
        return false;
    }
    search state = {replicant, eye, circle_of(limb), radius, 0.0f, room};
    float stride = RW_PI / PLACES_EACH_WAY;
    for (int place = 1; place <= PLACES_EACH_WAY; place++) {
        try_both_ways(&state, 0.0f, (float)place * stride);
    }
    for (int halving = 0; halving < HALVINGS; halving++) {
        stride *= 0.5f;
        try_both_ways(&state, state.best_angle, stride);
    }
    rw_vec3 spoke = turned_spoke(&state.path, state.best_angle);
    *pole = rw_ik_at_point(rw_add(state.path.centre, rw_normalize_or(spoke, spoke)));
    return true;
}

static float radius_of(const rw_replicant *replicant, int side, int bone) {
    return replicant->physique.shapes[rw_part_of(side, bone)].half.x;
}

// How much of the way a limb's end has gone by a look. It moves on at each odd one.
static float share_given(int look) {
    int stage = (look + 1) / 2;
    return (float)stage / STAGES;
}

// An arm that is folded flat, or into a corner, may have no room for its elbow however it turns.
// Then the hand gives way, towards the chest.
static void bring_elbow_into_sight(rw_replicant *replicant, int side) {
    rw_posture *posture = &replicant->posture;
    rw_pose *arm = &posture->bones[rw_bone_of(side, RW_SHOULDER)];
    const rw_pose start = replicant->poise.effectors[rw_hand_limb(side)].pose;
    rw_vec3 chest = posture->bones[RW_BONE_UPPER_CHEST].position;
    float radius = radius_of(replicant, side, RW_UPPER_ARM);
    rw_ik_target pole;
    for (int look = 0;
         look < LOOKS && turn_into_sight(replicant, chest, &arm[RW_UPPER_ARM], radius, &pole);
         look++) {
        rw_pose wrist = start;
        if (look > 0) {
            rw_slide_limb(replicant, rw_hand_limb(side), &wrist,
                          rw_scale(rw_sub(chest, start.position), share_given(look)));
        }
        rw_solve_arm(replicant, posture, side, wrist, &pole, arm);
    }
}

void rw_swivel_elbow(rw_replicant *replicant, int side) {
    const rw_poise *poise = &replicant->poise;
    const rw_effector *hand = &poise->effectors[rw_hand_limb(side)];
    rw_pose *arm = &replicant->posture.bones[rw_bone_of(side, RW_SHOULDER)];
    rw_ik_target pole;
    finding found = hand->tucked ? NO_WALL
                                 : turn_from_wall(replicant, &arm[RW_UPPER_ARM],
                                                  radius_of(replicant, side, RW_UPPER_ARM), &pole);
    if (found == MUST_TURN) {
        rw_solve_arm(replicant, &replicant->posture, side, hand->pose, &pole, arm);
    }
    // A lean can put the shoulder in a wall, from where that first look sees nothing.
    if (found != NO_WALL || !poise->effectors[RW_LIMB_HEAD].tucked ||
        (hand->tucked && poise->elbows[side].weight > 0.0f)) {
        bring_elbow_into_sight(replicant, side);
    }
}

// As with an elbow. The foot gives way towards where it would rest.
void rw_bring_knee_into_sight(rw_replicant *replicant, int side) {
    const rw_pose *leg = &replicant->posture.bones[rw_bone_of(side, RW_UPPER_LEG)];
    float radius = radius_of(replicant, side, RW_UPPER_LEG);
    rw_ik_target foot = replicant->poise.feet[side], pole;
    for (int look = 0;
         look < LOOKS && turn_into_sight(replicant, leg->position, leg, radius, &pole); look++) {
        foot.weight = replicant->poise.feet[side].weight * (1.0f - share_given(look));
        rw_solve_leg(replicant, side, foot, pole, &replicant->posture);
    }
}

void rw_swivel_knee(rw_replicant *replicant, int side) {
    const rw_pose *leg = &replicant->posture.bones[rw_bone_of(side, RW_UPPER_LEG)];
    rw_ik_target pole;
    finding found = turn_from_wall(replicant, leg, radius_of(replicant, side, RW_UPPER_LEG), &pole);
    if (found == MUST_TURN) {
        rw_solve_leg(replicant, side, replicant->poise.feet[side], pole, &replicant->posture);
    }
    if (found != NO_WALL) {
        rw_bring_knee_into_sight(replicant, side);
    }
}
