#include "actions/course.h"

#include "actions/drive.h"

// Steering, for each metre that the base goes: per radian of error in heading, and per metre to the
// side. Together they bring it back within about a metre, and without swinging past.
#define HEADING_GAIN 6.0f
#define OFFSET_GAIN 9.0f

// Further off than this, in metres and radians, it plans again.
#define MOST_OFFSET 0.08f
#define MOST_SKEW 0.35f

// A leg that ends in a stop is done this near to its end, in metres or radians.
#define CLOSE_ENOUGH 0.002f

// Sideways on an arc, and slowing for a stop, in metres a second squared. A walker's stride is as
// long as its speed makes it, so it too must slow in good time.
#define CORNERING 0.9f
#define SLOWING 0.8f

// Braking for something in the way is this much harder than speeding up.
#define URGENCY 2.0f

bool rw_course_set(rw_course *course, const rw_way *way) {
    *course = (rw_course){.origin = way->items[0].station};
    for (; course->count < RW_MAX_LEGS && course->count + 1 < way->count; course->count++) {
        course->legs[course->count] = way->items[course->count + 1].leg;
    }
    return course->count + 1 == way->count;
}

static float extent_of(rw_leg leg) {
    return fabsf(rw_leg_is_spin(leg) ? leg.turn : leg.distance);
}

static rw_station station_on(rw_station origin, rw_leg leg, float done) {
    return rw_station_after(origin, rw_leg_share(leg, done / rw_max(extent_of(leg), 1e-6f)));
}

static bool runs_on(const rw_course *course, int index) {
    return index + 1 < course->count &&
           course->legs[index].distance * course->legs[index + 1].distance > 0.0f;
}

// Where the base is, from where it should be.
static rw_planar error_of(const rw_course *course, const rw_replicant *replicant) {
    rw_station wanted = station_on(course->origin, course->legs[course->index], course->done);
    rw_point offset = rw_point_into(rw_point_of(wanted.position), rw_direction_of(wanted.heading),
                                    rw_point_of(replicant->base.position));
    return (rw_planar){offset.x, offset.y, rw_wrap_angle(replicant->heading - wanted.heading)};
}

bool rw_course_advance(rw_course *course, const rw_replicant *replicant) {
    while (!rw_course_is_done(course)) {
        rw_leg leg = course->legs[course->index];
        rw_planar error = error_of(course, replicant);
        bool spins = rw_leg_is_spin(leg), goes_on = runs_on(course, course->index);
        course->done += spins ? copysignf(1.0f, leg.turn) * error.turn
                              : copysignf(1.0f, leg.distance) * error.forward;
        if (fabsf(error.left) > MOST_OFFSET || course->done < -MOST_SKEW ||
            (spins ? fabsf(error.forward) > MOST_OFFSET : fabsf(error.turn) > MOST_SKEW)) {
            return false;
        }
        if (course->done < extent_of(leg) - (goes_on ? 0.0f : CLOSE_ENOUGH)) {
            break;
        }
        course->origin = rw_station_after(course->origin, leg);
        course->origin.heading = rw_wrap_angle(course->origin.heading);
        course->rate = goes_on ? course->rate : 0.0f;
        course->done = 0.0f;
        course->index++;
    }
    return true;
}

static float curvature_of(rw_leg leg) {
    return leg.turn / fabsf(leg.distance);
}

static float cruise_on(const rw_physique *physique, const rw_action_def *def, rw_leg leg) {
    float ease = rw_clamp(leg.room / RW_AMPLE_ROOM, 0.0f, 1.0f);
    float turn_rate = rw_min(def->turn_rate, physique->max_turn_rate) * (0.5f + 0.5f * ease);
    if (rw_leg_is_spin(leg)) {
        return turn_rate;
    }
    float bend = rw_max(fabsf(curvature_of(leg)), 1e-6f);
    float speed = rw_min(def->speed, physique->def.max_speed) * (leg.distance < 0.0f ? 0.5f : 1.0f);
    speed = rw_min(speed, ease < 1.0f ? 0.5f + 0.8f * ease : INFINITY);
    return rw_min(speed, rw_min(turn_rate / bend, sqrtf(CORNERING / bend) * (0.5f + 0.5f * ease)));
}

