// Making, moving and removing colliders.
#include <mutex>
#include <new>

#include "physics/state.hpp"

namespace rw {

std::unique_ptr<btRigidBody> make_rigid_body() {
    // The constructor counts bodies in a variable that all of Bullet shares.
    static std::mutex counter;
    const std::scoped_lock lock(counter);
    return std::make_unique<btRigidBody>(0.0f, nullptr, nullptr);
}

void wake(rw_collider &collider) {
    collider.still_time = 0;
    if (!collider.awake) {
        collider.awake = true;
        collider.awake_place = collider.physics->awake.size();
        collider.physics->awake.push_back(&collider);
    }
}

namespace {

// Returns the box about them all.
Bounds pose_shapes(rw_collider &collider, const Frame &frame) {
    const size_t count = collider.shapes.size();
    const rw_shape *const local = collider.local_shapes.data();
    rw_shape *const shapes = collider.shapes.data();
    Bounds *const bounds = collider.shape_bounds.data();
    // A body that is all decoration still needs a place in the tree.
    Bounds all = count == 0 ? Bounds{frame.position, frame.position} : Bounds::empty();
    for (size_t i = 0; i < count; i++) {
        const Frame placed = frame.compose(Frame(local[i].pose));
        placed.store(shapes[i].pose);
        bounds[i] = bounds_of(local[i], placed);
        all = all.with(bounds[i]);
    }
    return all;
}

// A sleeper would otherwise hang in the air when its support goes, or stay inside what arrives.
void wake_neighbours(const rw_collider &collider) {
    Broadphase &broadphase = collider.physics->broadphase;
    for (const Bounds &bounds : collider.shape_bounds) {
        const Bounds region = bounds.grown(2 * touch_distance);
        for (rw_collider *other : broadphase.within(region, RW_LAYER_DYNAMIC)) {
            wake(*other);
        }
    }
}

// A step sorts the list before it uses it, so the last may fill the gap. The sort moves colliders
// from their noted places, and the first removal to notice notes them all afresh.
void drop_from_awake(const rw_collider &collider) {
    auto &awake = collider.physics->awake;
    const auto is_in_place = [&] {
        return collider.awake_place < awake.size() && awake[collider.awake_place] == &collider;
    };
    if (collider.awake && !is_in_place()) {
        for (size_t i = 0; i < awake.size(); i++) {
            awake[i]->awake_place = i;
        }
    }
    if (is_in_place()) {
        awake.back()->awake_place = collider.awake_place;
        awake[collider.awake_place] = awake.back();
        awake.pop_back();
    }
}

void forget_contacts(const rw_collider &collider) {
    auto &forgotten = collider.physics->forgotten;
    if (forgotten.size() == forgotten.capacity()) {
        drop_forgotten_contacts(*collider.physics);
    }
    forgotten.insert(std::upper_bound(forgotten.begin(), forgotten.end(), collider.key),
                     collider.key);
}

void set_body_mass(rw_collider &collider) {
    const bool dynamic = collider.is_dynamic();
    collider.body->setMassProps(dynamic ? collider.mass : 0,
                                to_bullet(dynamic ? collider.inertia : rw_vec3{}));
    collider.body->setCollisionFlags(dynamic ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
}

std::unique_ptr<rw_collider> build(rw_physics &physics, const rw_collider_def &def) {
    auto collider = std::make_unique<rw_collider>();
    collider->physics = &physics;
    collider->key = collider_key(def.id, def.member);
    collider->id = collider->owner = def.id;
    collider->layer = def.layer;
    collider->material = def.material;
    collider->mass = def.mass;
    collider->local_shapes.assign(def.shapes, def.shapes + def.shape_count);
    collider->shapes = collider->local_shapes;
    collider->shape_bounds.resize(collider->local_shapes.size());
    collider->bounds = pose_shapes(*collider, Frame(def.pose));
    weigh(*collider, def);
    collider->set_pose(Frame(def.pose));
    if (def.layer == RW_LAYER_STATIC) {
        return collider;
    }
    collider->body = make_rigid_body();
    if (def.upright != nullptr) {
        collider->rows = std::make_unique<Rows>(*collider->body, *physics.ground);
        collider->body->setFlags(0); // no gyroscopic torque
    }
    set_body_mass(*collider);
    return collider;
}

} // namespace

bool is_forgotten(const rw_physics &physics, const Contact &contact) {
    const auto &keys = physics.forgotten;
    return std::binary_search(keys.begin(), keys.end(), std::get<0>(contact.key)) ||
           std::binary_search(keys.begin(), keys.end(), std::get<1>(contact.key));
}

void drop_forgotten_contacts(rw_physics &physics) {
    if (physics.forgotten.empty()) {
        return;
    }
    const auto involved = [&](const Contact &contact) { return is_forgotten(physics, contact); };
    auto &contacts = physics.contacts;
    contacts.erase(std::remove_if(contacts.begin(), contacts.end(), involved), contacts.end());
    physics.forgotten.clear();
}

void teleport_alone(rw_collider &collider, rw_pose pose) {
    wake_neighbours(collider);
    rw_collider_place(&collider, pose);
    wake_neighbours(collider);
    forget_contacts(collider);
}

void change_holder(rw_collider &collider, rw_id holder) {
    if (collider.joint != nullptr) {
        return; // its owner is that of what it hangs from
    }
    collider.layer = holder != 0 ? RW_LAYER_LIMB : RW_LAYER_DYNAMIC;
    collider.owner = holder != 0 ? holder : collider.id;
    set_body_mass(collider);
    share_owner(collider);
}

} // namespace rw

rw_collider *rw_collider_create(rw_physics *physics, const rw_collider_def *def, rw_error *error) {
    try {
        const size_t count = physics->collider_count + 1;
        physics->broadphase.reserve(count, def->layer);
        if (physics->awake.capacity() < count) {
            // So that forgetting and waking cannot fail.
            physics->forgotten.reserve(2 * count);
            physics->awake.reserve(2 * count);
        }
        auto collider = rw::build(*physics, *def);
        physics->broadphase.insert(*collider);
        physics->collider_count = count;
        if (collider->is_dynamic() && !def->asleep) {
            rw::wake(*collider);
        }
        return collider.release();
    } catch (const std::bad_alloc &) {
        rw_fail_memory(error);
        return nullptr;
    }
}

void rw_collider_destroy(rw_collider *collider) {
    if (collider == nullptr) {
        return;
    }
    const std::unique_ptr<rw_collider> owned(collider);
    rw_physics &physics = *collider->physics;
    rw::detach_all(*collider);
    physics.broadphase.remove(*collider);
    rw::wake_neighbours(*collider);
    rw::forget_contacts(*collider);
    rw::drop_from_awake(*collider);
    physics.collider_count--;
}

rw_pose rw_collider_pose(const rw_collider *collider) {
    return collider->pose;
}

rw_vec3 rw_collider_centre_of_mass(const rw_collider *collider) {
    return collider->centre();
}

bool rw_collider_asleep(const rw_collider *collider) {
    return collider->is_dynamic() && !collider->awake;
}

const rw_shape *rw_collider_shapes(const rw_collider *collider, int *count) {
    *count = static_cast<int>(collider->shapes.size());
    return collider->shapes.data();
}

rw_twist rw_collider_velocity(const rw_collider *collider) {
    return collider->velocity;
}

void rw_collider_set_velocity(rw_collider *collider, rw_twist velocity) {
    collider->velocity = velocity;
    if (collider->is_dynamic() || collider->is_moving()) {
        rw::wake(*collider);
    }
}

void rw_collider_aim(rw_collider *collider, rw_pose pose) {
    const rw_pose from = {collider->centre(), collider->pose.rotation};
    const rw_pose to = {rw_transform(pose, collider->mass_frame.position), pose.rotation};
    rw_collider_set_velocity(collider, rw_twist_between(from, to, collider->physics->dt));
}

void rw_collider_place(rw_collider *collider, rw_pose pose) {
    const rw::Frame frame(pose);
    collider->set_pose(frame);
    collider->physics->broadphase.set_bounds(*collider, rw::pose_shapes(*collider, frame));
}

void rw_collider_teleport(rw_collider *collider, rw_pose pose) {
    rw::teleport_alone(*collider, pose);
    rw::bring_children(*collider);
}

void rw_collider_apply_force(rw_collider *collider, rw_vec3 force, rw_vec3 torque) {
    collider->force = rw_add(collider->force, force);
    collider->torque = rw_add(collider->torque, torque);
    rw::wake(*collider);
}

void rw_collider_set_rows(rw_collider *upright, const rw_row *rows, int count) {
    std::copy_n(rows, count, upright->rows->rows.begin());
    if (count != upright->rows->count) {
        upright->rows->impulses = {}; // they were for other rows
    }
    upright->rows->count = count;
}

void rw_collider_set_holder(rw_collider *collider, rw_id holder) {
    rw::change_holder(*collider, holder);
    collider->force = collider->torque = {};
    rw::forget_contacts(*collider);
    rw::wake(*collider);
}

void rw_collider_pass_limbs(rw_collider *collider, rw_id owner, float duration) {
    collider->thrower = owner;
    collider->thrown_time = duration;
}

void rw_collider_set_inert(rw_collider *limb, bool inert) {
    limb->inert = inert;
}
