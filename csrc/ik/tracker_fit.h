// Written by tools/fit_tracker.py, which says what each number is.
#ifndef RW_IK_TRACKER_FIT_H
#define RW_IK_TRACKER_FIT_H

#define RW_TRACKER_FIT(X)                                                                          \
    X(hands_line, 0.59f)                                                                           \
    X(hands_middle, 0.47f)                                                                         \
    X(lean_pitch, 0.12f)                                                                           \
    X(lean_roll, 0.71f)                                                                            \
    X(bend_share, 0.49f)                                                                           \
    X(bend_pitch, 0.70f)                                                                           \
    X(lean_memory, 0.38f)                                                                          \
    X(chest_tilt, 0.17f)                                                                           \
    X(chest_roll, 0.16f)                                                                           \
    X(balance, 0.21f)                                                                              \
    X(stride_lead, 0.13f)                                                                          \
    X(cue_lead, 0.12f)

#endif
