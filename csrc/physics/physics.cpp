// A physics world's life, and its step.
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>

#include "physics/state.hpp"

namespace rw {
namespace {

// An island sleeps when no point of it has moved faster than this, for this long.
constexpr float sleep_speed = 0.02f;
constexpr float sleep_time = 0.5f;

// Bullet never looks at what its allocator returns.
void *allocate_or_throw(size_t size) {
    void *block = std::malloc(size); // NOLINT(*-no-malloc): Bullet frees it
    return block != nullptr ? block : throw std::bad_alloc();
}

// A thread's first exception allocates, and ends the process if it cannot. This does that early.
void prepare_to_throw() {
    [[maybe_unused]] const volatile int under_way = std::uncaught_exceptions();
}

void move(rw_collider &collider) {
    if (collider.joint != nullptr) {
        return; // it follows its parent
    }
    if (collider.is_dynamic()) {
        const rw_pose frame = rw_relative(collider.mass_frame, rw_pose_at({}));
        rw_pose pose = rw_compose(collider.destination, frame);
        pose.rotation = rw_quat_normalize(pose.rotation);
        if (collider.rows != nullptr) {
            collider.set_pose(Frame(pose)); // its shapes follow when its owner places it
        } else {
            rw_collider_place(&collider, pose);
        }
    } else if (collider.layer == RW_LAYER_KINEMATIC) {
        rw_collider_place(&collider,
                          rw_pose_advance(collider.pose, collider.velocity, collider.physics->dt));
    }
}

void fall_asleep(rw_physics &physics) {
    auto &still_times = physics.scratch.island_still_time;
    still_times.assign(physics.awake.size(), INFINITY);
    for (rw_collider *collider : physics.scratch.members) {
        const bool still = collider->rows == nullptr && collider->top_speed() < sleep_speed;
        collider->still_time = still ? collider->still_time + physics.dt : 0;
        still_times[collider->island] = rw_min(still_times[collider->island], collider->still_time);
    }
    for (rw_collider *collider : physics.awake) {
        collider->searched = false;
        collider->lookahead = 0;
        collider->foreseen = {};
        collider->awake = collider->is_dynamic() ? still_times[collider->island] < sleep_time
                                                 : collider->is_moving();
        if (!collider->awake) {
            collider->velocity = {};
        }
    }
    auto &awake = physics.awake;
    const auto sleeping = [](const rw_collider *collider) { return !collider->awake; };
    awake.erase(std::remove_if(awake.begin(), awake.end(), sleeping), awake.end());
}

} // namespace
} // namespace rw

rw_physics *rw_physics_create(float dt, rw_error *error) {
    static std::once_flag is_set;
    std::call_once(is_set, btAlignedAllocSetCustom, rw::allocate_or_throw, nullptr);
    rw::prepare_to_throw();
    try {
        auto physics = std::make_unique<rw_physics>();
        physics->dt = dt;
        return physics.release();
    } catch (const std::bad_alloc &) {
        rw_fail_memory(error);
        return nullptr;
    }
}

void rw_physics_destroy(rw_physics *physics) {
    if (physics == nullptr) {
        return;
    }
    const std::unique_ptr<rw_physics> owned(physics);
    const auto everywhere = [](const rw::Bounds & /*bounds*/) { return true; };
    for (rw_collider *collider : physics->broadphase.search(everywhere, RW_LAYERS_ALL)) {
        const std::unique_ptr<rw_collider> leftover(collider);
    }
}

bool rw_physics_step(rw_physics *physics, rw_error *error) {
    rw::prepare_to_throw();
    try {
        rw::find_contacts(*physics);
        rw::solve(*physics);
        rw::stop_tunnelling(*physics);
        rw::rebound(*physics);
        for (rw_collider *collider : physics->awake) {
            rw::move(*collider);
        }
        rw::move_joints(*physics);
        rw::fall_asleep(*physics);
        return true;
    } catch (const std::bad_alloc &) {
        physics->solver.abandon();
        return rw_fail_memory(error);
    }
}
