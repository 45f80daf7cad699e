// The half of wheelchair.h that turns the control record into forces.
#include "replicant/wheelchair.h"

#include "physics/saving.h"
#include "replicant/stops.h"

#define UNLIMITED 1e30f

// Against a floor's friction, by the geometric mean.
#define TYRE_FRICTION 1.0f

// Outstretched limbs allow for a shove that adds this much speed within one step.
#define SHOVE_SPEED 8.0f

typedef struct rows {
    rw_row items[RW_MAX_ROWS];
    int count;
} rows;

static void add_row(rows *list, rw_row row) {
    if (list->count < RW_MAX_ROWS) {
        list->items[list->count++] = row;
    }
}

// The share of the weight on a wheel.
static float load_share(const rw_physique *physique, int wheel) {
    float front = physique->centre_of_mass.x / physique->wheels[2].x;
    return 0.5f * (wheel < 2 ? 1.0f - front : front);
}

// Weighted by load, so that half way onto a ramp gravity pulls back in proportion.
static rw_vec3 ground_normal(const rw_replicant *chair) {
    rw_vec3 sum = {0};
    for (int i = 0; i < RW_WHEEL_COUNT; i++) {
        const rw_footing *footing = &chair->chair.wheels[i].footing;
        if (footing->found) {
            sum = rw_add_scaled(sum, footing->normal, load_share(&chair->physique, i));
        }
    }
    return rw_normalize_or(sum, rw_unit_axis(2));
}

// The most force that a tyre passes to the ground.
static float grip(const rw_replicant *chair, int side, float weight) {
    const rw_wheel *wheels = chair->chair.wheels;
    // A wheel that overhangs an edge borrows its caster's floor, so that a chair is not stranded.
    const rw_footing *footing =
        wheels[side].footing.found ? &wheels[side].footing : &wheels[2 + side].footing;
    float friction = footing->found ? sqrtf(TYRE_FRICTION * footing->material.friction) : 0.0f;
    return friction * weight * load_share(&chair->physique, side);
}

// Adds to `row` what holds back a rear wheel and the caster ahead of it.
static void add_rolling_resistance(const rw_replicant *chair, int side, float weight, rw_row *row) {
    for (int i = side; i < RW_WHEEL_COUNT; i += RW_SIDE_COUNT) {
        const rw_wheel *wheel = &chair->chair.wheels[i];
        float load = weight * load_share(&chair->physique, i);
        float rolling = wheel->footing.material.rolling_resistance * load;
        float climbing = load * sqrtf(2.0f * wheel->climb / rw_wheel_radius(&chair->physique, i));
        row->least_force -= rolling + (wheel->climb_direction > 0.0f ? climbing : 0.0f);
        row->most_force += rolling + (wheel->climb_direction < 0.0f ? climbing : 0.0f);
    }
}

// Sets the speed that a wheel's motor works towards, and the torques that it may use.
static void set_motor(const rw_replicant *chair, const rw_control *control, int side, float grip,
                      rw_row *row) {
    const rw_physique *physique = &chair->physique;
    const rw_chair_def *def = &physique->def.chair;
    float top = physique->def.max_speed, most = rw_min(def->max_torque / def->wheel_radius, grip);
    if (control->base_mode == RW_BASE_TORQUE) {
        float force = rw_clamp(control->torques[side] / def->wheel_radius, -most, most);
        row->speed = copysignf(top, force);
        row->least_force = rw_min(force, 0.0f);
        row->most_force = rw_max(force, 0.0f);
        return;
    }
    float turn =
        rw_clamp(control->velocity.turn, -physique->max_turn_rate, physique->max_turn_rate);
    rw_planar wanted = {rw_clamp(control->velocity.forward, -top, top), 0.0f, turn};
    row->speed = rw_wheel_speed_for(physique, side, wanted);
    row->least_force = -most;
    row->most_force = most;
}

static float brake_force(const rw_chair_def *def, const rw_control *control) {
    bool told_to_stop = control->velocity.forward == 0.0f && control->velocity.turn == 0.0f;
    float torque = control->base_mode == RW_BASE_TORQUE ? rw_min(control->brake, def->max_brake)
                   : told_to_stop                       ? def->max_brake
                                                        : 0.0f;
    return torque / def->wheel_radius;
}

static void add_wheel_rows(const rw_replicant *chair, const rw_control *control, rw_vec3 normal,
                           rows *list) {
    const rw_chair_def *def = &chair->physique.def.chair;
    rw_vec3 forward = rw_quat_axes(chair->base.rotation).x;
    forward = rw_normalize_or(rw_reject(forward, normal), forward);
    float weight = def->mass * RW_GRAVITY * normal.z, sideways = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float tyre = grip(chair, side, weight);
        float brake = rw_min(brake_force(def, control), tyre);
        rw_vec3 point = rw_transform(chair->base, chair->physique.wheels[side]);
        rw_row resistance = {point, forward, 0.0f, -brake, brake}, motor = resistance;
        add_rolling_resistance(chair, side, weight, &resistance);
        // Holding still, the motor and the brake share one tyre.
        bool holding = control->base_mode == RW_BASE_VELOCITY;
        set_motor(chair, control, side, holding ? tyre - brake : tyre, &motor);
        add_row(list, resistance);
        add_row(list, motor);
        sideways += tyre;
    }
    add_row(list,
            (rw_row){chair->base.position, rw_cross(normal, forward), 0, -sideways, sideways});
}

// A blocked head, hand or load holds the chair back.
static void add_limb_rows(const rw_replicant *chair, rows *list) {
    float dt = chair->scene->dt;
    float speed = rw_length(chair->velocity.linear) + SHOVE_SPEED +
                  rw_swing_radius(chair) * rw_length(chair->velocity.angular);
    rw_stops stops;
    rw_stops_clear(&stops);
    rw_gather_outstretched_stops(chair, chair->base, speed * dt, &stops);
    rw_stops_level(&stops);
    while (stops.count > 0 && list->count < RW_MAX_ROWS) {
        rw_stop *nearest = &stops.items[0];
        for (int i = 1; i < stops.count; i++) {
            nearest = stops.items[i].room < nearest->room ? &stops.items[i] : nearest;
        }
        add_row(list, (rw_row){nearest->point, nearest->normal, -nearest->room / dt, 0, UNLIMITED});
        *nearest = stops.items[--stops.count];
    }
}

void rw_chair_drive(rw_replicant *chair, const rw_control *control) {
    rows list;
    list.count = 0;
    float clearance = chair->chair.clearance;
    rw_vec3 normal = ground_normal(chair);
    if (isfinite(clearance)) {
        float speed = -clearance * normal.z / chair->scene->dt;
        add_row(&list,
                (rw_row){rw_collider_centre_of_mass(chair->hull), normal, speed, 0, UNLIMITED});
    }
    if (clearance <= chair->physique.step_height) {
        add_wheel_rows(chair, control, normal, &list);
    }
    add_limb_rows(chair, &list);
    rw_collider_set_rows(chair->hull, list.items, list.count);
}

float rw_chair_work(const rw_replicant *chair) {
    // On the ground, the rows begin with the floor's, and then each wheel's resistance and motor.
    rw_rows_state solved = rw_collider_save_rows(chair->hull);
    if (!(chair->chair.clearance <= chair->physique.step_height) || solved.count < 6) {
        return 0.0f;
    }
    float work = 0.0f;
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        work += rw_max(solved.impulses[2 + 2 * side] * rw_wheel_speed(chair, side), 0.0f);
    }
    return work;
}
