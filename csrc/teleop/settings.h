// What can be set on arm swing and on an operator. docs/armswing.md and docs/teleoperation.md say
// what each does. Every setting is listed once, here, and its field, default and check follow.
#ifndef RW_TELEOP_SETTINGS_H
#define RW_TELEOP_SETTINGS_H

#include "physics/physics.h"
#include "teleop/tracked.h"

typedef enum rw_swing_mode {
    RW_SWING_BOTH_BUTTONS,
    RW_SWING_LEFT_BUTTON,
    RW_SWING_RIGHT_BUTTON,
    RW_SWING_SAME_HAND,
    RW_SWING_EXCLUSIVE
} rw_swing_mode;

typedef enum rw_smoothing {
    RW_SMOOTH_LOWEST,
    RW_SMOOTH_MEAN,
    RW_SMOOTH_WITHOUT_HIGHEST
} rw_smoothing;

typedef enum rw_response {
    RW_RESPONSE_NONE,
    RW_RESPONSE_PUSH_BACK,
    RW_RESPONSE_REWIND
} rw_response;

typedef enum rw_locomotion {
    RW_LOCOMOTION_ARM_SWING,
    RW_LOCOMOTION_STICK,
    RW_LOCOMOTION_PUSH_RIM
} rw_locomotion;

typedef enum rw_turning {
    RW_TURN_SMOOTH,
    RW_TURN_SNAP
} rw_turning;

// ArmSwinger counted in ticks of this many seconds. Longer frames are cut into them.
#define RW_TICK (1.0f / 90.0f)
#define RW_DEGREE (RW_PI / 180.0f)
#define RW_MAX_CHECKPOINTS 128
#define RW_MAX_CURVE_POINTS 33

// NUMBER(name, default, least, most, unit) and WHOLE(name, default, least, most).
#define RW_SWING_SETTINGS(NUMBER, WHOLE)                                                           \
    WHOLE(scale_with_rig, false, 0, 1)                                                             \
    WHOLE(enabled, true, 0, 1)                                                                     \
    WHOLE(button, RW_BUTTON_GRIP, 0, RW_BUTTON_COUNT - 1)                                          \
    WHOLE(mode, RW_SWING_SAME_HAND, 0, RW_SWING_EXCLUSIVE)                                         \
    WHOLE(use_curve, true, 0, 1)                                                                   \
    NUMBER(full_hand_speed, 3.0f, 0.01f, 100.0f, "m/s")                                            \
    NUMBER(top_speed, 8.0f, 0.01f, 100.0f, "m/s")                                                  \
    NUMBER(two_hand_gain, 1.0f, 0.0f, 10.0f, "")                                                   \
    NUMBER(one_hand_gain, 0.7f, 0.0f, 10.0f, "")                                                   \
    WHOLE(reject_spikes, true, 0, 1)                                                               \
    WHOLE(smoothing, true, 0, 1)                                                                   \
    WHOLE(smoothing_mode, RW_SMOOTH_WITHOUT_HIGHEST, 0, RW_SMOOTH_WITHOUT_HIGHEST)                 \
    NUMBER(smoothing_time, 3.0f * RW_TICK, 0.02f, 1.0f, "s")                                       \
    WHOLE(moving_inertia, true, 0, 1)                                                              \
    NUMBER(moving_inertia_time, 0.5f, 0.001f, 60.0f, "s")                                          \
    WHOLE(stopping_inertia, true, 0, 1)                                                            \
    NUMBER(stopping_inertia_time, 0.35f, 0.001f, 60.0f, "s")                                       \
    WHOLE(ground_layers, RW_LAYERS_ALL, 0, RW_LAYERS_ALL)                                          \
    NUMBER(ray_length, 100.0f, 0.01f, 10000.0f, "m")                                               \
    NUMBER(height_time, 3.0f * RW_TICK, 0.02f, 1.0f, "s")                                          \
    WHOLE(height_only_while_swinging, false, 0, 1)                                                 \
    WHOLE(prevent_wall_clip, true, 0, 1)                                                           \
    WHOLE(wall_layers, RW_LAYERS_ALL, 0, RW_LAYERS_ALL)                                            \
    WHOLE(wall_response, RW_RESPONSE_PUSH_BACK, RW_RESPONSE_PUSH_BACK, RW_RESPONSE_REWIND)         \
    NUMBER(head_radius, 0.11f, 0.01f, 10.0f, "m")                                                  \
    NUMBER(wall_angle, 20.0f * RW_DEGREE, 0.0f, 0.5f * RW_PI, "rad")                               \
    WHOLE(prevent_climbing, true, 0, 1)                                                            \
    NUMBER(climb_angle, 45.0f * RW_DEGREE, 0.0f, 0.5f * RW_PI, "rad")                              \
    WHOLE(prevent_falling, true, 0, 1)                                                             \
    NUMBER(fall_angle, 60.0f * RW_DEGREE, 0.0f, 0.5f * RW_PI, "rad")                               \
    WHOLE(prevent_wall_walking, true, 0, 1)                                                        \
    NUMBER(max_step, 0.2f, 0.01f, 100.0f, "m")                                                     \
    WHOLE(step_up_response, RW_RESPONSE_PUSH_BACK, RW_RESPONSE_PUSH_BACK, RW_RESPONSE_REWIND)      \
    WHOLE(step_down_response, RW_RESPONSE_REWIND, RW_RESPONSE_PUSH_BACK, RW_RESPONSE_REWIND)       \
    WHOLE(slope_checks, 5, 1, 1000)                                                                \
    WHOLE(wall_walk_checks, 15, 1, 32)                                                             \
    WHOLE(bucket, true, 0, 1)                                                                      \
    NUMBER(bucket_refill, 30.0f, 0.0f, 10000.0f, "a second")                                       \
    NUMBER(bucket_capacity, 90.0f, 1.0f, 10000.0f, "")                                             \
    NUMBER(checkpoint_spacing, 0.05f, 0.01f, 10.0f, "m")                                           \
    WHOLE(skip_steep_checkpoints, true, 0, 1)                                                      \
    WHOLE(skip_wall_walk_checkpoints, true, 0, 1)                                                  \
    WHOLE(checkpoints_kept, 28, 1, RW_MAX_CHECKPOINTS)                                             \
    WHOLE(checkpoints_rewound, 7, 1, RW_MAX_CHECKPOINTS)                                           \
    NUMBER(fade_out_time, 0.15f, 0.0f, 10.0f, "s")                                                 \
    NUMBER(fade_in_time, 0.35f, 0.0f, 10.0f, "s")                                                  \
    WHOLE(swinging_paused, false, 0, 1)                                                            \
    WHOLE(preventions_paused, false, 0, 1)                                                         \
    WHOLE(angle_preventions_paused, false, 0, 1)                                                   \
    WHOLE(wall_clip_paused, false, 0, 1)                                                           \
    WHOLE(height_adjustment_paused, false, 0, 1)

