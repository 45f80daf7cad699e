#include "replicant/travel.h"

#include "replicant/gait.h"
#include "replicant/ground.h"
#include "replicant/stops.h"
#include "replicant/wheelchair.h"

// Longer moves are made in pieces, so that each piece sees the ground and the stops afresh.
#define LONGEST_PIECE 0.05f
#define LONGEST_TURN 0.05f

#define TERMINAL_SPEED 50.0f

// The ground under a walker's middle; over a crack or an edge, the highest under its feet.
static rw_footing walker_footing(const rw_replicant *replicant, rw_vec3 position, float depth) {
    rw_footing best = rw_find_footing(replicant, position, depth);
    if (best.found) {
        return best;
    }
    float radius = 0.98f * replicant->physique.hull[0].half.x;
    for (int i = 0; i < 8; i++) {
        float angle = (float)i * RW_PI / 4.0f;
        rw_vec3 point = rw_add_scaled(position, rw_v3(rw_cos(angle), rw_sin(angle), 0), radius);
        rw_footing footing = rw_find_footing(replicant, point, depth);
        if (footing.found && rw_is_gentle(replicant, footing.normal) &&
            (!best.found || footing.point.z > best.point.z)) {
            best = footing;
        }
    }
    return best;
}

rw_pose rw_settle(const rw_replicant *replicant, rw_pose base) {
    if (rw_has_wheels(replicant)) {
        return rw_chair_settle(replicant, base);
    }
    rw_footing footing = walker_footing(replicant, base.position, replicant->physique.step_height);
    if (footing.found) {
        base.position.z = footing.point.z;
    }
    return base;
}

// Turns as far as the stops allow, and takes from each the room that the turn used.
static float turn_within(rw_stops *stops, rw_vec3 pivot, float turn) {
    float rates[RW_MAX_STOPS];
    for (int i = 0; i < stops->count; i++) {
        const rw_stop *stop = &stops->items[i];
        rates[i] = -rw_cross(rw_sub(stop->point, pivot), stop->normal).z;
        float room = rw_max(stop->room, 0.0f);
        if (rates[i] * turn > room + 1e-5f) {
            turn = room / rates[i];
        }
    }
    for (int i = 0; i < stops->count; i++) {
        rw_stop *stop = &stops->items[i];
        stop->room = rw_max(stop->room - rates[i] * turn, rw_min(stop->room, 0.0f));
    }
    return turn;
}

// The stops for a piece, and the turn that they allow.
static float gather_and_turn(const rw_replicant *replicant, float distance, float turn,
                             rw_stops *stops) {
    rw_pose base = replicant->base;
    float swing = rw_swing_radius(replicant) * fabsf(turn);
    rw_stops_clear(stops);
    rw_gather_outstretched_stops(replicant, base, distance + swing, stops);
    if (rw_has_wheels(replicant)) {
        rw_gather_hull_stops(replicant, base, distance + swing, stops);
    }
    rw_stops_level(stops);
    turn = turn_within(stops, base.position, turn);
    if (!rw_has_wheels(replicant)) { // its hull is round, and so free to turn
        rw_gather_hull_stops(replicant, base, distance, stops);
        rw_stops_level(stops);
    }
    return turn;
}

// A slope that is too steep to climb stops the walker as a wall does.
static rw_vec3 keep_off_steep_ground(const rw_replicant *replicant, rw_stops *stops, rw_vec3 wanted,
                                     rw_footing *footing) {
    rw_vec3 position = replicant->base.position;
    float depth = replicant->physique.step_height;
    rw_vec3 move = rw_stops_slide(stops, wanted);
    *footing = walker_footing(replicant, rw_add(position, move), depth);
    if (!footing->found || rw_is_gentle(replicant, footing->normal) ||
        footing->point.z <= position.z) {
        return move;
    }
    rw_vec3 downhill = rw_normalize_or(rw_horizontal(footing->normal), rw_unit_axis(0));
    rw_stops_add(stops, (rw_stop){downhill, footing->point, 0.0f});
    move = rw_stops_slide(stops, wanted);
    *footing = walker_footing(replicant, rw_add(position, move), depth);
    return move;
}

