#include "bench/planning/bullet_checker.h"

#include <btBulletCollisionCommon.h>

#include <deque>

namespace wriggle::bench {
namespace {

btVector3 vector_of(const Vec3& v) { return {v.x, v.y, v.z}; }

btTransform transform_of(const Pose& pose) {
  const Quat& q = pose.orientation;
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), vector_of(pose.position));
}

std::unique_ptr<btCollisionShape> shape_of(const Shape& shape) {
  std::unique_ptr<btCollisionShape> result;
  if (shape.kind == Shape::Kind::sphere) return std::make_unique<btSphereShape>(shape.radius);
  if (shape.kind == Shape::Kind::plane)
    return std::make_unique<btStaticPlaneShape>(btVector3(0, 0, 1), 0);
  if (shape.kind == Shape::Kind::capsule) {
    return std::make_unique<btCapsuleShapeZ>(shape.radius, shape.length);
  }
  if (shape.kind == Shape::Kind::mesh) {
    auto hull = std::make_unique<btConvexHullShape>();
    for (const Vec3& vertex : shape.mesh->vertices) hull->addPoint(vector_of(vertex), false);
    hull->setMargin(0);
    hull->recalcLocalAabb();
    return hull;
  }
  if (shape.kind == Shape::Kind::box) {
    result = std::make_unique<btBoxShape>(vector_of(shape.size / 2));
  } else {
    result =
        std::make_unique<btCylinderShapeZ>(btVector3(shape.radius, shape.radius, shape.length / 2));
  }
  result->setMargin(0);
  return result;
}

std::vector<BulletChecker::Piece> pieces_of(const robot::RobotFile& robot, const Problem& problem) {
  std::vector<BulletChecker::Piece> pieces;
  pieces.reserve(problem.obstacles.size());
  for (const Part& obstacle : problem.obstacles) pieces.push_back({-1, -1, obstacle});
  for (int link = 0; link < std::ssize(problem.tree.frames); ++link) {
    for (const Part& part : robot.description.links[link].collision)
      pieces.push_back({link, link, part});
  }
  return pieces;
}

}  // namespace

struct BulletChecker::World final : btOverlapFilterCallback {
  struct Item {
    btCollisionObject object;
    std::unique_ptr<btCollisionShape> shape;
    Pose link_from_part;
    std::size_t number = 0;
    int link = -1;
    int body = -1;  ///< The nearest link at or above its own that has a joint which moves.
  };

  World(const kinematics::JointTree& moving, const std::vector<Piece>& pieces,
        const std::function<bool(int, int)>& may_touch)
      : tree(moving) {
    for (const Piece& a : pieces) {
      std::vector<bool>& row = allowed.emplace_back();
      for (const Piece& b : pieces) row.push_back(may_touch(a.object, b.object));
    }
    broadphase.getOverlappingPairCache()->setOverlapFilterCallback(this);
    for (const Piece& piece : pieces) add(piece.part, piece.frame);
  }

  void add(const Part& part, int link) {
    Item& item = items.emplace_back();
    item.number = items.size() - 1;
    item.shape = shape_of(part.shape);
    item.link_from_part = part.body_from_part;
    item.link = item.body = link;
    while (item.body >= 0 && tree.frames[item.body].variable < 0) {
      item.body = tree.frames[item.body].parent;
    }
    item.object.setCollisionShape(item.shape.get());
    item.object.setWorldTransform(transform_of(part.body_from_part));
    item.object.setUserPointer(&item);
    world.addCollisionObject(&item.object);
  }

  bool needBroadphaseCollision(btBroadphaseProxy* a, btBroadphaseProxy* b) const override {
    const auto item = [](btBroadphaseProxy* proxy) {
      return static_cast<Item*>(
          static_cast<btCollisionObject*>(proxy->m_clientObject)->getUserPointer());
    };
    return item(a)->body != item(b)->body && !allowed[item(a)->number][item(b)->number];
  }

  std::vector<std::vector<bool>> allowed;
  const kinematics::JointTree& tree;
  std::deque<Item> items;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btCollisionWorld world{&dispatcher, &broadphase, &configuration};
  btManifoldArray manifolds;
};

BulletChecker::BulletChecker(const robot::RobotFile& robot, const Problem& problem)
    : BulletChecker(problem.tree, pieces_of(robot, problem),
                    [&](int a, int b) { return robot.may_touch(a, b); }) {}

BulletChecker::BulletChecker(const kinematics::JointTree& tree, const std::vector<Piece>& pieces,
                             const std::function<bool(int, int)>& may_touch)
    : world_(std::make_unique<World>(tree, pieces, may_touch)) {}

BulletChecker::~BulletChecker() = default;

double BulletChecker::overlap(sampling::View state, bool stop_at_first) {
  btCollisionWorld& world = world_->world;
  const std::vector<Pose> poses = world_->tree.poses(state);
  for (World::Item& item : world_->items) {
    if (item.link < 0) continue;
    item.object.setWorldTransform(transform_of(poses[item.link] * item.link_from_part));
    world.updateSingleAabb(&item.object);
  }
  world.computeOverlappingPairs();

  double deepest = 0;
  btBroadphasePairArray& pairs = world.getPairCache()->getOverlappingPairArray();
  for (int i = 0; i < pairs.size() && !(stop_at_first && deepest > 0); ++i) {
    // The tree keeps pairs for a while after their boxes have parted.
    const btBroadphaseProxy& a = *pairs[i].m_pProxy0;
    const btBroadphaseProxy& b = *pairs[i].m_pProxy1;
    if (!TestAabbAgainstAabb2(a.m_aabbMin, a.m_aabbMax, b.m_aabbMin, b.m_aabbMax)) continue;
    btCollisionDispatcher::defaultNearCallback(pairs[i], world_->dispatcher,
                                               world.getDispatchInfo());
    btManifoldArray& manifolds = world_->manifolds;
    manifolds.resize(0);
    pairs[i].m_algorithm->getAllContactManifolds(manifolds);
    for (int m = 0; m < manifolds.size(); ++m) {
      for (int point = 0; point < manifolds[m]->getNumContacts(); ++point) {
        deepest = std::max(deepest, -manifolds[m]->getContactPoint(point).getDistance());
      }
      manifolds[m]->clearManifold();  // Its points would outlive this state.
    }
  }
  return deepest;
}

}  // namespace wriggle::bench
