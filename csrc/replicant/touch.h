// Which part touches what. Feeling has no effect on the physics.
#ifndef RW_REPLICANT_TOUCH_H
#define RW_REPLICANT_TOUCH_H

#include "replicant/replicant.h"

// Shapes this close are touching, in metres. A blocked mover halts a little nearer than this.
#define RW_TOUCH_DISTANCE 0.003f

// One for each part and id. They are found again if anything has moved since they last were.
const rw_touches *rw_replicant_touches(rw_replicant *replicant);

#endif
