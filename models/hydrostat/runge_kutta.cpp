#include <algorithm>
#include <stdexcept>
#include <valarray>

#include "models/hydrostat/tissue.h"

namespace wriggle::hydrostat {
namespace {

/// The rows of positions, then those of velocities.
using Phase = std::valarray<double>;

void load(Tissue<double>& t, const Phase& phase) {
  std::copy(begin(phase), end(phase), t.row(t.lattice.position));
}

Phase rate_of(Tissue<double>& t, const Phase& phase) {
  const Lattice& l = t.lattice;
  load(t, phase);
  find_forces(t, 0);
  Phase rate(phase.size());
  const std::size_t half = phase.size() / 2;
  for (int r = 0; r < l.ring * l.dimensions; ++r) {
    for (int i = t.at(0); i <= t.at(t.cells); ++i) {
      const double speed = t.row(l.velocity + r)[i];
      const double force = t.row(l.force + r)[i] + t.row(l.far_force + r)[i];
      rate[r * t.pitch + i] = speed;
      rate[half + r * t.pitch + i] = force * t.row(l.inverse_mass)[i] +
                                     t.row(l.pull + r % l.dimensions)[i] - t.row(l.drag)[i] * speed;
    }
  }
  return rate;
}

Phase stepped(Tissue<double>& t, const Phase& phase, const Phase& first, double h) {
  const Phase second = rate_of(t, phase + h / 2 * first);
  const Phase third = rate_of(t, phase + h / 2 * second);
  const Phase fourth = rate_of(t, phase + h * third);
  return phase + h / 6 * (first + 2.0 * (second + third) + fourth);
}

}  // namespace

void advance_by_runge_kutta(Tissue<double>& t, double tolerance, double& step) {
  const double usual = t.frame / t.sub_steps;
  if (step == 0) step = usual;
  begin_frame(t);
  Phase phase(t.row(t.lattice.position), static_cast<std::size_t>(t.lattice.activation) * t.pitch);
  for (double left = t.frame; left > 0;) {
    const double h = std::min(step, left);
    const Phase first = rate_of(t, phase);
    const Phase middle = stepped(t, phase, first, h / 2);
    const Phase halves = stepped(t, middle, rate_of(t, middle), h / 2);
    Phase error = std::abs(halves - stepped(t, phase, first, h));
    error[std::slice(error.size() / 2, error.size() / 2, 1)] *= Phase(h, error.size() / 2);
    if (!(error.max() <= tolerance)) {
      step = h / 2;
      if (step < 1e-6 * usual) throw std::runtime_error("no step meets its 'tolerance'");
      continue;
    }

    // Friction and the carriers move on by the same step, to first order.
    load(t, middle);
    find_forces(t, h);
    phase = halves;
    left -= h;
    if (h == step) step = std::min(1.25 * step, t.carriers.empty() ? t.frame : usual);
  }
  load(t, phase);
  end_frame(t);
}

}  // namespace wriggle::hydrostat
