#include "xr/vulkan_device.h"

#define MOST_FAMILIES 32

bool rw_vulkan_choose_queue(rw_vulkan_device *device) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) {
            device->queue_family = i;
            return true;
        }
    }
    return false;
}

VkPhysicalDeviceFeatures rw_vulkan_features(VkPhysicalDevice physical) {
    VkPhysicalDeviceFeatures offered;
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceFeatures(physical, &offered);
    vkGetPhysicalDeviceProperties(physical, &device);
    // In software it would take longer than all the rest of a frame.
    bool is_software = device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return (VkPhysicalDeviceFeatures){.samplerAnisotropy =
                                          offered.samplerAnisotropy && !is_software};
}

void rw_vulkan_request_device(const rw_vulkan_device *device, rw_vulkan_device_request *request) {
    static const float priority = 1.0f;
    *request =
        (rw_vulkan_device_request){.info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &request->queue,
                                            .pEnabledFeatures = &request->features},
                                   .queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = device->queue_family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority},
                                   .features = rw_vulkan_features(device->physical)};
}
