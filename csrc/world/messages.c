#include "world/messages.h"

#include "world/edit.h"

#define RW_STORED rw_command_record
static const rw_layout command = RW_LAYOUT(RW_COUNTS(id), RW_RECORDS(control, rw_control_layout));
#undef RW_STORED

#define RW_STORED rw_motion_record
static const rw_layout motion = RW_LAYOUT(RW_COUNTS(id), RW_POSES(pose), RW_FLOATS(velocity));
#undef RW_STORED

#define RW_STORED rw_figure_record
static const rw_layout figure =
    RW_LAYOUT(RW_COUNTS(id), RW_POSES(pose), RW_FLOATS(velocity), RW_POSES(bones), RW_FLOATS(spins),
              RW_FLOATS(swivels), RW_COUNTS(held));
#undef RW_STORED

#define RW_STORED rw_collision_record
static const rw_layout collision =
    RW_LAYOUT(RW_COUNTS(replicant), RW_COUNTS(part), RW_COUNTS(other), RW_FLOATS(distance));
#undef RW_STORED

#define RW_STORED rw_route_record
static const rw_layout route = RW_LAYOUT(RW_COUNTS(replicant), RW_FLOATS(point));
#undef RW_STORED

#define RW_STORED rw_wide
static const rw_layout wide = RW_LAYOUT(RW_INTEGERS(low), RW_INTEGERS(high));
#undef RW_STORED

// Applying an edit checks it.
#define RW_STORED rw_body_def
static const rw_layout body_def =
    RW_LAYOUT(RW_INTEGERS(motion), RW_UNTESTED(pose), RW_UNTESTED(mass),
              RW_RECORDS(material, rw_material_layout), RW_INTEGERS(asleep),
              RW_RECORDS(inertial, rw_inertial_layout));
#undef RW_STORED

#define RW_STORED rw_replicant_def
static const rw_layout replicant_def =
    RW_LAYOUT(RW_RECORDS(physique, rw_physique_layout), RW_UNTESTED(position), RW_UNTESTED(heading),
              RW_INTEGERS(anywhere));
#undef RW_STORED

#define RW_STORED rw_push
static const rw_layout push =
    RW_LAYOUT(RW_UNTESTED(force), RW_UNTESTED(torque), RW_INTEGERS(has_point), RW_UNTESTED(point));
#undef RW_STORED

#define RW_STORED rw_place
static const rw_layout place = RW_LAYOUT(RW_UNTESTED(position), RW_UNTESTED(heading));
#undef RW_STORED

#define RW_STORED rw_joint_edit
static const rw_layout joint_edit =
    RW_LAYOUT(RW_RECORDS(def, rw_joint_def_layout), RW_RECORDS(settings, rw_joint_settings_layout),
              RW_UNTESTED(value));
#undef RW_STORED

#define RW_STORED rw_edit
static const rw_layout edit =
    RW_LAYOUT(RW_INTEGERS(kind), RW_INTEGERS(target), RW_COUNTS(piece_count), RW_COUNTS(byte_count),
              RW_RECORDS(body, body_def), RW_RECORDS(replicant, replicant_def), RW_UNTESTED(vector),
              RW_UNTESTED(rotation), RW_BYTES(color), RW_BYTES(spare), RW_RECORDS(push, push),
              RW_RECORDS(place, place), RW_RECORDS(joint, joint_edit));
#undef RW_STORED

const rw_message_description rw_messages[RW_TOPIC_COUNT] = {
    [RW_TOPIC_CONTROLS] = {"controls", {{"replicants", &command, true}}},
    [RW_TOPIC_POSES] = {"poses",
                        {{"bodies", &motion, true},
                         {"replicants", &figure, true},
                         {"carried", &rw_carried_layout, true}}},
    [RW_TOPIC_COLLISIONS] = {"collisions", {{"touches", &collision, true}}},
    [RW_TOPIC_HASH] = {"hash", {{"hash", &wide, false}}},
    [RW_TOPIC_SNAPSHOT] = {"snapshot", {{"block", &rw_byte_layout, true}}},
    [RW_TOPIC_WORLD] = {"world", {{"block", &rw_byte_layout, true}}},
    [RW_TOPIC_EDIT] = {"edit",
                       {{"edit", &edit, false},
                        {"pieces", &rw_piece_layout, true},
                        {"data", &rw_byte_layout, true}}},
    [RW_TOPIC_RESTORE] = {"restore", {{"block", &rw_byte_layout, true}}},
    [RW_TOPIC_TRACKED] = {.topic = "tracked"},
    [RW_TOPIC_ASSET] = {"asset", {{"block", &rw_byte_layout, true}}},
    [RW_TOPIC_ROUTES] = {"routes", {{"points", &route, true}}}};
