// Small pieces that the panels share. A user's text reaches ImGui only through these: ImGui would
// read a '%' in a format, and hide what follows "##" in a label.
#pragma once

#include <imgui.h>
#include <wriggle/parameters.h>

#include <string>

namespace wriggle::viewer {

struct Area {
  float left = 0;
  float top = 0;
  float width = 0;
  float height = 0;

  [[nodiscard]] double aspect() const { return width / height; }
};

inline float em(float count) { return count * ImGui::GetFontSize(); }

void text(const std::string& words);
void faint(const std::string& words);
void wrapped(const std::string& words, bool is_faint = true);

/// For the item before it.
void tooltip(const std::string& words);

/// Needs `ImGui::End`.
void begin_panel(const char* name, const Area& area, ImGuiWindowFlags flags = 0);
bool section(const char* name);
bool button(const char* label, const std::string& help, bool enabled = true);

/// A line that can be clicked.
bool row(const std::string& words, bool selected = false);

/// A label, and a slider that fills the rest of the line. True when it has moved.
bool slider(const std::string& label, const std::string& unit, const std::string& help,
            double& value, const Range& range, bool whole = false);

/// True when it has been edited.
bool input(const char* id, const char* hint, std::string& words);

/// Sets the current ImGui context's font, colours and spacing. `scale` is 1 on an ordinary screen.
void apply_theme(float scale);

}  // namespace wriggle::viewer
