// Making and relaxing the solver's rows, for contacts and joints alike.
#ifndef RW_PHYSICS_SOLVER_ROWS_HPP
#define RW_PHYSICS_SOLVER_ROWS_HPP

#include "physics/convert.hpp"
#include "physics/solver.hpp"

namespace rw {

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
    // A soft row gives way, by its m_cfm for each unit of impulse.
    template <bool soft = false> float relax(btSolverConstraint &row, float least, float most) {
        const float speed = sum((to_quad(row.m_contactNormal1) * first_linear +
                                 to_quad(row.m_relpos1CrossNormal) * first_angular) +
                                (to_quad(row.m_contactNormal2) * second_linear +
                                 to_quad(row.m_relpos2CrossNormal) * second_angular));
        const float applied = row.*Velocity::applied;
        const float wanted = row.*Velocity::wanted -
                             (soft ? speed + applied * row.m_cfm : speed) * row.m_jacDiagABInv;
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

} // namespace rw

#endif
