#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runner/watching/live_scene.h"
#include "viewer/window/panels.h"
#include "viewer/window/tabs.h"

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

void show_actuator(const ChannelEntry& channel, std::size_t index, Simulation::Meddling& meddling) {
  const bool held = meddling.actuators.contains(index);
  double value = held ? meddling.actuators[index] : channel.read();
  const Range& range = channel.own.range;
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, held ? IM_COL32(200, 120, 50, 255)
                                                  : ImGui::GetColorU32(ImGuiCol_SliderGrab));
  if (slider(channel.name.substr(channel.name.rfind('.') + 1), "",
             channel.own.help + " " + channel.own.unit, value,
             range.bounded() ? range : Range{-10, 10}))
    meddling.actuators[index] = std::clamp(value, range.min, range.max);
  ImGui::PopStyleColor();
}

}  // namespace

void SceneTab::show(Workbench& bench, Plots& plots) {
  show_selection(bench, plots);
  show_metrics(bench.player(), plots);
  if (bench.scene() == nullptr) return;
  faint("State " + bench.scene()->state_hash());
  if (section("Parameters")) show_branch("", bench.scene()->knobs(), bench, plots);
  opened_ = bench.selection ? bench.selection->model : "";
}

void SceneTab::show_branch(const std::string& path, const std::vector<Knob>& knobs,
                           Workbench& bench, Plots& plots) {
  for (const std::string& branch : branches_of(path, knobs)) {
    const std::string name = branch.substr(branch.rfind('.') + 1);
    const std::vector<std::string>& actors = bench.player().motion().stage().actors;
    const bool open = name == "controller" || name == "terms" || path.ends_with(".terms") ||
                      (actors.size() == 1 && branch == "models." + actors[0]);
    const int flags =
        ImGuiTreeNodeFlags_SpanAvailWidth | (open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (path.empty() && bench.selection && bench.selection->model != opened_)
      ImGui::SetNextItemOpen(branch == "models." + bench.selection->model);
    if (!ImGui::TreeNodeEx(branch.c_str(), flags, "%s", name.c_str())) continue;
    show_branch(branch, knobs, bench, plots);
    for (const Knob& knob : knobs) {
      if (knob.group == branch) show_knob(knob, bench, plots);
    }
    ImGui::TreePop();
  }
}

void SceneTab::show_knob(Knob knob, Workbench& bench, Plots& plots) {
  const std::string help = fmt::format("{}\n{}\n{}", knob.path, knob.help,
                                       knob.live ? "Acts at once." : "Starts the scene again.");
  if (held_ && held_->path == knob.path) knob.value = held_->value;
  const bool moved = slider(knob.label, knob.unit, help, knob.value, knob.range, knob.whole);
  const bool let_go = ImGui::IsItemDeactivated();

  // Building the scene anew is too slow to follow the hand, so that waits for the slider's release.
  const auto set = [&](LiveScene& scene) { scene.set(knob.path, knob.value); };
  if (knob.live && moved) bench.player().act(set);
  if (!knob.live && ImGui::IsItemDeactivatedAfterEdit()) bench.edit(set);
  if (const std::size_t term = knob.group.find(".terms.");
      ImGui::IsItemActivated() && term != std::string::npos) {
    const std::string model = knob.group.substr(7, knob.group.find('.', 7) - 7);
    const std::string channel = model + ".cost." + knob.group.substr(term + 7);
    if (!plots.has(channel)) plots.toggle(channel);
  }
  if (ImGui::IsItemActive()) held_ = knob;
  if (let_go) {
    held_.reset();
    bench.scene()->finish_edit();
  }
}

void show_actuators(Workbench& bench, std::string& filter) {
  if (bench.scene() == nullptr) {
    wrapped("A recording has no actuators.");
    return;
  }
  const Simulation& simulation = bench.scene()->simulation();
  Simulation::Meddling meddling = simulation.meddling;
  if (button("Let go", "Give every actuator back to its controller", !meddling.actuators.empty()))
    meddling.actuators.clear();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  input("##filter", "Filter", filter);
  wrapped("An actuator stays where its slider is put, whatever its controller says.");

  // A group is all that differ only in the last part of their names.
  constexpr std::size_t most_open = 24;
  std::map<std::string, std::vector<std::size_t>> groups;
  std::size_t count = 0;
  for (const std::size_t index : simulation.channels().matching("*", Role::actuator)) {
    const std::string& name = simulation.channels()[index].name;
    if (name.find(filter) == std::string::npos) continue;
    groups[name.substr(0, name.rfind('.'))].push_back(index);
    ++count;
  }
  ImGui::PushID(count <= most_open ? "open" : "closed");
  for (const auto& [group, members] : groups) {
    const int flags = ImGuiTreeNodeFlags_SpanAvailWidth |
                      (count <= most_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (!ImGui::TreeNodeEx(group.c_str(), flags, "%s (%zu)", group.c_str(), members.size()))
      continue;
    for (const std::size_t index : members)
      show_actuator(simulation.channels()[index], index, meddling);
    ImGui::TreePop();
  }
  ImGui::PopID();
  if (meddling.actuators != simulation.meddling.actuators)
    bench.player().act([&](LiveScene& scene) { scene.timeline().meddle(meddling); });
}

}  // namespace wriggle::viewer
