#include "physics/bullet/contacts.h"

#include <BulletCollision/BroadphaseCollision/btCollisionAlgorithm.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btManifoldResult.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include <algorithm>
#include <tuple>

#include "physics/bullet/world.h"
#include "physics/collision/manifold.h"
#include "physics/description/tolerances.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

/// m. A point of an earlier step is dropped once it has parted or slid this far.
constexpr double breaking_distance = 2e-3;

btCollisionObject* object_of(const btBroadphaseProxy* proxy) {
  return static_cast<btCollisionObject*>(proxy->m_clientObject);
}

/// Whether it is convex, and can touch along a line or a face.
bool has_flats(const btCollisionObject& object) {
  const btCollisionShape& shape = *object.getCollisionShape();
  return shape.isConvex() && shape.getShapeType() != SPHERE_SHAPE_PROXYTYPE;
}

/// Puts what an algorithm finds into one manifold, also for a compound's or a mesh's pieces.
class Collector final : public btManifoldResult {
 public:
  Collector(const btCollisionObjectWrapper& a, const btCollisionObjectWrapper& b,
            btPersistentManifold& kept, double margin)
      : btManifoldResult(&a, &b), kept_(kept) {
    m_closestPointDistanceThreshold = margin;
  }

  void addContactPoint(const btVector3& normal, const btVector3& on_second,
                       btScalar depth) override {
    const bool swapped = m_manifoldPtr->getBody0() != kept_.getBody0();
    const btVector3 on_first = on_second + depth * normal;
    add(swapped ? on_second : on_first, swapped ? -normal : normal, depth);
  }

  void add(const btVector3& on_a, const btVector3& normal, btScalar depth) {
    if (depth > m_closestPointDistanceThreshold) return;
    const btVector3 on_b = on_a - depth * normal;
    btManifoldPoint point(kept_.getBody0()->getWorldTransform().invXform(on_a),
                          kept_.getBody1()->getWorldTransform().invXform(on_b), normal, depth);
    point.m_positionWorldOnA = on_a;
    point.m_positionWorldOnB = on_b;
    if (const int same = kept_.getCacheEntry(point); same >= 0) {
      kept_.replaceContactPoint(point, same);
    } else {
      kept_.addManifoldPoint(point, true);
    }
    ++found;
    last = point;
  }

  [[nodiscard]] bool has(const btVector3& own_on_a) const {
    return kept_.getCacheEntry({own_on_a, {}, {}, 0}) >= 0;
  }

  int found = 0;
  btManifoldPoint last;

 private:
  btPersistentManifold& kept_;
};

/// Against a plane Bullet finds one point in a step, so what lands flat would sink until it has
/// gathered enough. These are the points that it would find if the shape leaned to each side.
void add_leaning_points(const btConvexShape& shape, const btTransform& place, const Collider& plane,
                        Collector& collector) {
  constexpr double lean = 0.2;
  const btVector3 up = to_bullet(plane.basis.z);
  const btVector3 own_up = up * place.getBasis();
  const int type = shape.getShapeType();
  const int axis =
      type == CAPSULE_SHAPE_PROXYTYPE    ? static_cast<const btCapsuleShape&>(shape).getUpAxis()
      : type == CYLINDER_SHAPE_PROXYTYPE ? static_cast<const btCylinderShape&>(shape).getUpAxis()
                                         : -1;
  const bool lies = type == CAPSULE_SHAPE_PROXYTYPE || (axis >= 0 && std::abs(own_up[axis]) < 0.95);
  btVector3 along(0, 0, 0);
  along[lies ? axis : own_up.furthestAxis()] = 1;
  const btVector3 across = own_up.cross(along);
  for (const auto& [a, b] : {std::pair(1, 1), {-1, -1}, {1, -1}, {-1, 1}}) {
    if (lies && a != b) return;
    const btVector3 direction = lean * (a * along + (lies ? 0 : b) * across) - own_up;
    const btVector3 point = type == BOX_SHAPE_PROXYTYPE
                                ? place * shape.localGetSupportingVertex(direction)
                                : place * shape.localGetSupportingVertexWithoutMargin(direction) -
                                      shape.getMargin() * up;
    collector.add(point, up, up.dot(point - to_bullet(plane.pose.position)));
  }
}

