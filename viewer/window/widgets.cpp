#include "viewer/window/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace wriggle::viewer {

void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

void faint(const std::string& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(words);
  ImGui::PopStyleColor();
}

void wrapped(const std::string& words, bool is_faint) {
  ImGui::PushTextWrapPos();
  is_faint ? faint(words) : text(words);
  ImGui::PopTextWrapPos();
}

void tooltip(const std::string& words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::IsItemActive())
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void begin_panel(const char* name, const Area& area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos({area.left, area.top});
  ImGui::SetNextWindowSize({area.width, area.height});
  ImGui::Begin(
      name, nullptr,
      flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool section(const char* name) {
  return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen);
}

bool button(const char* label, const std::string& help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(label);
  ImGui::EndDisabled();
  tooltip(help);
  return pressed;
}

bool row(const std::string& words, bool selected) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(words.c_str());
  const bool clicked = ImGui::Selectable("", selected, ImGuiSelectableFlags_DontClosePopups);
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), words.c_str());
  return clicked;
}

bool slider(const std::string& label, const std::string& unit, const std::string& help,
            double& value, const Range& range, bool whole) {
  ImGui::AlignTextToFramePadding();
  faint(unit.empty() ? label : label + " (" + unit + ")");
  tooltip(help);
  const float used = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x;
  // The number stands beside the slider, where its handle cannot cover it.
  const std::string number = whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  const float width = ImGui::CalcTextSize(number.c_str()).x;
  const float start = std::max(em(14), used + width + em(1));
  if (start < ImGui::GetWindowWidth() - em(4)) ImGui::SameLine(start - width - em(0.4F));
  text(number);
  ImGui::SameLine(0, em(0.4F));
  const bool wide =
      range.min > 0 ? range.max > 100 * range.min : range.min == 0 && range.max >= 100;
  ImGui::PushID(label.c_str());
  ImGui::SetNextItemWidth(-1);
  const bool moved =
      ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &range.min, &range.max,
                          whole ? "##%.0f" : "##%.4g", wide ? ImGuiSliderFlags_Logarithmic : 0);
  ImGui::PopID();
  if (whole) value = std::round(value);
  tooltip(help);
  return moved;
}

bool input(const char* id, const char* hint, std::string& words) {
  std::array<char, 4096> buffer{};
  words.copy(buffer.data(), buffer.size() - 1);
  if (!ImGui::InputTextWithHint(id, hint, buffer.data(), buffer.size(),
                                ImGuiInputTextFlags_AutoSelectAll))
    return false;
  words = buffer.data();
  return true;
}

}  // namespace wriggle::viewer
