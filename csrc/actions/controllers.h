// What each kind of action does. A controller ends its action by setting the outcome.
#ifndef RW_ACTIONS_CONTROLLERS_H
#define RW_ACTIONS_CONTROLLERS_H

#include "actions/driver.h"

typedef struct rw_controller {
    bool (*check)(const rw_driver *driver, const rw_action_def *def, rw_error *error);
    // Plans and sets the action's channels, or refuses. It must not write the control record.
    // `previous` is this controller's last action if repeating that is forbidden, or else NULL.
    void (*start)(const rw_driver *driver, rw_action *action, const rw_action *previous);
    void (*before_step)(rw_driver *driver, rw_action *action);
    void (*after_step)(rw_driver *driver, rw_action *action);
    // However the action ended, unless it was refused.
    void (*finish)(rw_driver *driver, const rw_action *action);
} rw_controller;

extern const rw_controller rw_drive_controller; // moves and turns
extern const rw_controller rw_reach_controller; // reach_for and reset_arm
extern const rw_controller rw_grasp_controller;
extern const rw_controller rw_drop_controller;
extern const rw_controller rw_pick_up_controller;
extern const rw_controller rw_place_controller; // and put_in
extern const rw_controller rw_give_controller;
extern const rw_controller rw_gaze_controller; // look_at, rotate_head and reset_head
extern const rw_controller rw_animate_controller;
extern const rw_controller rw_journey_controller; // navigate_to, patrol, open and close

// All but the clip, which a world should not be given for an action that will be refused.
bool rw_check_animation(const rw_action_def *def, rw_error *error);

#endif
