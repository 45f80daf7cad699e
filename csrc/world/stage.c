#include "world/stage.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "ik/smoothing.h"
#include "replicant/look.h"
#include "replicant/look_hands.h"
#include "teleop/parts.h"
#include "world/camera.h"

// Metres and radians that a step may add to what velocities explain, as in settling on the ground.
#define SHIFT_SLACK 0.02f
#define TURN_SLACK 0.05f

// A displacement beyond these is a snap turn or a rewind, and not a walker keeping under a person.
#define LONGEST_DRIFT 0.1f
#define WIDEST_DRIFT 0.1f

// No joint moves this fast, in m/s, but by an edit.
#define FASTEST_JOINT 30.0f

// The speed in m/s and the rate of turn in rad/s at which the vignette is whole, and its lag.
#define VIGNETTE_SPEED 0.8f
#define VIGNETTE_TURN 0.8f
#define VIGNETTE_LAG 0.15f

// Of a wished-for hand, so that the real one hides it when they are together.
#define WISH_THINNESS 0.85f

typedef struct past_motion {
    rw_id id;
    rw_pose pose;
    rw_twist velocity;
} past_motion;

typedef struct past_replicant {
    past_motion base;
    rw_posture posture;
    rw_chair_state chair;
} past_replicant;

// How a replicant is being drawn, which what it holds must follow.
typedef struct carrier {
    bool is_blended;
    rw_pose before, now, drawn; // its base
} carrier;

struct rw_vr_stage {
    int64_t step_count; // of the world that is remembered; both arrays are in order of id
    past_motion *bodies;
    int body_count, body_capacity;
    past_replicant *replicants;
    int replicant_count, replicant_capacity;

    carrier *carriers; // one for each of the crowd
    int carrier_capacity;
    rw_draw_list list;

    float most_vignette, vignette;
    int64_t vignette_step;
};

typedef struct moment {
    rw_vr_stage *stage;
    const rw_world *world;
    bool has_past, shows_wish;
    float share, dt;
} moment;

rw_vr_stage *rw_vr_stage_create(float vignette, rw_error *error) {
    if (!rw_check_range(vignette, 0.0f, 1.0f, "vignette", "", error)) {
        return NULL;
    }
    rw_vr_stage *stage = calloc(1, sizeof *stage);
    if (stage == NULL) {
        rw_fail_memory(error);
        return NULL;
    }
    stage->most_vignette = vignette;
    stage->list.detail = RW_DETAIL_HIGH;
    return stage;
}

void rw_vr_stage_destroy(rw_vr_stage *stage) {
    if (stage != NULL) {
        free(stage->bodies);
        free(stage->replicants);
        free(stage->carriers);
        rw_draw_list_free(&stage->list);
        free(stage);
    }
}

static past_motion motion_of_body(const rw_body *body) {
    return (past_motion){body->id, rw_collider_pose(body->collider),
                         rw_collider_velocity(body->collider)};
}

static past_motion motion_of_base(const rw_replicant *replicant) {
    return (past_motion){replicant->id, replicant->base, replicant->velocity};
}

bool rw_vr_stage_remember(rw_vr_stage *stage, const rw_world *world, rw_error *error) {
    stage->body_count = stage->replicant_count = 0;
    past_motion *bodies = rw_reserve(stage->bodies, &stage->body_capacity, world->scene.body_count,
                                     sizeof *bodies, error);
    if (bodies == NULL) {
        return false;
    }
    stage->bodies = bodies;
    past_replicant *replicants = rw_reserve(stage->replicants, &stage->replicant_capacity,
                                            world->crowd.count, sizeof *replicants, error);
    if (replicants == NULL) {
        return false;
    }
    stage->replicants = replicants;
    stage->step_count = world->step_count;
    for (int i = 0; i < world->scene.body_count; i++) {
        if (world->scene.bodies[i]->motion != RW_MOTION_STATIC) {
            bodies[stage->body_count++] = motion_of_body(world->scene.bodies[i]);
        }
    }
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        replicants[stage->replicant_count++] =
            (past_replicant){motion_of_base(replicant), replicant->posture, replicant->chair};
    }
    return true;
}

