// The camera's rays in the frame of one item. This is worked out in double precision, because it
// subtracts large lengths: a floor's centre may be far from the camera that is just above it.
#ifndef RW_RENDER_PLACEMENT_H
#define RW_RENDER_PLACEMENT_H

#include "render/canvas.h"

typedef struct placement {
    double half[3];   // of a box around the item
    double camera[3]; // from the centre of that box
    // The camera's axes. The ray through (x, y) in image coordinates advances by
    // (right * x + down * y) * pixel_size + forward for each metre of depth.
    double right[3], down[3], forward[3];
} placement;

typedef struct precise_quat {
    double x, y, z, w;
} precise_quat;

static inline precise_quat widen(rw_quat q) {
    return (precise_quat){q.x, q.y, q.z, q.w};
}

// `b` as seen from `a`.
static inline precise_quat relative_rotation(precise_quat a, precise_quat b) {
    return (precise_quat){a.w * b.x - a.x * b.w - a.y * b.z + a.z * b.y,
                          a.w * b.y + a.x * b.z - a.y * b.w - a.z * b.x,
                          a.w * b.z - a.x * b.y + a.y * b.x - a.z * b.w,
                          a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z};
}

// The quaternion need not be of unit length, as one made of floats never quite is.
static inline void precise_axes(precise_quat q, double x[3], double y[3], double z[3]) {
    double factor = 2.0 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    x[0] = 1.0 - factor * (q.y * q.y + q.z * q.z);
    x[1] = factor * (q.x * q.y + q.w * q.z);
    x[2] = factor * (q.x * q.z - q.w * q.y);
    y[0] = factor * (q.x * q.y - q.w * q.z);
    y[1] = 1.0 - factor * (q.x * q.x + q.z * q.z);
    y[2] = factor * (q.y * q.z + q.w * q.x);
    z[0] = factor * (q.x * q.z + q.w * q.y);
    z[1] = factor * (q.y * q.z - q.w * q.x);
    z[2] = 1.0 - factor * (q.x * q.x + q.y * q.y);
}

static inline double precise_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Half extents of a box that is centred on the item's pose and contains it.
static inline rw_vec3 item_reach(const rw_draw_item *item) {
    rw_vec3 half = item->shape.half;
    if (item->mesh == NULL || rw_is_skin(item)) {
        return half;
    }
    // The floor leaves a flat mesh some thickness.
    rw_vec3 reach = rw_max_each(rw_negate(item->mesh->bounds.low), item->mesh->bounds.high);
    reach = rw_max_each(reach, rw_v3(1e-4f, 1e-4f, 1e-4f));
    return rw_v3(half.x * reach.x, half.y * reach.y, half.z * reach.z);
}

static inline void place_item(const rw_canvas *canvas, const rw_draw_item *item,
                              placement *placed) {
    rw_pose camera = canvas->view.pose, pose = item->shape.pose;
    rw_vec3 half = item_reach(item);
    double shift[3] = {(double)camera.position.x - (double)pose.position.x,
                       (double)camera.position.y - (double)pose.position.y,
                       (double)camera.position.z - (double)pose.position.z};
    double axes[3][3];
    precise_axes(widen(pose.rotation), axes[0], axes[1], axes[2]);
    for (int axis = 0; axis < 3; axis++) {
        placed->half[axis] = rw_component(half, axis);
        placed->camera[axis] = precise_dot(axes[axis], shift);
    }
    precise_axes(relative_rotation(widen(pose.rotation), widen(camera.rotation)), placed->right,
                 placed->down, placed->forward);
}

// Takes the item's frame, stretched by some factors, to the camera's.
typedef struct camera_transform {
    rw_axes axes;
    rw_vec3 centre;
} camera_transform;

static inline rw_vec3 axis_in_camera(const placement *placed, int axis, double length) {
    return rw_v3((float)(placed->right[axis] * length), (float)(placed->down[axis] * length),
                 (float)(placed->forward[axis] * length));
}

static inline camera_transform transform_to_camera(const placement *placed,
                                                   const double stretch[3]) {
    return (camera_transform){{axis_in_camera(placed, 0, stretch[0]),
                               axis_in_camera(placed, 1, stretch[1]),
                               axis_in_camera(placed, 2, stretch[2])},
                              {(float)-precise_dot(placed->right, placed->camera),
                               (float)-precise_dot(placed->down, placed->camera),
                               (float)-precise_dot(placed->forward, placed->camera)}};
}

// A skin is posed in the world's frame, and needs no placement.
static inline camera_transform mesh_to_camera(const rw_canvas *canvas, const rw_draw_item *item,
                                              const placement *placed) {
    if (!rw_is_skin(item)) {
        rw_vec3 half = item->shape.half;
        return transform_to_camera(placed, (double[]){half.x, half.y, half.z});
    }
    rw_pose camera = canvas->view.pose;
    return (camera_transform){rw_quat_axes(rw_quat_inverse(camera.rotation)),
                              rw_untransform(camera, rw_v3(0.0f, 0.0f, 0.0f))};
}

static inline bool has_two_sides(const rw_draw_item *item) {
    return item->mesh->nodes != NULL || (rw_is_skin(item) && !item->is_closed);
}

// These take the normals of an item's mesh, as it is drawn, to the world.
static inline rw_axes normal_axes_of(const rw_draw_item *item) {
    if (rw_is_skin(item)) {
        return rw_quat_axes(rw_quat_identity());
    }
    rw_axes axes = rw_quat_axes(item->shape.pose.rotation);
    rw_vec3 half = item->shape.half;
    return (rw_axes){rw_scale(axes.x, 1.0f / half.x), rw_scale(axes.y, 1.0f / half.y),
                     rw_scale(axes.z, 1.0f / half.z)};
}

typedef rw_gradient gradient;

// How far each ray advances along one of the item's axes for a metre of depth, times `factor`.
static inline gradient ray_gradient(const rw_canvas *canvas, const placement *placed, int axis,
                                    double factor) {
    double per_pixel = factor * canvas->pixel_size;
    return (gradient){(float)(placed->right[axis] * per_pixel),
                      (float)(placed->down[axis] * per_pixel),
                      (float)(placed->forward[axis] * factor)};
}

// The nearness at which each ray meets the plane at `level` along one of the item's axes. It is
// negative where the plane is behind the camera.
static inline gradient plane_nearness(const rw_canvas *canvas, const placement *placed, int axis,
                                      double level) {
    // A camera in the plane counts as just inside the box, which keeps the result finite.
    double gap = level - placed->camera[axis];
    return ray_gradient(canvas, placed, axis, 1.0 / (gap == 0.0 ? level * 1e-9 : gap));
}

#endif
