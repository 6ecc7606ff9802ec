#include "runner/jobs/watch.h"

#include "runner/output/recording.h"
#include "runner/watching/live_scene.h"

namespace wriggle {

std::unique_ptr<Motion> watch(const Value& document, const Catalogue& catalogue) {
  return std::make_unique<LiveScene>(document, catalogue);
}

std::unique_ptr<Motion> watch(const std::filesystem::path& file, const SceneLoader& load,
                              const Catalogue& catalogue) {
  return is_stored(file, recording_kind) ? open_recording(file) : watch(load(file), catalogue);
}

}  // namespace wriggle
