#include "actions/haul.h"

#include "actions/errand.h"
#include "nav/doors.h"
#include "replicant/arms.h"
#include "replicant/handle.h"
#include "replicant/stance.h"
#include "scene/joints.h"

// Seconds for the hand to go out or come back, and the most that any stage lasts without progress.
#define REACH_TIME 0.6f
#define STALL_TIME 1.0f
#define LONGEST_REACH 5.0f

// The top speeds of the hand and the base in m/s, and the seconds that it takes to get up to them.
#define HAND_SPEED 0.55f
#define BASE_SPEED 0.4f
#define RAMP_TIME 0.4f

// The haul slows as the base or the body falls behind, and waits at this many metres.
#define BASE_LAG 0.025f
#define BODY_LAG 0.08f

// Each second, the base makes up this share of its errors.
#define BASE_GAIN 8.0f

// It waits rather than bring the body this near to another replicant, in metres.
#define COURTESY 0.1f

// A handle that is slower than this, in m/s, can be let go.
#define SETTLED 0.01f

static const rw_body *body_of(const rw_driver *driver, const rw_action *action) {
    return rw_scene_find(driver->replicant->scene, action->journey.chore.body);
}

// In the replicant's frame, with the fingers pointing away from the shoulder.
static rw_pose wrist_for(const rw_replicant *replicant, int side, rw_vec3 palm) {
    rw_vec3 own = rw_untransform(replicant->base, palm);
    rw_vec3 way = rw_sub(own, rw_upright_shoulder(replicant, side));
    float pitch = 0.4f * rw_atan2(-way.z, rw_length(rw_horizontal(way)));
    rw_quat rotation = rw_hand_pointing(side, rw_atan2(way.y, way.x + 0.1f), pitch);
    return rw_make_pose(rw_sub(own, rw_rotate(rotation, rw_palm_offset(replicant, side))),
                        rotation);
}

static unsigned channels_of(int side) {
    return rw_arm_channels(side) | rw_grip_channel(side);
}

void rw_begin_haul(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    const rw_haul *haul = &action->journey.chore.haul;
    const rw_body *body = body_of(driver, action);
    rw_driver_cancel(driver, channels_of(haul->side), "replaced by a later action");
    action->channels |= channels_of(haul->side);
    action->errand = (rw_errand){.side = haul->side, .motion = rw_motion_lasting(REACH_TIME)};
    rw_begin_stage(driver, action, RW_STAGE_GO);
    rw_open_hand(replicant, haul->side, (rw_vec3){0});
    rw_vec3 palm = rw_transform(rw_collider_pose(body->collider), haul->point);
    rw_motion_go(driver, &action->errand.motion, haul->side,
                 rw_anchor_to(driver, 0, wrist_for(replicant, haul->side, palm)), false);
}

static float last_knot(const rw_haul *haul) {
    return (float)(haul->count - 1);
}

// The base's distance at the present knot, and its change to the next.
static float distance_now(const rw_haul *haul, float *slope) {
    int index = (int)rw_min(haul->done, last_knot(haul) - 1.0f);
    *slope = haul->distances[index + 1] - haul->distances[index];
    return haul->distances[index] + *slope * (haul->done - (float)index);
}

static float base_lag(const rw_replicant *replicant, const rw_haul *haul, float *slope) {
    rw_point gone =
        rw_point_into(rw_point_of(haul->origin.position), rw_direction_of(haul->origin.heading),
                      rw_point_of(replicant->base.position));
    return distance_now(haul, slope) - gone.x;
}

static float position_now(const rw_haul *haul) {
    return haul->from + haul->step * haul->done;
}

static bool would_hit_someone(const rw_replicant *replicant, const rw_body *body,
                              const rw_haul *haul) {
    float soon = haul->from + haul->step * rw_min(haul->done + 2.0f, last_knot(haul));
    rw_shape box = rw_shape_placed(rw_joint_pose_at(body->collider, soon), rw_solid_box(body));
    return rw_physics_is_near(replicant->scene->physics, &box, COURTESY,
                              rw_filter_for(RW_LAYER_BASE, replicant->id));
}

