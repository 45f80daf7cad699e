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
#include "world/past.h"

// The speed in m/s and the rate of turn in rad/s at which the vignette is whole, and its lag.
#define VIGNETTE_SPEED 0.8f
#define VIGNETTE_TURN 0.8f
#define VIGNETTE_LAG 0.15f

// Of a wished-for hand, so that the real one hides it when they are together.
#define WISH_THINNESS 0.85f

struct rw_vr_stage {
    rw_past past;
    rw_carrier *carriers; // one for each of the crowd
    int carrier_capacity;
    rw_draw_list list;

    float most_vignette, vignette;
    int64_t vignette_step;
};

typedef struct moment {
    rw_vr_stage *stage;
    const rw_world *world;
    rw_instant instant;
    bool shows_wish;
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
        rw_past_free(&stage->past);
        free(stage->carriers);
        rw_draw_list_free(&stage->list);
        free(stage);
    }
}

bool rw_vr_stage_remember(rw_vr_stage *stage, const rw_world *world, rw_error *error) {
    return rw_past_remember(&stage->past, world, error);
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
    if (!rw_is_leap(pending) ||
        !rw_replicant_check_control(replicant, replicant->control, &ignored)) {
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
        rw_carrier *moved = &at->stage->carriers[i];
        *moved = rw_wind_replicant_back(&at->instant, &figure, &seat);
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
    int holder = body->holder != 0 ? rw_crowd_find(&at->world->crowd, body->holder) : -1;
    return rw_wind_body_back(&at->instant, body, holder >= 0 ? &at->stage->carriers[holder] : NULL);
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
    float elapsed = (float)llabs(at->world->step_count - stage->vignette_step) * at->instant.dt;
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
    rw_carrier *carriers = rw_reserve(stage->carriers, &stage->carrier_capacity, world->crowd.count,
                                      sizeof *carriers, error);
    if (carriers == NULL) {
        return false;
    }
    stage->carriers = carriers;
    rw_draw_list_clear(&stage->list);
    moment at = {stage, world, rw_instant_in_last_step(&stage->past, world, share), shows_wish};
    picture->list = &stage->list;
    picture->view = rw_operator_look(driver->operator_slot, driver->replicant);
    picture->vignette = follow_vignette(&at, driver->replicant->velocity);
    return draw_crowd(&at, driver->replicant, &picture->view, error) &&
           draw_bodies(&at, picture->view.eyes.position.z, error);
}
