#include "render/facets.h"

#include "render/placement.h"

#define CAP_COLOR ((rw_color){84, 88, 98})

static rw_color unpack_color(int32_t color) {
    return (rw_color){(uint8_t)color, (uint8_t)(color >> 8), (uint8_t)(color >> 16)};
}

static rw_ramp constant(float value) {
    return (rw_ramp){.base = value};
}

static rw_ramp plus_scaled(rw_ramp sum, rw_ramp more, float factor) {
    return (rw_ramp){{sum.rate.across + more.rate.across * factor,
                      sum.rate.down + more.rate.down * factor,
                      sum.rate.centre + more.rate.centre * factor},
                     sum.base + more.base * factor};
}

// A point's coordinate along one of an item's axes, plus `shift`, times `factor`.
static rw_ramp coordinate(const rw_canvas *canvas, const placement *placed, int axis, double shift,
                          double factor) {
    return (rw_ramp){ray_gradient(canvas, placed, axis, factor),
                     (float)((placed->camera[axis] + shift) * factor)};
}

static void map_flat(const rw_canvas *canvas, const rw_draw_item *item, const placement *placed,
                     int axis, rw_facet *facet) {
    int along_u = axis == 0 ? 1 : 0, along_v = axis == 2 ? 1 : 2;
    double factor = 1.0 / (double)item->texture_size;
    facet->u =
        coordinate(canvas, placed, along_u, rw_component(item->texture_offset, along_u), factor);
    facet->v =
        coordinate(canvas, placed, along_v, rw_component(item->texture_offset, along_v), factor);
}

// Adds a direction in the world, times a ramp, to the normal.
static void add_to_normal(rw_facet *facet, rw_vec3 direction, rw_ramp amount) {
    for (int i = 0; i < 3; i++) {
        facet->normal[i] = plus_scaled(facet->normal[i], amount, rw_component(direction, i));
    }
}

static void find_shape_normal(const rw_canvas *canvas, const rw_draw_item *item,
                              const placement *placed, int axis, bool is_flat, rw_facet *facet) {
    rw_axes own = rw_quat_axes(rw_quat_normalize(item->shape.pose.rotation));
    const rw_vec3 axes[] = {own.x, own.y, own.z};
    if (is_flat) {
        add_to_normal(facet, axes[axis], constant(placed->camera[axis] < 0.0 ? -1.0f : 1.0f));
        return;
    }
    bool is_capsule = item->shape.kind == RW_SHAPE_CAPSULE;
    for (int i = 0; i < (item->shape.kind == RW_SHAPE_CYLINDER ? 2 : 3); i++) {
        double radius = placed->half[is_capsule && i == 2 ? 0 : i];
        add_to_normal(facet, axes[i],
                      coordinate(canvas, placed, i, 0.0, placed->half[0] / (radius * radius)));
    }
    if (is_capsule) {
        facet->along = coordinate(canvas, placed, 2, 0.0, 1.0 / placed->half[0]);
        facet->axis = own.z;
        facet->shaft = (float)(placed->half[2] / placed->half[0] - 1.0);
    }
}

static void find_on_shape(const rw_canvas *canvas, const rw_draw_item *item, int axis,
                          rw_facet *facet) {
    placement placed;
    place_item(canvas, item, &placed);
    bool is_flat =
        item->shape.kind == RW_SHAPE_BOX || (item->shape.kind == RW_SHAPE_CYLINDER && axis == 2);
    if (item->is_capped && axis == 2 && placed.camera[2] > 0.0 && !canvas->list->is_untextured) {
        facet->texture = NULL;
        facet->color = rw_pack_color(CAP_COLOR);
        facet->sheen = RW_SHEEN_MATT;
    }
    if (facet->texture != NULL) {
        map_flat(canvas, item, &placed, axis, facet);
        facet->plane = is_flat ? plane_nearness(canvas, &placed, axis,
                                                copysign(placed.half[axis], placed.camera[axis]))
                               : (gradient){0};
    }
    if (canvas->needs_facets) {
        find_shape_normal(canvas, item, &placed, axis, is_flat, facet);
    }
}

static gradient dot_with_rays(const rw_canvas *canvas, rw_vec3 vector) {
    float pixel_size = (float)canvas->pixel_size;
    return (gradient){vector.x * pixel_size, vector.y * pixel_size, vector.z};
}

// A triangle as the camera sees it.
typedef struct seen_triangle {
    const uint32_t *indices;
    rw_vec3 cross;      // in the frame of its mesh
    float side;         // 1 if it is seen from the front, or else -1
    rw_ramp weights[2]; // of its second and third corners
    gradient plane;
} seen_triangle;

