#include "scene/body.h"

#include <stdlib.h>

#include "base/check.h"
#include "base/digest.h"
#include "base/memory.h"

#define LEAST_SIZE 1e-4f

bool rw_check_shape(const rw_shape *shape, rw_error *error) {
    rw_vec3 half = shape->half;
    if (shape->kind < 0 || !rw_is_primitive(shape->kind)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no kind of shape %d", shape->kind);
    }
    if (!rw_check_pose(shape->pose, error)) {
        return false;
    }
    if (shape->kind == RW_SHAPE_BOX) {
        for (int axis = 0; axis < 3; axis++) {
            if (!rw_check_range(2.0f * rw_component(half, axis), LEAST_SIZE, RW_MAX_COORDINATE,
                                "each side of size", "m", error)) {
                return false;
            }
        }
        return true;
    }
    if (!rw_check_range(half.x, LEAST_SIZE, RW_MAX_COORDINATE, "radius", "m", error)) {
        return false;
    }
    if (half.y != half.x || (shape->kind == RW_SHAPE_SPHERE && half.z != half.x)) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a round shape must have one radius");
    }
    if (shape->kind == RW_SHAPE_CAPSULE && half.z < half.x) {
        return RW_FAIL(error, RW_ERROR_INVALID,
                       "a capsule's height includes its caps, so it must be at least twice the "
                       "radius, %g m, not %g",
                       2.0f * half.x, 2.0f * half.z);
    }
    return shape->kind == RW_SHAPE_SPHERE ||
           rw_check_range(2.0f * half.z, LEAST_SIZE, RW_MAX_COORDINATE, "height", "m", error);
}

static bool check_inertial(const rw_inertial *inertial, rw_error *error) {
    bool is_sound = inertial->is_given == 0 || rw_check_pose(inertial->frame, error);
    for (int axis = 0; axis < 3 && inertial->is_given != 0 && is_sound; axis++) {
        is_sound = rw_check_range(rw_component(inertial->moments, axis), 1e-15f, 1e12f,
                                  "each moment of inertia", "kg m^2", error);
    }
    return is_sound;
}

static bool check_def(const rw_body_def *def, rw_error *error) {
    if (def->motion < 0 || def->motion >= RW_MOTION_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no motion %d", def->motion);
    }
    // Only a dynamic body uses its mass, and other engines mark a fixed one with zero.
    float least_mass = def->motion == RW_MOTION_DYNAMIC ? 1e-5f : 0.0f;
    return rw_check_pose(def->pose, error) && check_inertial(&def->inertial, error) &&
           rw_check_range(def->mass, least_mass, 1e6f, "mass", "kg", error) &&
           rw_check_range(def->material.friction, 0.0f, 10.0f, "friction", "", error) &&
           rw_check_range(def->material.bounce, 0.0f, 1.0f, "bounce", "", error) &&
           rw_check_range(def->material.rolling_resistance, 0.0f, 1.0f, "rolling_resistance", "",
                          error);
}

// Normalising twice can change the last bit, and a copy of a body must have the very same shapes.
static rw_pose normalize_once(rw_pose pose) {
    bool is_unit = fabsf(rw_quat_dot(pose.rotation, pose.rotation) - 1.0f) < 1e-6f;
    return is_unit ? pose : rw_pose_normalize(pose);
}

static bool find_shape(rw_body *body, const rw_piece *piece, const rw_library *library,
                       rw_shape *shape, rw_error *error) {
    uint64_t digest = rw_digest_in(piece->asset);
    if (digest == 0) {
        *shape = rw_primitive(piece->shape.kind, piece->shape.half, piece->shape.pose);
        return rw_check_shape(shape, error);
    }
    rw_asset *asset = rw_library_find(library, digest);
    if (asset == NULL || rw_asset_kind_of(asset) > RW_ASSET_HULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a body's mesh is missing");
    }
    *shape = rw_asset_shape(asset);
    shape->pose = piece->shape.pose;
    return rw_check_pose(shape->pose, error) && rw_library_add(&body->assets, asset, error);
}

static bool check_look(const rw_piece *piece, rw_error *error) {
    if (piece->form < 0 || piece->form >= RW_FORM_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no form %d", piece->form);
    }
    if (piece->finish < 0 || piece->finish >= RW_FINISH_COUNT) {
        return RW_FAIL(error, RW_ERROR_INVALID, "there is no finish %d", piece->finish);
    }
    return piece->texture_size == 0.0f ||
           rw_check_range(piece->texture_size, 1e-3f, 1e3f, "texture_size", "m", error);
}

static bool find_texture(rw_body *body, const rw_piece *piece, const rw_library *library,
                         rw_error *error) {
    uint64_t digest = rw_digest_in(piece->texture);
    if (digest == 0) {
        return true;
    }
    rw_asset *asset = rw_library_find(library, digest);
    if (asset == NULL || rw_asset_texture(asset) == NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a body's texture is missing");
    }
    return rw_library_add(&body->assets, asset, error);
}

