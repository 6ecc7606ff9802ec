#include "viewer/window/search_tab.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "viewer/window/chart.h"
#include "viewer/window/widgets.h"

namespace wriggle::viewer {
namespace {

void show_history(const FolderContents& folder) {
  std::vector<double> generations(folder.best.size());
  std::iota(generations.begin(), generations.end(), 1);
  text(fmt::format("Generation {}, best {:.4g}", folder.best.size(), folder.best.back()));
  chart({{"best so far", generations, folder.best}, {"mean", generations, folder.mean}},
        {ImGui::GetContentRegionAvail().x, em(11)}, generations.back(), "");
}

void show_figures(const Value& result) {
  for (const Value::Entry& entry : result.entries()) {
    const bool flag = entry.value.is(Value::Type::boolean);
    if ((!flag && !entry.value.is(Value::Type::number)) || entry.key == "format") continue;
    faint(entry.key);
    ImGui::SameLine(em(12));
    text(flag ? entry.value.text() : fmt::format("{:.4g}", entry.value.number()));
  }
}

/// Over the first two features. Returns the scene of a cell that is clicked.
std::string show_archive(const Value& archive) {
  const Value::List& features = archive["features"].items();
  const auto cells = [&](std::size_t f) {
    return f < features.size() ? std::max(1.0, features[f]["cells"].number()) : 1;
  };
  Value::List elites = archive["cells"].items();
  if (features.empty() || elites.empty()) return {};
  const auto fitness = [](const Value& elite) { return elite["fitness"].number(); };
  std::ranges::sort(elites, {}, fitness);
  const double low = fitness(elites.front());
  const double span = std::max(fitness(elites.back()) - low, 1e-12);

  if (features.size() > 1) faint("↑ " + features[1]["name"].text());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.F),
                    em(features.size() > 1 ? 11 : 2)};
  const bool clicked = ImGui::InvisibleButton("archive", size);
  const Value* hovered = nullptr;
  for (const Value& elite : elites) {
    Value::List cell = elite["cell"].unpacked();
    cell.resize(2);
    const auto at = [&](double right, double up) {
      return ImVec2(corner.x + size.x * static_cast<float>((cell[0].number() + right) / cells(0)),
                    corner.y + size.y * static_cast<float>(1 - (cell[1].number() + up) / cells(1)));
    };
    const auto level = static_cast<float>((fitness(elite) - low) / span);
    ImGui::GetWindowDrawList()->AddRectFilled(
        at(0, 1), at(1, 0), ImColor::HSV(0.72F - 0.57F * level, 0.7F, 0.45F + 0.5F * level));
    if (ImGui::IsMouseHoveringRect(at(0, 1), at(1, 0))) hovered = &elite;
  }
  if (hovered != nullptr)
    tooltip(fmt::format("{}\nfitness {:.4g}\nClick to play it.", (*hovered)["scene"].text(),
                        fitness(*hovered)));
  faint("→ " + features[0]["name"].text());
  return clicked && hovered != nullptr ? (*hovered)["scene"].text() : "";
}

}  // namespace

void show_search(Workbench& bench) {
  if (button("Evolve", "Search the scene's genes, as it now is (E)",
             bench.can("evolve") && !bench.searching()))
    bench.search("evolve");
  ImGui::SameLine();
  if (button("Plan", "Plan the scene's motion, as it now is (E)",
             bench.can("plan") && !bench.searching()))
    bench.search("plan");
  ImGui::SameLine();
  if (button("Stop", "The folder can be resumed from the command line (E)", bench.searching()))
    bench.stop_search();

  if (!bench.folder()) {
    wrapped(bench.can("evolve") || bench.can("plan")
                ? "The result goes to a new folder under results/."
                : "This scene has no 'evolve' and no 'plan'.");
    return;
  }
  const FolderContents& folder = *bench.folder();
  wrapped(folder.folder.string() + (folder.result       ? ""
                                    : bench.searching() ? ", at work"
                                                        : ", not finished"));
  const std::string cell = show_archive(folder.result["archive"]);
  if (!folder.best.empty()) show_history(folder);
  show_figures(folder.result["best"] ? folder.result["best"] : folder.result);
  if (!cell.empty()) bench.pick(folder.folder / cell);
}

}  // namespace wriggle::viewer
