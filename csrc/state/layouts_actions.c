// How actions are stored.
#include "state/records.h"

// An action checks only the numbers that its kind reads.
#define RW_STORED rw_target
static const rw_layout target = RW_LAYOUT(RW_FLAGS(has_id), RW_INTEGERS(id), RW_UNTESTED(pose));
#undef RW_STORED

#define RW_STORED rw_action_def
const rw_layout rw_action_def_layout = RW_LAYOUT(
    RW_RANGE(kind, 0, RW_ACTION_KIND_COUNT - 1), RW_RECORDS(target, target),
    RW_RANGE(bounds_point, 0, RW_BOUNDS_POINT_COUNT - 1), RW_UNTESTED(duration),
    RW_UNTESTED(amount), RW_UNTESTED(speed), RW_UNTESTED(turn_rate), RW_UNTESTED(arrived_at),
    RW_UNTESTED(aligned_at), RW_FLAGS(reset_arms), RW_RANGE(sides, 0, RW_BOTH_SIDES),
    RW_RECORDS(right_target, target), RW_FLAGS(relative), RW_FLAGS(offhand_follows),
    RW_FLAGS(from_held), RW_RANGE(plan, 0, RW_PLAN_COUNT - 1), RW_UNTESTED(max_distance),
    RW_RANGE(axis, -1, 2), RW_FLAGS(level), RW_UNTESTED(offset), RW_FLAGS(at_target),
    RW_UNTESTED(velocity), RW_INTEGERS(max_steps), RW_RANGE(other_sides, 0, RW_BOTH_SIDES),
    RW_COUNTS(giver), RW_COUNTS(clip), RW_FLAGS(upper_body), RW_FLAGS(has_heading),
    RW_UNTESTED(patience), RW_FLAGS(yields), RW_FLAGS(loops),
    RW_RANGE(point_count, 0, RW_MAX_PATROL_POINTS), RW_FLOATS(points));
#undef RW_STORED

#define RW_STORED rw_outcome
const rw_layout rw_outcome_layout =
    RW_LAYOUT(RW_INTEGERS(serial), RW_INTEGERS(tag), RW_RANGE(kind, 0, RW_ACTION_KIND_COUNT - 1),
              RW_RANGE(status, RW_ONGOING, RW_NO_PATH), RW_TEXT(reason));
#undef RW_STORED

#define RW_STORED rw_progress
static const rw_layout progress = RW_LAYOUT(RW_LIMITS(best), RW_FLOATS(time));
#undef RW_STORED

#define RW_STORED rw_drive
static const rw_layout drive =
    RW_LAYOUT(RW_FLAGS(turning), RW_FLOATS(sign), RW_FLOATS(turn_left), RW_FLOATS(last_heading),
              RW_FLOATS(goal), RW_FLOATS(direction), RW_COUNTS(support), RW_FLOATS(command),
              RW_FLOATS(next_look), RW_RECORDS(progress, progress));
#undef RW_STORED

#define RW_STORED rw_leg
static const rw_layout leg = RW_LAYOUT(RW_FLOATS(distance), RW_FLOATS(turn), RW_FLOATS(room));
#undef RW_STORED

#define RW_STORED rw_course
static const rw_layout course =
    RW_LAYOUT(RW_RECORDS(legs, leg), RW_RANGE(count, 0, RW_MAX_LEGS),
              RW_RANGE(index, 0, RW_MAX_LEGS), RW_FLOATS(origin), RW_FLOATS(done), RW_FLOATS(rate));
#undef RW_STORED

#define RW_STORED rw_haul
static const rw_layout haul = RW_LAYOUT(
    RW_FLAGS(side), RW_FLOATS(point), RW_FLOATS(origin), RW_FLOATS(from), RW_FLOATS(step),
    RW_RANGE(count, 0, RW_HAUL_KNOTS), RW_FLOATS(distances), RW_FLOATS(done), RW_FLOATS(rate));
#undef RW_STORED

#define RW_STORED rw_chore
static const rw_layout chore =
    RW_LAYOUT(RW_COUNTS(body), RW_FLOATS(position), RW_FLOATS(side_to_keep), RW_COUNTS(setbacks),
              RW_RECORDS(haul, haul));
