// The distance between any two convex shapes, by Bullet's GJK and EPA.
#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include "physics/convert.hpp"
#include "physics/gap.hpp"

namespace rw {
namespace {

// Lends GJK a hull's vertices. It has no margin, so that it is no larger than they are.
class BulletHull : public btConvexInternalShape {
public:
    explicit BulletHull(const rw_hull &lent) : hull(lent) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
        m_collisionMargin = 0;
    }

    [[nodiscard]] btVector3
    localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override {
        return to_bullet(rw_hull_extreme(&hull, from_bullet(direction)));
    }

    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions,
                                                           btVector3 *vertices,
                                                           int count) const override {
        for (int i = 0; i < count; i++) {
            vertices[i] = localGetSupportingVertexWithoutMargin(directions[i]);
        }
    }

    void calculateLocalInertia(btScalar /*mass*/, btVector3 &inertia) const override {
        inertia.setZero(); // GJK never asks
    }

    [[nodiscard]] const char *getName() const override {
        return "hull";
    }

private:
    const rw_hull &hull;
};

template <typename Use> void with_bullet_shape(const rw_shape &shape, const Use &use) {
    const rw_vec3 half = shape.half;
    const float margin = rounding_of(half);
    if (is_round(shape)) {
        use(btCapsuleShapeZ(half.x, 2 * (half.z - half.x)));
    } else if (shape.kind == RW_SHAPE_BOX) {
        btBoxShape box(to_bullet(half));
        box.setMargin(margin);
        use(box);
    } else if (shape.kind == RW_SHAPE_HULL) {
        use(BulletHull(*shape.hull));
    } else {
        btCylinderShapeZ cylinder(to_bullet(half));
        cylinder.setMargin(margin);
        use(cylinder);
    }
}

} // namespace

bool gap_by_search(const rw_shape &first, const rw_shape &second, rw_gap &gap) {
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = to_bullet(first.pose);
    input.m_transformB = to_bullet(second.pose);
    btPointCollector result;
    if (first.kind == RW_SHAPE_BOX && second.kind == RW_SHAPE_BOX) {
        // Exact, and much quicker than EPA, but it only answers for boxes that overlap.
        const btBoxShape a(to_bullet(first.half)), b(to_bullet(second.half));
        btBoxBoxDetector(&a, &b).getClosestPoints(input, result, nullptr);
    }
    if (!result.m_hasResult) {
        with_bullet_shape(first, [&](const btConvexShape &a) {
            with_bullet_shape(second, [&](const btConvexShape &b) {
                btVoronoiSimplexSolver simplex;
                simplex.setEqualVertexThreshold(1e-10f); // the default merges points 1 cm apart
                btGjkEpaPenetrationDepthSolver depth;
                btGjkPairDetector(&a, &b, &simplex, &depth)
                    .getClosestPoints(input, result, nullptr);
            });
        });
    }
    if (result.m_hasResult) {
        gap = {result.m_distance, from_bullet(result.m_normalOnBInWorld),
               from_bullet(result.m_pointInWorld)};
    }
    return result.m_hasResult;
}

} // namespace rw
