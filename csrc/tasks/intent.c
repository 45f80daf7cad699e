// The order in which a mission's things are best dealt with. The rewards and both experts follow
// it.
#include "replicant/grip.h"
#include "tasks/mission.h"

// A user stops for a helper who is bringing something from this near, in metres.
#define MEETING_RANGE 2.5f

#define ELBOW_ROOM 1.6f

static const rw_intent nothing = {RW_INTEND_NOTHING, RW_NO_SLOT, 0};

static int slot_in_hand(rw_game game, int agent, int side) {
    const rw_body *load = game.world->crowd.items[agent]->grips[side].load;
    for (int slot = 0; slot < game.agents->thing_count && load != NULL; slot++) {
        if (game.agents->things[slot] == load->id) {
            return slot;
        }
    }
    return RW_NO_SLOT;
}

// The side that holds one of the slots, the right first; or -1.
static int side_holding(rw_game game, int agent, int32_t slots) {
    return rw_has_slot(slots, slot_in_hand(game, agent, RW_RIGHT))  ? RW_RIGHT
           : rw_has_slot(slots, slot_in_hand(game, agent, RW_LEFT)) ? RW_LEFT
                                                                    : -1;
}

static int side_holding_other(rw_game game, int agent, int32_t slots) {
    for (int side = RW_RIGHT; side >= RW_LEFT; side--) {
        if (game.world->crowd.items[agent]->grips[side].load != NULL &&
            !rw_has_slot(slots, slot_in_hand(game, agent, side))) {
            return side;
        }
    }
    return -1;
}

// The nearest of the slots that nobody holds, unless the agent is on its way to another of them.
static rw_intent take_one(const rw_mission *mission, rw_game game, int agent, int32_t slots) {
    rw_vec3 here = game.world->crowd.items[agent]->base.position;
    rw_intent best = nothing;
    float least = INFINITY;
    for (int slot = 0; slot < game.agents->thing_count; slot++) {
        const rw_body *body = rw_has_slot(slots, slot) ? rw_body_in_slot(game, slot) : NULL;
        if (body == NULL || body->holder != 0) {
            continue;
        }
        float cost = slot == mission->aims[agent]
                         ? 0.0f
                         : rw_distance(here, rw_collider_pose(body->collider).position);
        if (cost < least) {
            least = cost;
            best = (rw_intent){RW_INTEND_TAKING, slot,
                               slot == mission->container ? RW_LEFT : RW_RIGHT};
        }
    }
    return best;
}

static int32_t bit_of(int slot) {
    return slot >= 0 ? 1 << slot : 0;
}

static bool uses_both_hands(const rw_agent *agent) {
    return agent->scheme.is_discrete || agent->scheme.sides == RW_BOTH_SIDES;
}

static bool can_lift_all(rw_game game, int32_t slots) {
    float mass = 0.0f;
    for (int slot = 0; slot < game.agents->thing_count; slot++) {
        const rw_body *body = rw_has_slot(slots, slot) ? rw_body_in_slot(game, slot) : NULL;
        mass += body != NULL ? body->mass : 0.0f;
    }
    return rw_can_lift(game.world->crowd.items[0], mass);
}

static rw_intent deliver(const rw_mission *mission, rw_game game) {
    int32_t left = mission->wanted & ~mission->finished, loose = left & ~mission->packed;
    int32_t container = uses_both_hands(game.agents) ? bit_of(mission->container) : 0;
    container = can_lift_all(game, mission->wanted | container) ? container : 0;
    int item_side = side_holding(game, 0, left), container_side = side_holding(game, 0, container);
    if (item_side >= 0) {
        // A container that has been delivered takes up the destination.
        bool packs = container_side >= 0 || mission->is_container_brought;
        int slot = packs ? mission->container : mission->destination;
        return (rw_intent){RW_INTEND_PUTTING, slot, item_side};
    }
    if (container_side >= 0) {
        return loose != 0 && !mission->is_hampered
                   ? take_one(mission, game, 0, loose)
                   : (rw_intent){RW_INTEND_PUTTING, mission->destination, container_side};
    }
    // The container is worth going for unless only one thing is left.
    bool is_worth_it = container != 0 && !mission->is_container_brought &&
                       (left != loose || (loose & (loose - 1)) != 0);
    return take_one(mission, game, 0, is_worth_it ? container : left);
}

