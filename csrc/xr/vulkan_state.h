// What a renderer holds. vulkan_renderer.c makes it, and vulkan_frame.c draws with it.
#ifndef RW_XR_VULKAN_STATE_H
#define RW_XR_VULKAN_STATE_H

#include "xr/vulkan_instances.h"
#include "xr/vulkan_meshes.h"
#include "xr/vulkan_pipelines.h"
#include "xr/vulkan_surfaces.h"

// The processor waits only if the device is this many frames behind.
#define RW_FRAMES_IN_FLIGHT 3

typedef struct rw_vulkan_frame {
    rw_vulkan_commands commands;
    rw_vulkan_buffer instances, bones, panel_pixels;
    rw_vulkan_descriptor bone_descriptor;
} rw_vulkan_frame;

// One of the caller's images.
typedef struct rw_vulkan_canvas {
    VkImageView view;
    VkFramebuffer framebuffer;
} rw_vulkan_canvas;

typedef struct rw_vulkan_screen {
    int width, height;
    rw_vulkan_image depth, samples;
    rw_vulkan_canvas *canvases;
    int canvas_count;
} rw_vulkan_screen;

struct rw_vulkan {
    rw_vulkan_device on;
    rw_vulkan_pipelines pipelines;
    rw_vulkan_models models;
    rw_vulkan_meshes meshes;
    rw_vulkan_surfaces surfaces;
    rw_vulkan_sampling panel_sampling;
    rw_vulkan_texture panel;
    rw_vulkan_screen screens[RW_EYE_COUNT];
    rw_vulkan_frame frames[RW_FRAMES_IN_FLIGHT];
    int next_frame;
    rw_vulkan_groups groups; // scratch, which every frame's instances keep up with
};

#endif