#undef RW_STORED

#define RW_STORED rw_journey
static const rw_layout journey = RW_LAYOUT(
    RW_RANGE(stage, RW_JOURNEY_GOING, RW_JOURNEY_HAULING), RW_FLOATS(time),
    RW_RECORDS(course, course), RW_FLAGS(is_partial), RW_FLOATS(aim),
    RW_RANGE(point, 0, RW_MAX_PATROL_POINTS - 1), RW_FLOATS(next_look), RW_COUNTS(blocker),
    RW_COUNTS(favoured), RW_FLOATS(waited), RW_FLOATS(stalled), RW_COUNTS(plan_count),
    RW_COUNTS(stall_count), RW_RECORDS(chore, chore), RW_COUNTS(stuck));
#undef RW_STORED

#define RW_STORED rw_anchor
static const rw_layout anchor =
    RW_LAYOUT(RW_RANGE(kind, RW_ANCHOR_OWN, RW_ANCHOR_REST), RW_COUNTS(id), RW_FLOATS(pose));
#undef RW_STORED

#define RW_STORED rw_waypoint
static const rw_layout waypoint = RW_LAYOUT(RW_FLOATS(wrist), RW_FLOATS(swivel));
#undef RW_STORED

#define RW_STORED rw_route
static const rw_layout route =
    RW_LAYOUT(RW_RECORDS(points, waypoint), RW_RANGE(count, 0, RW_MAX_WAYPOINTS));
#undef RW_STORED

#define RW_STORED rw_arm_motion
static const rw_layout motion =
    RW_LAYOUT(RW_RANGE(sides, 0, RW_BOTH_SIDES), RW_RECORDS(goals, anchor),
              RW_RECORDS(routes, route), RW_FLOATS(clock), RW_FLOATS(duration), RW_FLOATS(delay),
              RW_FLOATS(wrists), RW_RECORDS(progress, progress));
#undef RW_STORED

#define RW_STORED rw_release
static const rw_layout release = RW_LAYOUT(RW_COUNTS(body), RW_FLOATS(still_time));
#undef RW_STORED

#define RW_STORED rw_errand
static const rw_layout errand =
    RW_LAYOUT(RW_RANGE(stage, RW_STAGE_PREPARE, RW_STAGE_RETURN), RW_FLOATS(time), RW_FLAGS(side),
              RW_RECORDS(motion, motion), RW_RECORDS(release, release), RW_FLOATS(height),
              RW_FLOATS(offset), RW_FLOATS(place), RW_INTEGERS(partner));
#undef RW_STORED

#define RW_STORED rw_gaze
static const rw_layout gaze = RW_LAYOUT(RW_FLOATS(start), RW_FLOATS(goal), RW_FLOATS(last));
#undef RW_STORED

#define RW_STORED rw_old_contact
static const rw_layout old_contact = RW_LAYOUT(RW_COUNTS(id), RW_FLOATS(distance));
#undef RW_STORED

#define RW_STORED rw_action
const rw_layout rw_action_layout =
    RW_LAYOUT(RW_RECORDS(def, rw_action_def_layout), RW_RECORDS(outcome, rw_outcome_layout),
              RW_COUNTS(steps), RW_FLAGS(stepped), RW_INTEGERS(channels), RW_COUNTS(ignored),
              RW_FLAGS(incidental), RW_COUNTS(culprit), RW_RECORDS(old_contacts, old_contact),
              RW_RANGE(old_contact_count, 0, RW_MAX_OLD_CONTACTS), RW_RECORDS(drive, drive),
              RW_RECORDS(errand, errand), RW_RECORDS(gaze, gaze), RW_RECORDS(journey, journey));
#undef RW_STORED

#define RW_STORED rw_ledger
const rw_layout rw_ledger_layout =
    RW_LAYOUT(RW_INTEGERS(last_serial), RW_INTEGERS(last_tag), RW_INTEGERS(retired_count),
              RW_INTEGERS(latest), RW_INTEGERS(carrying), RW_INTEGERS(lifted_elbows));
#undef RW_STORED
