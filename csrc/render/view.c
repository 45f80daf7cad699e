// Checks a view before anything is drawn from it.
#include "render/renderer.h"

static bool check_size(const rw_view *view, rw_error *error) {
    if (view->width < 1 || view->width > RW_MAX_IMAGE_SIDE || view->height < 1 ||
        view->height > RW_MAX_IMAGE_SIDE) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "size must be from 1 to %d pixels a side, got (%d, %d)", RW_MAX_IMAGE_SIDE,
                       view->width, view->height);
    }
    return true;
}

static bool check_fov(float fov, rw_error *error) {
    if (fov > 0.0f && fov < RW_PI) {
        return true;
    }
    if (fov > RW_PI + 0.01f && fov < 180.0f) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "fov must be above 0 and below pi radians, got %g, which looks like "
                       "degrees: %g degrees is %.4g radians",
                       (double)fov, (double)fov, (double)(fov * RW_PI / 180.0f));
    }
    return RW_FAIL(error, RW_ERROR_INVALID, "fov must be above 0 and below pi radians, got %g",
                   (double)fov);
}

static bool check_range(const rw_view *view, rw_error *error) {
    if (!(view->near > 0.0f && view->near < view->far && isfinite(view->far))) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "near and far must be finite with 0 < near < far, got near=%g and far=%g",
                       (double)view->near, (double)view->far);
    }
    return true;
}

static bool check_pose(rw_pose pose, rw_error *error) {
    rw_vec3 position = pose.position;
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "the camera's position must be finite, got (%g, %g, %g)", (double)position.x,
                       (double)position.y, (double)position.z);
    }
    rw_quat rotation = pose.rotation;
    if (!(fabsf(rw_quat_dot(rotation, rotation) - 1.0f) < 0.01f)) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "the camera's rotation must be a unit quaternion (x, y, z, w), got "
                       "(%g, %g, %g, %g)",
                       (double)rotation.x, (double)rotation.y, (double)rotation.z,
                       (double)rotation.w);
    }
    return true;
}

bool rw_view_check(const rw_view *view, rw_error *error) {
    return check_size(view, error) && check_fov(view->fov, error) && check_range(view, error) &&
           check_pose(view->pose, error);
}
