// The half of wheelchair.h that rests the chair on the ground.
#include "replicant/ground.h"
#include "replicant/wheelchair.h"

// How far below a wheel the ground still sets the chair's tilt.
#define DROOP 0.25f

// How fast the chair pitches over an edge, in radians a second.
#define TILT_RATE 2.5f

// The chair clings to ground that falls away by less than this in a step, as over a crest.
#define CLING 0.004f

static void find_footings(const rw_replicant *chair, rw_pose base, float depth,
                          rw_footing footings[RW_WHEEL_COUNT]) {
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        footings[i] = rw_find_footing(chair, rw_transform(base, chair->physique.wheels[i]), depth);
    }
}

// How far the ground is above each wheel; minus infinity where there is none.
static void measure_rises(const rw_physique *physique, rw_pose base,
                          const rw_footing footings[RW_WHEEL_COUNT], float rises[RW_WHEEL_COUNT]) {
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        float height = rw_transform(base, physique->wheels[i]).z;
        rises[i] = footings[i].found ? footings[i].point.z - height : -INFINITY;
    }
}

// The up axis that sets both rear wheels and the higher caster on the ground. An end that hangs
// over a drop stays as it is, as when a rider takes a curb on the rear wheels.
static rw_vec3 fitted_up(const rw_physique *physique, rw_axes axes,
                         const float rises[RW_WHEEL_COUNT], float most_change) {
    const rw_vec3 *wheels = physique->wheels;
    bool both_rear = isfinite(rises[0]) && isfinite(rises[1]);
    float roll = both_rear ? (rises[0] - rises[1]) / (wheels[0].y - wheels[1].y) : 0.0f;
    float rear = both_rear ? 0.5f * (rises[0] + rises[1]) : rw_max(rises[0], rises[1]);
    float front = rw_max(rises[2] - roll * wheels[2].y, rises[3] - roll * wheels[3].y);
    float pitch = isfinite(front) && isfinite(rear) ? (front - rear) / wheels[2].x : 0.0f;
    rw_vec3 change = rw_add_scaled(rw_scale(axes.x, -pitch), axes.y, -roll);
    rw_vec3 up = rw_add(axes.z, rw_limit_length(change, most_change));
    rw_vec3 lean =
        rw_limit_length(rw_scale(rw_horizontal(up), 1.0f / up.z), rw_tan(physique->slope));
    return rw_normalize_or(rw_v3(lean.x, lean.y, 1.0f), axes.z);
}

// Tilts `base`, keeping its heading, and returns how far it must rise to stand on the ground.
static float tilt_onto(const rw_physique *physique, const rw_footing footings[RW_WHEEL_COUNT],
                       float most_change, rw_pose *base) {
    float rises[RW_WHEEL_COUNT];
    measure_rises(physique, *base, footings, rises);
    rw_axes axes = rw_quat_axes(base->rotation);
    rw_vec3 up = fitted_up(physique, axes, rises, most_change);
    rw_vec3 forward = rw_horizontal(axes.x);
    forward.z = -rw_dot(forward, up) / up.z;
    forward = rw_normalize_or(forward, axes.x);
    base->rotation = rw_quat_from_axes((rw_axes){forward, rw_cross(up, forward), up});
    measure_rises(physique, *base, footings, rises);
    return rw_max(rw_max(rises[0], rises[1]), rw_max(rises[2], rises[3]));
}

rw_pose rw_chair_settle(const rw_replicant *chair, rw_pose base) {
    const rw_physique *physique = &chair->physique;
    rw_footing footings[RW_WHEEL_COUNT];
    find_footings(chair, base, DROOP, footings);
    // On a slope, a level chair's uphill wheels are buried and see nothing. Start from the slope
    // under its middle.
    rw_footing middle = rw_find_footing(chair, base.position, physique->step_height);
    rw_vec3 up = rw_quat_axes(base.rotation).z;
    if (middle.found && middle.normal.z < 0.9999f && up.z > 0.9999f &&
        rw_is_gentle(chair, middle.normal)) {
        rw_pose tilted = base;
        tilted.rotation = rw_quat_multiply(rw_quat_between(up, middle.normal), base.rotation);
        tilted.position.z = middle.point.z;
        find_footings(chair, tilted, DROOP, footings);
    }
    rw_pose rested = base;
    float rise = tilt_onto(physique, footings, 1.0f, &rested);
    if (rise < -0.5f * DROOP) {
        return base;
    }
    rested.position.z += rise;
    return rested;
}

