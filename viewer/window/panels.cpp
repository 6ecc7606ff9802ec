#include "viewer/window/panels.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runner/watching/live_scene.h"
#include "viewer/window/tabs.h"
#include "viewer/window/window.h"

namespace wriggle::viewer {
namespace {

using Purpose = Dialog::Purpose;
using Subject = std::optional<std::string>;

enum Tab { scene_tab, drive_tab, plot_tab, show_tab, search_tab, keys_tab };
constexpr std::array tab_names{"Scene", "Drive", "Plot", "Show", "Search", "Keys"};

constexpr std::array<std::pair<const char*, const char*>, 19> keys{{
    {"Space", "Play or pause"},
    {",  .", "One step back, on"},
    {"-  +", "Slower, faster"},
    {"R", "Reset"},
    {"Drag, wheel", "Orbit, zoom"},
    {"Right drag", "Pan"},
    {"F, C", "Follow the next, frame again"},
    {"Click a body", "Select it"},
    {"Drag a body", "Pull it"},
    {"Drag a ring", "Move a goal; Shift lifts it"},
    {"Ctrl+drag", "Move an obstacle"},
    {"Ctrl+click", "Type a slider's value"},
    {"O, S, G", "Open, save, compare"},
    {"Z", "Undo"},
    {"E", "Start or stop a search"},
    {"P, V, X", "Picture, video, export plot"},
    {"T", "Trails"},
    {"1 to 6", "These tabs"},
    {"Q", "Quit"},
}};

void show_keys() {
  if (!ImGui::BeginTable("keys", 2, ImGuiTableFlags_SizingStretchProp)) return;
  for (const auto& [key, action] : keys) {
    ImGui::TableNextColumn();
    text(key);
    ImGui::TableNextColumn();
    faint(action);
  }
  ImGui::EndTable();
}

std::vector<Subject> subjects(const Stage& stage) {
  std::vector<Subject> all{std::nullopt};
  all.insert(all.end(), stage.actors.begin(), stage.actors.end());
  all.emplace_back(follow_none);
  return all;
}

void follow_next(Player& player) {
  const std::vector<Subject> all = subjects(player.motion().stage());
  const auto now = std::ranges::find(all, player.director().followed());
  player.director().follow(all[(now - all.begin() + 1) % all.size()], player.playhead().frame());
}

/// Cuts a strip off the top of `rest`, or off its bottom for a negative height.
Area cut(Area& rest, float height) {
  const float size = std::floor(std::min(std::abs(height), rest.height / 2));
  rest.height -= size;
  const float top = height < 0 ? rest.top + rest.height : std::exchange(rest.top, rest.top + size);
  return {rest.left, top, rest.width, size};
}

void show_error(const std::string& message, Area& rest) {
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float height =
      ImGui::CalcTextSize(message.c_str(), nullptr, false, rest.width - 2 * padding.x).y;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(122, 44, 44, 255));
  begin_panel("Error", cut(rest, height + 2 * padding.y + 1));
  wrapped(message, false);
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace

Area Panels::show() {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  Area rest{0, 0, std::max(window.x, 64.F), std::max(window.y, 64.F)};  // It may be minimised.
  const float bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  const float column = std::floor(std::min(em(22), rest.width / 2));
  rest.width -= column;
  show_column({rest.width, 0, column, rest.height});
  show_tools(cut(rest, bar));
  show_time_bar(bench_.player(), cut(rest, -bar));
  plots_.keep_only(bench_.player().playhead().channels());
  if (!plots_.empty()) plots_.show(bench_.player(), cut(rest, -em(11)));
  if (const std::string error = bench_.error(); !error.empty()) show_error(error, rest);
  dialog_.show(bench_);
  return rest;
}

void Panels::show_tools(const Area& area) {
  begin_panel("Tools", area, ImGuiWindowFlags_NoScrollbar);
  const auto tool = [&](const char* label, const std::string& help, char32_t key, bool enabled) {
    if (button(label, help + " (" + static_cast<char>(key) + ")", enabled)) press(key);
    ImGui::SameLine();
  };
  const LiveScene* scene = bench_.scene();
  tool("Open", "A scene, a recording or a result folder; or drop one on the window", 'O', true);
  tool("Save", "Write the scene with its parameters as they now are", 'S', scene != nullptr);
  tool("Undo", "Take back the last change to a parameter", 'Z',
       scene != nullptr && scene->can_undo());
  tool("Compare", "Show another scene or result as a ghost", 'G', true);
  tool("Picture", "Write a PNG file", 'P', true);
  tool(viewport_.filming() ? "Stop###video" : "Video###video", "Film what is shown, as MP4", 'V',
       true);
  ImGui::SameLine(0, em(1));
  text(bench_.name());
  tooltip(bench_.file());
  ImGui::SameLine(0, em(1));
  faint(bench_.status());
  ImGui::End();
}

void Panels::show_column(const Area& area) {
  if (std::exchange(selected_, bench_.selection) != bench_.selection && selected_)
    wanted_tab_ = scene_tab;
  begin_panel("Column", area);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.4F), ImGui::GetStyle().FramePadding.y});
  const bool shown = ImGui::BeginTabBar("tabs");
  int open = scene_tab;
  for (int tab = 0; shown && tab < std::ssize(tab_names); ++tab) {
    if (!ImGui::BeginTabItem(tab_names[tab], nullptr,
                             wanted_tab_ == tab ? ImGuiTabItemFlags_SetSelected : 0))
      continue;
    open = tab;
    ImGui::EndTabItem();
  }
  if (shown) ImGui::EndTabBar();
  ImGui::PopStyleVar();
  wanted_tab_.reset();

  ImGui::BeginChild(tab_names[open]);
  if (open == scene_tab) scene_tab_.show(bench_, plots_);
  if (open == drive_tab) show_actuators(bench_, drive_filter_);
  if (open == plot_tab) plots_.show_choice(bench_);
  if (open == show_tab) show_layers();
  if (open == search_tab) show_search(bench_);
  if (open == keys_tab) show_keys();
  ImGui::EndChild();
  ImGui::End();
}

