// How joints are stored.
#include "state/records.h"

// Making a joint checks it, and a snapshot's must be the same as the world's.
#define RW_STORED rw_joint_def
const rw_layout rw_joint_def_layout =
    RW_LAYOUT(RW_INTEGERS(kind), RW_INTEGERS(parent), RW_UNTESTED(rest), RW_UNTESTED(anchor),
              RW_UNTESTED(axis), RW_INTEGERS(handle_count), RW_UNTESTED(handles));
#undef RW_STORED

#define RW_STORED rw_joint_settings
const rw_layout rw_joint_settings_layout =
    RW_LAYOUT(RW_LIMITS(low), RW_LIMITS(high), RW_FLOATS(friction), RW_FLOATS(damping));
#undef RW_STORED

#define RW_STORED rw_joint
static const rw_layout joint =
    RW_LAYOUT(RW_RECORDS(def, rw_joint_def_layout), RW_RECORDS(settings, rw_joint_settings_layout),
              RW_FLOATS(position), RW_FLOATS(impulses));
#undef RW_STORED

#define RW_STORED rw_joint_record
const rw_layout rw_joint_record_layout = RW_LAYOUT(RW_COUNTS(body), RW_RECORDS(joint, joint));
#undef RW_STORED
