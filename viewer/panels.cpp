#include "viewer/panels.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include "viewer/renderer.h"
#include "viewer/window.h"

// A scene's text reaches ImGui only through `text` or as an identifier: ImGui would read a '%' in
// a format, and hide what follows "##" in a label.

namespace wriggle::viewer {
namespace {

using Subject = std::optional<std::string>;

constexpr std::array<std::pair<const char*, const char*>, 11> keys{{
    {"Space", "Play or pause"},
    {".", "One step"},
    {"R", "Reset"},
    {"-  +", "Slower, faster"},
    {"F", "Follow the next actor"},
    {"C", "Frame the scene again"},
    {"T", "Trails"},
    {"Drag, wheel", "Orbit, zoom"},
    {"Right drag", "Pan"},
    {"Ctrl+click", "Type a slider's value"},
    {"Q, Esc", "Quit"},
}};

float em(float count) { return count * ImGui::GetFontSize(); }

void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

void faint(const std::string& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(words);
  ImGui::PopStyleColor();
}

/// For the item before it.
void tooltip(const std::string& words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void begin_panel(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(
      name, nullptr,
      flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool section(const char* name) {
  return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen);
}

std::vector<Subject> subjects(const Stage& stage) {
  std::vector<Subject> all{std::nullopt};
  all.insert(all.end(), stage.actors.begin(), stage.actors.end());
  all.emplace_back(follow_none);
  return all;
}

std::string describe(const Subject& subject) {
  if (!subject) return "Follow all actors";
  return *subject == follow_none ? "Whole motion" : "Follow " + *subject;
}

void follow_next(Player& player) {
  const std::vector<Subject> all = subjects(player.motion().stage());
  const auto now = std::ranges::find(all, player.director().followed());
  player.director().follow(all[(now - all.begin() + 1) % all.size()], player.playhead().frame());
}

void show_time_bar(Player& player, const Panels::Room& room) {
  begin_panel("Time", {0, room.height}, {room.width, ImGui::GetIO().DisplaySize.y - room.height},
              ImGuiWindowFlags_NoScrollbar);
  const ImVec2 button{em(4), 0};
  if (ImGui::Button(player.playing() ? "Pause###play" : "Play###play", button)) {
    player.play_or_pause();
  }
  ImGui::SameLine();
  if (ImGui::Button("Step", button)) player.step();
  ImGui::SameLine();
  if (ImGui::Button("Reset", button)) player.reset();

  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(9));
  int gear = player.gear();
  const double speed = Player::speeds.at(gear);
  const std::string label = speed == unlimited ? "Full speed" : fmt::format("Speed {:g}×", speed);
  if (ImGui::SliderInt("##speed", &gear, 0, Player::speeds.size() - 1, label.c_str(),
                       ImGuiSliderFlags_NoInput)) {
    player.shift_to(gear);
  }

  const double time = player.motion().time();
  const double duration = player.motion().duration();
  ImGui::SameLine();
  ImGui::ProgressBar(duration > 0 ? static_cast<float>(time / duration) : 1, {-em(7.5F), 0}, "");
  ImGui::SameLine();
  text(fmt::format("{:.3f} / {:g} s", time, duration));
  ImGui::End();
}

void show_metrics(const Player& player) {
  const std::vector<Channel>& metrics = player.motion().stage().metrics;
  if (metrics.empty() || !section("Metrics") || !ImGui::BeginTable("metrics", 3)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthFixed, em(4.6F));
  ImGui::TableSetupColumn("unit", ImGuiTableColumnFlags_WidthFixed);
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    ImGui::TableNextColumn();
    faint(metrics[i].name);
    tooltip(metrics[i].name + "\n" + metrics[i].help);
    ImGui::TableNextColumn();
    const std::string value = fmt::format("{:.4g}", player.playhead().frame().metrics[i]);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(value.c_str()).x);
    text(value);
    ImGui::TableNextColumn();
    faint(metrics[i].unit);
  }
  ImGui::EndTable();
}

void show_keys() {
  if (!section("Keys") || !ImGui::BeginTable("keys", 2, ImGuiTableFlags_SizingStretchProp)) return;
  for (const auto& [key, action] : keys) {
    ImGui::TableNextColumn();
    text(key);
    ImGui::TableNextColumn();
    faint(action);
  }
  ImGui::EndTable();
}

void show_error(const Error& error, const Panels::Room& room) {
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(122, 44, 44, 255));
  begin_panel("Error", {0, 0}, {room.width, 0});
  ImGui::PushTextWrapPos();
  text(error.what());
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleColor();
}

/// A path without its last name, which is the knob's label.
std::string group_of(const Knob& knob) {
  const std::size_t dot = knob.path.rfind('.');
  return dot == std::string::npos ? "" : knob.path.substr(0, dot + 1);
}

