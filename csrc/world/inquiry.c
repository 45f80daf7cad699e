#include "world/inquiry.h"

#include <stdlib.h>

#include "actions/destination.h"
#include "actions/target.h"
#include "base/check.h"
#include "nav/field.h"
#include "nav/geodesic.h"
#include "nav/lookout.h"
#include "nav/map.h"

#define ROUTE_SPACING 0.05f

void rw_answer_free(rw_answer *answer) {
    free(answer->stations);
    free(answer->sites);
}

static bool list_stations(const rw_traveller *traveller, const rw_way *way, rw_answer *answer,
                          rw_error *error) {
    size_t count = 1;
    for (int i = 1; i < way->count; i++) {
        count += (size_t)rw_leg_pieces(way->items[i].leg, ROUTE_SPACING);
    }
    rw_station *stations = answer->stations = malloc(count * sizeof *stations);
    if (stations == NULL) {
        return rw_fail_memory(error);
    }
    stations[answer->count++] = way->items[0].station;
    for (int i = 1; i < way->count; i++) {
        rw_leg leg = way->items[i].leg;
        answer->value += fabsf(leg.distance);
        for (int piece = 1, pieces = rw_leg_pieces(leg, ROUTE_SPACING); piece <= pieces; piece++) {
            rw_station next = rw_station_after(way->items[i - 1].station,
                                               rw_leg_share(leg, (float)piece / (float)pieces));
            next.heading = rw_wrap_angle(next.heading);
            next.position.z = stations[answer->count - 1].position.z;
            rw_follow_ground(traveller, ROUTE_SPACING, &next.position);
            stations[answer->count++] = next;
        }
    }
    return true;
}

static bool find_route(const rw_driver *driver, const rw_traveller *traveller,
                       const rw_action_def *def, rw_answer *answer, rw_error *error) {
    if (def->kind != RW_NAVIGATE_TO) {
        return RW_FAIL(error, RW_ERROR_INVALID, "only navigate_to has a route");
    }
    if (!rw_driver_check(driver, def, error)) {
        return false;
    }
    rw_way way = {0};
    bool listed = true;
    if (rw_plan_to(driver, traveller, def, &def->target, &way, &answer->barrier)) {
        listed = list_stations(traveller, &way, answer, error);
    } else {
        answer->value = INFINITY;
        rw_describe_barrier(driver->replicant, &answer->barrier, answer->reason);
    }
    free(way.items);
    return listed;
}

static bool find_distance(rw_driver *driver, const rw_traveller *laden, const rw_target *target,
                          rw_answer *answer, rw_error *error) {
    if (!rw_check_target(driver, target, error)) {
        return false;
    }
    const rw_body *body =
        target->has_id ? rw_scene_find(driver->replicant->scene, target->id) : NULL;
    if (body != NULL && body->holder == driver->replicant->id) {
        return true;
    }
    // Without its arms, which move, and so would make each field useless for the next step.
    rw_traveller traveller = rw_traveller_of(driver->replicant);
    traveller.excluded = laden->excluded;
    traveller.excluded_count = laden->excluded_count;
    traveller.ignores_dynamic = laden->ignores_dynamic;
    rw_goal goal = rw_goal_at(driver, target);
    goal.radius = target->has_id ? RW_THING_RADIUS : RW_POINT_RADIUS;
    return rw_geodesic_distance(&driver->geodesic, &traveller, &goal,
                                driver->replicant->base.position, &answer->value, error);
}

static bool find_clearance(const rw_traveller *traveller, const rw_action_def *def, float limit,
                           rw_answer *answer, rw_error *error) {
    rw_station station = def->has_heading ? (rw_station){def->target.pose.position, def->amount}
                                          : rw_station_of(traveller->replicant);
    if (!rw_check_position(station.position, "position", error) ||
        !rw_check_angle(station.heading, "heading", error) ||
        !rw_check_range(limit, 0.0f, 100.0f, "limit", "m", error)) {
        return false;
    }
    rw_follow_ground(traveller, 0.0f, &station.position);
    answer->value = rw_room_at(traveller, station, limit);
    return true;
}

