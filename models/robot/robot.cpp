#include "models/robot/robot.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "formats/plain_text.h"
#include "models/robot/manoeuvres.h"
#include "models/robot/mjcf_rig.h"
#include "models/robot/reach.h"
#include "models/robot/tree_plan.h"

namespace wriggle::robot {
namespace {

namespace fs = std::filesystem;

/// A search builds the same robot for each rollout, so files are read again only if they change.
template <class File, class Read>
std::shared_ptr<const File> remembered(const std::string& first, const std::string& second,
                                       const Read& read) {
  struct Entry {
    std::optional<std::array<fs::file_time_type, 2>> written;
    std::shared_ptr<const File> file;
  };
  static std::mutex mutex;
  static std::map<std::array<std::string, 2>, Entry> known;

  const std::array written{fs::last_write_time(first),
                           fs::last_write_time(second.empty() ? first : second)};
  const std::scoped_lock lock(mutex);
  Entry& entry = known[{first, second}];
  if (entry.written != written) entry = {written, read()};
  return entry.file;
}

std::shared_ptr<const RobotFile> open_urdf(const std::string& urdf, const std::string& srdf) {
  return remembered<RobotFile>(urdf, srdf, [&] { return std::make_shared<RobotFile>(urdf, srdf); });
}

/// Null for another kind of file.
std::shared_ptr<const mjcf::Model> open_mjcf(const std::string& path) {
  if (path.ends_with(".urdf")) return nullptr;
  return remembered<mjcf::Model>(path, "", [&] {
    return mjcf::is_mjcf(path) ? std::make_shared<mjcf::Model>(mjcf::read(path)) : nullptr;
  });
}

}  // namespace

void Robot::Hold::declare(Parameters& p) {
  p.add("link", link, "The link that holds it. By default it is the end of the longest limb.");
  p.reference("object", object, "A body with a mass.");
}

void Robot::declare(Parameters& p) {
  p.file("file", path_, "A URDF or an MJCF file.");
  p.file("srdf", srdf_,
         "An SRDF file, for the links that may touch. Without one, they are those that touch at "
         "rest.");
  fixed_given_ =
      p.add("fixed", fixed_,
            "Whether the root link is bolted to the world. By default an MJCF file's own "
            "joints say.");
  p.add("self_collision", self_collision_, "Whether its links touch each other while it runs.");
  p.add("keyframe", keyframe_, "The keyframe of an MJCF file to start from.");
  p.numbers("joints", joints_,
            "Where joints start. The others start at 0 or their limit nearest to it, or as an MJCF "
            "file has them.",
            {.unit = "rad or m"});
  p.list("holds", holds_, "Objects that stay fixed to a link, as they lie at the start.");
  motors_.declare(p);
  overrides_.declare(p);
  declare_sensors(p);
  declare_vehicle(p);
  p.add("ramp_time", ramp_time_,
        "How long a joint takes from rest to its full speed in a planned motion.",
        {.unit = "s", .limits = {0.01, 100}, .usual = {0.1, 2}});
  friction_given_ =
      p.add("friction", surface_.friction, "Of the links for which a URDF gives none.",
            {.limits = {0, 100}, .usual = {0, 2}});
}

std::optional<Conditions> Robot::conditions() const {
  try {
    const std::shared_ptr<const mjcf::Model> model = open_mjcf(path_);
    if (model) return Conditions{1 / model->timestep, model->gravity};
    return {};
  } catch (const std::runtime_error&) {
    return {};  // Building it will say what is wrong.
  }
}

void Robot::build(Site& site) {
  if (path_.empty()) throw InvalidParameter("", "a robot needs a 'file'");
  world_ = &site.world();
  if (const std::shared_ptr<const mjcf::Model> model = open_mjcf(path_)) {
    build_mjcf(site, *model);
  } else {
    build_urdf(site);
  }
  motors_.check();
  for (std::size_t i = 0; i < holds_.size(); ++i) take_hold(i);
  add_channels(site);
  mount_sensors(site, links_);
}

void Robot::build_mjcf(Site& site, const mjcf::Model& model) {
  for (const std::string& warning : model.warnings) site.warn(warning);
  if (!srdf_.empty()) throw InvalidParameter("srdf", "an MJCF file says itself what may touch");
  if (friction_given_) {
    throw InvalidParameter("friction",
                           "an MJCF file gives all its shapes one; change it under 'links'");
  }
  if (!fixed_ &&
      std::ranges::count(model.joints, mjcf::Joint::Type::free, &mjcf::Joint::type) == 0) {
    throw InvalidParameter("fixed",
                           "an MJCF robot moves as its file says; leave this out, or give "
                           "its root a <freejoint>");
  }
  const mjcf::Keyframe start = mjcf_start(model, keyframe_, joints_);
  MjcfPlan plan(model, start, site.placement(), fixed_given_ && fixed_);
  world_->set_contact_rules(plan.contact_rules(overrides_.apply(plan.trees), self_collision_));
  for (const TreePlan& tree : plan.trees) {
    const std::vector<Link*> added = world_->add(tree);
    links_.insert(links_.end(), added.begin(), added.end());
  }
  rig_mjcf(site, model, start, plan, links_, motors_, controls_);
}

void Robot::build_urdf(Site& site) {
  if (!keyframe_.empty()) throw InvalidParameter("keyframe", "only an MJCF file has keyframes");
  file_ = open_urdf(path_, srdf_);
  for (const std::string& warning : file_->description.warnings) site.warn(warning);
  std::vector<double> start = rest_posture(file_->tree);
  for (const auto& [name, value] : joints_) {
    start[checked_variable(*file_, "joints", name, value)] = value;
  }

  TreePlan plan{.root = fixed_ ? TreePlan::Root::fixed : TreePlan::Root::free,
                .placement = site.placement(),
                .links = link_plans(*file_, start, surface_),
                .self_collision = self_collision_};
  overrides_.apply({&plan, 1});
  links_ = world_->add(plan);
  for (const auto& [a, b] : file_->allowed) world_->ignore_contacts(*links_[a], *links_[b]);
  add_urdf_motors(site, plan);
  if (std::ranges::count(motors_.all, Drive::position, &Motor::drive) > 0 || motors_.all.empty()) {
    site.metric({"tracking_error", "rad", "The farthest that a joint has been from its set point."},
                [this] { return tracking_error_; });
  }
  add_tip_metrics(site, *links_[usual_tip(file_->tree)], "Where the end of the longest limb is.");
}

bool Robot::hangs_on_free_joints() const {
  return std::ranges::all_of(file_->description.links, [](const urdf::Link& link) {
    return link.joint.passive || link.joint.type == urdf::Joint::Type::fixed;
  });
}

// A mimic joint has no motor: it is coupled to its leader. Nor has a floating or a planar one,
// unless a controller would have nothing else to drive.
void Robot::add_urdf_motors(Site& site, const TreePlan& plan) {
  const std::vector<double> holding = holding_forces(plan);
  const bool flown = site.controlled() && hangs_on_free_joints();
  for (const bool mimics : {false, true}) {
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const kinematics::Frame& frame = file_->tree.frames[i];
      const urdf::Joint& joint = file_->description.links[i].joint;
      const bool slides = frame.joint == kinematics::Frame::Joint::slider;
      const bool actuated = !mimics && (flown || !joint.passive);
      for (int k = 0; k < std::ssize(links_[i]->axes()) && joint.mimic.has_value() == mimics; ++k) {
        const Motor& motor = motors_.add(
            {.joint = {mimics ? joint.name : file_->tree.variables[frame.variable + k].name,
                       links_[i], k, slides},
             .actuated = actuated,
             .drive = actuated ? Drive::position : Drive::none,
             .rated_force = joint.effort < unlimited ? joint.effort : holding[i],
             .rated_speed = joint.velocity < unlimited ? joint.velocity : (slides ? 1 : 6),
             .dry_friction = joint.friction});
        motor.joint.axis().spring.damping = joint.damping;
        // Exporters often give a mimic limits that contradict its leader's, so it has none.
        if (mimics) {
          motors_.all.back().drive = Drive::none;
          world_->couple(
              {links_[i], motors_.all[frame.variable].joint.link, frame.gain, frame.offset});
        } else {
          motor.joint.axis().limits = joint.limits;
        }
      }
    }
  }
  motors_.tune();
  for (const Motor& motor : motors_.all) {
    add_joint_sensors(site, motor.joint);
    add_actuator(site, motor.joint, motor.drive);
  }
}

