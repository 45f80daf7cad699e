#include "ik/elbow.h"

#include "ik/elbow_fit.h"
#include "ik/turns.h"

// Turns `bend` about the axis, by the angle whose half has the given tangent.
static rw_vec3 swivel(rw_vec3 bend, rw_vec3 axis, float tangent) {
    float factor = 1.0f / (1.0f + tangent * tangent);
    return rw_add(rw_scale(bend, (1.0f - tangent * tangent) * factor),
                  rw_scale(rw_cross(axis, bend), 2.0f * tangent * factor));
}

// The last term takes a bent arm's elbow out from the ribs, as on a wheel's rim, and leaves a
// hanging arm alone.
static float swivel_for_position(const rw_ik_reach *reach) {
    const float *weights = position_weights;
    float x = reach->axis.x, y = reach->axis.y, z = reach->axis.z;
    float fold = 1.0f - reach->extension * reach->extension;
    return weights[0] + weights[1] * x + weights[2] * y + weights[3] * x * y + weights[4] * y * z +
           weights[5] * fold * z * (1.0f - x);
}

// A wrist bends and rolls only so far, so the elbow gives way. The first two terms are steps
// towards a straight wrist: how far each of its hinges is bent, times how much a swivel would
// change that. The third lifts the elbow as the thumb turns down. The last is for a raised hand,
// which people hold bent back, as they do not a hanging one.
static float swivel_for_hand(const rw_ik_reach *reach, rw_vec3 bend) {
    const float *weights = hand_weights;
    float sine = sqrtf(rw_max(1.0f - reach->extension * reach->extension, 0.0f));
    rw_vec3 forearm = rw_add_scaled(rw_scale(reach->axis, reach->extension), bend, -sine);
    rw_vec3 aside = rw_cross(reach->axis, bend);
    float thumb = rw_dot(reach->thumb, aside), palm = rw_dot(reach->palm, aside);
    return weights[0] * thumb * rw_dot(reach->thumb, forearm) +
           weights[1] * palm * rw_dot(reach->palm, forearm) + weights[2] * thumb +
           weights[3] * palm * (1.0f + reach->axis.z);
}

// The elbow goes opposite to the fingers, and down when the palm is up, the fingers point outwards
// or the hand crosses the body.
static rw_vec3 direction_by_rule(const rw_ik_reach *reach) {
    float crossing = rw_ease(-reach->axis.y, 0.0f, 0.5f);
    rw_vec3 down = rw_normalize_or(rw_v3(0, crossing, -1), rw_v3(0, 0, -1));
    float kept = reach->hand_weight * (1.0f - rw_ik_saturate(reach->palm.z)) *
                 (1.0f - rw_ik_saturate(reach->fingers.y)) * (1.0f - crossing);
    return rw_lerp(down, rw_negate(reach->fingers), kept);
}

rw_vec3 rw_ik_elbow_direction(const rw_ik_reach *reach, rw_ik_elbow_model model) {
    // All that follows turns this by smooth, bounded amounts, which adds no singularity.
    rw_vec3 bend = rw_ik_carry(rw_v3(0, 0, -1), rw_v3(0.8f, 0.6f, 0), reach->axis);
    bend = swivel(bend, reach->axis, swivel_for_position(reach));
    if (model == RW_IK_ELBOW_FITTED && reach->hand_weight > 0.0f) {
        return swivel(bend, reach->axis, reach->hand_weight * swivel_for_hand(reach, bend));
    }
    if (model == RW_IK_ELBOW_RULE) {
        // Taken as it is, the rule's direction would flip wherever it crossed the axis.
        rw_vec3 wanted = direction_by_rule(reach);
        for (int pass = 0; pass < 2; pass++) {
            bend = swivel(bend, reach->axis, 0.6f * rw_dot(wanted, rw_cross(reach->axis, bend)));
        }
    }
    return bend;
}
