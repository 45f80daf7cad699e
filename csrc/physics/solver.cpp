#include "physics/solver.hpp"

#include "physics/rows.hpp"
#include "physics/solver_rows.hpp"

namespace rw {
namespace {

// Two directions across a normal. The first is that of the sliding, if there is any.
inline std::array<Quad, 2> tangents_of(Quad normal, Quad velocity) {
    const Quad sliding = velocity - normal * sum(velocity * normal);
    const float squared = sum(sliding * sliding);
    if (squared > SIMD_EPSILON) {
        const Quad along = sliding * (1 / sqrtf(squared));
        return {along, cross(along, normal)};
    }
    btVector3 along, across;
    btPlaneSpace1(to_bullet(to_vec3(normal)), along, across);
    return {to_quad(from_bullet(along)), to_quad(from_bullet(across))};
}

float distance_to_correct(float distance) {
    // Chasing the last fraction of a millimetre either way keeps tall stacks rocking for ever.
    const float beyond = distance - rw_clamp(distance, -0.0005f, 0.0002f);
    // A deep overlap is undone slowly, so that nothing is flung through a wall.
    return rw_max(beyond, -0.02f);
}

// Lets a contact's row close a gap within the step, or has it undo part of an overlap.
void allow_for_distance(btSolverConstraint &row, float distance,
                        const btContactSolverInfo &settings) {
    const float beyond = distance_to_correct(distance);
    const float impulse =
        -beyond * (beyond > 0 ? 1 : settings.m_erp2) / settings.m_timeStep * row.m_jacDiagABInv;
    const bool split = beyond < 0 && settings.m_splitImpulse != 0;
    row.m_rhs += split ? 0 : impulse;
    row.m_rhsPenetration = split ? impulse : 0;
    row.m_appliedPushImpulse = 0;
}

} // namespace

template <typename Visit> void Solver::for_each_row(const Visit &visit) {
    btConstraintArray &pool = m_tmpSolverNonContactConstraintPool;
    size_t place = 0;
    for (int i = 0; i < pool.size(); i++) {
        void *owner = pool[i].m_originalContactPoint;
        place = i > 0 && pool[i - 1].m_originalContactPoint == owner ? place + 1 : 0;
        visit(pool[i], static_cast<Rows *>(owner)->impulses[place]);
    }
}

// Each point has a row along the normal, two across it if there is friction, and three about it if
// it rolls. Those others take their limits from the first, which their m_frictionIndex names.
void Solver::add_meeting(const Meeting &meeting, const btContactSolverInfo &settings) {
    const Contact &contact = *meeting.contact;
    const int first_id = getOrInitSolverBody(*meeting.first, settings.m_timeStep);
    const int second_id = getOrInitSolverBody(*meeting.second, settings.m_timeStep);
    const Side first(m_tmpSolverBodyPool, first_id), second(m_tmpSolverBodyPool, second_id);
    Pair<Kept> pair(m_tmpSolverBodyPool[first_id], m_tmpSolverBodyPool[second_id]);
    const Quad normal = to_quad(contact.manifold.normal);
    for (size_t i = 0; i < contact.manifold.count; i++) {
        const ManifoldPoint &point = contact.manifold.points[i];
        const Quad first_arm = to_quad(point.position) + normal * point.distance - first.centre;
        const Quad second_arm = to_quad(point.position) - second.centre;
        const auto add_push = [&](btConstraintArray &pool, Quad way) -> btSolverConstraint & {
            return add_row(pool, first, second, way, cross(first_arm, way), cross(way, second_arm));
        };
        const int pressing = m_tmpSolverContactConstraintPool.size();
        btSolverConstraint &along = add_push(m_tmpSolverContactConstraintPool, normal);
        allow_for_distance(along, point.distance, settings);
        pair.push(along, contact.impulses[i]);
        if (meeting.friction > 0) {
            const Quad velocity = (first.linear + cross(first.angular, first_arm)) -
                                  (second.linear + cross(second.angular, second_arm));
            for (const Quad way : tangents_of(normal, velocity)) {
                btSolverConstraint &row = add_push(m_tmpSolverContactFrictionConstraintPool, way);
                row.m_friction = meeting.friction;
                row.m_frictionIndex = pressing;
                pair.push(row, sum(to_quad(contact.frictions[i]) * way));
            }
        }
        if (contact.rolling_radius > 0) {
            const auto [one, other] = tangents_of(normal, Quad{});
            for (const Quad axis : {normal, one, other}) {
                btSolverConstraint &row = add_row(m_tmpSolverContactRollingFrictionConstraintPool,
                                                  first, second, Quad{}, -axis, axis);
                row.m_friction = contact.rolling_radius;
                row.m_frictionIndex = pressing;
            }
        }
    }
    pair.put_back();
}

void Solver::convertContacts(btPersistentManifold ** /*manifolds*/, int /*manifold_count*/,
                             const btContactSolverInfo &settings) {
    for (const Meeting &meeting : meetings) {
        add_meeting(meeting, settings);
    }
    joint_rows.resizeNoInitialize(0);
    for (const Link &link : links) {
        add_link(link, settings.m_timeStep);
    }
    for_each_row([&](btSolverConstraint &row, float impulse) {
        Pair<Kept> pair(m_tmpSolverBodyPool[row.m_solverBodyIdA],
                        m_tmpSolverBodyPool[row.m_solverBodyIdB]);
        pair.push(row, rw_clamp(impulse, row.m_lowerLimit, row.m_upperLimit));
        pair.put_back();
    });
}

void Solver::solveGroupCacheFriendlySplitImpulseIterations(
    btCollisionObject ** /*bodies*/, int /*body_count*/, btPersistentManifold ** /*manifolds*/,
    int /*manifold_count*/, btTypedConstraint ** /*constraints*/, int /*constraint_count*/,
    const btContactSolverInfo &settings, btIDebugDraw * /*drawer*/) {
    const auto part = [](Pair<Split> &pair, btSolverConstraint &row) {
        return row.m_rhsPenetration != 0 ? pair.relax(row, 0, INFINITY) : 0;
    };
    for (int i = 0; i < settings.m_numIterations; i++) {
        if (sweep<Split>(m_tmpSolverContactConstraintPool, m_tmpSolverBodyPool, part) <=
            settings.m_leastSquaresResidualThreshold) {
            break;
        }
    }
}

btScalar Solver::solveSingleIteration(int /*iteration*/, btCollisionObject ** /*bodies*/,
                                      int /*body_count*/, btPersistentManifold ** /*manifolds*/,
                                      int /*manifold_count*/, btTypedConstraint ** /*constraints*/,
                                      int /*constraint_count*/,
                                      const btContactSolverInfo & /*settings*/,
                                      btIDebugDraw * /*drawer*/) {
    float residual = 0;
    const auto relax = [&](btConstraintArray &pool, const auto &limits_of) {
        const auto visit = [&](Pair<Kept> &pair, btSolverConstraint &row) {
            const auto [least, most] = limits_of(row);
            return pair.relax(row, least, most);
        };
        residual = rw_max(residual, sweep<Kept>(pool, m_tmpSolverBodyPool, visit));
    };
    const auto load_on = [&](const btSolverConstraint &row) -> float {
        return m_tmpSolverContactConstraintPool[row.m_frictionIndex].m_appliedImpulse;
    };
    const auto either_way = [](float most) { return std::pair(-most, most); };
    relax(m_tmpSolverNonContactConstraintPool,
          [](const auto &row) { return std::pair(row.m_lowerLimit, row.m_upperLimit); });
    relax(m_tmpSolverContactConstraintPool,
          [](const auto & /*row*/) { return std::pair(0.0f, 1e10f); });
    // A point that has stopped pressing is not skipped, which would leave the warm start on it.
    relax(m_tmpSolverContactFrictionConstraintPool,
          [&](const auto &row) { return either_way(row.m_friction * load_on(row)); });
    relax(m_tmpSolverContactRollingFrictionConstraintPool,
          [&](const auto &row) { return either_way(row.m_friction * rw_min(load_on(row), 1)); });
    // Joints come last, so that they have their way when something forces a door against its stop.
    return links.empty() ? residual : rw_max(residual, relax_joints());
}

btScalar Solver::solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int body_count,
                                               const btContactSolverInfo &settings) {
    for_each_row(
        [](const btSolverConstraint &row, float &impulse) { impulse = row.m_appliedImpulse; });
    store_joints();
    int pressing = 0, rubbing = 0;
    for (const Meeting &meeting : meetings) {
        Contact &contact = *meeting.contact;
        for (size_t i = 0; i < contact.manifold.count; i++) {
            contact.impulses[i] = m_tmpSolverContactConstraintPool[pressing++].m_appliedImpulse;
            Quad friction{};
            for (int way = 0; way < 2 && meeting.friction > 0; way++) {
                const btSolverConstraint &row = m_tmpSolverContactFrictionConstraintPool[rubbing++];
                friction += to_quad(row.m_contactNormal1) * float{row.m_appliedImpulse};
            }
            contact.frictions[i] = to_vec3(friction);
        }
    }
    const auto extent = [](const auto &pool) {
        const auto count = static_cast<size_t>(pool.size());
        return Used{count > 0 ? &pool[0] : nullptr, count * sizeof pool[0]};
    };
    used = {extent(m_tmpSolverBodyPool), extent(m_tmpSolverNonContactConstraintPool),
            extent(m_tmpSolverContactConstraintPool),
            extent(m_tmpSolverContactFrictionConstraintPool)};
    m_tmpSolverContactConstraintPool.resizeNoInitialize(0); // Bullet has no points to write them to
    return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, body_count,
                                                                              settings);
}

void Solver::abandon() {
    for (int i = 0; i < m_tmpSolverBodyPool.size(); i++) {
        if (btRigidBody *body = m_tmpSolverBodyPool[i].m_originalBody; body != nullptr) {
            body->setCompanionId(-1);
        }
    }
    m_tmpSolverBodyPool.resizeNoInitialize(0);
    for (btConstraintArray *pool :
         {&m_tmpSolverContactConstraintPool, &m_tmpSolverNonContactConstraintPool,
          &m_tmpSolverContactFrictionConstraintPool,
          &m_tmpSolverContactRollingFrictionConstraintPool}) {
        pool->resizeNoInitialize(0);
    }
}

} // namespace rw
