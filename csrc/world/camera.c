#include "world/camera.h"

#include "base/check.h"
#include "render/draw_forms.h"
#include "replicant/look.h"

static bool mount_pose(const rw_world *world, const rw_camera *camera, rw_pose *pose,
                       rw_error *error) {
    int place = rw_crowd_find(&world->crowd, camera->parent);
    if (place >= 0) {
        const rw_replicant *replicant = world->crowd.items[place];
        int count = rw_has_wheels(replicant) ? RW_PART_COUNT : RW_PERSON_PART_COUNT;
        if (camera->part < -1 || camera->part >= count) {
            return RW_FAIL(error, RW_ERROR_INVALID, "replicant %d has no part %s", replicant->id,
                           camera->part >= 0 && camera->part < RW_PART_COUNT
                               ? rw_part_name(camera->part)
                               : "with that number");
        }
        *pose =
            camera->part < 0 ? replicant->base : rw_replicant_part_pose(replicant, camera->part);
        return true;
    }
    const rw_body *body = camera->parent != 0 ? rw_world_body(world, camera->parent, error) : NULL;
    if (camera->parent != 0 && body == NULL) {
        return false;
    }
    *pose = body != NULL ? rw_collider_pose(body->collider) : rw_pose_at((rw_vec3){0});
    return camera->part == -1 ||
           RW_FAIL(error, RW_ERROR_INVALID, "part needs a replicant as the camera's parent");
}

bool rw_camera_view(const rw_world *world, const rw_camera *camera, rw_view *view,
                    rw_error *error) {
    rw_pose mount;
    if (!rw_check_pose(camera->view.pose, error) ||
        !rw_check_range(camera->cutaway, -RW_MAX_COORDINATE, INFINITY, "cutaway", "m", error) ||
        !rw_style_check(&camera->style, error) || !mount_pose(world, camera, &mount, error)) {
        return false;
    }
    *view = camera->view;
    view->pose = rw_pose_normalize(rw_compose(mount, rw_pose_normalize(camera->view.pose)));
    return rw_view_check(view, error);
}

// The sides of the view, for passing over whole bodies before their pieces are placed.
typedef struct frustum {
    rw_pose pose;
    float across, down; // tangents of half the fields of view
    float across_secant, down_secant;
} frustum;

static frustum frustum_of(const rw_view *view) {
    float down = rw_tan(0.5f * view->fov), across = down * (float)view->width / (float)view->height;
    return (frustum){view->pose, across, down, rw_hypot(1.0f, across), rw_hypot(1.0f, down)};
}

static bool may_see(const frustum *sight, rw_vec3 centre, float radius) {
    rw_vec3 point = rw_untransform(sight->pose, centre);
    return fabsf(point.x) <= point.z * sight->across + radius * sight->across_secant &&
           fabsf(point.y) <= point.z * sight->down + radius * sight->down_secant;
}

// Lowers the top of an upright box or cylinder. Returns false if nothing is left.
static bool cut_off_above(rw_draw_item *item, float height) {
    rw_shape *shape = &item->shape;
    rw_bounds bounds = rw_shape_bounds(shape);
    bool upright = rw_quat_axes(shape->pose.rotation).z.z > 0.9999f &&
                   (shape->kind == RW_SHAPE_BOX || shape->kind == RW_SHAPE_CYLINDER);
    if (upright && bounds.high.z > height) {
        shape->half.z = 0.5f * (height - bounds.low.z);
        shape->pose.position.z = bounds.low.z + shape->half.z;
        item->is_capped = true;
    }
    return bounds.low.z < height - 1e-4f;
}

static rw_sheen sheen_of(const rw_piece *piece) {
    if ((piece->flags & RW_PIECE_SEEN_FROM_ABOVE) == 0) {
        return RW_SHEEN_CEILING;
    }
    switch (piece->finish) {
    case RW_FINISH_PLANKS:
    case RW_FINISH_TILE:
    case RW_FINISH_STONE:
        return RW_SHEEN_POLISHED;
    case RW_FINISH_CARPET:
    case RW_FINISH_FABRIC:
        return RW_SHEEN_MATT;
    default:
        return RW_SHEEN_SATIN;
    }
}

static uint8_t scaled_channel(uint8_t channel, int times, int over) {
    int scaled = (channel * times + over / 2) / (over > 0 ? over : 1);
    return (uint8_t)(scaled < UINT8_MAX ? scaled : UINT8_MAX);
}

