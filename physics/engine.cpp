#include "physics/engine.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btSoftBodySolvers.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <wriggle/bullet.h>

#include <deque>
#include <stdexcept>

#include "physics/books.h"
#include "physics/collisions.h"
#include "physics/solver.h"

namespace wriggle {
namespace {

/// What a Bullet world is made from; a base class, so that it is there before the world.
struct Workings {
  /// Contacts are kept by `Collisions`, so Bullet's pools, megabytes by default, stay empty.
  static btDefaultCollisionConstructionInfo small_pools() {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = 4;
    info.m_defaultMaxCollisionAlgorithmPoolSize = 4;
    return info;
  }

  btDefaultCollisionConfiguration configuration{small_pools()};
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btMultiBodyConstraintSolver stock_solver;
};

class BulletWorld final : private Workings, public btSoftMultiBodyDynamicsWorld {
 public:
  BulletWorld()
      : btSoftMultiBodyDynamicsWorld(&dispatcher, &broadphase, &stock_solver, &configuration) {}

  /// Moves the soft bodies that are active. A model with a kernel of its own disables its body.
  void step_soft_bodies(double dt) {
    const btSoftBodyArray& bodies = getSoftBodyArray();
    for (int i = 0; i < bodies.size(); ++i) {
      btSoftBody& body = *bodies[i];
      if (!body.isActive()) continue;
      body.predictMotion(dt);
      body.solveConstraints();
      body.integrateMotion();
    }
  }
};

class BulletEngine final : public Engine {
 public:
  explicit BulletEngine(const WorldSettings& settings)
      : settings_(settings), solver_(settings.iterations, settings.refine) {
    set_gravity(settings.gravity);
  }

  BulletWorld& bullet() {
    collisions_.keep_placed();
    return world_;
  }

  // SceneView

  [[nodiscard]] Vec3 gravity() const override { return settings_.gravity; }
  [[nodiscard]] std::span<const Body* const> bodies() const override { return bodies_; }

