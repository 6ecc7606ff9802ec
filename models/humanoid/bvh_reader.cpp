#include <fmt/format.h>
#include <wriggle/file_reader.h>

#include "kinematics/figure/fitting.h"
#include "models/humanoid/plugins.h"

namespace wriggle::humanoid {
namespace {

class BvhReader final : public FileReader {
 public:
  void declare(Parameters& p) override {
    p.add("frame", frame_, "The one whose joints are listed, from 0.", {.limits = {0, 1e9}});
  }

  [[nodiscard]] std::vector<std::string> extensions() const override { return {".bvh"}; }

  [[nodiscard]] Inspection inspect(const std::string& file) const override {
    const bvh::Motion motion = bvh::read(file);
    if (static_cast<std::size_t>(frame_) >= motion.frames) {
      throw InvalidParameter("frame", fmt::format("the last frame is {}", motion.frames - 1));
    }
    Inspection result{.facts = {{{"kind"}, std::string("motion")},
                                {{"frames"}, static_cast<double>(motion.frames)},
                                {{"frame_time"}, motion.frame_time}},
                      .summary = fmt::format(
                          "A motion of {} frames, {:.4g} a second.\n\nJoints in frame {}, in the "
                          "file's own axes and units:\n",
                          motion.frames, 1 / motion.frame_time, frame_)};
    const std::vector<Pose> poses = motion.poses(frame_);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const std::string& name = motion.joints[i].name;
      if (name.empty()) continue;
      const auto& [x, y, z] = poses[i].position;
      result.facts.push_back({{"joints", name, "position"}, std::vector{x, y, z}});
      result.summary += fmt::format("  {:<28} {:10.4f} {:10.4f} {:10.4f}\n", name, x, y, z);
    }
    try {
      figure::fitted(figure::Figure(1.75, 70, {}), motion, {});
    } catch (const std::invalid_argument& error) {
      result.warnings.push_back(file + ": " + error.what());
    }
    return result;
  }

 private:
  int frame_ = 0;
};

}  // namespace

void add_bvh_reader(Registry& registry) {
  registry.add<BvhReader>("bvh", "Describes a motion's frames and joints.");
}

}  // namespace wriggle::humanoid
