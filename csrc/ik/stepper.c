#include "ik/stepper.h"

#include "ik/smoothing.h"

#define REFERENCE_LEG 0.83f
#define USUAL_STRIDE 1.2f

// How far a standing foot may be left from its place under the hip, at the reference height.
#define REACH_BEHIND 0.5f
#define REACH_AHEAD 0.34f
#define REACH_OUT 0.26f
#define REACH_IN 0.15f
#define REACH_TURN 0.8f

// The most that steps are hurried to keep within those.
#define MOST_HURRY 2.5f

// A swing is aimed afresh when its goal has moved, but not too often, too late or too far.
#define AIM_SLACK 0.015f
#define AIM_INTERVAL 0.04f
#define LAST_AIM 0.8f
#define AIM_SPEED 3.0f

// Steps are shortened by this factor at a time, until each climbs one stair.
#define HASTE_FACTOR 1.22f
#define QUICKEST_CLIMB 0.2f

#define FEEL_INTERVAL 0.1f
#define GROUND_SPEED 3.0f // the fastest that a standing foot follows ground that moves
#define LEVEL_LAG 0.07f

#define MOST_PITCH 0.9f
#define HEEL_RISE 0.026f  // of the ankle, for each radian that the toes are up
#define RISING_RATE 12.0f // of a heel, in radians a second
#define SINKING_RATE 4.0f

// What one update works with.
typedef struct moment {
    const rw_terrain *terrain;
    const rw_root *root;
    rw_vec3 facing, velocity; // the velocity is in the root's frame
    float dt;                 // how far the feet have yet to catch up with the root
    float hurry;              // how much faster than the pace the steps are going
} moment;

void rw_root_move(rw_root *root, rw_vec3 position, float heading, float lag, float dt) {
    rw_vec3 velocity = rw_scale(rw_horizontal(rw_sub(position, root->position)), 1.0f / dt);
    float turn_rate = rw_wrap_angle(heading - root->heading) / dt;
    *root = (rw_root){position, heading, rw_follow_each(root->velocity, velocity, lag, dt),
                      rw_follow(root->turn_rate, turn_rate, lag, dt)};
}

rw_stepper_def rw_stepper_def_for(const rw_skeleton *skeleton) {
    rw_vec3 left = skeleton->joints[rw_bone_of(RW_LEFT, RW_FOOT)];
    rw_vec3 right = skeleton->joints[rw_bone_of(RW_RIGHT, RW_FOOT)];
    rw_vec3 toes = rw_sub(skeleton->joints[rw_bone_of(RW_LEFT, RW_TOES)], left);
    float scale = rw_limb_length(skeleton, rw_bone_of(RW_LEFT, RW_UPPER_LEG)) / REFERENCE_LEG;
    return (rw_stepper_def){.scale = scale,
                            .half_width = 0.5f * (left.y - right.y),
                            .slack = 0.03f * scale,
                            .turn_slack = 0.15f,
                            .ankle_to_toes = rw_v3(toes.x, 0.0f, toes.z),
                            .ankle_height = 0.5f * (left.z + right.z)};
}

static float angle_between(rw_vec3 from, rw_vec3 to) {
    return rw_atan2(rw_cross(from, to).z, rw_dot(from, to));
}

// Where a foot would stand if the root went on as it is going for `time`.
static rw_foothold home_after(const rw_stepper *stepper, const rw_root *root, int side,
                              float time) {
    float turn = root->turn_rate * time, sign = rw_side_sign(side);
    // Along an arc, the chord points half way through the turn.
    rw_vec3 travel = rw_rotate(rw_quat_from_heading(0.5f * turn), rw_scale(root->velocity, time));
    float splay = rw_max(stepper->def.splay, stepper->pace.splay);
    rw_vec3 front = rw_facing(root->heading + turn), left = rw_left_of(front);
    travel = rw_add_scaled(travel, front, stepper->def.lead);
    return (rw_foothold){
        rw_add_scaled(rw_add(root->position, travel), left, sign * stepper->pace.half_width),
        rw_unit_axis(2), rw_facing(root->heading + turn + sign * splay)};
}

static rw_pace pace_now(const rw_stepper *stepper, const moment *now) {
    return rw_pace_for(now->velocity, now->root->turn_rate, stepper->def.scale,
                       stepper->def.half_width, stepper->haste);
}

static const rw_foothold *destination(const rw_foot *foot) {
    return foot->swinging ? &foot->swing.to : &foot->place;
}

