#include "physics/collision/broadphase.h"

#include <BulletCollision/CollisionShapes/btConvexShape.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <map>

#include "physics/collision/narrowphase.h"

namespace wriggle {
namespace {

bool pushable(const TableLink& link) { return link.yields() && link.meets_scenery; }

/// Whether no more than one joint lies between two links of a tree.
bool joined(const TableLink& a, const TableLink& b) {
  return a.body == b.body || a.body_index().parent == b.body || b.body_index().parent == a.body;
}

bool bodies_can_touch(const TableLink& a, const TableLink& b) {
  if (!a.yields() && !b.yields()) return false;
  if (!(a.meets_scenery && b.meets_scenery) && !pushable(a) && !pushable(b)) return false;
  if (a.ruled && a.body != b.body) return true;
  return a.tree() != b.tree() || (a.self_collision && !joined(a, b));
}

bool glides_over(const Collider& part, const Collider& ground) {
  const TreePlan::Root root = part.link.root();
  return (root == TreePlan::Root::planar || root == TreePlan::Root::sliding) &&
         ground.shape.kind == Shape::Kind::plane && std::abs(ground.basis.z.z) > 0.999;
}

/// How far a part reaches at most along a direction, from the world's origin.
double extent(const Collider& part, const Vec3& direction) {
  const Vec3 own = part.basis.back(direction);
  const Vec3& half = part.half;
  double reach = half.x * std::abs(own.x) + half.y * std::abs(own.y) + half.z * std::abs(own.z);
  if (part.shape.kind == Shape::Kind::mesh && !part.triangles) {
    const auto& hull = static_cast<const btConvexShape&>(*part.solid);
    reach = dot(from_bullet(hull.localGetSupportingVertex(to_bullet(own))), own);
  } else if (part.shape.kind == Shape::Kind::cylinder) {
    reach = half.x * std::sqrt(own.x * own.x + own.y * own.y) + half.z * std::abs(own.z);
  } else if (part.shape.kind != Shape::Kind::box && !part.triangles) {
    reach = half.x + (half.z - half.x) * std::abs(own.z);
  }
  return dot(part.pose.position, direction) + reach;
}

}  // namespace

bool can_touch(const Collider& a, const Collider& b) {
  return bodies_can_touch(a.link, b.link) && a.link.surface().solid && b.link.surface().solid &&
         a.link.system->law_between(a.index, b.index) != native::never_touch &&
         !(a.is_ground() && b.is_ground()) && !glides_over(a, b) && !glides_over(b, a);
}

Aabb Broadphase::Cluster::bounds() const {
  return lone ? parts[0]->bounds : Aabb{centre, centre}.grown(radius);
}

Broadphase::Broadphase() { tree_.getOverlappingPairCache()->setOverlapFilterCallback(this); }

Broadphase::~Broadphase() {
  btOverlappingPairCache& pairs = *tree_.getOverlappingPairCache();
  while (const int count = pairs.getNumOverlappingPairs()) {
    const btBroadphasePair last = pairs.getOverlappingPairArray()[count - 1];
    pairs.removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, nullptr);
  }
  for (const Cluster& cluster : clusters_) tree_.destroyProxy(cluster.proxy, nullptr);
}

bool Broadphase::needBroadphaseCollision(btBroadphaseProxy* first,
                                         btBroadphaseProxy* second) const {
  return bodies_can_touch(static_cast<const Cluster*>(first->m_clientObject)->link(),
                          static_cast<const Cluster*>(second->m_clientObject)->link());
}

void Broadphase::add(std::span<Collider* const> tree) {
  const std::size_t first = clusters_.size();
  std::map<int, Cluster*> of_body;
  for (Collider* part : tree) {
    const bool lone = part->is_ground() || !part->link.info().moves;
    Cluster* cluster = lone ? nullptr : of_body[part->link.body];
    if (cluster == nullptr) {
      cluster = &clusters_.emplace_back(Cluster{{}, static_cast<int>(clusters_.size()), lone});
      if (part->link.info().moves) moving_.push_back(cluster);
      if (!lone) of_body[part->link.body] = cluster;
    }
    cluster->parts.push_back(part);
  }
  for (std::size_t i = first; i < clusters_.size(); ++i) {
    follow(clusters_[i]);
    fatten(clusters_[i]);
  }
}

