#include "actions/traffic.h"

#include "actions/course.h"
#include "actions/destination.h"
#include "actions/drive.h"
#include "nav/lookout.h"

// It looks this much further than two who meet head-on need to stop.
#define LOOK_MARGIN 0.55f
#define LOOK_SPACING 0.1f

// So much of another's course is kept clear, and with this much to spare on each side.
#define LANE_STATIONS 48
#define LANE_SPACING 0.2f
#define LANE_MARGIN 0.25f

const rw_action *rw_journey_of(const rw_driver *driver, rw_id id) {
    int place = rw_crowd_find(driver->crowd, id);
    for (int slot = 0; place >= 0 && slot < RW_ACTION_SLOTS; slot++) {
        const rw_action *action = &(*driver->peers)[place].actions[slot];
        if (rw_action_is_running(action) && rw_is_journey(action->def.kind)) {
            return action;
        }
    }
    return NULL;
}

static int rank_of(const rw_action *action) {
    return action == NULL ? 0 : !action->def.yields ? 1 : action->def.kind != RW_PATROL ? 2 : 3;
}

bool rw_must_give_way(const rw_driver *driver, const rw_action *action, rw_id other) {
    int own = rank_of(action), theirs = rank_of(rw_journey_of(driver, other));
    return own != theirs ? own > theirs : driver->replicant->id > other;
}

typedef struct meeting {
    const rw_driver *driver;
    const rw_action *action;
} meeting;

static bool has_right_of_way(const void *context, const rw_replicant *other) {
    const meeting *own = context;
    return !rw_is_standing(other) && rw_must_give_way(own->driver, own->action, other->id);
}

rw_obstruction rw_look_ahead(const rw_driver *driver, const rw_action *action) {
    const rw_replicant *replicant = driver->replicant;
    rw_traveller traveller = rw_traveller_for(driver, false);
    traveller.crowd = action->def.yields ? driver->crowd : NULL;
    traveller.crowd_range = INFINITY;
    traveller.doors = RW_DOORS_AS_THEY_ARE;
    // By the speed that it means to have, or it would see less as it slowed, and set off again.
    float speed = rw_min(action->def.speed, replicant->physique.def.max_speed);
    float range =
        LOOK_MARGIN + 0.2f * speed + 0.5f * speed * speed / rw_base_acceleration(replicant, false);
    float spacing = rw_max(LOOK_SPACING, range / (RW_MAX_LOOKS - 1));
    rw_station stations[RW_MAX_LOOKS];
    int most = (int)rw_clamp(range / spacing + 2.0f, 2.0f, RW_MAX_LOOKS);
    int count = rw_course_ahead(&action->journey.course, spacing, stations, most);
    stations[0].position.z = replicant->base.position.z;
    return rw_look_along(&traveller, stations, count, has_right_of_way, &(meeting){driver, action});
}

typedef struct lane {
    const rw_traveller *traveller;
    rw_station stations[LANE_STATIONS];
    int count;
    rw_traveller user;
} lane;

static rw_verdict judge_aside(void *context, rw_station station) {
    const lane *busy = context;
    rw_outline own[RW_MAX_FOOTPRINT_PARTS], theirs[RW_MAX_FOOTPRINT_PARTS];
    rw_traveller_place(busy->traveller, station, own);
    for (int i = 0; i < busy->count; i++) {
        if (rw_apart(rw_point_of(station.position), rw_point_of(busy->stations[i].position)) >
            busy->traveller->reach + busy->user.reach + LANE_MARGIN) {
            continue;
        }
        rw_traveller_place(&busy->user, busy->stations[i], theirs);
        for (int pair = 0; pair < busy->traveller->part_count * busy->user.part_count; pair++) {
            if (rw_outline_gap(&own[pair / busy->user.part_count],
                               &theirs[pair % busy->user.part_count], LANE_MARGIN) < LANE_MARGIN) {
                return RW_UNSUITABLE;
            }
        }
    }
    return RW_SUITABLE;
}

bool rw_plan_aside(const rw_traveller *traveller, const rw_replicant *other,
                   const rw_course *course, rw_way *way) {
    lane busy = {traveller, .user = rw_traveller_of(other)};
    busy.count = rw_course_ahead(course, LANE_SPACING, busy.stations, LANE_STATIONS);
    rw_barrier barrier;
    const rw_goal goal = {RW_GOAL_ANYWHERE, .judge = judge_aside, .context = &busy};
    return rw_plan_way(traveller, &goal, way, &barrier);
}

bool rw_is_yet_to_pass(const rw_replicant *replicant, const rw_course *course) {
    rw_station stations[LANE_STATIONS];
    int count = rw_course_ahead(course, LANE_SPACING, stations, LANE_STATIONS);
    rw_point here = rw_point_of(replicant->base.position);
    float now = rw_apart(here, rw_point_of(stations[0].position));
    for (int i = 1; i < count; i++) {
        if (rw_apart(here, rw_point_of(stations[i].position)) < now - 0.02f) {
            return true;
        }
    }
    return false;
}
