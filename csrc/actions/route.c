#include "actions/route.h"

#include <string.h>

#include "base/memory.h"
#include "replicant/stance.h"
#include "replicant/touch.h"

#define PLACE_COUNT 19
#define FIRST_WITHDRAWAL (PLACE_COUNT - 2)
#define SWIVEL_COUNT 4
#define NODE_COUNT (1 + (PLACE_COUNT + 1) * SWIVEL_COUNT)
#define FIRST_GOAL (NODE_COUNT - SWIVEL_COUNT)

// Between the places tried along a leg, in metres of the wrist's and the elbow's travel.
#define SPACING 0.03f
#define ELBOW_RADIUS 0.2f
#define HAND_RADIUS 0.1f

// In metres of route: the cost of a corner, and of a radian of swivel there.
#define CORNER_COST 0.04f
#define SWIVEL_COST 0.05f

// A route keeps this clear of things where it can.
#define MARGIN 0.012f

// An end that is short of the margin must gain this much clearance for each metre away from it.
#define ESCAPE_SLOPE 0.12f

#define SCATTER 0.12f

// These bound the time that a hopeless search takes to some tens of milliseconds.
#define MOST_ROUNDS 4
#define MOST_TRIES 250
#define MOST_GOALS_ROUTED 4

// A goal is reached if the hand comes this near.
#define REACHED 0.003f

static const float swivels[SWIVEL_COUNT] = {0.0f, 0.6f, 1.2f, -0.5f};

// How much more clearance there is than a hand needs to stay at a place.
static float spare_room(rw_clearance clearance) {
    static const rw_clearance needed = {{[RW_ARM_CLEARANCE] = 1.5f * RW_TOUCH_DISTANCE,
                                         [RW_LOAD_CLEARANCE] = -0.0005f,
                                         [RW_TRUNK_CLEARANCE] = 1.5f * RW_TOUCH_DISTANCE,
                                         [RW_SELF_CLEARANCE] = -0.01f}};
    float spare = 0.0f;
    for (int kind = 0; kind < RW_CLEARANCE_KINDS; kind++) {
        spare += rw_min(clearance.of[kind] - needed.of[kind], 0.0f);
    }
    return spare;
}

typedef enum verdict {
    UNTRIED,
    CLEAR,
    BLOCKED
} verdict;

// The start, each place with each swivel, and then the goal with each swivel. Nodes and legs are
// tried only when the shortest route that is left would use them.
typedef struct graph {
    const rw_replicant *replicant;
    int side;
    rw_waypoint nodes[NODE_COUNT];
    uint8_t verdicts[NODE_COUNT], legs[NODE_COUNT][NODE_COUNT];
    rw_clearance at_start, at_goal;
} graph;

// Never zero, so that a hand that only turns still has a leg to turn along.
static float span(rw_waypoint a, rw_waypoint b) {
    return rw_distance(a.wrist.position, b.wrist.position) +
           ELBOW_RADIUS * fabsf(a.swivel - b.swivel) + 1e-4f;
}

static rw_waypoint between(rw_waypoint a, rw_waypoint b, float fraction) {
    return (rw_waypoint){{rw_lerp(a.wrist.position, b.wrist.position, fraction),
                          rw_quat_blend(a.wrist.rotation, b.wrist.rotation, fraction)},
                         a.swivel + (b.swivel - a.swivel) * fraction};
}

static bool is_clear(const graph *search, rw_waypoint point) {
    rw_clearance found = rw_clearance_at(search->replicant, search->side, point);
    float from_start = rw_distance(point.wrist.position, search->nodes[0].wrist.position);
    float from_goal = rw_distance(point.wrist.position, search->nodes[FIRST_GOAL].wrist.position);
    for (int kind = 0; kind < RW_CLEARANCE_KINDS; kind++) {
        float escape = rw_min(search->at_start.of[kind] + ESCAPE_SLOPE * from_start,
                              search->at_goal.of[kind] + ESCAPE_SLOPE * from_goal);
        float wanted = kind == RW_SELF_CLEARANCE ? -0.01f : MARGIN;
        if (found.of[kind] < rw_min(escape, wanted) - 0.001f) {
            return false;
        }
    }
    return true;
}

