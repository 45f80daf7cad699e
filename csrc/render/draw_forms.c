#include "render/draw_forms.h"

static void turn(rw_shape *shape, int axis, float angle) {
    shape->pose.rotation =
        rw_quat_multiply(shape->pose.rotation, rw_quat_about(rw_unit_axis(axis), angle));
}

// Turns its frame, and not the box, until it is thinnest along Z.
static void lay_flat(rw_shape *box) {
    rw_vec3 half = box->half;
    if (half.x < rw_min(half.y, half.z)) {
        turn(box, 1, 0.5f * RW_PI);
        box->half = rw_v3(half.z, half.y, half.x);
    } else if (half.y < half.z) {
        turn(box, 0, 0.5f * RW_PI);
        box->half = rw_v3(half.x, half.z, half.y);
    }
}

void rw_give_form(const rw_assets *assets, rw_form form, rw_draw_item *item) {
    static const rw_builtin_mesh meshes[RW_FORM_COUNT] = {
        [RW_FORM_ROUNDED] = RW_MESH_ROUNDED_BOX, [RW_FORM_SOFT] = RW_MESH_CUSHION,
        [RW_FORM_TAPERED] = RW_MESH_TAPER,       [RW_FORM_FLARED] = RW_MESH_TAPER,
        [RW_FORM_PLEATED] = RW_MESH_PLEATS,      [RW_FORM_LEAFY] = RW_MESH_LEAVES};
    if (form == RW_FORM_PLAIN || form == RW_FORM_TRIM) {
        return;
    }
    item->mesh = rw_assets_builtin(assets, meshes[form]);
    item->shape.kind = RW_SHAPE_BOX;
    if (form == RW_FORM_ROUNDED || form == RW_FORM_SOFT) {
        lay_flat(&item->shape);
    } else if (form == RW_FORM_FLARED) {
        turn(&item->shape, 0, RW_PI);
    }
}