// The fastest that the base may go now, and still be slow enough for all that is to come.
static float fastest_rate(const rw_course *course, const rw_replicant *replicant,
                          const rw_action_def *def) {
    const rw_leg *legs = course->legs;
    bool spins = rw_leg_is_spin(legs[course->index]);
    float slowing = rw_min(rw_base_acceleration(replicant, spins), spins ? INFINITY : SLOWING);
    float rate = cruise_on(&replicant->physique, def, legs[course->index]), ahead = -course->done;
    for (int i = course->index;; i++) {
        ahead += extent_of(legs[i]);
        if (!runs_on(course, i)) {
            return rw_min(
                rate, rw_min(sqrtf(2.0f * slowing * ahead), 0.5f * ahead / replicant->scene->dt));
        }
        float next = cruise_on(&replicant->physique, def, legs[i + 1]);
        if (rw_has_wheels(
                replicant)) { // its turn rate cannot jump, so it swings wide of a new curve
            float room = rw_max(rw_min(legs[i].room, legs[i + 1].room), 0.0f);
            float jump = (0.07f + 1.6f * room) * rw_base_acceleration(replicant, true);
            next =
                rw_min(next, jump / rw_max(fabsf(curvature_of(legs[i + 1]) - curvature_of(legs[i])),
                                           1e-6f));
        }
        rate = rw_min(rate, sqrtf(next * next + 2.0f * slowing * ahead));
    }
}

rw_planar rw_course_steer(rw_course *course, const rw_replicant *replicant,
                          const rw_action_def *def, bool halting) {
    if (rw_course_is_done(course)) {
        return (rw_planar){0};
    }
    rw_leg leg = course->legs[course->index];
    bool spins = rw_leg_is_spin(leg);
    float change = rw_base_acceleration(replicant, spins) * replicant->scene->dt;
    float wanted = halting ? rw_max(course->rate - URGENCY * change, 0.0f) : course->rate + change;
    float rate = course->rate = rw_max(rw_min(fastest_rate(course, replicant, def), wanted), 0.0f);
    if (spins) {
        return (rw_planar){.turn = copysignf(rate, leg.turn)};
    }
    rw_planar error = error_of(course, replicant);
    float way = copysignf(1.0f, leg.distance);
    float steering = curvature_of(leg) - HEADING_GAIN * error.turn - OFFSET_GAIN * way * error.left;
    return (rw_planar){way * rate, 0.0f, rate * steering};
}

int rw_course_ahead(const rw_course *course, float spacing, rw_station *stations, int most) {
    rw_station origin = course->origin;
    float done = course->done;
    int count = 1;
    stations[0] =
        rw_course_is_done(course) ? origin : station_on(origin, course->legs[course->index], done);
    for (int i = course->index; i < course->count && count < most; i++) {
        rw_leg leg = course->legs[i];
        float extent = extent_of(leg);
        float stride =
            spacing * extent / rw_max(fabsf(leg.distance), 0.7f * fabsf(leg.turn) + 1e-6f);
        while (done < extent && count < most) {
            done = rw_min(done + stride, extent);
            stations[count++] = station_on(origin, leg, done);
        }
        origin = rw_station_after(origin, leg);
        done = 0.0f;
    }
    return count;
}

float rw_course_length(const rw_course *course) {
    float length = 0.0f;
    for (int i = course->index; i < course->count; i++) {
        bool is_begun = i == course->index && !rw_leg_is_spin(course->legs[i]);
        length += fabsf(course->legs[i].distance) - (is_begun ? course->done : 0.0f);
    }
    return length;
}
