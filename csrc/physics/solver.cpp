#include "physics/solver.hpp"

#include <BulletCollision/NarrowPhaseCollision/btManifoldPoint.h>

#include "physics/rows.hpp"

namespace rw {

inline void Solver::add_impulse(btSolverConstraint &row, float impulse) {
    btSolverBody &first = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    btSolverBody &second = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    row.m_appliedImpulse += impulse;
    if (first.m_originalBody != nullptr) {
        first.m_deltaLinearVelocity += row.m_contactNormal1 * first.m_invMass * impulse;
        first.m_deltaAngularVelocity += row.m_angularComponentA * impulse;
    }
    if (second.m_originalBody != nullptr) {
        second.m_deltaLinearVelocity += row.m_contactNormal2 * second.m_invMass * impulse;
        second.m_deltaAngularVelocity += row.m_angularComponentB * impulse;
    }
}

// Meets one row as nearly as its limits allow. Returns the square of the change in its speed.
inline float Solver::relax(btSolverConstraint &row, float least, float most) {
    const btSolverBody &first = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    const btSolverBody &second = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    const btVector3 terms = (row.m_contactNormal1 * first.m_deltaLinearVelocity +
                             row.m_relpos1CrossNormal * first.m_deltaAngularVelocity) +
                            (row.m_contactNormal2 * second.m_deltaLinearVelocity +
                             row.m_relpos2CrossNormal * second.m_deltaAngularVelocity);
    const float applied = row.m_appliedImpulse;
    const float wanted = row.m_rhs - (terms.x() + terms.y() + terms.z()) * row.m_jacDiagABInv;
    const float impulse = rw_clamp(wanted, least - applied, most - applied);
    if (impulse == 0) {
        return 0;
    }
    add_impulse(row, impulse);
    const float change = impulse / row.m_jacDiagABInv;
    return change * change;
}

template <typename Visit> void Solver::for_each_row(const Visit &visit) {
    const void *owner = nullptr;
    size_t place = 0;
    for (int i = 0; i < m_tmpSolverNonContactConstraintPool.size(); i++) {
        btSolverConstraint &row = m_tmpSolverNonContactConstraintPool[i];
        place = row.m_originalContactPoint == owner ? place + 1 : 0;
        owner = row.m_originalContactPoint;
        visit(row, static_cast<Rows *>(row.m_originalContactPoint)->impulses[place]);
    }
}

btScalar Solver::solveGroupCacheFriendlySetup(btCollisionObject **bodies, int body_count,
                                              btPersistentManifold **manifolds, int manifold_count,
                                              btTypedConstraint **constraints, int constraint_count,
                                              const btContactSolverInfo &settings,
                                              btIDebugDraw *drawer) {
    const btScalar result = btSequentialImpulseConstraintSolver::solveGroupCacheFriendlySetup(
        bodies, body_count, manifolds, manifold_count, constraints, constraint_count, settings,
        drawer);
    for_each_row([&](btSolverConstraint &row, float impulse) {
        add_impulse(row, rw_clamp(impulse, row.m_lowerLimit, row.m_upperLimit));
    });
    for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); i++) {
        const btSolverConstraint &contact = m_tmpSolverContactConstraintPool[i];
        const auto &point = *static_cast<const btManifoldPoint *>(contact.m_originalContactPoint);
        const btVector3 friction = to_bullet(*static_cast<rw_vec3 *>(point.m_userPersistentData));
        btSolverConstraint *rows =
            &m_tmpSolverContactFrictionConstraintPool[contact.m_frictionIndex];
        add_impulse(rows[0], friction.dot(point.m_lateralFrictionDir1) - rows[0].m_appliedImpulse);
        add_impulse(rows[1], friction.dot(point.m_lateralFrictionDir2) - rows[1].m_appliedImpulse);
    }
    return result;
}

// Bullet's own pass skips the friction of a point that has stopped pressing, which would leave
// the warm start's impulse on it.
btScalar Solver::solveSingleIteration(int /*iteration*/, btCollisionObject ** /*bodies*/,
                                      int /*body_count*/, btPersistentManifold ** /*manifolds*/,
                                      int /*manifold_count*/, btTypedConstraint ** /*constraints*/,
                                      int /*constraint_count*/,
                                      const btContactSolverInfo & /*settings*/,
                                      btIDebugDraw * /*drawer*/) {
    float residual = 0;
    for (btConstraintArray *pool :
         {&m_tmpSolverNonContactConstraintPool, &m_tmpSolverContactConstraintPool}) {
        for (int i = 0; i < pool->size(); i++) {
            btSolverConstraint &row = (*pool)[i];
            residual = rw_max(residual, relax(row, row.m_lowerLimit, row.m_upperLimit));
        }
    }
    for (btConstraintArray *pool : {&m_tmpSolverContactFrictionConstraintPool,
                                    &m_tmpSolverContactRollingFrictionConstraintPool}) {
        const bool rolls = pool == &m_tmpSolverContactRollingFrictionConstraintPool;
        for (int i = 0; i < pool->size(); i++) {
            btSolverConstraint &row = (*pool)[i];
            const float load =
                m_tmpSolverContactConstraintPool[row.m_frictionIndex].m_appliedImpulse;
            const float most = row.m_friction * (rolls ? rw_min(load, 1) : load);
            residual = rw_max(residual, relax(row, -most, most));
        }
    }
    return residual;
}

btScalar Solver::solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int body_count,
                                               const btContactSolverInfo &settings) {
    for_each_row(
        [](const btSolverConstraint &row, float &impulse) { impulse = row.m_appliedImpulse; });
    return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, body_count,
                                                                              settings);
}

} // namespace rw
