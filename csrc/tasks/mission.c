#include "tasks/mission.h"

#include "nav/chart.h"
#include "nav/field.h"
#include "tasks/senses.h"

#define SUCCESS_REWARD 10.0f
#define TIME_COST 0.1f // for each second

// What an item scores in a hand, in the container, and where it should end.
#define HELD_SCORE 1.0f
#define PACKED_SCORE 2.0f
#define FINISHED_SCORE 3.0f

// The base need come no nearer to a thing than this. From there on, a hand's distance counts.
#define ARMS_LENGTH 0.7f
#define LONGEST_HAND_GAP 1.5f

// A thing that has moved this far is measured to afresh.
#define ANCHOR_DRIFT 0.4f

// What is delivered lies no higher than this over the goal, and moves no faster.
#define HIGHEST_PILE 0.45f
#define AT_REST 0.05f

// A user who cannot lean does not get back what has fallen lower than this.
#define LOWEST_REACH 0.2f

// Stands for an infinite distance, in an observation.
#define NO_WAY 100.0f

#define THING_FEATURES 8

static bool is_slot(rw_game game, int slot) {
    return slot >= RW_NO_SLOT && slot < game.agents->thing_count;
}

bool rw_mission_check(const rw_mission *mission, rw_game game, rw_error *error) {
    int agents = mission->kind == RW_MISSION_GATHER ? RW_MOST_MISSION_AGENTS : 1;
    bool has_destination = mission->kind == RW_MISSION_ARRIVE || mission->destination >= 0;
    return (mission->kind >= 0 && mission->kind < RW_MISSION_KIND_COUNT &&
            game.agent_count == agents && mission->item_count >= 0 &&
            mission->item_count <= game.agents->thing_count && is_slot(game, mission->container) &&
            is_slot(game, mission->destination) && has_destination &&
            isfinite(rw_length(mission->goal) + rw_length(mission->origin))) ||
           RW_FAIL(error, RW_ERROR_INVALID, "the mission does not fit its agents and their things");
}

// On a heap that rises above the rim is still in it.
static bool is_packed(const rw_body *item, const rw_body *container) {
    if (container == NULL || rw_is_in_hand(item)) {
        return false;
    }
    if (container->holder != 0) {
        return item->container == container;
    }
    rw_bounds own = rw_body_bounds(container, rw_pose_at((rw_vec3){0}));
    own.high.z += 0.1f;
    rw_vec3 middle = rw_untransform(rw_collider_pose(container->collider),
                                    rw_collider_centre_of_mass(item->collider));
    return rw_bounds_overlap(&own, &(rw_bounds){middle, middle});
}

static bool is_delivered(const rw_mission *mission, const rw_body *body) {
    rw_vec3 offset = rw_sub(rw_collider_centre_of_mass(body->collider), mission->goal);
    return body->holder == 0 && rw_length(rw_horizontal(offset)) <= mission->radius &&
           offset.z > -0.01f && offset.z < HIGHEST_PILE &&
           rw_length(rw_collider_velocity(body->collider).linear) < AT_REST;
}

static bool has_fallen(const rw_mission *mission, rw_game game, const rw_body *item) {
    float height = rw_collider_centre_of_mass(item->collider).z -
                   game.world->crowd.items[RW_USER]->base.position.z;
    return mission->kind == RW_MISSION_GATHER && item->holder == 0 && height < LOWEST_REACH;
}

static void take_stock(rw_mission *mission, rw_game game) {
    const rw_body *container = rw_body_in_slot(game, mission->container);
    bool is_brought =
        container != NULL &&
        (mission->kind == RW_MISSION_GATHER ? container->holder == game.world->crowd.items[0]->id
                                            : is_delivered(mission, container));
    mission->is_container_brought = is_brought;
    mission->is_hampered |= game.agents->status == RW_NO_PATH && container != NULL &&
                            container->holder != 0 &&
                            rw_has_slot(mission->wanted, mission->aims[0]);
    mission->packed = mission->finished = 0;
    mission->score = 0.0f;
    for (int slot = 0; slot < mission->item_count; slot++) {
        const rw_body *item = rw_body_in_slot(game, slot);
        bool packed = item != NULL && is_packed(item, container);
        bool finished =
            (packed && is_brought) ||
            (item != NULL && mission->kind == RW_MISSION_DELIVER && is_delivered(mission, item));
        mission->beyond_reach |= (item != NULL && has_fallen(mission, game, item)) << slot;
        mission->packed |= packed << slot;
        mission->finished |= finished << slot;
        if (item != NULL && rw_has_slot(mission->wanted, slot)) {
            mission->score += finished            ? FINISHED_SCORE
                              : packed            ? PACKED_SCORE
                              : item->holder != 0 ? HELD_SCORE
                                                  : 0.0f;
        }
    }
}

