// Builds a binary glTF file with one animation.
#pragma once

#include <wriggle/rigged.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "viewer/tessellate.h"

namespace wriggle::viewer {

/// All is given in Wriggle's frame, with z up. Lists over time have one entry for each of `times`.
class GltfFile {
 public:
  explicit GltfFile(const std::vector<float>& times);
  ~GltfFile();

  /// `offsets` are its vertices' displacements over time, or empty. Returns the mesh's number.
  int add_mesh(const std::string& name, const Triangles& triangles,
               const std::vector<std::vector<Floats3>>& offsets = {},
               const std::vector<Rig::Influence>& influences = {});

  /// A node with the rig's bones under it, and a mesh that they move. `poses` has the bones' poses
  /// in the world, over time.
  void add_armature(const std::string& name, const Rig& rig, int mesh,
                    const std::vector<std::vector<Pose>>& poses);

  /// A node that shows a mesh. A list that never changes, or has one entry, is not animated.
  void add_node(const std::string& name, int mesh, const std::vector<Pose>& poses,
                const std::vector<double>& scales = {1});

  [[nodiscard]] std::string bytes();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace wriggle::viewer
