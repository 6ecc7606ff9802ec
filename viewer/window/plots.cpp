#include "viewer/window/plots.h"

#include <algorithm>

#include "formats/csv.h"
#include "viewer/window/chart.h"

namespace wriggle::viewer {

void Plots::keep_only(const std::vector<Channel>& channels) {
  std::erase_if(chosen_, [&](const std::string& name) {
    return std::ranges::count(channels, name, &Channel::name) == 0;
  });
}

void Plots::toggle(const std::string& channel) {
  if (chosen_.erase(channel) == 0 && chosen_.size() < most) chosen_.insert(channel);
}

std::vector<Curve> Plots::curves(const Playhead& playhead) const {
  std::vector<Curve> all;
  for (std::size_t i = 0; i < playhead.channels().size(); ++i) {
    const Channel& channel = playhead.channels()[i];
    if (!has(channel.name)) continue;
    all.push_back({channel.name + (channel.unit.empty() ? "" : " (" + channel.unit + ")")});
    for (const Log::Sample& sample : playhead.log().samples()) {
      all.back().x.push_back(sample.time);
      all.back().y.push_back(sample.readings[i]);
    }
  }
  return all;
}

void Plots::show_choice(Workbench& bench) {
  if (button("Export", "Write the plot as CSV and SVG (X)", !empty())) save(bench);
  ImGui::SameLine();
  if (button("Clear", "Plot nothing", !empty())) chosen_.clear();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  input("##filter", "Filter", filter_);
  ImGui::BeginChild("channels");
  for (const Channel& channel : bench.player().playhead().channels()) {
    if (channel.name == "time" || channel.name.find(filter_) == std::string::npos) continue;
    if (row(channel.name, has(channel.name))) toggle(channel.name);
    tooltip(channel.help);
  }
  ImGui::EndChild();
}

void Plots::show(const Player& player, const Area& area) const {
  begin_panel("Plot", area, ImGuiWindowFlags_NoScrollbar);
  chart(curves(player.playhead()), ImGui::GetContentRegionAvail(), player.motion().duration(), " s",
        player.motion().time());
  ImGui::End();
}

void Plots::save(Workbench& bench) const {
  const std::vector<Curve> all = curves(bench.player().playhead());
  if (all.empty()) return;
  bench.attempt([&] {
    std::string csv = "time";
    for (const Curve& curve : all) csv += "," + csv_field(curve.name);
    for (std::size_t i = 0; i < all[0].x.size(); ++i) {
      csv += "\n" + csv_field(all[0].x[i]);
      for (const Curve& curve : all) csv += "," + csv_field(curve.y[i]);
    }
    const std::string stem = bench.player().motion().title() + "-plot";
    const std::filesystem::path table = unused_name(stem, ".csv");
    const std::filesystem::path figure = unused_name(stem, ".svg");
    write_file(table, csv + "\n");
    write_file(figure, line_plot("time (s)", "", all));
    return "Wrote " + table.string() + " and " + figure.string();
  });
}

}  // namespace wriggle::viewer
