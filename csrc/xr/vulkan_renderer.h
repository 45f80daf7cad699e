// Draws a draw list for two eyes with Vulkan 1.0, lit as the CPU cameras light it. It needs no
// extension of the device, and knows nothing of OpenXR.
#ifndef RW_XR_VULKAN_RENDERER_H
#define RW_XR_VULKAN_RENDERER_H

#include <vulkan/vulkan.h>

#include "render/plain_item.h"

#define RW_EYE_COUNT 2 // left, then right
#define RW_MAX_PANEL_SIDE 2048

// The caller's, and they must outlive the renderer. The queue must be able to draw, and the device
// must have been made as rw_vulkan_request_device asks.
typedef struct rw_vulkan_device {
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
} rw_vulkan_device;

// One eye's swapchain: colour attachments with one sample, one layer and one level. Each is left
// in VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, with its top row first.
typedef struct rw_vulkan_images {
    const VkImage *images; // the array need not outlive rw_vulkan_create
    int count;
    int width, height;
} rw_vulkan_images;

typedef struct rw_vulkan_target {
    VkFormat format; // from rw_vulkan_choose_format
    int samples;     // the most to use for a pixel, from 1 to 64; 4 is usual
    rw_vulkan_images eyes[RW_EYE_COUNT];
} rw_vulkan_target;

// Poses here have rollwalk's axes: +X forward, +Y left, +Z up.
typedef struct rw_vulkan_eye {
    rw_pose pose; // in the play area
    float left, right, up,
        down;  // radians from +X, as in XrFovf: left and down are usually negative
    int image; // which of this eye's images to draw in
} rw_vulkan_eye;

// A flat picture, drawn over the scene and over its fade.
typedef struct rw_vulkan_panel {
    const uint8_t *rgba; // sRGB and straight alpha, rows from the top; NULL for no panel
    int width, height;   // pixels
    uint64_t stamp;      // the pixels are read only when this or their size has changed
    rw_pose pose;        // of its centre, in the play area; it is read by looking along its +X
    float breadth;       // metres of the play area from side to side
} rw_vulkan_panel;

// All that is shown, which is the same for both eyes.
typedef struct rw_vulkan_picture {
    const rw_plain_item *items; // in the world
    int item_count;
    rw_pose rig;    // the play area's origin, in the world
    float scale;    // metres in the world for each in the play area
    float fade;     // from 0, clear, to 1, black
    float vignette; // from 0, none, to 1, a narrow tunnel
    rw_vulkan_panel panel;
    rw_stock stock; // what the items name
} rw_vulkan_picture;

// Use each from one thread at a time, and not while anything else uses its queue.
typedef struct rw_vulkan rw_vulkan;

// The best of a runtime's swapchain formats, which it lists as 64-bit numbers.
bool rw_vulkan_choose_format(const int64_t *formats, int count, VkFormat *chosen, rw_error *error);

// Refuses a size in pixels that the device cannot draw.
bool rw_vulkan_check_size(VkPhysicalDevice physical, int width, int height, rw_error *error);

rw_vulkan *rw_vulkan_create(const rw_vulkan_device *device, const rw_vulkan_target *target,
                            rw_error *error);

// Waits for its frames to be drawn. Call it before destroying the images. NULL is allowed.
void rw_vulkan_destroy(rw_vulkan *renderer);

// How many samples a pixel has.
int rw_vulkan_samples(const rw_vulkan *renderer);

// Checks its input (RW_ERROR_INVALID), and submits both eyes to the queue without waiting for them:
// call it between xrWaitSwapchainImage and xrReleaseSwapchainImage. It keeps no pointer, and
// allocates only for a longer list than before, a panel of another size, or a new mesh or texture,
// for whose upload it does wait. Unlike the CPU cameras, it has no rule for which of two faces in
// the very same plane is seen.
bool rw_vulkan_draw(rw_vulkan *renderer, const rw_vulkan_picture *picture,
                    const rw_vulkan_eye eyes[RW_EYE_COUNT], rw_error *error);

// True for VK_SUCCESS. Otherwise an RW_ERROR_FAILED in plain words; `doing` is such as "create the
// device".
bool rw_vulkan_check(VkResult result, const char *doing, rw_error *error);

#endif