static void advance(const rw_replicant *replicant, const rw_body *body, rw_haul *haul) {
    float slope = 0.0f, leverage = rw_leverage_of(body), dt = replicant->scene->dt;
    float behind = fabsf(position_now(haul) - rw_joint_of(body)->position) * leverage / BODY_LAG;
    behind = rw_max(behind, fabsf(base_lag(replicant, haul, &slope)) / BASE_LAG);
    float top = HAND_SPEED / rw_max(fabsf(haul->step) * leverage, 1e-3f), change = top / RAMP_TIME;
    float wanted = rw_min(top, BASE_SPEED / rw_max(fabsf(slope), 1e-3f));
    wanted = rw_min(wanted * rw_clamp(2.0f - 2.0f * behind, 0.0f, 1.0f),
                    sqrtf(2.0f * change * (last_knot(haul) - haul->done)));
    wanted = would_hit_someone(replicant, body, haul) ? 0.0f : wanted;
    haul->rate = rw_min(wanted, haul->rate + change * dt);
    haul->done = rw_min(haul->done + haul->rate * dt, last_knot(haul));
}

static void pull(rw_driver *driver, const rw_body *body, rw_haul *haul) {
    const rw_replicant *replicant = driver->replicant;
    rw_control *control = replicant->control;
    const rw_handle *handle = &replicant->handles[haul->side];
    // Named only until it has it, so that a grip that slips is noticed.
    rw_close_hand(control, haul->side, handle->body == 0 ? body->id : 0);
    if (handle->body != body->id) {
        return;
    }
    advance(replicant, body, haul);
    rw_vec3 palm =
        rw_transform(rw_joint_pose_at(body->collider, position_now(haul)), handle->taken);
    control->limb_targets[rw_hand_limb(haul->side)] = wrist_for(replicant, haul->side, palm);
    control->limb_modes[rw_elbow_limb(haul->side)] = RW_LIMB_REST;
    float slope = 0.0f, lag = base_lag(replicant, haul, &slope);
    control->velocity.forward = rw_clamp(slope * haul->rate + BASE_GAIN * lag, -1.0f, 1.0f);
    control->velocity.turn = BASE_GAIN * rw_wrap_angle(haul->origin.heading - replicant->heading);
}

void rw_drive_haul(rw_driver *driver, rw_action *action) {
    rw_control *control = driver->replicant->control;
    const rw_body *body = body_of(driver, action);
    control->base_mode = RW_BASE_VELOCITY;
    control->velocity = (rw_planar){0};
    if (action->errand.stage != RW_STAGE_HANDLE) {
        rw_motion_drive(driver, &action->errand.motion);
    } else if (body != NULL && rw_joint_of(body) != NULL) {
        pull(driver, body, &action->journey.chore.haul);
    }
}

static bool is_pull_over(const rw_driver *driver, rw_action *action, const rw_body *body) {
    const rw_haul *haul = &action->journey.chore.haul;
    rw_errand *errand = &action->errand;
    if (body == NULL || rw_joint_of(body) == NULL ||
        driver->replicant->handles[haul->side].body != body->id) {
        return true;
    }
    float leverage = rw_leverage_of(body);
    float left =
        fabsf(haul->from + haul->step * last_knot(haul) - rw_joint_of(body)->position) * leverage;
    bool has_settled = haul->done == last_knot(haul) && left < 0.25f * RW_JOINT_TOLERANCE &&
                       fabsf(rw_joint_velocity(body->collider)) * leverage < SETTLED;
    return has_settled || rw_progress_update(&errand->motion.progress, left, 0.005f,
                                             driver->replicant->scene->dt) > STALL_TIME;
}

bool rw_is_haul_over(rw_driver *driver, rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_errand *errand = &action->errand;
    float miss = 0.0f;
    errand->time += replicant->scene->dt;
    if (errand->stage == RW_STAGE_HANDLE) {
        if (is_pull_over(driver, action, body_of(driver, action))) {
            rw_open_hand(replicant, errand->side, (rw_vec3){0});
            errand->stage = RW_STAGE_RETURN;
            errand->time = 0.0f;
            errand->motion = rw_motion_lasting(REACH_TIME);
            rw_motion_go_home(driver, &errand->motion, errand->side);
        }
        return false;
    }
    if (!rw_motion_is_over(driver, &errand->motion, &miss) && errand->time < LONGEST_REACH) {
        return false;
    }
    if (errand->stage == RW_STAGE_GO) {
        errand->stage = RW_STAGE_HANDLE;
        errand->motion.progress = rw_progress_start();
        return false;
    }
    return true;
}

void rw_end_haul(rw_driver *driver, const rw_action *action) {
    int side = action->errand.side;
    rw_control *control = driver->replicant->control;
    rw_open_hand(driver->replicant, side, (rw_vec3){0});
    control->release_given[side] = 0;
    control->limb_modes[rw_hand_limb(side)] = control->limb_modes[rw_elbow_limb(side)] =
        RW_LIMB_REST;
    driver->ledger.lifted_elbows &= ~rw_arm_channels(side);
}
