#include "formats/mjcf/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/bytes.h"
#include "formats/mjcf/mobility.h"
#include "formats/plain_text.h"
#include "physics/description/algebra.h"

namespace wriggle::mjcf {
namespace {

Quat from_xy_axes(const Attributes& element) {
  std::array<double, 6> v{};
  element.read("xyaxes", v, 6);
  const Vec3 x{v[0], v[1], v[2]};
  const Vec3 z = cross(x, {v[3], v[4], v[5]});
  if (norm(x) < 1e-14 || norm(z) < 1e-14) element.fail("'xyaxes' must be two directions");
  const Quat tilt = aim_z(normalized(z));
  const Vec3 own = inverse(tilt) * x;
  return tilt * rotation({0, 0, 1}, std::atan2(own.y, own.x));
}

void read_options(Reader& reader) {
  Model& model = reader.model;
  const Attributes& option = reader.option;
  model.name = Attributes(reader.document.root()).text("model");
  model.timestep = option.number("timestep", model.timestep);
  if (model.timestep < 1e-6 || model.timestep > 1) option.fail("'timestep' must be 1 µs to 1 s");
  model.gravity = reader.enabled("gravity") ? option.vector("gravity", model.gravity) : Vec3{};
  model.medium = {nullptr, option.amount("density", 0), option.amount("viscosity", 0),
                  option.vector("wind")};
  model.parents_touch = !reader.enabled("filterparent");
  model.runge_kutta =
      option.choice("integrator", {"Euler", "RK4", "implicit", "implicitfast"}, 0) == 1;
  if (model.runge_kutta) {
    reader.warn(*option.source("integrator"),
                "RK4 is stepped by semi-implicit Euler; `world.refine` brings the two together");
  }
  if (option.whole("noslip_iterations", 0) > 0) {
    reader.warn(*option.source("noslip_iterations"),
                "'noslip_iterations' is passed over, so soft contacts creep");
  }
  if (!reader.enabled("refsafe")) {
    reader.warn(*reader.document.items("option", "flag").back(),
                "'refsafe' stays enabled: no time constant is shorter than two steps");
  }
}

void read_pairs(Reader& reader) {
  Model& model = reader.model;
  for (const Node* node : reader.document.items("contact")) {
    if (node->tag() == "exclude") {
      model.excluded.emplace_back(
          std::minmax({reader.bodies.find(*node, "body1"), reader.bodies.find(*node, "body2")}));
      continue;
    }
    const Attributes element = reader.document.attributes(*node, "pair");
    Pair pair{reader.geoms.find(element, "geom1"), reader.geoms.find(element, "geom2"),
              reader.contact_law(element)};
    std::array<double, 5> friction{1, 1, 0.005, 1e-4, 1e-4};
    element.read("friction", friction, 1);
    if (pair.law.dimension > 1 && friction[0] != friction[1]) {
      reader.warn(*node, "a <pair> has its first friction along both tangents");
    }
    pair.law.friction = friction[0];
    pair.law.spinning = friction[2];
    pair.law.rolling = friction[3];
    if (reader.enabled("contact")) model.pairs.push_back(pair);
  }
  std::ranges::sort(model.excluded);
}

/// The frame that a sensor's `objtype` and `objname` mean.
Site frame_of(const Reader& reader, const Attributes& element) {
  const Model& model = reader.model;
  const std::string type = element.text("objtype");
  if (type == "site") return model.sites[reader.sites.find(element, "objname")];
  if (type == "geom") {
    const Geom& geom = model.geoms[reader.geoms.find(element, "objname")];
    return {{}, geom.body, geom.look.body_from_part};
  }
  const int body = reader.bodies.find(element, "objname");
  return {{}, body, type == "body" ? model.bodies[body].inertia.link_from_centre : Pose{}};
}

void read_sensors(Reader& reader) {
  using Kind = World::Sensor::Kind;
  static const std::map<std::string_view, Kind> kinds{
      {"accelerometer", Kind::acceleration}, {"gyro", Kind::spin},
      {"velocimeter", Kind::velocity},       {"touch", Kind::touch},
      {"framepos", Kind::position},          {"framequat", Kind::orientation}};
  static const std::set<std::string_view> always_there{"jointpos", "jointvel", "tendonpos",
                                                       "actuatorfrc", "clock"};
  Names names("sensor");
  std::vector<Sensor>& sensors = reader.model.sensors;
  for (const Node* node : reader.document.items("sensor")) {
    const Attributes element(*node);
    const auto kind = kinds.find(node->tag());
    if (always_there.contains(node->tag())) continue;
    if (kind == kinds.end() || element.has("refname") || element.text("objtype") == "camera") {
      reader.warn(*node, fmt::format("this <{:.100}> sensor has no channel", node->tag()));
      continue;
    }
    for (const char* fault : {"cutoff", "noise", "delay"}) {
      if (element.number(fault, 0) == 0) continue;
      reader.warn(*node, fmt::format("a sensor's '{}' is passed over", fault));
    }
    if (kind->second == Kind::touch) reader.warn(*node, "a <touch> sensor feels all of its body");
    if (sensors.size() == 2000) node->fail("a model may have 2,000 sensors at most");
    sensors.push_back({kind->second, names.add(element, sensors.size()),
                       node->tag().starts_with("frame")
                           ? frame_of(reader, element)
                           : reader.model.sites[reader.sites.find(element, "site")]});
  }
  name_the_rest(sensors, [](std::size_t i) { return fmt::format("sensor_{}", i); });
}

void read_keyframes(Reader& reader) {
  Model& model = reader.model;
  std::size_t rates = 0;
  for (const Joint& joint : model.joints) rates += joint.rates();
  const std::size_t activations = std::ranges::count_if(model.actuators, [](const Actuator& a) {
    return a.law.dynamics != wriggle::Actuator::Dynamics::none;
  });
  Names names("keyframe");
  for (const Node* node : reader.document.items("keyframe")) {
    const Attributes element(*node);
    if (model.keyframes.size() == 10'000) node->fail("a model may have 10,000 keyframes at most");
    // What a short list leaves out stays as the file has it.
    const auto over = [&](const char* name, std::vector<double> values) {
      element.read(name, values, 1);
      return values;
    };
    const auto optional = [&](const char* name, std::size_t count) {
      return element.has(name) ? over(name, std::vector<double>(count)) : std::vector<double>{};
    };
    if (element.has("mpos") || element.has("mquat"))
      reader.warn(*node, "a keyframe does not move mocap bodies");
    model.keyframes.push_back({names.add(element, model.keyframes.size()),
                               over("qpos", model.posture), optional("qvel", rates),
                               optional("ctrl", model.actuators.size()),
                               optional("act", activations)});
  }
  name_the_rest(model.keyframes, [](std::size_t i) { return fmt::format("key_{}", i); });
}

}  // namespace

std::string Names::add(const Attributes& element, std::size_t number,
                       const std::string& otherwise) {
  std::string name = Attributes(*element.layers().back()).text("name", otherwise);
  if (!name.empty() && !numbers_.try_emplace(name, static_cast<int>(number)).second)
    element.fail(fmt::format("another {} is called '{:.100}'", kind_, name));
  return name;
}

int Names::find(const Attributes& element, const char* attribute) const {
  const Node& node = *element.layers().back();
  const std::string name =
      element.has(attribute) ? element.text(attribute) : node.file->text(*node.element, attribute);
  const auto found = numbers_.find(name);
  if (found != numbers_.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& [other, number] : numbers_) known.push_back(other);
  node.fail(fmt::format("there is no {} '{:.100}'. {}", kind_, name, suggestion(name, known)));
}

Quat aim_z(const Vec3& direction) {
  const Vec3 axis = cross({0, 0, 1}, direction);
  return rotation(norm(axis) < 1e-10 ? Vec3{1, 0, 0} : normalized(axis),
                  std::atan2(norm(axis), direction.z));
}

Reader::Reader(const std::filesystem::path& path)
    : document(path),
      compiler(document.merged(document.sections("compiler"))),
      option(document.merged(document.sections("option"))),
      angle_unit(compiler.choice("angle", {"degree", "radian"}, 0) == 0 ? pi / 180 : 1),
      flags_(document.merged(document.items("option", "flag"))) {
  static_cast<void>(compiler.choice("coordinate", {"local"}, 0));
}

void Reader::warn(const Node& node, const std::string& cause) {
  if (warned_.insert(cause).second)
    model.warnings.push_back(node.file->message(*node.element, cause));
}

bool Reader::enabled(const char* flag) const {
  const std::string_view name = flag;
  const bool constrains =
      name == "contact" || name == "limit" || name == "equality" || name == "frictionloss";
  return flags_.choice(flag, {"enable", "disable"}, 0) == 0 &&
         (!constrains || enabled("constraint"));
}

// Any other way to give a turn overrides `quat`, even from a default.
Pose Reader::pose(const Attributes& element) const {
  std::string_view way = "quat";
  for (const Node* layer : element.layers()) {
    int ways = Attributes(*layer).has("quat") ? 1 : 0;
    for (const char* name : {"axisangle", "euler", "xyaxes", "zaxis"}) {
      if (!Attributes(*layer).has(name)) continue;
      way = name;
      if (++ways > 1) layer->fail("its orientation is given in two ways");
    }
  }
  Pose result{element.vector("pos"), element.quaternion("quat")};
  if (norm(result.position) > 1e6) element.fail("'pos' is too large");
  if (way == "xyaxes") result.orientation = from_xy_axes(element);
  if (way == "zaxis") result.orientation = aim_z(element.direction("zaxis", {0, 0, 1}));
  if (way == "axisangle") {
    std::array<double, 4> v{};
    element.read("axisangle", v, 4);
    if (norm(Vec3{v[0], v[1], v[2]}) < 1e-14) element.fail("'axisangle' has no axis");
    result.orientation = rotation(normalized(Vec3{v[0], v[1], v[2]}), v[3] * angle_unit);
  }
  if (way != "euler") return result;

  // Small letters turn with the frame, and capitals stay with the parent.
  const std::string order = compiler.text("eulerseq", "xyz");
  if (order.size() != 3 || order.find_first_not_of("xyzXYZ") != std::string::npos)
    compiler.source("eulerseq")->fail("'eulerseq' must be three of x, y, z, X, Y and Z");
  const Vec3 angles = angle_unit * element.vector("euler");
  Quat& turn = result.orientation = {};
  for (int i = 0; i < 3; ++i) {
    const bool own = order[i] >= 'x';
    Vec3 axis;
    axis[order[i] - (own ? 'x' : 'X')] = 1;
    turn = own ? turn * rotation(axis, angles[i]) : rotation(axis, angles[i]) * turn;
  }
  return result;
}

Range Reader::range(const Attributes& element, const char* limited, const char* name) const {
  std::array<double, 2> ends{};
  element.read(name, ends, 2);
  const int choice = element.choice(limited, {"false", "true", "auto"}, 2);
  const bool given = ends[0] != 0 || ends[1] != 0;
  if (choice == 2 && given && !compiler.flag("autolimits", true))
    element.fail(fmt::format("with 'autolimits' off, a '{}' needs '{}'", name, limited));
  if (choice == 0 || (choice == 2 && ends[0] >= ends[1])) return {};
  if (ends[0] >= ends[1])
    element.fail(fmt::format("it is limited, so '{}' must run from low to high", name));
  return {ends[0], ends[1]};
}

Softness Reader::softness(const Attributes& element, const char* reference, const char* impedance) {
  std::array<double, 2> r{0.02, 1};
  std::array<double, 5> d{0.9, 0.95, 0.001, 0.5, 2};
  element.read(reference, r, 1);
  element.read(impedance, d, 1);
  if ((r[0] > 0) != (r[1] > 0)) {
    warn(*element.source(reference),
         fmt::format("a '{}' of mixed signs is taken as 0.02 1", reference));
    r = {0.02, 1};
  }
  const double power = std::clamp(std::round(d[4]), 1.0, 16.0);
  if (d[4] > 1 && power != d[4]) {
    warn(*element.source(impedance),
         fmt::format("the power of '{}' is taken as {}", impedance, power));
  }
  return {r[0],
          r[1],
          d[0],
          d[1],
          std::max(d[2], 0.0),
          d[3],
          static_cast<int>(power),
          std::min(element.number("margin", 0), 1e3)};
}

ContactRules::Law Reader::contact_law(const Attributes& element) {
  const int dimension = element.whole("condim", 3);
  if (dimension != 1 && dimension != 3 && dimension != 4 && dimension != 6)
    element.fail("'condim' must be 1, 3, 4 or 6");
  return {.softness = softness(element, "solref", "solimp"),
          .dimension = dimension,
          .elliptic = option.choice("cone", {"pyramidal", "elliptic"}, 0) == 1,
          .impedance_ratio = option.amount("impratio", 1)};
}

Axis::Spring Reader::spring(const Attributes& element) const {
  const auto linear = [&](const char* name, const char* flag) {
    std::array<double, 3> terms{};
    element.read(name, terms, 1);
    if (terms[0] < 0 || terms[1] != 0 || terms[2] != 0)
      element.source(name)->fail(
          fmt::format("a negative or polynomial '{}' is not supported", name));
    return enabled(flag) ? terms[0] : 0;
  };
  return {linear("stiffness", "spring"), linear("damping", "damper")};
}

bool is_mjcf(const std::filesystem::path& path) {
  try {
    return std::string_view(XmlFile(path, "").root().Name()) == "mujoco";
  } catch (const FormatError&) {
    return path.extension() == ".xml" || path.extension() == ".mjcf";
  }
}

Model read(const std::filesystem::path& path) {
  Reader reader(path);
  read_options(reader);
  read_bodies(reader);
  const Mobility mobility(reader);
  read_pairs(reader);
  read_constraints(reader, mobility);
  read_actuators(reader, mobility);
  read_sensors(reader);
  read_keyframes(reader);
  return std::move(reader.model);
}

}  // namespace wriggle::mjcf
