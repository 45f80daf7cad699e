// Bullet's sequential impulse solver, given our contacts.
//
// Bullet prepares the bodies and the constraints, iterates until they are met, and applies the
// result. The contacts' rows are made and relaxed here, for three reasons. Bullet starts only the
// normal impulses from the last step's, so a chair that pushes a box would spend all its iterations
// finding the same forces again. Its split impulses count themselves in a variable that all threads
// share. And its way in, through manifolds, is a seventh of a whole step.
#ifndef RW_PHYSICS_SOLVER_HPP
#define RW_PHYSICS_SOLVER_HPP

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

#include <vector>

#include "physics/contact.hpp"

namespace rw {

// A contact, and the bodies that stand for its colliders.
struct Meeting {
    Contact *contact;
    btRigidBody *first, *second;
    float friction;
};

// A collider that has a joint, and the body that stands for its parent.
struct Link {
    rw_collider *child;
    btRigidBody *parent;
};

class Solver final : public btSequentialImpulseConstraintSolver {
public:
    // What the next solveGroup solves in place of manifolds. It starts from their impulses, and
    // leaves its own there. Every constraint that it is given must be a Rows.
    std::vector<Meeting> meetings;
    std::vector<Link> links;

    void prefetch() const;

    // Clears away what a solveGroup that threw has left, which the next would take for its own.
    void abandon();

protected:
    void convertContacts(btPersistentManifold **manifolds, int manifold_count,
                         const btContactSolverInfo &settings) override;
    void solveGroupCacheFriendlySplitImpulseIterations(
        btCollisionObject **bodies, int body_count, btPersistentManifold **manifolds,
        int manifold_count, btTypedConstraint **constraints, int constraint_count,
        const btContactSolverInfo &settings, btIDebugDraw *drawer) override;
    btScalar solveSingleIteration(int iteration, btCollisionObject **bodies, int body_count,
                                  btPersistentManifold **manifolds, int manifold_count,
                                  btTypedConstraint **constraints, int constraint_count,
                                  const btContactSolverInfo &settings,
                                  btIDebugDraw *drawer) override;
    btScalar solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int body_count,
                                           const btContactSolverInfo &settings) override;

private:
    // The memory that the latest solve worked in.
    struct Used {
        const void *start;
        size_t size;
    };
    std::array<Used, 4> used{};
    btConstraintArray joint_rows; // RW_JOINT_ROWS for each link

    void add_meeting(const Meeting &meeting, const btContactSolverInfo &settings);
    // These three are in solver_joints.cpp.
    void add_link(const Link &link, float dt);
    float relax_joints();
    void store_joints();
    template <typename Visit> void for_each_row(const Visit &visit);
};

} // namespace rw

#endif
