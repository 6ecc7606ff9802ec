#include "viewer/window/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "viewer/window/widgets.h"

namespace wriggle::viewer {
namespace {

constexpr std::array<ImU32, 6> colours{IM_COL32(95, 184, 192, 255),  IM_COL32(240, 160, 80, 255),
                                       IM_COL32(200, 140, 220, 255), IM_COL32(140, 200, 110, 255),
                                       IM_COL32(235, 110, 120, 255), IM_COL32(225, 215, 110, 255)};

Range extent_of(const std::vector<Curve>& curves) {
  Range range{unlimited, -unlimited};
  for (const Curve& curve : curves) {
    for (const double y : curve.y) {
      if (std::abs(y) < 1e100) range = {std::min(range.min, y), std::max(range.max, y)};
    }
  }
  if (range.min > range.max) return {0, 1};
  const double margin = std::max({range.max - range.min, 1e-3 * std::abs(range.max), 1e-9}) / 20;
  return {range.min - margin, range.max + margin};
}

}  // namespace

void chart(const std::vector<Curve>& curves, ImVec2 size, double last, const char* x_unit,
           double mark) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy(size);
  ImDrawList& pen = *ImGui::GetWindowDrawList();
  const ImU32 grid = ImGui::GetColorU32(ImGuiCol_Separator);
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  const float left = corner.x + em(3);
  const float right = corner.x + size.x - em(0.6F);
  const float top = corner.y + em(1.5F);
  const float bottom = corner.y + size.y - em(1.2F);
  if (right < left + em(2) || bottom < top + em(1)) return;
  const Range range = extent_of(curves);
  last = std::max(last, 1e-9);
  const auto at = [&](double x, double y) {
    const double height =
        (std::clamp(y, range.min, range.max) - range.min) / (range.max - range.min);
    return ImVec2(std::lerp(left, right, static_cast<float>(x / last)),
                  std::lerp(bottom, top, static_cast<float>(height)));
  };

  const double rise = round_step((range.max - range.min) * em(1.6F) / (bottom - top));
  for (auto i = std::lround(std::ceil(range.min / rise));
       static_cast<double>(i) * rise <= range.max; ++i) {
    const double y = static_cast<double>(i) * rise;
    const std::string label = fmt::format("{:.4g}", y);
    pen.AddLine(at(0, y), at(last, y), grid);
    pen.AddText({left - em(0.3F) - ImGui::CalcTextSize(label.c_str()).x, at(0, y).y - em(0.5F)},
                ink, label.c_str());
  }
  const double run = round_step(last * em(4) / (right - left));
  for (int i = 0; i * run <= last * (1 + 1e-9); ++i) {
    const std::string label = fmt::format("{:g}{}", i * run, i == 0 ? x_unit : "");
    pen.AddLine(at(i * run, range.min), at(i * run, range.max), grid);
    pen.AddText({at(i * run, 0).x - (i == 0 ? 0 : ImGui::CalcTextSize(label.c_str()).x / 2),
                 bottom + em(0.15F)},
                ink, label.c_str());
  }
  if (std::isfinite(mark)) pen.AddLine(at(mark, range.min), at(mark, range.max), ink);

  float key = left;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const Curve& curve = curves[c];
    const ImU32 colour = colours[c % colours.size()];
    for (std::size_t i = 0; i < curve.y.size(); i += 1 + curve.y.size() / 1100) {
      if (std::isfinite(curve.y[i])) pen.PathLineTo(at(curve.x[i], curve.y[i]));
    }
    pen.PathStroke(colour, 0, em(0.1F));
    pen.AddText({key, corner.y}, colour, curve.name.c_str());
    key += ImGui::CalcTextSize(curve.name.c_str()).x + em(1);
  }
}

}  // namespace wriggle::viewer