// Returns whether a walker ends on the ground.
static bool travel_piece(rw_replicant *replicant, rw_vec3 wanted, float turn) {
    rw_pose from = replicant->base, to = from;
    rw_stops stops;
    turn = gather_and_turn(replicant, rw_length(wanted), turn, &stops);
    float heading = rw_wrap_angle(replicant->heading + turn);
    rw_footing footing = {.found = false};
    if (rw_has_wheels(replicant)) {
        to.position = rw_add(from.position, rw_stops_slide(&stops, wanted));
        to.rotation = rw_quat_multiply(rw_quat_from_heading(turn), from.rotation);
        to = rw_chair_settle(replicant, to);
    } else {
        rw_vec3 move = keep_off_steep_ground(replicant, &stops, wanted, &footing);
        to = rw_make_pose(rw_add(from.position, move), rw_quat_from_heading(heading));
        // A falling walker lands when it gets there; only a walking one steps down.
        footing.found = footing.found &&
                        (replicant->velocity.linear.z == 0.0f || footing.point.z >= to.position.z);
        to.position.z = footing.found ? footing.point.z : to.position.z;
    }
    // Stops allow for neither a change of level nor the curve of a turn.
    float rise = to.position.z - from.position.z;
    if ((rise > 1e-5f || (turn != 0.0f && stops.count > 0)) &&
        rw_deepens(stops.overlap, rw_deepest_overlap(replicant, to), 0.003f)) {
        return footing.found;
    }
    replicant->base = to;
    replicant->heading = heading;
    if (!rw_has_wheels(replicant)) {
        rw_gait_absorb_rise(replicant, rise);
    }
    return footing.found;
}

static bool travel_in_pieces(rw_replicant *replicant, rw_vec3 shift, float turn) {
    float pieces = rw_max(rw_length(shift) / LONGEST_PIECE, fabsf(turn) / LONGEST_TURN);
    int count = (int)pieces + 1;
    bool grounded = false;
    for (int i = 0; i < count; i++) {
        grounded =
            travel_piece(replicant, rw_scale(shift, 1.0f / (float)count), turn / (float)count);
    }
    return grounded;
}

static rw_vec3 in_world(float forward, float left, float heading) {
    float cosine = rw_cos(heading), sine = rw_sin(heading);
    return rw_v3(forward * cosine - left * sine, forward * sine + left * cosine, 0.0f);
}

void rw_travel(rw_replicant *replicant, rw_planar move) {
    travel_in_pieces(replicant, in_world(move.forward, move.left, replicant->heading), move.turn);
}

// Returns the vertical velocity afterwards.
static float fall(rw_replicant *replicant) {
    float dt = replicant->scene->dt;
    float speed = rw_min(RW_GRAVITY * dt - replicant->velocity.linear.z, TERMINAL_SPEED);
    rw_vec3 *position = &replicant->base.position;
    rw_footing footing = walker_footing(replicant, *position, speed * dt);
    float drop = footing.found ? position->z - footing.point.z : speed * dt;
    rw_stops stops;
    rw_stops_clear(&stops);
    rw_gather_hull_stops(replicant, replicant->base, fabsf(drop), &stops);
    rw_vec3 move = rw_stops_slide(&stops, rw_v3(0, 0, -drop));
    *position = rw_add(*position, move);
    return footing.found ? 0.0f : rw_min(move.z / dt, 0.0f);
}

void rw_walk(rw_replicant *replicant, rw_planar velocity) {
    const rw_physique *physique = &replicant->physique;
    float dt = replicant->scene->dt, top = physique->def.max_speed;
    float turn = rw_clamp(velocity.turn, -physique->max_turn_rate, physique->max_turn_rate) * dt;
    float speed = rw_hypot(velocity.forward, velocity.left);
    float factor = (speed > top ? top / speed : 1.0f) * dt;
    rw_vec3 start = replicant->base.position;
    float heading = replicant->heading;
    // The heading half way through the turn makes the steps follow an arc.
    rw_vec3 shift = in_world(velocity.forward * factor, velocity.left * factor, heading + turn / 2);
    bool grounded = travel_in_pieces(replicant, shift, turn);
    float vertical = grounded ? 0.0f : fall(replicant);
    rw_vec3 moved = rw_sub(replicant->base.position, start);
    replicant->velocity = (rw_twist){{moved.x / dt, moved.y / dt, vertical},
                                     {0, 0, rw_wrap_angle(replicant->heading - heading) / dt}};
}
