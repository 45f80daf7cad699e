// Checks, records and submits one frame.
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "render/lighting.h"
#include "xr/vulkan_state.h"

// In metres of the play area. Depth is this over the distance, so there is no far plane.
#define NEAR 0.02f

#define WIDEST_ANGLE 1.57f

typedef struct recording {
    const rw_vulkan *renderer;
    const rw_vulkan_picture *picture;
    const rw_vulkan_frame *frame;
    rw_sight sights[RW_EYE_COUNT];
} recording;

static bool check_angles(float low, float high, const char *names, rw_error *error) {
    return (-WIDEST_ANGLE <= low && low + 1e-4f < high && high <= WIDEST_ANGLE) ||
           RW_FAIL(error, RW_ERROR_INVALID,
                   "an eye's %s must be rising angles from -%g to %g radians, got %g and %g", names,
                   (double)WIDEST_ANGLE, (double)WIDEST_ANGLE, (double)low, (double)high);
}

static bool check_eye(const rw_vulkan_eye *eye, const rw_vulkan_screen *screen, rw_error *error) {
    if (eye->image < 0 || eye->image >= screen->canvas_count) {
        return RW_FAIL(error, RW_ERROR_INVALID, "an eye's image must be from 0 to %d, got %d",
                       screen->canvas_count - 1, eye->image);
    }
    return rw_check_pose(eye->pose, error) &&
           check_angles(eye->left, eye->right, "left and right", error) &&
           check_angles(eye->down, eye->up, "down and up", error);
}

static bool check_panel(const rw_vulkan_panel *panel, rw_error *error) {
    if (panel->width < 1 || panel->width > RW_MAX_PANEL_SIDE || panel->height < 1 ||
        panel->height > RW_MAX_PANEL_SIDE) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "a panel must be from 1 to %d pixels a side, got (%d, %d)",
                       RW_MAX_PANEL_SIDE, panel->width, panel->height);
    }
    return rw_check_pose(panel->pose, error) &&
           rw_check_range(panel->breadth, 0.001f, 1000.0f, "the panel's breadth", "m", error);
}

static bool check_picture(const rw_vulkan_picture *picture, rw_error *error) {
    return rw_check_pose(picture->rig, error) &&
           rw_check_range(picture->scale, 0.001f, 1000.0f, "scale", "", error) &&
           rw_check_range(picture->fade, 0.0f, 1.0f, "fade", "", error) &&
           rw_check_range(picture->vignette, 0.0f, 1.0f, "vignette", "", error) &&
           (picture->panel.rgba == NULL || check_panel(&picture->panel, error));
}

// From the play area to the world.
static rw_pose in_world(const rw_vulkan_picture *picture, rw_pose pose) {
    pose.position = rw_scale(pose.position, picture->scale);
    return rw_compose(rw_pose_normalize(picture->rig), rw_pose_normalize(pose));
}

static rw_sight sight_of(const rw_vulkan_picture *picture, const rw_vulkan_eye *eye, int width) {
    rw_pose pose = in_world(picture, eye->pose);
    float left = tanf(eye->left), right = tanf(eye->right);
    return (rw_sight){.position = pose.position,
                      .axes = rw_quat_axes(pose.rotation),
                      .left = left,
                      .right = right,
                      .up = tanf(eye->up),
                      .down = tanf(eye->down),
                      .focal_length = (float)width / (right - left)};
}

// A direction from the eye in clip coordinates, whose X goes right and Y down.
static void project(const rw_sight *sight, rw_vec3 direction, float column[4]) {
    float ahead = rw_dot(direction, sight->axes.x);
    float right = -rw_dot(direction, sight->axes.y), up = rw_dot(direction, sight->axes.z);
    column[0] =
        (2.0f * right - (sight->right + sight->left) * ahead) / (sight->right - sight->left);
    column[1] = (2.0f * up - (sight->up + sight->down) * ahead) / (sight->down - sight->up);
    column[2] = 0.0f;
    column[3] = ahead;
}

