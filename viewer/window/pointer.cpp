#include "viewer/window/pointer.h"

#include <algorithm>

#include "runner/watching/live_scene.h"

namespace wriggle::viewer {
namespace {

constexpr Colour hand_colour{0.95F, 0.55F, 0.1F};
constexpr Colour ghost_colour{0.2F, 0.45F, 0.85F, 0.3F};
constexpr double foresight = 3;    // Simulated seconds.
constexpr double patience = 0.04;  // Real ones, in each frame.

bool acts_at_once(const Handle& handle) {
  return handle.kind == Handle::Kind::target || handle.kind == Handle::Kind::guided;
}

void set_pull(Player& player, const std::optional<std::pair<Grab, Vec3>>& pull) {
  player.act([&](LiveScene& scene) {
    scene.timeline().meddle({scene.simulation().meddling.actuators, pull});
  });
}

/// The model whose skin is nearest.
Workbench::Selection soft_model_at(const Simulation& simulation, const Vec3& point) {
  std::pair<double, std::string> nearest{unlimited, ""};
  for (const ModelEntry& model : simulation.scene().models) {
    Drawing drawing;
    model.plugin->draw(drawing);
    for (const Drawing::Skin& skin : drawing.skins) {
      for (const Vec3& vertex : skin.mesh.vertices) {
        if (norm(vertex - point) < nearest.first) nearest = {norm(vertex - point), model.name};
      }
    }
  }
  return {nearest.second, ""};
}

}  // namespace

Vec3 Pointer::ray(ImVec2 mouse) const {
  return camera_.ray(2 * (mouse.x - picture_.left) / picture_.width - 1,
                     1 - 2 * (mouse.y - picture_.top) / picture_.height, picture_.aspect());
}

std::optional<ImVec2> Pointer::on_screen(const Vec3& point) const {
  const Vec3 seen = camera_.project(point, picture_.aspect());
  if (!(seen.z > 0 && std::abs(seen.x) < 1 && std::abs(seen.y) < 1)) return {};
  return ImVec2(picture_.left + picture_.width * static_cast<float>(1 + seen.x) / 2,
                picture_.top + picture_.height * static_cast<float>(1 - seen.y) / 2);
}

bool Pointer::near_mouse(const Vec3& point) const {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const std::optional<ImVec2> seen = on_screen(point);
  return seen && std::hypot(seen->x - mouse.x, seen->y - mouse.y) < em(0.9F);
}

void Pointer::update(Workbench& bench, const Area& picture) {
  Player& player = bench.player();
  picture_ = picture;
  camera_ = player.director().camera(picture.aspect());
  const std::vector<Handle> handles =
      bench.scene() != nullptr ? bench.scene()->handles() : std::vector<Handle>{};
  const bool free = !ImGui::GetIO().WantCaptureMouse;

  if (busy() && stage_number_ != player.playhead().stage_number()) {
    *this = {};  // The scene has been replaced under the hand.
    player.director().release(picture.aspect());
    return;
  }
  select(bench);
  if (busy()) {
    drag(bench);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) let_go(bench);
  } else if (free && bench.scene() != nullptr && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    take_hold(bench, handles);
  } else if (free) {
    steer(player.director());
  }
  mark(handles, bench.scene() != nullptr ? &bench.scene()->simulation().world() : nullptr);
}

// A press that is let go where it began is a click.
void Pointer::select(Workbench& bench) {
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.3F))) clicking_ = false;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(clicking_, false))
    bench.selection = clicked_;
}