// The move that would take a foot at `hold` far enough to its own side of the other.
static rw_vec3 way_out(const rw_stepper *stepper, int side, const rw_foothold *hold,
                       const rw_foothold *other) {
    rw_vec3 between = rw_normalize_or(rw_add(hold->facing, other->facing), hold->facing);
    rw_vec3 out = rw_scale(rw_left_of(between), rw_side_sign(side));
    float toe_in = rw_min(rw_dot(rw_sub(hold->facing, other->facing), out), 0.0f);
    float gap =
        rw_dot(rw_sub(hold->point, other->point), out) + toe_in * stepper->def.ankle_to_toes.x;
    return rw_scale(out, rw_max(RW_NARROWEST_STANCE * stepper->def.scale - gap, 0.0f));
}

// Where the foot would land on open, level ground.
static rw_foothold wanted_landing(rw_stepper *stepper, const moment *now, int side) {
    rw_foot *foot = &stepper->feet[side];
    const rw_foot *other = &stepper->feet[1 - side];
    const rw_pace *pace = &stepper->pace;
    foot->time_left =
        rw_max((1.0f - foot->swing.progress) * pace->swing_time / now->hurry - now->dt, 0.0f);
    rw_foothold hold = home_after(stepper, now->root, side,
                                  foot->time_left + pace->lead_time / rw_max(stepper->tempo, 0.8f));
    if (foot->swing.progress > 0.0f) {
        rw_vec3 change = rw_horizontal(rw_sub(hold.point, foot->wanted.point));
        hold.point =
            rw_add(foot->wanted.point, rw_limit_length(change, AIM_SPEED * foot->time_left));
    }
    if (!other->swinging || other->time_left < foot->time_left) {
        hold.point = rw_add(hold.point, way_out(stepper, side, &hold, destination(other)));
    }
    return hold;
}

static bool climbs_too_far(const rw_stepper *stepper, const moment *now, int side,
                           const rw_foothold *hold) {
    float climb = fabsf(hold->point.z - destination(&stepper->feet[1 - side])->point.z);
    float quickest = QUICKEST_CLIMB * sqrtf(stepper->def.scale);
    return climb > 1.1f * now->terrain->step_height && stepper->pace.period > quickest &&
           stepper->haste < 5.0f;
}

static void aim(rw_stepper *stepper, const moment *now, int side, rw_foothold wanted) {
    rw_foot *foot = &stepper->feet[side];
    float scale = stepper->def.scale;
    rw_foothold hold = wanted;
    foot->blocked =
        rw_foothold_find(now->terrain, now->root->position, scale, &hold, &stepper->wall);
    while (climbs_too_far(stepper, now, side, &hold)) {
        stepper->haste *= HASTE_FACTOR;
        stepper->pace = pace_now(stepper, now);
        hold = wanted = wanted_landing(stepper, now, side);
        foot->blocked =
            rw_foothold_find(now->terrain, now->root->position, scale, &hold, &stepper->wall);
    }
    foot->wanted = wanted;
    foot->since_aim = 0.0f;
    rw_vec3 travel = rw_horizontal(rw_sub(hold.point, foot->swing.from.point));
    float flight = rw_max(stepper->pace.swing_time / stepper->pace.period - 1.0f, 0.0f);
    float lift = 0.02f * scale + rw_length(travel) * (0.02f + 0.2f * rw_min(flight, 0.3f));
    rw_swing_aim(&foot->swing, now->terrain, hold, lift);
}

static void lift_foot(rw_stepper *stepper, const moment *now, int side) {
    rw_foot *foot = &stepper->feet[side];
    stepper->last = side;
    stepper->haste = 1.0f;
    stepper->pace = pace_now(stepper, now);
    foot->swinging = true;
    foot->swing = (rw_swing){.from = foot->place};
    foot->launch_pitch = foot->pitch;
    aim(stepper, now, side, wanted_landing(stepper, now, side));
    float forward = rw_dot(rw_sub(foot->swing.to.point, foot->place.point), now->facing);
    foot->stride = rw_clamp(forward / (USUAL_STRIDE * stepper->def.scale), 0.0f, 1.0f);
}

// The toes point down as the foot leaves, and come up to land on the heel.
static float pitch_in_swing(const rw_foot *foot) {
    float t = foot->swing.progress, stride = foot->stride * (1.0f - foot->swing.uneven);
    float kick = rw_max(8.0f * t * (1.0f - 2.0f * t), 0.0f);
    float launch = foot->launch_pitch + 0.3f * stride * kick;
    return rw_mix(launch, -0.22f * stride, rw_ease(t, 0.15f, 0.9f));
}

