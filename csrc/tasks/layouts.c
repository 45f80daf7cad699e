// The records that Python shares with the tasks. They are never stored.
#include "tasks/arena.h"

#define RW_STORED rw_episode
const rw_layout rw_episode_layout =
    RW_LAYOUT(RW_COUNTS(steps), RW_COUNTS(step_limit), RW_COUNTS(turn_steps), RW_FLAGS(is_in_turn),
              RW_FLAGS(has_failed));
#undef RW_STORED

#define RW_STORED rw_scheme
static const rw_layout scheme = RW_LAYOUT(
    RW_FLAGS(is_discrete), RW_FLAGS(uses_torques), RW_FLAGS(has_head), RW_COUNTS(sides),
    RW_FLAGS(is_delta), RW_FLAGS(has_rotations), RW_COUNTS(period), RW_FLAGS(is_short_sighted));
#undef RW_STORED

#define RW_STORED rw_tally
static const rw_layout tally =
    RW_LAYOUT(RW_FLOATS(travelled), RW_FLOATS(work), RW_COUNTS(collisions), RW_COUNTS(clear_from),
              RW_INTEGERS(touched));
#undef RW_STORED

#define RW_STORED rw_agent
const rw_layout rw_agent_layout =
    RW_LAYOUT(RW_COUNTS(id), RW_RECORDS(scheme, scheme), RW_RECORDS(tally, tally),
              RW_COUNTS(thing_count), RW_COUNTS(things), RW_INTEGERS(known), RW_FLOATS(last_seen),
              RW_COUNTS(skill), RW_COUNTS(serial), RW_COUNTS(status), RW_FLOATS(hands_from),
              RW_FLOATS(hands_to), RW_FLAGS(is_withdrawing));
#undef RW_STORED

#define RW_STORED rw_mission
const rw_layout rw_mission_layout = RW_LAYOUT(
    RW_COUNTS(kind), RW_FLOATS(origin), RW_FLOATS(goal), RW_FLOATS(radius), RW_COUNTS(item_count),
    RW_INTEGERS(wanted), RW_INTEGERS(container), RW_INTEGERS(destination),
    RW_INTEGERS(beyond_reach), RW_FLAGS(hides_goal), RW_FLOATS(collision_cost), RW_INTEGERS(packed),
    RW_INTEGERS(finished), RW_FLAGS(is_container_brought), RW_FLAGS(is_hampered),
    RW_FLAGS(succeeded), RW_FLOATS(reward), RW_FLOATS(score), RW_INTEGERS(aims), RW_FLOATS(anchor),
    RW_LIMITS(distance), RW_LIMITS(remaining), RW_FLOATS(way), RW_FLOATS(allowance),
    RW_FLOATS(best_score), RW_INTEGERS(allowed), RW_INTEGERS(seen_packed),
    RW_INTEGERS(seen_marked));
#undef RW_STORED
