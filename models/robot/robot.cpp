#include "models/robot/robot.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "models/parts/settings.h"
#include "models/robot/reach.h"
#include "models/robot/tree_plan.h"

namespace wriggle::robot {
namespace {

namespace fs = std::filesystem;

/// A search builds the same robot for each rollout, so files are read again only if they change.
std::shared_ptr<const RobotFile> open(const std::string& urdf, const std::string& srdf) {
  struct Entry {
    std::array<fs::file_time_type, 2> written;
    std::shared_ptr<const RobotFile> file;
  };
  static std::mutex mutex;
  static std::map<std::array<std::string, 2>, Entry> known;

  const std::array written{fs::last_write_time(urdf),
                           fs::last_write_time(srdf.empty() ? urdf : srdf)};
  const std::scoped_lock lock(mutex);
  Entry& entry = known[{urdf, srdf}];
  if (!entry.file || entry.written != written) {
    entry = {written, std::make_shared<const RobotFile>(urdf, srdf)};
  }
  return entry.file;
}

}  // namespace

void Robot::Hold::declare(Parameters& p) {
  p.add("link", link, "The link that holds it. By default it is the end of the longest limb.");
  p.reference("object", object, "A body with a mass.");
}

void Robot::declare(Parameters& p) {
  p.file("file", urdf_, "A URDF file.");
  p.file("srdf", srdf_,
         "An SRDF file, for the links that may touch. Without one, they are those that touch at "
         "rest.");
  p.add("fixed", fixed_, "Whether the root link is bolted to the world.");
  p.add("self_collision", self_collision_, "Whether its links touch each other while it runs.");
  p.numbers("joints", joints_,
            "Where joints start. The others start at 0, or their limit nearest to it.",
            {.unit = "rad or m"});
  p.list("holds", holds_, "Objects that stay fixed to a link, as they lie at the start.");
  declare_motors(p);
  declare_sensors(p);
  p.add("ramp_time", ramp_time_,
        "How long a joint takes from rest to its full speed in a planned motion.",
        {.unit = "s", .limits = {0.01, 100}, .usual = {0.1, 2}});
  p.add("friction", surface_.friction, "Of the links for which the file gives none.",
        {.limits = {0, 100}, .usual = {0, 2}});
}

void Robot::build(Site& site) {
  if (urdf_.empty()) throw InvalidParameter("", "a robot needs a 'file'");
  file_ = open(urdf_, srdf_);
  for (const std::string& warning : file_->description.warnings) site.warn(warning);
  std::vector<double> start = rest_posture(file_->tree);
  for (const auto& [name, value] : joints_) {
    start[checked_variable(*file_, "joints", name, value)] = value;
  }

  const TreePlan plan{.root = fixed_ ? TreePlan::Root::fixed : TreePlan::Root::free,
                      .placement = site.placement(),
                      .links = link_plans(*file_, start, surface_),
                      .self_collision = self_collision_};
  world_ = &site.world();
  links_ = world_->add(plan);
  for (const auto& [a, b] : file_->allowed) world_->ignore_contacts(*links_[a], *links_[b]);
  add_motors(site);
  for (std::size_t i = 0; i < holds_.size(); ++i) take_hold(i);
  add_channels(site);
  mount_sensors(site, links_);
}

void Robot::take_hold(std::size_t index) {
  Hold& hold = holds_[index];
  const std::string key = fmt::format("holds.{}", index);
  hold.frame =
      hold.link.empty() ? usual_tip(file_->tree) : checked_link(*file_, key + ".link", hold.link);
  const auto object = std::ranges::find(world_->links(), world_->find(hold.object));
  if (object == world_->links().end() || !(*object)->info().moves ||
      std::ranges::count(links_, *object) > 0) {
    throw InvalidParameter(key, "its 'object' must be a body of another model, with a mass");
  }
  grips_.emplace_back(*links_[hold.frame], **object);
  for (int link = 0; link < std::ssize(links_); ++link) {
    if (in_same_hand(file_->tree, link, hold.frame))
      world_->ignore_contacts(*links_[link], **object);
  }
}

void Robot::add_channels(Site& site) {
  add_tip_metrics(site, *links_[usual_tip(file_->tree)], "Where the end of the longest limb is.");
  for (const Link* link : links_) {
    if (link->info().parts.empty() || !link->info().moves) continue;
    add_touch_sensor(site, link->info().name, *link, "How hard a link presses on anything.");
  }
  site.metric(
      {"contact_time", "s", "For how long a link or a held object has pressed on anything."},
      [this] { return contact_time_; });
  if (grips_.empty()) return;
  site.metric(
      {"grip_error", "m", "The farthest that a held object has been from its place in a hand."},
      [this] { return slip_; });
}

void Robot::act(double period) {
  for (const Motor& motor : motors_) {
    const Axis& axis = motor.joint.axis();
    const double stride = axis.drive.max_speed * period;
    const double next =
        std::clamp(axis.drive.target, axis.set_point - stride, axis.set_point + stride);
    tracking_error_ = std::max(tracking_error_, std::abs(next - axis.angle));
  }
  bool touches = std::ranges::any_of(links_, [](const Link* link) { return link->touch() > 0; });
  for (const Grip& grip : grips_) {
    touches = touches || grip.object().touch() > 0;
    slip_ = std::max(slip_, grip.slip());
  }
  if (touches) contact_time_ += period;
}

void Robot::step(double dt) {
  for (Grip& grip : grips_) grip.hold(*world_, dt);
}

void Robot::state(State& state) {
  if (state.loading()) {
    // Version 1 of the state file has them here; later ones have them in the world's tables.
    std::vector<double> set_points;
    set_points.reserve(motors_.size());
    for (const Motor& motor : motors_) set_points.push_back(motor.joint.axis().set_point);
    state.add("set_points", set_points);
    for (std::size_t i = 0; i < motors_.size(); ++i)
      motors_[i].joint.axis().set_point = set_points[i];
  }
  state.add("tracking_error", tracking_error_);
  state.add("contact_time", contact_time_);
  state.add("grip_error", slip_);
  for (std::size_t i = 0; i < grips_.size(); ++i) {
    state.add(fmt::format("grip.{}", i), grips_[i].forces);
  }
}

Situation Robot::situation() const {
  Situation now{file_.get(), file_->tree, posture(), file_->links};
  now.tree.frames[0].parent_from_joint = links_[0]->pose();
  const std::string& model = links_[0]->info().model;
  for (collision::Object& link : now.objects) link.name = model + "." + link.name;

  for (const Body* body : world_->bodies()) {
    const BodyInfo& info = body->info();
    if (info.model == model) continue;
    collision::Object object{
        body == world_->find(info.model) ? info.model : info.model + "." + info.name, -1,
        body->pose()};
    std::vector<Part> parts = info.parts;
    for (std::size_t i = 0; i < grips_.size(); ++i) {
      if (&grips_[i].object() != body) continue;
      now.holds.push_back({holds_[i].frame, static_cast<int>(now.objects.size())});
      if (object.frame >= 0) continue;
      object = {holds_[i].object, holds_[i].frame, grips_[i].hand_from_object()};
      for (Part& part : parts) part.shape = collision::shrunk(part.shape);
    }
    object.parts = collision::prepare(parts);
    now.objects.push_back(std::move(object));
  }
  return now;
}

MotionProblem Robot::motion_problem(const Goal& goal, double clearance, Random random) const {
  if (drive_ != Drive::position) {
    throw InvalidParameter("model", "to follow a plan, a robot needs `drive: position`");
  }
  MotionProblem problem = pose_problem(situation(), goal, clearance, random);
  for (MotionProblem::Joint& joint : problem.joints) {
    joint.actuator = "target." + joint.name;
    joint.max_speed = motors_[file_->tree.find_variable(joint.name)].joint.axis().drive.max_speed;
    joint.max_acceleration = joint.max_speed / ramp_time_;
  }
  return problem;
}

Pose Robot::effector(const Goal& goal) const {
  for (std::size_t i = 0; i < holds_.size(); ++i) {
    const std::string& object = holds_[i].object;
    const bool shared = std::ranges::count(holds_, object, &Hold::object) > 1;
    if (goal.link == object || (goal.link.empty() && shared)) return grips_[i].object().pose();
  }
  const int link =
      goal.link.empty() ? usual_tip(file_->tree) : checked_link(*file_, "goal.link", goal.link);
  return links_[link]->pose();
}

}  // namespace wriggle::robot
