// Biovision's BVH: a skeleton and its motion, in the file's own axes and units.
#pragma once

#include <wriggle/geometry.h>

#include <filesystem>
#include <string>
#include <vector>

namespace wriggle::bvh {

struct Joint {
  struct Channel {
    bool turns = false;  ///< In degrees. Otherwise it is a position, which replaces the offset's.
    int axis = 0;
  };

  std::string name{};  ///< Empty for an End Site.
  int parent = -1;
  Vec3 offset{};
  std::vector<Channel> channels{};
};

struct Motion {
  std::vector<Joint> joints{};   ///< Depth first.
  std::size_t frames = 0;        ///< At least 1.
  double frame_time = 0;         ///< s
  std::vector<double> values{};  ///< Frame by frame, for each channel.

  [[nodiscard]] std::vector<Pose> poses(std::size_t frame) const;
};

/// Throws FormatError.
Motion read(const std::filesystem::path& file);

std::string to_text(const Motion& motion);

}  // namespace wriggle::bvh
