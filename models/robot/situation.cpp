#include "models/robot/situation.h"

#include <fmt/core.h>

namespace wriggle::robot {

bool in_same_hand(const kinematics::JointTree& tree, int link, int frame) {
  while (frame > 0 && tree.frames[frame].variable < 0) frame = tree.frames[frame].parent;
  return link < std::ssize(tree.frames) && tree.descends(link, frame);
}

collision::Checker Situation::checker(const kinematics::JointTree& moving) const {
  const auto may_touch = [this](int a, int b) {
    return file->may_touch(a, b) || std::ranges::any_of(holds, [&](const Hold& hold) {
             return hold.object == std::max(a, b) && in_same_hand(tree, std::min(a, b), hold.frame);
           });
  };
  return {moving, objects, may_touch};
}

std::string Situation::contact(collision::Checker& checker, std::span<const double> state) {
  // No proof could leave a state with less room than this.
  constexpr double touching = 2e-5;  // m
  checker.ask_triangles(state, touching);
  const std::vector<collision::Proximity> found = checker.near(state, touching);
  if (found.empty()) return {};
  return fmt::format("'{}' touches '{}'", checker.objects()[found[0].a].name,
                     checker.objects()[found[0].b].name);
}

}  // namespace wriggle::robot
