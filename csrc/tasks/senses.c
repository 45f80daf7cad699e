#include "tasks/senses.h"

#include "actions/drive.h"
#include "actions/target.h"
#include "nav/terrain.h"
#include "tasks/view.h"

// The cosine of the furthest from straight ahead that a person notices things, seen from above.
#define FIELD_OF_VIEW 0.35f

// Within this many metres, a thing is noticed in any direction.
#define NEARBY 1.0f

static float *write_vector(float *out, rw_vec3 vector) {
    *out++ = vector.x;
    *out++ = vector.y;
    *out++ = vector.z;
    return out;
}

void rw_sense_body(const rw_agent *agent, const rw_replicant *replicant,
                   float out[RW_BODY_SENSES]) {
    rw_vec3 velocity = rw_unrotate(replicant->base.rotation, replicant->velocity.linear);
    out = write_vector(out, rw_v3(velocity.x, velocity.y, replicant->velocity.angular.z));
    rw_write_gaze(replicant->posture.bones[RW_BONE_HEAD].rotation, out);
    out += 2;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        rw_pose wrist = rw_wrist(replicant, side);
        out = write_vector(out, wrist.position);
        rw_write_rotation(wrist.rotation, out);
        out += 6;
        *out++ = replicant->grips[side].was_closed ? 1.0f : 0.0f;
        *out++ = replicant->grips[side].load != NULL ? 1.0f : 0.0f;
    }
    out[0] = out[1] = out[2] = 0.0f;
    for (int part = 0; part < RW_PART_COUNT && agent->tally.touched != 0; part++) {
        if ((agent->tally.touched >> part & 1) != 0) {
            out[1 + rw_part_arm(part)] = 1.0f;
        }
    }
    out[3] = agent->status == RW_ONGOING ? 1.0f : 0.0f;
    out[4] = agent->status != RW_ONGOING && agent->status != RW_SUCCESS ? 1.0f : 0.0f;
}

void rw_fan_spread(const rw_fan *fan) {
    for (int i = 0; i < fan->count; i++) {
        fan->directions[i] = rw_direction_of(2.0f * RW_PI * (float)i / (float)fan->count);
    }
}

typedef struct scan {
    const rw_fan *fan;
    rw_point origin, axis;
    rw_bounds region;
    float *ranges;
    rw_pose mesh_pose;
} scan;

// An outline counts as the rectangle round it. The loop has no branch, so that it vectorises.
static void meet(const scan *sweep, const rw_outline *outline) {
    rw_point from = rw_point_into(outline->centre, outline->axis, sweep->origin);
    rw_point turn = rw_point_turned(sweep->axis, (rw_point){outline->axis.x, -outline->axis.y});
    rw_point half = {outline->half.x + outline->radius, outline->half.y + outline->radius};
    const rw_point *restrict directions = sweep->fan->directions;
    float *restrict ranges = sweep->ranges;
    for (int i = 0, count = sweep->fan->count; i < count; i++) {
        rw_point way = rw_point_turned(directions[i], turn);
        float x = 1.0f / (way.x + 1e-20f), y = 1.0f / (way.y + 1e-20f);
        float middle_x = -from.x * x, middle_y = -from.y * y;
        float span_x = half.x * fabsf(x), span_y = half.y * fabsf(y);
        float enter = rw_max(rw_max(middle_x - span_x, middle_y - span_y), 0.0f);
        float leave = rw_min(middle_x + span_x, middle_y + span_y);
        ranges[i] = rw_min(ranges[i], enter <= leave ? enter : INFINITY);
    }
}