#define RW_OPERATOR_SETTINGS(NUMBER, WHOLE)                                                        \
    WHOLE(locomotion, RW_LOCOMOTION_ARM_SWING, 0, RW_LOCOMOTION_PUSH_RIM)                          \
    WHOLE(turn, RW_TURN_SMOOTH, 0, RW_TURN_SNAP)                                                   \
    NUMBER(turn_speed, 1.5f, 0.0f, 4.0f, "rad/s")                                                  \
    NUMBER(snap_angle, 30.0f * RW_DEGREE, 0.0f, RW_PI, "rad")                                      \
    NUMBER(stick_speed, 1.2f, 0.0f, 5.0f, "m/s")                                                   \
    NUMBER(dead_zone, 0.15f, 0.0f, 0.9f, "")                                                       \
    NUMBER(rim_reach, 0.2f, 0.01f, 1.0f, "m")

#define RW_NUMBER_MEMBER(name, initial, least, most, unit) float name;
#define RW_WHOLE_MEMBER(name, initial, least, most) int32_t name;

// From a hand's share of the full speed to a share of the top speed: straight lines between evenly
// spaced points.
typedef struct rw_curve {
    int32_t count;
    float points[RW_MAX_CURVE_POINTS];
} rw_curve;

typedef struct rw_swing_settings {
    RW_SWING_SETTINGS(RW_NUMBER_MEMBER, RW_WHOLE_MEMBER)
    rw_curve curve;
} rw_swing_settings;

typedef struct rw_operator_settings {
    RW_OPERATOR_SETTINGS(RW_NUMBER_MEMBER, RW_WHOLE_MEMBER)
} rw_operator_settings;

// One of the settings above, for code that finds them by name. A table ends with a NULL name.
typedef struct rw_setting {
    const char *name;
    const char *unit; // NULL for a whole number
    size_t offset;
    float least, most;
} rw_setting;

extern const rw_setting rw_swing_setting_table[], rw_operator_setting_table[];

rw_swing_settings rw_swing_defaults(void); // ArmSwinger's
rw_operator_settings rw_operator_defaults(void);

bool rw_swing_settings_check(const rw_swing_settings *settings, rw_error *error);
bool rw_operator_settings_check(const rw_operator_settings *settings, rw_error *error);

#endif
