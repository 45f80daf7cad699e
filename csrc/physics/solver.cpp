#include "physics/solver.hpp"

#include <cstring>

#include <BulletCollision/NarrowPhaseCollision/btManifoldPoint.h>

#include "physics/rows.hpp"

namespace rw {

namespace {

// A btVector3 has four floats, but a Bullet that was built without SSE works on them one at a time.
// These loops are the slowest part of a step. The fourth lane is carried along, and never read.
using Lanes = float __attribute__((vector_size(16)));

Lanes load(const btVector3 &vector) {
    Lanes lanes;
    std::memcpy(&lanes, vector.m_floats, sizeof lanes);
    return lanes;
}

void add(btVector3 &vector, Lanes change) {
    const Lanes sum = load(vector) + change;
    std::memcpy(vector.m_floats, &sum, sizeof sum);
}

} // namespace

inline void Solver::add_impulse(btSolverConstraint &row, float impulse) {
    btSolverBody &first = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    btSolverBody &second = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    row.m_appliedImpulse += impulse;
    if (first.m_originalBody != nullptr) {
        add(first.m_deltaLinearVelocity,
            load(row.m_contactNormal1) * load(first.m_invMass) * impulse);
        add(first.m_deltaAngularVelocity, load(row.m_angularComponentA) * impulse);
    }
    if (second.m_originalBody != nullptr) {
        add(second.m_deltaLinearVelocity,
            load(row.m_contactNormal2) * load(second.m_invMass) * impulse);
        add(second.m_deltaAngularVelocity, load(row.m_angularComponentB) * impulse);
    }
}

// Meets one row as nearly as its limits allow. Returns the square of the change in its speed.
inline float Solver::relax(btSolverConstraint &row, float least, float most) {
    const btSolverBody &first = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    const btSolverBody &second = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    const Lanes terms = (load(row.m_contactNormal1) * load(first.m_deltaLinearVelocity) +
                         load(row.m_relpos1CrossNormal) * load(first.m_deltaAngularVelocity)) +
                        (load(row.m_contactNormal2) * load(second.m_deltaLinearVelocity) +
                         load(row.m_relpos2CrossNormal) * load(second.m_deltaAngularVelocity));
    const float applied = row.m_appliedImpulse;
    const float wanted = row.m_rhs - (terms[0] + terms[1] + terms[2]) * row.m_jacDiagABInv;
    const float impulse = rw_clamp(wanted, least - applied, most - applied);
    if (impulse == 0) {
        return 0;
    }
    add_impulse(row, impulse);
    const float change = impulse / row.m_jacDiagABInv;
    return change * change;
}

template <typename Visit> void Solver::for_each_row(const Visit &visit) {
    btConstraintArray &pool = m_tmpSolverNonContactConstraintPool;
    size_t place = 0;
    for (int i = 0; i < pool.size(); i++) {
        void *owner = pool[i].m_originalContactPoint;
        place = i > 0 && pool[i - 1].m_originalContactPoint == owner ? place + 1 : 0;
        visit(pool[i], static_cast<Rows *>(owner)->impulses[place]);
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
