// The tables that hold a world, and a record of each. docs/state.md says what a change needs.
#ifndef RW_STATE_RECORDS_H
#define RW_STATE_RECORDS_H

#include "actions/driver.h"
#include "base/layout.h"
#include "physics/joint.h"
#include "physics/saving.h"

// A 64-bit number, as stored structs hold one.
typedef struct rw_wide {
    uint32_t low, high;
} rw_wide;

static inline rw_wide rw_wide_from(uint64_t number) {
    return (rw_wide){(uint32_t)number, (uint32_t)(number >> 32U)};
}

static inline uint64_t rw_wide_value(rw_wide number) {
    return (uint64_t)number.high << 32U | number.low;
}

typedef enum rw_table {
    // Simulation state, which the state hash covers.
    RW_TABLE_WORLD,
    RW_TABLE_BODIES,
    RW_TABLE_JOINTS,
    RW_TABLE_CARRIED,
    RW_TABLE_REPLICANTS,
    RW_TABLE_CONTACTS,
    // The rest of a snapshot.
    RW_TABLE_PAINTS,
    RW_TABLE_DRIVERS,
    RW_TABLE_EXCLUDED, // each driver's in turn, as are the next two
    RW_TABLE_ACTIONS,
    RW_TABLE_OUTCOMES,
    RW_TABLE_OPERATORS,
    RW_TABLE_CLIPS,
    RW_TABLE_CLIP_BYTES,
    RW_TABLE_SIGHTINGS, // the core leaves it empty; python/rollwalk/meaning fills and reads it
    // What things are made of. Only a whole world has these.
    RW_TABLE_BODY_MODELS,
    RW_TABLE_PIECES,
    RW_TABLE_ASSETS,
    RW_TABLE_ASSET_BYTES,
    RW_TABLE_REPLICANT_MODELS,
    RW_TABLE_TEXT, // each body's name and category and then each replicant's name, ended by zeros
    RW_TABLE_COUNT
} rw_table;

typedef struct rw_world_record {
    float dt;
    rw_wide step_count;
    rw_id next_id;
} rw_world_record;

// A migration cannot work a fingerprint out, so it gives 0, which matches any.
typedef struct rw_identity {
    rw_id id;
    rw_wide fingerprint;
} rw_identity;

// Of a body or a replicant.
#define RW_IDENTITY_OF(thing) ((rw_identity){(thing)->id, rw_wide_from((thing)->fingerprint)})

typedef struct rw_body_record {
    rw_identity identity;
    rw_collider_state collider;
} rw_body_record;

typedef struct rw_joint_record {
    rw_id body;
    rw_joint joint;
} rw_joint_record;

// Each container's contents come together, in the order of its list.
typedef struct rw_carried_record {
    rw_id id, container;
    rw_pose packed;
} rw_carried_record;

typedef struct rw_grip_record {
    rw_id load; // or 0
    rw_pose offset;
    float reach;
    int32_t was_closed;
} rw_grip_record;

typedef struct rw_replicant_record {
    rw_identity identity;
    rw_pose base;
    float heading;
    rw_twist velocity;
    rw_chair_state chair;
    rw_gait gait;
    rw_poise poise;
    rw_posture posture;
    rw_grip_record grips[RW_SIDE_COUNT];
    rw_handle handles[RW_SIDE_COUNT];
    rw_collider_state hull, arms[RW_SIDE_COUNT][3];
    rw_rows_state rows;
} rw_replicant_record;

typedef struct rw_paint_record {
    rw_id id;
    rw_paint paint;
} rw_paint_record;

typedef struct rw_driver_record {
    rw_control control, command;
    int32_t objects, avoid, held, previous_was_same;
    rw_ledger ledger;
    int32_t excluded_count, action_count, outcome_count;
} rw_driver_record;

typedef struct rw_id_record {
    rw_id id;
} rw_id_record;

typedef struct rw_byte_record {
    uint8_t byte;
} rw_byte_record;

// `id` is what the other records call it. Another world may have it under another.
typedef struct rw_clip_record {
    int32_t id, size;
    rw_wide digest;
} rw_clip_record;

typedef struct rw_asset_record {
    int32_t size;
    rw_wide digest;
} rw_asset_record;

// A body or replicant as a replicant last saw it. An id is 0 where there is none.
typedef struct rw_sighting {
    rw_id observer, id;
    rw_wide step;
    rw_pose pose;
    rw_bounds bounds;
    rw_id on, inside, holder;
    rw_id held[RW_SIDE_COUNT];
    int32_t missing; // its place has since been seen without it
    float joint;     // the position of its joint, if it has one
} rw_sighting;

typedef struct rw_body_model {
    int32_t motion;
    float mass;
    rw_material material;
    int32_t piece_count;
    rw_inertial inertial;
} rw_body_model;

typedef struct rw_table_description {
    const char *name;
    const rw_layout *layout;
} rw_table_description;

extern const rw_table_description rw_tables[RW_TABLE_COUNT];

// Changes whenever a stored field is added, removed, renamed or resized.
uint64_t rw_tables_digest(void);

// Layouts that more than one file uses.
extern const rw_layout rw_collider_layout, rw_rows_layout, rw_contact_layout, rw_material_layout;
extern const rw_layout rw_joint_def_layout, rw_joint_settings_layout, rw_joint_record_layout;
extern const rw_layout rw_chair_layout, rw_gait_layout, rw_poise_layout, rw_control_layout;
extern const rw_layout rw_byte_layout, rw_carried_layout, rw_physique_layout, rw_piece_layout,
    rw_operator_layout, rw_inertial_layout;
extern const rw_layout rw_action_def_layout, rw_action_layout, rw_outcome_layout, rw_ledger_layout;

#endif