static float hand_gap(const rw_replicant *replicant, rw_intent intent, rw_vec3 point) {
    float least = LONGEST_HAND_GAP;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        if (intent.kind == RW_INTEND_TAKING || side == intent.side) {
            least = rw_min(least, rw_distance(rw_transform(replicant->base,
                                                           rw_wrist(replicant, side).position),
                                              point));
        }
    }
    return least;
}

// To the anchor. The obstacles are the fixed ones, as they were when the episode began.
static bool find_bearing(const rw_mission *mission, rw_game game, bool is_thing,
                         rw_bearing *bearing, rw_error *error) {
    rw_driver *driver = game.world->drivers;
    rw_traveller traveller = rw_traveller_of(driver->replicant);
    traveller.ignores_dynamic = true;
    // The mat is in nobody's way, and lies somewhere else in each episode.
    traveller.escaping = mission->destination >= 0 ? game.agents->things[mission->destination] : 0;
    bool is_first = game.episode->steps == 0;
    if ((is_first || driver->chart == NULL) &&
        !rw_chart_update(&driver->chart, &traveller, mission->origin, error)) {
        return false;
    }
    rw_goal goal = rw_goal_around(mission->anchor, is_thing);
    rw_vec3 here = driver->replicant->base.position;
    return rw_chart_is_usable(driver->chart)
               ? rw_chart_bearing(driver->chart, &traveller, &goal, here, bearing, error)
               : rw_geodesic_bearing(&driver->geodesic, &traveller, &goal, here, !is_first, bearing,
                                     error);
}

// A way could be paid for again and again, by throwing a thing and going after it, or by going back
// while there is no aim. So the way to each is paid for once, until the score is higher than ever.
static float within_allowance(rw_mission *mission, int slot, float progress) {
    if (mission->score > mission->best_score) {
        mission->best_score = mission->score;
        mission->allowed = 0;
    }
    if (!rw_has_slot(mission->allowed, slot) && isfinite(mission->remaining)) {
        mission->allowed |= 1 << slot;
        mission->allowance += mission->remaining;
    }
    float paid = rw_min(progress, mission->allowance);
    mission->allowance -= paid;
    return paid;
}

// Returns through `progress` how much less there is to go. A new aim starts afresh, with none.
static bool measure(rw_mission *mission, rw_game game, rw_intent intent, float *progress,
                    rw_error *error) {
    rw_driver *driver = game.world->drivers;
    bool is_thing = intent.kind != RW_INTEND_ARRIVING, is_first = game.episode->steps == 0;
    rw_vec3 point = mission->goal;
    if (intent.kind == RW_INTEND_TAKING) {
        rw_locate(driver, game.agents->things[intent.slot], &point);
    } else if (is_thing &&
               (intent.kind != RW_INTEND_PUTTING || intent.slot != mission->destination)) {
        mission->remaining = INFINITY;
        return true;
    }
    bool is_same = !is_first && intent.slot == mission->aims[0] &&
                   rw_distance(point, mission->anchor) < ANCHOR_DRIFT;
    mission->anchor = is_same ? mission->anchor : point;
    rw_bearing bearing;
    if (!find_bearing(mission, game, is_thing, &bearing, error)) {
        return false;
    }
    float remaining = is_thing ? rw_max(bearing.distance - ARMS_LENGTH, 0.0f) +
                                     hand_gap(driver->replicant, intent, point)
                               : bearing.distance;
    // A body that is wedged between cells of the map has no distance for a moment.
    if (isfinite(remaining) || !is_same) {
        *progress = is_same && isfinite(mission->remaining) ? mission->remaining - remaining : 0.0f;
        mission->remaining = remaining;
        mission->distance = bearing.distance;
        mission->way = bearing.way;
    }
    *progress = is_thing ? within_allowance(mission, intent.slot, *progress) : *progress;
    return true;
}

