// Bullet's sequential impulse solver, with a warm start for friction and for rows.
//
// Bullet starts only the normal impulses from the last step's. A chair that pushes a box then
// spends all its iterations finding the same friction and wheel forces again.
#ifndef RW_PHYSICS_SOLVER_HPP
#define RW_PHYSICS_SOLVER_HPP

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace rw {

// Every constraint must be a Rows. A point's m_userPersistentData must point to an rw_vec3: the
// friction impulse to start from.
class Solver final : public btSequentialImpulseConstraintSolver {
protected:
    btScalar solveGroupCacheFriendlySetup(btCollisionObject **bodies, int body_count,
                                          btPersistentManifold **manifolds, int manifold_count,
                                          btTypedConstraint **constraints, int constraint_count,
                                          const btContactSolverInfo &settings,
                                          btIDebugDraw *drawer) override;
    btScalar solveSingleIteration(int iteration, btCollisionObject **bodies, int body_count,
                                  btPersistentManifold **manifolds, int manifold_count,
                                  btTypedConstraint **constraints, int constraint_count,
                                  const btContactSolverInfo &settings,
                                  btIDebugDraw *drawer) override;
    btScalar solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int body_count,
                                           const btContactSolverInfo &settings) override;

private:
    void add_impulse(btSolverConstraint &row, float impulse);
    float relax(btSolverConstraint &row, float least, float most);
    template <typename Visit> void for_each_row(const Visit &visit);
};

} // namespace rw

#endif
