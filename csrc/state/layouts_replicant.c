// How a replicant is stored.
#include "state/records.h"

#define RW_STORED rw_footing
static const rw_layout footing = RW_LAYOUT(RW_FLAGS(found), RW_FLOATS(point), RW_FLOATS(normal),
                                           RW_RECORDS(material, rw_material_layout));
#undef RW_STORED

#define RW_STORED rw_wheel
static const rw_layout wheel =
    RW_LAYOUT(RW_RECORDS(footing, footing), RW_FLOATS(climb), RW_FLOATS(climb_direction),
              RW_FLOATS(spin), RW_FLOATS(swivel));
#undef RW_STORED

#define RW_STORED rw_chair_state
const rw_layout rw_chair_layout = RW_LAYOUT(RW_RECORDS(wheels, wheel), RW_LIMITS(clearance));
#undef RW_STORED

#define RW_STORED rw_foothold
static const rw_layout foothold = RW_LAYOUT(RW_FLOATS(point), RW_FLOATS(normal), RW_FLOATS(facing));
#undef RW_STORED

#define RW_STORED rw_swing
static const rw_layout swing = RW_LAYOUT(
    RW_RECORDS(from, foothold), RW_RECORDS(to, foothold), RW_FLOATS(progress), RW_FLOATS(lift),
    RW_FLOATS(crest), RW_FLOATS(uneven), RW_FLOATS(offset), RW_FLOATS(facing_offset));
#undef RW_STORED

#define RW_STORED rw_foot
static const rw_layout foot = RW_LAYOUT(
    RW_RECORDS(place, foothold), RW_FLOATS(pitch), RW_FLAGS(swinging), RW_RECORDS(swing, swing),
    RW_RECORDS(wanted, foothold), RW_FLAGS(blocked), RW_FLOATS(since_aim), RW_FLOATS(launch_pitch),
    RW_FLOATS(stride), RW_FLOATS(time_left));
#undef RW_STORED

#define RW_STORED rw_stepper_def
static const rw_layout stepper_def = RW_LAYOUT(
    RW_FLOATS(scale), RW_FLOATS(half_width), RW_FLOATS(splay), RW_FLOATS(lead), RW_FLOATS(slack),
    RW_FLOATS(turn_slack), RW_FLOATS(ankle_to_toes), RW_FLOATS(ankle_height));
#undef RW_STORED

#define RW_STORED rw_pace
static const rw_layout pace =
    RW_LAYOUT(RW_FLOATS(period), RW_FLOATS(swing_time), RW_FLOATS(lead_time), RW_FLOATS(half_width),
              RW_FLOATS(splay));
#undef RW_STORED

#define RW_STORED rw_stepper
static const rw_layout stepper = RW_LAYOUT(
    RW_RECORDS(def, stepper_def), RW_RECORDS(feet, foot), RW_RECORDS(pace, pace), RW_FLOATS(wall),
    RW_FLAGS(last), RW_FLAGS(content), RW_FLOATS(phase), RW_FLOATS(haste), RW_FLOATS(tempo),
    RW_FLOATS(favour), RW_FLOATS(level), RW_FLOATS(root_height), RW_FLOATS(until_feel));
#undef RW_STORED

#define RW_STORED rw_root
static const rw_layout root =
    RW_LAYOUT(RW_FLOATS(position), RW_FLOATS(heading), RW_FLOATS(velocity), RW_FLOATS(turn_rate));
#undef RW_STORED

#define RW_STORED rw_gait
const rw_layout rw_gait_layout =
    RW_LAYOUT(RW_RECORDS(stepper, stepper), RW_RECORDS(root, root), RW_FLOATS(lead),
              RW_FLOATS(sway), RW_FLOATS(twist), RW_FLOATS(dip), RW_FLOATS(sag),
              RW_FLOATS(hips_height), RW_FLOATS(foot_heights), RW_FLOATS(ankles));
#undef RW_STORED

#define RW_STORED rw_effector
static const rw_layout effector = RW_LAYOUT(RW_FLOATS(pose), RW_FLOATS(wanted), RW_FLAGS(tucked));
#undef RW_STORED

#define RW_STORED rw_shrug
static const rw_layout shrug = RW_LAYOUT(RW_FLOATS(rotation), RW_FLOATS(weight));
#undef RW_STORED

