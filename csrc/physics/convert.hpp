// Between the core's types and Bullet's.
#ifndef RW_PHYSICS_CONVERT_HPP
#define RW_PHYSICS_CONVERT_HPP

#include <LinearMath/btTransform.h>

#include <type_traits>

#include "base/pose.h"

static_assert(std::is_same_v<btScalar, float>, "rollwalk needs Bullet's single-precision build");

namespace rw {

inline btVector3 to_bullet(rw_vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

inline btTransform to_bullet(rw_pose pose) {
    const rw_quat q = pose.rotation;
    return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(pose.position));
}

inline rw_vec3 from_bullet(const btVector3 &vector) {
    return {vector.x(), vector.y(), vector.z()};
}

inline rw_quat from_bullet(const btMatrix3x3 &basis) {
    return rw_quat_from_axes({from_bullet(basis.getColumn(0)), from_bullet(basis.getColumn(1)),
                              from_bullet(basis.getColumn(2))});
}

} // namespace rw

#endif
