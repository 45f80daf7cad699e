// move_by, move_to, turn_by and turn_to. Each is a turn on the spot, a straight run, or both.
#include "actions/drive.h"
#include "actions/avoid.h"
#include "actions/controllers.h"
#include "actions/rules.h"
#include "actions/target.h"
#include "base/check.h"
#include "ik/foothold.h"
#include "replicant/wheelchair.h"

// A run steers for a point on its line this far ahead, which brings it back after a shove. Near
// the end that point lies a little past the goal, so that it does not swerve as it arrives.
#define AIM_AHEAD 1.0f
#define AIM_BEYOND 0.4f
#define STEERING_GAIN 4.0f

// How far short of a body move_to stops.
#define STAND_OFF 0.06f

// At the reference height, a walker stops this much further off: from what is low, for its last
// step to land, and from a shelf above this height, to bring a load down between that and its
// chest.
#define WALKERS_ROOM 0.12f
#define HIGH_SHELF 1.1f

// Seconds between looks ahead, and the metres or radians that a look adds to the stopping distance.
#define LOOK_INTERVAL 0.05f
#define LOOK_MARGIN 0.15f

// Seconds without progress before a base at rest has stalled, and before a moving one has.
#define STALL_TIME 1.0f
#define WANDER_TIME 5.0f

static bool is_turn(const rw_action_def *def) {
    return def->kind == RW_TURN_BY || def->kind == RW_TURN_TO;
}

static bool check(const rw_driver *driver, const rw_action_def *def, rw_error *error) {
    (void)driver;
    bool turns = def->kind != RW_MOVE_BY;
    const char *tolerance = is_turn(def) ? "arrived_at" : "aligned_at";
    const char *rate = is_turn(def) ? "speed" : "turn_speed";
    return (def->kind != RW_TURN_BY || rw_check_angle(def->amount, "angle", error)) &&
           rw_check_range(def->amount, -RW_MAX_COORDINATE, RW_MAX_COORDINATE, "distance", "m",
                          error) &&
           rw_check_range(def->duration, 0.0f, 600.0f, "reset_arms_duration", "s", error) &&
           (!turns || (rw_check_range(def->aligned_at, 1e-4f, RW_PI, tolerance, "rad", error) &&
                       rw_check_range(def->turn_rate, 0.01f, 1e6f, rate, "rad/s", error))) &&
           (is_turn(def) ||
            (rw_check_range(def->arrived_at, 1e-4f, 1000.0f, "arrived_at", "m", error) &&
             rw_check_range(def->speed, 0.01f, 1e6f, "speed", "m/s", error)));
}

// The most that a chair's motors can change its speed or turn rate by in a second.
static float motor_acceleration(const rw_physique *physique, bool turning) {
    const rw_chair_def *chair = &physique->def.chair;
    float force = 2.0f * chair->max_torque / chair->wheel_radius;
    return turning ? force * physique->wheels[RW_LEFT].y / rw_axle_inertia(physique)
                   : force / chair->mass;
}

float rw_base_acceleration(const rw_replicant *replicant, bool turning) {
    if (!rw_has_wheels(replicant)) {
        return turning ? 8.0f : 2.0f;
    }
    return rw_min(0.4f * motor_acceleration(&replicant->physique, turning), turning ? 3.0f : 1.0f);
}

float rw_base_rate(const rw_replicant *replicant, bool turning) {
    return turning ? replicant->velocity.angular.z
                   : rw_dot(replicant->velocity.linear, rw_quat_axes(replicant->base.rotation).x);
}

static rw_vec3 offset_to(const rw_replicant *replicant, rw_vec3 point) {
    return rw_horizontal(rw_sub(point, replicant->base.position));
}

// The turn that would face along `offset`; none if that is too short to have a direction.
static float bearing(const rw_replicant *replicant, rw_vec3 offset) {
    return rw_length(offset) > 1e-3f
               ? rw_wrap_angle(rw_atan2(offset.y, offset.x) - replicant->heading)
               : 0.0f;
}