// The next draw's points are given in a frame that has this origin and these axes in the world.
static void use(const recording *job, int eye, rw_pipeline pipeline, rw_vec3 origin, rw_axes axes) {
    const rw_sight *sight = &job->sights[eye];
    const rw_vulkan_pipelines *pipelines = &job->renderer->pipelines;
    rw_vulkan_constants constants = {.eye = rw_sub(sight->position, origin),
                                     .left = sight->left,
                                     .right = sight->right,
                                     .up = sight->up,
                                     .down = sight->down,
                                     .fade = job->picture->fade,
                                     .vignette = job->picture->vignette};
    project(sight, axes.x, constants.to_clip[0]);
    project(sight, axes.y, constants.to_clip[1]);
    project(sight, axes.z, constants.to_clip[2]);
    project(sight, rw_negate(constants.eye), constants.to_clip[3]);
    constants.to_clip[3][2] = NEAR * job->picture->scale;
    VkCommandBuffer commands = job->frame->commands.buffer;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->items[pipeline]);
    vkCmdPushConstants(commands, pipelines->layout, RW_CONSTANT_STAGES, 0, sizeof constants,
                       &constants);
}

static void bind_set(const recording *job, uint32_t number,
                     const rw_vulkan_descriptor *descriptor) {
    vkCmdBindDescriptorSets(job->frame->commands.buffer, VK_PIPELINE_BIND_POINT_GRAPHICS,
                            job->renderer->pipelines.layout, number, 1, &descriptor->set, 0, NULL);
}

// `texture` is as an item has it.
static void bind_texture(const recording *job, int texture, int *bound) {
    const rw_vulkan_surfaces *surfaces = &job->renderer->surfaces;
    if (texture != *bound) {
        const rw_vulkan_texture *found =
            texture > 0
                ? rw_vulkan_find_surface(surfaces, job->picture->stock.textures[texture - 1])
                : &surfaces->blank;
        bind_set(job, RW_TEXTURE_SET, &found->descriptor);
        *bound = texture;
    }
}

static void use_geometry(const recording *job, int eye, rw_pipeline pipeline, VkBuffer geometry,
                         size_t index_offset) {
    VkCommandBuffer commands = job->frame->commands.buffer;
    const VkBuffer buffers[] = {geometry, job->frame->instances.buffer};
    const VkDeviceSize offsets[] = {0, 0};
    use(job, eye, pipeline, job->sights[0].position, rw_quat_axes(rw_quat_identity()));
    vkCmdBindVertexBuffers(commands, 0, RW_COUNT_OF(buffers), buffers, offsets);
    vkCmdBindIndexBuffer(commands, geometry, index_offset, VK_INDEX_TYPE_UINT32);
}

static void record_models(const recording *job, int eye) {
    const rw_vulkan_models *models = &job->renderer->models;
    const rw_vulkan_groups *groups = &job->renderer->groups;
    use_geometry(job, eye, RW_PIPELINE_SCENE, models->buffer.buffer, models->index_offset);
    for (int group = 0, bound = -1; group < groups->mesh_group; group++) {
        uint32_t first = rw_vulkan_group_start(groups, group), count = groups->ends[group] - first;
        if (count > 0) {
            rw_vulkan_model model = models->items[group % RW_MODEL_COUNT];
            bind_texture(job, group / RW_MODEL_COUNT, &bound);
            vkCmdDrawIndexed(job->frame->commands.buffer, model.index_count, count,
                             model.first_index, 0, first);
        }
    }
}

// Those that are closed, or those that are not.
static void record_meshes(const recording *job, int eye, bool are_closed) {
    const rw_vulkan_meshes *meshes = &job->renderer->meshes;
    const rw_vulkan_groups *groups = &job->renderer->groups;
    const rw_vulkan_picture *picture = job->picture;
    use_geometry(job, eye, are_closed ? RW_PIPELINE_CLOSED_MESH : RW_PIPELINE_MESH,
                 meshes->buffer.buffer, 0);
    bind_set(job, RW_BONE_SET, &job->frame->bone_descriptor);
    uint32_t instance = rw_vulkan_group_start(groups, groups->mesh_group);
    for (int i = 0, bound = -1; i < picture->item_count; i++) {
        const rw_plain_item *item = &picture->items[i];
        if (groups->of_items[i] != groups->mesh_group) {
            continue;
        }
        if ((item->is_closed != 0) == are_closed) {
            bind_texture(job, item->texture, &bound);
            rw_vulkan_draw_mesh(job->frame->commands.buffer,
                                rw_vulkan_find_mesh(meshes, picture->stock.meshes[item->mesh]),
                                instance);
        }
        instance++;
    }
}

