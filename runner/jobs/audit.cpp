#include "runner/jobs/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "formats/plain_text.h"
#include "runner/audit/accounts.h"
#include "runner/audit/claims.h"
#include "runner/document/path.h"
#include "runner/error.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

/// A claim may differ between runs by this part of its scale.
constexpr double tolerated_change = 0.15;
constexpr double tolerated_between_engines = 0.2;

/// m/s for each link, and m for a soft body.
constexpr double nudge_speed = 1e-3;
constexpr double nudge_distance = 1e-4;

struct Variation {
  int refine = 1;
  int nudge = 0;  ///< Which; 0 for none.
  bool other_engine = false;
};
constexpr std::array<Variation, 7> variations{
    {{1, 0}, {4, 0}, {1, 0, true}, {2, 0}, {1, 1}, {1, 2}, {1, 3}}};

enum class Altered { step, start, engine };

Altered change_of(const Variation& variation) {
  return variation.other_engine ? Altered::engine
         : variation.nudge != 0 ? Altered::start
                                : Altered::step;
}

struct Outcome {
  std::vector<double> values;  ///< Of the claims.
  std::string divergence;
  std::string how;
};

/// What the plain run says of a claim.
struct Standard {
  std::string name;
  Range expected;
  Range seen{unlimited, -unlimited};
  double negligible = 0;
  double drift = 0;  ///< A nudge alone makes a free body drift, which is no sensitivity.
};

void widen(Range& range, double value) {
  range = range.min > range.max ? Range{value, value}
                                : Range{std::min(range.min, value), std::max(range.max, value)};
}

Vec3 sideways(Random& random) {
  const double angle = random.uniform(0, 2 * pi);
  return {std::cos(angle), std::sin(angle), 0};
}

Outcome rerun(const Simulation& plain, const Variation& variation) {
  const Scene& scene = plain.scene();
  Random random = scene.random("audit").split(variation.nudge);
  Value document = patched(scene.document.without("draw").with("seed", scene.seed), "world.refine",
                           scene.world.refine * variation.refine);
  if (variation.other_engine)
    document = patched(document, "world.engine", name_of(other_than(plain.world().kind())));
  for (const ModelEntry& model : scene.models) {
    Totals own;
    model.plugin->account(own);
    if (variation.nudge == 0 || own.mass == 0) continue;
    const Vec3 place = model.position + nudge_distance * sideways(random);
    document =
        patched(document, model.path() + ".position", std::vector{place.x, place.y, place.z});
  }
  Simulation simulation(document, *scene.catalogue);
  for (Link* link : simulation.observe(nullptr).links()) {
    if (variation.nudge == 0) break;
    link->apply_force(link->info().mass * nudge_speed / scene.world.dt() * sideways(random),
                      link->centre_of_mass());
  }
  simulation.run_to_end();
  Outcome outcome;
  for (const Claim& claim : claims_of(simulation)) outcome.values.push_back(claim.read());
  return outcome;
}

Value verdict(const char* name, const Excess& excess, const std::string& finding,
              const char* advice) {
  const bool passed = excess.share() <= 1;
  Value test = Value::Map{{"name", name},
                          {"passed", passed},
                          {"value", std::isfinite(excess.size) ? Value(excess.size) : Value()},
                          {"limit", excess.limit},
                          {"finding", finding}};
  return passed ? test : test.with("advice", advice);
}

/// The claim that changes most over some of the reruns. One that stays within what the scene
/// expects has not changed.
Value steadiness(const char* name, const std::vector<Standard>& standards,
                 std::span<const Outcome> outcomes, Altered change_made, const char* advice) {
  const double limit =
      change_made == Altered::engine ? tolerated_between_engines : tolerated_change;
  Excess worst{0, limit, "nothing that the scene claims changes", ""};
  for (std::size_t run = 1; run < outcomes.size(); ++run) {
    if (change_of(variations[run]) != change_made) continue;
    const std::string& how = outcomes[run].how;
    if (!outcomes[run].divergence.empty()) {
      return verdict(name, {unlimited, limit},
                     (change_made == Altered::engine ? "it cannot be run " : "it diverges ") + how,
                     advice);
    }
    for (std::size_t i = 0; i < standards.size(); ++i) {
      const auto& [claim, expected, seen, negligible, drift] = standards[i];
      const double plain = outcomes[0].values[i];
      const double other = outcomes[run].values[i];
      const double scale =
          std::max({seen.max - seen.min, std::abs(plain) / 10,
                    change_made == Altered::start ? negligible + drift : negligible, 1e-300});
      const double change = std::abs(other - plain) / scale;
      const bool excused = change > limit && std::min(plain, other) >= expected.min &&
                           std::max(plain, other) <= expected.max;
      if (excused || change <= worst.size) continue;
      worst.size = change;
      worst.where = fmt::format("{} is {:.4g}, and {:.4g} {}", claim, plain, other, how);
    }
  }
  return verdict(name, worst, worst.where, advice);
}

Value second_opinion(const Simulation& plain, const std::vector<Standard>& standards,
                     std::span<const Outcome> outcomes) {
  if (plain.world().needs_bullet()) {
    return verdict("engine", {0, tolerated_between_engines},
                   "there is no second opinion, since only Bullet can step its objects", "");
  }
  Value test =
      steadiness("engine", standards, outcomes, Altered::engine,
                 "The result depends on how contacts and joints are solved. Raise world.rate "
                 "and world.iterations until the engines agree, or search with several trials.");
  std::vector<std::string> soft;
  for (const ModelEntry& model : plain.scene().models) {
    Totals own;
    model.plugin->account(own);
    if (own.mass > 0) soft.push_back(model.name);
  }
  if (soft.empty()) return test;
  return test.with("finding", fmt::format("{}; both engines move {} by the same kernel",
                                          test["finding"].text(), listing(soft)));
}

