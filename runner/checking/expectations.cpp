#include "runner/checking/expectations.h"

#include <fmt/format.h>

#include "runner/document/path.h"

namespace wriggle {
namespace {

/// How far outside the range; infinite for NaN.
double excess(double value, const Range& range) {
  return std::isnan(value) ? unlimited : std::max({0.0, range.min - value, value - range.max});
}

std::string failure(const Scene& scene, const Expectation& expectation, double value,
                    const std::string& when) {
  const bool low = value < expectation.range.min;
  return fmt::format("{}{} is {:.6g}{}: {:.4g} {} of {:.6g}",
                     place_of(scene.document, "expect." + expectation.name).prefix(),
                     expectation.name, value, when, excess(value, expectation.range),
                     low ? "below its min" : "above its max",
                     low ? expectation.range.min : expectation.range.max);
}

}  // namespace

const SearchJob* search_of(const Scene& scene, const Expectation& expectation) {
  for (const SearchJob& job : search_jobs()) {
    if (lookup(scene.document, job.needs) &&
        expectation.name.starts_with(std::string(job.name) + "."))
      return &job;
  }
  return nullptr;
}

void check_expectations(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  for (const Expectation& expectation : scene.expect) {
    const auto refuse = [&](const std::string& cause) {
      return error_at(scene.document, "expect." + expectation.name, cause);
    };
    const auto [min, max] = expectation.range;
    if (min == -unlimited && max == unlimited) throw refuse("give a 'min', a 'max' or both");
    if (min > max) throw refuse("'min' is above 'max'");
    if (search_of(scene, expectation) == nullptr && !simulation.channels().find(expectation.name)) {
      throw refuse(simulation.channels().no_match(expectation.name));
    }
  }
}

ExpectationWatch::ExpectationWatch(const Simulation& simulation) : simulation_(simulation) {
  check_expectations(simulation);
  const Channels& channels = simulation.channels();
  for (const Expectation& expectation : simulation.scene().expect) {
    if (search_of(simulation.scene(), expectation) != nullptr) continue;
    watched_.push_back({&expectation, &channels[*channels.find(expectation.name)]});
  }
}

void ExpectationWatch::sample() {
  for (Watched& w : watched_) {
    const Range& range = w.expectation->range;
    const double value = w.channel->read();
    const bool always = w.expectation->always;
    if (excess(value, range) == 0) {
      if (!always) w.outside_since.reset();
      continue;
    }
    if (!always || !w.outside_since || excess(value, range) > excess(w.value, range)) {
      w.value = value;
      w.time = simulation_.time();
    }
    if (!w.outside_since) w.outside_since = simulation_.time();
  }
}

std::vector<std::string> ExpectationWatch::failures() const {
  std::vector<std::string> all;
  for (const Watched& w : watched_) {
    if (!w.outside_since) continue;
    all.push_back(
        failure(simulation_.scene(), *w.expectation, w.value, fmt::format(" at {:.6g} s", w.time)) +
        (*w.outside_since > 0    ? fmt::format("; it left the range at {:.6g} s", *w.outside_since)
         : w.expectation->always ? "; it started outside the range"
                                 : "; it was never in the range"));
  }
  return all;
}

std::vector<std::string> failures_of(const Scene& scene, const SearchJob& job,
                                     const Value& result) {
  std::vector<std::string> all;
  for (const Expectation& expectation : scene.expect) {
    if (search_of(scene, expectation) != &job) continue;
    const Value found = lookup(result, expectation.name.substr(job.name.size() + 1));
    if (!found.is(Value::Type::number) && !found.is(Value::Type::boolean)) {
      all.emplace_back(error_at(scene.document, "expect." + expectation.name,
                                fmt::format("`wriggle {} --json` gives no such number", job.name))
                           .what());
    } else if (excess(found.number(), expectation.range) > 0) {
      all.push_back(failure(scene, expectation, found.number(), {}));
    }
  }
  return all;
}

}  // namespace wriggle
