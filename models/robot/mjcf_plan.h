// An MJCF model as trees and contact rules.
#pragma once

#include "formats/mjcf/model.h"

namespace wriggle::robot {

/// The keyframe of that name, or the file's own posture for an empty one, with some joints set
/// otherwise. Throws InvalidParameter at `keyframe` or `joints.NAME`.
mjcf::Keyframe mjcf_start(const mjcf::Model& model, const std::string& keyframe,
                          std::span<const std::pair<std::string, double>> joints);

/// Each body that lies directly in the world is a tree, and the world's own shapes are the last. A
/// body with several joints has empty links before it. Links are numbered through all the trees.
class MjcfPlan {
 public:
  /// With `bolted`, a free joint holds its body still.
  MjcfPlan(const mjcf::Model& model, const mjcf::Keyframe& start, const Placement& placement,
           bool bolted);

  /// `frictions` are the scene's for each link, or `automatic`.
  [[nodiscard]] ContactRules contact_rules(std::span<const double> frictions,
                                           bool self_collision) const;

  std::vector<TreePlan> trees;
  std::vector<int> body_links;
  /// A free joint is its tree's root and has −1, unless it has a spring, an armature or friction.
  /// It is then three slides and a ball, from this link on.
  std::vector<int> joint_links;
  std::vector<int> sensor_links;  ///< Each has its sensor's axes and origin.

 private:
  struct Solid {
    const mjcf::Geom* geom;
    int link;
    std::size_t tree;
  };

  void begin_tree(TreePlan::Root root);
  int add_link(LinkPlan link, int parent);
  void add_body(int number, bool bolted);
  int add_joint(int number, int parent);
  void furnish(int body, int link);

  const mjcf::Model& model_;
  const mjcf::Keyframe& start_;
  Placement placement_;
  mjcf::Placing unbent_;
  std::vector<std::vector<const mjcf::Geom*>> geoms_;  ///< Of each body.
  std::vector<Solid> solids_;
  int links_ = 0;
};

}  // namespace wriggle::robot
