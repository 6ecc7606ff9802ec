// An assembly with all its copies made, its names looked up and its links sorted into trees.
#pragma once

#include <string>
#include <vector>

#include "models/assembly/settings.h"

namespace wriggle {

/// One copy of a link. A joint that closes a loop carries a stand-in for its child, which has a
/// share of that link's mass and is welded to it. So the joint is a tree's like any other.
struct LaidLink {
  const LinkSettings* settings;
  std::string suffix;  ///< Such as "_2_left".
  int repeat;
  std::string side;  ///< "_left", "_right" or empty.
  bool mirrored;     ///< The mirror image of what the scene describes.
  LinkPlan plan{};   ///< Its `parent` counts among all the links.
  const JointSettings* joint = nullptr;
  std::string joint_name{};
  int stands_for = -1;
};

/// Failures throw `InvalidParameter`.
class Layout {
 public:
  Layout(const std::vector<LinkSettings>& settings, const std::vector<JointSettings>& joints,
         const Paint& paint);

  /// The links that a name stands for: one copy, or all the copies of a link or of one of its
  /// repeats.
  [[nodiscard]] std::vector<int> named(const std::string& name, const std::string& key) const;

  /// The one link that a name stands for.
  [[nodiscard]] int only(const std::string& name, const std::string& key) const;

  /// For each root, its links with parents before children.
  [[nodiscard]] std::vector<std::vector<int>> trees() const;

  std::vector<LaidLink> links;

 private:
  void add_copies(const LinkSettings& link, const Paint& paint);
  void add_joint(const JointSettings& joint);
  [[nodiscard]] bool closes_loop(int parent, int child) const;
  int add_stand_in(int parent, int child);
  [[nodiscard]] int parent_for(const JointSettings& joint, const LaidLink& child, bool chain) const;
  [[nodiscard]] int find(const std::string& name) const;
  [[noreturn]] void unknown(const std::string& name, const std::string& key) const;
};

}  // namespace wriggle
