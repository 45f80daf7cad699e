// What each kind of action does. A controller ends its action by setting the outcome.
#ifndef RW_ACTIONS_CONTROLLERS_H
#define RW_ACTIONS_CONTROLLERS_H

#include "actions/driver.h"

typedef struct rw_controller {
    bool (*check)(const rw_action_def *def, rw_error *error);
    // Plans, or refuses. It must not write the control record. `previous` is the channel's last
    // action if repeating that one is forbidden, or else NULL.
    void (*start)(const rw_driver *driver, rw_action *action, const rw_action *previous);
    void (*before_step)(const rw_driver *driver, rw_action *action);
    void (*after_step)(const rw_driver *driver, rw_action *action);
    // However the action ended, unless it was refused.
    void (*finish)(const rw_driver *driver, const rw_action *action);
} rw_controller;

extern const rw_controller rw_drive_controller; // moves and turns
extern const rw_controller rw_reach_controller; // reach_for and reset_arm
extern const rw_controller rw_grasp_controller;
extern const rw_controller rw_drop_controller;

#endif
