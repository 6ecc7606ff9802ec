#include "tests/models/frame_audit.h"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <btBulletCollisionCommon.h>
#include <fmt/format.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <map>

#include "kinematics/figure/limits.h"

namespace wriggle {
namespace {

struct Piece {
  const Body* body;
  const Part* part;
  std::unique_ptr<btConvexShape> solid;  ///< Null for a plane.
  btTransform place = btTransform::getIdentity();
  btVector3 low{0, 0, 0};
  btVector3 high{0, 0, 0};
};

std::unique_ptr<btConvexShape> solid_of(const Shape& shape) {
  using enum Shape::Kind;
  std::unique_ptr<btConvexShape> solid;
  if (shape.kind == sphere) return std::make_unique<btSphereShape>(shape.radius);
  if (shape.kind == capsule) return std::make_unique<btCapsuleShapeZ>(shape.radius, shape.length);
  if (shape.kind == box) solid = std::make_unique<btBoxShape>(to_bullet(shape.size / 2));
  if (shape.kind == cylinder) {
    solid =
        std::make_unique<btCylinderShapeZ>(btVector3(shape.radius, shape.radius, shape.length / 2));
  }
  if (shape.kind == mesh) {
    solid = std::make_unique<btConvexHullShape>(&shape.mesh->vertices[0].x,
                                                shape.mesh->vertices.size(), sizeof(Vec3));
  }
  if (solid) solid->setMargin(0);
  return solid;
}

double overlap(const Piece& a, const Piece& b) {
  if (!b.solid) {
    const btVector3 down =
        btVector3(0, 0, -1) * b.place.getBasis().transpose() * a.place.getBasis();
    return -b.place.invXform(a.place * a.solid->localGetSupportingVertex(down)).z();
  }
  btGjkEpaSolver2::sResults result{};
  const bool overlaps = TestAabbAgainstAabb2(a.low, a.high, b.low, b.high) &&
                        btGjkEpaSolver2::Penetration(a.solid.get(), a.place, b.solid.get(), b.place,
                                                     {1, 0, 0}, result);
  return overlaps ? -result.distance : 0;
}

/// Parts of the trunk overlap each other by design, as do the two sides of a joint.
bool neighbours(const BodyInfo& a, const BodyInfo& b) {
  const auto either = [&](const char* one, const char* other) {
    return (a.name.ends_with(one) && b.name.ends_with(other)) ||
           (b.name.ends_with(one) && a.name.ends_with(other));
  };
  const auto of_trunk = [](const std::string& name) {
    return name.find('_') == std::string::npos || name.ends_with("clavicle");
  };
  return &a == &b || a.parent == b.name || b.parent == a.name ||
         (of_trunk(a.name) && of_trunk(b.name)) || either("upper_arm", "chest") ||
         either("thigh", "waist");
}

/// Whether a point is within the hull of others, seen from above: they leave no half turn empty.
bool surrounded(const Vec3& point, const std::vector<Vec3>& corners) {
  std::vector<double> bearings;
  bearings.reserve(corners.size() + 1);
  for (const Vec3& corner : corners)
    bearings.push_back(std::atan2(corner.y - point.y, corner.x - point.x));
  if (bearings.empty()) return false;
  std::ranges::sort(bearings);
  bearings.push_back(bearings[0] + 2 * pi);
  return std::ranges::adjacent_find(bearings, [](double a, double b) { return b - a >= pi; }) ==
         bearings.end();
}

class Auditor {
 public:
  Auditor(const Simulation& simulation, const std::string& model)
      : simulation_(simulation), model_(model) {
    for (const Body* body : simulation.world().bodies()) {
      for (const Part& part : body->info().parts)
        pieces_.push_back({body, &part, solid_of(part.shape)});
    }
    for (const Piece& a : pieces_) {
      for (const Piece& b : pieces_) {
        const BodyInfo& one = a.body->info();
        const BodyInfo& other = b.body->info();
        const bool once = !other.moves || &a < &b;
        if (one.moves && once &&
            (one.model != other.model || (one.model == model && !neighbours(one, other)))) {
          pairs_.emplace_back(&a, &b);
        }
      }
    }
  }