static bool is_leg_clear(const graph *search, rw_waypoint from, rw_waypoint to) {
    float turn = rw_length(rw_rotation_vector(from.wrist.rotation, to.wrist.rotation));
    int pieces = 2 + (int)rw_min((span(from, to) + HAND_RADIUS * turn) / SPACING, 80.0f);
    // From the middle, where a leg between two clear ends is most often blocked.
    for (int i = 0; i < pieces - 1; i++) {
        int place = 1 + (i + pieces / 2) % (pieces - 1);
        if (!is_clear(search, between(from, to, (float)place / (float)pieces))) {
            return false;
        }
    }
    return true;
}

// Above each end, drawn back from each end, and in front of the trunk and beside it.
static void list_places(const graph *search, rw_vec3 start, rw_vec3 goal,
                        rw_vec3 places[PLACE_COUNT]) {
    const rw_replicant *replicant = search->replicant;
    float scale = replicant->physique.scale, top = rw_max(start.z, goal.z);
    rw_vec3 shoulder = rw_upright_shoulder(replicant, search->side);
    rw_vec3 front = {shoulder.x + 0.17f * scale, 0.9f * shoulder.y, 0.0f};
    float beside = shoulder.y + rw_side_sign(search->side) * 0.1f * scale;
    const rw_vec3 ends[] = {start, goal};
    int count = 0;
    for (int i = 0; i < RW_COUNT_OF(ends); i++) {
        rw_vec3 end = ends[i], inward = rw_horizontal(rw_sub(front, end));
        places[count++] = rw_v3(end.x, end.y, end.z + 0.04f);
        places[count++] = rw_v3(end.x, end.y, top + 0.1f);
        places[count++] = rw_v3(end.x, end.y, top + 0.24f);
        places[count++] = rw_add(rw_add_scaled(end, inward, 0.6f), rw_v3(0, 0, 0.04f));
        places[count++] = rw_v3(front.x, front.y, end.z + 0.06f);
        places[count++] = rw_v3(shoulder.x - 0.03f * scale, beside, end.z + 0.02f);
    }
    places[count++] = rw_v3(shoulder.x + 0.04f * scale, beside, top - 0.03f);
    places[count++] = rw_v3(front.x, front.y, top + 0.2f);
    places[count++] = rw_v3(front.x + 0.12f * scale, 0.3f * shoulder.y, top + 0.05f);
    places[count++] = rw_v3(front.x - 0.1f * scale, beside, top + 0.08f);
    places[count] = rw_v3(front.x - 0.1f * scale, beside, rw_min(start.z, goal.z) + 0.05f);
}

// Points of a low-discrepancy sequence in a cube of half side 1, so that the same search always
// tries the same places.
static rw_vec3 scatter(int index) {
    rw_vec3 sum = rw_scale(rw_v3(0.8191725f, 0.6710436f, 0.5497005f), (float)index);
    return rw_v3(2.0f * fmodf(sum.x, 1.0f) - 1.0f, 2.0f * fmodf(sum.y, 1.0f) - 1.0f,
                 2.0f * fmodf(sum.z, 1.0f) - 1.0f);
}

