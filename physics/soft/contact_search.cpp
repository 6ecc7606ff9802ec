// How the contacts of soft bodies are found.
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

#include <algorithm>

#include "physics/soft/contacts.h"
#include "physics/soft/element_tree.h"

namespace wriggle {
namespace {

using Corners = std::array<Vec3, 3>;

/// The weights of a triangle's point that is nearest to `point`.
Vec3 nearest_on(const Corners& corners, const Vec3& point) {
  static btVoronoiSimplexSolver stateless;
  btSubSimplexClosestResult found;
  stateless.closestPtPointTriangle(to_bullet(point), to_bullet(corners[0]), to_bullet(corners[1]),
                                   to_bullet(corners[2]), found);
  return {found.m_barycentricCoords[0], found.m_barycentricCoords[1], found.m_barycentricCoords[2]};
}

Vec3 point_on(const Corners& corners, const Vec3& weights) {
  return weights.x * corners[0] + weights.y * corners[1] + weights.z * corners[2];
}

Corners corners_of(const std::array<int, 3>& triangle, std::span<const Vec3> places) {
  return {places[triangle[0]], places[triangle[1]], places[triangle[2]]};
}

Vec3 unit_or_zero(const Vec3& v) { return v / std::max(norm(v), 1e-150); }

Vec3 facing_of(const Corners& corners) {
  return unit_or_zero(cross(corners[1] - corners[0], corners[2] - corners[0]));
}

int largest_of(const Vec3& v) { return v.x >= std::max(v.y, v.z) ? 0 : v.y >= v.z ? 1 : 2; }

/// A triangle's deepest point in an obstacle, by steps down the distance's gradient that halve
/// (Macklin and others, 2020).
std::pair<Vec3, Obstacle::Gap> deepest_on(const Corners& corners, const Obstacle& obstacle,
                                          double size, double reach) {
  const Vec3 facing = facing_of(corners);
  Vec3 weights{1 / 3.0, 1 / 3.0, 1 / 3.0};
  std::pair<Vec3, Obstacle::Gap> best;
  for (int i = 0; i < 9; ++i) {
    const Vec3 point = point_on(corners, weights);
    const Obstacle::Gap gap = obstacle.gap(point, reach + size);
    if (gap.distance < best.second.distance) best = {weights, gap};
    if (gap.distance > reach + 2 * size) break;
    size *= 0.55;
    weights = nearest_on(
        corners, point - size * unit_or_zero(gap.normal - dot(gap.normal, facing) * facing));
  }

  // At the true minimum, the normal is square to the edge or the face.
  auto& [at, gap] = best;
  const int off = largest_of(-at);
  const Vec3 edge = unit_or_zero(corners[(off + 1) % 3] - corners[(off + 2) % 3]);
  const Vec3 square =
      at[off] > 0 ? dot(gap.normal, facing) * facing : gap.normal - dot(gap.normal, edge) * edge;
  if (norm(square) > 0.5) gap.normal = normalized(square);
  return best;
}

}  // namespace

SoftContacts::SoftContacts(World& world, SoftSystem& system,
                           std::span<const SoftSystem::Member> members)
    : system_(system), members_(members), surroundings_(world, {}), sides_(members.size()) {
  for (int m = 0; Side & side : sides_) {
    survey(m);
    side.first_places = side.places;
    for (const auto& triangle : body(m++).skin.triangles) {
      const auto [a, b, c] = corners_of(triangle, side.places);
      side.cell = std::max({side.cell, norm(a - b), norm(b - c), norm(c - a)});
    }
  }
  meet_bodies(0);
  for (const Side& side : sides_) {
    for (const Contact& contact : side.contacts) {
      if (contact.gap < -body(contact.a.member).skin.beads[contact.a.bead].radius / 10)
        exempt_.insert(contact.key);
    }
  }
}

SoftContacts::~SoftContacts() = default;

void SoftContacts::survey(int member) {
  Side& side = sides_[member];
  const Deformable& own = body(member);
  const auto share = 1 / static_cast<double>(own.skin.beads.size());
  side.places.clear();
  side.velocities.clear();
  side.centre = side.drift = {};
  for (const Deformable::Bead& bead : own.skin.beads) {
    side.centre += share * side.places.emplace_back(place_of(own, bead.centre));
    side.drift += share * side.velocities.emplace_back(own.velocity(bead.centre.nodes[0]));
  }
  side.radius = side.stir = 0;
  for (std::size_t i = 0; i < side.places.size(); ++i) {
    side.radius =
        std::max(side.radius, norm(side.places[i] - side.centre) + own.skin.beads[i].radius);
    side.stir = std::max(side.stir, norm(side.velocities[i] - side.drift));
  }
  side.tree_is_fresh = false;
}

void SoftContacts::find(double dt) {
  for (int m = 0; m < std::ssize(sides_); ++m) {
    Side& side = sides_[m];
    Deformable::Skin& skin = body(m).skin;
    side.contacts.clear();
    side.views.clear();
    side.involved = false;
    if (!skin.meets_links && !system_.crowded()) continue;
    side.crowding.assign(skin.inverse_masses.size(), 0);
    for (Deformable::Bead& bead : skin.beads) bead.pressed = 0;
    survey(m);
    if (skin.meets_links && !skin.beads.empty()) meet_links(m, dt);
  }
  meet_bodies(dt);
  for (Side& side : sides_) {
    std::vector<int> on_carriers(side.views.size());
    for (const Contact& contact : side.contacts) {
      if (contact.view >= 0) ++on_carriers[contact.view];
    }
    for (Contact& contact : side.contacts) tune(contact, side, on_carriers);
  }
  memories_.clear();
}

void SoftContacts::meet_links(int member, double dt) {
  Side& side = sides_[member];
  const Deformable::Skin& skin = body(member).skin;
  const double fastest = norm(side.drift) + side.stir;
  std::vector<Obstacle::Gap> gaps(skin.beads.size());
  for (const Obstacle& obstacle :
       surroundings_.near(side.centre, side.radius + 2 * fastest * dt + skin.deepest, dt)) {
    const double slack = skin.deepest / 4 + 2 * dt * obstacle.speed;
    for (int i = 0; i < std::ssize(gaps); ++i) {
      const Deformable::Bead& bead = skin.beads[i];
      const double reach = bead.radius + slack + 2 * dt * norm(side.velocities[i]);
      gaps[i] = obstacle.gap(side.places[i], reach + side.cell);
      if (gaps[i].distance < reach && bead.pinned_to != obstacle.link)
        meet_link(member, i, {member, i, bead.centre}, obstacle, gaps[i]);
    }
    if (obstacle.shape->kind != Shape::Kind::plane)
      meet_by_triangles(member, obstacle, gaps, slack + 2 * dt * fastest);
  }
}

// An edge, a corner or a small body can come between the nodes.
void SoftContacts::meet_by_triangles(int member, const Obstacle& obstacle,
                                     std::span<const Obstacle::Gap> gaps, double margin) {
  const Side& side = sides_[member];
  const Deformable::Skin& skin = body(member).skin;
  for (int element = static_cast<int>(skin.beads.size()); const auto& triangle : skin.triangles) {
    ++element;
    const auto [a, b, c] = triangle;
    const double reach = skin.beads[a].radius + margin;
    const double least = std::min({gaps[a].distance, gaps[b].distance, gaps[c].distance});
    if (least > reach + side.cell) continue;
    const bool flat =
        std::min(dot(gaps[a].normal, gaps[b].normal), dot(gaps[a].normal, gaps[c].normal)) > 0.9999;
    const auto pinned = [&](int i) { return skin.beads[i].pinned_to == obstacle.link; };
    if (flat || std::ranges::any_of(triangle, pinned)) continue;
    const auto [weights, gap] =
        deepest_on(corners_of(triangle, side.places), obstacle, side.cell, reach);
    const int corner = largest_of(weights);
    if (gap.distance >= std::min(reach, least) || weights[corner] > 0.95) continue;
    meet_link(member, element,
              {member, triangle[corner], {3, {a, b, c}, {weights.x, weights.y, weights.z}}},
              obstacle, gap);
  }
}

void SoftContacts::meet_link(int member, int element, const End& end, const Obstacle& obstacle,
                             const Obstacle::Gap& gap) {
  const Deformable::Skin& skin = body(member).skin;
  Link& link = *obstacle.link;
  add({.key = {1.0 * member, 1.0 * element, 1.0 * obstacle.part},
       .a = end,
       .b = {},
       .normal = gap.normal,
       .gap = gap.distance - skin.beads[end.bead].radius,
       .friction = std::min(skin.friction, link.surface().friction),
       .view = link.info().moves ? system_.view(link, {}, sides_[member].views) : -1});
}

// Beads meet triangles where there are any, and else other beads.
void SoftContacts::meet_bodies(double dt) {
  for (int a = 0; a < std::ssize(sides_); ++a) {
    for (int b = 0; b < std::ssize(sides_); ++b) {
      const Deformable::Skin& one = body(a).skin;
      const Deformable::Skin& other = body(b).skin;
      if (one.beads.empty() || other.beads.empty()) continue;
      if (a == b ? one.meets_itself : !other.triangles.empty() || one.triangles.empty())
        meet_body(a, b, dt);
    }
  }
}

void SoftContacts::meet_body(int member, int other, double dt) {
  const Side& side = sides_[member];
  const Side& far = sides_[other];
  const Deformable::Skin& skin = body(member).skin;
  const double slack = std::min(skin.deepest, body(other).skin.deepest);
  const double closing = norm(side.drift - far.drift) + side.stir + far.stir;
  if (norm(side.centre - far.centre) > side.radius + far.radius + slack + 2 * dt * closing) return;
  for (int i = 0; i < std::ssize(skin.beads); ++i) {
    const double margin = slack + 1.5 * dt * (norm(side.velocities[i] - far.drift) + far.stir);
    if (norm(side.places[i] - far.centre) > far.radius + skin.beads[i].radius + margin) continue;
    const std::optional<Contact> contact = nearest(member, i, other, margin);
    if (!contact || exempt_.contains(contact->key)) continue;
    const double speed = norm(side.velocities[i] - far.velocities[contact->b.bead]);
    if (contact->gap < (skin.beads[i].adhesion > 0 ? slack : slack / 4) + 2 * dt * speed)
      add(*contact);
  }
}

std::optional<SoftContacts::Contact> SoftContacts::nearest(int member, int bead, int other,
                                                           double margin) {
  Side& far = sides_[other];
  const Deformable::Skin& skin = body(other).skin;
  const bool faced = !skin.triangles.empty();
  if (!std::exchange(far.tree_is_fresh, true)) {
    if (!far.tree) far.tree = std::make_unique<ElementTree>();
    for (int i = 0; i < (faced ? std::ssize(skin.triangles) : std::ssize(skin.beads)); ++i) {
      const auto [a, b, c] = faced ? skin.triangles[i] : std::array{i, i, i};
      const std::array points{to_bullet(far.places[a]), to_bullet(far.places[b]),
                              to_bullet(far.places[c])};
      btDbvtVolume box = btDbvtVolume::FromPoints(points.data(), 3);
      box.Expand(btVector3(1, 1, 1) * skin.beads[a].radius);
      far.tree->put(i, box);
    }
  }

  const Deformable::Bead& own = body(member).skin.beads[bead];
  const Vec3 point = sides_[member].places[bead];
  const auto is_neighbour = [&](int i) {
    return norm(far.first_places[i] - far.first_places[bead]) < 1.01 * far.cell + 3 * own.radius;
  };
  struct {
    double gap;
    int element = -1;
    Vec3 weights{}, apart{};
  } best{margin};
  far.tree->for_each_near(point, own.radius + margin, [&](int i) {
    const std::array<int, 3> nodes = faced ? skin.triangles[i] : std::array{i, i, i};
    if (member == other && std::ranges::any_of(nodes, is_neighbour)) return;
    const Corners corners = corners_of(nodes, far.places);
    const Vec3 weights = faced ? nearest_on(corners, point) : Vec3{1, 0, 0};
    const Vec3 apart = point - point_on(corners, weights);
    const double gap = norm(apart) - own.radius - skin.beads[nodes[0]].radius;
    if (std::pair(gap, i) < std::pair(best.gap, best.element)) best = {gap, i, weights, apart};
  });
  if (best.element < 0 || best.apart == Vec3{}) return {};

  Contact contact{.key = {1.0 * member, 1.0 * bead, -1.0 - other},
                  .a = {member, bead, own.centre},
                  .b = {other, best.element},
                  .normal = normalized(best.apart),
                  .gap = best.gap,
                  .friction = std::min(skin.friction, body(member).skin.friction)};
  if (!faced) {
    contact.b.point = skin.beads[best.element].centre;
    return contact;
  }
  const auto [a, b, c] = skin.triangles[best.element];
  contact.b = {other,
               skin.triangles[best.element][largest_of(best.weights)],
               {3, {a, b, c}, {best.weights.x, best.weights.y, best.weights.z}}};
  // A bead that has been pressed through goes back the way that it came.
  const Memory* last = memory_of(contact.key);
  if (last != nullptr && dot(last->normal, contact.normal) < -0.5) {
    contact.normal = -contact.normal;
    contact.gap -= 2 * norm(best.apart);
  }
  return contact;
}

}  // namespace wriggle
