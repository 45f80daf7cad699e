#include "replicant/limbs.h"

#include <string.h>

#include "base/memory.h"
#include "ik/smoothing.h"
#include "replicant/arms.h"
#include "replicant/goals.h"
#include "replicant/handle.h"
#include "replicant/legs.h"
#include "replicant/rest.h"
#include "replicant/rims.h"
#include "replicant/stops.h"
#include "replicant/swivel.h"

// Top speeds, in metres and radians a second. A jump in a target becomes a quick move.
#define LIMB_SPEED 8.0f
#define LIMB_TURN_RATE 20.0f
#define TRUNK_SPEED 4.0f
#define TRUNK_TURN_RATE 12.0f
#define SHRUG_RATE 5.0f
#define RESTING_SPEED 2.2f

// Seconds for a shoulder, elbow, knee or foot to go back to rest.
#define RELEASE_TIME 0.25f

// However long a step is, one turn takes no part further than it is thick.
#define WIDEST_TURN 0.25f

// An overlap no deeper than this is left to be backed out of in the next step.
#define SHALLOW 0.001f

static const int trunk_limbs[] = {RW_LIMB_HIPS, RW_LIMB_CHEST, RW_LIMB_HEAD};

static rw_pose approach(rw_pose from, rw_pose to, float distance, float angle) {
    rw_vec3 move = rw_sub(to.position, from.position);
    if (rw_dot(move, move) > distance * distance) {
        to.position = rw_add(from.position, rw_limit_length(move, distance));
    }
    return rw_make_pose(to.position, rw_quat_approach(from.rotation, to.rotation, angle));
}

