#include <fmt/format.h>

#include <algorithm>

#include "viewer/window/panels.h"

namespace wriggle::viewer {
namespace {

/// The part that has been simulated is lighter, and the part up to now is coloured.
void show_timeline(Player& player) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x - em(7.5F), em(2)),
                    ImGui::GetFrameHeight()};
  const double duration = player.motion().duration();
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::InvisibleButton("timeline", size);
  const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  if (held && (ImGui::IsItemActivated() || io.MouseDelta.x != 0))
    player.seek(duration * (io.MousePos.x - corner.x) / size.x);

  const auto fill = [&](double time, ImGuiCol colour) {
    const float right =
        corner.x + size.x * static_cast<float>(duration > 0 ? std::min(time / duration, 1.0) : 1);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + size.y / 3},
                                              {right, corner.y + 2 * size.y / 3},
                                              ImGui::GetColorU32(colour), em(0.2F));
    return right;
  };
  fill(duration, ImGuiCol_FrameBg);
  fill(player.playhead().log().samples().back().time, ImGuiCol_FrameBgActive);
  const float now = fill(player.motion().time(), ImGuiCol_SliderGrab);
  ImGui::GetWindowDrawList()->AddCircleFilled({now, corner.y + size.y / 2}, em(0.42F),
                                              ImGui::GetColorU32(ImGuiCol_SliderGrabActive));
}

}  // namespace

void show_time_bar(Player& player, const Area& area) {
  begin_panel("Time", area, ImGuiWindowFlags_NoScrollbar);
  if (ImGui::Button(player.playing() ? "Pause###play" : "Play###play", {em(3.6F), 0}))
    player.play_or_pause();
  ImGui::SameLine();
  ImGui::PushButtonRepeat(true);
  if (ImGui::ArrowButton("back", ImGuiDir_Left)) player.step(-1);
  tooltip("One step back (,)");
  ImGui::SameLine();
  if (ImGui::ArrowButton("onward", ImGuiDir_Right)) player.step(1);
  tooltip("One step on (.)");
  ImGui::PopButtonRepeat();
  ImGui::SameLine();
  if (button("Reset", "Start again, with the parameters as they now are (R)")) player.reset();

  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(7));
  int gear = player.gear();
  const double speed = Player::speeds.at(gear);
  const std::string label = speed == unlimited ? "Full speed" : fmt::format("Speed {:g}×", speed);
  if (ImGui::SliderInt("##speed", &gear, 0, Player::speeds.size() - 1, label.c_str(),
                       ImGuiSliderFlags_NoInput))
    player.shift_to(gear);

  ImGui::SameLine(0, em(1));
  show_timeline(player);
  ImGui::SameLine(0, em(1));
  text(fmt::format("{:.3f} / {:g} s", player.motion().time(), player.motion().duration()));
  ImGui::End();
}

}  // namespace wriggle::viewer