void Pointer::take_hold(Workbench& bench, const std::vector<Handle>& handles) {
  const ImGuiIO& io = ImGui::GetIO();
  Engine& world = bench.scene()->simulation().world();
  const Vec3 eye = camera_.world_from_eye().position;
  const auto marked = std::ranges::find_if(handles, [&](const Handle& handle) {
    return handle.kind != Handle::Kind::scenery && near_mouse(handle.place);
  });
  clicking_ = true;
  clicked_.reset();
  if (marked != handles.end()) {
    if (!marked->model.empty()) clicked_ = {marked->model, ""};
    handle_ = *marked;
    grip_ = marked->place;
  } else if (const auto hit = grab(world, eye, eye + 100 * camera_.distance * ray(io.MousePos))) {
    grip_ = place_of(world, *hit);
    const BodyInfo* body = hit->link < 0 ? nullptr : &world.links()[hit->link]->info();
    if (body == nullptr || body->moves) held_ = hit;
    clicked_ = body != nullptr ? Workbench::Selection{body->model, body->name}
                               : soft_model_at(bench.scene()->simulation(), grip_);
    for (const Handle& handle : handles) {
      if (!held_ && io.KeyCtrl && handle.kind == Handle::Kind::scenery &&
          handle.model == body->model)
        handle_ = handle;
    }
  }
  if (!busy()) return;
  shift_ = {};
  stage_number_ = bench.player().playhead().stage_number();
  bench.player().director().hold(picture_.aspect());
  if (!handle_) return;
  ghost_.emplace(bench.scene()->stage(), [&](const BodyInfo& body) {
    return handle_->kind == Handle::Kind::scenery ? body.model == handle_->model : body.moves;
  });
}

void Pointer::drag(Workbench& bench) {
  // A body moves across the view. A handle moves on the level, or with Shift up and down.
  const ImGuiIO& io = ImGui::GetIO();
  const bool lifts = handle_ && io.KeyShift && !handle_->flat;
  const Pose eye = camera_.world_from_eye();
  const Vec3 normal = held_ || lifts ? eye.orientation * Vec3{0, 0, 1} : Vec3{0, 0, 1};
  const auto under = [&](ImVec2 mouse) {
    const double reach = dot(grip_ + shift_ - eye.position, normal) / dot(ray(mouse), normal);
    return (reach > 0 ? std::min(reach, 20 * camera_.distance) : 20 * camera_.distance) *
           ray(mouse);
  };
  Vec3 move = under(io.MousePos) -
              under({io.MousePos.x - io.MouseDelta.x, io.MousePos.y - io.MouseDelta.y});
  if (handle_) move = lifts ? Vec3{0, 0, move.z} : Vec3{move.x, move.y, 0};
  if (!ImGui::IsMousePosValid() || !std::isfinite(norm(move))) move = {};
  shift_ += move;

  Player& player = bench.player();
  if (clicking_) return;
  if (held_ && (move != Vec3{} || !bench.scene()->simulation().meddling.pull))
    set_pull(player, std::pair(*held_, grip_ + shift_));
  if (!handle_ || !acts_at_once(*handle_)) return;
  if (move != Vec3{})
    player.act([&](LiveScene& scene) { scene.move(*handle_, handle_->place + shift_); });
  if (handle_->kind == Handle::Kind::guided) {
    if (!player.playing() && !player.motion().finished()) player.play_or_pause();
    return;
  }
  if (move != Vec3{} || player.playing() || future_.empty())
    future_ = bench.scene()->foresee(foresight, patience);
}

void Pointer::let_go(Workbench& bench) {
  Player& player = bench.player();
  if (held_ && bench.scene()->simulation().meddling.pull) set_pull(player, {});
  player.director().release(picture_.aspect());
  if (handle_ && !acts_at_once(*handle_) && shift_ != Vec3{} &&
      bench.edit([&](LiveScene& scene) { scene.move(*handle_, handle_->place + shift_); }) &&
      !bench.searching()) {
    bench.search("plan");
  }
  bench.scene()->finish_edit();
  held_.reset();
  handle_.reset();
  future_.clear();
}

