#include "world/past.h"

#include <stdlib.h>

#include "base/memory.h"

// Metres and radians that a step may add to what velocities explain, as in settling on the ground.
#define SHIFT_SLACK 0.02f
#define TURN_SLACK 0.05f

// A displacement beyond these is a snap turn or a rewind, and not a walker keeping under a person.
#define LONGEST_DRIFT 0.1f
#define WIDEST_DRIFT 0.1f

// No joint moves this fast, in m/s, but by an edit.
#define FASTEST_JOINT 30.0f

typedef struct rw_past_motion {
    rw_id id;
    rw_pose pose;
    rw_twist velocity;
} past_motion;

typedef struct rw_past_replicant {
    past_motion base;
    rw_posture posture;
    rw_chair_state chair;
} past_replicant;

void rw_past_free(rw_past *past) {
    free(past->bodies);
    free(past->replicants);
}

static past_motion motion_of_body(const rw_body *body) {
    return (past_motion){body->id, rw_collider_pose(body->collider),
                         rw_collider_velocity(body->collider)};
}

static past_motion motion_of_base(const rw_replicant *replicant) {
    return (past_motion){replicant->id, replicant->base, replicant->velocity};
}

bool rw_past_remember(rw_past *past, const rw_world *world, rw_error *error) {
    past->body_count = past->replicant_count = 0;
    past_motion *bodies = rw_reserve(past->bodies, &past->body_capacity, world->scene.body_count,
                                     sizeof *bodies, error);
    if (bodies == NULL) {
        return false;
    }
    past->bodies = bodies;
    past_replicant *replicants = rw_reserve(past->replicants, &past->replicant_capacity,
                                            world->crowd.count, sizeof *replicants, error);
    if (replicants == NULL) {
        return false;
    }
    past->replicants = replicants;
    past->step_count = world->step_count;
    for (int i = 0; i < world->scene.body_count; i++) {
        if (world->scene.bodies[i]->motion != RW_MOTION_STATIC) {
            bodies[past->body_count++] = motion_of_body(world->scene.bodies[i]);
        }
    }
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        replicants[past->replicant_count++] =
            (past_replicant){motion_of_base(replicant), replicant->posture, replicant->chair};
    }
    return true;
}

static int compare_ids(const void *id, const void *past) {
    return *(const rw_id *)id - ((const past_motion *)past)->id;
}

// Both kinds of record begin with a past_motion.
static const void *find_past(const rw_instant *at, rw_id id, const void *records, int count,
                             size_t size) {
    return at->has_past && count > 0 ? bsearch(&id, records, (size_t)count, size, compare_ids)
                                     : NULL;
}

static rw_pose blend(rw_pose from, rw_pose to, float share) {
    return rw_make_pose(rw_lerp(from.position, to.position, share),
                        rw_quat_blend(from.rotation, to.rotation, share));
}

static float blend_angle(float from, float to, float share) {
    return from + share * rw_wrap_angle(to - from);
}

static bool is_within(rw_pose from, rw_pose to, float shift, float turn) {
    return rw_distance(from.position, to.position) <= shift &&
           rw_length(rw_rotation_vector(from.rotation, to.rotation)) <= turn;
}

// Edits leave no mark on a world, so a jump is known by being more than its velocities explain.
static bool has_moved_smoothly(const past_motion *before, const past_motion *now, float dt) {
    float speed = rw_length(before->velocity.linear) + rw_length(now->velocity.linear);
    float spin = rw_length(before->velocity.angular) + rw_length(now->velocity.angular);
    return is_within(before->pose, now->pose, SHIFT_SLACK + speed * dt, TURN_SLACK + spin * dt);
}

static float length_of(rw_planar displacement) {
    return rw_hypot(displacement.forward, displacement.left);
}

bool rw_is_leap(rw_planar displacement) {
    return length_of(displacement) > LONGEST_DRIFT || fabsf(displacement.turn) > WIDEST_DRIFT;
}

// Where the base was once the last step had made its displacement, which takes no time. False if it
// has been put somewhere since.
static bool find_start(const rw_instant *at, const past_replicant *past,
                       const rw_replicant *replicant, rw_pose *start) {
    rw_planar made = replicant->command.displacement;
    past_motion now = motion_of_base(replicant);
    *start = past->base.pose;
    if (length_of(made) == 0.0f && made.turn == 0.0f) {
        return has_moved_smoothly(&past->base, &now, at->dt);
    }
    // It may have been blocked, so the record gives only the most that it can have been.
    *start = rw_pose_advance(now.pose, now.velocity, -at->dt);
    return is_within(past->base.pose, *start, length_of(made) + SHIFT_SLACK,
                     fabsf(made.turn) + TURN_SLACK);
}

static bool has_posed_smoothly(const rw_posture *before, const rw_posture *now, float dt) {
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        if (rw_distance(before->bones[bone].position, now->bones[bone].position) >
            FASTEST_JOINT * dt) {
            return false;
        }
    }
    return true;
}

static void blend_parts(const past_replicant *past, rw_replicant *figure, float share) {
    for (int bone = 0; bone < RW_BONE_COUNT; bone++) {
        rw_pose *pose = &figure->posture.bones[bone];
        *pose = blend(past->posture.bones[bone], *pose, share);
    }
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        rw_wheel *wheel = &figure->chair.wheels[i];
        wheel->spin = blend_angle(past->chair.wheels[i].spin, wheel->spin, share);
        wheel->swivel = blend_angle(past->chair.wheels[i].swivel, wheel->swivel, share);
    }
}

rw_carrier rw_wind_replicant_back(const rw_instant *at, rw_replicant *figure, rw_pose *seat) {
    const past_replicant *past =
        find_past(at, figure->id, at->past->replicants, at->past->replicant_count, sizeof *past);
    rw_pose now = figure->base, start;
    *seat = now;
    if (past == NULL || !find_start(at, past, figure, &start)) {
        return (rw_carrier){false, now, now, now};
    }
    *seat = blend(start, now, at->share);
    figure->base =
        rw_is_leap(figure->command.displacement) ? *seat : blend(past->base.pose, now, at->share);
    bool is_blended = has_posed_smoothly(&past->posture, &figure->posture, at->dt);
    if (is_blended) {
        blend_parts(past, figure, at->share);
    }
    return (rw_carrier){is_blended, past->base.pose, now, figure->base};
}

rw_pose rw_wind_body_back(const rw_instant *at, const rw_body *body, const rw_carrier *by) {
    if (body->motion == RW_MOTION_STATIC) {
        return rw_collider_pose(body->collider);
    }
    past_motion now = motion_of_body(body);
    const past_motion *past =
        find_past(at, body->id, at->past->bodies, at->past->body_count, sizeof *past);
    if (by == NULL) {
        bool is_blended = past != NULL && has_moved_smoothly(past, &now, at->dt);
        return is_blended ? blend(past->pose, now.pose, at->share) : now.pose;
    }
    // In its holder's frame, as the hand is.
    rw_pose held = rw_relative(by->now, now.pose);
    if (past != NULL && by->is_blended) {
        held = blend(rw_relative(by->before, past->pose), held, at->share);
    }
    return rw_compose(by->drawn, held);
}