Value::List bookkeeping(const Accounts& a) {
  const auto amount = [](const Excess& excess, const std::string& what, const char* otherwise) {
    if (excess.share() < 1e-3) return std::string(otherwise);
    return fmt::format("{:.3g} {} {} {}; {:.3g} is tolerated", excess.size, excess.unit, what,
                       excess.where, excess.limit);
  };
  Excess percent = a.volume;
  percent = {100 * percent.size, 100 * percent.limit, percent.where, "%"};
  return {
      verdict("energy", a.energy,
              amount(a.energy, "came from nowhere", "no energy came from nowhere"),
              "Something gives more energy than its actuators spend. Raise world.rate, soften what "
              "is stiffest, and see that no two bodies start inside each other."),
      verdict("momentum", a.momentum,
              amount(a.momentum, "that no force explains went to", "forces explain all momentum"),
              "A ghost force pushes against nothing. A finer step will not cure it: use a model "
              "whose inner forces cancel."),
      verdict("penetration", a.overlap, amount(a.overlap, "of overlap between", "nothing overlaps"),
              "Bodies are forced into each other. Raise world.rate or world.iterations, limit the "
              "actuators' force, or start them apart."),
      verdict("joints", a.gap, amount(a.gap, "of give at", "every joint holds"),
              "A joint gives way. Raise world.rate or world.iterations, or limit the actuators' "
              "force."),
      verdict("volume", a.volume,
              amount(percent, "of a cell's volume is off in", "no volume is lost"),
              "A soft body is squashed. Raise its incompressibility, or lighten its load.")};
}

}  // namespace

Value audit(const Value& document, const Host& host) {
  Simulation plain(document, host.catalogue);
  const Simulation untouched(document, host.catalogue);
  if (plain.scene().plan.planner) {
    host.progress.note(
        "This audits the scene as written, not its plan. For that, audit the folder that `wriggle "
        "plan` writes.");
  }
  const std::vector<Claim> claims = claims_of(plain);
  std::vector<Standard> standards;
  standards.reserve(claims.size());
  for (const Claim& claim : claims) standards.push_back({claim.name, claim.expected});
  const auto sample = [&] {
    for (std::size_t i = 0; i < claims.size(); ++i) {
      const double value = claims[i].read();
      if (!std::isfinite(value)) continue;
      widen(standards[i].seen, value);
      if (claims[i].swings && plain.time() >= 0.9 * plain.scene().duration)
        widen(standards[i].expected, value);
    }
  };

  Accounts accounts;
  std::vector<Outcome> outcomes(variations.size());
  std::atomic<int> done = 0;
  parallel_for(variations.size(), [&](std::size_t run) {
    try {
      if (variations[run].other_engine && untouched.world().needs_bullet()) {
        // It has no second opinion.
      } else if (run > 0) {
        outcomes[run] = rerun(untouched, variations[run]);
      } else {
        accounts = keep_accounts(plain, sample);
        for (const Claim& claim : claims) outcomes[0].values.push_back(claim.read());
      }
    } catch (const Error& error) {
      if (error.status() != Status::diverged && !variations[run].other_engine) throw;
      outcomes[run].divergence = error.what();
    }
    outcomes[run].how = variations[run].other_engine
                            ? std::string("in ") + in_words(other_than(untouched.world().kind()))
                        : variations[run].nudge != 0
                            ? "from a nudged start"
                            : fmt::format("at refine {}", variations[run].refine);
    host.progress.update(++done / static_cast<double>(variations.size()), "auditing");
  });

  Value::List tests;
  if (!outcomes[0].divergence.empty()) {
    tests = {verdict("stability", {unlimited}, outcomes[0].divergence,
                     "Nothing else can be judged until the scene runs to its end.")};
  } else {
    const std::vector<double> unscaled(accounts.length_scales.size(), 1);
    for (std::size_t i = 0; i < claims.size(); ++i) {
      standards[i].negligible = claims[i].negligible(accounts.length_scales, 0.01);
      standards[i].drift = claims[i].negligible(unscaled, 10 * nudge_speed * plain.time());
    }
    tests = {steadiness("refinement", standards, outcomes, Altered::step,
                        "The result depends on the step. Raise world.rate until refining no longer "
                        "changes it, and search again there."),
             steadiness("sensitivity", standards, outcomes, Altered::start,
                        "This run was luck. Report the spread over several starts, or search with "
                        "several trials and noise.")};
    for (const Value& test : bookkeeping(accounts)) tests.push_back(test);
    tests.push_back(second_opinion(untouched, standards, outcomes));
  }
  const bool trusted =
      std::ranges::all_of(tests, [](const Value& test) { return test["passed"].number() != 0; });
  return Value::Map{
      {"trusted", trusted},
      {"engine", name_of(plain.world().kind())},
      {"tests", tests},
      {"without_ledger", accounts.unbooked},
      {"scope", "This judges the numerics, and not how like any hardware the scene is."}};
}

std::string objections_of(const Value& result) {
  std::string text;
  for (const Value& test : result["tests"].items()) {
    if (test["passed"].number() == 0) text += (text.empty() ? "" : "; ") + test["finding"].text();
  }
  return text;
}

}  // namespace wriggle