/// Between two convex shapes, too, it finds one point, about which a thing would turn in a gripper.
/// These are the points that its GJK finds with the first shape a little way off, and rocked.
void add_rocking_points(const btCollisionObject& a, const btCollisionObject& b, double size,
                        Collector& collector) {
  constexpr double angle = 0.01;
  const btManifoldPoint first = collector.last;
  const btVector3& normal = first.m_normalWorldOnB;
  const btVector3& pivot = first.m_positionWorldOnA;
  const btVector3 off = (2 * angle * size - first.getDistance()) * normal;
  btVector3 along;
  btVector3 across;
  btPlaneSpace1(normal, along, across);
  for (const btVector3& axis : {along, -along, across, -across}) {
    const btQuaternion turn(axis, angle);
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA =
        btTransform(turn, pivot + off - quatRotate(turn, pivot)) * a.getWorldTransform();
    input.m_transformB = b.getWorldTransform();
    btVoronoiSimplexSolver simplex;
    btPointCollector nearest;
    btGjkPairDetector(static_cast<const btConvexShape*>(a.getCollisionShape()),
                      static_cast<const btConvexShape*>(b.getCollisionShape()), &simplex, nullptr)
        .getClosestPoints(input, nearest, nullptr);
    if (!nearest.m_hasResult) continue;
    const btVector3 own = input.m_transformA.invXform(
        nearest.m_pointInWorld + nearest.m_distance * nearest.m_normalOnBInWorld);
    const btVector3 on_a = a.getWorldTransform() * own;
    if (!collector.has(own)) collector.add(on_a, normal, normal.dot(on_a - nearest.m_pointInWorld));
  }
}

/// Bullet meets a soft body with a plane's triangles made thick, and it would rest 8 cm too high.
/// These are the contacts that Bullet makes with a convex shape, from the true distance.
void add_ground_contacts(btSoftBody& body, const btCollisionObject& object,
                         const Collider& ground) {
  const double dt = body.m_sst.sdt;
  const double friction = body.m_cfg.kDF * object.getFriction();
  for (int i = 0; i < body.m_nodes.size(); ++i) {
    btSoftBody::Node& node = body.m_nodes[i];
    if (node.m_im <= 0 || node.m_battach != 0) continue;
    const Vec3 own = ground.own(from_bullet(node.m_x));
    const auto below = ground.shape.field ? ground.surface_of(*ground.shape.field).at(own.x, own.y)
                                          : HeightSurface::Spot{{own.x, own.y, 0}, {0, 0, 1}};
    if (!below) continue;
    const double gap =
        dot(own - below->point, below->normal) - body.getCollisionShape()->getMargin();
    if (gap >= 0) continue;
    const btVector3 normal = to_bullet(ground.basis * below->normal);
    const btVector3 moved = node.m_x - node.m_q;
    const double pressed = moved.dot(normal);
    btSoftBody::RContact contact{};
    contact.m_cti.m_colObj = &object;
    contact.m_cti.m_normal = normal;
    contact.m_cti.m_offset = gap - normal.dot(node.m_x);
    contact.t1 = contact.t2 = btVector3(0, 0, 0);
    contact.m_node = &node;
    contact.m_c0 = btMatrix3x3::getIdentity() * (1 / (node.m_im * dt));
    contact.m_c1 = node.m_x - object.getWorldTransform().getOrigin();
    contact.m_c2 = node.m_im * dt;
    contact.m_c3 =
        (moved - pressed * normal).length() < std::abs(pressed) * friction ? 0 : 1 - friction;
    contact.m_c4 = body.m_cfg.kKHR;
    body.m_rcontacts.push_back(contact);
  }
}