#define RW_STORED rw_ik_target
static const rw_layout joint_target = RW_LAYOUT(RW_FLOATS(pose), RW_FLOATS(weight));
#undef RW_STORED

#define RW_STORED rw_stance
static const rw_layout stance =
    RW_LAYOUT(RW_FLOATS(forward), RW_FLOATS(left), RW_FLOATS(twist), RW_FLOATS(crouch));
#undef RW_STORED

#define RW_STORED rw_stroke
static const rw_layout stroke = RW_LAYOUT(RW_FLOATS(angle), RW_FLOATS(lift), RW_FLAGS(recovering));
#undef RW_STORED

#define RW_STORED rw_trunk
static const rw_layout trunk = RW_LAYOUT(
    RW_FLOATS(hips), RW_FLOATS(chest), RW_FLOATS(head), RW_FLOATS(support), RW_FLOATS(heading),
    RW_FLOATS(sitting), RW_FLAGS(started), RW_FLAGS(seated), RW_FLOATS(dragged), RW_FLOATS(travel),
    RW_FLOATS(usual_lean), RW_FLOATS(kept_lean), RW_FLOATS(lean), RW_FLOATS(hips_heading),
    RW_FLOATS(chest_heading), RW_FLOATS(chest_pitch), RW_FLOATS(chest_roll));
#undef RW_STORED

#define RW_STORED rw_poise
const rw_layout rw_poise_layout = RW_LAYOUT(
    RW_RECORDS(effectors, effector), RW_RECORDS(shrugs, shrug), RW_RECORDS(elbows, joint_target),
    RW_RECORDS(knees, joint_target), RW_RECORDS(feet, joint_target), RW_RECORDS(stance, stance),
    RW_FLAGS(stance_lags), RW_RECORDS(strokes, stroke), RW_RECORDS(tracker, trunk));
#undef RW_STORED

// Its owner may write anything in a record. The step checks it.
#define RW_STORED rw_control
const rw_layout rw_control_layout = RW_LAYOUT(
    RW_INTEGERS(base_mode), RW_UNTESTED(velocity), RW_UNTESTED(torques), RW_UNTESTED(brake),
    RW_UNTESTED(displacement), RW_INTEGERS(limb_modes), RW_UNTESTED(limb_targets),
    RW_UNTESTED(fingers), RW_INTEGERS(grip_closed), RW_INTEGERS(grip_body), RW_UNTESTED(grip_pose),
    RW_INTEGERS(grip_level), RW_INTEGERS(release_given), RW_UNTESTED(release_velocity),
    RW_INTEGERS(clip), RW_UNTESTED(clip_phase), RW_UNTESTED(clip_weight));
#undef RW_STORED

#define RW_STORED rw_ability
static const rw_layout ability =
    RW_LAYOUT(RW_LIMITS(max_lift), RW_LIMITS(max_reach), RW_FLAGS(usable_arms));
#undef RW_STORED

#define RW_STORED rw_chair_def
static const rw_layout chair_def =
    RW_LAYOUT(RW_FLOATS(width), RW_FLOATS(length), RW_FLOATS(wheel_radius), RW_FLOATS(seat_height),
              RW_FLOATS(mass), RW_FLOATS(max_torque), RW_FLOATS(max_brake));
#undef RW_STORED

#define RW_STORED rw_appearance
static const rw_layout appearance = RW_LAYOUT(
    RW_RANGE(build, 0, RW_BUILD_COUNT - 1), RW_RANGE(figure, 0, RW_FIGURE_COUNT - 1),
    RW_RANGE(hair_style, 0, RW_HAIR_STYLE_COUNT - 1), RW_RANGE(sleeves, 0, RW_SLEEVES_COUNT - 1),
    RW_BYTES(skin), RW_BYTES(hair), RW_BYTES(trousers), RW_BYTES(shoes), RW_BYTES(frame));
#undef RW_STORED

#define RW_STORED rw_physique_def
const rw_layout rw_physique_layout =
    RW_LAYOUT(RW_FLAGS(has_wheels), RW_FLAGS(solid), RW_FLOATS(height), RW_FLOATS(max_speed),
              RW_RECORDS(ability, ability), RW_RECORDS(chair, chair_def), RW_BYTES(color),
              RW_BYTES(spare), RW_RECORDS(appearance, appearance), RW_INTEGERS(avatar));
#undef RW_STORED
