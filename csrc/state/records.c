#include "state/records.h"

#include "base/digest.h"

#define RW_STORED rw_world_record
static const rw_layout world =
    RW_LAYOUT(RW_FLOATS(dt), RW_INTEGERS(step_count), RW_RANGE(next_id, 1, INT32_MAX - 1));
#undef RW_STORED

#define RW_STORED rw_identity
static const rw_layout identity =
    RW_LAYOUT(RW_RANGE(id, 1, INT32_MAX - 2), RW_INTEGERS(fingerprint));
#undef RW_STORED

#define RW_STORED rw_body_record
static const rw_layout body =
    RW_LAYOUT(RW_RECORDS(identity, identity), RW_RECORDS(collider, rw_collider_layout));
#undef RW_STORED

#define RW_STORED rw_carried_record
const rw_layout rw_carried_layout =
    RW_LAYOUT(RW_COUNTS(id), RW_COUNTS(container), RW_POSES(packed));
#undef RW_STORED

#define RW_STORED rw_grip_record
static const rw_layout grip =
    RW_LAYOUT(RW_COUNTS(load), RW_FLOATS(offset), RW_FLOATS(reach), RW_FLAGS(was_closed));
#undef RW_STORED

#define RW_STORED rw_handle
static const rw_layout handle =
    RW_LAYOUT(RW_COUNTS(body), RW_FLOATS(taken), RW_FLOATS(seat), RW_FLOATS(palm));
#undef RW_STORED

#define RW_STORED rw_replicant_record
static const rw_layout replicant = RW_LAYOUT(
    RW_RECORDS(identity, identity), RW_POSES(base), RW_FLOATS(heading), RW_FLOATS(velocity),
    RW_RECORDS(chair, rw_chair_layout), RW_RECORDS(gait, rw_gait_layout),
    RW_RECORDS(poise, rw_poise_layout), RW_POSES(posture), RW_RECORDS(grips, grip),
    RW_RECORDS(handles, handle), RW_RECORDS(hull, rw_collider_layout),
    RW_RECORDS(arms, rw_collider_layout), RW_RECORDS(rows, rw_rows_layout));
#undef RW_STORED

#define RW_STORED rw_paint_record
static const rw_layout paint = RW_LAYOUT(RW_COUNTS(id), RW_BYTES(paint));
#undef RW_STORED

#define RW_STORED rw_driver_record
static const rw_layout driver = RW_LAYOUT(
    RW_RECORDS(control, rw_control_layout), RW_RECORDS(command, rw_control_layout),
    RW_FLAGS(objects), RW_FLAGS(avoid), RW_FLAGS(held), RW_FLAGS(previous_was_same),
    RW_RECORDS(ledger, rw_ledger_layout), RW_COUNTS(excluded_count),
    RW_RANGE(action_count, 0, RW_ACTION_SLOTS), RW_RANGE(outcome_count, 0, RW_RETIRED_OUTCOMES));
#undef RW_STORED

#define RW_STORED rw_id_record
static const rw_layout id = RW_LAYOUT(RW_COUNTS(id));
#undef RW_STORED

#define RW_STORED rw_byte_record
const rw_layout rw_byte_layout = RW_LAYOUT(RW_BYTES(byte));
#undef RW_STORED

#define RW_STORED rw_clip_record
static const rw_layout clip = RW_LAYOUT(RW_COUNTS(id), RW_COUNTS(size), RW_INTEGERS(digest));
#undef RW_STORED

#define RW_STORED rw_asset_record
static const rw_layout asset = RW_LAYOUT(RW_COUNTS(size), RW_INTEGERS(digest));
#undef RW_STORED

#define RW_STORED rw_sighting
static const rw_layout sighting =
    RW_LAYOUT(RW_COUNTS(observer), RW_COUNTS(id), RW_INTEGERS(step), RW_POSES(pose),
              RW_FLOATS(bounds), RW_COUNTS(on), RW_COUNTS(inside), RW_COUNTS(holder),
              RW_COUNTS(held), RW_FLAGS(missing), RW_FLOATS(joint));
#undef RW_STORED

#define RW_STORED rw_body_model
static const rw_layout body_model =
    RW_LAYOUT(RW_RANGE(motion, 0, RW_MOTION_COUNT - 1), RW_FLOATS(mass),
              RW_RECORDS(material, rw_material_layout), RW_RANGE(piece_count, 1, RW_MAX_PIECES),
              RW_RECORDS(inertial, rw_inertial_layout));
#undef RW_STORED

const rw_table_description rw_tables[RW_TABLE_COUNT] = {
    [RW_TABLE_WORLD] = {"world", &world},
    [RW_TABLE_BODIES] = {"bodies", &body},
    [RW_TABLE_JOINTS] = {"joints", &rw_joint_record_layout},
    [RW_TABLE_CARRIED] = {"carried", &rw_carried_layout},
    [RW_TABLE_REPLICANTS] = {"replicants", &replicant},
    [RW_TABLE_CONTACTS] = {"contacts", &rw_contact_layout},
    [RW_TABLE_PAINTS] = {"paints", &paint},
    [RW_TABLE_DRIVERS] = {"drivers", &driver},
    [RW_TABLE_EXCLUDED] = {"excluded", &id},
    [RW_TABLE_ACTIONS] = {"actions", &rw_action_layout},
    [RW_TABLE_OUTCOMES] = {"outcomes", &rw_outcome_layout},
    [RW_TABLE_OPERATORS] = {"operators", &rw_operator_layout},
    [RW_TABLE_CLIPS] = {"clips", &clip},
    [RW_TABLE_CLIP_BYTES] = {"clip_bytes", &rw_byte_layout},
    [RW_TABLE_SIGHTINGS] = {"sightings", &sighting},
    [RW_TABLE_BODY_MODELS] = {"body_models", &body_model},
    [RW_TABLE_PIECES] = {"pieces", &rw_piece_layout},
    [RW_TABLE_ASSETS] = {"assets", &asset},
    [RW_TABLE_ASSET_BYTES] = {"asset_bytes", &rw_byte_layout},
    [RW_TABLE_REPLICANT_MODELS] = {"replicant_models", &rw_physique_layout},
    [RW_TABLE_TEXT] = {"text", &rw_byte_layout}};

uint64_t rw_tables_digest(void) {
    uint64_t digest = 0;
    for (int table = 0; table < RW_TABLE_COUNT; table++) {
        digest = rw_layout_digest(rw_digest_text(digest, rw_tables[table].name),
                                  rw_tables[table].layout);
    }
    return digest;
}