void Robot::take_hold(std::size_t index) {
  Hold& hold = holds_[index];
  const std::string key = fmt::format("holds.{}", index);
  if (file_) {
    hold.frame =
        hold.link.empty() ? usual_tip(file_->tree) : checked_link(*file_, key + ".link", hold.link);
  } else {
    std::vector<std::string> names;
    names.reserve(links_.size());
    for (const Link* link : links_) names.push_back(link->info().name);
    hold.frame = static_cast<int>(std::ranges::find(names, hold.link) - names.begin());
    if (hold.frame == std::ssize(names))
      throw InvalidParameter(
          key + ".link", "there is no link '" + hold.link + "'. " + suggestion(hold.link, names));
  }
  const auto object = std::ranges::find(world_->links(), world_->find(hold.object));
  if (object == world_->links().end() || !(*object)->info().moves ||
      std::ranges::count(links_, *object) > 0) {
    throw InvalidParameter(key, "its 'object' must be a body of another model, with a mass");
  }
  hold.held = *object;
  for (int link = 0; link < std::ssize(links_); ++link) {
    if (file_ ? in_same_hand(file_->tree, link, hold.frame) : link == hold.frame)
      world_->ignore_contacts(*links_[link], **object);
  }
}

void Robot::placed() {
  for (const Hold& hold : holds_) grips_.emplace_back(*links_[hold.frame], *hold.held);
}

