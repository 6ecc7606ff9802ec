// What an audit wants to know of the rigid bodies. It is kept only when asked for.
#pragma once

#include <deque>
#include <span>

#include "physics/collisions.h"
#include "physics/constraint.h"
#include "physics/engine.h"

namespace wriggle {

class Bookkeeper {
 public:
  /// The trees must outlive it.
  explicit Bookkeeper(std::deque<Tree>& trees);

  /// As `Engine::book_forces`.
  Vec3 book_forces(bool from_outside, std::span<const Row> rows);

  void before_step();

  /// `constraints` are the contacts' and then the rows'.
  void after_step(const Collisions& collisions, std::span<const Row> rows,
                  std::span<const Constraint> constraints, double dt);

  Books books;

 private:
  struct Entry {
    TreeLink* link;
    Load seen{};     ///< All that has been applied in this step.
    Load outside{};  ///< The part of that from outside.
    Vec3 centre{};
    Vec3 velocity{};
    Vec3 spin{};
  };

  [[nodiscard]] Vec3 mean_velocity(const Link* link, const Vec3& point) const;
  void note_overlap(const Collider& a, const Collider& b, double depth);

  std::deque<Tree>& trees_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> first_entry_;  ///< Of each tree.
  std::vector<Vec3> momenta_;             ///< Of each tree, as the last step should have left it.
  std::vector<bool> outside_rows_;
};

}  // namespace wriggle
