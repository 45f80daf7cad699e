// Written by tools/fit_elbow.py, which credits the data. elbow.c has the terms.
#ifndef RW_IK_ELBOW_FIT_H
#define RW_IK_ELBOW_FIT_H

static const float position_weights[] = {0.459f, -0.231f, -0.261f, 0.256f, 0.263f, -0.456f};
static const float hand_weights[] = {-0.177f, 0.313f, -0.247f, 0.823f};

#endif
