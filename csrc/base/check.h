// Checks on input. Each failure names the value and what is valid.
#ifndef RW_BASE_CHECK_H
#define RW_BASE_CHECK_H

#include "base/error.h"
#include "base/pose.h"

// How far from the origin anything may be put. Single precision still resolves a millimetre there.
#define RW_MAX_COORDINATE 10000.0f

// `unit` follows the limits in the message, and may be empty.
bool rw_check_range(float value, float low, float high, const char *name, const char *unit,
                    rw_error *error);

// Every component is finite and no larger than `limit`.
bool rw_check_vector(rw_vec3 vector, float limit, const char *name, const char *unit,
                     rw_error *error);

bool rw_check_position(rw_vec3 position, const char *name, rw_error *error);

// Any quaternion that can be normalised passes.
bool rw_check_rotation(rw_quat rotation, const char *name, rw_error *error);

bool rw_check_pose(rw_pose pose, rw_error *error);

// Refuses more than a whole turn, which is nearly always an angle in degrees.
bool rw_check_angle(float angle, const char *name, rw_error *error);

#endif
