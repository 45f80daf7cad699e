// Written by tools/fit_tracker.py, which credits the data and says what each number is.
#ifndef RW_IK_TRACKER_FIT_H
#define RW_IK_TRACKER_FIT_H
#define RW_TRACKER_FIT(X)                                                                          \
    X(hands_line, 0.6f)                                                                            \
    X(hands_middle, 0.4f)                                                                          \
    X(lean_pitch, 0.1f) X(lean_roll, 0.45f) X(bend_share, 0.3f) X(bend_pitch, 0.7f)                \
        X(lean_memory, 0.4f) X(chest_tilt, 0.1f) X(chest_roll, 0.15f) X(balance, 0.3f)             \
            X(stride_lead, 0.1f) X(cue_phase, 0.45f)
#endif