std::string describe_group(std::string group) {
  if (group.empty()) return "scene";
  group.pop_back();
  constexpr std::string_view models = "models.";
  return group.starts_with(models) ? group.substr(models.size()) : group;
}

}  // namespace

Panels::Room Panels::room() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const ImVec2 window{std::max(size.x, 2.0F), std::max(size.y, 2.0F)};  // It may be minimised.
  const float bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  return {std::floor(std::max(window.x - em(20), window.x / 2)),
          std::floor(std::max(window.y - bar, window.y / 2))};
}

void Panels::show(Player& player) {
  show_time_bar(player, room());
  show_column(player);
  if (player.error()) show_error(*player.error(), room());
}

void Panels::show_column(Player& player) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  begin_panel("Scene", {room().width, 0}, {window.x - room().width, window.y});
  ImGui::PushTextWrapPos();
  text(player.motion().title());
  if (const std::string hash = player.motion().state_hash(); !hash.empty()) faint("State " + hash);
  ImGui::PopTextWrapPos();
  show_camera(player);
  show_metrics(player);
  show_knobs(player);
  show_keys();
  ImGui::End();
}

void Panels::show_camera(Player& player) {
  Director& director = player.director();
  ImGui::SetNextItemWidth(-em(5));
  if (ImGui::BeginCombo("##follow", describe(director.followed()).c_str())) {
    for (const Subject& subject : subjects(player.motion().stage())) {
      if (ImGui::Selectable(describe(subject).c_str(), subject == director.followed())) {
        director.follow(subject, player.playhead().frame());
      }
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  ImGui::Checkbox("Trails", &trails_);

  const Room picture = room();
  const double cell = grid_cell(director.camera(picture.width / picture.height));
  ImGui::GetBackgroundDrawList()->AddText({em(0.9F), picture.height - em(1.7F)},
                                          IM_COL32(70, 78, 90, 255),
                                          fmt::format("Squares of {:g} m", cell).c_str());
}

void Panels::show_knobs(Player& player) {
  if (player.knobs().empty() || !section("Parameters")) return;
  std::vector<std::string> groups;
  for (const Knob& knob : player.knobs()) {
    if (std::ranges::find(groups, group_of(knob)) == groups.end()) groups.push_back(group_of(knob));
  }

  // Turning a knob replaces the list of them, so it waits until the list has been walked.
  std::optional<Knob> turned;
  for (const std::string& group : groups) {
    const std::string name = describe_group(group);
    constexpr int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth;
    if (!ImGui::TreeNodeEx(group.c_str(), flags, "%s", name.c_str())) continue;
    for (Knob knob : player.knobs()) {
      if (group_of(knob) != group) continue;
      if (show_knob(knob, knob.path.substr(group.size()))) turned = knob;
    }
  }
  if (turned) player.turn(*turned, turned->value);
}

bool Panels::show_knob(Knob& knob, const std::string& label) {
  const std::string help = fmt::format("{}\n{}\n{}", knob.path, knob.help,
                                       knob.live ? "Acts at once." : "Starts the scene again.");
  ImGui::AlignTextToFramePadding();
  faint(knob.unit.empty() ? label : fmt::format("{} ({})", label, knob.unit));
  tooltip(help);
  ImGui::SameLine(std::max(em(10.5F), ImGui::GetItemRectSize().x + em(1.4F)));

  if (held_ && held_->path == knob.path) knob.value = held_->value;
  const Range& range = knob.range;
  const bool wide =
      range.min > 0 ? range.max > 100 * range.min : range.min == 0 && range.max >= 100;
  ImGui::PushID(knob.path.c_str());
  ImGui::SetNextItemWidth(-1);
  const bool moved =
      ImGui::SliderScalar("##value", ImGuiDataType_Double, &knob.value, &range.min, &range.max,
                          knob.whole ? "%.0f" : "%.4g",
                          ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0));
  ImGui::PopID();
  if (knob.whole) knob.value = std::round(knob.value);
  tooltip(help);

  // Building the scene anew is too slow to follow the hand, so that waits for the slider's release.
  if (ImGui::IsItemActive()) held_ = knob;
  if (ImGui::IsItemDeactivated() && held_ && held_->path == knob.path) held_.reset();
  return knob.live ? moved : ImGui::IsItemDeactivatedAfterEdit();
}

void Panels::press(char32_t key, Player& player) {
  if (key >= 'A' && key <= 'Z') key += 'a' - 'A';
  // clang-format off
  switch (key) {
    case ' ':           player.play_or_pause(); break;
    case '.':           player.step(); break;
    case 'r':           player.reset(); break;
    case '-':           player.shift_to(player.gear() - 1); break;
    case '+': case '=': player.shift_to(player.gear() + 1); break;
    case 'f':           follow_next(player); break;
    case 'c':           player.director().undo_adjustments(); break;
    case 't':           trails_ = !trails_; break;
    case 'q': case Window::escape: quit_ = true; break;
    default:            break;
  }
  // clang-format on
}

}  // namespace wriggle::viewer