void Robot::add_channels(Site& site) {
  for (const Link* link : links_) {
    if (link->info().parts.empty() || !link->info().moves) continue;
    add_touch_sensor(site, link->info().name, *link, "How hard a link presses on anything.");
  }
  site.metric(
      {"contact_time", "s", "For how long a link or a held object has pressed on anything."},
      [this] { return contact_time_; });
  if (holds_.empty()) return;
  site.metric(
      {"grip_error", "m", "The farthest that a held object has been from its place in a hand."},
      [this] { return slip_; });
}

void Robot::act(double period) {
  for (const Motor& motor : motors_.all) {
    if (motor.drive != Drive::position || !file_) continue;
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
  if (state.loading() && file_) {
    // Version 1 of the state file has them here; later ones have them in the world's tables.
    std::vector<double> set_points(file_->tree.variables.size());
    for (std::size_t i = 0; i < set_points.size(); ++i)
      set_points[i] = motors_.all[i].joint.axis().set_point;
    state.add("set_points", set_points);
    for (std::size_t i = 0; i < set_points.size(); ++i)
      motors_.all[i].joint.axis().set_point = set_points[i];
  }
  state.add("tracking_error", tracking_error_);
  state.add("contact_time", contact_time_);
  state.add("grip_error", slip_);
  for (std::size_t i = 0; i < grips_.size(); ++i) {
    state.add(fmt::format("grip.{}", i), grips_[i].forces);
  }
}

void Robot::check_plannable() const {
  if (!file_)
    throw InvalidParameter("model", "to be planned for by its joints, a robot needs a URDF file");
}

std::vector<double> Robot::posture() const {
  std::vector<double> values(file_->tree.variables.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = motors_.all[i].joint.axis().angle;
  return values;
}

PlanningScene Robot::planning_scene() const {
  PlanningScene now{file_.get(), file_->tree, posture(), file_->links};
  now.tree.frames[0].parent_from_joint = links_[0]->pose();
  const std::string& model = links_[0]->info().model;
  for (collision::Object& link : now.objects) link.name = model + "." + link.name;

  for (const Body* body : world_->bodies()) {
    const BodyInfo& info = body->info();
    if (info.model == model) continue;
    now.add(*body, body == world_->find(info.model) ? info.model : info.model + "." + info.name);
    for (std::size_t i = 0; i < grips_.size(); ++i) {
      if (&grips_[i].object() != body) continue;
      if (now.objects.back().frame < 0) now.objects.back().name = holds_[i].object;
      now.take({holds_[i].frame, static_cast<int>(now.objects.size()) - 1},
               grips_[i].hand_from_object());
    }
  }
  if (std::ranges::count_if(links_, [](const Link* link) { return link->touch() > 0; }) > 1)
    now.take_pinched();
  return now;
}

MotionProblem Robot::motion_problem(const Goal& goal, double clearance, Random random) const {
  check_plannable();
  MotionProblem problem = pose_problem(planning_scene(), goal, clearance, random);
  for (MotionProblem::Joint& joint : problem.joints) {
    joint.actuator = "target." + joint.name;
    const Motor& motor = motors_.all[file_->tree.find_variable(joint.name)];
    if (motor.drive != Drive::position && (motor.actuated || !hangs_on_free_joints())) {
      throw InvalidParameter(
          "model", "to follow a plan, a robot needs `drive: position` on '" + joint.name + "'");
    }
    joint.max_speed = motors_.top_speed(motor);
    joint.max_acceleration = joint.max_speed / ramp_time_;
  }
  return problem;
}

std::string Robot::offer(const Goal& goal, const Load& load, Random random,
                         const Accept& accept) const {
  check_plannable();
  std::vector<Servo> servos;
  for (std::size_t i = 0; i < file_->tree.variables.size(); ++i) {
    const Motor& motor = motors_.all[i];
    servos.push_back({motor.drive == Drive::position, motors_.top_speed(motor),
                      motor.joint.axis().drive.target});
  }
  return offer_manoeuvres(planning_scene(), servos, goal, load, random, accept);
}

Pose Robot::effector(const Goal& goal) const {
  for (std::size_t i = 0; i < holds_.size(); ++i) {
    const std::string& object = holds_[i].object;
    const bool shared = std::ranges::count(holds_, object, &Hold::object) > 1;
    if (goal.link == object || (goal.link.empty() && shared)) return grips_[i].object().pose();
  }
  if (const Body* link = world_->find(links_[0]->info().model + "." + goal.link);
      link != nullptr && !file_)
    return link->pose();
  check_plannable();
  const int link =
      goal.link.empty() ? usual_tip(file_->tree) : checked_link(*file_, "goal.link", goal.link);
  return links_[link]->pose();
}

}  // namespace wriggle::robot
