// Setting up a device for the renderer, whether Vulkan makes it or an OpenXR runtime does.
#ifndef RW_XR_VULKAN_DEVICE_H
#define RW_XR_VULKAN_DEVICE_H

#include "xr/vulkan_renderer.h"

// Sets `queue_family` to the first of `physical` that can draw. False if there is none.
bool rw_vulkan_choose_queue(rw_vulkan_device *device);

// Those that the renderer uses, of the ones that a device has.
VkPhysicalDeviceFeatures rw_vulkan_features(VkPhysicalDevice physical);

// `info` points at the rest, so it is filled in place and never copied.
typedef struct rw_vulkan_device_request {
    VkDeviceCreateInfo info;
    VkDeviceQueueCreateInfo queue;
    VkPhysicalDeviceFeatures features;
} rw_vulkan_device_request;

// Asks for one queue of the chosen family, and for those features.
void rw_vulkan_request_device(const rw_vulkan_device *device, rw_vulkan_device_request *request);

#endif
