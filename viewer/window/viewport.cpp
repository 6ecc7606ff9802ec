#include "viewer/window/viewport.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "physics/collision/hull.h"
#include "runner/watching/live_scene.h"

namespace wriggle::viewer {

bool Viewport::update(const Area& area) {
  const Player& player = bench_.player();
  const ImGuiIO& io = ImGui::GetIO();
  const auto pixels = [&](float units) {
    return static_cast<int>(units * io.DisplayFramebufferScale.y);
  };
  const Content content{player.playhead().director().camera(area.aspect()),
                        std::max(2, pixels(area.width)),
                        std::max(2, pixels(area.height)),
                        player.playhead().stage_number(),
                        player.revision(),
                        layers,
                        bench_.rival(),
                        bench_.selection};
  const bool touched = std::exchange(pointer_was_busy_, pointer_.busy());
  const bool moving = content != content_ || touched;
  const bool stale = moving || (drawn_ != Quality::full && !ImGui::IsAnyMouseDown());
  if (stale) {
    load(content);
    const auto start = std::chrono::steady_clock::now();
    if (video_) {
      film(content);
    } else {
      draw(content, moving ? affordable_ : Quality::full);
    }
    if (moving && !video_)
      learn(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    content_ = content;
  }
  if (std::exchange(photograph_wanted_, false)) save_picture();
  renderer_.show(pixels(area.left), pixels(io.DisplaySize.y - area.top) - content.height,
                 content.width, content.height);
  ImGui::GetBackgroundDrawList()->AddText(
      {area.left + em(0.9F), area.top + area.height - em(1.7F)}, IM_COL32(70, 78, 90, 255),
      fmt::format("Squares of {:g} m", grid_cell(content.camera)).c_str());
  ImGui::GetBackgroundDrawList()->AddText({area.left + em(0.9F), area.top + em(0.7F)},
                                          IM_COL32(170, 80, 10, 255), bench_.hint().c_str());
  return stale;
}

void Viewport::load(const Content& content) {
  if (content.stage_number == content_.stage_number &&
      content.layers.shapes == content_.layers.shapes)
    return;
  Stage stage = bench_.player().motion().stage();
  if (layers.shapes && bench_.scene() != nullptr) {
    for (auto drawn = stage.bodies.begin();
         const Body* body : bench_.scene()->simulation().world().bodies()) {
      drawn->parts = body->info().parts;
      for (Part& part : drawn->parts) {
        part.colour = drawn->moves ? Colour{0.3F, 0.7F, 0.9F, 0.5F} : part.colour;
        if (part.shape.mesh && !part.shape.hollow)
          part.shape.mesh = std::make_shared<Hull>(convex_hull(part.shape.mesh->vertices));
      }
      ++drawn;
    }
  }
  renderer_.load(stage, bench_.player().playhead().frame());
}

Drawing Viewport::extras(const Camera& camera) const {
  const Playhead& playhead = bench_.player().playhead();
  Drawing drawing = layers.sketch ? playhead.motion().stage().sketch : Drawing{};
  if (layers.trails) drawing.add(playhead.trails());
  const std::vector<Touch> touches = bench_.scene() != nullptr
                                         ? bench_.scene()->simulation().world().touches()
                                         : std::vector<Touch>{};
  const double size = camera.distance / 280;
  if (layers.contacts) draw_contacts(touches, size, drawing);
  if (layers.forces) draw_forces(touches, size, drawing);
  if (layers.balance)
    draw_balance(playhead.motion().stage(), playhead.frame(), touches, size, drawing);
  bench_.draw_rival(drawing);
  pointer_.draw(bench_, drawing);
  return drawing;
}

void Viewport::draw(const Content& content, Quality quality) {
  Frame frame = bench_.player().playhead().frame();
  if (!layers.drawings) {
    // An opaque skin is a body.
    frame.drawing = {.skins = std::move(frame.drawing.skins)};
    std::erase_if(frame.drawing.skins, [](const Drawing::Skin& skin) { return !opaque(skin); });
    for (Drawing::Skin& skin : frame.drawing.skins) skin.colours.assign(skin.colours.size(), {});
  }
  const int shrink = quality == Quality::halved ? 2 : 1;
  renderer_.draw(
      frame, extras(content.camera),
      {content.camera, content.width / shrink, content.height / shrink, quality == Quality::full});
  Renderer::wait();
  drawn_ = quality;
}

// It changes gear only after a very slow frame, or several in a row.
void Viewport::learn(double seconds) {
  constexpr double budget = 0.06;
  constexpr int patience = 3;
  slow_frames_ = seconds > 4 * budget ? patience : seconds > budget ? slow_frames_ + 1 : 0;
  fast_frames_ = seconds < budget / 5 ? fast_frames_ + 1 : 0;
  if (slow_frames_ == patience) {
    affordable_ = affordable_ == Quality::full ? Quality::jagged : Quality::halved;
    slow_frames_ = 0;
  } else if (fast_frames_ == 10 * patience) {
    affordable_ = affordable_ == Quality::halved ? Quality::jagged : Quality::full;
    fast_frames_ = 0;
  }
}

void Viewport::save_picture() {
  bench_.attempt([&] {
    draw(content_, Quality::full);
    const std::filesystem::path file = unused_name(bench_.player().motion().title(), ".png");
    write_file(file, encode_png(renderer_.read()));
    return "Wrote " + file.string();
  });
}

void Viewport::start_or_stop_filming() {
  const bool starts = !video_;
  bench_.attempt([&] {
    if (!starts) {
      video_->finish();
      return "Wrote " + video_file_.string();
    }
    video_file_ = unused_name(bench_.player().motion().title(), ".mp4");
    video_width_ = content_.width / 2 * 2;
    video_height_ = content_.height / 2 * 2;
    video_.emplace(video_file_, Video::Format::mp4, video_width_, video_height_, film_rate);
    content_.revision = -1;
    return "Filming into " + video_file_.string();
  });
  if (!starts) video_.reset();
}

void Viewport::film(const Content& content) {
  draw({content.camera, video_width_, video_height_}, Quality::full);
  try {
    video_->add(renderer_.read());
  } catch (const Error& error) {
    video_.reset();
    bench_.attempt([&]() -> std::string { throw error; });
  }
}

}  // namespace wriggle::viewer
