#include "models/terrain/soil.h"

#include <algorithm>

#include "physics/records.h"

namespace wriggle::terrain {
namespace {

struct Preset {
  double n, kc, kphi, cohesion, degrees, shear_modulus;
};

// The first five are from table 2.3 of Wong's Theory of Ground Vehicles (third edition), with shear
// moduli from the ranges of its section 2.4. The last is from section 9.1 of the Lunar Sourcebook.
constexpr std::array<Preset, 6> presets{{
    {1.1, 990, 1528430, 1040, 28, 0.025},
    {0.7, 5270, 1515040, 1720, 29, 0.025},
    {0.5, 13190, 692150, 4140, 13, 0.006},
    {0.13, 12700, 1555950, 68950, 34, 0.006},
    {1.6, 4370, 196720, 1030, 19.7, 0.04},
    {1, 1400, 820000, 170, 35, 0.018},
}};

/// Shear that is reversed comes back this many times as fast as it built up.
constexpr double unloading = 5;

/// s. A patch damps its part's rise and fall by its stiffness times this.
constexpr double relaxation = 0.01;

}  // namespace

bool SoilSettings::declare(Parameters& p) {
  return p.group(
      "soil", "Makes the ground soft. A preset gives the six numbers that the scene does not.",
      [&] {
        int preset = 0;
        p.choice("preset", preset,
                 {"dry_sand", "sandy_loam", "clayey_soil", "heavy_clay", "snow", "lunar"},
                 "From Wong's Theory of Ground Vehicles, and the Lunar Sourcebook.");
        const Preset& known = presets.at(preset);
        *this = {known.kc,           known.kphi, known.n, known.cohesion, known.degrees * pi / 180,
                 known.shear_modulus};
        p.add("kc", kc, "Pressure is (kc / b + kphi) · sinkage^n, under a patch of width b.",
              {.unit = "N/m^(n+1)", .limits = {0, 1e12}});
        p.add("kphi", kphi, "As in that.",
              {.unit = "N/m^(n+2)", .limits = {1, 1e12}, .usual = {1e5, 5e6}});
        p.add("n", n, "As in that.", {.limits = {0.05, 3}, .usual = {0.5, 1.5}});
        p.add("cohesion", cohesion, "Its strength in shear under no pressure.",
              {.unit = "Pa", .limits = {0, 1e9}, .usual = {0, 5000}});
        p.add("friction_angle", friction_angle,
              "Its strength grows by the pressure times the tangent of this.",
              {.unit = "rad", .limits = {0, 1.3}, .usual = {0.2, 0.7}});
        p.add("shear_modulus", shear_modulus, "The slide over which it gains 63% of that strength.",
              {.unit = "m", .limits = {1e-4, 10}, .usual = {0.005, 0.05}});
        p.add("rebound", rebound, "The part of its sinkage that it gives back.",
              {.limits = {1e-4, 1}, .usual = {0.01, 0.3}});
        p.add("cell", cell,
              "Of its columns, whatever the terrain's own are. Keep it below the width of a wheel "
              "or a foot.",
              {.unit = "m", .limits = {1e-3, 10}});
      });
}

DeformableSoil::DeformableSoil(const SoilSettings& settings, World& world, const HeightField& field,
                               const Pose& world_from_field)
    : settings_(settings),
      friction_(std::tan(settings.friction_angle)),
      world_(world),
      grid_(field, world_from_field, settings.cell) {}

void DeformableSoil::step(double dt) {
  // Other models are built after this one.
  for (Link* link : world_.links().subspan(std::exchange(links_listed_, world_.links().size()))) {
    if (!link->info().moves || !link->surface().solid) continue;
    for (const Part& part : link->info().parts) {
      if (part.shape.kind != Shape::Kind::plane && !part.shape.field)
        pressers_.push_back({link, &part, Underside(part.shape)});
    }
  }
  std::swap(shears_, earlier_);
  shears_.clear();
  row_forces_.clear();
  for (int i = 0; i < std::ssize(pressers_); ++i) press(i, dt);
}

void DeformableSoil::find_spots(const Presser& presser, const Pose& grid_from_part) {
  spots_.clear();
  const auto [low, high] = presser.underside.bounds(grid_from_part);
  if (!grid_.may_reach(low, high)) return;
  const Underside::Probe probe = presser.underside.probe(grid_from_part);
  grid_.each_column(low, high, [&](int column, int row, const Vec3& top, SoilGrid::Column& soil) {
    const double level = top.z - (1 - settings_.rebound) * soil.sunk;
    if (!(level > low.z)) return;
    const std::optional<Underside::Hit> hit = probe.at(top.x, top.y);
    if (hit && hit->height < level)
      spots_.push_back(
          {column, row, {top.x, top.y, hit->height}, hit->normal, top.z - hit->height, &soil});
  });
  const std::optional<double> ground =
      spots_.empty() ? grid_.height_at((low + high) / 2) : std::nullopt;
  if (ground && *ground - high.z > 20 * settings_.cell && *ground - high.z < 21 * settings_.cell) {
    throw std::runtime_error(presser.link->info().model + "." + presser.link->info().name +
                             " has fallen between the soil's columns; lower `soil.cell`");
  }
}

Vec3 DeformableSoil::shear_stress(const Link& link, const Vec3& way, const Vec3& normal,
                                  double pressure) const {
  const double slid = norm(way);
  if (slid == 0) return {};
  const Vec3 share = (std::exp(-slid / settings_.shear_modulus) - 1) / slid * way;
  const double strength = settings_.cohesion + pressure * friction_;
  const std::optional<DirectionalFriction>& scales = link.surface().directional;
  if (!scales) return std::min(strength, link.surface().friction * pressure) * share;

  const Vec3 ahead = inverse(grid_.pose().orientation) * (link.pose().orientation * Vec3{1, 0, 0});
  const Vec3 along = dot(share, ahead) * (ahead - dot(ahead, normal) * normal);
  const double lengthwise = dot(way, ahead) > 0 ? scales->forward : scales->backward;
  return std::min(strength, lengthwise * pressure) * along +
         std::min(strength, scales->sideways * pressure) * (share - along);
}

DeformableSoil::Reaction DeformableSoil::react(int presser, const Vec3& centre, double width,
                                               double dt) {
  const SoilSettings& s = settings_;
  const Link& link = *pressers_[presser].link;
  const Quat back = inverse(grid_.pose().orientation);
  const Vec3 velocity = back * link.velocity_at(grid_.pose() * centre);
  const Vec3 spin = back * link.spin();
  const double modulus = s.kc / width + s.kphi;

  // A rim that slips brings fresh surface in faster than it passes the columns. Shear is then
  // carried along with that surface, from the edge where it enters (Wong and Reece, 1967).
  const Vec3 hub = link.pose() * pressers_[presser].part->body_from_part.position;
  const Vec3 travel = back * link.velocity_at(hub);
  const Vec3 rolling{travel.x - velocity.x, travel.y - velocity.y, 0};
  const Vec3 ahead = rolling / (norm(rolling) + 1e-12);
  const double renewal = std::max(0.0, norm(rolling) - std::abs(dot(travel, ahead)));
  double entry = -unlimited;
  for (const Spot& spot : spots_) entry = std::max(entry, dot(spot.point, ahead) + s.cell / 2);

  Reaction sum;
  auto last = earlier_.begin();
  for (const auto& [column, row, point, normal, sinkage, soil] : spots_) {
    // Below its deepest sinkage so far it yields, and above that it is a spring.
    soil->sunk = std::max(soil->sunk, static_cast<float>(sinkage));
    const double most = modulus * std::pow(std::max<double>(soil->sunk, 1e-6), s.n);
    const double spring = s.rebound * soil->sunk;
    const double pressure = most * std::clamp(1 - (soil->sunk - sinkage) / spring, 0.0, 1.0);

    Shear& shear = shears_.emplace_back(Shear{{1.0 * presser, 1.0 * row, 1.0 * column}, {}});
    last = std::ranges::lower_bound(last, earlier_.end(), shear.key, {}, &Shear::key);
    if (last != earlier_.end() && last->key == shear.key) shear.way = last->way;
    Vec3 slide = dt * (velocity + cross(spin, point - centre));
    slide -= dot(slide, normal) * normal;
    shear.way -= dot(shear.way, normal) * normal;
    const double slid = norm(shear.way);
    if (const double undone = -dot(slide, shear.way); undone > 0) {
      shear.way = std::max(0.0, 1 - (unloading - 1) * undone / (slid * slid)) * shear.way;
    }
    shear.way = (shear.way + slide) / (1 + dt * renewal / (entry - dot(point, ahead)));
    shear.way = std::min(1.0, 4 * s.shear_modulus / norm(shear.way)) * shear.way;

    const double area = s.cell * s.cell / std::max(normal.z, 0.3);
    const Vec3 force = area * (pressure * normal + shear_stress(link, shear.way, normal, pressure));
    sum.force += force;
    sum.torque += cross(point - centre, force);
    sum.stiffness += area * most / std::max(spring, 1e-4);
    sum.damping += area * relaxation * most / std::max<double>(soil->sunk, 1e-4);
    sum.shear_stiffness += area * unloading * (s.cohesion + pressure * friction_) / s.shear_modulus;
  }
  return sum;
}

// The columns' forces are those of the present places. Rows then add what they would gain within
// the step, which keeps a light part stable on stiff soil and is nothing in steady motion.
void DeformableSoil::press(int presser, double dt) {
  Link& link = *pressers_[presser].link;
  const Pose& grid = grid_.pose();
  const Pose pose = link.pose() * pressers_[presser].part->body_from_part;
  find_spots(pressers_[presser], inverse(grid) * pose);
  if (spots_.empty()) return;

  // The patch is taken as a rectangle with the same second moments.
  const auto count = static_cast<double>(spots_.size());
  Vec3 centre;
  for (const Spot& spot : spots_) centre += spot.point / count;
  const double own = settings_.cell * settings_.cell / 12;
  Vec3 moments{own, own, 0};
  for (const Spot& spot : spots_) {
    const Vec3 d = spot.point - centre;
    moments += Vec3{d.x * d.x, d.y * d.y, d.x * d.y} / count;
  }
  const double half = std::hypot((moments.x - moments.y) / 2, moments.z);
  const std::array spreads{std::sqrt((moments.x + moments.y) / 2 + half),
                           std::sqrt(std::max(own, (moments.x + moments.y) / 2 - half))};
  const Quat turn =
      grid.orientation * rotation({0, 0, 1}, std::atan2(2 * moments.z, moments.x - moments.y) / 2);
  const Reaction reaction = react(presser, centre, std::sqrt(12.0) * spreads[1], dt);

  const Vec3 middle = last_touched_ = grid * centre;
  const Vec3 up = turn * Vec3{0, 0, 1};
  const double load = std::max(0.0, reaction.force.z);
  link.apply_force(grid.orientation * reaction.force - load * up, middle);
  link.apply_torque(grid.orientation * reaction.torque);

  const Vec3 ground = grid.orientation * grid_.normal_at(centre);
  const double rise = dot(link.velocity_at(pose.position), ground);
  const double compliance = 3 / (dt * reaction.stiffness + reaction.damping);
  for (const Vec3& corner : {Vec3{1.414, 0, 0}, Vec3{-0.707, 1.225, 0}, Vec3{-0.707, -1.225, 0}}) {
    const Vec3 point = middle + turn * Vec3{corner.x * spreads[0], corner.y * spreads[1], 0};
    world_.add(Row{.a = &link,
                   .point_a = point,
                   .direction = up,
                   .target = dot(link.velocity_at(point), up) +
                             compliance * (load - reaction.damping * rise) / 3,
                   .compliance = compliance,
                   .force = {0, unlimited},
                   .result = &row_forces_.emplace_back(load / 3),
                   .touches = true});
  }
  if (reaction.shear_stiffness * dt * dt < 0.1 * link.info().mass) return;
  for (const Vec3& way : {turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}}) {
    world_.add(Row{.a = &link,
                   .point_a = middle,
                   .direction = way,
                   .target = dot(link.velocity_at(middle), way),
                   .compliance = 1 / (dt * reaction.shear_stiffness)});
  }
}

void DeformableSoil::state(State& state) {
  grid_.state(state);
  add_records(state, "shears", shears_);
  state.add("last_touched", last_touched_);
}

}  // namespace wriggle::terrain