static void begin_phase(const rw_replicant *replicant, rw_drive *drive, bool turning,
                        float amount) {
    drive->turning = turning;
    drive->sign = amount < 0.0f ? -1.0f : 1.0f;
    drive->turn_left = turning ? amount : 0.0f;
    drive->last_heading = replicant->heading;
    drive->command = rw_base_rate(replicant, turning);
    drive->next_look = 0.0f;
    drive->progress = rw_progress_start();
}

static rw_vec3 destination(const rw_driver *driver, const rw_action_def *def) {
    return rw_target_point(driver, &def->target, (rw_bounds_point)def->bounds_point);
}

// The table or shelf that a target body stands on.
static rw_id find_support(const rw_driver *driver, const rw_action_def *def) {
    const rw_replicant *replicant = driver->replicant;
    rw_vec3 centre = rw_collider_centre_of_mass(rw_find_collider(driver, def->target.id));
    float above_ground = centre.z - replicant->base.position.z - replicant->physique.step_height;
    rw_ray down = {centre, rw_v3(0, 0, -1), above_ground};
    rw_hit hit;
    return above_ground > 0.0f &&
                   rw_physics_raycast(replicant->scene->physics, down,
                                      rw_filter_for(RW_LAYERS_BODIES, def->target.id), &hit)
               ? hit.other.id
               : 0;
}

// move_to aims a little inside `arrived_at`, so that it ends within it.
static float stopping_radius(const rw_action_def *def) {
    return def->kind == RW_MOVE_TO ? def->arrived_at - rw_min(0.08f, 0.8f * def->arrived_at) : 0.0f;
}

static void plan_move_to(const rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_drive *drive = &action->drive;
    drive->goal = destination(driver, &action->def);
    drive->support = action->def.target.has_id ? find_support(driver, &action->def) : 0;
    rw_vec3 offset = offset_to(replicant, drive->goal);
    drive->direction = rw_normalize_or(offset, rw_facing(replicant->heading));
    float turn = bearing(replicant, offset);
    if (rw_length(offset) <= action->def.arrived_at) {
        drive->goal = rw_add_scaled(replicant->base.position, drive->direction,
                                    rw_min(rw_length(offset), stopping_radius(&action->def)));
        turn = 0.0f;
    }
    bool turning = fabsf(turn) > action->def.aligned_at;
    begin_phase(replicant, drive, turning, turning ? turn : 1.0f);
}

static void start(const rw_driver *driver, rw_action *action, const rw_action *previous) {
    const rw_replicant *replicant = driver->replicant;
    const rw_action_def *def = &action->def;
    rw_drive *drive = &action->drive;
    action->channels = RW_CHANNEL_BASE;
    if (def->kind == RW_MOVE_TO) {
        plan_move_to(driver, action);
    } else if (def->kind == RW_TURN_TO) {
        rw_vec3 offset = offset_to(replicant, destination(driver, def));
        begin_phase(replicant, drive, true, bearing(replicant, offset));
    } else {
        begin_phase(replicant, drive, def->kind == RW_TURN_BY, def->amount);
        drive->direction = rw_scale(rw_facing(replicant->heading), drive->sign);
        drive->goal = rw_add_scaled(replicant->base.position, drive->direction, fabsf(def->amount));
    }
    if (previous != NULL && previous->drive.turning == drive->turning &&
        previous->drive.sign == drive->sign) {
        rw_refuse_repeat(driver, action, previous);
    }
}

// Its first `wary_count` shapes stay `extra` further off.
static float room_for(const rw_collider *own, const rw_collider *other, rw_vec3 direction,
                      int wary_count, float extra) {
    int count = 0;
    const rw_shape *shapes = rw_collider_shapes(own, &count);
    float room = INFINITY;
    for (int i = 0; i < count; i++) {
        rw_gap gap;
        if (rw_collider_gap(other, &shapes[i], 1.5f, &gap)) {
            float closing = -rw_dot(gap.normal, direction);
            float stand_off = STAND_OFF + (i < wary_count ? extra : 0.0f);
            room = closing > 0.1f ? rw_min(room, (gap.distance - stand_off) / closing) : room;
        }
    }
    return room;
}