// A swinging foot goes round the other, where a turn or a change of course puts that in its way.
static void pass_outside(rw_stepper *stepper, int side) {
    rw_foot *foot = &stepper->feet[side];
    const rw_foothold *other = &stepper->feet[1 - side].place;
    float scale = stepper->def.scale, t = foot->swing.progress;
    float along = rw_dot(rw_sub(foot->place.point, other->point), other->facing);
    float weight = (1.0f - rw_ease(fabsf(along), 0.25f * scale, 0.6f * scale)) *
                   rw_min(10.0f * t * (1.0f - t), 1.0f);
    foot->place.point =
        rw_add_scaled(foot->place.point, way_out(stepper, side, &foot->place, other), weight);
}

static void swing_on(rw_stepper *stepper, const moment *now, int side) {
    rw_foot *foot = &stepper->feet[side];
    foot->since_aim += now->dt;
    if (foot->since_aim >= AIM_INTERVAL && foot->swing.progress < LAST_AIM) {
        rw_foothold wanted = wanted_landing(stepper, now, side);
        float change = rw_length(rw_horizontal(rw_sub(wanted.point, foot->wanted.point))) +
                       0.2f * rw_distance(wanted.facing, foot->wanted.facing);
        if (change > AIM_SLACK || foot->blocked) {
            aim(stepper, now, side, wanted);
        }
    }
    float duration = stepper->pace.swing_time / now->hurry;
    foot->swing.progress = rw_min(foot->swing.progress + now->dt / duration, 1.0f);
    foot->time_left = (1.0f - foot->swing.progress) * duration;
    foot->swinging = foot->swing.progress < 1.0f;
    foot->place = foot->swinging ? rw_swing_place(&foot->swing) : foot->swing.to;
    foot->pitch = pitch_in_swing(foot);
    pass_outside(stepper, side);
    // The wall may have ended or moved since, but a path between two places clear of it can be too.
    float scale = stepper->def.scale;
    if (rw_foothold_intrusion(&foot->swing.from, scale, &stepper->wall) < 1e-3f &&
        rw_foothold_intrusion(&foot->swing.to, scale, &stepper->wall) < 1e-3f) {
        rw_foothold_back_away(&foot->place, scale, &stepper->wall);
    }
}

// The heel rises as the foot is left behind: sooner if the body is climbing from it or sinking.
static void roll(rw_stepper *stepper, const moment *now, int side) {
    rw_foot *foot = &stepper->feet[side];
    float scale = stepper->def.scale;
    float behind =
        rw_dot(rw_sub(now->root->position, foot->place.point), foot->place.facing) / scale;
    float below = (stepper->level - foot->place.point.z) / scale;
    float trailing = rw_max(behind - 0.23f, 0.0f);
    float goal = 22.0f * trailing * trailing / (1.0f + 2.0f * trailing) +
                 6.0f * rw_max(below - 0.02f, 0.0f) +
                 3.0f * rw_max(-below, 0.0f) * rw_ease(behind, 0.0f, 0.25f);
    goal = rw_min(goal, MOST_PITCH);
    float rate = foot->pitch >= 0.0f && goal > foot->pitch ? RISING_RATE : SINKING_RATE;
    foot->pitch = rw_approach(foot->pitch, goal, rate * now->dt / scale);
}

// Until `offset`, changing at `rate`, passes `low` or `high`.
static float time_within(float offset, float rate, float low, float high) {
    if (fabsf(rate) < 1e-3f) {
        return INFINITY;
    }
    return rw_max(((rate > 0.0f ? high : low) - offset) / rate, 0.0f);
}

// Until the body has gone as far from a standing foot as its leg allows.
static float time_in_reach(const rw_stepper *stepper, const moment *now, int side) {
    const rw_foot *foot = &stepper->feet[side];
    if (foot->swinging) {
        return INFINITY;
    }
    float scale = stepper->def.scale, sign = rw_side_sign(side), turn = now->root->turn_rate;
    rw_vec3 offset = rw_sub(foot->place.point, now->root->position);
    float ahead = rw_dot(offset, now->facing);
    float out = sign * rw_dot(offset, rw_left_of(now->facing)) - stepper->def.half_width;
    float along = time_within(ahead, -now->velocity.x, -REACH_BEHIND * scale, REACH_AHEAD * scale);
    float across = time_within(out, -sign * now->velocity.y, -REACH_IN * scale, REACH_OUT * scale);
    float around =
        time_within(angle_between(now->facing, foot->place.facing), -turn, -REACH_TURN, REACH_TURN);
    return rw_min(along, rw_min(across, around));
}