static bool is_same(rw_pose a, rw_pose b) {
    return rw_distance(a.position, b.position) == 0.0f && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

static bool gets_deeper(const rw_replicant *replicant, int limb, rw_pose from, rw_pose to) {
    // A joint that the body drags along may end up clear of a thin wall, but on its far side.
    return rw_is_hidden(replicant, from.position, to.position) ||
           rw_deepens(rw_limb_overlap(replicant, limb, from), rw_limb_overlap(replicant, limb, to),
                      SHALLOW);
}

// Turns, then slides, which also backs out of whatever the turn ran into. If that leaves it any
// deeper in something, it tries without the turn. Returns false if that fails too, and stays put.
static bool move_effector(rw_replicant *replicant, int limb, rw_pose goal, float distance,
                          float angle) {
    rw_effector *effector = &replicant->poise.effectors[limb];
    rw_pose from = effector->pose;
    angle = rw_min(angle, WIDEST_TURN);
    effector->tucked = false;
    effector->wanted = rw_limit_length(rw_sub(goal.position, from.position), distance);
    for (int attempt = 0; attempt < 2; attempt++) {
        rw_pose to = from;
        if (attempt == 0) {
            to.rotation = rw_quat_approach(from.rotation, goal.rotation, angle);
        }
        if (!rw_slide_limb(replicant, limb, &to, effector->wanted) ||
            !gets_deeper(replicant, limb, from, to)) {
            effector->pose = to;
            return true;
        }
    }
    return false;
}

static void tuck(rw_effector *effector, rw_pose rest) {
    *effector = (rw_effector){.pose = rest, .tucked = true};
}

// The hips are met exactly, and the head as nearly as the spine allows.
static void pose_trunk(rw_replicant *replicant) {
    const rw_poise *poise = &replicant->poise;
    rw_ik_targets targets;
    targets.head = rw_ik_at(poise->effectors[RW_LIMB_HEAD].pose);
    targets.hips = rw_ik_at(poise->effectors[RW_LIMB_HIPS].pose);
    targets.chest = rw_ik_at(poise->effectors[RW_LIMB_CHEST].pose);
    rw_ik_solve_trunk(&replicant->physique.rig, &targets, &replicant->physique.ik, NULL,
                      &replicant->posture);
}

// Returns false, with both as they were, if the spine would carry either into something.
static bool move_chest_and_head(rw_replicant *replicant, const rw_goals *goals, float distance,
                                float angle) {
    static const int limbs[] = {RW_LIMB_CHEST, RW_LIMB_HEAD},
                     bones[] = {RW_BONE_CHEST, RW_BONE_HEAD};
    rw_effector *effectors = replicant->poise.effectors;
    const rw_pose from[] = {effectors[RW_LIMB_CHEST].pose, effectors[RW_LIMB_HEAD].pose};
    for (int i = 0; i < 2; i++) {
        move_effector(replicant, limbs[i], goals->limbs[limbs[i]].pose, distance, angle);
    }
    pose_trunk(replicant);
    bool is_free = true;
    for (int i = 0; i < 2; i++) {
        rw_pose solved = replicant->posture.bones[bones[i]], moved = effectors[limbs[i]].pose;
        bool is_met = rw_distance(solved.position, moved.position) < 1e-4f &&
                      fabsf(rw_quat_dot(solved.rotation, moved.rotation)) > 0.99999f;
        is_free = is_free && (is_met || !gets_deeper(replicant, limbs[i], from[i], solved));
    }
    for (int i = 0; i < 2; i++) {
        effectors[limbs[i]].pose = is_free ? replicant->posture.bones[bones[i]] : from[i];
    }
    return is_free;
}

static bool is_near(const rw_effector *effector, rw_pose goal, float distance) {
    return effector->tucked || rw_distance(effector->pose.position, goal.position) < distance;
}

// Returns whether it moved.
static bool keep_upright(rw_replicant *replicant, const rw_goals *goals, float angle) {
    bool moved = false;
    for (int i = 0; i < RW_COUNT_OF(trunk_limbs); i++) {
        rw_effector *effector = &replicant->poise.effectors[trunk_limbs[i]];
        rw_pose goal = goals->limbs[trunk_limbs[i]].pose;
        if (!effector->tucked || !is_same(effector->pose, goal)) {
            tuck(effector, approach(effector->pose, goal, INFINITY, angle));
            moved = true;
        }
    }
    if (moved) {
        pose_trunk(replicant);
    }
    return moved;
}

// Returns whether it may have moved.
static bool move_trunk(rw_replicant *replicant, const rw_goals *goals) {
    rw_effector *hips = &replicant->poise.effectors[RW_LIMB_HIPS];
    rw_pose hips_goal = goals->limbs[RW_LIMB_HIPS].pose, hips_before = hips->pose;
    float dt = replicant->scene->dt, angle = TRUNK_TURN_RATE * dt;
    float distance = rw_mix(RESTING_SPEED, TRUNK_SPEED, goals->limbs[RW_LIMB_HEAD].weight) * dt;
    if (goals->upright && is_near(hips, hips_goal, distance) &&
        is_near(&replicant->poise.effectors[RW_LIMB_HEAD], goals->limbs[RW_LIMB_HEAD].pose,
                distance)) {
        return keep_upright(replicant, goals, angle);
    }
    rw_pose spine_before[RW_BONE_FIRST_SIDED];
    memcpy(spine_before, replicant->posture.bones, sizeof spine_before);
    if (rw_has_wheels(replicant)) {
        tuck(hips, approach(hips->pose, hips_goal, INFINITY, angle));
    } else {
        move_effector(replicant, RW_LIMB_HIPS, hips_goal, distance, angle);
    }
    if (!move_chest_and_head(replicant, goals, distance, angle)) {
        // A blocked head holds the hips back, and may still slide free by itself.
        hips->pose = hips_before;
        if (!move_chest_and_head(replicant, goals, distance, angle)) {
            memcpy(replicant->posture.bones, spine_before, sizeof spine_before);
        }
    }
    return true;
}

static rw_pose hand_goal(const rw_replicant *replicant, int side, rw_ik_target goal) {
    const rw_posture *trunk = &replicant->posture;
    if (goal.weight == 0.0f) {
        return rw_hand_rest(replicant, trunk, side);
    }
    rw_vec3 wrist = rw_within_arms_reach(replicant, trunk, side, goal.pose.position);
    return rw_make_pose(wrist, rw_rotation_is_given(goal.pose.rotation)
                                   ? goal.pose.rotation
                                   : rw_hand_free_rotation(replicant, trunk, side, wrist));
}

// Returns false if the hand is caught on something, and its shoulder has moved out of reach of it.
static bool move_hand(rw_replicant *replicant, const rw_goals *goals, int side) {
    int limb = rw_hand_limb(side);
    rw_effector *hand = &replicant->poise.effectors[limb];
    const rw_grip *grip = &replicant->grips[side];
    float dt = replicant->scene->dt, haste = goals->limbs[limb].weight;
    rw_pose goal = hand_goal(replicant, side, goals->limbs[limb]);
    float distance = rw_mix(RESTING_SPEED, LIMB_SPEED, haste) * dt, angle = LIMB_TURN_RATE * dt;
    if (haste == 0.0f && grip->load == NULL && replicant->poise.effectors[RW_LIMB_HEAD].tucked &&
        is_near(hand, goal, distance + 0.01f)) {
        tuck(hand, hand->tucked ? goal : approach(hand->pose, goal, INFINITY, 5.0f * angle));
        return true;
    }
    angle = grip->load != NULL ? rw_min(angle, RW_LOAD_SWING * dt / grip->reach) : angle;
    int pieces = rw_swing_pieces(dt);
    bool moved = true;
    for (int piece = 0; piece < pieces && moved; piece++) {
        moved =
            move_effector(replicant, limb, goal, distance / (float)pieces, angle / (float)pieces);
    }
    hand->wanted = rw_scale(hand->wanted, (float)pieces);
    rw_vec3 *wrist = &hand->pose.position;
    return moved || rw_distance(*wrist, rw_within_arms_reach(replicant, &replicant->posture, side,
                                                             *wrist)) < 1e-5f;
}

// A hand that has a handle goes where that does, whatever its goal.
static void follow_handle(rw_replicant *replicant, rw_goals *goals, int side) {
    rw_ik_target *goal = &goals->limbs[rw_hand_limb(side)];
    rw_pose wrist =
        rw_drag_handle(replicant, side, hand_goal(replicant, side, *goal), goal->weight > 0.0f);
    *goal = replicant->handles[side].body != 0 ? rw_ik_at(wrist) : *goal;
}

// Returns whether the guide has a say, or has only just lost it.
static bool move_guide(rw_ik_target *guide, rw_ik_target goal, rw_pose joint, float dt) {
    if (goal.weight == 0.0f) {
        bool had_say = guide->weight > 0.0f;
        guide->weight = rw_approach(guide->weight, 0.0f, dt / RELEASE_TIME);
        return had_say;
    }
    rw_pose from = guide->weight == 1.0f ? guide->pose : joint;
    goal.pose.rotation =
        rw_rotation_is_given(goal.pose.rotation) ? goal.pose.rotation : from.rotation;
    *guide = rw_ik_at(approach(from, goal.pose, LIMB_SPEED * dt, LIMB_TURN_RATE * dt));
    // A far target would otherwise lead it away for ever, and take as long to come back from.
    guide->pose.position = rw_limit_length(guide->pose.position, 3.0f);
    return true;
}

static void pose_arm(rw_replicant *replicant, int side) {
    rw_poise *poise = &replicant->poise;
    rw_effector *hand = &poise->effectors[rw_hand_limb(side)];
    rw_pose *arm = &replicant->posture.bones[rw_bone_of(side, RW_SHOULDER)];
    rw_solve_arm(replicant, &replicant->posture, side, hand->pose, &poise->elbows[side], arm);
    rw_swivel_elbow(replicant, side);
    hand->pose = arm[RW_HAND];
}

static void move_leg(rw_replicant *replicant, const rw_goals *goals, int side, bool hips_moved) {
    rw_poise *poise = &replicant->poise;
    const rw_pose *leg = &replicant->posture.bones[rw_bone_of(side, RW_UPPER_LEG)];
    float dt = replicant->scene->dt;
    bool knee_moves =
        move_guide(&poise->knees[side], goals->limbs[RW_LIMB_LEFT_KNEE + side], leg[1], dt);
    bool foot_moves =
        move_guide(&poise->feet[side], goals->limbs[RW_LIMB_LEFT_FOOT + side], leg[2], dt);
    if (knee_moves || foot_moves || hips_moved || !rw_has_wheels(replicant)) {
        rw_solve_leg(replicant, side, poise->feet[side], poise->knees[side], &replicant->posture);
    }
    bool leaves_hull = knee_moves || foot_moves || !poise->effectors[RW_LIMB_HIPS].tucked;
    if (leaves_hull) {
        rw_swivel_knee(replicant, side);
    } else if (!rw_has_wheels(replicant) &&
               replicant->gait.foot_heights[side] > 0.5f * replicant->physique.step_height) {
        rw_bring_knee_into_sight(replicant, side); // a high step folds the leg out of the hull
    }
}

void rw_limbs_reset(rw_replicant *replicant) {
    rw_poise *poise = &replicant->poise;
    rw_goals goals;
    rw_goals_at_rest(replicant, &goals);
    *poise = (rw_poise){.shrugs = {rw_no_shrug(), rw_no_shrug()}};
    rw_trunk_reset(&poise->tracker);
    for (int i = 0; i < RW_COUNT_OF(trunk_limbs); i++) {
        tuck(&poise->effectors[trunk_limbs[i]], goals.limbs[trunk_limbs[i]].pose);
    }
    pose_trunk(replicant);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_effector *hand = &poise->effectors[rw_hand_limb(side)];
        tuck(hand, rw_hand_rest(replicant, &replicant->posture, side));
        hand->tucked = replicant->grips[side].load == NULL;
        pose_arm(replicant, side);
        rw_solve_leg(replicant, side, poise->feet[side], poise->knees[side], &replicant->posture);
    }
}

