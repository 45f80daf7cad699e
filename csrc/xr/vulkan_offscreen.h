// The renderer with a device and images of its own, for seeing what it draws without a headset.
#ifndef RW_XR_VULKAN_OFFSCREEN_H
#define RW_XR_VULKAN_OFFSCREEN_H

#include "xr/vulkan_commands.h"

typedef struct rw_offscreen_def {
    int width, height, samples;
    VkFormat format; // one with four bytes to a pixel
    bool validates;  // with the Khronos layer, including its checks of synchronisation
} rw_offscreen_def;

// Start it zeroed, and do not move it. Each eye has one image.
typedef struct rw_offscreen {
    rw_vulkan *renderer;
    char device_name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    char complaint[2000]; // the layer's first warning or error, which outlasts closing; or empty

    rw_offscreen_def def;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    rw_vulkan_device on;
    rw_vulkan_image images[RW_EYE_COUNT];
    rw_vulkan_commands commands;
    rw_vulkan_buffer pixels;
} rw_offscreen;

// Takes the first device that can draw. Close it even after a failure; closing twice is harmless.
bool rw_offscreen_open(rw_offscreen *self, const rw_offscreen_def *def, rw_error *error);
void rw_offscreen_close(rw_offscreen *self);

// Waits for the latest frame, of which there must be one, and copies out one eye after the other.
bool rw_offscreen_read(rw_offscreen *self, uint8_t *pixels, rw_error *error);

#endif