void Pointer::steer(Director& director) const {
  const ImGuiIO& io = ImGui::GetIO();
  director.zoom(std::pow(0.88, io.MouseWheel));
  const double right = io.MouseDelta.x / picture_.height;
  const double down = io.MouseDelta.y / picture_.height;
  const auto dragging = [](ImGuiMouseButton which) { return ImGui::IsMouseDragging(which, 1); };
  if (dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle) ||
      (dragging(ImGuiMouseButton_Left) && io.KeyShift)) {
    const double metres = 2 * Camera::half_height * camera_.distance;
    director.pan(camera_.world_from_eye().orientation * Vec3{-right * metres, down * metres, 0});
  } else if (dragging(ImGuiMouseButton_Left)) {
    director.orbit(-pi * right, pi * down);
  }
}

// A plumb line and a disc on the ground show how far away and how high each is.
void Pointer::mark(const std::vector<Handle>& handles, const SceneView* world) const {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  for (const Handle& handle : handles) {
    const bool dragged = handle_ && handle_->path == handle.path;
    const Vec3 place = dragged ? handle_->place + shift_ : handle.place;
    const std::optional<ImVec2> seen = on_screen(place);
    if (handle.kind == Handle::Kind::scenery || !seen) continue;
    const bool lit = dragged || (!busy() && near_mouse(place));
    // The many targets of a route are a line already, and show their rings only under the mouse.
    if (!lit && handle.kind == Handle::Kind::target && handles.size() > 8) continue;
    const ImU32 colour = lit ? IM_COL32(242, 140, 26, 255) : IM_COL32(30, 140, 75, 230);
    const ImU32 pale = (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 70);
    canvas.AddCircleFilled(*seen, em(0.7F), pale, 24);
    canvas.AddCircle(*seen, em(0.7F), colour, 24, em(0.18F));

    const double size = camera_.distance / 60;
    const std::optional<RayHit> below =
        world->cast(place + Vec3{0, 0, size}, place - Vec3{0, 0, 1e4}, handle.model);
    const Vec3 foot = below ? below->point : Vec3{place.x, place.y, 0};
    if (const std::optional<ImVec2> end = on_screen(foot))
      canvas.AddLine(*seen, *end, colour, em(0.1F));
    for (int k = 0; k < 24; ++k) {
      const Vec3 rim = foot + size * Vec3{std::cos(pi * k / 12), std::sin(pi * k / 12), 0};
      if (const std::optional<ImVec2> point = on_screen(rim)) canvas.PathLineTo(*point);
    }
    canvas.PathStroke(colour, ImDrawFlags_Closed, em(0.1F));
  }
}

void Pointer::draw(const Workbench& bench, Drawing& drawing) const {
  if (bench.scene() == nullptr) return;
  Simulation& simulation = bench.scene()->simulation();
  if (const auto& pull = simulation.meddling.pull) {
    drawing.lines.push_back({place_of(simulation.world(), pull->first), pull->second, hand_colour});
    drawing.balls.push_back({pull->second, camera_.distance / 250, hand_colour});
  }
  if (const Body* chosen =
          bench.selection ? simulation.world().find(bench.selection->name()) : nullptr) {
    const Pose pose = chosen->pose();
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 way;
      way[axis] = 1;
      const auto level = [&](int k) { return k == axis ? 0.85F : 0.2F; };
      drawing.lines.push_back(
          {pose.position, pose * (camera_.distance / 8 * way), {level(0), level(1), level(2)}});
    }
  }
  if (!handle_ || stage_number_ != bench.player().playhead().stage_number()) return;
  if (handle_->kind == Handle::Kind::scenery && shift_ != Vec3{})
    ghost_->draw(bench.player().playhead().frame(), ghost_colour, drawing, shift_);
  if (future_.empty()) return;
  ghost_->draw(future_.back(), ghost_colour, drawing);
  const Colour path{ghost_colour.red, ghost_colour.green, ghost_colour.blue};
  for (std::size_t i = 1; i < future_.size(); ++i) {
    for (std::size_t actor = 0; actor < future_[i].centres.size(); ++actor)
      drawing.lines.push_back({future_[i - 1].centres[actor], future_[i].centres[actor], path});
  }
}

}  // namespace wriggle::viewer
