// Hands the caller's rw_rows to Bullet's solver as one constraint against the ground.
#ifndef RW_PHYSICS_ROWS_HPP
#define RW_PHYSICS_ROWS_HPP

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include <array>

#include "physics/convert.hpp"
#include "physics/physics.h"

namespace rw {

class Rows final : public btTypedConstraint {
public:
    std::array<rw_row, RW_MAX_ROWS> rows{};
    std::array<float, RW_MAX_ROWS> impulses{}; // the last solve's, which start the next
    int count = 0;

    // The one-body constructor would write to a body that all worlds share.
    Rows(btRigidBody &body, btRigidBody &ground)
        : btTypedConstraint(D6_CONSTRAINT_TYPE, body, ground) {}

    void getInfo1(btConstraintInfo1 *info) override {
        info->m_numConstraintRows = count;
        info->nub = 0;
    }

    void getInfo2(btConstraintInfo2 *info) override {
        const rw_vec3 centre = from_bullet(m_rbA.getCenterOfMassPosition());
        for (int index = 0; index < count; index++) {
            const rw_row &row = rows[static_cast<size_t>(index)];
            const rw_vec3 moment = rw_cross(rw_sub(row.point, centre), row.direction);
            const int at = index * info->rowskip;
            for (int axis = 0; axis < 3; axis++) {
                info->m_J1linearAxis[at + axis] = rw_component(row.direction, axis);
                info->m_J1angularAxis[at + axis] = rw_component(moment, axis);
            }
            info->m_constraintError[at] = row.speed;
            info->m_lowerLimit[at] = row.least_force / info->fps;
            info->m_upperLimit[at] = row.most_force / info->fps;
        }
    }

    void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}

    [[nodiscard]] btScalar getParam(int /*number*/, int /*axis*/) const override {
        return 0;
    }
};

} // namespace rw

#endif