// A place that is free only once a door has been opened is left out.
static void drop_sites_in_doors(const rw_traveller *traveller, rw_answer *answer) {
    rw_traveller present = *traveller;
    present.doors = RW_DOORS_AS_THEY_ARE;
    rw_map map = rw_map_for(&present);
    int kept = 0;
    for (int i = 0; i < answer->count; i++) {
        rw_site site = answer->sites[i];
        rw_vec3 place = site.station.position;
        const rw_cell *cell =
            rw_map_cell(&map, rw_cell_index(place.x), rw_cell_index(place.y), place.z);
        site.room = rw_min(site.room, rw_map_room(&map, site.station));
        site.turning_room = rw_min(site.turning_room, cell != NULL ? cell->turning_room : 0.0f);
        if (site.room >= RW_LEAST_ROOM) {
            answer->sites[kept++] = site;
        }
    }
    answer->count = kept;
    rw_map_free(&map);
}

static bool find_sites(const rw_traveller *traveller, float range, rw_answer *answer,
                       rw_error *error) {
    if (!rw_check_range(range, 0.0f, INFINITY, "within", "m", error) ||
        !rw_find_sites(traveller, range, &answer->sites, &answer->count, error)) {
        return false;
    }
    if (rw_moves_any_door(traveller)) {
        drop_sites_in_doors(traveller, answer);
    }
    return true;
}

static bool inquire(rw_driver *driver, rw_inquiry inquiry, const rw_action_def *def,
                    rw_answer *answer, rw_error *error) {
    rw_traveller traveller =
        rw_traveller_for(driver, inquiry.kind != RW_ASK_CLEARANCE &&
                                     (inquiry.kind != RW_ASK_ROUTE || def->reset_arms));
    traveller.ignores_dynamic = !inquiry.heeds_dynamic;
    if (inquiry.heeds_crowd) {
        rw_heed_crowd(&traveller, driver);
    }
    switch (inquiry.kind) {
    case RW_ASK_ROUTE:
        return find_route(driver, &traveller, def, answer, error);
    case RW_ASK_DISTANCE:
        return find_distance(driver, &traveller, &def->target, answer, error);
    case RW_ASK_CLEARANCE:
        traveller.crowd_range = INFINITY;
        traveller.escaping = 0;
        traveller.doors = RW_DOORS_AS_THEY_ARE;
        return find_clearance(&traveller, def, inquiry.limit, answer, error);
    case RW_ASK_SITES:
        return find_sites(&traveller, inquiry.limit, answer, error);
    default:
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no kind of inquiry %d", inquiry.kind);
    }
}

bool rw_inquire(rw_driver *driver, rw_inquiry inquiry, const rw_action_def *def, rw_answer *answer,
                rw_error *error) {
    bool answered = inquire(driver, inquiry, def, answer, error);
    return rw_scene_check_memory(driver->replicant->scene, error) && answered;
}

typedef struct asking {
    int place;
    rw_inquiry inquiry;
    const rw_action_def *defs;
    rw_answer *answers;
} asking;

static bool ask(rw_world *world, int index, const void *context, rw_easel *easel, rw_error *error) {
    (void)easel;
    const asking *order = context;
    if (order->place < 0 || order->place >= world->crowd.count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "replicant is %d, but the world has %d",
                       order->place, world->crowd.count);
    }
    return world->health != RW_HEALTHY ||
           rw_inquire(&world->drivers[order->place], order->inquiry, &order->defs[index],
                      &order->answers[index], error);
}

bool rw_batch_inquire(rw_batch *batch, int place, rw_inquiry inquiry, const rw_action_def *defs,
                      rw_answer *answers, rw_error *error) {
    return rw_batch_run(batch, 0, batch->count, ask, &(asking){place, inquiry, defs, answers},
                        error);
}
