// How an operator is stored. Its struct begins with its replicant's id.
#include "base/memory.h"
#include "state/records.h"
#include "teleop/operator.h"

#define NUMBER_FIELD(name, initial, least, most, unit) RW_FLOATS(name),
#define WHOLE_FIELD(name, initial, least, most) RW_RANGE(name, least, most),

#define RW_STORED rw_operator_settings
static const rw_field operator_fields[] = {RW_OPERATOR_SETTINGS(NUMBER_FIELD, WHOLE_FIELD)};
static const rw_layout settings = {operator_fields, RW_COUNT_OF(operator_fields),
                                   sizeof(RW_STORED)};
#undef RW_STORED

#define RW_STORED rw_curve
static const rw_layout curve =
    RW_LAYOUT(RW_RANGE(count, 2, RW_MAX_CURVE_POINTS), RW_FLOATS(points));
#undef RW_STORED

#define RW_STORED rw_swing_settings
static const rw_layout swing_settings =
    RW_LAYOUT(RW_SWING_SETTINGS(NUMBER_FIELD, WHOLE_FIELD) RW_RECORDS(curve, curve));
#undef RW_STORED

#define RW_STORED rw_calibration
static const rw_layout calibration =
    RW_LAYOUT(RW_FLOATS(height), RW_FLOATS(arm_span), RW_FLAGS(seated), RW_FLAGS(centred),
              RW_FLOATS(origin), RW_FLOATS(facing));
#undef RW_STORED

#define RW_STORED rw_frame_clock
static const rw_layout frame_clock = RW_LAYOUT(RW_FLAGS(started), RW_INTEGERS(time));
#undef RW_STORED

#define RW_STORED rw_trace
static const rw_layout trace =
    RW_LAYOUT(RW_FLAGS(known), RW_FLAGS(in_doubt), RW_FLOATS(position), RW_FLOATS(velocity),
              RW_FLOATS(doubted), RW_FLOATS(age), RW_FLOATS(doubted_age), RW_FLOATS(peak),
              RW_FLOATS(still), RW_FLOATS(patience));
#undef RW_STORED

#define RW_STORED rw_rim_grip
static const rw_layout rim_grip =
    RW_LAYOUT(RW_FLAGS(holds), RW_FLOATS(speed), RW_FLOATS(drift), RW_FLOATS(slip));
#undef RW_STORED

#define RW_STORED rw_operator_hand
static const rw_layout hand =
    RW_LAYOUT(RW_RECORDS(trace, trace), RW_FLOATS(rotation), RW_FLOATS(spin), RW_FLAGS(squeezes),
              RW_FLAGS(pulls), RW_FLAGS(pinches), RW_RECORDS(rim, rim_grip), RW_COUNTS(touched),
              RW_COUNTS(held), RW_FLOATS(pulse));
#undef RW_STORED

#define RW_STORED rw_window
static const rw_layout window =
    RW_LAYOUT(RW_RANGE(count, 0, RW_WINDOW_CAPACITY), RW_FLOATS(stretches));
#undef RW_STORED

#define RW_STORED rw_swinger
static const rw_layout swing =
    RW_LAYOUT(RW_RECORDS(hands, trace), RW_FLAGS(pressed), RW_FLAGS(in_use),
              RW_RECORDS(speeds, window), RW_FLOATS(speed), RW_FLOATS(owed), RW_FLOATS(direction));
#undef RW_STORED

#define RW_STORED rw_trail
static const rw_layout trail =
    RW_LAYOUT(RW_RANGE(count, 0, RW_MAX_CHECKPOINTS), RW_FLOATS(checkpoints));
#undef RW_STORED

#define RW_STORED rw_fade
static const rw_layout fade =
    RW_LAYOUT(RW_RANGE(phase, RW_FADE_NONE, RW_FADE_IN), RW_FLOATS(level));
#undef RW_STORED

#define RW_STORED rw_operator
const rw_layout rw_operator_layout =
    RW_LAYOUT(RW_COUNTS(id), RW_RECORDS(settings, settings),
              RW_RECORDS(swing_settings, swing_settings), RW_RECORDS(calibration, calibration),
              RW_RECORDS(clock, frame_clock), RW_FLOATS(unstepped), RW_FLOATS(owed),
              RW_FLAGS(sees_head), RW_POSES(eyes), RW_RECORDS(head, trace), RW_RECORDS(hands, hand),
              RW_FLOATS(floor), RW_FLAGS(is_stepping), RW_FLAGS(is_turning), RW_FLAGS(has_snapped),
              RW_RECORDS(swing, swing), RW_RECORDS(trail, trail), RW_RECORDS(fade, fade));
#undef RW_STORED