static int compare_ids(const void *id, const void *past) {
    return *(const rw_id *)id - ((const past_motion *)past)->id;
}

// Both kinds of record begin with a past_motion.
static const void *find_past(const moment *at, rw_id id, const void *records, int count,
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

static bool is_leap(rw_planar displacement) {
    return length_of(displacement) > LONGEST_DRIFT || fabsf(displacement.turn) > WIDEST_DRIFT;
}

// Where the base was once the last step had made its displacement, which takes no time. False if it
// has been put somewhere since.
static bool find_start(const moment *at, const past_replicant *past, const rw_replicant *replicant,
                       rw_pose *start) {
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

// Takes a copy of a replicant back through its last step. `seat` becomes the base that a view
// rides on. That has the whole of any displacement, since the play area moved to make up for it.
static carrier wind_back(const moment *at, rw_replicant *figure, rw_pose *seat) {
    const past_replicant *past =
        find_past(at, figure->id, at->stage->replicants, at->stage->replicant_count, sizeof *past);
    rw_pose now = figure->base, start;
    *seat = now;
    if (past == NULL || !find_start(at, past, figure, &start)) {
        return (carrier){false, now, now, now};
    }
    *seat = blend(start, now, at->share);
    figure->base =
        is_leap(figure->command.displacement) ? *seat : blend(past->base.pose, now, at->share);
    bool is_blended = has_posed_smoothly(&past->posture, &figure->posture, at->dt);
    if (is_blended) {
        blend_parts(past, figure, at->share);
    }
    return (carrier){is_blended, past->base.pose, now, figure->base};
}

static void seat_view(rw_operator_view *view, const rw_replicant *replicant, rw_pose seat) {
    if (!rw_has_wheels(replicant)) {
        seat.position.z = replicant->base.position.z; // the operator smooths that itself
    }
    view->rig = rw_pose_moved(view->rig, replicant->base, seat);
    view->eyes = rw_pose_moved(view->eyes, replicant->base, seat);
}

// The view makes a leap in the frame that asks for it, and the body must not be left behind.
static rw_pose after_pending_leap(const rw_replicant *replicant, rw_pose base) {
    rw_error ignored;
    rw_planar pending = replicant->control->displacement;
    if (!is_leap(pending) || !rw_replicant_check_control(replicant, replicant->control, &ignored)) {
        return base;
    }
    return rw_pose_moved(rw_displaced_base(replicant, pending), replicant->base, base);
}

static bool draw_wish(const moment *at, const rw_replicant *own, rw_pose seat, rw_error *error) {
    static const rw_color pale_blue = {140, 205, 255};
    const rw_control *wish = own->control;
    if (!rw_replicant_check_control(own, wish, error) ||
        !rw_draw_list_reserve(&at->stage->list, RW_SIDE_COUNT * RW_MOST_HAND_ITEMS, error)) {
        return false;
    }
    rw_replicant figure = *own;
    figure.base = rw_pose_moved(rw_displaced_base(own, wish->displacement), own->base, seat);
    figure.physique.scale *= WISH_THINNESS;
    memcpy(figure.command.fingers, wish->fingers, sizeof wish->fingers);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (wish->limb_modes[rw_hand_limb(side)] == RW_LIMB_TARGET) {
            rw_pose *wrist = &figure.posture.bones[rw_bone_of(side, RW_HAND)];
            *wrist = rw_overridden(wish, rw_hand_limb(side), *wrist);
            rw_replicant_draw_hand(&figure, side, pale_blue, false, &at->stage->list);
        }
    }
    return true;
}

static bool draw_crowd(const moment *at, const rw_replicant *own, rw_operator_view *view,
                       rw_error *error) {
    for (int i = 0; i < at->world->crowd.count; i++) {
        const rw_replicant *replicant = at->world->crowd.items[i];
        rw_replicant figure = *replicant;
        rw_pose seat;
        carrier *moved = &at->stage->carriers[i];
        *moved = wind_back(at, &figure, &seat);
        if (replicant == own) {
            seat_view(view, own, seat);
            moved->drawn = figure.base = after_pending_leap(own, figure.base);
        }
        if (!rw_replicant_draw(&figure, at->world->assets, replicant == own, &at->stage->list,
                               error) ||
            (replicant == own && at->shows_wish && !draw_wish(at, own, seat, error))) {
            return false;
        }
    }
    return true;
}

static rw_pose pose_to_draw(const moment *at, const rw_body *body) {
    if (body->motion == RW_MOTION_STATIC) {
        return rw_collider_pose(body->collider);
    }
    past_motion now = motion_of_body(body);
    const past_motion *past =
        find_past(at, body->id, at->stage->bodies, at->stage->body_count, sizeof *past);
    int holder = body->holder != 0 ? rw_crowd_find(&at->world->crowd, body->holder) : -1;
    if (holder < 0) {
        bool is_blended = past != NULL && has_moved_smoothly(past, &now, at->dt);
        return is_blended ? blend(past->pose, now.pose, at->share) : now.pose;
    }
    // In its holder's frame, as the hand is.
    const carrier *by = &at->stage->carriers[holder];
    rw_pose held = rw_relative(by->now, now.pose);
    if (past != NULL && by->is_blended) {
        held = blend(rw_relative(by->before, past->pose), held, at->share);
    }
    return rw_compose(by->drawn, held);
}

static bool draw_bodies(const moment *at, float eye_height, rw_error *error) {
    for (int i = 0; i < at->world->scene.body_count; i++) {
        const rw_body *body = at->world->scene.bodies[i];
        if (!rw_draw_list_reserve(&at->stage->list, body->piece_count, error)) {
            return false;
        }
        rw_draw_body(at->world->assets, body, pose_to_draw(at, body), eye_height, INFINITY,
                     &at->stage->list);
    }
    return true;
}

static float follow_vignette(const moment *at, rw_twist velocity) {
    rw_vr_stage *stage = at->stage;
    float motion = rw_max(rw_length(velocity.linear) / VIGNETTE_SPEED,
                          rw_length(velocity.angular) / VIGNETTE_TURN);
    float elapsed = (float)llabs(at->world->step_count - stage->vignette_step) * at->dt;
    stage->vignette_step = at->world->step_count;
    stage->vignette = rw_follow(stage->vignette, rw_min(motion, 1.0f), VIGNETTE_LAG, elapsed);
    return stage->most_vignette * rw_clamp(stage->vignette, 0.0f, 1.0f);
}

bool rw_vr_stage_draw(rw_vr_stage *stage, const rw_world *world, const rw_driver *driver,
                      float share, bool shows_wish, rw_vr_stage_picture *picture, rw_error *error) {
    if (!rw_check_range(share, 0.0f, 1.0f, "remainder", "", error) ||
        !rw_world_check_health(world, error)) {
        return false;
    }
    carrier *carriers = rw_reserve(stage->carriers, &stage->carrier_capacity, world->crowd.count,
                                   sizeof *carriers, error);
    if (carriers == NULL) {
        return false;
    }
    stage->carriers = carriers;
    rw_draw_list_clear(&stage->list);
    moment at = {stage,      world, world->step_count == stage->step_count + 1,
                 shows_wish, share, world->scene.dt};
    picture->list = &stage->list;
    picture->view = rw_operator_look(driver->operator_slot, driver->replicant);
    picture->vignette = follow_vignette(&at, driver->replicant->velocity);
    return draw_crowd(&at, driver->replicant, &picture->view, error) &&
           draw_bodies(&at, picture->view.eyes.position.z, error);
}
