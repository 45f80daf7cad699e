// Vulkan's failures, in words that say what to do.
#include "xr/vulkan_renderer.h"

static const char *explain(VkResult result) {
    switch (result) {
    case VK_ERROR_DEVICE_LOST:
        return "the graphics device was lost, as when its driver resets or it is unplugged; start "
               "VR again";
    case VK_TIMEOUT:
        return "the graphics device has stopped answering";
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "the graphics driver is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "the graphics device is out of memory; close other programs, or lower the "
               "resolution";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "there is no Vulkan driver; install the graphics card's, or mesa-vulkan-drivers";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the graphics driver could not start";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "the validation layer is missing; install vulkan-validationlayers";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
        return "the graphics driver lacks something that is needed";
    default:
        return "the graphics driver refused";
    }
}

bool rw_vulkan_check(VkResult result, const char *doing, rw_error *error) {
    return result == VK_SUCCESS ||
           RW_FAIL(error, RW_ERROR_FAILED, "Vulkan could not %s: %s (VkResult %d)", doing,
                   explain(result), (int)result);
}
