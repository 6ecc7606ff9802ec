#include "viewer/window/dialog.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runner/output/recording.h"
#include "viewer/window/recent.h"
#include "viewer/window/widgets.h"

namespace wriggle::viewer {
namespace fs = std::filesystem;

namespace {

bool matches(const ShippedScene& scene, const std::string& words) {
  return (scene.name + scene.about).find(words) != std::string::npos;
}

}  // namespace

void Dialog::ask(Purpose purpose, const Workbench& bench) {
  purpose_ = purpose;
  visible_ = true;
  focused_ = accepted_ = false;
  typed_ = purpose == Purpose::save
               ? unused_name(bench.player().motion().title() + "-edited", ".yaml")
               : "";
  gallery_ = shipped_scenes();
  recent_ = recent_files();
  std::error_code ignored;
  browse(folder_.empty() ? fs::current_path(ignored) : folder_);
}

void Dialog::browse(const fs::path& folder) {
  std::error_code ignored;
  folder_ = fs::weakly_canonical(folder, ignored);
  entries_.clear();
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename();
    const fs::path extension = entry.path().extension();
    if (name.starts_with('.')) continue;
    if (entry.is_directory(ignored)) {
      entries_.push_back(name + "/");
    } else if (extension == ".yaml" || extension == ".yml" || extension == ".json" ||
               is_stored(entry, recording_kind)) {
      entries_.push_back(name);
    }
  }
  std::ranges::sort(entries_, {},
                    [](const std::string& name) { return std::pair(name.back() != '/', name); });
  entries_.insert(entries_.begin(), "../");
}

void Dialog::choose(const fs::path& path) {
  typed_ = path;
  accepted_ = true;
}

void Dialog::show_gallery() {
  if (!ImGui::BeginTable("gallery", 2)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, em(14));
  for (const ShippedScene& scene : gallery_) {
    if (!accepted_ && !matches(scene, typed_)) continue;
    ImGui::TableNextColumn();
    if (row(scene.name.substr(0, scene.name.rfind('.')))) choose(scene.file);
    ImGui::TableNextColumn();
    wrapped(scene.about);
  }
  ImGui::EndTable();
}

void Dialog::show_files() {
  faint(folder_);
  for (const std::string& name : std::vector(entries_)) {
    if (!row(name)) continue;
    const fs::path path = folder_ / name;
    name.back() != '/' || (name != "../" && FolderContents::fits(path)) ? choose(path)
                                                                        : browse(path);
  }
}

void Dialog::show_sources() {
  const auto tab = [](const char* name, const std::function<void()>& content) {
    if (!ImGui::BeginTabItem(name)) return;
    ImGui::BeginChild(name, {0, std::min(em(26), ImGui::GetIO().DisplaySize.y - em(11))});
    content();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  if (!ImGui::BeginTabBar("sources")) return;
  tab("Gallery", [&] { show_gallery(); });
  tab("Files", [&] { show_files(); });
  tab("Recent", [&] {
    for (const fs::path& file : recent_) {
      if (row(file)) choose(file);
    }
  });
  ImGui::EndTabBar();
}

void Dialog::show(Workbench& bench) {
  constexpr std::array titles{"Open###dialog", "Compare with###dialog", "Save as a scene###dialog"};
  const char* title = titles.at(static_cast<int>(purpose_));
  if (!visible_ && !ImGui::GetIO().WantTextInput) focused_ = false;
  if (visible_ && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(em(purpose_ == Purpose::save ? 32 : 54), window.x - em(2)), 0});
  if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return;

  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-em(8));
  input("##path", "A path, or words to look for in the gallery", typed_);
  focused_ = focused_ || ImGui::IsItemActive();
  ImGui::SameLine();
  if (button("OK", "Enter", !typed_.empty())) accept();
  ImGui::SameLine();
  if (button("Cancel", "Esc")) cancel();
  if (purpose_ != Purpose::save) show_sources();

  if (std::exchange(accepted_, false) && !typed_.empty()) {
    const auto match = std::ranges::find_if(
        gallery_, [&](const ShippedScene& scene) { return matches(scene, typed_); });
    if (std::error_code ignored;
        purpose_ != Purpose::save && match != gallery_.end() && !fs::exists(typed_, ignored))
      typed_ = match->file;
    if (purpose_ == Purpose::open) bench.open(typed_);
    if (purpose_ == Purpose::compare) bench.compare(typed_);
    if (purpose_ == Purpose::save) bench.save(typed_);
    visible_ = false;
  }
  if (!visible_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace wriggle::viewer
