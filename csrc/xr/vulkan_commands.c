#include "xr/vulkan_commands.h"

// In nanoseconds. A software driver on a busy machine can take seconds over its first frame.
#define PATIENCE UINT64_C(20000000000)

bool rw_vulkan_commands_create(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               rw_error *error) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = on->queue_family};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!RW_VULKAN_MAKE(vkCreateCommandPool, on->device, &pool, &commands->pool,
                        "make a command pool", error) ||
        !RW_VULKAN_MAKE(vkCreateFence, on->device, &fence, &commands->fence, "make a fence",
                        error)) {
        return false;
    }
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = commands->pool,
                                          .commandBufferCount = 1};
    return rw_vulkan_check(vkAllocateCommandBuffers(on->device, &buffer, &commands->buffer),
                           "make a command buffer", error);
}

void rw_vulkan_commands_destroy(const rw_vulkan_device *on, rw_vulkan_commands *commands) {
    rw_error ignored; // what a lost device made must still be destroyed
    (void)rw_vulkan_wait(on, commands, &ignored);
    vkDestroyFence(on->device, commands->fence, NULL);
    vkDestroyCommandPool(on->device, commands->pool, NULL);
    *commands = (rw_vulkan_commands){0};
}

bool rw_vulkan_wait(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error) {
    if (commands->is_in_flight &&
        !rw_vulkan_check(vkWaitForFences(on->device, 1, &commands->fence, VK_TRUE, PATIENCE),
                         "finish a frame", error)) {
        return false;
    }
    commands->is_in_flight = false;
    return true;
}

bool rw_vulkan_begin(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error) {
    const char *doing = "begin a frame";
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return rw_vulkan_wait(on, commands, error) &&
           rw_vulkan_check(vkResetFences(on->device, 1, &commands->fence), doing, error) &&
           rw_vulkan_check(vkResetCommandPool(on->device, commands->pool, 0), doing, error) &&
           rw_vulkan_check(vkBeginCommandBuffer(commands->buffer, &info), doing, error);
}

bool rw_vulkan_submit(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error) {
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands->buffer};
    commands->is_in_flight =
        rw_vulkan_check(vkEndCommandBuffer(commands->buffer), "record a frame", error) &&
        rw_vulkan_check(vkQueueSubmit(on->queue, 1, &info, commands->fence), "submit a frame",
                        error);
    return commands->is_in_flight;
}

bool rw_vulkan_copy_vertices(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             const rw_vulkan_buffer *from, const rw_vulkan_buffer *to,
                             VkBufferCopy region, rw_error *error) {
    if (!rw_vulkan_begin(on, commands, error)) {
        return false;
    }
    vkCmdCopyBuffer(commands->buffer, from->buffer, to->buffer, 1, &region);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT};
    vkCmdPipelineBarrier(commands->buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    return rw_vulkan_submit(on, commands, error) && rw_vulkan_wait(on, commands, error);
}