// How far the hull and what it carries can go on, and stay STAND_OFF from a body.
static float room_before(const rw_driver *driver, rw_id id, const rw_drive *drive) {
    const rw_replicant *replicant = driver->replicant;
    const rw_physique *physique = &replicant->physique;
    rw_vec3 direction = drive->direction;
    const rw_collider *other = rw_find_collider(driver, id);
    if (other == NULL) {
        return INFINITY;
    }
    bool is_high = drive->support != 0 &&
                   drive->goal.z - replicant->base.position.z > HIGH_SHELF * physique->scale;
    int wary_count =
        is_high && !rw_has_wheels(replicant) ? physique->hull_count : physique->skirt_count;
    float room =
        room_for(replicant->hull, other, direction, wary_count, WALKERS_ROOM * physique->scale);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        const rw_body *load = replicant->grips[side].load;
        if (load != NULL && load->id != id) {
            room = rw_min(room, room_for(load->collider, other, direction, 0, 0.0f));
            room = rw_min(room,
                          room_for(replicant->arm_colliders[side][2], other, direction, 0, 0.0f));
        }
    }
    return rw_max(room, 0.0f);
}

// In radians or metres: positive while the base has further to go in the direction of `sign`.
static float remaining(const rw_driver *driver, const rw_action *action) {
    const rw_drive *drive = &action->drive;
    if (drive->turning) {
        return drive->sign * drive->turn_left;
    }
    float ahead = rw_dot(offset_to(driver->replicant, drive->goal), drive->direction) -
                  stopping_radius(&action->def);
    if (action->def.target.has_id) {
        ahead = rw_min(ahead, room_before(driver, action->def.target.id, drive));
        ahead = rw_min(ahead, room_before(driver, drive->support, drive));
    }
    // move_to is content anywhere inside its radius, and does not back out to the rim.
    return ahead < 0.0f ? rw_min(ahead + stopping_radius(&action->def), 0.0f) : ahead;
}

static bool sees_obstacle(const rw_driver *driver, rw_action *action, float left) {
    const rw_replicant *replicant = driver->replicant;
    rw_drive *drive = &action->drive;
    drive->next_look -= replicant->scene->dt;
    // A walker's hull is round, so turning cannot bring it against anything.
    bool harmless = drive->turning && !rw_has_wheels(replicant);
    if (!driver->rules.avoid || harmless || drive->next_look > 0.0f || left <= 0.0f) {
        return false;
    }
    drive->next_look = LOOK_INTERVAL;
    float rate = rw_max(drive->sign * rw_base_rate(replicant, drive->turning), 0.0f);
    // A walker stops at once, but its leading foot is ahead of it.
    float stopping = rw_has_wheels(replicant)
                         ? rate * rate / (4.0f * rw_base_acceleration(replicant, drive->turning))
                         : 0.25f * rate;
    float look = rw_min(left, stopping + rate * LOOK_INTERVAL + LOOK_MARGIN) * drive->sign;
    rw_id obstacle =
        rw_find_obstacle(driver, drive->turning ? 0.0f : look, drive->turning ? look : 0.0f);
    if (obstacle != 0) {
        char label[RW_LABEL_SIZE];
        rw_action_fail(action, RW_DETECTED_OBSTACLE, "%s is in the way",
                       rw_scene_label(replicant->scene, obstacle, label));
    }
    return obstacle != 0;
}

// Speeds up gently, and slows so as to come to rest where nothing is left.
static float next_command(const rw_replicant *replicant, const rw_action *action, float left) {
    const rw_drive *drive = &action->drive;
    const rw_physique *physique = &replicant->physique;
    float dt = replicant->scene->dt, most = rw_base_acceleration(replicant, drive->turning);
    float cruise = drive->turning ? rw_min(action->def.turn_rate, physique->max_turn_rate)
                                  : rw_min(action->def.speed, physique->def.max_speed);
    float stopping = rw_min(sqrtf(2.0f * most * fabsf(left)), 0.5f * fabsf(left) / dt);
    float way = left < 0.0f ? -drive->sign : drive->sign;
    float gathering = rw_max(way * drive->command, 0.0f) + most * dt;
    return way * rw_min(rw_min(cruise, stopping), gathering);
}

