// What smart objects and hands tell those who plan with them.
#pragma once

#include <wriggle/goal.h>
#include <wriggle/random.h>
#include <wriggle/scene_view.h>

#include <functional>

namespace wriggle {

/// How one body of a smart object is handled.
struct Handling {
  struct Grasp {
    std::string name{};
    Pose body_from_tool{};  ///< The fingers point along its x, and close along its y.
    double closure = 0;     ///< The angle of the fingers.
  };
  /// In the world.
  struct Mechanism {
    bool slides = false;
    Vec3 anchor{};
    Vec3 axis{};
    Range limits{};
    double value = 0;

    /// What going on to another value does to the body.
    [[nodiscard]] Pose motion_to(double next) const {
      if (slides) return {(next - value) * axis};
      return Pose{anchor, rotation(axis, next - value)} * Pose{-anchor};
    }
  };

  std::vector<Grasp> grasps{};
  std::optional<Mechanism> mechanism{};
};

/// A model that says how its bodies are handled.
class Smart {
 public:
  virtual ~Smart() = default;
  [[nodiscard]] virtual Handling handling(const Body& body) const = 0;
};

/// A model with fingers, for the goals `pick` and `place`.
class Grasping {
 public:
  struct Load {
    const Body* body = nullptr;
    Vec3 centre{};                          ///< In its own frame.
    Quat standing{};                        ///< How it stood before it was picked.
    std::vector<Handling::Grasp> grasps{};  ///< With none, they are found from its shape.
    const Goal* destination = nullptr;      ///< The goal that places it, if there is one.
  };

  /// The short, straight moves at the object, and the free posture at which they begin.
  struct Manoeuvre {
    Goal start{};
    std::vector<std::string> actuators{};
    Parameters::Rows keyframes{};  ///< From a time of 0.
  };

  using Accept = std::function<bool(const Manoeuvre&)>;

  virtual ~Grasping() = default;

  /// Offers ways to do the goal from how the scene stands, the best first, until one is accepted.
  /// Returns what stood in the way of most others. Throws InvalidParameter.
  virtual std::string offer(const Goal& goal, const Load& load, Random random,
                            const Accept& accept) const = 0;
};

}  // namespace wriggle
