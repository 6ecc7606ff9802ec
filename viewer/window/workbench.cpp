#include "viewer/window/workbench.h"

#include <algorithm>

#include "runner/document/document.h"
#include "runner/document/yaml.h"
#include "runner/jobs/watch.h"
#include "runner/watching/live_scene.h"
#include "viewer/window/recent.h"

namespace wriggle::viewer {
namespace fs = std::filesystem;
namespace {

constexpr Colour rival_colour{0.55F, 0.3F, 0.8F, 0.3F};

/// The file to play, of a path that may be a result folder.
fs::path playable(const fs::path& path) {
  if (!FolderContents::fits(path)) return path;
  const fs::path scene = FolderContents(path).scene;
  return scene.empty() ? path : scene;
}

std::string stop_notice(const SearchProcess& search) {
  return "Stopped the search; " + search.folder().string() + " can be resumed";
}

}  // namespace

Workbench::Workbench(WindowOptions options) : options_(std::move(options)) {
  if (options_.file.empty()) {
    show(data_folder() / "scenes/snake/wave.yaml", false);
  } else {
    enter(options_.file);
  }
  options_.view.follow.reset();
}

bool Workbench::attempt(const std::function<std::string()>& action) {
  try {
    status_ = action();
    error_.clear();
  } catch (const std::exception& failure) {
    error_ = failure.what();
  }
  return error_.empty();
}

std::string Workbench::name() const {
  std::string title = player().motion().title();
  if (!folder_ || !file().string().starts_with(folder_->folder.string())) return title;
  return (folder_->folder / "").parent_path().filename().string() + ": " + title;
}

std::string Workbench::error() const {
  return error_.empty() && player().error() ? player().error()->what() : error_;
}

std::unique_ptr<Workbench::Shown> Workbench::load(const fs::path& file,
                                                  const ViewOptions& view) const {
  auto made = std::make_unique<Shown>(file, load_plugins(options_.plugins));
  const bool first = file == options_.file || file.parent_path() / "" == options_.file / "";
  const auto read = [&](const fs::path& path) {
    Value document = first ? options_.load(path) : load_document(path);
    const fs::path question = path.parent_path() / "scene.yaml";
    if (path.filename() != "plan.yaml" || !FolderContents::fits(path.parent_path()))
      return document;
    // A plan's scene has no goal. It gets its own back, so that it can be dragged and planned
    // again.
    return document.with("plan",
                         read_scene(load_document(question), made->catalogue)->document["plan"]);
  };
  made->motion = watch(file, read, made->catalogue);
  made->player.emplace(*made->motion, view);
  return made;
}

void Workbench::show(const fs::path& file, bool keep_camera) {
  std::unique_ptr<Shown> next = load(file, options_.view);
  if (keep_camera) next->player->succeed(player());
  shown_ = std::move(next);
  sources_ = {};
  // A folder's own files are followed with the folder.
  if (!FolderContents::fits(file.parent_path())) {
    sources_.add(file);
    if (scene() != nullptr) sources_.add(scene()->simulation().scene());
  }
  for (const LoadedType& type : shown_->catalogue.types()) sources_.add(type.library);
}

void Workbench::enter(const fs::path& path) {
  show(playable(path), false);
  search_.reset();
  selection.reset();
  folder_.reset();
  outdated_ = false;
  if (FolderContents::fits(path)) {
    folder_watch_ = {};
    for (const fs::path& file : folder_.emplace(path).files()) folder_watch_.add(file);
  }
  remember_recent(path);
}

void Workbench::open(const fs::path& path) {
  options_.view.distance.reset();  // It was meant for the first scene.
  attempt([&] {
    std::string stopped = search_ ? stop_notice(*search_) : "";
    enter(path);
    return stopped;
  });
}

void Workbench::pick(const fs::path& file) {
  attempt([&] {
    show(file, true);
    return "";
  });
}

bool Workbench::save(const fs::path& file) {
  return attempt([&] {
    if (scene() == nullptr) throw Error("a recording cannot be saved as a scene");
    const fs::path full = fs::absolute(file);
    if (fs::exists(fs::symlink_status(full)) && std::ranges::count(saved_, full) == 0)
      throw Error(file.string() + ": this file is there already; choose another name");
    const Scene& read = scene()->simulation().scene();
    write_file(full, to_yaml(read.relocated(scene()->document(), full.parent_path())));
    saved_.push_back(full);
    remember_recent(full);
    return "Saved " + file.string();
  });
}

void Workbench::compare(const fs::path& path) {
  attempt([&] {
    rival_ = path.empty() ? nullptr : load(playable(path), {});
    if (rival_) rival_->ghost.emplace(rival_->motion->stage(), &BodyInfo::moves);
    return "";
  });
}

void Workbench::draw_rival(Drawing& drawing) const {
  if (!rival_) return;
  Player& rival = *rival_->player;
  const double now = std::min(player().motion().time(), rival.motion().duration());
  if (!rival.error() || now < rival.motion().time()) rival.seek(now);
  rival_->ghost->draw(rival.playhead().frame(), rival_colour, drawing);
  for (Drawing::Line line : rival.playhead().trails().lines) {
    line.colour = {rival_colour.red, rival_colour.green, rival_colour.blue};
    drawing.lines.push_back(line);
  }
}

bool Workbench::shows_plan() const {
  return file().filename() == "plan.yaml" && FolderContents::fits(file().parent_path());
}

bool Workbench::edit(const std::function<void(LiveScene&)>& change) {
  const bool planned = shows_plan();
  if (planning_) search_.reset();
  if (planned) pick(file().parent_path() / "scene.yaml");
  if (!player().act(change)) return false;
  if (planned) search("plan");
  return true;
}

std::string Workbench::hint() const {
  if (search_) return (planning_ ? "Planning" : "Evolving") + progress_;
  return can("plan") && !shows_plan() ? "This scene has a plan: press E to find its motion" : "";
}

bool Workbench::can(const std::string& job) const {
  return scene() != nullptr && scene()->document()[job];
}

void Workbench::search(const std::string& job) {
  if (!can(job)) return;
  attempt([&] {
    search_.reset();
    planning_ = job == "plan";
    progress_.clear();
    search_ = std::make_unique<SearchProcess>(job, scene()->simulation().scene(),
                                              scene()->document(), options_.plugins);
    folder_watch_ = {};
    for (const fs::path& file : folder_.emplace(search_->folder()).files()) folder_watch_.add(file);
    return "Searching into " + search_->folder().string();
  });
}

void Workbench::stop_search() {
  if (search_) status_ = stop_notice(*search_);
  search_.reset();
}

void Workbench::follow_folder() {
  const bool first = folder_->best.empty();
  folder_.emplace(fs::path(folder_->folder));
  outdated_ = folder_->result || !folder_->best.empty();
  if (outdated_ && (first || folder_->result)) {
    outdated_ = false;
    pick(folder_->scene);
  }
  if (const Value& reason = folder_->result["reason"]) error_ = "No plan: " + reason.text();
}

void Workbench::poll() {
  const auto now = std::chrono::steady_clock::now();
  try {
    if (search_ && !search_->running()) {
      const std::unique_ptr<SearchProcess> ended = std::move(search_);
      if (const auto failure = ended->failure()) throw Error(*failure);
      folder_watch_ = {};
      follow_folder();
      status_ = "The result is in " + ended->folder().string();
    }
    if (now < next_poll_) return;
    next_poll_ = now + std::chrono::milliseconds(200);
    if (search_) progress_ = search_->progress();
    if (folder_ && folder_watch_.changed()) follow_folder();
    // Each champion is played to its end before the next one comes on.
    if (outdated_ && player().motion().finished()) {
      outdated_ = false;
      pick(FolderContents(folder_->folder).scene);
    }
    if (sources_.changed()) {
      pick(fs::path(file()));
      if (error_.empty()) status_ = "Reloaded";
    }
  } catch (const std::exception& failure) {
    error_ = failure.what();
  }
}

fs::path unused_name(const std::string& stem, const std::string& extension) {
  fs::path name = stem + extension;
  for (int number = 2; fs::exists(fs::symlink_status(name)); ++number)
    name = stem + "-" + std::to_string(number) + extension;
  return name;
}

}  // namespace wriggle::viewer
