// Describes a struct that is stored as its bytes, field by field.
//
// The description checks bytes that come from outside, and lets a later version find each field
// of an old file by its name. A stored struct has no pointers and no padding, and its numbers are
// four bytes wide.
#ifndef RW_BASE_LAYOUT_H
#define RW_BASE_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef enum rw_field_kind {
    RW_FIELD_FLOATS,   // finite
    RW_FIELD_LIMITS,   // floats that may be infinite
    RW_FIELD_UNTESTED, // floats that whatever reads them checks
    RW_FIELD_POSES,    // finite, with unit rotations
    RW_FIELD_INTEGERS,
    RW_FIELD_BYTES,
    RW_FIELD_TEXT, // ended by a zero
    RW_FIELD_RECORDS
} rw_field_kind;

typedef struct rw_field {
    const char *name;
    size_t offset, size;
    rw_field_kind kind;
    int32_t least, most;            // of integers
    const struct rw_layout *layout; // of records
} rw_field;

typedef struct rw_layout {
    const rw_field *fields; // in the struct's order
    int field_count;
    size_t size;
} rw_layout;

// Fields are members of the struct that RW_STORED names. A member may be one value or an array,
// and a struct of nothing but floats, such as a vector, counts as an array of them.
#define RW_FIELD(member, kind, least, most, layout)                                                \
    {#member, offsetof(RW_STORED, member), sizeof(((RW_STORED *)0)->member), kind, least, most,    \
     layout}
#define RW_FLOATS(member) RW_FIELD(member, RW_FIELD_FLOATS, 0, 0, NULL)
#define RW_LIMITS(member) RW_FIELD(member, RW_FIELD_LIMITS, 0, 0, NULL)
#define RW_UNTESTED(member) RW_FIELD(member, RW_FIELD_UNTESTED, 0, 0, NULL)
#define RW_POSES(member) RW_FIELD(member, RW_FIELD_POSES, 0, 0, NULL)
#define RW_RANGE(member, least, most) RW_FIELD(member, RW_FIELD_INTEGERS, least, most, NULL)
#define RW_INTEGERS(member) RW_RANGE(member, INT32_MIN, INT32_MAX)
#define RW_COUNTS(member) RW_RANGE(member, 0, INT32_MAX - 1)
#define RW_FLAGS(member) RW_RANGE(member, 0, 1)
#define RW_BYTES(member) RW_FIELD(member, RW_FIELD_BYTES, 0, 0, NULL)
#define RW_TEXT(member) RW_FIELD(member, RW_FIELD_TEXT, 0, 0, NULL)
#define RW_RECORDS(member, layout) RW_FIELD(member, RW_FIELD_RECORDS, 0, 0, &(layout))

// The value of the rw_layout that has these fields.
#define RW_LAYOUT(...)                                                                             \
    {(const rw_field[]){__VA_ARGS__},                                                              \
     (int)(sizeof((const rw_field[]){__VA_ARGS__}) / sizeof(rw_field)), sizeof(RW_STORED)}

// The first field of `count` records whose value its kind does not allow, or NULL.
const rw_field *rw_layout_find_fault(const rw_layout *layout, const void *records, size_t count);

// Of the names and sizes of the fields, and how each is stored.
uint64_t rw_layout_digest(uint64_t seed, const rw_layout *layout);

// As NumPy names them: 'f' for floats, 'i' for integers, 'u' for bytes and 'V' for records.
char rw_field_storage(const rw_field *field);

#endif
