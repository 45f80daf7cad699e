#include "tasks/skills.h"

#include "actions/target.h"
#include "nav/terrain.h"

#define STRIDE 0.5f
#define SWERVE (RW_PI / 6.0f)
#define SHORT_HOP 0.75f
#define LONG_HOP 1.75f

// Seconds to wait for other replicants, before the policy is asked again.
#define PATIENCE 5.0f

// These match the defaults of the Python methods, but are the tasks' own: a task must play the same
// way if those change.
rw_action_def rw_usual_action(const rw_replicant *replicant, int kind) {
    bool rolls = rw_has_wheels(replicant), turns = kind == RW_TURN_BY;
    bool moves = kind == RW_MOVE_BY || turns || kind == RW_NAVIGATE_TO;
    float speed = rolls ? 0.8f : 1.1f, turn_rate = rolls ? 1.2f : 2.5f;
    return (rw_action_def){.kind = kind,
                           .duration = moves ? 0.25f : 0.6f,
                           .speed = speed,
                           .turn_rate = turn_rate,
                           .arrived_at = kind == RW_MOVE_BY ? 0.02f : 0.1f,
                           .aligned_at = 0.02f,
                           .reset_arms = moves,
                           .sides = RW_BOTH_SIDES,
                           .other_sides = RW_BOTH_SIDES,
                           .max_steps = (int)(1.0f / replicant->scene->dt),
                           .patience = PATIENCE,
                           .yields = true};
}

bool rw_hop_target(const rw_replicant *replicant, int hop, rw_vec3 *target) {
    float angle = 2.0f * RW_PI * (float)(hop % RW_HOP_DIRECTIONS) / RW_HOP_DIRECTIONS;
    float range = hop < RW_HOP_DIRECTIONS ? SHORT_HOP : LONG_HOP;
    rw_vec3 from = replicant->base.position, up = {0.0f, 0.0f, 1.0f};
    rw_vec3 way = rw_point_at(rw_direction_of(replicant->heading + angle), 0.0f);
    *target = rw_add_scaled(from, way, range);
    rw_traveller traveller = rw_traveller_of(replicant);
    rw_follow_ground(&traveller, range, target);
    return rw_has_line_to(replicant, rw_add(from, up), rw_add(*target, up), 0);
}

static int kind_of(const rw_driver *driver, int verb, rw_id id) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, id);
    if (verb != RW_VERB_PUT) {
        return verb == RW_VERB_GO_TO ? RW_NAVIGATE_TO : RW_PICK_UP;
    }
    return body == NULL ? RW_GIVE : body->motion == RW_MOTION_DYNAMIC ? RW_PUT_IN : RW_PLACE;
}

static bool define(const rw_agent *agent, const rw_driver *driver, int skill, rw_action_def *def) {
    const rw_replicant *replicant = driver->replicant;
    if (skill >= RW_SKILL_FIRST_NAMED) {
        int slot = (skill - RW_SKILL_FIRST_NAMED) / RW_VERB_COUNT;
        int verb = (skill - RW_SKILL_FIRST_NAMED) % RW_VERB_COUNT;
        *def = rw_usual_action(replicant, kind_of(driver, verb, agent->things[slot]));
        def->target = (rw_target){.has_id = true, .id = agent->things[slot]};
        return rw_knows(agent, slot);
    }
    if (skill >= RW_SKILL_FIRST_HOP && skill != RW_SKILL_DROP) {
        *def = rw_usual_action(replicant, RW_NAVIGATE_TO);
        def->arrived_at = RW_HOP_TOLERANCE;
        return rw_hop_target(replicant, skill - RW_SKILL_FIRST_HOP, &def->target.pose.position);
    }
    bool turns = skill == RW_SKILL_LEFT || skill == RW_SKILL_RIGHT;
    *def = rw_usual_action(replicant, skill == RW_SKILL_DROP ? RW_DROP
                                      : turns                ? RW_TURN_BY
                                                             : RW_MOVE_BY);
    float sign = skill == RW_SKILL_FORWARD || skill == RW_SKILL_LEFT ? 1.0f : -1.0f;
    def->amount = sign * (turns ? SWERVE : STRIDE);
    return true;
}

void rw_skill_start(rw_agent *agent, rw_driver *driver, int skill) {
    bool is_running = agent->status == RW_ONGOING;
    if (is_running && (skill == RW_SKILL_WAIT || skill == agent->skill)) {
        return;
    }
    if (is_running) {
        rw_driver_cancel_one(driver, agent->serial, "replaced by another skill");
    }
    agent->skill = skill;
    agent->serial = 0;
    agent->status = skill == RW_SKILL_WAIT ? RW_SUCCESS : RW_FAILURE;
    rw_action_def def;
    rw_error refusal; // such as going to what it holds: the policy's mistake, and not the caller's
    if (skill != RW_SKILL_WAIT && define(agent, driver, skill, &def) &&
        rw_driver_start(driver, &def, &agent->serial, &refusal)) {
        agent->status = RW_ONGOING;
        rw_skill_check(agent, driver);
    }
}

void rw_skill_check(rw_agent *agent, const rw_driver *driver) {
    if (agent->status == RW_ONGOING) {
        const rw_outcome *outcome = rw_driver_outcome(driver, agent->serial);
        agent->status = outcome != NULL ? (int32_t)outcome->status : RW_CANCELLED;
    }
}
