// A swapchain for each eye, and the renderer that fills them.
#ifndef RW_XR_DISPLAY_H
#define RW_XR_DISPLAY_H

#include "xr/graphics.h"

typedef struct rw_xr_display {
    XrSwapchain swapchains[RW_EYE_COUNT];
    XrExtent2Di sizes[RW_EYE_COUNT];
    XrEnvironmentBlendMode blend_mode;
    rw_vulkan *renderer;
} rw_xr_display;

// Start it zeroed, and close it, before the session, whether or not this succeeds.
bool rw_xr_display_open(rw_xr_display *self, const rw_xr_runtime *runtime, XrSession session,
                        const rw_vulkan_device *device, int samples, rw_error *error);
void rw_xr_display_close(rw_xr_display *self);

rw_vulkan_eye rw_xr_eye(const XrView *view);

// Draws both eyes, and describes what was drawn for a projection layer.
bool rw_xr_display_draw(rw_xr_display *self, const rw_vulkan_picture *picture,
                        const XrView views[RW_EYE_COUNT],
                        XrCompositionLayerProjectionView drawn[RW_EYE_COUNT], rw_error *error);

#endif