void rw_chair_reset(rw_replicant *chair) {
    rw_footing footings[RW_WHEEL_COUNT];
    find_footings(chair, chair->base, DROOP, footings);
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        rw_wheel *wheel = &chair->chair.wheels[i];
        *wheel = (rw_wheel){.footing = footings[i], .spin = wheel->spin, .swivel = wheel->swivel};
    }
    rw_pose base = chair->base;
    chair->chair.clearance = rw_max(-tilt_onto(&chair->physique, footings, 0.0f, &base), 0.0f);
}

// Gives the hull a velocity at its centre of mass, turning about the up axis that it has now.
static void set_motion(rw_replicant *chair, rw_twist motion) {
    rw_vec3 up = rw_quat_axes(chair->base.rotation).z;
    motion.angular = rw_scale(up, rw_dot(motion.angular, up));
    rw_collider_set_velocity(chair->hull, motion);
    rw_vec3 to_centre = rw_rotate(chair->base.rotation, chair->physique.centre_of_mass);
    chair->velocity = (rw_twist){rw_twist_at(motion, rw_negate(to_centre)), motion.angular};
}

void rw_chair_displaced(rw_replicant *chair, float turn) {
    rw_twist motion = rw_collider_velocity(chair->hull);
    motion.linear = rw_rotate(rw_quat_from_heading(turn), motion.linear);
    set_motion(chair, motion);
    rw_chair_reset(chair);
}

// A ray meets a threshold all at once, but a wheel rolls up it along an arc, which takes work.
// The wheel's `climb` is the part of that arc still to come.
static void roll(rw_wheel *wheel, rw_footing footing, float radius, float travel) {
    rw_footing last = wheel->footing;
    wheel->footing = footing;

    if (!footing.found || !last.found) {
        wheel->climb = 0.0f;
        return;
    }
    if (wheel->climb > 0.0f) {
        float remaining = rw_max(sqrtf(2.0f * radius * wheel->climb) - fabsf(travel), 0.0f);
        wheel->climb = remaining * remaining / (2.0f * radius);
    }
    float jump = rw_dot(rw_sub(footing.point, last.point), last.normal);
    if (fabsf(jump) > 0.002f && travel != 0.0f) {
        wheel->climb = rw_clamp(wheel->climb + jump, 0.0f, 0.5f * radius);
        wheel->climb_direction = jump > 0.0f ? copysignf(1.0f, travel) : wheel->climb_direction;
    }
}

// A caster trails behind its pivot, so it swings round to the way that it is pulled. `moved` is in
// the chair's frame.
static void turn_wheel(rw_wheel *wheel, rw_vec3 moved, float radius, bool is_caster) {
    if (is_caster && rw_dot(moved, moved) > 1e-10f) {
        float error = rw_wrap_angle(rw_atan2(moved.y, moved.x) - wheel->swivel);
        float turn =
            rw_min(rw_length(moved) / RW_CASTER_TRAIL, 1.0f) * rw_clamp(error, -1.0f, 1.0f);
        wheel->swivel = rw_wrap_angle(wheel->swivel + turn);
        moved.x = rw_length(moved) * rw_cos(error);
    }
    wheel->spin = rw_wrap_angle(wheel->spin + moved.x / radius);
}

void rw_chair_follow_ground(rw_replicant *chair) {
    const rw_physique *physique = &chair->physique;
    float dt = chair->scene->dt;
    rw_pose base = rw_collider_pose(chair->hull);
    rw_twist motion = rw_collider_velocity(chair->hull);
    rw_vec3 forward = rw_quat_axes(base.rotation).x;
    rw_footing footings[RW_WHEEL_COUNT];
    // Deep enough to see the ground before the next step's fall reaches it.
    find_footings(chair, base, DROOP + rw_max(-2.0f * motion.linear.z * dt, 0.0f), footings);
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        rw_vec3 moved = rw_sub(rw_transform(base, physique->wheels[i]),
                               rw_transform(chair->base, physique->wheels[i]));
        float travel = copysignf(rw_length(rw_horizontal(moved)), rw_dot(moved, forward));
        rw_wheel *wheel = &chair->chair.wheels[i];
        float radius = rw_wheel_radius(physique, i);
        bool rolls = fabsf(travel) > 1e-5f;
        roll(wheel, footings[i], radius, rolls ? travel : 0.0f);
        if (rolls) {
            turn_wheel(wheel, rw_unrotate(base.rotation, moved), radius, i >= 2);
        }
        footings[i].point.z -= wheel->climb;
    }
    float rise = tilt_onto(physique, footings, TILT_RATE * dt, &base);
    bool grounded = rise > (chair->chair.clearance == 0.0f ? -CLING : -1e-5f);
    base.position.z += grounded ? rise : 0.0f;
    chair->chair.clearance = grounded ? 0.0f : -rise;
    chair->base = base;
    chair->heading = rw_quat_heading(base.rotation);
    set_motion(chair, motion);
}
