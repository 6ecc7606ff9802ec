#include "kinematics/figure/posture_space.h"

#include <algorithm>
#include <utility>

#include "kinematics/figure/limits.h"

namespace wriggle::figure {

using collision::block_size;

PostureSpace::PostureSpace(ValidityChecker judge, std::vector<Coordinate> coordinates,
                           std::size_t state_size, double piece)
    : validity(std::move(judge)),
      coordinates_(std::move(coordinates)),
      state_size_(state_size),
      piece_(piece),
      states_(block_size * state_size),
      along_(coordinates_.size()) {}

Posture PostureSpace::posture(View configuration) const {
  Posture result(state_size_);
  state_of(configuration, result);
  result.resize(at::count);
  return result;
}

void PostureSpace::keep_clear(double clearance, std::span<const std::vector<double>> ends) {
  std::vector<std::vector<double>> states;
  for (const std::vector<double>& end : ends) state_of(end, states.emplace_back(state_size_));
  validity.checker.keep_clear(clearance, states);
}

bool PostureSpace::feasible(View configuration, std::span<double> state) {
  const bool good =
      state_of(configuration, state) && broken_limit(validity.figure(), state).empty();
  refused_ += good ? 0 : 1;
  return good;
}

void PostureSpace::check(View batch, std::span<bool> valid) {
  const std::size_t size = coordinates_.size();
  std::array<std::size_t, block_size> owners{};
  std::array<bool, block_size> free{};
  for (std::size_t next = 0; next < valid.size();) {
    std::size_t count = 0;
    for (; next < valid.size() && count < block_size; ++next) {
      valid[next] = feasible(batch.subspan(next * size, size), state(count));
      if (valid[next]) owners[count++] = next;
    }
    validity.checker.check(std::span(states_).first(block_size * state_size_),
                           std::span(free).first(count));
    for (std::size_t i = 0; i < count; ++i)
      valid[owners[i]] = free[i] && validity.balanced(state(i));
  }
}

int PostureSpace::pieces_of(View from, View to) const {
  double change = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    change = std::max(change, coordinates_[i].weight * std::abs(to[i] - from[i]));
  }
  return 1 + static_cast<int>(change / piece_);
}

// A posture costs several times what a collision check does, so the steps between two postures are
// left to the checker. The far end is the likeliest to fail, and comes first. Balance seldom fails,
// and comes last.
bool PostureSpace::valid_in_steps(View from, View to, std::size_t steps) {
  const auto pieces = static_cast<std::size_t>(pieces_of(from, to));
  if (states_.size() <= pieces * state_size_) states_.resize((pieces + 1) * state_size_);
  if (!feasible(to, state(pieces))) return false;
  for (std::size_t i = pieces; i-- > 0;) {
    if (i > 0) {
      interpolate(from, to, static_cast<double>(i) / static_cast<double>(pieces), along_);
      if (!feasible(along_, state(i))) return false;
    } else if (std::ranges::equal(from, reached_)) {
      std::ranges::copy(reached_state_, state(0).begin());
    } else {
      state_of(from, state(0));
    }
    if (!validity.checker.is_free_in_steps(state(i), state(i + 1), (steps + pieces - 1) / pieces))
      return false;
  }
  for (std::size_t i = pieces; i > 0; --i) {
    if (!validity.balanced(state(i))) return false;
  }
  reached_.assign(to.begin(), to.end());
  reached_state_.assign(state(pieces).begin(), state(pieces).end());
  return true;
}

bool PostureSpace::valid_throughout(View from, View to) {
  constexpr int limit_tests = 4;  // For each piece.
  const int pieces = pieces_of(from, to);
  state_of(from, state(0));
  for (int i = 1; i <= pieces * limit_tests; ++i) {
    interpolate(from, to, 1.0 * i / (pieces * limit_tests), along_);
    if (!feasible(along_, state(1))) return false;
    if (i % limit_tests != 0) continue;
    if (!validity.balanced(state(1)) || !validity.checker.is_free_throughout(state(0), state(1))) {
      return false;
    }
    std::ranges::copy(state(1), states_.begin());
  }
  return true;
}

}  // namespace wriggle::figure
