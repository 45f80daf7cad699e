#include "xr/display.h"

#include <stdlib.h>

#include "xr/axes.h"

#define STEREO XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO
#define MOST_IMAGES 16
#define MOST_BLEND_MODES 8

// Opaque if it can be. Glasses that only add light have their own mode, which the runtime puts
// first.
static bool choose_blend_mode(rw_xr_display *self, const rw_xr_runtime *runtime, rw_error *error) {
    XrEnvironmentBlendMode modes[MOST_BLEND_MODES] = {XR_ENVIRONMENT_BLEND_MODE_OPAQUE};
    uint32_t count = 0;
    if (!RW_XR(xrEnumerateEnvironmentBlendModes(runtime->instance, runtime->system, STEREO,
                                                MOST_BLEND_MODES, &count, modes),
               error)) {
        return false;
    }
    self->blend_mode = modes[0];
    for (uint32_t i = 0; i < count; i++) {
        self->blend_mode =
            modes[i] == XR_ENVIRONMENT_BLEND_MODE_OPAQUE ? modes[i] : self->blend_mode;
    }
    return true;
}

static bool choose_sizes(rw_xr_display *self, const rw_xr_runtime *runtime, rw_error *error) {
    XrViewConfigurationView views[RW_EYE_COUNT] = {{.type = XR_TYPE_VIEW_CONFIGURATION_VIEW},
                                                   {.type = XR_TYPE_VIEW_CONFIGURATION_VIEW}};
    uint32_t count = 0;
    bool listed = RW_XR(xrEnumerateViewConfigurationViews(runtime->instance, runtime->system,
                                                          STEREO, RW_EYE_COUNT, &count, views),
                        error);
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        self->sizes[eye] = (XrExtent2Di){(int32_t)views[eye].recommendedImageRectWidth,
                                         (int32_t)views[eye].recommendedImageRectHeight};
    }
    return listed;
}

static bool choose_format(XrSession session, VkFormat *format, rw_error *error) {
    uint32_t count = 0;
    if (!RW_XR(xrEnumerateSwapchainFormats(session, 0, &count, NULL), error)) {
        return false;
    }
    int64_t *formats = calloc((size_t)count + 1, sizeof *formats);
    if (formats == NULL) {
        return rw_fail_memory(error);
    }
    bool chosen = RW_XR(xrEnumerateSwapchainFormats(session, count, &count, formats), error) &&
                  rw_vulkan_choose_format(formats, (int)count, format, error);
    free(formats);
    return chosen;
}

// It has one sample, since the renderer resolves its own.
static bool create_swapchain(rw_xr_display *self, XrSession session, VkFormat format, int eye,
                             rw_error *error) {
    XrSwapchainCreateInfo info = {.type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                  .usageFlags = XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT |
                                                XR_SWAPCHAIN_USAGE_SAMPLED_BIT,
                                  .format = format,
                                  .sampleCount = 1,
                                  .width = (uint32_t)self->sizes[eye].width,
                                  .height = (uint32_t)self->sizes[eye].height,
                                  .faceCount = 1,
                                  .arraySize = 1,
                                  .mipCount = 1};
    return RW_XR(xrCreateSwapchain(session, &info, &self->swapchains[eye]), error);
}

static bool list_images(XrSwapchain swapchain, VkImage images[MOST_IMAGES], int *count,
                        rw_error *error) {
    XrSwapchainImageVulkan2KHR listed[MOST_IMAGES];
    for (int i = 0; i < MOST_IMAGES; i++) {
        listed[i] = (XrSwapchainImageVulkan2KHR){.type = XR_TYPE_SWAPCHAIN_IMAGE_VULKAN2_KHR};
    }
    uint32_t found = 0;
    if (!RW_XR(xrEnumerateSwapchainImages(swapchain, MOST_IMAGES, &found,
                                          (XrSwapchainImageBaseHeader *)listed),
               error)) {
        return false;
    }
    for (*count = 0; *count < (int)found; ++*count) {
        images[*count] = listed[*count].image;
    }
    return true;
}

bool rw_xr_display_open(rw_xr_display *self, const rw_xr_runtime *runtime, XrSession session,
                        const rw_vulkan_device *device, int samples, rw_error *error) {
    rw_vulkan_target target = {.samples = samples};
    VkImage images[RW_EYE_COUNT][MOST_IMAGES];
    bool opened = choose_blend_mode(self, runtime, error) && choose_sizes(self, runtime, error) &&
                  choose_format(session, &target.format, error);
    for (int eye = 0; opened && eye < RW_EYE_COUNT; eye++) {
        target.eyes[eye] =
            (rw_vulkan_images){images[eye], 0, self->sizes[eye].width, self->sizes[eye].height};
        opened = create_swapchain(self, session, target.format, eye, error) &&
                 list_images(self->swapchains[eye], images[eye], &target.eyes[eye].count, error);
    }
    self->renderer = opened ? rw_vulkan_create(device, &target, error) : NULL;
    return self->renderer != NULL;
}

void rw_xr_display_close(rw_xr_display *self) {
    rw_vulkan_destroy(self->renderer); // which waits until nothing is being drawn in the images
    *self = (rw_xr_display){0};
}

static bool acquire(XrSwapchain swapchain, int *image, rw_error *error) {
    XrSwapchainImageAcquireInfo info = {.type = XR_TYPE_SWAPCHAIN_IMAGE_ACQUIRE_INFO};
    XrSwapchainImageWaitInfo wait = {.type = XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO,
                                     .timeout = XR_INFINITE_DURATION};
    uint32_t index = 0;
    if (!RW_XR(xrAcquireSwapchainImage(swapchain, &info, &index), error)) {
        return false;
    }
    *image = (int)index;
    XrResult result = XR_TIMEOUT_EXPIRED; // which counts as a success, but gives no image
    while (result == XR_TIMEOUT_EXPIRED) {
        result = xrWaitSwapchainImage(swapchain, &wait);
    }
    return rw_xr_check(result, "xrWaitSwapchainImage", error);
}

rw_vulkan_eye rw_xr_eye(const XrView *view) {
    return (rw_vulkan_eye){.pose = rw_pose_from_xr(view->pose),
                           .left = view->fov.angleLeft,
                           .right = view->fov.angleRight,
                           .up = view->fov.angleUp,
                           .down = view->fov.angleDown};
}

bool rw_xr_display_draw(rw_xr_display *self, const rw_vulkan_picture *picture,
                        const XrView views[RW_EYE_COUNT],
                        XrCompositionLayerProjectionView drawn[RW_EYE_COUNT], rw_error *error) {
    rw_vulkan_eye eyes[RW_EYE_COUNT];
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        eyes[eye] = rw_xr_eye(&views[eye]);
        drawn[eye] = (XrCompositionLayerProjectionView){
            .type = XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW,
            .pose = views[eye].pose,
            .fov = views[eye].fov,
            .subImage = {.swapchain = self->swapchains[eye], .imageRect.extent = self->sizes[eye]}};
        if (!acquire(self->swapchains[eye], &eyes[eye].image, error)) {
            return false;
        }
    }
    bool is_drawn = rw_vulkan_draw(self->renderer, picture, eyes, error);
    // The images go back even if the picture was refused, so that the next frame can have them.
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        XrSwapchainImageReleaseInfo info = {.type = XR_TYPE_SWAPCHAIN_IMAGE_RELEASE_INFO};
        if (!RW_XR(xrReleaseSwapchainImage(self->swapchains[eye], &info), error)) {
            return false;
        }
    }
    return is_drawn;
}