// How badly a standing foot needs to step: more than 1 if it is beyond the slack.
static float need_of(const rw_stepper *stepper, const moment *now, int side) {
    const rw_foot *foot = &stepper->feet[side];
    if (foot->swinging) {
        return 0.0f;
    }
    rw_foothold home = home_after(stepper, now->root, side, stepper->pace.period);
    // A foot that the terrain moved is judged by where it was meant to go, or it would never rest.
    float away = rw_min(rw_length(rw_horizontal(rw_sub(home.point, foot->place.point))),
                        rw_length(rw_horizontal(rw_sub(home.point, foot->wanted.point))));
    float need = rw_hypot(away / stepper->def.slack,
                          rw_distance(home.facing, foot->place.facing) / stepper->def.turn_slack);
    // Other things being equal, the foot on the side that the body is going to steps first.
    float leads =
        rw_side_sign(side) * (now->velocity.y + 0.1f * now->root->turn_rate + stepper->favour);
    return need > 1.0f && leads > 1e-3f ? 1.1f * need : need;
}

// The side that should lift now that it is time, or -1.
static int next_side(const rw_stepper *stepper, const moment *now) {
    int last = stepper->last, other = 1 - last;
    float need_of_last = need_of(stepper, now, last), need_of_other = need_of(stepper, now, other);
    if (rw_max(need_of_last, need_of_other) <= 1.0f) {
        return -1;
    }
    return need_of_last > need_of_other + 1e-3f && !stepper->feet[other].swinging ? last : other;
}

static void take_steps(rw_stepper *stepper, moment *now) {
    float times[] = {time_in_reach(stepper, now, RW_LEFT), time_in_reach(stepper, now, RW_RIGHT)};
    int urgent = times[RW_RIGHT] < times[RW_LEFT];
    float until_lift = (1.0f - stepper->phase) * stepper->pace.period;
    now->hurry = rw_clamp(until_lift / (times[urgent] + 1e-6f), stepper->tempo, MOST_HURRY);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (stepper->feet[side].swinging) {
            swing_on(stepper, now, side);
        } else {
            roll(stepper, now, side);
        }
    }
    // What is left of the time after a foot is due goes to its swing, whatever the frame rate.
    float overdue = stepper->phase < 1.0f ? now->dt - until_lift / now->hurry : 0.0f;
    int side = overdue >= 0.0f ? next_side(stepper, now) : -1;
    side = side < 0 && times[urgent] == 0.0f ? urgent : side;
    stepper->content = side < 0 && overdue >= 0.0f && !stepper->feet[RW_LEFT].swinging &&
                       !stepper->feet[RW_RIGHT].swinging;
    if (side < 0 || stepper->feet[side].swinging) {
        stepper->phase = rw_min(stepper->phase + now->dt * now->hurry / stepper->pace.period, 1.0f);
        return;
    }
    now->dt = rw_clamp(overdue, 0.0f, 0.5f * stepper->pace.period);
    float other_time = time_in_reach(stepper, now, 1 - side) + 1e-6f;
    now->hurry = rw_clamp(stepper->pace.period / other_time, stepper->tempo, MOST_HURRY);
    lift_foot(stepper, now, side);
    stepper->phase = now->dt * now->hurry / stepper->pace.period;
    swing_on(stepper, now, side);
}

// Now and then, and for as long as it is found to move, standing feet feel for the ground.
static void feel_ground(rw_stepper *stepper, const rw_terrain *terrain, const rw_root *root,
                        float dt) {
    bool is_lifted = root->position.z != stepper->root_height;
    stepper->root_height = root->position.z;
    stepper->until_feel -= dt;
    if (stepper->until_feel > 0.0f && !is_lifted) {
        return;
    }
    stepper->until_feel = FEEL_INTERVAL;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_foothold *place = &stepper->feet[side].place;
        if (stepper->feet[side].swinging) {
            continue;
        }
        rw_terrain_hit ground;
        if (!rw_foothold_feel(terrain, place, stepper->def.scale, &ground)) {
            ground = (rw_terrain_hit){root->position, rw_unit_axis(2)};
        }
        if (fabsf(ground.point.z - place->point.z) > 1e-4f) {
            place->point.z = rw_approach(place->point.z, ground.point.z, GROUND_SPEED * dt);
            place->normal = ground.normal;
            stepper->until_feel = 0.0f;
        }
    }
}

