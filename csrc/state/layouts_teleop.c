// How an operator is stored. Its struct begins with its replicant's id.
#include "state/records.h"

#define RW_STORED rw_id_record
const rw_layout rw_operator_layout = RW_LAYOUT(RW_COUNTS(id));
#undef RW_STORED
