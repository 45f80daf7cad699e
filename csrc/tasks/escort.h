// Carries out a person's click in a task, where only the environment's actions may move a body. It
// has the expert's ways of travelling and handling, but is told what for, and gives up if it fails.
#ifndef RW_TASKS_ESCORT_H
#define RW_TASKS_ESCORT_H

#include "tasks/expert.h"

// Start it zeroed with each episode.
typedef struct rw_escort {
    rw_coach coach;
    rw_target target;
    rw_status status;
    const char *reason; // of a failure
} rw_escort;

// `intent` is to arrive, to take the target with a side's hand, or to put that hand's load on it.
bool rw_escort_begin(rw_escort *escort, const rw_driver *driver, int intent, int side,
                     rw_target target, rw_error *error);

// The record for the next `steps`. It changes no world.
rw_control rw_escort_advise(rw_escort *escort, const rw_driver *driver, int steps);

#endif
