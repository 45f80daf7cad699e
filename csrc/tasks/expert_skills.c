// The expert on discrete actions.
#include <stdlib.h>

#include "actions/destination.h"
#include "nav/lookout.h"
#include "tasks/expert.h"
#include "tasks/senses.h"
#include "tasks/skills.h"

// A metre off the route is as bad as this many metres back along it.
#define STRAYING_COST 2.5f
#define ROUTE_SPACING 0.1f

typedef struct hops {
    bool is_open[RW_HOP_COUNT];
    rw_vec3 targets[RW_HOP_COUNT];
    rw_vec3 ends[RW_HOP_COUNT]; // a hop stops as soon as it is near enough
} hops;

static hops list_hops(const rw_replicant *replicant) {
    hops found;
    for (int hop = 0; hop < RW_HOP_COUNT; hop++) {
        found.is_open[hop] = rw_hop_target(replicant, hop, &found.targets[hop]);
        rw_vec3 back = rw_sub(replicant->base.position, found.targets[hop]);
        found.ends[hop] = rw_add(found.targets[hop], rw_limit_length(back, RW_HOP_TOLERANCE));
    }
    return found;
}

// One that has room at its end, if there is any; or else a step back.
static int any_hop(rw_game game, int agent) {
    const rw_replicant *replicant = game.world->crowd.items[agent];
    rw_traveller traveller = rw_traveller_of(replicant);
    hops found = list_hops(replicant);
    for (unsigned i = 0; i < RW_HOP_COUNT; i++) {
        int hop = rw_hop_to_try(game, agent, i);
        rw_station end = {found.targets[hop], replicant->heading};
        if (found.is_open[hop] && rw_room_at(&traveller, end, RW_AMPLE_ROOM) > 0.0f) {
            return RW_SKILL_FIRST_HOP + hop;
        }
    }
    return RW_SKILL_BACK;
}

static int hop_along(const rw_replicant *replicant, const rw_way *way) {
    hops found = list_hops(replicant);
    float most = 0.0f, along = 0.0f, gains[RW_HOP_COUNT], gaps[RW_HOP_COUNT];
    for (int hop = 0; hop < RW_HOP_COUNT; hop++) {
        gains[hop] = -INFINITY;
        gaps[hop] = INFINITY;
    }
    for (int i = 1; i < way->count; i++) {
        rw_leg leg = way->items[i].leg;
        for (int piece = 1, pieces = rw_leg_pieces(leg, ROUTE_SPACING); piece <= pieces; piece++) {
            rw_leg part = rw_leg_share(leg, (float)piece / (float)pieces);
            rw_point point =
                rw_point_of(rw_station_after(way->items[i - 1].station, part).position);
            along += fabsf(leg.distance) / (float)pieces;
            for (int hop = 0; hop < RW_HOP_COUNT; hop++) {
                float stray = rw_apart(point, rw_point_of(found.ends[hop]));
                gains[hop] =
                    stray < 0.6f ? rw_max(gains[hop], along - STRAYING_COST * stray) : gains[hop];
                gaps[hop] = rw_min(gaps[hop], rw_apart(point, rw_point_of(found.targets[hop])));
            }
        }
    }
    // A target that the route passes near enough is sure to have a route of its own.
    int best = -1;
    for (int hop = 0; hop < RW_HOP_COUNT; hop++) {
        float gain = gains[hop] * (gaps[hop] < RW_HOP_TOLERANCE ? 1.0f : 0.2f);
        if (found.is_open[hop] && gain > most) {
            most = gain;
            best = hop;
        }
    }
    return best;
}

// For a place or a thing that it cannot name.
static int hop_towards(rw_game game, int agent, rw_target target) {
    const rw_driver *driver = &game.world->drivers[agent];
    rw_traveller traveller = rw_traveller_for(driver, true);
    rw_action_def def = rw_usual_action(driver->replicant, RW_NAVIGATE_TO);
    def.target = target;
    rw_way way = {0};
    rw_barrier barrier;
    int hop = rw_plan_to(driver, &traveller, &def, &target, &way, &barrier)
                  ? hop_along(driver->replicant, &way)
                  : -1;
    free(way.items);
    return hop >= 0 ? RW_SKILL_FIRST_HOP + hop : any_hop(game, agent);
}

// A receiver's arm has an action of its own, which another skill would only get in the way of.
static bool should_go_on(const rw_agent *own, const rw_driver *driver, rw_intent intent) {
    bool is_going = own->skill >= RW_SKILL_FIRST_NAMED &&
                    (own->skill - RW_SKILL_FIRST_NAMED) % RW_VERB_COUNT == RW_VERB_GO_TO;
    if (own->status != RW_ONGOING) {
        return (rw_driver_busy(driver) & RW_CHANNEL_ARMS) != 0;
    }
    return !is_going || own->skill == rw_skill_for(RW_VERB_GO_TO, intent.slot);
}

int rw_expert_skill(const rw_mission *mission, rw_game game, int agent) {
    const rw_agent *own = &game.agents[agent];
    const rw_driver *driver = &game.world->drivers[agent];
    rw_intent intent = rw_mission_intent(mission, game, agent);
    if (should_go_on(own, driver, intent)) {
        return RW_SKILL_WAIT;
    }
    if (intent.kind == RW_INTEND_NOTHING) {
        // Waiting would leave its route running, so it turns instead.
        return own->status == RW_ONGOING                     ? RW_SKILL_LEFT
               : rw_is_in_partners_way(mission, game, agent) ? any_hop(game, agent)
                                                             : RW_SKILL_WAIT;
    }
    if (intent.kind == RW_INTEND_DROPPING) {
        return RW_SKILL_DROP;
    }
    if (own->status != RW_SUCCESS && own->status != RW_ONGOING) {
        return any_hop(game, agent);
    }
    if (intent.kind == RW_INTEND_ARRIVING) {
        return hop_towards(game, agent, (rw_target){.pose.position = mission->goal});
    }
    if (!rw_knows(own, intent.slot)) {
        rw_target target = {.has_id = true, .id = own->things[intent.slot]};
        rw_vec3 position;
        return rw_locate(driver, target.id, &position) ? hop_towards(game, agent, target)
                                                       : RW_SKILL_WAIT;
    }
    const rw_body *body = rw_body_in_slot(game, intent.slot);
    int going = rw_skill_for(RW_VERB_GO_TO, intent.slot);
    bool is_there = (own->skill == going && own->status == RW_SUCCESS) ||
                    (body != NULL && body->holder == driver->replicant->id);
    int verb = intent.kind == RW_INTEND_TAKING ? RW_VERB_PICK_UP : RW_VERB_PUT;
    return is_there ? rw_skill_for(verb, intent.slot) : going;
}
