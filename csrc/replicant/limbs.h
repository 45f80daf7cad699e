// Moves the limbs towards their goals, as far as nothing blocks them, and poses the body.
#ifndef RW_REPLICANT_LIMBS_H
#define RW_REPLICANT_LIMBS_H

#include "replicant/replicant.h"

// Puts every limb at rest at once.
void rw_limbs_reset(rw_replicant *replicant);
void rw_limbs_update(rw_replicant *replicant, const rw_control *control);

#endif