/// Of the points from `first` on, drops those that would stop a part which only passes the other.
void drop_ghosts(const Collider& a, const Collider& b, std::vector<Contact>& points,
                 std::ptrdiff_t first, double dt) {
  const auto stops = [&](const Contact& c) {
    const Vec3 travel = dt * (Convex(b).velocity_at(c.point) - Convex(a).velocity_at(c.point));
    return native::heads_into(dot(travel, c.normal), c.distance, norm(travel),
                              native::graze_depth(std::min(a.radius, b.radius)));
  };
  if (std::none_of(points.begin() + first, points.end(), stops)) return;
  const std::optional<Approach> met = approach_of(Convex(a), Convex(b), a.margin_to(b), dt);
  if (!met) return;
  const Vec3 travel = dt * (Convex(b).velocity_at(met->point) - Convex(a).velocity_at(met->point));
  if (!met->passes && dot(travel, met->normal) > std::max(met->distance, 0.0) + norm(travel) / 100)
    return;
  const auto ghost = [&](const Contact& c) {
    return stops(c) && dot(c.normal, met->normal) < 0.9999;
  };
  points.erase(std::remove_if(points.begin() + first, points.end(), ghost), points.end());
}

}  // namespace

bool BulletContacts::needBroadphaseCollision(btBroadphaseProxy* first,
                                             btBroadphaseProxy* second) const {
  const BulletScene::Owner* a = scene_.owner_of(*object_of(first));
  const BulletScene::Owner* b = scene_.owner_of(*object_of(second));
  if (a != nullptr && b != nullptr && !a->plain && !b->plain) return can_touch(*a->part, *b->part);
  return (first->m_collisionFilterGroup & second->m_collisionFilterMask) != 0 &&
         (second->m_collisionFilterGroup & first->m_collisionFilterMask) != 0;
}

void BulletContacts::release() {
  for (btPersistentManifold* manifold : std::exchange(manifolds, {})) {
    dispatcher_.releaseManifold(manifold);
  }
}

void BulletContacts::find(btBroadphasePairArray& pairs, const btDispatcherInfo& info) {
  release();
  std::vector<std::pair<Side, Side>> rigid;
  std::vector<btBroadphasePair*> soft;
  for (int i = 0; i < pairs.size(); ++i) {
    btCollisionObject* first = object_of(pairs[i].m_pProxy0);
    btCollisionObject* second = object_of(pairs[i].m_pProxy1);
    const BulletScene::Owner* a = scene_.owner_of(*first);
    const BulletScene::Owner* b = scene_.owner_of(*second);
    if (a == nullptr || b == nullptr) {
      const auto takes_part = [](const btCollisionObject* object) {
        const btSoftBody* body = btSoftBody::upcast(object);
        return body != nullptr ? meets_others(*body) : object->hasContactResponse();
      };
      if (takes_part(first) && takes_part(second)) soft.push_back(&pairs[i]);
      continue;
    }
    const bool meet =
        a->plain || b->plain
            ? dispatcher_.needsCollision(first, second) && dispatcher_.needsResponse(first, second)
            : !scene_.collisions().exempts(*a->part, *b->part) &&
                  !(first->isStaticOrKinematicObject() && second->isStaticOrKinematicObject());
    if (!meet) continue;
    rigid.push_back({{first, *a}, {second, *b}});
    const auto rank = [](const Collider& part) { return std::pair(part.is_ground(), part.index); };
    if (rank(*a->part) > rank(*b->part)) std::swap(rigid.back().first, rigid.back().second);
  }

  std::ranges::sort(soft, {}, [](const btBroadphasePair* pair) {
    return std::pair(pair->m_pProxy0->m_uniqueId, pair->m_pProxy1->m_uniqueId);
  });
  for (btBroadphasePair* pair : soft) find_soft(*pair, info);

  const auto key = [](const std::pair<Side, Side>& pair) {
    return std::pair(pair.first.owner.part->index, pair.second.owner.part->index);
  };
  std::ranges::sort(rigid, {}, key);
  std::vector<Contact>& contacts = scene_.collisions().contacts;
  std::swap(previous_, contacts);
  contacts.clear();
  for (const auto& pair : rigid) {
    const auto old = std::ranges::equal_range(previous_, key(pair), {},
                                              [](const Contact& c) { return std::pair(c.a, c.b); });
    const std::size_t first = contacts.size();
    find_between(pair.first, pair.second, old, info);
    add_manifolds(pair.first, pair.second, std::span(contacts).subspan(first));
  }
}

