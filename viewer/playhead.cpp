#include "viewer/playhead.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "runner/watching/live_scene.h"

namespace wriggle::viewer {
namespace {

constexpr std::array<Colour, 4> trail_colours{
    {{0.88F, 0.42F, 0.16F}, {0.16F, 0.45F, 0.78F}, {0.62F, 0.30F, 0.66F}, {0.14F, 0.56F, 0.42F}}};

}  // namespace

Playhead::Playhead(Motion& motion, const ViewOptions& options)
    : motion_(motion), director_(options, motion.stage()) {
  if (motion_.time() > 0) motion_.reset();
  start(true);
}

void Playhead::start(bool new_stage) {
  static std::atomic<int> stages = 0;
  if (new_stage) stage_number_ = ++stages;
  channels_ = motion_.stage().metrics;
  if (const LiveScene* scene = motion_.live()) {
    channels_.clear();
    for (const ChannelEntry& channel : scene->simulation().channels())
      channels_.push_back({channel.name, channel.own.unit, channel.own.help});
  }
  frame_ = motion_.frame();
  director_.start(motion_.stage(), frame_, new_stage);
  log_ = {};
  sample();
}

void Playhead::sample() {
  frame_ = motion_.frame();
  director_.observe(frame_);
  if (!log_.wants(frame_.time)) return;
  Log::Sample seen{frame_.time, frame_.centres, frame_.metrics};
  if (const LiveScene* scene = motion_.live()) {
    seen.readings.clear();
    for (const ChannelEntry& channel : scene->simulation().channels())
      seen.readings.push_back(channel.read());
  }
  log_.add(std::move(seen));
}

void Playhead::advance_to(double time) {
  // A frame can cost more than a step, so take only enough of them for a smooth trail.
  const double interval = std::min(1.0 / 60, motion_.duration() / 200);
  try {
    while (!motion_.finished() && motion_.time() + motion_.period() / 2 < time) {
      motion_.step();
      if (motion_.time() - frame_.time >= interval) sample();
    }
  } catch (const Error&) {
    sample();
    throw;
  }
  if (motion_.time() != frame_.time) sample();
}

void Playhead::approach(double time) {
  motion_.approach(time);
  sample();
}

void Playhead::reset() {
  motion_.reset();
  start(false);
}

void Playhead::act(const std::function<void(LiveScene&)>& deed) {
  LiveScene* scene = motion_.live();
  if (scene == nullptr) throw Error("a recording cannot be changed");
  const int edition = scene->edition();
  deed(*scene);
  log_.forget_from(motion_.time());
  scene->edition() == edition ? sample() : start(true);
}

Drawing Playhead::trails() const {
  Drawing drawing;
  for (std::size_t actor = 0; actor < frame_.centres.size(); ++actor) {
    Vec3 from = frame_.centres[actor];
    for (auto sample = log_.samples().rbegin(); sample != log_.samples().rend(); ++sample) {
      if (sample->time >= frame_.time) continue;
      drawing.lines.push_back(
          {from, sample->centres[actor], trail_colours[actor % trail_colours.size()]});
      from = sample->centres[actor];
    }
  }
  return drawing;
}

}  // namespace wriggle::viewer