void rw_limbs_update(rw_replicant *replicant, const rw_control *control) {
    rw_poise *poise = &replicant->poise;
    float dt = replicant->scene->dt;
    if (rw_has_wheels(replicant)) {
        rw_strokes_update(replicant, control);
    }
    rw_goals goals;
    rw_goals_update(replicant, control, &goals);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        move_guide(&poise->elbows[side], goals.limbs[RW_LIMB_LEFT_ELBOW + side],
                   replicant->posture.bones[rw_bone_of(side, RW_LOWER_ARM)], dt);
    }
    rw_poise before = *poise;
    rw_pose spine_before[RW_BONE_FIRST_SIDED];
    memcpy(spine_before, replicant->posture.bones, sizeof spine_before);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_shrug *shrug = &poise->shrugs[side];
        *shrug = (rw_shrug){
            rw_quat_approach(shrug->rotation, goals.shrugs[side].rotation, SHRUG_RATE * dt),
            rw_approach(shrug->weight, goals.shrugs[side].weight, dt / RELEASE_TIME)};
    }
    bool trunk_moved = move_trunk(replicant, &goals);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (replicant->handles[side].body != 0) {
            follow_handle(replicant, &goals, side);
        }
    }
    bool left_follows = move_hand(replicant, &goals, RW_LEFT);
    if (!move_hand(replicant, &goals, RW_RIGHT) || !left_follows) {
        // A caught hand holds the trunk back, rather than be dragged through what caught it.
        *poise = before;
        for (int i = 0; i < RW_COUNT_OF(trunk_limbs); i++) {
            poise->effectors[trunk_limbs[i]].tucked = false;
        }
        memcpy(replicant->posture.bones, spine_before, sizeof spine_before);
        move_hand(replicant, &goals, RW_LEFT);
        move_hand(replicant, &goals, RW_RIGHT);
    }
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        pose_arm(replicant, side);
        move_leg(replicant, &goals, side, trunk_moved);
    }
}
