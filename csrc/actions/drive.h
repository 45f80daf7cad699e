// What the actions of the base share.
#ifndef RW_ACTIONS_DRIVE_H
#define RW_ACTIONS_DRIVE_H

#include "actions/driver.h"

// What a controller plans with. It leaves a chair's motors a reserve for ramps and steering.
float rw_base_acceleration(const rw_replicant *replicant, bool turning);

// The base's own turn rate, or its speed along its heading.
float rw_base_rate(const rw_replicant *replicant, bool turning);

// Their `finish`.
void rw_halt_base(rw_driver *driver, const rw_action *action);

#endif
