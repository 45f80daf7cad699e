#include "xr/graphics.h"

#include "xr/vulkan_device.h"

// The renderer needs only Vulkan 1.0, but the extensions that runtimes add to share images are
// written against 1.1. So that is asked for, as far as the runtime's range allows.
static bool choose_version(const rw_xr_runtime *runtime, uint32_t *version, rw_error *error) {
    PFN_xrGetVulkanGraphicsRequirements2KHR ask = NULL;
    const char *name = "xrGetVulkanGraphicsRequirements2KHR";
    XrGraphicsRequirementsVulkan2KHR range = {.type = XR_TYPE_GRAPHICS_REQUIREMENTS_VULKAN2_KHR};
    if (!rw_xr_find(runtime, name, (void *)&ask, error) ||
        !rw_xr_check(ask(runtime->instance, runtime->system, &range), name, error)) {
        return false;
    }
    XrVersion chosen = XR_MAKE_VERSION(1, 1, 0);
    chosen = chosen > range.maxApiVersionSupported ? range.maxApiVersionSupported : chosen;
    chosen = chosen < range.minApiVersionSupported ? range.minApiVersionSupported : chosen;
    *version = VK_MAKE_VERSION(XR_VERSION_MAJOR(chosen), XR_VERSION_MINOR(chosen), 0);
    return true;
}

static bool create_instance(rw_xr_graphics *self, const rw_xr_runtime *runtime, rw_error *error) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "rollwalk"};
    VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application};
    XrVulkanInstanceCreateInfoKHR info = {.type = XR_TYPE_VULKAN_INSTANCE_CREATE_INFO_KHR,
                                          .systemId = runtime->system,
                                          .pfnGetInstanceProcAddr = vkGetInstanceProcAddr,
                                          .vulkanCreateInfo = &wanted};
    PFN_xrCreateVulkanInstanceKHR create = NULL;
    const char *name = "xrCreateVulkanInstanceKHR";
    VkInstance instance = VK_NULL_HANDLE;
    VkResult result = VK_SUCCESS;
    if (!choose_version(runtime, &application.apiVersion, error) ||
        !rw_xr_find(runtime, name, (void *)&create, error)) {
        return false;
    }
    XrResult outcome = create(runtime->instance, &info, &instance, &result);
    if (!rw_vulkan_check(result, "start", error) || !rw_xr_check(outcome, name, error)) {
        return false;
    }
    self->instance = instance;
    return true;
}

static bool choose_queue(rw_xr_graphics *self, const rw_xr_runtime *runtime, rw_error *error) {
    XrVulkanGraphicsDeviceGetInfoKHR info = {.type = XR_TYPE_VULKAN_GRAPHICS_DEVICE_GET_INFO_KHR,
                                             .systemId = runtime->system,
                                             .vulkanInstance = self->instance};
    PFN_xrGetVulkanGraphicsDevice2KHR ask = NULL;
    const char *name = "xrGetVulkanGraphicsDevice2KHR";
    if (!rw_xr_find(runtime, name, (void *)&ask, error) ||
        !rw_xr_check(ask(runtime->instance, &info, &self->device.physical), name, error)) {
        return false;
    }
    return rw_vulkan_choose_queue(&self->device) ||
           RW_FAIL(error, RW_ERROR_FAILED, "the headset's Vulkan device cannot draw");
}

static bool create_device(rw_xr_graphics *self, const rw_xr_runtime *runtime, rw_error *error) {
    rw_vulkan_device_request wanted;
    rw_vulkan_request_device(&self->device, &wanted);
    XrVulkanDeviceCreateInfoKHR info = {.type = XR_TYPE_VULKAN_DEVICE_CREATE_INFO_KHR,
                                        .systemId = runtime->system,
                                        .pfnGetInstanceProcAddr = vkGetInstanceProcAddr,
                                        .vulkanPhysicalDevice = self->device.physical,
                                        .vulkanCreateInfo = &wanted.info};
    PFN_xrCreateVulkanDeviceKHR create = NULL;
    const char *name = "xrCreateVulkanDeviceKHR";
    VkDevice device = VK_NULL_HANDLE;
    VkResult result = VK_SUCCESS;
    if (!rw_xr_find(runtime, name, (void *)&create, error)) {
        return false;
    }
    XrResult outcome = create(runtime->instance, &info, &device, &result);
    if (!rw_vulkan_check(result, "create the device", error) ||
        !rw_xr_check(outcome, name, error)) {
        return false;
    }
    self->device.device = device;
    vkGetDeviceQueue(device, self->device.queue_family, 0, &self->device.queue);
    return true;
}

bool rw_xr_graphics_open(rw_xr_graphics *self, const rw_xr_runtime *runtime, rw_error *error) {
    return create_instance(self, runtime, error) && choose_queue(self, runtime, error) &&
           create_device(self, runtime, error);
}

void rw_xr_graphics_close(rw_xr_graphics *self) {
    if (self->device.device != VK_NULL_HANDLE) {
        vkDeviceWaitIdle(self->device.device);
        vkDestroyDevice(self->device.device, NULL);
    }
    if (self->instance != VK_NULL_HANDLE) {
        vkDestroyInstance(self->instance, NULL);
    }
    *self = (rw_xr_graphics){0};
}

XrGraphicsBindingVulkan2KHR rw_xr_graphics_binding(const rw_xr_graphics *self) {
    return (XrGraphicsBindingVulkan2KHR){.type = XR_TYPE_GRAPHICS_BINDING_VULKAN2_KHR,
                                         .instance = self->instance,
                                         .physicalDevice = self->device.physical,
                                         .device = self->device.device,
                                         .queueFamilyIndex = self->device.queue_family};
}