static rw_color scaled_color(rw_color color, rw_color times, rw_color over) {
    return (rw_color){scaled_channel(color.red, times.red, over.red),
                      scaled_channel(color.green, times.green, over.green),
                      scaled_channel(color.blue, times.blue, over.blue)};
}

// With or without its texture, a piece has the same colour from afar.
static void lay_texture(const rw_assets *assets, const rw_body *body, int index, bool only_color,
                        rw_draw_item *item) {
    const rw_color white = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
    const rw_piece *piece = &body->pieces[index];
    uint64_t digest = rw_digest_in(piece->texture);
    if (digest != 0 && !body->paint.applied) {
        item->texture = rw_asset_texture(rw_library_find(&body->assets, digest));
        item->texture_size = 1.0f;
        item->tint = item->color;
        item->color = scaled_color(item->color, item->texture->mean, white);
    } else if (piece->finish != RW_FINISH_PLAIN && !only_color) {
        item->texture = rw_assets_finish(assets, (rw_finish)piece->finish);
        item->texture_size = rw_finish_size((rw_finish)piece->finish);
        item->tint = scaled_color(item->color, white, item->texture->mean);
    } else {
        return;
    }
    item->texture_size = piece->texture_size > 0.0f ? piece->texture_size : item->texture_size;
    // A pattern runs on from piece to piece of a body, and from body to body of the building.
    bool is_fixed = body->motion == RW_MOTION_STATIC;
    rw_pose pose = is_fixed ? item->shape.pose : body->shapes[index].pose;
    item->texture_offset = rw_unrotate(pose.rotation, pose.position);
}

void rw_draw_body(const rw_assets *assets, const rw_body *body, rw_pose pose, float eye_height,
                  float cutaway, rw_draw_list *list) {
    bool cut = body->holder == 0 && isfinite(cutaway);
    for (int i = 0; i < body->piece_count; i++) {
        const rw_piece *piece = &body->pieces[i];
        // It is made where it will lie, since copying one costs as much as placing it.
        rw_draw_item *item = &list->items[list->count];
        rw_draw_item_start(item, rw_shape_placed(pose, body->shapes[i]), body->id,
                           rw_piece_color(body, piece));
        unsigned side = eye_height > item->shape.pose.position.z ? RW_PIECE_SEEN_FROM_ABOVE
                                                                 : RW_PIECE_SEEN_FROM_BELOW;
        if ((piece->flags & side) == 0 || item->shape.kind == RW_SHAPE_HULL ||
            (piece->form == RW_FORM_TRIM && list->detail == RW_DETAIL_LOW) ||
            (cut && !cut_off_above(item, cutaway))) {
            continue;
        }
        if (item->shape.kind == RW_SHAPE_MESH) {
            item->mesh = item->shape.mesh;
            item->shape.half = rw_v3(1.0f, 1.0f, 1.0f);
            item->is_painted = body->paint.applied != 0;
            item->is_cut = cut;
        } else if (list->detail == RW_DETAIL_HIGH && !item->is_capped) {
            rw_give_form(assets, (rw_form)piece->form, item);
        }
        item->sheen = sheen_of(piece);
        lay_texture(assets, body, i, list->is_untextured, item);
        list->count++;
    }
}

bool rw_world_draw(const rw_world *world, const rw_camera *camera, const rw_view *view,
                   rw_draw_list *list, rw_error *error) {
    frustum sight = frustum_of(view);
    rw_draw_list_clear(list);
    list->cutaway = camera->cutaway;
    for (int i = 0; i < world->crowd.count; i++) {
        const rw_replicant *replicant = world->crowd.items[i];
        bool headless = replicant->id == camera->parent && camera->part == RW_PART_HEAD;
        if ((list->has_shadows || may_see(&sight, replicant->base.position, RW_LOOK_RADIUS)) &&
            !rw_replicant_draw(replicant, world->assets, headless, list, error)) {
            return false;
        }
    }
    for (int i = 0; i < world->scene.body_count; i++) {
        const rw_body *body = world->scene.bodies[i];
        rw_pose pose = rw_collider_pose(body->collider);
        if (list->has_shadows || may_see(&sight, pose.position, body->radius)) {
            if (!rw_draw_list_reserve(list, body->piece_count, error)) {
                return false;
            }
            rw_draw_body(world->assets, body, pose, view->pose.position.z, camera->cutaway, list);
        }
    }
    return true;
}