// Each round after the first moves the places about.
static void add_places(graph *search, rw_pose goal, int round, bool straight) {
    rw_pose start = search->nodes[0].wrist;
    rw_vec3 places[PLACE_COUNT];
    list_places(search, start.position, goal.position, places);
    // A hand that lies beside something gets clear of it by drawing back along its fingers,
    // unturned.
    const rw_pose ends[] = {start, goal};
    rw_vec3 back = rw_scale(rw_v3(0.02f, -0.1f * rw_side_sign(search->side), 0.025f),
                            search->replicant->physique.scale);
    for (int i = 0; i < RW_COUNT_OF(ends); i++) {
        places[FIRST_WITHDRAWAL + i] = rw_transform(ends[i], back);
    }
    for (int i = 0; i < PLACE_COUNT && round > 0; i++) {
        places[i] = rw_add_scaled(places[i], scatter(round * PLACE_COUNT + i),
                                  SCATTER * search->replicant->physique.scale);
    }
    for (int node = 1; node < FIRST_GOAL; node++) {
        int index = (node - 1) / SWIVEL_COUNT;
        rw_vec3 place = places[index];
        float gone = rw_distance(place, start.position), left = rw_distance(place, goal.position);
        rw_quat turned = index >= FIRST_WITHDRAWAL ? ends[index - FIRST_WITHDRAWAL].rotation
                                                   : rw_quat_blend(start.rotation, goal.rotation,
                                                                   gone / (gone + left + 1e-6f));
        search->nodes[node] = (rw_waypoint){{place, turned}, swivels[(node - 1) % SWIVEL_COUNT]};
        search->verdicts[node] = straight ? BLOCKED : UNTRIED;
    }
}

// Returns the first with the most room. It stays open even if it has too little.
static int add_goals(graph *search, rw_pose goal) {
    int best = FIRST_GOAL;
    float most = -INFINITY;
    for (int node = FIRST_GOAL; node < NODE_COUNT; node++) {
        search->nodes[node] = (rw_waypoint){goal, swivels[node - FIRST_GOAL]};
        rw_clearance found = rw_clearance_at(search->replicant, search->side, search->nodes[node]);
        float spare = spare_room(found);
        search->verdicts[node] = spare == 0.0f ? CLEAR : BLOCKED;
        if (spare > most + 0.001f || (spare == 0.0f && most < 0.0f)) {
            best = node;
            most = spare;
            search->at_goal = found;
        }
    }
    search->verdicts[best] = CLEAR;
    return best;
}

static void relax_from(const graph *search, int from, float costs[NODE_COUNT],
                       int previous[NODE_COUNT]) {
    for (int to = 1; to < NODE_COUNT; to++) {
        float cost = costs[from] + span(search->nodes[from], search->nodes[to]) + CORNER_COST +
                     SWIVEL_COST * fabsf(search->nodes[to].swivel);
        if (search->verdicts[to] != BLOCKED && search->legs[from][to] != BLOCKED &&
            cost < costs[to]) {
            costs[to] = cost;
            previous[to] = from;
        }
    }
}

// Dijkstra's search over all that is not known to be blocked. Returns the goal reached, or -1.
static int find_shortest(const graph *search, int previous[NODE_COUNT]) {
    float costs[NODE_COUNT];
    bool settled[NODE_COUNT] = {false};
    for (int node = 0; node < NODE_COUNT; node++) {
        costs[node] = node == 0 ? 0.0f : INFINITY;
        previous[node] = 0;
    }
    int nearest = 0;
    while (nearest >= 0 && nearest < FIRST_GOAL) {
        settled[nearest] = true;
        relax_from(search, nearest, costs, previous);
        nearest = -1;
        float least = INFINITY;
        for (int node = 1; node < NODE_COUNT; node++) {
            if (!settled[node] && costs[node] < least) {
                nearest = node;
                least = costs[node];
            }
        }
    }
    return nearest;
}

// Tries the route back from `last`, and notes what it finds. Returns its number of waypoints, or 0.
static int try_route(graph *search, const int previous[NODE_COUNT], int last) {
    for (int node = last; node != 0; node = previous[node]) {
        if (search->verdicts[node] == UNTRIED) {
            search->verdicts[node] = is_clear(search, search->nodes[node]) ? CLEAR : BLOCKED;
        }
        if (search->verdicts[node] == BLOCKED) {
            return 0;
        }
    }
    int count = 1;
    for (int node = last; node != 0; node = previous[node]) {
        uint8_t *leg = &search->legs[previous[node]][node];
        if (++count > RW_MAX_WAYPOINTS) {
            *leg = BLOCKED;
        } else if (*leg == UNTRIED) {
            bool clear = is_leg_clear(search, search->nodes[previous[node]], search->nodes[node]);
            *leg = clear ? CLEAR : BLOCKED;
        }
        if (*leg == BLOCKED) {
            return 0;
        }
    }
    return count;
}