// What has moved since an agent last saw it is, to that agent, as it was then.
static void take_in(rw_mission *mission, rw_game game, int agent) {
    const rw_agent *own = &game.agents[agent];
    int32_t current = 0;
    for (int slot = 0; slot < mission->item_count; slot++) {
        const rw_body *item = rw_knows(own, slot) ? rw_body_in_slot(game, slot) : NULL;
        if (item != NULL &&
            rw_distance(own->last_seen[slot], rw_collider_centre_of_mass(item->collider)) == 0.0f) {
            current |= 1 << slot;
        }
    }
    int32_t marked = mission->kind == RW_MISSION_GATHER ? mission->beyond_reach : mission->finished;
    mission->seen_packed[agent] =
        (mission->seen_packed[agent] & ~current) | (mission->packed & current);
    mission->seen_marked[agent] = (mission->seen_marked[agent] & ~current) | (marked & current);
}

bool rw_mission_judge(rw_mission *mission, rw_game game, rw_error *error) {
    float score = mission->score, progress = 0.0f;
    take_stock(mission, game);
    bool is_touching = false;
    for (int agent = 0; agent < game.agent_count; agent++) {
        mission->aims[agent] = game.episode->steps == 0 ? RW_NO_SLOT : mission->aims[agent];
        rw_intent intent = rw_mission_intent(mission, game, agent);
        if (mission->kind != RW_MISSION_GATHER &&
            !measure(mission, game, intent, &progress, error)) {
            return false;
        }
        mission->aims[agent] = intent.slot;
        take_in(mission, game, agent);
        is_touching = is_touching || game.agents[agent].tally.touched != 0;
    }
    mission->succeeded = mission->kind == RW_MISSION_ARRIVE
                             ? mission->distance <= mission->radius
                             : (mission->wanted & ~mission->finished) == 0;
    float seconds = (float)game.episode->turn_steps * game.world->scene.dt;
    mission->reward = progress + mission->score - score +
                      (mission->succeeded ? SUCCESS_REWARD : 0.0f) -
                      seconds * (TIME_COST + (is_touching ? mission->collision_cost : 0.0f));
    return true;
}

int rw_mission_goal_size(int kind, int thing_count) {
    return kind == RW_MISSION_ARRIVE ? 5 : THING_FEATURES * thing_count;
}

// Level, so that a ramp does not tilt the world.
static rw_vec3 seen_from(const rw_replicant *replicant, rw_vec3 point) {
    rw_vec3 base = replicant->base.position;
    return rw_point_at(
        rw_point_into(rw_point_of(base), rw_direction_of(replicant->heading), rw_point_of(point)),
        point.z - base.z);
}

static void observe_thing(const rw_mission *mission, rw_game game, int agent, int slot,
                          float out[THING_FEATURES]) {
    const rw_agent *own = &game.agents[agent];
    const rw_replicant *replicant = game.world->crowd.items[agent];
    const rw_body *body = rw_body_in_slot(game, slot);
    bool knows = rw_knows(own, slot), is_told = agent != RW_HELPER || !mission->hides_goal;
    rw_vec3 position = knows ? seen_from(replicant, own->last_seen[slot]) : (rw_vec3){0};
    const bool flags[] = {knows, is_told && rw_has_slot(mission->wanted, slot),
                          body != NULL && body->holder == replicant->id && rw_is_in_hand(body),
                          knows && rw_has_slot(mission->seen_packed[agent], slot),
                          knows && rw_has_slot(mission->seen_marked[agent], slot)};
    for (int i = 0; i < THING_FEATURES; i++) {
        out[i] = i < 3 ? rw_component(position, i) : flags[i - 3] ? 1.0f : 0.0f;
    }
}

void rw_mission_observe(const rw_mission *mission, rw_game game, int agent, float *goal,
                        float guide[RW_GUIDE_SIZE]) {
    const rw_replicant *replicant = game.world->crowd.items[agent];
    rw_point way = rw_point_into((rw_point){0}, rw_direction_of(replicant->heading), mission->way);
    guide[0] = way.x;
    guide[1] = way.y;
    guide[2] = rw_min(mission->distance, NO_WAY);
    if (mission->kind == RW_MISSION_ARRIVE) {
        rw_vec3 offset = rw_horizontal(seen_from(replicant, mission->goal));
        rw_vec3 direction = rw_normalize_or(offset, rw_unit_axis(0));
        const float numbers[] = {offset.x, offset.y, direction.x, direction.y, rw_length(offset)};
        for (int i = 0; i < rw_mission_goal_size(mission->kind, 0); i++) {
            goal[i] = numbers[i];
        }
        return;
    }
    for (int slot = 0; slot < game.agents[agent].thing_count; slot++, goal += THING_FEATURES) {
        observe_thing(mission, game, agent, slot, goal);
    }
}
