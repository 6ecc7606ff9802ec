#include "models/robot/mjcf_rig.h"

#include <algorithm>
#include <set>

namespace wriggle::robot {
namespace {

/// The joint that an actuator drives alone, or −1.
int lone_joint(const mjcf::Model& model, const mjcf::Actuator& actuator) {
  const mjcf::Sum& sum = actuator.sum;
  const bool lone = sum.angles.size() == 1 && sum.paths.empty();
  return lone && model.joints[sum.angles[0].joint].rates() == 1 ? sum.angles[0].joint : -1;
}

/// Whether a joint's own drive can be it. That costs the solver nothing, where a row would.
bool is_servo(const mjcf::Actuator& actuator) {
  const Actuator& law = actuator.law;
  return law.dynamics == Actuator::Dynamics::none && law.gain[1] == 0 && law.gain[2] == 0 &&
         law.bias[1] <= 0 && law.bias[2] <= 0 && law.force.min == -law.force.max &&
         actuator.sum.angles[0].term.scale != 0;
}

class Rigger {
 public:
  Rigger(Site& site, const mjcf::Model& model, const MjcfPlan& plan, std::span<Link* const> links)
      : site_(site), world_(site.world()), model_(model), plan_(plan), links_(links) {}

  void add_joints(Motors& motors) {
    std::vector<double> holding;
    for (const TreePlan& tree : plan_.trees) {
      const std::vector<double> forces = holding_forces(tree);
      holding.insert(holding.end(), forces.begin(), forces.end());
    }
    std::vector<std::vector<const mjcf::Actuator*>> driving(model_.joints.size());
    for (const mjcf::Actuator& actuator : model_.actuators) {
      if (const int j = lone_joint(model_, actuator); j >= 0) driving[j].push_back(&actuator);
    }
    motors_.resize(model_.joints.size());
    for (std::size_t j = 0; j < model_.joints.size(); ++j) {
      const mjcf::Joint& joint = model_.joints[j];
      const int first = plan_.joint_links[j];
      for (int k = 0; k < joint.rates() && first >= 0; ++k) {
        Motor motor = motor_on(joint, first, k);
        if (!driving[j].empty()) take_actuators(motor, driving[j]);
        const Motor* added = motors_[j] = &motors.add(motor);
        if (!added->own && added->rated_force == unlimited)
          motors.all.back().rated_force = holding[first];
        ArticulatedModel::add_joint_sensors(site_, added->joint);
      }
      if (joint.limits.bounded()) world_.soften_limits(*links_[first], joint.stops);
    }
  }

  /// In the file's order. A drive that the scene gives a joint takes the place of its actuators.
  void add_actuators(const Motors& motors, const mjcf::Keyframe& start,
                     std::deque<double>& controls) {
    std::set<const Motor*> offered;
    for (std::size_t i = 0, activations = 0; i < model_.actuators.size(); ++i) {
      const mjcf::Actuator& actuator = model_.actuators[i];
      Actuator law = actuator.law;
      if (law.dynamics != Actuator::Dynamics::none && !start.activations.empty())
        law.activation = start.activations[activations++];
      const int j = lone_joint(model_, actuator);
      const Motor* motor = j >= 0 ? motors_[j] : nullptr;
      if (motor != nullptr && !motor->own) {
        if (offered.insert(motor).second)
          ArticulatedModel::add_actuator(site_, motor->joint, motor->drive);
        continue;
      }
      double* control = nullptr;
      if (motor != nullptr && motor->drive != Drive::none) {
        transmit(*(control = &controls.emplace_back()), actuator, *motor);
      } else {
        law.length = length_of(actuator.sum);
        const ActuatorHandle handle = world_.add_actuator(law);
        control = &handle.input;
        site_.sensor({"force." + actuator.name, "", "What an actuator gives, before its gear."},
                     handle.force);
      }
      *control = std::clamp(start.controls.empty() ? 0 : start.controls[i], actuator.control.min,
                            actuator.control.max);
      site_.actuator({"target." + actuator.name, "", "An actuator's `ctrl`.", actuator.control},
                     *control);
    }
    for (const Motor& motor : motors.all) {
      if (!motor.own && !offered.contains(&motor))
        ArticulatedModel::add_actuator(site_, motor.joint, motor.drive);
    }
  }

  void add_constraints() {
    for (const mjcf::Actuator& spring : model_.springs) {
      Actuator law = spring.law;
      law.length = length_of(spring.sum);
      world_.add_actuator(law);
    }
    for (const auto& [sum, range, softness] : model_.limits)
      world_.add_limit({length_of(sum), range, softness});
    for (const auto& [a, b, given] : model_.loops) {
      Loop loop = given;
      loop.a.link = link_of(a);
      loop.b.link = link_of(b);
      world_.add_loop(loop);
    }
    for (int b = 0; const mjcf::Body& body : model_.bodies) {
      Medium medium = model_.medium;
      medium.link = link_of(b++);
      medium.lift = body.lift;
      if (medium.density > 0 || medium.viscosity > 0 || medium.lift != 0) world_.add_medium(medium);
    }
  }