  FrameAudit result;

  void look() {
    for (Piece& piece : pieces_) {
      piece.place = to_bullet(piece.body->pose() * piece.part->body_from_part);
      if (piece.solid) piece.solid->getAabb(piece.place, piece.low, piece.high);
    }
    for (const auto& [a, b] : pairs_) {
      const double depth = overlap(*a, *b);
      if (depth <= result.overlap) continue;
      result.overlap = depth;
      result.overlapping =
          fmt::format("{}.{} and {}.{} at {:.2f} s", a->body->info().model, a->body->info().name,
                      b->body->info().model, b->body->info().name, simulation_.time());
    }
    look_at_limits();
    look_at_feet();
  }

 private:
  [[nodiscard]] double read(const std::string& name) const {
    return simulation_.read(model_ + "." + name);
  }

  void look_at_limits() {
    for (const ChannelEntry& channel : simulation_.channels()) {
      if (!channel.name.starts_with(model_ + ".target.")) continue;
      const double angle = read("angle." + channel.own.name.substr(7));
      result.beyond_limit = std::max(
          {result.beyond_limit, angle - channel.own.range.max, channel.own.range.min - angle});
    }
    for (const figure::Side side : figure::sides) {
      const std::string name = "angle." + figure::name_of(side) + "_shoulder_";
      const Vec3 turn{read(name + "x"), read(name + "y"), read(name + "z")};
      result.beyond_limit =
          std::max(result.beyond_limit, figure::SwingTwist::of(turn, side).excess());
    }
  }

  void look_at_feet() {
    std::vector<Vec3> support;
    for (const std::string name : {".left_foot", ".right_foot"}) {
      const Body& foot = *simulation_.world().find(model_ + name);
      const Part& part = foot.info().parts[0];
      std::vector<Vec3> corners;
      for (const double x : {-0.5, 0.5}) {
        for (const double y : {-0.5, 0.5}) {
          const Vec3& size = part.shape.size;
          const Vec3 corner =
              foot.pose() * part.body_from_part * Vec3{x * size.x, y * size.y, -size.z / 2};
          const auto ground = simulation_.world().cast(corner + Vec3{0, 0, 0.01},
                                                       corner - Vec3{0, 0, 0.01}, model_);
          if (ground && corner.z - ground->point.z < 2e-4) corners.push_back(corner);
        }
      }
      if (corners.size() < 4) {
        planted_.erase(name);
        continue;
      }
      const std::vector<Vec3>& first = planted_.try_emplace(name, corners).first->second;
      for (std::size_t i = 0; i < 4; ++i)
        result.slide = std::max(result.slide, norm(corners[i] - first[i]));
      support.insert(support.end(), corners.begin(), corners.end());
    }
    result.unbalanced += surrounded({read("x"), read("y"), 0}, support) ? 0 : 1;
  }

  const Simulation& simulation_;
  std::string model_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<const Piece*, const Piece*>> pairs_;
  std::map<std::string, std::vector<Vec3>> planted_;
};

}  // namespace

std::string FrameAudit::fault(bool walks) const {
  // Things that rest on each other overlap by a few tenths of a millimetre.
  if (overlap > 1e-3)
    return fmt::format("{:.1f} mm of overlap between {}", 1e3 * overlap, overlapping);
  if (beyond_limit > 1e-4)
    return fmt::format("a joint is {:.2g} rad beyond its limit", beyond_limit);
  if (slide > 1e-3) return fmt::format("a foot slides {:.1f} mm", 1e3 * slide);
  return walks || unbalanced == 0 ? "" : fmt::format("{} frames are out of balance", unbalanced);
}

FrameAudit audit_frames(Simulation& simulation, const std::string& model) {
  Auditor auditor(simulation, model);
  const long stride = std::max(1L, std::lround(simulation.scene().world.rate / 120));
  for (; !simulation.finished(); simulation.step()) {
    if (simulation.steps() % stride == 0) auditor.look();
  }
  return auditor.result;
}

}  // namespace wriggle
