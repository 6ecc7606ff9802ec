#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "viewer/window/chart.h"
#include "viewer/window/tabs.h"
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

/// Over the first two objectives. Returns the scene of a point that is clicked.
std::string show_front(const Value::List& front) {
  const auto objective = [](const Value& point, std::size_t index) -> const Value::Entry& {
    return point["objectives"].entries()[index];
  };
  const auto drawable = [](const Value& point) { return point["objectives"].entries().size() > 1; };
  if (front.empty() || !std::ranges::all_of(front, drawable)) return {};
  std::array<Range, 2> spans{{{unlimited, -unlimited}, {unlimited, -unlimited}}};
  for (const Value& point : front) {
    for (std::size_t i = 0; i < 2; ++i) {
      const double value = objective(point, i).value.number();
      spans[i] = {std::min(spans[i].min, value), std::max(spans[i].max, value)};
    }
  }
  const auto label = [&](const char* arrow, std::size_t i) {
    faint(fmt::format("{} {}, {:.3g} to {:.3g}", arrow, objective(front[0], i).key, spans[i].min,
                      spans[i].max));
  };

  label("↑", 1);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.F), em(11)};
  const bool clicked = ImGui::InvisibleButton("front", size);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRect(corner, {corner.x + size.x, corner.y + size.y},
                 ImGui::GetColorU32(ImGuiCol_Border));
  const Value* hovered = nullptr;
  const float radius = em(0.25F);
  for (const Value& point : front) {
    const auto share = [&](std::size_t i) {
      const double above = objective(point, i).value.number() - spans[i].min;
      return static_cast<float>(0.05 + 0.9 * above / std::max(spans[i].max - spans[i].min, 1e-12));
    };
    const ImVec2 at{corner.x + size.x * share(0), corner.y + size.y * (1 - share(1))};
    canvas.AddCircleFilled(at, radius, ImGui::GetColorU32(ImGuiCol_CheckMark));
    if (ImGui::IsMouseHoveringRect({at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}))
      hovered = &point;
  }
  if (hovered != nullptr) {
    std::string words;
    for (const Value::Entry& entry : (*hovered)["objectives"].entries())
      words += fmt::format("{} {:.4g}\n", entry.key, entry.value.number());
    tooltip(words + "Click to play it.");
  }
  label("→", 0);
  if (!clicked || hovered == nullptr) return {};
  return "front" / std::filesystem::path((*hovered)["scene"].text()).filename();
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
  const std::string cell = folder.result["front"] ? show_front(folder.result["front"].items())
                                                  : show_archive(folder.result["archive"]);
  if (!folder.best.empty()) show_history(folder);
  show_figures(folder.result["best"] ? folder.result["best"] : folder.result);
  if (!cell.empty()) bench.pick(folder.folder / cell);
}

}  // namespace wriggle::viewer