  [[nodiscard]] const Body* find(std::string_view name) const override {
    const std::size_t dot = name.find('.');
    for (const Body* body : bodies_) {
      if (body->info().model == name.substr(0, dot) &&
          (dot == std::string_view::npos || body->info().name == name.substr(dot + 1))) {
        return body;
      }
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<RayHit> cast(const Vec3& from, const Vec3& to,
                                           std::string_view ignore) const override {
    return collisions_.cast(from, to,
                            [&](const Link& link) { return link.info().model != ignore; });
  }

  [[nodiscard]] std::optional<RayHit> ground(double x, double y) const override {
    constexpr double sky = 1e5;
    return collisions_.cast({x, y, sky}, {x, y, -sky},
                            [](const Link& link) { return !link.info().moves; });
  }

  // World

  std::vector<Link*> add(const TreePlan& plan) override {
    Tree& tree = trees_.emplace_back(plan, model_);
    if (tree.body() != nullptr) world_.addMultiBody(tree.body());
    collisions_.add(tree);
    solver_.add(tree);
    std::vector<Link*> added;
    added.reserve(tree.links.size());
    for (TreeLink& link : tree.links) added.push_back(&link);
    links_.insert(links_.end(), added.begin(), added.end());
    bodies_.insert(bodies_.end(), added.begin(), added.end());
    return added;
  }

  void ignore_contacts(const Link& a, const Link& b) override { collisions_.exempt(a, b); }
  void add(const Row& row) override { rows_.push_back(row); }
  [[nodiscard]] std::span<Link* const> links() override { return links_; }
  [[nodiscard]] int refinement() const override { return settings_.refine; }

  // Engine

  void begin_model(const std::string& name) override { model_ = name; }

  bool rest(std::string_view model, std::string_view ground) override {
    const std::optional<double> height = collisions_.rest_height(model, ground);
    if (!height) return false;
    for (Tree& tree : trees_) {
      if (model_of(tree) == model) tree.shift({0, 0, *height});
    }
    collisions_.replace(model);
    return true;
  }

  void check_contents() const override {
    const auto own_bodies = std::ranges::count_if(trees_, [](const Tree& t) { return t.body(); });
    if (world_.getNumConstraints() > 0 || world_.getNumMultiBodyConstraints() > 0 ||
        world_.getNumMultibodies() != own_bodies || world_.getNonStaticRigidBodies().size() > 0) {
      throw std::invalid_argument(
          "it put a rigid body or a constraint straight into Bullet; use World::add, so that it is "
          "solved and saved with the rest");
    }
  }

  void set_gravity(const Vec3& gravity) override {
    settings_.gravity = gravity;
    world_.setGravity(to_bullet(gravity));
    world_.getWorldInfo().m_gravity = to_bullet(gravity);
  }

  void collide() override {
    rows_.clear();
    collisions_.find(settings_.dt(), settings_.gravity);
  }

  void advance() override {
    const double dt = settings_.dt();
    if (keeper_) keeper_->before_step();
    for (Tree& tree : trees_) tree.load_forces(dt, settings_.gravity);

    constraints_.clear();
    for (Contact& contact : collisions_.contacts) {
      constraints_.emplace_back(contact, link_of(contact.a), link_of(contact.b), dt);
    }
    for (const Row& row : rows_) constraints_.emplace_back(row, dt);
    solver_.solve(constraints_, dt);

    for (Tree& tree : trees_) {
      for (TreeLink& link : tree.links) link.normal_force = 0;
      tree.integrate(dt);
    }
    for (const Contact& contact : collisions_.contacts) {
      link_of(contact.a).normal_force += contact.push / dt;
      link_of(contact.b).normal_force += contact.push / dt;
    }
    for (const Row& row : rows_) {
      if (!row.touches || row.result == nullptr) continue;
      for (Link* link : {row.a, row.b}) {
        if (link != nullptr) static_cast<TreeLink*>(link)->normal_force += *row.result;
      }
    }
    if (keeper_) keeper_->after_step(collisions_, rows_, constraints_, dt);
    world_.step_soft_bodies(dt);
  }

  [[nodiscard]] std::optional<std::string> diverged() const override {
    for (const Tree& tree : trees_) {
      if (tree.diverged()) return model_of(tree);
    }
    return {};
  }

  void account(std::string_view model, Totals& totals) const override {
    for (const Tree& tree : trees_) {
      if (model_of(tree) == model) tree.account(totals, settings_.gravity);
    }
  }

  [[nodiscard]] std::vector<Touch> touches() const override {
    std::vector<Touch> all;
    for (const Contact& c : collisions_.contacts) {
      if (c.push <= 0) continue;
      all.push_back({c.point, (c.push * c.normal + c.friction) / settings_.dt(),
                     &collisions_.colliders[c.a].link, &collisions_.colliders[c.b].link});
    }
    return all;
  }

  void state(State& state) override {
    for (Tree& tree : trees_) tree.state(state);
    collisions_.state(state);
  }

  void keep_books() override { keeper_.emplace(trees_); }
  Vec3 book_forces(bool from_outside) override { return keeper_->book_forces(from_outside, rows_); }
  [[nodiscard]] const Books& books() const override { return keeper_->books; }

 private:
  static const std::string& model_of(const Tree& tree) { return tree.links[0].description.model; }
  TreeLink& link_of(int collider) { return collisions_.colliders[collider].link; }

  WorldSettings settings_;
  std::string model_;
  std::deque<Tree> trees_;
  std::vector<Link*> links_;
  std::vector<const Body*> bodies_;
  BulletWorld world_;
  Collisions collisions_{world_};
  Solver solver_;
  std::vector<Row> rows_;
  std::vector<Constraint> constraints_;
  std::optional<Bookkeeper> keeper_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const WorldSettings& settings) {
  return std::make_unique<BulletEngine>(settings);
}

Fingerprint engine_fingerprint() { return {interface_number, WRIGGLE_BULLET_BUILD}; }

btSoftMultiBodyDynamicsWorld& bullet_world(World& world) {
  return static_cast<BulletEngine&>(world).bullet();
}

const btMultiBody* bullet_body(const Link& link) {
  return static_cast<const TreeLink&>(link).tree->body();
}

}  // namespace wriggle
