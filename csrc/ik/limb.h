// What arms and legs share: two bones and a hinge.
#ifndef RW_IK_LIMB_H
#define RW_IK_LIMB_H

#include "ik/turns.h"

// The line between a limb's ends.
typedef struct rw_ik_span {
    rw_vec3 root, axis;
    float distance; // one that the limb can span
} rw_ik_span;

// `fallback` is the axis for a target at the root.
static inline rw_ik_span rw_ik_span_to(const rw_ik_limb *limb, rw_vec3 root, rw_vec3 target,
                                       rw_ik_struggle struggle, rw_vec3 fallback) {
    rw_vec3 offset = rw_sub(target, root);
    float distance = rw_length(offset);
    rw_vec3 axis = distance > 1e-9f ? rw_scale(offset, 1.0f / distance) : fallback;
    if (distance >= struggle.end * limb->length) {
        distance = limb->length;
    } else if (distance > struggle.start * limb->length) {
        float left = (struggle.end * limb->length - distance) /
                     ((struggle.end - struggle.start) * limb->length);
        float lag = (1.0f - struggle.start) * (left * left) * (left * left);
        // A short zone would ease faster than the target moves, and overshoot it.
        distance = rw_min(distance, limb->length * (1.0f - lag));
    }
    return (rw_ik_span){root, axis, rw_clamp(distance, limb->folded, limb->length)};
}

// Turns `bend` about the span, towards the side that an elbow's or knee's target lies on.
static inline rw_vec3 rw_ik_follow_pole(const rw_ik_limb *limb, rw_ik_span span, rw_vec3 bend,
                                        const rw_ik_target *pole) {
    if (!pole || pole->weight <= 0.0f) {
        return bend;
    }
    rw_vec3 offset = rw_reject(rw_sub(pole->pose.position, span.root), span.axis);
    // A target on the span, as a straight limb's is, has no side, so its say fades out there.
    float weight = pole->weight * rw_ease(rw_length(offset), 0.0f, 0.02f * limb->length);
    return rw_ik_across(rw_ik_mix(bend, rw_normalize_or(offset, bend), weight), span.axis);
}

// A bone that leaves the frame's +X by an angle about its +Z. The arguments are in the ratio of
// the squared sine and cosine of half of that angle.
static inline rw_quat rw_ik_hinge(float sine, float cosine, float sign) {
    float factor = 1.0f / (sine + cosine);
    return rw_q4(0, 0, sign * sqrtf(sine * factor), sqrtf(cosine * factor));
}

// Gives the upper bone, the lower bone, and the end in line with the lower bone. The middle joint
// goes towards `bend`, a unit vector at right angles to the span. Both bones take their roll from
// `bend` rather than from each other, so it holds when they are straight or folded flat.
static inline void rw_ik_bend_limb(const rw_ik_limb *limb, rw_ik_span span, rw_vec3 bend,
                                   rw_pose bones[3]) {
    // The half-angle form of the law of cosines keeps its accuracy in thin triangles.
    float difference = limb->upper - limb->lower;
    float perimeter = limb->length + span.distance, slack = limb->length - span.distance;
    float upper = rw_max(span.distance + difference, 0.0f);
    float lower = rw_max(span.distance - difference, 0.0f);
    rw_quat at_root = rw_ik_hinge(lower * slack, perimeter * upper, 1.0f);
    rw_quat at_end = rw_ik_hinge(upper * slack, perimeter * lower, -1.0f);

    rw_quat frame = rw_quat_from_axes((rw_axes){span.axis, bend, rw_cross(span.axis, bend)});
    rw_vec3 direction = rw_add(rw_scale(span.axis, at_root.w * at_root.w - at_root.z * at_root.z),
                               rw_scale(bend, 2.0f * at_root.z * at_root.w));
    bones[0].position = span.root;
    bones[0].rotation = rw_quat_multiply(frame, rw_quat_multiply(at_root, limb->from_rest[0]));
    bones[1].position = rw_add_scaled(span.root, direction, limb->upper);
    bones[1].rotation = rw_quat_multiply(frame, rw_quat_multiply(at_end, limb->from_rest[1]));
    bones[2].position = rw_add_scaled(span.root, span.axis, span.distance);
    bones[2].rotation = bones[1].rotation;
}

#endif
