// Contacts by Bullet's own algorithms and persistent manifolds. Between steps the points are kept
// in the world's list, in the order of the parts, and the manifolds are made from that anew. So a
// snapshot holds all that a contact remembers, whatever the broadphase has been through.
#pragma once

#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>

#include <vector>

#include "physics/bullet/rows.h"

namespace wriggle {

class BulletContacts final : public btOverlapFilterCallback {
 public:
  BulletContacts(BulletScene& scene, btCollisionDispatcher& dispatcher)
      : scene_(scene), dispatcher_(dispatcher) {}
  BulletContacts(const BulletContacts&) = delete;
  BulletContacts& operator=(const BulletContacts&) = delete;
  ~BulletContacts() override { release(); }

  /// A point's first guess of friction is its `m_lateralFrictionDir1`, as an impulse.
  void find(btBroadphasePairArray& pairs, const btDispatcherInfo& info);

  /// Takes the impulses that the solver has found into the world's contacts and the links' touch.
  void keep_impulses(const BulletRows& rows);

  std::vector<btPersistentManifold*> manifolds;

 private:
  struct Side {
    btCollisionObject* object;
    BulletScene::Owner owner;
  };

  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override;
  void find_soft(btBroadphasePair& pair, const btDispatcherInfo& info);
  void find_between(const Side& a, const Side& b, std::span<const Contact> previous,
                    const btDispatcherInfo& info);
  void add_manifolds(const Side& a, const Side& b, std::span<const Contact> contacts);
  void release();

  BulletScene& scene_;
  btCollisionDispatcher& dispatcher_;
  std::vector<Contact> previous_;
};

}  // namespace wriggle