void BulletContacts::find_soft(btBroadphasePair& pair, const btDispatcherInfo& info) {
  btCollisionObject* soft = object_of(pair.m_pProxy0);
  btCollisionObject* other = object_of(pair.m_pProxy1);
  if (btSoftBody::upcast(soft) == nullptr) std::swap(soft, other);
  const BulletScene::Owner* owner = scene_.owner_of(*other);
  if (owner != nullptr && !owner->plain && owner->part->is_ground()) {
    add_ground_contacts(*btSoftBody::upcast(soft), *other, *owner->part);
  } else {
    btCollisionDispatcher::defaultNearCallback(pair, dispatcher_, info);
  }
}

void BulletContacts::find_between(const Side& a, const Side& b, std::span<const Contact> previous,
                                  const btDispatcherInfo& info) {
  std::vector<Contact>& contacts = scene_.collisions().contacts;
  const Collider& part_a = *a.owner.part;
  const Collider& part_b = *b.owner.part;
  // The broadphase's own pairs depend on the past, and these bounds do not.
  const btBroadphaseProxy& box_a = *a.object->getBroadphaseHandle();
  const btBroadphaseProxy& box_b = *b.object->getBroadphaseHandle();
  const double margin = part_a.margin_to(part_b);
  const bool ours = !a.owner.plain && !b.owner.plain;
  if (part_b.shape.field ? !a.owner.plain : ours && (part_a.triangles || part_b.triangles)) {
    // Terrain is a smooth surface that is solid below, which Bullet's triangles are not. And its
    // one manifold for a pair cannot hold a body in a corner of a mesh.
    if (part_a.bounds.within(margin, part_b.bounds))
      find_contacts(part_a, part_b, margin, info.m_timeStep, previous, contacts);
    return;
  }
  if (!TestAabbAgainstAabb2(box_a.m_aabbMin, box_a.m_aabbMax, box_b.m_aabbMin, box_b.m_aabbMax))
    return;

  const btTransform& place_a = a.object->getWorldTransform();
  const btTransform& place_b = b.object->getWorldTransform();
  const int type_a = a.object->getCollisionShape()->getShapeType();
  const int type_b = b.object->getCollisionShape()->getShapeType();
  btPersistentManifold kept(a.object, b.object, 0,
                            std::min({breaking_distance, part_a.radius / 10, part_b.radius / 10}),
                            0);
  const bool on_plane =
      type_b == STATIC_PLANE_PROXYTYPE && a.object->getCollisionShape()->isConvex();
  if (type_a != SPHERE_SHAPE_PROXYTYPE && type_b != SPHERE_SHAPE_PROXYTYPE && !on_plane) {
    for (const Contact& old : previous) {
      kept.addManifoldPoint({to_bullet(old.on_a), to_bullet(old.on_b), to_bullet(old.normal), 0},
                            true);
    }
    kept.refreshContactPoints(place_a, place_b);
  }

  const btCollisionObjectWrapper first(nullptr, a.object->getCollisionShape(), a.object, place_a,
                                       -1, -1);
  const btCollisionObjectWrapper second(nullptr, b.object->getCollisionShape(), b.object, place_b,
                                        -1, -1);
  Collector collector(first, second, kept, margin);
  const auto run = [&](ebtDispatcherQueryType query) {
    btCollisionAlgorithm* algorithm = dispatcher_.findAlgorithm(&first, &second, nullptr, query);
    if (algorithm == nullptr) return;
    algorithm->processCollision(&first, &second, info, &collector);
    algorithm->~btCollisionAlgorithm();
    dispatcher_.freeCollisionAlgorithm(algorithm);
  };
  // Two boxes have an algorithm of their own, which sees them only once they overlap.
  if (type_a == BOX_SHAPE_PROXYTYPE && type_b == type_a) run(BT_CONTACT_POINT_ALGORITHMS);
  if (collector.found == 0) {
    run(BT_CLOSEST_POINT_ALGORITHMS);
    if (collector.found == 1 && collector.last.getDistance() < kept.getContactBreakingThreshold() &&
        has_flats(*a.object) && has_flats(*b.object))
      add_rocking_points(*a.object, *b.object, std::min(part_a.radius, part_b.radius), collector);
  }
  if (on_plane && collector.found > 0 && type_a != SPHERE_SHAPE_PROXYTYPE) {
    add_leaning_points(*static_cast<const btConvexShape*>(a.object->getCollisionShape()), place_a,
                       part_b, collector);
  }

  const std::size_t start = contacts.size();
  for (int i = 0; i < kept.getNumContacts(); ++i) {
    const btManifoldPoint& point = kept.getContactPoint(i);
    contacts.push_back({.a = part_a.index,
                        .b = part_b.index,
                        .on_a = from_bullet(point.m_localPointA),
                        .on_b = from_bullet(point.m_localPointB),
                        .point = from_bullet(point.m_positionWorldOnA),
                        .normal = from_bullet(point.m_normalWorldOnB),
                        .distance = point.getDistance()});
  }
  if (ours && !part_b.is_ground())
    drop_ghosts(part_a, part_b, contacts, static_cast<std::ptrdiff_t>(start), info.m_timeStep);
  inherit_impulses(part_a, part_b, previous, std::span(contacts).subspan(start));
}

