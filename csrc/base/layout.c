#include "base/layout.h"

#include <string.h>

#include "base/digest.h"
#include "base/pose.h"

#define INFINITE_BITS 0x7f800000U

// It has no early exit, so that the compiler takes several words at a time.
static bool are_magnitudes_under(const unsigned char *bytes, size_t size, uint32_t limit) {
    uint32_t over = 0;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t bits = 0;
        memcpy(&bits, bytes + at, sizeof bits);
        over |= (uint32_t)((bits & (uint32_t)INT32_MAX) >= limit);
    }
    return over == 0;
}

static bool are_rotations_units(const unsigned char *bytes, size_t size) {
    bool units = true;
    for (size_t at = 0; at < size; at += sizeof(rw_pose)) {
        rw_quat rotation;
        memcpy(&rotation, bytes + at + offsetof(rw_pose, rotation), sizeof rotation);
        units = units && fabsf(rw_quat_dot(rotation, rotation) - 1.0f) < 0.01f;
    }
    return units;
}

static bool are_in_range(const rw_field *field, const unsigned char *bytes) {
    bool within = true;
    for (size_t at = 0; at < field->size; at += sizeof(int32_t)) {
        int32_t value = 0;
        memcpy(&value, bytes + at, sizeof value);
        within = within && value >= field->least && value <= field->most;
    }
    return within;
}

static bool is_sound(const rw_field *field, const unsigned char *bytes) {
    switch (field->kind) {
    case RW_FIELD_FLOATS:
        return are_magnitudes_under(bytes, field->size, INFINITE_BITS);
    case RW_FIELD_LIMITS:
        return are_magnitudes_under(bytes, field->size, INFINITE_BITS + 1);
    case RW_FIELD_POSES:
        return are_magnitudes_under(bytes, field->size, INFINITE_BITS) &&
               are_rotations_units(bytes, field->size);
    case RW_FIELD_INTEGERS:
        return are_in_range(field, bytes);
    case RW_FIELD_TEXT:
        return bytes[field->size - 1] == 0;
    default:
        return true;
    }
}

const rw_field *rw_layout_find_fault(const rw_layout *layout, const void *records, size_t count) {
    const unsigned char *record = records;
    for (size_t index = 0; index < count; index++, record += layout->size) {
        for (int i = 0; i < layout->field_count; i++) {
            const rw_field *field = &layout->fields[i], *fault = NULL;
            if (field->kind == RW_FIELD_RECORDS) {
                fault = rw_layout_find_fault(field->layout, record + field->offset,
                                             field->size / field->layout->size);
            } else if (!is_sound(field, record + field->offset)) {
                fault = field;
            }
            if (fault != NULL) {
                return fault;
            }
        }
    }
    return NULL;
}

char rw_field_storage(const rw_field *field) {
    switch (field->kind) {
    case RW_FIELD_RECORDS:
        return 'V';
    case RW_FIELD_INTEGERS:
        return 'i';
    case RW_FIELD_BYTES:
    case RW_FIELD_TEXT:
        return 'u';
    default:
        return 'f';
    }
}

uint64_t rw_layout_digest(uint64_t seed, const rw_layout *layout) {
    for (int i = 0; i < layout->field_count; i++) {
        const rw_field *field = &layout->fields[i];
        seed = rw_digest_text(seed + field->size * 256 + (uint64_t)rw_field_storage(field),
                              field->name);
        if (field->kind == RW_FIELD_RECORDS) {
            seed = rw_layout_digest(seed, field->layout);
        }
    }
    return seed;
}
