#pragma once

#include <wriggle/world.h>

#include <array>

namespace wriggle {

/// Keeps an object where it lies in a hand, by a weld of six rows.
class Grip {
 public:
  /// Takes the two as they are now.
  Grip(Link& hand, Link& object);
  Grip(Link& hand, Link& object, const Pose& hand_from_object)
      : hand_(&hand), object_(&object), hand_from_object_(hand_from_object) {}

  [[nodiscard]] Link& object() const { return *object_; }
  [[nodiscard]] const Pose& hand_from_object() const { return hand_from_object_; }

  /// m; how far the object's origin has strayed from its place.
  [[nodiscard]] double slip() const;

  /// Adds the rows for one step. The grip must not be moved until that step is over.
  void hold(World& world, double dt);

  /// N; the state.
  std::array<double, 6> forces{};

 private:
  Link* hand_;
  Link* object_;
  Pose hand_from_object_;
};

}  // namespace wriggle
