#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runner/watching/live_scene.h"
#include "viewer/window/panels.h"

namespace wriggle::viewer {
namespace {

void fact(const std::string& name, const std::string& value) {
  faint(name);
  ImGui::SameLine(em(8));
  text(value);
}

std::string triple(const Vec3& v, const char* unit) {
  return fmt::format("{:.3f}, {:.3f}, {:.3f} {}", v.x, v.y, v.z, unit);
}

void show_body(const Body& body, const Engine& world) {
  const Pose pose = body.pose();
  fact("mass", body.info().mass > 0 ? fmt::format("{:.4g} kg", body.info().mass)
               : body.info().moves  ? "guided"
                                    : "fixed");
  fact("position", triple(pose.position, "m"));
  fact("rotation", triple(rotation_vector(pose.orientation), "rad"));
  fact("speed", fmt::format("{:.3g} m/s", norm(body.velocity_at(pose.position))));
  std::map<std::string, Vec3> forces;
  for (const Touch& touch : world.touches()) {
    if (touch.a != &body && touch.b != &body) continue;
    const BodyInfo& other = (touch.a == &body ? touch.b : touch.a)->info();
    forces[other.model + "." + other.name] += touch.a == &body ? touch.force : -touch.force;
  }
  if (forces.empty()) fact("touches", "nothing");
  for (const auto& [name, force] : forces)
    fact("touches", fmt::format("{}, {:.3g} N", name, norm(force)));
}

/// Those that are named after the body or, if none is, all of its model's.
std::vector<const ChannelEntry*> channels_of(const Workbench::Selection& chosen,
                                             const Channels& all) {
  std::vector<const ChannelEntry*> own;
  std::vector<const ChannelEntry*> named;
  for (const ChannelEntry& channel : all) {
    if (!channel.name.starts_with(chosen.model + ".")) continue;
    own.push_back(&channel);
    if (!chosen.body.empty() && channel.own.name.find("." + chosen.body) != std::string::npos)
      named.push_back(&channel);
  }
  return named.empty() ? own : named;
}

}  // namespace

void show_selection(Workbench& bench, Plots& plots) {
  if (!bench.selection || bench.scene() == nullptr) return;
  const Workbench::Selection chosen = *bench.selection;
  const Simulation& simulation = bench.scene()->simulation();
  if (!section("Selected")) return;
  text(chosen.name());
  if (const Body* body = chosen.body.empty() ? nullptr : simulation.world().find(chosen.name())) {
    show_body(*body, simulation.world());
  } else if (const auto model =
                 std::ranges::find(simulation.scene().models, chosen.model, &ModelEntry::name);
             model != simulation.scene().models.end()) {
    const int index = simulation.scene().index_of(chosen.model);
    fact("mass", fmt::format("{:.4g} kg", simulation.models().totals(index).mass));
    fact("centre", triple(simulation.models().centre(index), "m"));
  }
  const std::vector<const ChannelEntry*> channels = channels_of(chosen, simulation.channels());
  ImGui::BeginChild(
      "channels",
      {0, std::min<float>(channels.size(), 6) * ImGui::GetTextLineHeightWithSpacing() + 1});
  for (const ChannelEntry* channel : channels) {
    if (row(channel->own.name, plots.has(channel->name))) plots.toggle(channel->name);
    tooltip(channel->own.help + "\nClick to plot it.");
    ImGui::SameLine(em(12));
    faint(fmt::format("{:.4g} {}", channel->read(), channel->own.unit));
  }
  ImGui::EndChild();
}

}  // namespace wriggle::viewer