static void record_panel(const recording *job, int eye) {
    const rw_vulkan_panel *panel = &job->picture->panel;
    VkCommandBuffer commands = job->frame->commands.buffer;
    rw_pose pose = in_world(job->picture, panel->pose);
    float breadth = panel->breadth * job->picture->scale;
    rw_axes axes = rw_quat_axes(pose.rotation);
    axes.y = rw_scale(axes.y, breadth);
    axes.z = rw_scale(axes.z, breadth * (float)panel->height / (float)panel->width);
    use(job, eye, RW_PIPELINE_PANEL, pose.position, axes);
    bind_set(job, RW_TEXTURE_SET, &job->renderer->panel.descriptor);
    vkCmdDraw(commands, 4, 1, 0, 0);
}

static float linear_from_srgb(uint8_t level) {
    float share = (float)level / UINT8_MAX;
    return share > 0.04045f ? powf((share + 0.055f) / 1.055f, 2.4f) : share / 12.92f;
}

static void record_eye(const recording *job, int eye, int image) {
    const rw_vulkan_screen *screen = &job->renderer->screens[eye];
    VkCommandBuffer commands = job->frame->commands.buffer;
    const VkClearValue clear[] = {
        {.depthStencil = {0.0f, 0}},
        {.color = {{linear_from_srgb(SKY_COLOR.red), linear_from_srgb(SKY_COLOR.green),
                    linear_from_srgb(SKY_COLOR.blue), 1.0f}}}};
    VkRenderPassBeginInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = job->renderer->pipelines.pass,
        .framebuffer = screen->canvases[image].framebuffer,
        .renderArea.extent = {(uint32_t)screen->width, (uint32_t)screen->height},
        .clearValueCount = RW_COUNT_OF(clear),
        .pClearValues = clear};
    VkViewport viewport = {0.0f, 0.0f, (float)screen->width, (float)screen->height, 0.0f, 1.0f};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &pass.renderArea);
    record_models(job, eye);
    if (job->picture->stock.mesh_count > 0) {
        record_meshes(job, eye, true);
        record_meshes(job, eye, false);
    }
    if (job->picture->fade > 0.0f || job->picture->vignette > 0.0f) {
        use(job, eye, RW_PIPELINE_VEIL, job->sights[eye].position, job->sights[eye].axes);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    if (job->picture->panel.rgba != NULL) {
        record_panel(job, eye);
    }
    vkCmdEndRenderPass(commands);
}

static bool make_room(rw_vulkan *self, rw_vulkan_frame *frame, const rw_vulkan_picture *picture,
                      rw_error *error) {
    size_t bone_size = (size_t)(picture->stock.bone_count + 1) * sizeof(rw_vulkan_bone);
    if (!rw_vulkan_groups_reserve(&self->groups, picture, error) ||
        !rw_vulkan_reserve(&self->on, &frame->instances,
                           (size_t)self->groups.item_capacity * sizeof(rw_vulkan_instance),
                           VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, true, error) ||
        !rw_vulkan_reserve(&self->on, &frame->bones, bone_size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                           true, error)) {
        return false;
    }
    VkDescriptorBufferInfo bones = {frame->bones.buffer, 0, VK_WHOLE_SIZE};
    return rw_vulkan_describe(&self->on, self->pipelines.bone_layout, NULL, &bones,
                              &frame->bone_descriptor, error);
}

static bool wait_for_frames(rw_vulkan *self, rw_error *error) {
    for (int i = 0; i < RW_FRAMES_IN_FLIGHT; i++) {
        if (!rw_vulkan_wait(&self->on, &self->frames[i].commands, error)) {
            return false;
        }
    }
    return true;
}

