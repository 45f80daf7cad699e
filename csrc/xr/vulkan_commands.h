// A command buffer, and the fence that says when it may be used again. Start it zeroed.
#ifndef RW_XR_VULKAN_COMMANDS_H
#define RW_XR_VULKAN_COMMANDS_H

#include "xr/vulkan_memory.h"

typedef struct rw_vulkan_commands {
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence fence;
    bool is_in_flight;
} rw_vulkan_commands;

bool rw_vulkan_commands_create(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                               rw_error *error);

// Waits first. It also cleans up after a failure to create.
void rw_vulkan_commands_destroy(const rw_vulkan_device *on, rw_vulkan_commands *commands);

// Until what was last submitted is done. It gives up on a device that hangs.
bool rw_vulkan_wait(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error);

// Waits, and starts recording afresh.
bool rw_vulkan_begin(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error);

bool rw_vulkan_submit(const rw_vulkan_device *on, rw_vulkan_commands *commands, rw_error *error);

// Copies vertices or indices for later draws, and waits for that.
bool rw_vulkan_copy_vertices(const rw_vulkan_device *on, rw_vulkan_commands *commands,
                             const rw_vulkan_buffer *from, const rw_vulkan_buffer *to,
                             VkBufferCopy region, rw_error *error);

#endif