  void add_sensors() {
    for (const mjcf::Tendon& tendon : model_.tendons) {
      site_.sensor({"length." + tendon.name, tendon.sum.paths.empty() ? "" : "m", "Of a tendon."},
                   world_.sense_length(length_of(tendon.sum)));
    }
    for (std::size_t i = 0; const mjcf::Sensor& sensor : model_.sensors) {
      // A link that collides has the touch channel of its own name already.
      const bool there = sensor.kind == World::Sensor::Kind::touch &&
                         std::ranges::any_of(links_, [&](const Link* link) {
                           const BodyInfo& info = link->info();
                           return info.name == sensor.name && info.moves && !info.parts.empty();
                         });
      if (!there)
        add_link_channels(site_, sensor.name, {sensor.kind, links_[plan_.sensor_links[i]]});
      ++i;
    }
  }

  void set_root_motions(const mjcf::Keyframe& start) const {
    const Placement& placement = site_.placement();
    for (std::size_t j = 0; j < model_.joints.size() && !start.rates.empty(); ++j) {
      if (plan_.joint_links[j] >= 0) continue;
      Link& root = *link_of(model_.joints[j].body);
      const double* v = &start.rates[model_.joints[j].first_rate];
      const Vec3 spin = root.pose().orientation * Vec3{v[3], v[4], v[5]};
      root.set_velocity(placement.velocity +
                            placement.world_from_model.orientation * Vec3{v[0], v[1], v[2]} +
                            cross(spin, root.centre_of_mass() - root.pose().position),
                        spin);
    }
  }

 private:
  [[nodiscard]] Link* link_of(int body) const { return links_[plan_.body_links[body]]; }

  [[nodiscard]] Length length_of(const mjcf::Sum& sum) const {
    const auto anchor = [&](int number) {
      const mjcf::Site& site = model_.sites[number];
      return World::Anchor{link_of(site.body), site.body_from_site.position};
    };
    Length length;
    for (const auto& [joint, term] : sum.angles) {
      length.joints.push_back(term);
      length.joints.back().link = links_[plan_.joint_links[joint]];
    }
    for (const auto& [sites, scale] : sum.paths) {
      Length::Path& path = length.paths.emplace_back(Length::Path{.scale = scale});
      std::ranges::transform(sites, std::back_inserter(path.anchors), anchor);
    }
    for (const auto& [site, force, torque] : sum.thrusts)
      length.thrusts.push_back({anchor(site), force, torque});
    return length;
  }

  /// For the joint's rate number `k`, which also gets its spring and limits.
  [[nodiscard]] Motor motor_on(const mjcf::Joint& joint, int first_link, int k) const {
    const int slides = joint.type == mjcf::Joint::Type::free ? 3 : 0;
    const bool along = joint.type == mjcf::Joint::Type::slide || k < slides;
    const std::string suffix =
        joint.rates() == 1 ? "" : std::string(k < slides ? "_along_" : "_") + "xyz"[k % 3];
    Motor motor{.joint = {joint.name + suffix, links_[first_link + std::min(k, slides)],
                          std::max(k - slides, 0), along},
                .actuated = false,
                .drive = Drive::none,
                .rated_speed = along ? 1.0 : 6.0,
                .armature = joint.armature,
                .dry_friction = joint.dry_friction};
    motor.joint.axis().spring = joint.spring;
    motor.joint.axis().limits = joint.limits;
    return motor;
  }

  static void take_actuators(Motor& motor, std::span<const mjcf::Actuator* const> actuators) {
    motor.actuated = true;
    motor.own.emplace();
    const mjcf::Actuator& actuator = *actuators[0];
    if (actuators.size() > 1 || !is_servo(actuator)) return;
    const Actuator& law = actuator.law;
    const double gear = actuator.sum.angles[0].term.scale;
    motor.own = {.stiffness = -gear * gear * law.bias[1], .damping = -gear * gear * law.bias[2]};
    motor.drive = law.bias[1] < 0   ? Drive::position
                  : law.bias[2] < 0 ? Drive::velocity
                                    : Drive::torque;
    motor.rated_force = motor.own->max_force = std::abs(gear) * law.force.max;
    if (motor.drive == Drive::torque && actuator.control.bounded()) {
      const double most =
          std::abs(law.gain[0]) * std::max(-actuator.control.min, actuator.control.max);
      motor.rated_force =
          std::min(motor.rated_force, std::abs(gear) * (most + std::abs(law.bias[0])));
    }
  }

  void transmit(const double& control, const mjcf::Actuator& actuator, const Motor& motor) const {
    Axis::Drive& drive = motor.joint.axis().drive;
    const bool position = motor.drive == Drive::position;
    const bool velocity = motor.drive == Drive::velocity;
    const double scale = actuator.sum.angles[0].term.scale / (position   ? motor.own->stiffness
                                                              : velocity ? motor.own->damping
                                                                         : 1);
    world_.transmit(control,
                    position   ? drive.target
                    : velocity ? drive.speed
                               : drive.force,
                    scale * actuator.law.gain[0], scale * actuator.law.bias[0]);
  }

  Site& site_;
  World& world_;
  const mjcf::Model& model_;
  const MjcfPlan& plan_;
  std::span<Link* const> links_;
  std::vector<const Motor*> motors_;  ///< The last of each joint.
};

}  // namespace

void rig_mjcf(Site& site, const mjcf::Model& model, const mjcf::Keyframe& start,
              const MjcfPlan& plan, std::span<Link* const> links, Motors& motors,
              std::deque<double>& controls) {
  Rigger rigger(site, model, plan, links);
  rigger.add_joints(motors);
  motors.tune();
  rigger.add_actuators(motors, start, controls);
  rigger.add_constraints();
  rigger.add_sensors();
  rigger.set_root_motions(start);
}

}  // namespace wriggle::robot