// By the edges of the part of it that is at the body's heights.
static void meet_triangle(void *context, const rw_triangle *local) {
    const scan *sweep = context;
    rw_vec3 corners[12], lower[6];
    for (int i = 0; i < 3; i++) {
        corners[i] = rw_transform(sweep->mesh_pose, local->corners[i]);
    }
    int count = rw_cut_polygon(corners, 3, rw_unit_axis(2), sweep->region.high.z, lower);
    count = rw_cut_polygon(lower, count, rw_v3(0, 0, -1), -sweep->region.low.z, corners);
    for (int i = 0; i < count; i++) {
        rw_outline edge = rw_outline_of_line(rw_point_of(corners[i]),
                                             rw_point_of(corners[(i + 1) % count]), 0.0f, 0.0f);
        meet(sweep, &edge);
    }
}

static void meet_shape(void *context, const rw_surface *surface) {
    scan *sweep = context;
    const rw_shape *shape = surface->shape;
    if (shape->kind != RW_SHAPE_MESH) {
        rw_outline outline = rw_outline_of(shape);
        meet(sweep, &outline);
        return;
    }
    rw_shape region = rw_box_filling(sweep->region);
    region.pose = rw_relative(shape->pose, region.pose);
    sweep->mesh_pose = shape->pose;
    rw_mesh_visit(shape->mesh->coarse, rw_shape_bounds(&region), meet_triangle, sweep);
}

void rw_sense_ranges(const rw_driver *driver, const rw_fan *fan, float *out) {
    const rw_replicant *replicant = driver->replicant;
    rw_vec3 base = replicant->base.position;
    float head = replicant->posture.bones[RW_BONE_HEAD].position.z;
    rw_bounds region = {
        rw_add(base, rw_v3(-fan->range, -fan->range, replicant->physique.step_height)),
        rw_add(base, rw_v3(fan->range, fan->range, head))};
    scan sweep = {fan, rw_point_of(base), rw_direction_of(replicant->heading), region,
                  .ranges = out};
    for (int i = 0; i < fan->count; i++) {
        out[i] = fan->range;
    }
    rw_physics_shapes_within(replicant->scene->physics, region,
                             rw_filter_for(RW_LAYERS_BODIES | RW_LAYER_BASE, replicant->id),
                             meet_shape, &sweep);
    for (int i = 0; i < fan->count; i++) {
        out[i] /= fan->range;
    }
}

bool rw_locate(const rw_driver *driver, rw_id id, rw_vec3 *position) {
    const rw_body *body = rw_scene_find(driver->replicant->scene, id);
    int place = body == NULL ? rw_crowd_find(driver->crowd, id) : -1;
    if (body != NULL) {
        *position = rw_collider_centre_of_mass(body->collider);
    } else if (place >= 0) {
        *position = driver->crowd->items[place]->base.position;
    }
    return body != NULL || place >= 0;
}

// Furniture hides little from someone who can move their head, so only the building counts.
static bool is_in_view(const rw_driver *driver, rw_id id, rw_vec3 position) {
    const rw_replicant *replicant = driver->replicant;
    rw_pose head = rw_replicant_part_pose(replicant, RW_PART_HEAD);
    position.z += rw_crowd_find(driver->crowd, id) >= 0 ? 1.0f : 0.0f;
    rw_vec3 offset = rw_horizontal(rw_sub(position, head.position));
    rw_vec3 ahead = rw_point_at(rw_direction_of(rw_quat_heading(head.rotation)), 0.0f);
    float distance = rw_length(offset);
    return (distance < NEARBY || rw_dot(offset, ahead) > FIELD_OF_VIEW * distance) &&
           rw_has_line_to(replicant, head.position, position, id);
}

void rw_look_for_things(rw_agent *agent, const rw_driver *driver) {
    for (int slot = 0; slot < agent->thing_count; slot++) {
        rw_vec3 position;
        if (!rw_locate(driver, agent->things[slot], &position)) {
            agent->known &= ~(1 << slot);
        } else if (!agent->scheme.is_short_sighted ||
                   is_in_view(driver, agent->things[slot], position)) {
            agent->known |= 1 << slot;
            agent->last_seen[slot] = position;
        }
    }
}
