// Collision checks for a tree of joints among obstacles: exact to the shapes, in batches.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kinematics/collision/kernel.h"

namespace wriggle::collision {

/// A link, something that a link holds, or an obstacle.
struct Object {
  struct Part {
    std::shared_ptr<const Solid> solid;
    Pose object_from_part;
  };

  std::string name{};
  int frame = -1;  ///< Of the tree; -1 for the world.
  Pose frame_from_object{};
  std::vector<Part> parts{};
};

std::vector<Object::Part> prepare(std::span<const wriggle::Part> parts);

/// The states at these fractions of a straight edge.
void interpolate(std::span<const double> from, std::span<const double> to, const Lanes& along,
                 std::span<Lanes> states);

/// Two objects that are near each other. The first one moves.
struct Proximity {
  int a = 0;
  int b = 0;
  double distance = 0;  ///< m; 0 where they overlap
  Vec3 point{};         ///< On `a`, in the world.
  Vec3 away{};          ///< The unit direction from `b` toward `a`.
};

/// A state is a value for each of the tree's variables. A checker remembers separating axes from
/// call to call, so each thread needs a copy of its own. It works in single precision about the
/// tree's root, which is exact to about a millionth of the distance from there.
class Checker {
 public:
  /// Tests every pair of objects that can move relative to each other, unless `may_touch` says so.
  Checker(const kinematics::JointTree& tree, std::vector<Object> objects,
          const std::function<bool(int a, int b)>& may_touch = {});

  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }

  /// The number of states tested so far.
  [[nodiscard]] std::size_t checks() const { return checks_; }

  /// `states` holds one state after another, and `free` receives an answer for each.
  void check(std::span<const double> states, std::span<bool> free);
  [[nodiscard]] bool is_free(std::span<const double> state);

  /// Tests the ends of `steps` equal steps along a straight edge, but not `from`.
  [[nodiscard]] bool is_free_in_steps(std::span<const double> from, std::span<const double> to,
                                      std::size_t steps);

  /// Fills a block with the states at these fractions of an edge, or refuses them.
  using Edge = std::function<bool(const Lanes& along, std::size_t count, std::span<Lanes> states)>;

  /// The same for an edge that is not straight.
  [[nodiscard]] bool is_free_in_steps(const Edge& edge, std::size_t steps);

  /// Proves every state along a straight edge free (Schwarzer, Saha and Latombe, 2002). It may
  /// refuse an edge that comes within 10 µm of touching.
  [[nodiscard]] bool is_free_throughout(std::span<const double> from, std::span<const double> to);

  /// The pairs of parts that are at most `range` apart, whatever the clearance.
  [[nodiscard]] std::vector<Proximity> near(std::span<const double> state, double range);

  /// Whether the box round a part that stands still reaches into a ball.
  [[nodiscard]] bool occupied(const Vec3& centre, double radius) const;

  /// From now on, the links' meshes whose hulls are within `range` in that state are held apart by
  /// their triangles.
  void ask_triangles(std::span<const double> state, double range);

  /// From now on, parts within `clearance` of each other count as touching. A pair that has less
  /// than twice that room in one of the states `ends` gets half of what it has there.
  void keep_clear(double clearance, std::span<const std::vector<double>> ends = {});

  /// Takes the clearance back from the pairs of objects that `excused` agrees to.
  void excuse(const std::function<bool(int a, int b)>& excused);

  /// Gives an object a new place in its frame.
  void move(int object, const Pose& frame_from_object);

 private:
  /// Where a frame of the tree lies on the nearest joint above it that moves.
  struct Mount {
    int stage = -1;
    Pose stage_from_frame{};
  };
  struct Owner {
    int object;
    std::size_t part;
  };

  [[nodiscard]] Mount mount(int frame) const;
  void add_stages(const kinematics::JointTree& tree);
  void add_pieces();
  void add_pairs(const std::function<bool(int, int)>& may_touch);
  void place_piece(std::size_t piece);
  [[nodiscard]] std::vector<Gap> gaps(std::span<const double> state, double range);

  std::vector<Object> objects_;
  Vec3 origin_;
  std::vector<Mount> mounts_;  ///< By frame.
  std::vector<Owner> owners_;  ///< By piece.
  Tables tables_;
  std::size_t checks_ = 0;
};

}  // namespace wriggle::collision
