#include "assets/skin.h"

typedef struct frame {
    rw_axes axes;
    rw_vec3 origin;
} frame;

static frame blend(const frame *frames, rw_influence influence) {
    frame sum = {0};
    for (int i = 0; i < RW_INFLUENCES && influence.weights[i] > 0; i++) {
        const frame *bone = &frames[influence.bones[i]];
        float weight = (float)influence.weights[i] / RW_FULL_WEIGHT;
        sum.axes.x = rw_add_scaled(sum.axes.x, bone->axes.x, weight);
        sum.axes.y = rw_add_scaled(sum.axes.y, bone->axes.y, weight);
        sum.axes.z = rw_add_scaled(sum.axes.z, bone->axes.z, weight);
        sum.origin = rw_add_scaled(sum.origin, bone->origin, weight);
    }
    return sum;
}

rw_bounds rw_skin_pose(const rw_mesh *mesh, float scale, const rw_pose *bones, rw_vec3 *vertices,
                       rw_vec3 *normals) {
    frame frames[RW_MAX_SKIN_BONES];
    for (int i = 0; i < mesh->bone_count; i++) {
        frames[i] = (frame){rw_quat_axes(bones[i].rotation), bones[i].position};
    }
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < mesh->vertex_count; i++) {
        frame mixed = blend(frames, mesh->influences[i]);
        vertices[i] =
            rw_add(mixed.origin, rw_along_axes(&mixed.axes, rw_scale(mesh->vertices[i], scale)));
        bounds = rw_bounds_with(bounds, vertices[i]);
        if (mesh->normals != NULL) {
            rw_vec3 normal = rw_along_axes(&mixed.axes, mesh->normals[i]);
            normals[i] = rw_scale(normal, 1.0f / rw_max(rw_length(normal), 1e-12f));
        }
    }
    return bounds;
}
