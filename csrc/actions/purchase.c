#include "actions/purchase.h"

#include "actions/clearance.h"
#include "replicant/stance.h"
#include "scene/joints.h"

// From a surface to the palm of a hand whose fingers are at it, at the reference height.
#define STAND_OFF 0.08f

// Hands work on a tall leaf at this height, and no nearer than this to its top or bottom.
#define WORKING_HEIGHT 1.0f
#define EDGE 0.05f

// A palm works no nearer to the shoulder than this, seen from above.
#define FOLDED 0.2f

// From straight ahead, outwards. Negative is across the body.
#define LEAST_BEARING (-1.0f)
#define BEARING_STEP 0.25f
#define HEIGHT_STEP 0.05f

static float extent_along(const rw_shape *box, rw_vec3 direction) {
    return rw_dot(box->half, rw_abs_each(direction));
}

// In front of the face that looks along `sign` times its motion, `share` of the way out from a
// hinge.
static rw_vec3 before_face(const rw_replicant *replicant, const rw_body *body, float sign,
                           float share) {
    const rw_joint_def *def = &rw_joint_of(body)->def;
    rw_shape box = rw_solid_box(body);
    rw_pose pose = rw_collider_pose(body->collider);
    rw_vec3 point = box.pose.position, outward = def->axis;
    if (def->kind == RW_JOINT_REVOLUTE) {
        rw_vec3 lever = rw_reject(rw_sub(point, def->anchor), def->axis);
        rw_vec3 along = rw_normalize_or(lever, rw_perpendicular(def->axis));
        // The box's own axis, since a hinge is seldom in the middle of a leaf's thickness.
        int axis = 0;
        for (int i = 1; i < 3; i++) {
            axis = fabsf(rw_component(along, i)) > fabsf(rw_component(along, axis)) ? i : axis;
        }
        along = rw_scale(rw_unit_axis(axis), copysignf(1.0f, rw_component(along, axis)));
        point = rw_add_scaled(point, along, (2.0f * share - 1.0f) * extent_along(&box, along));
        outward = rw_normalize_or(rw_cross(def->axis, along), along);
    }
    rw_vec3 up = rw_unrotate(pose.rotation, rw_unit_axis(2));
    float scale = replicant->physique.scale, most = rw_max(extent_along(&box, up) - EDGE, 0.0f);
    float rise = replicant->base.position.z + WORKING_HEIGHT * scale - rw_transform(pose, point).z;
    point = rw_add_scaled(point, rw_reject(up, outward), rw_clamp(rise, -most, most));
    return rw_add_scaled(
        point, outward,
        sign * (extent_along(&box, outward) + STAND_OFF * replicant->physique.sizes.hand));
}

// A handle may be given on the surface, or in it.
static rw_vec3 before_handle(const rw_replicant *replicant, const rw_body *body, rw_vec3 handle) {
    rw_pose pose = rw_collider_pose(body->collider);
    rw_shape palm = rw_sphere(rw_transform(pose, handle), 0.0f);
    float room = STAND_OFF * replicant->physique.sizes.hand;
    rw_gap gap;
    return rw_collider_gap(body->collider, &palm, room, &gap)
               ? rw_add_scaled(handle, rw_unrotate(pose.rotation, gap.normal), room - gap.distance)
               : handle;
}

int rw_find_purchases(const rw_replicant *replicant, const rw_body *body, float sign,
                      rw_vec3 points[RW_MAX_PURCHASES]) {
    const rw_joint_def *def = &rw_joint_of(body)->def;
    int count = 0;
    for (int i = 0; i < def->handle_count; i++) {
        points[count++] = before_handle(replicant, body, def->handles[i]);
    }
    if (count == 0) {
        points[count++] = before_face(replicant, body, 1.0f, 0.9f);
        points[count++] = before_face(replicant, body, -1.0f, 0.9f);
    }
    // A rider's feet keep the chair from following a door's handle as that goes away.
    if (def->kind == RW_JOINT_REVOLUTE && rw_leverage_of(body) > 0.5f) {
        points[count++] = before_face(replicant, body, -sign, 0.6f);
        points[count++] = before_face(replicant, body, -sign, 0.35f);
    }
    return count;
}

static float furthest_reach(const rw_replicant *replicant, int side, int height, int bearing) {
    rw_vec3 over = rw_upright_shoulder(replicant, side);
    over.z = (float)height * HEIGHT_STEP;
    float angle = rw_side_sign(side) * (LEAST_BEARING + (float)bearing * BEARING_STEP);
    rw_vec3 way = rw_v3(rw_cos(angle), rw_sin(angle), 0.0f);
    float near = FOLDED * replicant->physique.sizes.arm, far = 1.3f * replicant->physique.sizes.arm;
    if (rw_shortfall(replicant, side, rw_add_scaled(over, way, 1.5f * near)) > 0.002f) {
        return -1.0f;
    }
    for (int i = 0; i < 7; i++) {
        float middle = 0.5f * (near + far);
        *(rw_shortfall(replicant, side, rw_add_scaled(over, way, middle)) > 0.002f ? &far : &near) =
            middle;
    }
    return near;
}

static float entry_of(rw_reach_table *table, int side, int height, int bearing) {
    float *entry = &table->distances[side][height][bearing];
    *entry = *entry != 0.0f ? *entry : furthest_reach(table->replicant, side, height, bearing);
    return *entry;
}

float rw_reach_to_spare(rw_reach_table *table, int side, rw_vec3 point) {
    const rw_replicant *replicant = table->replicant;
    rw_vec3 way = rw_horizontal(rw_sub(point, rw_upright_shoulder(replicant, side)));
    float distance = rw_length(way), scale = replicant->physique.sizes.arm;
    float height = point.z / HEIGHT_STEP + 0.5f;
    if (distance > 1.3f * scale || distance < FOLDED * scale ||
        !(height >= 0.0f && height < RW_REACH_HEIGHTS)) {
        return -1.0f;
    }
    float bearing = (rw_atan2(rw_side_sign(side) * way.y, way.x) - LEAST_BEARING) / BEARING_STEP;
    if (bearing < 0.0f || bearing >= RW_REACH_BEARINGS - 1) {
        return -1.0f;
    }
    float first = entry_of(table, side, (int)height, (int)bearing);
    float second = entry_of(table, side, (int)height, (int)bearing + 1);
    // The table is of wrists, and the palm is a little beyond.
    return first + (second - first) * (bearing - (float)(int)bearing) + 0.05f * scale - distance;
}