static seen_triangle see_triangle(const rw_canvas *canvas, const rw_mesh *mesh, int index,
                                  const camera_transform *transform) {
    rw_triangle own = rw_mesh_triangle(mesh, index);
    rw_vec3 first = rw_add(rw_along_axes(&transform->axes, own.corners[0]), transform->centre);
    rw_vec3 to_second = rw_along_axes(&transform->axes, rw_sub(own.corners[1], own.corners[0]));
    rw_vec3 to_third = rw_along_axes(&transform->axes, rw_sub(own.corners[2], own.corners[0]));
    rw_vec3 normal = rw_cross(to_second, to_third);
    rw_vec3 inverse = rw_scale(normal, 1.0f / rw_dot(normal, normal));
    rw_vec3 second = rw_cross(to_third, inverse), third = rw_cross(inverse, to_second);
    float level = rw_dot(normal, first);
    return (seen_triangle){&mesh->indices[3 * (size_t)index],
                           rw_triangle_cross(&own),
                           level > 0.0f ? -1.0f : 1.0f,
                           {{dot_with_rays(canvas, second), -rw_dot(second, first)},
                            {dot_with_rays(canvas, third), -rw_dot(third, first)}},
                           dot_with_rays(canvas, rw_scale(normal, 1.0f / level))};
}

// What has these values at the corners.
static rw_ramp between(const seen_triangle *seen, float first, float second, float third) {
    rw_ramp partial = plus_scaled(constant(first), seen->weights[0], second - first);
    return plus_scaled(partial, seen->weights[1], third - first);
}

static void find_mesh_normal(const rw_draw_item *item, const rw_mesh *mesh,
                             const seen_triangle *seen, rw_facet *facet) {
    rw_axes axes = normal_axes_of(item);
    rw_vec3 corners[3], flat = rw_scale(seen->cross, 1.0f / rw_length(seen->cross));
    for (int i = 0; i < 3; i++) {
        corners[i] = rw_along_axes(
            &axes,
            rw_scale(mesh->normals != NULL ? mesh->normals[seen->indices[i]] : flat, seen->side));
        corners[i] = rw_normalize_or(corners[i], rw_unit_axis(2));
    }
    facet->normal[0] = between(seen, corners[0].x, corners[1].x, corners[2].x);
    facet->normal[1] = between(seen, corners[0].y, corners[1].y, corners[2].y);
    facet->normal[2] = between(seen, corners[0].z, corners[1].z, corners[2].z);
}

static int nearest_axis(rw_vec3 cross, rw_vec3 stretch) {
    rw_vec3 size =
        rw_abs_each(rw_v3(cross.x / stretch.x, cross.y / stretch.y, cross.z / stretch.z));
    return rw_max(size.x, size.y) < size.z ? 2 : size.x < size.y;
}

static void find_on_triangle(rw_canvas *canvas, const rw_draw_item *item, int index,
                             rw_facet *facet) {
    const rw_mesh *mesh = rw_canvas_mesh(canvas, item);
    bool is_mapped_flat = facet->texture != NULL && mesh->uvs == NULL;
    placement placed;
    if (is_mapped_flat || !rw_is_skin(item)) {
        place_item(canvas, item, &placed);
    }
    camera_transform transform = mesh_to_camera(canvas, item, &placed);
    seen_triangle seen = see_triangle(canvas, mesh, index, &transform);
    facet->plane = seen.plane;
    if (is_mapped_flat) {
        map_flat(canvas, item, &placed, nearest_axis(seen.cross, item->shape.half), facet);
    } else if (facet->texture != NULL) {
        rw_uv a = mesh->uvs[seen.indices[0]], b = mesh->uvs[seen.indices[1]],
              c = mesh->uvs[seen.indices[2]];
        facet->u = between(&seen, a.u, b.u, c.u);
        facet->v = between(&seen, a.v, b.v, c.v);
    }
    if (canvas->needs_facets) {
        find_mesh_normal(item, mesh, &seen, facet);
        facet->part = mesh->parts != NULL ? mesh->parts[index] : facet->part;
    }
}

void rw_facet_work_out(rw_canvas *canvas, int32_t key, rw_facet *facet) {
    int number = key >> RW_AXIS_BITS;
    rw_source source =
        number > canvas->item_count ? canvas->sources[number] : (rw_source){number - 1, -1};
    const rw_draw_item *item = &canvas->list->items[source.item];
    bool is_known = item->mesh == NULL || source.triangle >= 0;
    facet->texture = is_known && rw_shows_texture(canvas, item) ? item->texture : NULL;
    facet->color = facet->texture != NULL ? rw_pack_color(item->tint)
                                          : canvas->paints[number].color & ~RW_COATED;
    if (canvas->needs_facets) {
        facet->normal[0] = facet->normal[1] = facet->normal[2] = constant(0.0f);
        facet->shaft = 0.0f;
        facet->part = item->part;
        facet->sheen = item->sheen;
        facet->color =
            rw_pack_color(rw_vary_color(unpack_color(facet->color), item, canvas->variation));
    }
    if (item->mesh == NULL) {
        find_on_shape(canvas, item, key & ((1 << RW_AXIS_BITS) - 1), facet);
    } else if (is_known) {
        find_on_triangle(canvas, item, source.triangle, facet);
    } else if (canvas->needs_facets) { // it is beyond the millions that tags can tell apart
        add_to_normal(facet, canvas->camera_axes.z, constant(-1.0f));
    }
}
