#include <imgui.h>
#include <unistd.h>

#include <array>

#include "viewer/window/widgets.h"

namespace wriggle::viewer {
namespace {

ImVec4 rgb(unsigned hex) { return ImColor(hex >> 16U, (hex >> 8U) & 0xFFU, hex & 0xFFU, 255); }

void load_font(float pixels) {
  // Where Debian, Fedora and Arch keep Inter and DejaVu Sans, and macOS its Arial.
  constexpr std::array files{"/usr/share/fonts/opentype/inter/Inter-Regular.otf",
                             "/usr/share/fonts/rsms-inter-fonts/Inter-Regular.ttf",
                             "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                             "/usr/share/fonts/TTF/DejaVuSans.ttf",
                             "/System/Library/Fonts/Supplemental/Arial.ttf"};
  // Latin, Greek, punctuation, superscripts and mathematics: what units and help texts use.
  static constexpr std::array<ImWchar, 9> glyphs{0x20,   0x17F,  0x370,  0x3FF, 0x2010,
                                                 0x209F, 0x2190, 0x2265, 0};
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  for (const char* file : files) {
    if (access(file, R_OK) != 0) continue;
    fonts.AddFontFromFileTTF(file, pixels, nullptr, glyphs.data());
    return;
  }
  ImFontConfig config;
  config.SizePixels = pixels;
  fonts.AddFontDefault(&config);
}

}  // namespace

void apply_theme(float scale) {
  load_font(16 * scale);

  ImGuiStyle& style = ImGui::GetStyle();
  ImGui::StyleColorsDark(&style);
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.CellPadding = {3, 2};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 10;
  style.IndentSpacing = 12;
  style.ScaleAllSizes(scale);

  const auto paint = [&](unsigned hex, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = rgb(hex);
  };
  paint(0xE4E8EE, {ImGuiCol_Text});
  paint(0x96A0AE, {ImGuiCol_TextDisabled});
  paint(0x22272F, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint(0x2B313B, {ImGuiCol_PopupBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused});
  paint(0x353D49, {ImGuiCol_Header, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(0x2F6870, {ImGuiCol_TabActive, ImGuiCol_TabHovered, ImGuiCol_TabUnfocusedActive,
                   ImGuiCol_TextSelectedBg});
  style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.35F};
  paint(0x353D49, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border});
  paint(0x434D5C, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                   ImGuiCol_ScrollbarGrab});
  paint(0x4F5B6D, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(0x3C8088, {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
  paint(0x5FB8C0, {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
}

}  // namespace wriggle::viewer
