#include "replicant/physique.h"

#include "base/check.h"
#include "replicant/avatar.h"
#include "replicant/proportions.h"

// Its rw_side_bone, or -1.
static int side_bone_of(int part) {
    bool sided = part >= RW_PART_FIRST_SIDED && part < RW_PERSON_PART_COUNT;
    return sided ? (part - RW_PART_FIRST_SIDED) % RW_SIDE_PART_COUNT : -1;
}

int rw_part_arm(int part) {
    int bone = side_bone_of(part);
    return bone >= RW_UPPER_ARM && bone <= RW_HAND
               ? (part - RW_PART_FIRST_SIDED) / RW_SIDE_PART_COUNT
               : -1;
}

bool rw_part_is_below_knee(int part) {
    return side_bone_of(part) >= RW_LOWER_LEG;
}

const char *rw_part_name(int part) {
    static const char *const trunk[RW_PART_FIRST_SIDED] = {"head", "chest", "abdomen", "hips"};
    static const char *const chair[RW_PART_COUNT - RW_PERSON_PART_COUNT] = {
        "frame", "footrest", "left_wheel", "right_wheel"};
    if (part >= RW_PERSON_PART_COUNT) {
        return chair[part - RW_PERSON_PART_COUNT];
    }
    return part < RW_PART_FIRST_SIDED ? trunk[part] : rw_bone_name(rw_part_bone(part));
}

static void add_shape(rw_physique *physique, int part, rw_shape shape) {
    physique->shapes[physique->shape_count] = shape;
    physique->shape_parts[physique->shape_count++] = (rw_part)part;
}

// A column, so that the walker turns freely wherever it stands, and pushes steadily where
// swinging legs would kick. It is narrow below the knees, to fit on a stair's tread.
static void build_walker(rw_physique *physique) {
    float scale = physique->scale, shins = 0.18f * scale, shoulders = 0.24f * physique->sizes.width;
    // A standard riser is up to 0.2 m, and children climb those too.
    physique->step_height = rw_max(0.2f, 0.2f * scale);
    physique->slope = 0.7f;
    physique->max_turn_rate = 4.0f;
    rw_vec3 step = rw_v3(0, 0, physique->step_height + 0.002f);
    rw_vec3 knee = rw_v3(0, 0, step.z + 0.4f * scale);
    physique->hull[0] = rw_cylinder(rw_v3(0, 0, 0.005f), step, shins);
    physique->hull[1] = rw_cylinder(step, knee, shins);
    physique->hull[2] = rw_capsule(knee, rw_v3(0, 0, physique->def.height - shoulders), shoulders);
    physique->hull_count = 3;
    physique->skirt_count = 1;
}

// `lift` keeps a wheel's hull clear of the ground that it rolls over.
static void add_chair_shape(rw_physique *physique, int part, rw_shape shape, float lift) {
    add_shape(physique, part, shape);
    shape.pose.position.z += lift;
    physique->hull[physique->hull_count++] = shape;
}

static void add_chair(rw_physique *physique) {
    const rw_chair_def *chair = &physique->def.chair;
    float front = chair->length - chair->wheel_radius, seat = 0.5f * chair->width - 0.1f;
    float seat_end = physique->wheels[2].x - 0.04f;
    add_chair_shape(physique, RW_PART_FRAME,
                    rw_box(rw_v3(0.5f * (seat_end - 0.08f), 0, chair->seat_height - 0.14f),
                           rw_v3(0.5f * (seat_end + 0.08f), seat, 0.14f)),
                    0.0f);
    add_chair_shape(physique, RW_PART_FRAME,
                    rw_box(rw_v3(-0.07f, 0, chair->seat_height + 0.2f), rw_v3(0.02f, seat, 0.2f)),
                    0.0f);
    add_chair_shape(physique, RW_PART_FOOTREST,
                    rw_box(rw_v3(front - 0.13f, 0, RW_FOOTREST_HEIGHT - 0.01f),
                           rw_v3(0.13f, seat - 0.06f, 0.01f)),
                    0.0f);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float outside = 0.5f * chair->width * rw_side_sign(side);
        float inside = outside - 0.06f * rw_side_sign(side); // the tyre and its push rim
        add_chair_shape(physique, RW_PART_LEFT_WHEEL + side,
                        rw_cylinder(rw_v3(0, inside, chair->wheel_radius),
                                    rw_v3(0, outside, chair->wheel_radius), chair->wheel_radius),
                        physique->step_height);
        rw_vec3 caster = rw_add(physique->wheels[2 + side], rw_v3(0, 0, RW_CASTER_RADIUS));
        add_chair_shape(physique, RW_PART_FRAME, rw_sphere(caster, RW_CASTER_RADIUS),
                        physique->step_height);
    }
}

