// Between the core's types and Bullet's.
#ifndef RW_PHYSICS_CONVERT_HPP
#define RW_PHYSICS_CONVERT_HPP

#include <LinearMath/btTransform.h>

#include <type_traits>

#include "physics/quad.hpp"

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

// A btVector3 has four floats, but a Bullet that was built without SSE works on them one at a time.
inline Quad to_quad(const btVector3 &vector) {
    return load_quad(vector.m_floats);
}

inline void store(Quad quad, btVector3 &vector) {
    std::memcpy(vector.m_floats, &quad, sizeof quad);
}

inline rw_quat from_bullet(const btMatrix3x3 &basis) {
    return rw_quat_from_axes({from_bullet(basis.getColumn(0)), from_bullet(basis.getColumn(1)),
                              from_bullet(basis.getColumn(2))});
}

} // namespace rw

#endif
