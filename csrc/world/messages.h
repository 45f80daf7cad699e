// What a recording is made of. docs/recordings.md says what each message means.
//
// A message is its parts in order: one record, or a count and then that many. With four bytes in
// front, that is also its encoding in CDR.
#ifndef RW_WORLD_MESSAGES_H
#define RW_WORLD_MESSAGES_H

#include "state/records.h"

typedef enum rw_topic {
    // Each step has these four, in this order.
    RW_TOPIC_CONTROLS,
    RW_TOPIC_POSES,
    RW_TOPIC_COLLISIONS,
    RW_TOPIC_HASH,
    // Now and then one of these follows: the second if things have been added or removed.
    RW_TOPIC_SNAPSHOT,
    RW_TOPIC_WORLD,
    // Between steps.
    RW_TOPIC_EDIT,
    RW_TOPIC_RESTORE,
    RW_TOPIC_TRACKED, // the caller describes it, and writes it with rw_journal_note
    RW_TOPIC_ASSET,   // before the first edit that needs it; RW_TOPIC_WORLD leaves assets out
    RW_TOPIC_ROUTES,  // after a step in which any route began, changed or ended
    RW_TOPIC_COUNT
} rw_topic;

typedef struct rw_command_record {
    rw_id id;
    rw_control control;
} rw_command_record;

typedef struct rw_motion_record {
    rw_id id;
    rw_pose pose;
    rw_twist velocity;
} rw_motion_record;

// With its fingers, which are in its command, this is all that drawing a replicant needs.
typedef struct rw_figure_record {
    rw_id id;
    rw_pose pose;
    rw_twist velocity;
    rw_posture bones;
    float spins[RW_WHEEL_COUNT], swivels[RW_WHEEL_COUNT];
    rw_id held[RW_SIDE_COUNT];
} rw_figure_record;

typedef struct rw_collision_record {
    rw_id replicant;
    int32_t part;
    rw_id other;
    float distance;
} rw_collision_record;

typedef struct rw_route_record {
    rw_id replicant;
    rw_vec3 point;
} rw_route_record;

typedef struct rw_message_part {
    const char *name; // NULL after the last
    const rw_layout *layout;
    bool is_list;
} rw_message_part;

#define RW_MAX_MESSAGE_PARTS 3

typedef struct rw_message_description {
    const char *topic;
    rw_message_part parts[RW_MAX_MESSAGE_PARTS];
} rw_message_description;

extern const rw_message_description rw_messages[RW_TOPIC_COUNT];

#endif