static void add_rider_to_hull(rw_physique *physique) {
    rw_ik_targets targets = {.hips = rw_ik_at(rw_pose_at(physique->seated_hips))};
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        targets.feet[side] = rw_ik_at(rw_pose_at(physique->seated_ankles[side]));
    }
    rw_posture posture;
    rw_ik_solve(&physique->rig, &targets, &physique->ik, NULL, &posture);
    for (int part = 0; part < RW_PERSON_PART_COUNT; part++) {
        if (rw_part_arm(part) < 0) {
            physique->hull[physique->hull_count++] =
                rw_shape_placed(posture.bones[rw_part_bone(part)], physique->shapes[part]);
        }
    }
}

// A short rider sits forward, so that the knees bend over the seat's edge and the feet may dangle.
static void seat_rider(rw_physique *physique) {
    const rw_chair_def *chair = &physique->def.chair;
    const rw_ik_limb *leg = &physique->rig.legs[RW_LEFT];
    const rw_proportions *sizes = &physique->sizes;
    float front = chair->length - chair->wheel_radius;
    float back = rw_max(0.11f * sizes->back - 0.05f, physique->wheels[2].x - 0.02f - leg->upper);
    physique->seated_hips = rw_v3(back, 0, chair->seat_height + 0.11f * sizes->seat);
    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float across = rw_side_sign(side) * 0.09f * sizes->stance;
        rw_vec3 knee = rw_v3(back + leg->upper, across, chair->seat_height + 0.07f * sizes->thigh);
        rw_vec3 ankle =
            rw_v3(front - 0.19f * sizes->foot, across, RW_FOOTREST_HEIGHT + 0.08f * sizes->ankle);
        physique->seated_ankles[side] =
            rw_add(knee, rw_limit_length(rw_sub(ankle, knee), leg->lower));
    }
}

static void build_wheelchair(rw_physique *physique) {
    const rw_chair_def *chair = &physique->def.chair;
    float wheelbase = chair->length - chair->wheel_radius - 0.26f;
    physique->step_height = 0.02f;
    physique->slope = 0.22f;
    physique->max_turn_rate = 3.0f;

    for (int side = 0; side < RW_SIDE_COUNT; side++) {
        float sign = rw_side_sign(side);
        physique->wheels[side] = rw_v3(0, sign * (0.5f * chair->width - 0.045f), 0);
        physique->wheels[2 + side] = rw_v3(wheelbase, sign * (0.5f * chair->width - 0.1f), 0);
    }
    seat_rider(physique);
    // The casters carry three tenths of the weight.
    physique->centre_of_mass = rw_v3(0.3f * wheelbase, 0, chair->seat_height + 0.1f);
    float gyration = 0.23f * chair->length;
    physique->inertia = chair->mass * gyration * gyration;
    add_chair(physique);
    add_rider_to_hull(physique);
}