static bool update_meshes(rw_vulkan *self, rw_vulkan_frame *frame, const rw_stock *stock,
                          rw_error *error) {
    bool has_all = true;
    for (int i = 0; i < stock->mesh_count && has_all; i++) {
        has_all = rw_vulkan_find_mesh(&self->meshes, stock->meshes[i]) != NULL;
    }
    return has_all ||
           (wait_for_frames(self, error) &&
            rw_vulkan_upload_meshes(&self->on, &frame->commands, stock, &self->meshes, error));
}

static bool update_surfaces(rw_vulkan *self, rw_vulkan_frame *frame, const rw_stock *stock,
                            rw_error *error) {
    bool has_all = true;
    for (int i = 0; i < stock->texture_count && has_all; i++) {
        has_all = rw_vulkan_find_surface(&self->surfaces, stock->textures[i]) != NULL;
    }
    return has_all ||
           (wait_for_frames(self, error) &&
            rw_vulkan_upload_surfaces(&self->on, &frame->commands, stock, &self->surfaces, error));
}

static bool resize_panel(rw_vulkan *self, const rw_vulkan_panel *panel, rw_error *error) {
    if (!wait_for_frames(self, error)) {
        return false;
    }
    rw_vulkan_texture_destroy(&self->on, &self->panel);
    return rw_vulkan_texture_create(&self->on, self->panel_sampling, panel->width, panel->height,
                                    &self->panel, error);
}

static bool update_panel(rw_vulkan *self, rw_vulkan_frame *frame, const rw_vulkan_panel *panel,
                         rw_error *error) {
    size_t size = (size_t)panel->width * (size_t)panel->height * 4;
    bool fits = panel->width == self->panel.width && panel->height == self->panel.height;
    if ((!fits && !resize_panel(self, panel, error)) ||
        !rw_vulkan_reserve(&self->on, &frame->panel_pixels, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                           true, error)) {
        return false;
    }
    if (!self->panel.is_filled || self->panel.stamp != panel->stamp) {
        memcpy(frame->panel_pixels.mapped, panel->rgba, size);
        rw_vulkan_texture_fill(&self->panel, frame->commands.buffer, frame->panel_pixels.buffer);
    }
    return true;
}

bool rw_vulkan_draw(rw_vulkan *renderer, const rw_vulkan_picture *picture,
                    const rw_vulkan_eye eyes[RW_EYE_COUNT], rw_error *error) {
    rw_vulkan_frame *frame = &renderer->frames[renderer->next_frame];
    bool has_panel = picture->panel.rgba != NULL;
    if (!check_picture(picture, error) || !check_eye(&eyes[0], &renderer->screens[0], error) ||
        !check_eye(&eyes[1], &renderer->screens[1], error) ||
        !update_meshes(renderer, frame, &picture->stock, error) ||
        !update_surfaces(renderer, frame, &picture->stock, error) ||
        !rw_vulkan_begin(&renderer->on, &frame->commands, error) ||
        !make_room(renderer, frame, picture, error) ||
        (has_panel && !update_panel(renderer, frame, &picture->panel, error))) {
        return false;
    }
    recording job = {.renderer = renderer, .picture = picture, .frame = frame};
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        job.sights[eye] = sight_of(picture, &eyes[eye], renderer->screens[eye].width);
    }
    rw_vulkan_gather(picture, job.sights, &renderer->groups, frame->instances.mapped,
                     frame->bones.mapped);
    for (int eye = 0; eye < RW_EYE_COUNT; eye++) {
        record_eye(&job, eye, eyes[eye].image);
    }
    if (!rw_vulkan_submit(&renderer->on, &frame->commands, error)) {
        return false;
    }
    if (has_panel) {
        renderer->panel.is_filled = true;
        renderer->panel.stamp = picture->panel.stamp;
    }
    renderer->next_frame = (renderer->next_frame + 1) % RW_FRAMES_IN_FLIGHT;
    return true;
}
