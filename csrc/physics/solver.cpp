#include "physics/solver.hpp"

#include "physics/rows.hpp"

namespace rw {
namespace {

// One of a row's two bodies, as it would move with no contacts.
struct Side {
    int id;
    float inverse_mass = 0;
    Matrix inverse_inertia{};
    Quad centre, linear, angular;

    Side(const btAlignedObjectArray<btSolverBody> &bodies, int index)
        : id(index), centre(to_quad(bodies[index].m_worldTransform.getOrigin())) {
        const btSolverBody &body = bodies[index];
        linear = to_quad(body.m_linearVelocity) + to_quad(body.m_externalForceImpulse);
        angular = to_quad(body.m_angularVelocity) + to_quad(body.m_externalTorqueImpulse);
        if (body.m_originalBody != nullptr) {
            // It is symmetric, so its rows are its columns.
            const btMatrix3x3 &tensor = body.m_originalBody->getInvInertiaTensorWorld();
            inverse_inertia = {to_quad(tensor[0]), to_quad(tensor[1]), to_quad(tensor[2])};
            inverse_mass = body.m_originalBody->getInvMass();
        }
    }
};

// Adds a row that stops the first body moving along `direction` relative to the second. The moments
// are those of a unit impulse on each.
inline btSolverConstraint &add_row(btConstraintArray &pool, const Side &first, const Side &second,
                                   Quad direction, Quad first_moment, Quad second_moment) {
    btSolverConstraint &row = pool.expandNonInitializing();
    const Quad first_turn = first.inverse_inertia * first_moment;
    const Quad second_turn = second.inverse_inertia * second_moment;
    store(direction, row.m_contactNormal1);
    store(-direction, row.m_contactNormal2);
    store(first_moment, row.m_relpos1CrossNormal);
    store(second_moment, row.m_relpos2CrossNormal);
    store(first_turn, row.m_angularComponentA);
    store(second_turn, row.m_angularComponentB);
    const float give = sum(direction * direction * (first.inverse_mass + second.inverse_mass) +
                           (first_moment * first_turn + second_moment * second_turn));
    const float speed = sum(direction * (first.linear - second.linear) +
                            (first_moment * first.angular + second_moment * second.angular));
    row.m_jacDiagABInv = 1 / give;
    row.m_rhs = -speed * row.m_jacDiagABInv;
    row.m_appliedImpulse = 0;
    row.m_solverBodyIdA = first.id;
    row.m_solverBodyIdB = second.id;
    return row;
}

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

// A solver body has one velocity that it keeps, and one that only moves it out of overlaps.
struct Kept {
    static constexpr auto linear = &btSolverBody::m_deltaLinearVelocity;
    static constexpr auto angular = &btSolverBody::m_deltaAngularVelocity;
    static constexpr auto wanted = &btSolverConstraint::m_rhs;
    static constexpr auto applied = &btSolverConstraint::m_appliedImpulse;
};

struct Split {
    static constexpr auto linear = &btSolverBody::m_pushVelocity;
    static constexpr auto angular = &btSolverBody::m_turnVelocity;
    static constexpr auto wanted = &btSolverConstraint::m_rhsPenetration;
    static constexpr auto applied = &btSolverConstraint::m_appliedPushImpulse;
};

// One such velocity of two bodies. Each row waits for the one before, so it stays in registers
// for a run of rows between them.
template <typename Velocity> class Pair {
public:
    Pair(btSolverBody &a, btSolverBody &b)
        : first(a), second(b), first_linear(to_quad(a.*Velocity::linear)),
          first_angular(to_quad(a.*Velocity::angular)), second_linear(to_quad(b.*Velocity::linear)),
          second_angular(to_quad(b.*Velocity::angular)) {}

    void put_back() const {
        store(first_linear, first.*Velocity::linear);
        store(first_angular, first.*Velocity::angular);
        store(second_linear, second.*Velocity::linear);
        store(second_angular, second.*Velocity::angular);
    }

    void push(btSolverConstraint &row, float impulse) {
        row.*Velocity::applied = row.*Velocity::applied + impulse;
        first_linear += to_quad(row.m_contactNormal1) * to_quad(first.m_invMass) * impulse;
        first_angular += to_quad(row.m_angularComponentA) * impulse;
        second_linear += to_quad(row.m_contactNormal2) * to_quad(second.m_invMass) * impulse;
        second_angular += to_quad(row.m_angularComponentB) * impulse;
    }

    // Meets a row as nearly as the limits allow. Returns the square of the change in its speed.
    float relax(btSolverConstraint &row, float least, float most) {
        const float speed = sum((to_quad(row.m_contactNormal1) * first_linear +
                                 to_quad(row.m_relpos1CrossNormal) * first_angular) +
                                (to_quad(row.m_contactNormal2) * second_linear +
                                 to_quad(row.m_relpos2CrossNormal) * second_angular));
        const float applied = row.*Velocity::applied;
        const float wanted = row.*Velocity::wanted - speed * row.m_jacDiagABInv;
        const float impulse = rw_clamp(wanted, least - applied, most - applied);
        if (impulse == 0) {
            return 0;
        }
        push(row, impulse);
        const float change = impulse / row.m_jacDiagABInv;
        return change * change;
    }

private:
    btSolverBody &first, &second;
    Quad first_linear, first_angular, second_linear, second_angular;
};

// Visits each row with its bodies, and returns the largest answer.
template <typename Velocity, typename Visit>
float sweep(btConstraintArray &pool, btAlignedObjectArray<btSolverBody> &bodies,
            const Visit &visit) {
    float largest = 0;
    if (pool.size() == 0) {
        return largest;
    }
    for (btSolverConstraint *row = &pool[0], *const end = row + pool.size(); row != end;) {
        const int first = row->m_solverBodyIdA, second = row->m_solverBodyIdB;
        Pair<Velocity> pair(bodies[first], bodies[second]);
        do {
            largest = rw_max(largest, visit(pair, *row++));
        } while (row != end && row->m_solverBodyIdA == first && row->m_solverBodyIdB == second);
        pair.put_back();
    }
    return largest;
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
    return residual;
}

btScalar Solver::solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int body_count,
                                               const btContactSolverInfo &settings) {
    for_each_row(
        [](const btSolverConstraint &row, float &impulse) { impulse = row.m_appliedImpulse; });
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

} // namespace rw
