// The Vulkan device that the runtime asks for, through XR_KHR_vulkan_enable2.
#ifndef RW_XR_GRAPHICS_H
#define RW_XR_GRAPHICS_H

#include "xr/runtime.h"
#include "xr/vulkan_renderer.h"

#define XR_USE_GRAPHICS_API_VULKAN
#include <openxr/openxr_platform.h>

typedef struct rw_xr_graphics {
    VkInstance instance;
    rw_vulkan_device device;
} rw_xr_graphics;

// Start it zeroed, and close it, after the session, whether or not this succeeds.
bool rw_xr_graphics_open(rw_xr_graphics *self, const rw_xr_runtime *runtime, rw_error *error);
void rw_xr_graphics_close(rw_xr_graphics *self);

XrGraphicsBindingVulkan2KHR rw_xr_graphics_binding(const rw_xr_graphics *self);

#endif
