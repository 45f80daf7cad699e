// Written by tools/fit_tracker.py, which says what each number is.
#ifndef RW_IK_TRACKER_FIT_H
#define RW_IK_TRACKER_FIT_H

#define RW_TRACKER_FIT(X)                                                                          \
    X(hands_line, 0.62f)                                                                           \
    X(hands_middle, 0.34f)                                                                         \
    X(lean_pitch, 0.13f)                                                                           \
    X(lean_roll, 0.74f)                                                                            \
    X(bend_share, 0.53f)                                                                           \
    X(bend_pitch, 0.60f)                                                                           \
    X(lean_memory, 0.40f)                                                                          \
    X(chest_tilt, 0.14f)                                                                           \
    X(chest_roll, 0.15f)                                                                           \
    X(balance, 0.27f)                                                                              \
    X(stride_lead, 0.13f)                                                                          \
    X(cue_lead, 0.11f)

#endif
