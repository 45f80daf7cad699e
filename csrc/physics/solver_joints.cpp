// A joint's rows: five that hold it together, and five along the way that it is free to move.
//
// Iterating over rows as they come is slow to converge where a joint is far from the centre of
// mass, as a door's is. So they are made orthogonal in the bodies' inertia: no row then disturbs
// another, one pass solves the joint exactly, and friction and limits feel the true inertia.
#include "physics/collider.hpp"
#include "physics/solver_rows.hpp"

namespace rw {
namespace {

constexpr size_t freedoms = 6;

// What a unit impulse along a row gives the child and its parent.
struct Direction {
    Quad linear, first_moment, second_moment;
};

// The speed along one that a unit impulse along the other makes.
float coupling(const Direction &a, const Direction &b, const Side &first, const Side &second) {
    return sum(a.linear * b.linear * (first.inverse_mass + second.inverse_mass) +
               a.first_moment * (first.inverse_inertia * b.first_moment) +
               a.second_moment * (second.inverse_inertia * b.second_moment));
}

// The last is the way that it moves.
std::array<Direction, freedoms> directions_of(const rw_collider &child, const Side &first,
                                              const Side &second) {
    const rw_joint_def &def = child.joint->def;
    const Quad axis = to_quad(rw_rotate(child.pose.rotation, def.axis));
    const Quad one = to_quad(rw_rotate(child.pose.rotation, rw_perpendicular(def.axis)));
    const Quad other = cross(axis, one), anchor = to_quad(rw_transform(child.pose, def.anchor));
    const auto turning = [](Quad way) { return Direction{Quad{}, way, -way}; };
    const auto sliding = [&](Quad way) {
        return Direction{way, cross(anchor - first.centre, way),
                         cross(way, anchor - second.centre)};
    };
    std::array<Direction, freedoms> all = {turning(one),   turning(other), sliding(one),
                                           sliding(other), turning(axis),  sliding(axis)};
    if (def.kind == RW_JOINT_REVOLUTE) {
        std::swap(all[freedoms - 2], all[freedoms - 1]);
    }
    return all;
}

void make_orthogonal(std::array<Direction, freedoms> &all, const Side &first, const Side &second) {
    for (size_t i = 0; i + 1 < freedoms; i++) {
        const Direction &done = all[i];
        const float give = coupling(done, done, first, second);
        for (size_t j = i + 1; j < freedoms; j++) {
            const float share = coupling(all[j], done, first, second) / give;
            all[j] = {all[j].linear - done.linear * share,
                      all[j].first_moment - done.first_moment * share,
                      all[j].second_moment - done.second_moment * share};
        }
    }
}

// A row wants this speed, with an impulse between the limits.
struct Demand {
    float speed = 0, least = -INFINITY, most = INFINITY;
    float softness = 0; // the speed that it gives up for each unit of impulse
};

std::array<Demand, RW_JOINT_ROWS> demands_of(const Joint &joint, float dt) {
    std::array<Demand, RW_JOINT_ROWS> all{};
    const rw_joint_settings &settings = joint.settings;
    const Demand none = {0, 0, 0};
    const float drive = joint.drive_force * dt, friction = settings.friction * dt;
    const float damping = settings.damping * dt;
    const auto limit = [&](float position, float least, float most) {
        const float speed = (position - joint.position) / dt;
        return fabsf(speed) < 1e6f ? Demand{speed, least, most} : none;
    };
    all[5] = {joint.drive_speed, -drive, drive};
    all[6] = damping > 1e-12f ? Demand{0, -INFINITY, INFINITY, 1 / damping} : none;
    all[7] = {0, -friction, friction};
    const bool locked = settings.low == settings.high;
    all[8] = locked ? Demand{} : limit(settings.low, 0, INFINITY);
    all[9] = locked ? none : limit(settings.high, -INFINITY, 0);
    return all;
}

} // namespace

void Solver::add_link(const Link &link, float dt) {
    const Joint &joint = *link.child->joint;
    const int first_id = getOrInitSolverBody(*link.child->body, dt);
    const int second_id = getOrInitSolverBody(*link.parent, dt);
    const Side first(m_tmpSolverBodyPool, first_id), second(m_tmpSolverBodyPool, second_id);
    Pair<Kept> pair(m_tmpSolverBodyPool[first_id], m_tmpSolverBodyPool[second_id]);
    auto directions = directions_of(*link.child, first, second);
    make_orthogonal(directions, first, second);
    const auto demands = demands_of(joint, dt);
    for (size_t i = 0; i < RW_JOINT_ROWS; i++) {
        const Direction &way = directions[std::min(i, freedoms - 1)];
        const Demand &demand = demands[i];
        btSolverConstraint &row =
            add_row(joint_rows, first, second, way.linear, way.first_moment, way.second_moment);
        const float give = 1 / row.m_jacDiagABInv;
        row.m_cfm = demand.softness;
        row.m_jacDiagABInv = 1 / (give + demand.softness);
        row.m_rhs = (demand.speed + row.m_rhs * give) * row.m_jacDiagABInv;
        row.m_lowerLimit = demand.least;
        row.m_upperLimit = demand.most;
        pair.push(row, rw_clamp(joint.impulses[i], demand.least, demand.most));
    }
    pair.put_back();
}

float Solver::relax_joints() {
    return sweep<Kept>(joint_rows, m_tmpSolverBodyPool, [](Pair<Kept> &pair, auto &row) {
        return pair.relax<true>(row, row.m_lowerLimit, row.m_upperLimit);
    });
}

void Solver::store_joints() {
    int row = 0;
    for (const Link &link : links) {
        for (float &impulse : link.child->joint->impulses) {
            impulse = joint_rows[row++].m_appliedImpulse;
        }
    }
}

} // namespace rw
