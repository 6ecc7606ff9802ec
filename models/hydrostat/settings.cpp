#include "models/hydrostat/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace wriggle::hydrostat {
namespace {

/// Sub-steps a second, beyond which a run would seem to hang.
constexpr double most_sub_steps = 2e6;

/// The part of the tissue's modulus that each spring of a kind has.
double share_of(Fibre fibre, int dimensions) {
  if (dimensions == 2) return fibre == Fibre::transverse ? 1 : fibre == Fibre::oblique ? 0.4 : 0.5;
  return fibre == Fibre::longitudinal ? 0.25 : fibre == Fibre::oblique ? 0.08 : 1.0 / 6;
}

/// The same for a round beam. The lengthwise springs lie on its rim, and have just its stiffness in
/// bending. That is a part of its stiffness in stretch; those across have the rest, in series with
/// the bulk modulus, since a cell that lengthens has to narrow.
double beam_share_of(Fibre fibre, int dimensions, double bulk_share) {
  if (fibre == Fibre::longitudinal) return 1 / 8.0;
  return dimensions == 2 ? 1 / (4 / 3.0 - 1 / bulk_share) : 4 / (2 - 1 / bulk_share) / 6;
}

double along(const std::vector<double>& amounts, double fraction) {
  if (amounts.empty()) return 0;
  const double place = fraction * static_cast<double>(amounts.size() - 1);
  const auto before = static_cast<std::size_t>(place);
  return std::lerp(amounts[before], amounts[std::min(before + 1, amounts.size() - 1)],
                   place - static_cast<double>(before));
}

}  // namespace

void Settings::declare(Parameters& p) {
  p.add("dimensions", dimensions, "2 stays in its own x-y plane. 3 can also lift and twist.",
        {.limits = {2, 3}});
  p.add("segments", segments, "Cells, each with its own muscles.",
        {.limits = {1, 1000}, .usual = {5, 40}});
  p.add("length", length, "At rest.", {.unit = "m", .limits = {1e-3, 1e3}, .usual = {0.2, 2}});
  p.add("width", width, "At the base. By default it is `length / segments`.",
        {.unit = "m", .limits = {1e-5, 1e3}, .usual = {0.02, 0.2}});
  p.add("taper", taper, "The tip's width over the base's.",
        {.limits = {0.05, 2}, .usual = {0.2, 1}});
  p.add("density", density, "Of the tissue.",
        {.unit = "kg/m³", .limits = {1, 1e5}, .usual = {500, 2000}});
  const Quantity pascals{.unit = "Pa", .limits = {1, 1e11}, .usual = {1e5, 2e6}};
  const bool stiffened =
      p.add("stiffness", stiffness, "The modulus of the muscles, along and across.", pascals);
  if (p.add("youngs_modulus", youngs_modulus,
            "In place of `stiffness`: it is then a round beam of diameter `width`.", pascals) &&
      stiffened) {
    throw InvalidParameter("youngs_modulus", "give either this or 'stiffness'");
  }
  p.add("incompressibility", incompressibility,
        "The bulk modulus over that modulus. By default it is 30 in 2D and 12 in 3D.",
        {.limits = {1, 1e4}, .usual = {10, 100}});
  p.add("contraction", contraction,
        "A command of 1 shortens a muscle's rest length by this part, and -1 lengthens it.",
        {.limits = {0, 0.5}});
  p.add("muscle_speed", muscle_speed, "How fast a muscle can follow its command.",
        {.unit = "1/s", .limits = {1e-3, 1e6}, .usual = {1, 20}});
  p.add("drag", drag, "Slows each node in proportion to its speed, as a thick fluid would.",
        {.unit = "1/s", .limits = {0, 1e4}, .usual = {0, 30}});
  p.add("water", water,
        "The density of still water all round it, which buoys it and drags by the square of speed.",
        {.unit = "kg/m³", .limits = {0, 1e5}, .usual = {0, 1100}});
  p.add("friction", friction, "Coulomb's coefficient; a contact has the smaller of its two.",
        {.limits = {0, 10}, .usual = {0, 1}});
  p.add("beads", beads,
        "The balls along each segment by which it touches. A slender segment needs more.",
        {.limits = {1, most_beads}});
  p.add("self_contact", self_contact, "Whether it can touch itself.");
  p.add("fixed", fixed, "Whether the base stays where it starts.");
  p.reference("rides_on", rides_on, "The rigid body that carries the base.");
  p.add("tip_force", tip_force, "A steady load on its tip, along its own axes.", {.unit = "N"});
  p.add("touch", touch, "Whether each segment has a sensor of touch.");
  p.add("suckers", suckers,
        "The most that each segment's suckers pull with. Above 0, each is an actuator.",
        {.unit = "N", .limits = {0, 1e9}, .usual = {0, 10}});
  p.group("posture",
          "How it starts, at rest, as its muscles would hold it in empty space. Each key lists "
          "amounts from the base to the tip.",
          [&] {
            const Quantity amount{.limits = {-1, 1}};
            p.add("bend", posture.bend, "To the left.", amount);
            p.add("lift", posture.lift, "Upward, in 3D.", amount);
            p.add("stretch", posture.stretch, "Longer and thinner.", amount);
            p.add("twist", posture.twist, "About its own x, in 3D.", amount);
          });
  p.choice("integrator", integrator, {"semi_implicit", "rk4"},
           "`rk4` is the slow reference: Runge-Kutta with step doubling.");
  p.add("tolerance", tolerance, "For `rk4`: the error allowed in one step, as a part of `length`.",
        {.limits = {1e-14, 1e-3}});
  paint.declare(p);
}