void BulletContacts::add_manifolds(const Side& a, const Side& b,
                                   std::span<const Contact> contacts) {
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    if (i % MANIFOLD_CACHE_SIZE == 0)
      manifolds.push_back(dispatcher_.getNewManifold(a.object, b.object));
    btManifoldPoint point(to_bullet(contact.on_a), to_bullet(contact.on_b),
                          to_bullet(contact.normal), contact.distance);
    point.m_positionWorldOnA = to_bullet(contact.point);
    point.m_positionWorldOnB = to_bullet(contact.point - contact.distance * contact.normal);
    point.m_appliedImpulse = contact.impulse.normal;
    point.m_lateralFrictionDir1 = to_bullet(contact.impulse.friction);
    point.m_lateralFrictionDir2.setZero();
    manifolds.back()->addManifoldPoint(point, true);
  }
}

void BulletContacts::keep_impulses(const BulletRows& rows) {
  const native::System<double>& s = scene_.tables().system();
  std::ranges::fill(s.touch, 0);
  auto contact = scene_.collisions().contacts.begin();
  for (const btPersistentManifold* manifold : manifolds) {
    for (int i = 0; i < manifold->getNumContacts(); ++i, ++contact) {
      const btManifoldPoint& point = manifold->getContactPoint(i);
      contact->impulse = {
          point.m_appliedImpulse,
          from_bullet(point.m_appliedImpulseLateral1 * point.m_lateralFrictionDir1 +
                      point.m_appliedImpulseLateral2 * point.m_lateralFrictionDir2)};
      if (s.law_between(contact->a, contact->b) >= 0) contact->impulse = {};
    }
  }
  for (const BulletRow& row : rows.rows) {
    if (row.contact < 0) continue;
    Contact& soft = scene_.collisions().contacts[row.contact];
    const Vec3 impulse = row.guess * rows.terms[row.first_term].linear;
    soft.impulse.normal += dot(impulse, soft.normal);
    soft.impulse.friction += impulse - dot(impulse, soft.normal) * soft.normal;
  }
  for (const Contact& c : scene_.collisions().contacts) {
    for (const int geom : {c.a, c.b}) s.touch[s.geom_index[geom].link] += c.impulse.normal / s.dt();
  }
}

}  // namespace wriggle