// Between the feet, but as low as the lower one whenever both are down.
static float level_of_feet(const rw_stepper *stepper) {
    float sum = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_foot *foot = &stepper->feet[side];
        sum += foot->swinging
                   ? rw_mix(foot->swing.from.point.z, foot->swing.to.point.z, foot->swing.progress)
                   : foot->place.point.z;
    }
    float gap = destination(&stepper->feet[RW_LEFT])->point.z -
                destination(&stepper->feet[RW_RIGHT])->point.z;
    return 0.5f * (sum - fabsf(gap));
}

static moment moment_of(const rw_terrain *terrain, const rw_root *root, float dt) {
    rw_vec3 facing = rw_facing(root->heading);
    rw_vec3 velocity = {rw_dot(root->velocity, facing), rw_dot(root->velocity, rw_left_of(facing)),
                        0.0f};
    return (moment){terrain, root, facing, velocity, dt, 1.0f};
}

void rw_stepper_reset(rw_stepper *stepper, const rw_stepper_def *def, const rw_terrain *terrain,
                      const rw_root *root) {
    *stepper = (rw_stepper){.def = *def,
                            .pace = rw_pace_for((rw_vec3){0}, 0.0f, def->scale, def->half_width, 1),
                            .phase = 1.0f,
                            .haste = 1.0f,
                            .tempo = 1.0f,
                            .root_height = root->position.z};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_foot *foot = &stepper->feet[side];
        foot->place = foot->wanted = home_after(stepper, root, side, 0.0f);
        rw_foothold_find(terrain, root->position, def->scale, &foot->place, &stepper->wall);
    }
    stepper->level = level_of_feet(stepper);
}

// Whether nothing has moved since both feet were last found to be content.
static bool is_at_rest(const rw_stepper *stepper, const rw_root *root) {
    return stepper->content && rw_dot(root->velocity, root->velocity) == 0.0f &&
           root->turn_rate == 0.0f && stepper->level == level_of_feet(stepper) &&
           stepper->feet[RW_LEFT].pitch == 0.0f && stepper->feet[RW_RIGHT].pitch == 0.0f;
}

void rw_stepper_update(rw_stepper *stepper, const rw_terrain *terrain, const rw_root *root,
                       float dt) {
    feel_ground(stepper, terrain, root, dt);
    if (!is_at_rest(stepper, root)) {
        moment now = moment_of(terrain, root, dt);
        stepper->pace = pace_now(stepper, &now);
        take_steps(stepper, &now);
    }
    stepper->level = rw_follow(stepper->level, level_of_feet(stepper), LEVEL_LAG, dt);
}

static void move_foothold(rw_foothold *hold, rw_pose move) {
    *hold = (rw_foothold){rw_transform(move, hold->point), rw_rotate(move.rotation, hold->normal),
                          rw_rotate(move.rotation, hold->facing)};
}

void rw_stepper_move(rw_stepper *stepper, rw_pose move) {
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_foot *foot = &stepper->feet[side];
        move_foothold(&foot->place, move);
        move_foothold(&foot->wanted, move);
        move_foothold(&foot->swing.from, move);
        move_foothold(&foot->swing.to, move);
        foot->swing.crest += move.position.z;
        foot->swing.offset = rw_rotate(move.rotation, foot->swing.offset);
        foot->swing.facing_offset = rw_rotate(move.rotation, foot->swing.facing_offset);
    }
    stepper->wall = (rw_terrain_hit){0};
    stepper->level += move.position.z;
    stepper->root_height += move.position.z;
}

rw_pose rw_ankle_at(const rw_stepper_def *def, const rw_foothold *place, float pitch) {
    rw_vec3 up = place->normal, forward = place->facing;
    forward.z = -rw_dot(forward, up) / up.z;
    forward = rw_normalize_or(forward, place->facing);
    rw_quat flat = rw_quat_from_axes((rw_axes){forward, rw_cross(up, forward), up});
    rw_vec3 ankle = rw_v3(0.0f, 0.0f, def->ankle_height);
    if (pitch == 0.0f) {
        return rw_make_pose(rw_add(place->point, rw_rotate(flat, ankle)), flat);
    }
    // The foot turns about the toes' joint, which rides up on the round ball of the foot.
    // On the heel it turns about the ankle.
    rw_quat tilt = rw_quat_about(rw_unit_axis(1), pitch);
    if (pitch > 0.0f) {
        ankle = rw_add(ankle, rw_sub(def->ankle_to_toes, rw_rotate(tilt, def->ankle_to_toes)));
        ankle.z += 0.5f * pitch * (def->ankle_height + def->ankle_to_toes.z);
    } else {
        ankle.z -= HEEL_RISE * def->scale * pitch;
    }
    return rw_make_pose(rw_add(place->point, rw_rotate(flat, ankle)), rw_quat_multiply(flat, tilt));
}