static bool find_route(graph *search, rw_route *route) {
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        int previous[NODE_COUNT];
        int node = find_shortest(search, previous);
        if (node < 0) {
            return false;
        }
        int count = try_route(search, previous, node);
        if (count > 0) {
            route->count = count;
            for (; count > 1; node = previous[node]) {
                route->points[--count] = search->nodes[node];
            }
            return true;
        }
    }
    return false;
}

bool rw_plan_route(const rw_replicant *replicant, int side, rw_pose goal, bool straight,
                   rw_route *route) {
    graph search = {.replicant = replicant, .side = side};
    search.nodes[0] = rw_present_waypoint(replicant, side);
    search.at_start = rw_clearance_at(replicant, side, search.nodes[0]);
    int roomiest = add_goals(&search, goal);
    *route = (rw_route){{search.nodes[0], search.nodes[roomiest]}, 2};
    for (int round = 0; round < (straight ? 1 : MOST_ROUNDS); round++) {
        add_places(&search, goal, round, straight);
        memset(search.legs, UNTRIED, sizeof search.legs);
        if (find_route(&search, route)) {
            return true;
        }
    }
    return false;
}

float rw_route_length(const rw_route *route) {
    float length = 0.0f;
    for (int i = 1; i < route->count; i++) {
        length += span(route->points[i - 1], route->points[i]);
    }
    return length;
}

rw_waypoint rw_along_route(const rw_route *route, rw_pose goal, float fraction) {
    rw_route moved = *route;
    rw_waypoint *points = moved.points;
    int last = route->count - 1;
    points[last].wrist = goal;
    float ahead = fraction * rw_route_length(&moved);
    for (int i = 0; i < last && fraction < 1.0f; i++) {
        float length = span(points[i], points[i + 1]);
        if (ahead < length) {
            return between(points[i], points[i + 1], ahead / length);
        }
        ahead -= length;
    }
    return points[last];
}

static float most_room_at(const rw_replicant *replicant, int side, rw_pose goal, float load_room) {
    float most = -INFINITY;
    for (int i = 0; i < SWIVEL_COUNT && most < 0.0f; i++) {
        rw_waypoint point = {goal, swivels[i]};
        rw_clearance found = rw_clearance_at(replicant, side, point);
        found.of[RW_LOAD_CLEARANCE] -= load_room;
        most = rw_max(most, spare_room(found));
    }
    return most;
}

rw_choice rw_choose_goal(const rw_replicant *replicant, int side, const rw_pose *goals, int count,
                         float load_room) {
    rw_choice best = {.goal = goals[0], .shortfall = INFINITY, .crowding = INFINITY};
    float least_fault = INFINITY;
    for (int i = 0, routed = 0; i < count && routed < MOST_GOALS_ROUTED; i++) {
        rw_choice choice = {.index = i,
                            .goal = goals[i],
                            .shortfall = rw_shortfall(replicant, side, goals[i].position)};
        // Any goal that is within reach beats any that is not.
        bool falls_short = choice.shortfall > REACHED;
        choice.crowding =
            falls_short ? INFINITY : -most_room_at(replicant, side, goals[i], load_room);
        float fault = falls_short ? 100.0f + choice.shortfall : choice.crowding;
        if (choice.crowding == 0.0f) {
            routed++;
            if (rw_plan_route(replicant, side, choice.goal, false, &choice.route)) {
                return choice;
            }
        }
        if (fault < least_fault) {
            best = choice;
            least_fault = fault;
        }
    }
    if (best.crowding > 0.0f) {
        rw_plan_route(replicant, side, best.goal, best.shortfall > 0.1f, &best.route);
    }
    return best;
}