void Broadphase::exempt(const Collider& a, const Collider& b) {
  const Pair pair = std::minmax(a.index, b.index);
  exempt_.insert(std::ranges::upper_bound(exempt_, pair), pair);
  neighbours_.clear();
  stale_ = true;
}

bool Broadphase::exempts(const Collider& a, const Collider& b) const {
  return std::ranges::binary_search(exempt_, Pair(std::minmax(a.index, b.index)));
}

void Broadphase::replace_all() {
  for (Cluster& cluster : clusters_) {
    if (cluster.link().info().moves) continue;
    cluster.centre = cluster.parts[0]->pose.position;
    if (!cluster.fat_bounds.holds(cluster.bounds())) fatten(cluster);
  }
}

void Broadphase::place(Collider& collider) const {
  if (collider.link.info().moves && std::exchange(collider.placed_in, step_) != step_) {
    collider.look_ahead(dt_, fall_ + jolt_of(collider.link));
  }
}

void Broadphase::follow(Cluster& cluster) {
  if (cluster.lone) {
    Collider& part = *cluster.parts[0];
    place(part);
    cluster.centre = part.pose.position;
    cluster.radius = part.radius;
    cluster.reach = part.reach;
    cluster.stray = part.stray;
    return;
  }
  const TableLink& link = cluster.link();
  const Vec3 velocity = link.motion().velocity.velocity_at(link.motion().offset);
  cluster.centre = link.system->centre_of(link.body);
  cluster.radius = link.system->bodies[link.body].radius;
  const double turning = Collider::least_reach + link.system->globals[0].margin +
                         (norm(link.spin()) * cluster.radius + fall_ + jolt_of(link)) * dt_;
  cluster.reach = turning + norm(velocity) * dt_;
  cluster.stray = turning + norm(velocity - link.root_motion().velocity.linear) * dt_;
}

void Broadphase::fatten(Cluster& cluster) {
  constexpr double steps_ahead = 8;
  const double spare = cluster.lone ? 0 : cluster.radius / 4;
  cluster.fat_bounds = cluster.bounds().grown(steps_ahead * cluster.reach + spare);
  const btVector3 low = to_bullet(cluster.fat_bounds.low);
  const btVector3 high = to_bullet(cluster.fat_bounds.high);
  if (cluster.proxy == nullptr) {
    cluster.proxy = tree_.createProxy(low, high, 0, &cluster, 1, 1, nullptr);
  } else {
    tree_.setAabb(cluster.proxy, low, high, nullptr);
  }
  stale_ = true;
}

Broadphase::Neighbours Broadphase::meet(const Pair& clusters) const {
  Neighbours fresh{clusters};
  for (Collider* a : clusters_[clusters.first].parts) {
    for (Collider* b : clusters_[clusters.second].parts) {
      if (can_touch(*a, *b) && !exempts(*a, *b)) fresh.pairs.push_back({a, b});
    }
  }
  return fresh;
}

// The second of two neighbours is a ground, or else the lone one, or else the larger.
void Broadphase::list_neighbours() {
  tree_.calculateOverlappingPairs(nullptr);
  const btBroadphasePairArray& overlaps =
      tree_.getOverlappingPairCache()->getOverlappingPairArray();
  const auto rank = [](const Cluster& c) {
    return std::tuple(c.parts[0]->is_ground(), c.lone, c.radius, c.index);
  };
  std::vector<Pair> pairs;
  for (int i = 0; i < overlaps.size(); ++i) {
    const auto* a = static_cast<const Cluster*>(overlaps[i].m_pProxy0->m_clientObject);
    const auto* b = static_cast<const Cluster*>(overlaps[i].m_pProxy1->m_clientObject);
    if (rank(*a) > rank(*b)) std::swap(a, b);
    if (a->fat_bounds.within(0, b->fat_bounds)) pairs.emplace_back(a->index, b->index);
  }
  std::ranges::sort(pairs);

  std::vector<Neighbours> old = std::exchange(neighbours_, {});
  neighbours_.reserve(pairs.size());
  for (auto known = old.begin(); const Pair& pair : pairs) {
    while (known != old.end() && known->clusters < pair) ++known;
    neighbours_.push_back(known != old.end() && known->clusters == pair ? std::move(*known)
                                                                        : meet(pair));
  }
  stale_ = false;
}