void Panels::show_layers() {
  const auto layer = [](const char* name, bool& shown, const char* help) {
    ImGui::Checkbox(name, &shown);
    tooltip(help);
  };
  Layers& layers = viewport_.layers;
  layer("Trails", layers.trails, "The paths of the centres of mass (T)");
  layer("Activity", layers.drawings,
        "What plugins draw, such as muscles' activation, sensors' rays and nets");
  layer("Planner", layers.sketch, "Trees, roadmaps and paths");
  layer("Contacts", layers.contacts, "Where bodies press on each other");
  layer("Forces", layers.forces, "Of the contacts, against the strongest");
  layer("Centre of mass and support", layers.balance,
        "A body is balanced while its plumb line is within the outline");
  layer("Collision shapes", layers.shapes, "In place of the shapes that are only drawn");
  if (!bench_.rival().empty()) {
    if (button("Remove the ghost", bench_.rival())) bench_.compare({});
  }

  if (!section("Camera")) return;
  Player& player = bench_.player();
  for (const Subject& subject : subjects(player.motion().stage())) {
    const std::string name = !subject                  ? "Follow all that moves"
                             : *subject == follow_none ? "Frame the whole motion"
                                                       : "Follow " + *subject;
    if (row(name, subject == player.director().followed()))
      player.director().follow(subject, player.playhead().frame());
  }
}

void Panels::undo() {
  if (bench_.scene() != nullptr && bench_.scene()->can_undo())
    bench_.player().act(&LiveScene::undo);
}

void Panels::search() {
  wanted_tab_ = search_tab;
  bench_.searching() ? bench_.stop_search()
                     : bench_.search(bench_.can("evolve") ? "evolve" : "plan");
}

void Panels::press(char32_t key) {
  if (dialog_.visible()) {
    if (key == Window::enter) dialog_.accept();
    if (key == Window::escape) dialog_.cancel();
    return;
  }
  if (key >= 'A' && key <= 'Z') key += 'a' - 'A';
  if (key >= '1' && key < '1' + tab_names.size()) wanted_tab_ = key - '1';
  Player& player = bench_.player();
  // clang-format off
  switch (key) {
    case ' ':           player.play_or_pause(); break;
    case ',':           player.step(-1); break;
    case '.':           player.step(1); break;
    case 'r':           player.reset(); break;
    case '-':           player.shift_to(player.gear() - 1); break;
    case '+': case '=': player.shift_to(player.gear() + 1); break;
    case 'f':           follow_next(player); break;
    case 'c':           player.director().undo_adjustments(); break;
    case 't':           viewport_.layers.trails = !viewport_.layers.trails; break;
    case 'o':           dialog_.ask(Purpose::open, bench_); break;
    case 's':           dialog_.ask(Purpose::save, bench_); break;
    case 'g':           dialog_.ask(Purpose::compare, bench_); break;
    case 'z':           undo(); break;
    case 'e':           search(); break;
    case 'p':           viewport_.photograph(); break;
    case 'v':           viewport_.start_or_stop_filming(); break;
    case 'x':           plots_.save(bench_); break;
    case 'q':           quit_ = true; break;
    default:            break;
  }
  // clang-format on
}

}  // namespace wriggle::viewer
