// What a batch sees.
#include <string.h>

#include "world/batch.h"
#include "world/query.h"

typedef struct observing {
    int width;
    rw_observations out;
} observing;

static bool observe(rw_world *world, int index, const void *context, rw_easel *easel,
                    rw_error *error) {
    (void)easel;
    (void)error;
    const observing *order = context;
    for (int i = 0; i < order->width; i++) {
        rw_observation seen;
        if (i < world->crowd.count && world->health == RW_HEALTHY) {
            rw_replicant_observe(world->crowd.items[i], &seen);
        } else {
            memset(&seen, 0, sizeof seen);
        }
        size_t place = (size_t)index * (size_t)order->width + (size_t)i;
        order->out.poses[place] = seen.pose;
        order->out.velocities[place] = seen.velocity;
        memcpy(order->out.parts[place], seen.parts, sizeof seen.parts);
        memcpy(order->out.collisions[place], seen.collisions, sizeof seen.collisions);
        memcpy(order->out.held[place], seen.held, sizeof seen.held);
    }
    return true;
}

void rw_batch_observe(rw_batch *batch, int width, rw_observations out) {
    rw_error none;
    rw_batch_run(batch, 0, batch->count, observe, &(observing){width, out}, &none);
}

typedef struct posing {
    const rw_id *ids;
    int width;
    rw_pose *out;
} posing;

static bool read_poses(rw_world *world, int index, const void *context, rw_easel *easel,
                       rw_error *error) {
    (void)easel;
    const posing *order = context;
    rw_pose *row = order->out + (size_t)index * (size_t)order->width;
    for (int i = 0; i < order->width; i++) {
        if (world->health != RW_HEALTHY || (order->ids == NULL && i >= world->scene.body_count)) {
            row[i] = (rw_pose){0};
        } else if (order->ids == NULL) {
            row[i] = rw_collider_pose(world->scene.bodies[i]->collider);
        } else if (!rw_world_pose_of(world, order->ids[i], &row[i], error)) {
            return false;
        }
    }
    return true;
}

bool rw_batch_poses(rw_batch *batch, const rw_id *ids, int width, rw_pose *out, rw_error *error) {
    return rw_batch_run(batch, 0, batch->count, read_poses, &(posing){ids, width, out}, error);
}

static rw_frame frame_after(rw_frame first, size_t pixels) {
    return (rw_frame){first.rgb + 3 * pixels, first.depth + pixels, first.ids + pixels,
                      first.normals != NULL ? first.normals + pixels : NULL,
                      first.parts != NULL ? first.parts + pixels : NULL};
}

static void blank(rw_frame frame, size_t pixels) {
    memset(frame.rgb, 0, 3 * pixels);
    memset(frame.depth, 0, pixels * sizeof *frame.depth);
    memset(frame.ids, 0, pixels * sizeof *frame.ids);
    if (frame.normals != NULL) {
        memset(frame.normals, 0, pixels * sizeof *frame.normals);
    }
    if (frame.parts != NULL) {
        memset(frame.parts, -1, pixels);
    }
}

static bool render(rw_world *world, int index, const void *context, rw_easel *easel,
                   rw_error *error) {
    const rw_shoot *shoot = context;
    size_t pixels = (size_t)shoot->columns * (size_t)shoot->rows;
    for (int i = 0; i < shoot->width; i++) {
        size_t place = (size_t)index * (size_t)shoot->width + (size_t)i;
        const rw_camera *camera = &shoot->cameras[place];
        rw_frame frame = frame_after(shoot->out, pixels * place);
        rw_view view;
        if (camera->view.width == 0 || world->health != RW_HEALTHY) {
            blank(frame, pixels);
        } else if (camera->view.width != shoot->columns || camera->view.height != shoot->rows) {
            return RW_FAIL(error, RW_ERROR_INVALID,
                           "a camera's size is (%d, %d), but all must have the first's, (%d, %d)",
                           camera->view.width, camera->view.height, shoot->columns, shoot->rows);
        } else if (!rw_camera_view(world, camera, &view, error) ||
                   !rw_easel_draw(easel, world, camera, &view, rw_simd_best(), frame, error)) {
            return false;
        }
    }
    return true;
}

bool rw_batch_render(rw_batch *batch, int first, int end, const rw_shoot *shoot, rw_error *error) {
    return rw_batch_run(batch, first, end, render, shoot, error);
}

void rw_batch_statuses(const rw_batch *batch, int width, int32_t *out) {
    for (int index = 0; index < batch->count; index++) {
        const rw_world *world = batch->worlds[index];
        for (int i = 0; i < width; i++) {
            const rw_driver *driver = i < world->crowd.count ? &world->drivers[i] : NULL;
            const rw_outcome *outcome =
                driver != NULL ? rw_driver_outcome(driver, driver->ledger.latest) : NULL;
            *out++ = world->health != RW_HEALTHY ? RW_FAILURE
                     : outcome != NULL           ? (int32_t)outcome->status
                                                 : RW_SUCCESS;
        }
    }
}
