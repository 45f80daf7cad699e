// Many poses or shapes in one frame.
#include "physics/geometry.h"
#include "physics/quad.hpp"

void rw_place_poses(const rw_pose *frame, const rw_pose *poses, int count, rw_pose *placed) {
    const rw::Frame parent(*frame);
    for (int i = 0; i < count; i++) {
        parent.compose(rw::Frame(poses[i])).store(placed[i]);
    }
}

void rw_place_shapes(const rw_pose *frame, const rw_shape *shapes, int count, rw_shape *placed) {
    const rw::Frame parent(*frame);
    for (int i = 0; i < count; i++) {
        placed[i].kind = shapes[i].kind;
        placed[i].half = shapes[i].half;
        placed[i].hull = shapes[i].hull;
        parent.compose(rw::Frame(shapes[i].pose)).store(placed[i].pose);
    }
}
