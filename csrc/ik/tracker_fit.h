// Written by tools/fit_tracker.py, which says what each number is.
#ifndef RW_IK_TRACKER_FIT_H
#define RW_IK_TRACKER_FIT_H

#define RW_TRACKER_FIT(X)                                                                          \
    X(hands_line, 0.60f)                                                                           \
    X(hands_middle, 0.54f)                                                                         \
    X(lean_pitch, 0.11f)                                                                           \
    X(lean_roll, 0.56f)                                                                            \
    X(bend_share, 0.54f)                                                                           \
    X(bend_pitch, 0.66f)                                                                           \
    X(lean_memory, 0.39f)                                                                          \
    X(chest_tilt, 0.15f)                                                                           \
    X(chest_roll, 0.15f)                                                                           \
    X(balance, 0.29f)                                                                              \
    X(stride_lead, 0.12f)                                                                          \
    X(cue_phase, 0.30f)

#endif
