#include "viewer/window/scene_tab.h"

#include <fmt/core.h>

#include <algorithm>

#include "runner/watching/live_scene.h"

namespace wriggle::viewer {
namespace {

void show_metrics(const Player& player, Plots& plots) {
  const std::vector<Channel>& metrics = player.motion().stage().metrics;
  if (metrics.empty() || !section("Metrics") || !ImGui::BeginTable("metrics", 3)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthFixed, em(5));
  ImGui::TableSetupColumn("unit", ImGuiTableColumnFlags_WidthFixed);
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    ImGui::TableNextColumn();
    if (row(metrics[i].name, plots.has(metrics[i].name))) plots.toggle(metrics[i].name);
    tooltip(metrics[i].name + "\n" + metrics[i].help + "\nClick to plot it.");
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

/// The names that follow `path` in the knobs' groups. The models stand at the top of the tree.
std::vector<std::string> branches_of(const std::string& path, const std::vector<Knob>& knobs) {
  std::vector<std::string> branches;
  const std::string prefix = path.empty() ? "" : path + ".";
  for (const Knob& knob : knobs) {
    if (!knob.group.starts_with(prefix)) continue;
    const std::size_t from = path.empty() && knob.group.starts_with("models.") ? 7 : prefix.size();
    const std::string branch = knob.group.substr(0, knob.group.find('.', from));
    if (std::ranges::count(branches, branch) == 0) branches.push_back(branch);
  }
  return branches;
}

}  // namespace

void SceneTab::show(Workbench& bench, Plots& plots) {
  show_metrics(bench.player(), plots);
  if (bench.scene() == nullptr) return;
  faint("State " + bench.scene()->state_hash());
  if (section("Parameters")) show_branch("", bench.scene()->knobs(), bench.player());
}

void SceneTab::show_branch(const std::string& path, const std::vector<Knob>& knobs,
                           Player& player) {
  for (const std::string& branch : branches_of(path, knobs)) {
    const std::string name = branch.substr(branch.rfind('.') + 1);
    const std::vector<std::string>& actors = player.motion().stage().actors;
    const bool open =
        name == "controller" || (actors.size() == 1 && branch == "models." + actors[0]);
    const int flags =
        ImGuiTreeNodeFlags_SpanAvailWidth | (open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (!ImGui::TreeNodeEx(branch.c_str(), flags, "%s", name.c_str())) continue;
    show_branch(branch, knobs, player);
    for (const Knob& knob : knobs) {
      if (knob.group == branch) show_knob(knob, player);
    }
    ImGui::TreePop();
  }
}

void SceneTab::show_knob(Knob knob, Player& player) {
  const std::string help = fmt::format("{}\n{}\n{}", knob.path, knob.help,
                                       knob.live ? "Acts at once." : "Starts the scene again.");
  if (held_ && held_->path == knob.path) knob.value = held_->value;
  const bool moved = slider(knob.label, knob.unit, help, knob.value, knob.range, knob.whole);
  const bool let_go = ImGui::IsItemDeactivated();

  // Building the scene anew is too slow to follow the hand, so that waits for the slider's release.
  if (knob.live ? moved : ImGui::IsItemDeactivatedAfterEdit())
    player.act([&](LiveScene& scene) { scene.set(knob.path, knob.value); });
  if (ImGui::IsItemActive()) held_ = knob;
  if (let_go) {
    held_.reset();
    player.motion().live()->finish_edit();
  }
}

void show_actuators(Workbench& bench) {
  if (bench.scene() == nullptr) {
    wrapped("A recording has no actuators.");
    return;
  }
  const Simulation& simulation = bench.scene()->simulation();
  Simulation::Meddling meddling = simulation.meddling;
  if (button("Let go", "Give every actuator back to its controller", !meddling.actuators.empty()))
    meddling.actuators.clear();
  wrapped("An actuator stays where its slider is put, whatever its controller says.");
  for (const std::size_t index : simulation.channels().matching("*", Role::actuator)) {
    const ChannelEntry& channel = simulation.channels()[index];
    const bool held = meddling.actuators.contains(index);
    double value = held ? meddling.actuators[index] : channel.read();
    const Range& range = channel.own.range;
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, held ? IM_COL32(200, 120, 50, 255)
                                                    : ImGui::GetColorU32(ImGuiCol_SliderGrab));
    if (slider(channel.name, "", channel.own.help + " " + channel.own.unit, value,
               range.bounded() ? range : Range{-10, 10}))
      meddling.actuators[index] = std::clamp(value, range.min, range.max);
    ImGui::PopStyleColor();
  }
  if (meddling.actuators != simulation.meddling.actuators)
    bench.player().act([&](LiveScene& scene) { scene.timeline().meddle(meddling); });
}

}  // namespace wriggle::viewer