static bool find_shapes(rw_body *body, const rw_library *library, rw_error *error) {
    bool is_dynamic = body->motion == RW_MOTION_DYNAMIC, needs_solid = is_dynamic;
    for (int i = 0; i < body->piece_count; i++) {
        rw_shape *shape = &body->shapes[i];
        bool is_solid = (body->pieces[i].flags & RW_PIECE_SOLID) != 0;
        if (!find_shape(body, &body->pieces[i], library, shape, error) ||
            !check_look(&body->pieces[i], error) ||
            !find_texture(body, &body->pieces[i], library, error)) {
            return false;
        }
        if (is_dynamic && is_solid && shape->kind == RW_SHAPE_MESH) {
            return RW_FAIL(
                error, RW_ERROR_INVALID,
                "a dynamic body cannot collide as triangles; use collision='hull' or 'decompose'");
        }
        shape->pose = normalize_once(shape->pose);
        body->pieces[i].shape = rw_shape_plain(*shape);
        needs_solid = needs_solid && !is_solid;
    }
    return !needs_solid ||
           RW_FAIL(error, RW_ERROR_INVALID, "a dynamic body needs at least one solid shape");
}

static uint64_t fingerprint_of(const rw_body *body) {
    uint64_t digest = rw_digest(body->motion, &body->material, sizeof body->material);
    digest = rw_digest(digest, &body->mass, sizeof body->mass);
    for (int i = 0; i < body->piece_count; i++) {
        const rw_piece *piece = &body->pieces[i];
        digest = rw_digest(digest + piece->flags, &piece->shape, sizeof piece->shape);
        digest += rw_digest_in(piece->asset);
    }
    if (body->inertial.is_given != 0) {
        digest = rw_digest(digest, &body->inertial, sizeof body->inertial);
    }
    return rw_digest_text(rw_digest_text(digest, body->name), body->category);
}

static bool add_collider(rw_body *body, rw_physics *physics, const rw_body_def *def,
                         rw_error *error) {
    static const rw_layer layers[] = {RW_LAYER_STATIC, RW_LAYER_KINEMATIC, RW_LAYER_DYNAMIC};
    rw_shape *solids = malloc((size_t)body->piece_count * sizeof *solids);
    if (solids == NULL) {
        return rw_fail_memory(error);
    }
    rw_collider_def collider = {.id = body->id,
                                .layer = layers[def->motion],
                                .pose = rw_pose_normalize(def->pose),
                                .shapes = solids,
                                .material = def->material,
                                .mass = def->mass,
                                .asleep = def->asleep != 0,
                                .inertial = body->inertial};
    for (int i = 0; i < body->piece_count; i++) {
        const rw_shape *shape = &body->shapes[i];
        body->radius =
            rw_max(body->radius, rw_length(shape->pose.position) + rw_length(shape->half));
        if ((body->pieces[i].flags & RW_PIECE_SOLID) != 0) {
            solids[collider.shape_count++] = *shape;
        }
    }
    body->collider = rw_collider_create(physics, &collider, error);
    free(solids);
    return body->collider != NULL;
}

rw_body *rw_body_create(rw_physics *physics, rw_id id, const rw_body_def *def,
                        const rw_piece *pieces, int piece_count, const rw_library *library,
                        const char *name, const char *category, rw_error *error) {
    if (!check_def(def, error)) {
        return NULL;
    }
    if (piece_count < 1 || piece_count > RW_MAX_PIECES) {
        rw_error_set(error, RW_ERROR_INVALID, "a body needs from 1 to %d shapes, not %d",
                     RW_MAX_PIECES, piece_count);
        return NULL;
    }
    rw_body blank = {.id = id,
                     .motion = (rw_motion)def->motion,
                     .mass = def->mass,
                     .material = def->material,
                     .piece_count = piece_count};
    if (def->inertial.is_given != 0) {
        blank.inertial =
            (rw_inertial){1, normalize_once(def->inertial.frame), def->inertial.moments};
    }
    rw_body *body = rw_duplicate(&blank, sizeof blank, error);
    if (body == NULL) {
        return NULL;
    }
    body->name = rw_duplicate_text(name, error);
    body->category = rw_duplicate_text(category, error);
    body->pieces = rw_duplicate(pieces, (size_t)piece_count * sizeof *pieces, error);
    body->shapes = malloc((size_t)piece_count * sizeof *body->shapes);
    if (body->name == NULL || body->category == NULL || body->pieces == NULL ||
        !(body->shapes != NULL || rw_fail_memory(error)) || !find_shapes(body, library, error) ||
        !add_collider(body, physics, def, error)) {
        rw_body_free(body);
        return NULL;
    }
    body->fingerprint = fingerprint_of(body);
    return body;
}

void rw_body_free(rw_body *body) {
    free(body->name);
    free(body->category);
    free(body->pieces);
    free(body->shapes);
    rw_library_free(&body->assets);
    free(body);
}

rw_bounds rw_body_bounds(const rw_body *body, rw_pose pose) {
    rw_bounds bounds = rw_bounds_empty();
    for (int i = 0; i < body->piece_count; i++) {
        rw_shape shape = rw_shape_placed(pose, body->shapes[i]);
        bounds = rw_bounds_union(bounds, rw_shape_bounds(&shape));
    }
    return bounds;
}
