// Written by tools/fit_elbow.py, which credits the data. elbow.c has the terms.
#ifndef RW_IK_ELBOW_FIT_H
#define RW_IK_ELBOW_FIT_H

static const float position_weights[] = {0.463f, -0.236f, -0.275f, 0.231f, 0.231f, -0.471f};
static const float hand_weights[] = {0.267f, 0.541f, -0.173f, -0.223f};

#endif
