// The CPU renderer: a draw list in, colour, depth and ids out.
#ifndef RW_RENDER_RENDERER_H
#define RW_RENDER_RENDERER_H

#include "render/style.h"

#define RW_MAX_IMAGE_SIDE 8192

// A pinhole camera with square pixels. The focal length in pixels is height / (2 tan(fov / 2)),
// and with pixel centres at whole coordinates the principal point is ((width - 1) / 2,
// (height - 1) / 2), as in OpenCV.
typedef struct rw_view {
    rw_pose pose; // camera to world, in OpenCV's axes: +X right, +Y down, +Z forward
    int width, height;
    float fov;       // vertical
    float near, far; // along the camera's axis
} rw_view;

// Rows from the top, unpadded. Where nothing is seen, depth and id are zero.
typedef struct rw_frame {
    uint8_t *rgb;
    float *depth; // metres along the camera's axis
    rw_id *ids;
    // Either may be NULL, and then costs nothing.
    rw_vec3 *normals; // in the world, of unit length; zeros where nothing is seen
    int8_t *parts;    // one less than a draw item's
} rw_frame;

// Every path gives the same image, bit for bit.
typedef enum rw_simd {
    RW_SIMD_PORTABLE,
    RW_SIMD_AVX2,
    RW_SIMD_COUNT
} rw_simd;

// The fastest path that this processor runs. It runs all the earlier ones too.
rw_simd rw_simd_best(void);
const char *rw_simd_name(rw_simd simd);

// Holds scratch memory, so use each from one thread at a time.
typedef struct rw_renderer rw_renderer;

rw_renderer *rw_renderer_create(rw_assets *assets, rw_error *error);
void rw_renderer_destroy(rw_renderer *renderer);

// Refuses a view that cannot be drawn, naming the value and what is valid.
bool rw_view_check(const rw_view *view, rw_error *error);

// Checks the view and the path, then draws. Items out of sight cost little.
// - Only surfaces that face the camera are drawn, so from inside a shape it is invisible.
// - Of surfaces whose depths are within 8 parts in a million, the earlier in the list is seen.
// - Items without a finite position and finite, positive half extents are skipped.
// - Unless the quality is high, it allocates only for a larger image or a longer list than it has
// drawn before.
bool rw_render(rw_renderer *renderer, const rw_view *view, const rw_draw_list *list,
               const rw_style *style, rw_simd simd, rw_frame frame, rw_error *error);

#endif