void Settings::check() const {
  if (dimensions == 2 && !(posture.lift.empty() && posture.twist.empty())) {
    throw InvalidParameter(posture.lift.empty() ? "posture.twist" : "posture.lift",
                           "this needs 'dimensions: 3'");
  }
  if (1 / stable_step() > most_sub_steps) {
    throw InvalidParameter(
        is_beam() ? "youngs_modulus" : "stiffness",
        fmt::format("cells so stiff and small would need {:.2g} sub-steps a second, and the limit "
                    "is {:.2g}; lower this or 'segments', or raise 'width'",
                    1 / stable_step(), most_sub_steps));
  }
}

double Settings::radius(double ring) const {
  return given_or(width, segment_length()) / 2 * std::lerp(1.0, taper, ring / segments);
}

Vec3 Settings::place(int ring, int node) const {
  const int quarter = dimensions == 2 ? 2 * node : node;
  Vec3 point{ring * segment_length(), 0, 0};
  point[1 + quarter % 2] = quarter < 2 ? radius(ring) : -radius(ring);
  return point;
}

double Settings::volume(int cell) const {
  const double a = radius(cell);
  const double b = radius(cell + 1);
  return pi / 3 * (a * a + a * b + b * b) * segment_length();
}

double Settings::node_mass(int ring) const {
  const double both = (ring > 0 ? volume(ring - 1) : 0) + (ring < segments ? volume(ring) : 0);
  return density * both / (2 * lattice().ring);
}

double Settings::natural_length(int cell, const Spring& spring) const {
  const int n = lattice().ring;
  if (is_beam() && spring.fibre == Fibre::longitudinal) return segment_length();
  if (is_beam() && spring.fibre == Fibre::oblique) {
    return segment_length() * radius(cell + 0.5) * (dimensions == 2 ? 2 : std::numbers::sqrt2);
  }
  return norm(place(cell + spring.to / n, spring.to % n) -
              place(cell + spring.from / n, spring.from % n));
}

double Settings::stiffness_of(int cell, const Spring& spring) const {
  const double span = natural_length(cell, spring);
  const double scale = modulus() * volume(cell) / (span * span);
  if (!is_beam()) return share_of(spring.fibre, dimensions) * scale;
  if (spring.fibre != Fibre::oblique) {
    return beam_share_of(spring.fibre, dimensions, bulk_modulus() / modulus()) * scale;
  }
  // The shear modulus is a third of Young's. Four faces with a quarter of the section each twist as
  // the round beam does; a lone face has Timoshenko's share of it.
  return (dimensions == 2 ? 0.9 : 0.25) / 3 * scale / 4;
}

// It damps the ringing of single cells, and hardly touches the motion of the whole.
double Settings::relaxation() const {
  const double least = std::min({segment_length(), 2 * radius(0), 2 * radius(segments)});
  return 0.15 * least / std::sqrt(modulus() / density);
}

// The fastest mode is the swelling of the thinnest cells, along or across, at their shortest or
// their longest. Gershgorin's theorem bounds its frequency, and what the springs add.
double Settings::stable_step() const {
  const int cell = taper < 1 ? segments - 1 : 0;
  const double across = 2 * std::min(radius(cell), radius(cell + 1));
  double swelling = 0;
  for (const double stretch : {1 - contraction, 1 / (1 - contraction)}) {
    const double thinning = dimensions == 2 ? stretch * stretch : 4 * stretch;
    const auto [low, high] = std::minmax(
        {4 / std::pow(stretch * segment_length(), 2), 4 * thinning / (across * across)});
    swelling = std::max(swelling, high + low / 2);
  }
  const Lattice shape = lattice();
  double held = 0;
  for (const Spring& spring : shape.springs) {
    if (spring.from != shape.ring && spring.to != shape.ring) continue;
    const double diagonal =
        std::pow(segment_length() / (1 - contraction), 2) + across * across / (dimensions - 1);
    held += stiffness_of(cell, spring) *
            (is_beam() && spring.fibre == Fibre::oblique ? 2 * diagonal : 1);
  }
  const double springs = held * 2 * shape.ring / (density * volume(cell));
  const double squared = springs + swelling * bulk_modulus() / density;

  // Semi-implicit Euler needs ω²h² + 2ch < 4. The rest of that is left to contacts.
  constexpr double allowed = 3.2;
  const double damping = relaxation() * springs;
  return (std::sqrt(damping * damping + allowed * squared) - damping) / squared;
}

std::vector<double> Settings::commands_for(const Posture& wanted) const {
  std::vector<double> commands;
  for (int cell = 0; cell < segments; ++cell) {
    const double fraction = segments > 1 ? cell / (segments - 1.0) : 0;
    const double bend = along(wanted.bend, fraction);
    const double lift = along(wanted.lift, fraction);
    const double stretch = along(wanted.stretch, fraction);
    const double twist = along(wanted.twist, fraction);
    if (dimensions == 2) {
      commands.insert(commands.end(), {bend - stretch, -bend - stretch, stretch});
    } else {
      commands.insert(commands.end(), {bend - stretch, lift - stretch, -bend - stretch,
                                       -lift - stretch, stretch / 2, -twist, twist});
    }
  }
  for (double& command : commands) command = std::clamp(command, -1.0, 1.0);
  if (suckers > 0) commands.resize(commands.size() + segments);
  return commands;
}

}  // namespace wriggle::hydrostat