bool rw_is_being_served(const rw_mission *mission, rw_game game, int agent) {
    rw_replicant *const *people = game.world->crowd.items;
    return mission->kind == RW_MISSION_GATHER && agent == RW_USER &&
           side_holding(game, RW_HELPER, (1 << mission->item_count) - 1) >= 0 &&
           rw_distance(people[RW_USER]->base.position, people[RW_HELPER]->base.position) <
               MEETING_RANGE;
}

static rw_intent gather(const rw_mission *mission, rw_game game) {
    int32_t items = (1 << mission->item_count) - 1, container = bit_of(mission->container);
    int side = side_holding(game, RW_USER, items);
    if (side_holding(game, RW_USER, container) < 0 && side < 0) {
        return take_one(mission, game, RW_USER, container);
    }
    if (side >= 0) {
        return (rw_intent){RW_INTEND_PUTTING, mission->container, side};
    }
    if (rw_is_being_served(mission, game, RW_USER)) {
        return nothing;
    }
    return take_one(mission, game, RW_USER,
                    mission->wanted & ~mission->finished & ~mission->beyond_reach);
}

// One who does not know what is wanted brings all that the user cannot reach, and then the rest.
static rw_intent help(const rw_mission *mission, rw_game game) {
    int32_t items = (1 << mission->item_count) - 1;
    int32_t left = (mission->hides_goal ? items : mission->wanted) & ~mission->packed;
    int side = side_holding(game, RW_HELPER, items);
    if (side >= 0) {
        // Hands that are driven directly cannot take from another, but can fill the container.
        int slot =
            game.agents[RW_HELPER].scheme.is_discrete ? mission->destination : mission->container;
        return (rw_intent){RW_INTEND_PUTTING, slot, side};
    }
    int32_t first = left & mission->beyond_reach, spare = left & ~bit_of(mission->aims[RW_USER]);
    return take_one(mission, game, RW_HELPER, first != 0 ? first : spare);
}

rw_intent rw_mission_intent(const rw_mission *mission, rw_game game, int agent) {
    if (mission->kind == RW_MISSION_ARRIVE) {
        return (rw_intent){RW_INTEND_ARRIVING, RW_NO_SLOT, 0};
    }
    int32_t useful =
        ((1 << mission->item_count) - 1) | (agent == 0 ? bit_of(mission->container) : 0);
    int side = side_holding_other(game, agent, useful);
    if (side >= 0) {
        return (rw_intent){RW_INTEND_DROPPING, RW_NO_SLOT, side};
    }
    return mission->kind == RW_MISSION_DELIVER ? deliver(mission, game)
           : agent == RW_USER                  ? gather(mission, game)
                                               : help(mission, game);
}

bool rw_is_in_partners_way(const rw_mission *mission, rw_game game, int agent) {
    if (mission->kind != RW_MISSION_GATHER) {
        return false;
    }
    rw_intent theirs = rw_mission_intent(mission, game, 1 - agent);
    const rw_body *thing =
        theirs.kind == RW_INTEND_TAKING ? rw_body_in_slot(game, theirs.slot) : NULL;
    rw_replicant *const *people = game.world->crowd.items;
    rw_vec3 here = people[agent]->base.position;
    return thing != NULL &&
           rw_min(rw_distance(here, people[1 - agent]->base.position),
                  rw_distance(here, rw_collider_pose(thing->collider).position)) < ELBOW_ROOM;
}
