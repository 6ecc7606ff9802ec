#include <BulletSoftBody/btSoftBody.h>
#include <wriggle/bullet.h>

#include <optional>

#include "models/muscle/muscle.h"
#include "models/muscle/sack.h"
#include "physics/soft/bullet_nodes.h"

namespace wriggle::muscle {
namespace {

/// Bullet's anchors hold only `btRigidBody`s, so the poles are heavy nodes that trade momentum with
/// their links exactly. Whatever momentum strays is Bullet's own doing.
class StockCloth final : public SoftMuscle {
 public:
  StockCloth(World& world, const Settings& s, const Attachment& from, const Attachment& to,
             const Command& command)
      : SoftMuscle(world, s, from, to, command) {
    const std::vector<Vec3> nodes = sack(from.place(), to.place(), s);
    std::vector<double> masses(nodes.size(), s.mass / 2 / static_cast<double>(nodes.size() - 2));
    masses.front() = masses.back() = s.mass / 4;
    nodes_.emplace(world, nodes, masses, fibres(s.rings, s.around));

    btSoftBody& body = nodes_->body();
    btSoftBody::Material* stretchy = body.appendMaterial();
    stretchy->m_kLST = 0.3;
    for (int i = (s.rings - 1) * s.around; i < body.m_links.size(); ++i) {
      body.m_links[i].m_material = stretchy;
    }
    for (const auto& [a, b, c] : closed_skin(nodes, s.around, {}).mesh.triangles) {
      body.appendFace(a, b, c);
    }
    body.m_cfg.piterations = s.iterations * world.refinement();
    body.m_cfg.collisions = 0;
    body.updateConstants();
    body.updateNormals();
    body.m_bUpdateRtCst = false;
    body.forceActivationState(DISABLE_DEACTIVATION);
  }

  void state(State& state, const std::string& name) override {
    SoftMuscle::state(state, name);
    btSoftBody& body = nodes_->body();
    std::vector<double> saved;
    for (int i = 0; i < body.m_nodes.size(); ++i) {
      for (const btVector3& v : {body.m_nodes[i].m_x, body.m_nodes[i].m_v, body.m_nodes[i].m_n}) {
        saved.insert(saved.end(), {v.x(), v.y(), v.z()});
      }
    }
    state.add(name + "nodes", saved);
    const double* next = saved.data();
    for (int i = 0; i < body.m_nodes.size() && state.loading(); ++i) {
      for (btVector3* v : {&body.m_nodes[i].m_x, &body.m_nodes[i].m_v, &body.m_nodes[i].m_n}) {
        v->setValue(next[0], next[1], next[2]);
        next += 3;
      }
    }
  }

  void account(Totals& totals) const override {
    SoftMuscle::account(totals);
    const btSoftBody& body = nodes_->body();
    for (int i = 0; i < body.m_nodes.size(); ++i) {
      const double mass = body.getMass(i);
      const Vec3 place = from_bullet(body.m_nodes[i].m_x);
      const Vec3 velocity = from_bullet(body.m_nodes[i].m_v);
      totals.mass += mass;
      totals.moment += mass * place;
      totals.momentum += mass * velocity;
      totals.angular_momentum += mass * cross(place, velocity);
      totals.energy += mass * (dot(velocity, velocity) / 2 - dot(world_.gravity(), place));
    }
  }

  [[nodiscard]] double volume() const override { return std::abs(nodes_->body().getVolume()); }
  [[nodiscard]] double pressure() const override { return sought_pressure(); }

  void draw(Drawing& drawing) const override {
    const btSoftBody& body = nodes_->body();
    std::vector<Vec3> nodes(body.m_nodes.size());
    for (int i = 0; Vec3 & node : nodes) node = from_bullet(body.m_nodes[i++].m_x);
    drawing.skins.push_back(closed_skin(std::move(nodes), settings_.around, colour()));
  }

 private:
  void pull(double dt) override {
    btSoftBody& body = nodes_->body();
    const double now = volume();
    if (!std::isfinite(now)) throw std::runtime_error("Bullet's cloth exploded");
    body.m_cfg.kPR = 2 * pressure() * now;  // Bullet's nodes' areas come to half the surface's.
    *ledger_.impulse += settings_.mass * dt * world_.gravity();
    tension_ = 0;
    const Vec3 direction = normalized(to_.place() - from_.place());
    for (const auto& [end, node] :
         {std::pair{&from_, 0}, std::pair{&to_, body.m_nodes.size() - 1}}) {
      const Vec3 impulse =
          body.getMass(node) * (from_bullet(body.m_nodes[node].m_v) - end->velocity());
      nodes_->move(node, end->place(), end->velocity());
      push(*end, impulse, dt);
      tension_ += (node == 0 ? 1 : -1) * dot(impulse, direction) / (2 * dt);
    }
    work_ += std::max(0.0, tension_ * dot(from_.velocity() - to_.velocity(), direction) * dt);
  }

  std::optional<BulletNodes> nodes_;
};

}  // namespace

std::unique_ptr<Muscle> make_stock_cloth(World& world, const Settings& settings,
                                         const Attachment& from, const Attachment& to,
                                         const Command& command) {
  return std::make_unique<StockCloth>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