static void follow_target(const rw_driver *driver, rw_action *action) {
    rw_drive *drive = &action->drive;
    rw_vec3 goal = destination(driver, &action->def);
    rw_vec3 offset = offset_to(driver->replicant, goal);
    if (rw_length(offset) > action->def.arrived_at) {
        drive->goal = goal;
        if (rw_length(offset) > AIM_BEYOND) {
            drive->direction = rw_normalize_or(offset, drive->direction);
        }
    }
}

static void before_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_drive *drive = &action->drive;
    if (action->def.kind == RW_MOVE_TO && !drive->turning) {
        follow_target(driver, action);
    }
    float left = remaining(driver, action);
    if (sees_obstacle(driver, action, left)) {
        return;
    }
    drive->command = next_command(replicant, action, left);
    rw_planar velocity = {0.0f, 0.0f, drive->command};
    if (!drive->turning) {
        rw_vec3 offset = offset_to(replicant, drive->goal);
        float ahead = rw_min(rw_dot(offset, drive->direction) + AIM_BEYOND, AIM_AHEAD);
        rw_vec3 aim = rw_add_scaled(rw_reject(offset, drive->direction), drive->direction, ahead);
        float error = bearing(replicant, rw_scale(aim, drive->sign));
        // Steering fades with speed, so that a run never ends in a turn on the spot.
        float most = 3.0f * fabsf(drive->command);
        velocity = (rw_planar){drive->command, 0.0f, rw_clamp(STEERING_GAIN * error, -most, most)};
    }
    replicant->control->base_mode = RW_BASE_VELOCITY;
    replicant->control->velocity = velocity;
}

static void end_turn(const rw_driver *driver, rw_action *action, float left) {
    if (fabsf(left) > action->def.aligned_at + 1e-3f) {
        rw_action_fail(action, RW_FAILED_TO_TURN, "stalled with %.2f rad left to turn",
                       fabsf(left));
    } else if (action->def.kind == RW_MOVE_TO) {
        begin_phase(driver->replicant, &action->drive, false, 1.0f);
    } else {
        rw_action_succeed(action);
    }
}

static void end_run(const rw_driver *driver, rw_action *action, float left) {
    const rw_drive *drive = &action->drive;
    rw_vec3 offset = offset_to(driver->replicant, drive->goal);
    bool beside_body = action->def.target.has_id && left < STAND_OFF &&
                       rw_dot(offset, drive->direction) > stopping_radius(&action->def) + STAND_OFF;
    if (beside_body || rw_length(offset) <= action->def.arrived_at + 1e-3f) {
        rw_action_succeed(action);
    } else {
        rw_action_fail(action, RW_FAILED_TO_MOVE, "stalled %.2f m from the destination",
                       rw_length(offset));
    }
}

static void after_step(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_drive *drive = &action->drive;
    bool ignores_contacts = drive->turning && !rw_has_wheels(replicant);
    if (!ignores_contacts && rw_end_on_collision(driver, action)) {
        return;
    }
    drive->turn_left -= rw_wrap_angle(replicant->heading - drive->last_heading);
    drive->last_heading = replicant->heading;
    float left = remaining(driver, action);
    float cruise = drive->turning ? action->def.turn_rate : action->def.speed;
    float waited = rw_progress_update(&drive->progress, fabsf(left), rw_min(0.01f, 0.2f * cruise),
                                      replicant->scene->dt);
    bool at_rest = fabsf(rw_base_rate(replicant, drive->turning)) < 0.02f;
    if (waited < (at_rest ? STALL_TIME : WANDER_TIME) && !(at_rest && fabsf(left) < 5e-4f)) {
        return;
    }
    if (drive->turning) {
        end_turn(driver, action, left);
    } else {
        end_run(driver, action, left);
    }
}

void rw_halt_base(rw_driver *driver, const rw_action *action) {
    (void)action;
    driver->replicant->control->base_mode = RW_BASE_VELOCITY;
    driver->replicant->control->velocity = (rw_planar){0};
}

const rw_controller rw_drive_controller = {check, start, before_step, after_step, rw_halt_base};