void Broadphase::look_at_ground(const Neighbours& neighbours) {
  const Collider& ground = *clusters_[neighbours.clusters.second].parts[0];
  const Cluster& body = clusters_[neighbours.clusters.first];
  const auto clears = [&](const Vec3& centre, double radius) {
    return ground.shape.kind == Shape::Kind::plane &&
           dot(centre - ground.pose.position, ground.basis.z) > radius + body.reach + ground.reach;
  };
  if (clears(body.centre, body.radius)) return;
  for (const PartPair& pair : neighbours.pairs) {
    Collider& part = *pair.a;
    if (clears(part.link.system->place(part.link.body, part.body_from_part.position), part.radius))
      continue;
    place(part);
    found_.emplace_back(part.index, ground.index);
  }
}

// No point of the first body has moved further than |Δp| + 2 |Δq| r, as the second sees it.
void Broadphase::look_at_solids(Neighbours& neighbours) {
  const Cluster& a = clusters_[neighbours.clusters.first];
  const Cluster& b = clusters_[neighbours.clusters.second];
  double margin = a.reach + b.reach;
  if (a.link().tree() == b.link().tree()) margin = std::min(margin, a.stray + b.stray);
  const Vec3 apart = a.centre - b.centre;
  const double span = a.radius + b.radius + margin;
  if (dot(apart, apart) > span * span) return;

  const native::BodyMotion<double>& frame = b.link().motion();
  const Pose now{frame.axes.back(apart),
                 inverse(frame.orientation) * a.link().motion().orientation};
  const Quat turn = inverse(neighbours.second_from_first.orientation) * now.orientation;
  const double moved = norm(now.position - neighbours.second_from_first.position) +
                       2 * norm(Vec3{turn.x, turn.y, turn.z}) * a.radius;
  if (neighbours.clearance - moved > margin) return;

  neighbours.second_from_first = now;
  neighbours.clearance = unlimited;
  for (PartPair& pair : neighbours.pairs) {
    pair.clearance -= moved;
    if (!(pair.clearance > margin)) pair.clearance = measure(pair);
    neighbours.clearance = std::min(neighbours.clearance, pair.clearance);
  }
}

// The axis that separated them last time usually still does.
double Broadphase::measure(PartPair& pair) {
  Collider& a = *pair.a;
  Collider& b = *pair.b;
  place(a);
  place(b);
  const double margin = a.margin_to(b);
  double gap = norm(a.pose.position - b.pose.position) - a.radius - b.radius;
  if (gap > 2 * margin) return gap;
  const auto try_axis = [&](const Vec3& axis) {
    gap = std::max(gap, -extent(a, -axis) - extent(b, axis));
  };
  if (pair.axis != Vec3{}) try_axis(b.basis * pair.axis);
  if (gap > margin) return gap;

  // Parts that were within the margin a step ago are left to the narrowphase.
  if (a.triangles || b.triangles) {
    if (!a.bounds.within(margin, b.bounds)) return gap;
  } else if (pair.seen_in + 1 != step_ || step_ % 8 == 0) {
    if (const std::optional<Contact> nearest = closest(a, b, unlimited)) {
      pair.axis = b.basis.back(nearest->normal);
      try_axis(nearest->normal);
    }
    if (gap > margin) return gap;
  }
  pair.seen_in = step_;
  found_.emplace_back(std::minmax(a.index, b.index));
  return gap;
}

const std::vector<Broadphase::Pair>& Broadphase::find(double dt, const Vec3& gravity) {
  dt_ = dt;
  fall_ = norm(gravity) * dt;
  ++step_;
  bool escaping = false;
  for (Cluster* cluster : moving_) {
    follow(*cluster);
    escaping = escaping || !cluster->fat_bounds.holds(cluster->bounds().grown(cluster->reach));
  }
  if (escaping) {
    for (Cluster* cluster : moving_) fatten(*cluster);
  }
  if (stale_) list_neighbours();

  found_.clear();
  for (Neighbours& neighbours : neighbours_) {
    if (neighbours.pairs.empty()) continue;
    if (neighbours.pairs[0].b->is_ground()) {
      look_at_ground(neighbours);
    } else {
      look_at_solids(neighbours);
    }
  }
  std::ranges::sort(found_);
  return found_;
}

}  // namespace wriggle
