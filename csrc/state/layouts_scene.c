// How bodies and their contacts are stored.
#include "state/records.h"

#define RW_STORED rw_collider_state
const rw_layout rw_collider_layout = RW_LAYOUT(
    RW_POSES(pose), RW_FLOATS(velocity), RW_FLOATS(force), RW_FLOATS(torque), RW_FLOATS(still_time),
    RW_FLOATS(thrown_time), RW_COUNTS(thrower), RW_FLAGS(awake), RW_FLAGS(inert));
#undef RW_STORED

#define RW_STORED rw_rows_state
const rw_layout rw_rows_layout = RW_LAYOUT(RW_RANGE(count, 0, RW_MAX_ROWS), RW_FLOATS(impulses));
#undef RW_STORED

#define RW_STORED rw_contact_state
const rw_layout rw_contact_layout =
    RW_LAYOUT(RW_COUNTS(ids), RW_COUNTS(members), RW_COUNTS(shapes),
              RW_RANGE(count, 0, RW_MAX_CONTACT_POINTS), RW_FLOATS(anchors), RW_FLOATS(frictions),
              RW_FLOATS(impulses));
#undef RW_STORED

#define RW_STORED rw_material
const rw_layout rw_material_layout =
    RW_LAYOUT(RW_FLOATS(friction), RW_FLOATS(bounce), RW_FLOATS(rolling_resistance));
#undef RW_STORED

// Making a body checks it.
#define RW_STORED rw_inertial
const rw_layout rw_inertial_layout =
    RW_LAYOUT(RW_FLAGS(is_given), RW_UNTESTED(frame), RW_UNTESTED(moments));
#undef RW_STORED

#define RW_STORED rw_plain_shape
static const rw_layout shape =
    RW_LAYOUT(RW_RANGE(kind, 0, RW_SHAPE_KIND_COUNT - 1), RW_FLOATS(half), RW_POSES(pose));
#undef RW_STORED

#define RW_STORED rw_piece
const rw_layout rw_piece_layout =
    RW_LAYOUT(RW_RECORDS(shape, shape), RW_BYTES(color), RW_BYTES(flags), RW_INTEGERS(asset),
              RW_RANGE(finish, 0, RW_FINISH_COUNT - 1), RW_INTEGERS(texture),
              RW_FLOATS(texture_size), RW_RANGE(form, 0, RW_FORM_COUNT - 1));
#undef RW_STORED