static bool check_chair(const rw_chair_def *chair, rw_error *error) {
    return rw_check_range(chair->width, 0.45f, 1.2f, "width", "m", error) &&
           rw_check_range(chair->wheel_radius, 0.15f, 0.4f, "wheel_radius", "m", error) &&
           rw_check_range(chair->length, chair->wheel_radius + 0.499f, 1.6f, "length", "m",
                          error) &&
           rw_check_range(chair->seat_height, 0.35f, 0.7f, "seat_height", "m", error) &&
           rw_check_range(chair->mass, 10.0f, 500.0f, "mass", "kg", error) &&
           rw_check_range(chair->max_torque, 0.1f, 1000.0f, "max_torque", "N m", error) &&
           rw_check_range(chair->max_brake, 0.0f, 1000.0f, "max_brake", "N m", error);
}

static bool check_appearance(const rw_appearance *it, rw_error *error) {
    return ((uint32_t)it->build < RW_BUILD_COUNT && (uint32_t)it->figure < RW_FIGURE_COUNT &&
            (uint32_t)it->hair_style < RW_HAIR_STYLE_COUNT &&
            (uint32_t)it->sleeves < RW_SLEEVES_COUNT) ||
           RW_FAIL(error, RW_ERROR_INVALID, "the appearance has a style that is not known");
}

// Goals are shaped to suit the body before they are solved, so the solver need only meet them.
static rw_ik_options solver_options(void) {
    rw_ik_options options = rw_ik_default_options();
    options.hips_priority = 1.0f;
    options.preserve_curvature = false;
    options.prevent_buckling = 0.0f;
    options.chest_moves_neck = 1.0f;
    options.spine_iterations = 10;
    options.arm_struggle = options.leg_struggle = (rw_ik_struggle){1.0f, 1.0f};
    return options;
}

static bool put_on_avatar(rw_physique *physique, const rw_library *library, rw_error *error) {
    uint64_t digest = rw_digest_in(physique->def.avatar);
    if (digest == 0) {
        return true;
    }
    rw_asset *asset = rw_library_find(library, digest);
    if (asset == NULL) {
        return RW_FAIL(error, RW_ERROR_INVALID, "a replicant's avatar is missing");
    }
    physique->avatar = rw_avatar_create(asset, physique->def.height, error);
    return physique->avatar != NULL;
}

bool rw_physique_init(rw_physique *physique, const rw_physique_def *def, const rw_library *library,
                      rw_error *error) {
    *physique = (rw_physique){.def = *def, .ik = solver_options()};
    if (!rw_check_range(def->height, 0.9f, 2.3f, "height", "m", error) ||
        !rw_check_range(def->max_speed, 0.05f, 5.0f, "max_speed", "m/s", error) ||
        !rw_check_range(def->ability.max_lift, 0.0f, INFINITY, "max_lift", "kg", error) ||
        !rw_check_range(def->ability.max_reach, 0.1f, INFINITY, "max_reach", "m", error) ||
        !check_appearance(&def->appearance, error) ||
        (def->has_wheels && !check_chair(&def->chair, error)) ||
        !put_on_avatar(physique, library, error)) {
        return false;
    }
    rw_proportion_person(physique);
    rw_ik_prepare(&physique->rig, &physique->skeleton, 1.0f);
    if (def->has_wheels) {
        build_wheelchair(physique);
    } else {
        build_walker(physique);
    }
    return true;
}

void rw_physique_free(rw_physique *physique) {
    rw_avatar_destroy(physique->avatar);
    physique->avatar = NULL;
}

rw_hand_rig rw_physique_hand(const rw_physique *physique, int side) {
    return physique->avatar != NULL ? physique->avatar->hands[side]
                                    : rw_hand_rig_of(&physique->skeleton, side);
}

rw_library rw_physique_assets(const rw_physique *physique) {
    return physique->avatar != NULL ? (rw_library){&physique->avatar->asset, 1, 1}
                                    : (rw_library){0};
}

rw_vec3 rw_chair_part_position(const rw_physique *physique, int part) {
    int shape = RW_PERSON_PART_COUNT;
    while ((int)physique->shape_parts[shape] != part) {
        shape++;
    }
    return physique->shapes[shape].pose.position;
}
