// Model predictive control by sampling: predictive sampling (Howell and others, 2022) and MPPI
// (Williams and others, 2017).
#include <wriggle/predictor.h>

#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"

namespace wriggle {
namespace {

constexpr Colour tried_colour{0.45F, 0.6F, 0.8F, 0.5F};
constexpr Colour chosen_colour{0.95F, 0.45F, 0.1F};
constexpr std::size_t most_drawn = 32;

struct CostTerm {
  std::string name;
  std::string formula;
  double weight = 1;
  double final_weight = 0;

  std::size_t place = 0;  ///< Among what is watched.
  double now = 0;

  void declare(Parameters& p) {
    p.add("formula", formula, "Over any channels.");
    p.add("weight", weight, "On its mean over the horizon.",
          {.limits = {0, 1e12}, .usual = {0, 100}});
    p.add("final", final_weight, "On its value at the horizon's end.",
          {.limits = {0, 1e12}, .usual = {0, 100}});
  }
};

/// A plan is a spline of each mode's amount, straight between knots that stand at fixed times. So a
/// plan that is kept stays the same as the horizon moves on.
class Mpc final : public Controller, public Predictive {
 public:
  [[nodiscard]] double default_rate() const override { return 24; }

  void declare(Parameters& p) override {
    p.add("cost", cost_, "A formula over any channels. Its mean over the horizon is to be least.");
    p.named("terms", terms_,
            "Named parts of the cost, each with a weight, and a channel `cost.NAME`.");
    p.add("effort", effort_, "The cost of using every spline in full. It grows with their squares.",
          {.limits = {0, 1e12}, .usual = {0, 10}});
    p.add("horizon", horizon_, "How far it looks ahead.",
          {.unit = "s", .limits = {1e-3, 100}, .usual = {0.1, 2}});
    p.add("rollouts", rollouts_, "The futures that it tries in each tick, in blocks of 16.",
          {.limits = {2, 65536}, .usual = {16, 256}});
    p.add("knots", knots_, "The pieces of each spline within the horizon.",
          {.limits = {1, 64}, .usual = {1, 8}});
    p.add("spread", spread_, "The largest deviation of its tries, as a part of `scale`.",
          {.limits = {1e-6, 10}, .usual = {0.02, 1}});
    p.add("scale", scale_,
          "How far each actuator may go either way. By default it is all of its range, or else 1.",
          {.limits = {0, unlimited}});
    p.add("synergies", synergies_,
          "Rows with an amount for each actuator, which it moves together. By default it "
          "takes the body's own, or else each actuator alone.");
    p.choice("method", method_, {"best", "mppi"},
             "Whether it keeps the best try, or a mean that favours the cheap ones.");
    p.add("temperature", temperature_,
          "For `mppi`: as a part of how much more the median try costs than the best.",
          {.limits = {1e-6, 100}, .usual = {0.01, 0.3}});
    p.add("trace", trace_,
          "Three formulas for the point whose futures are drawn. By default it is the tip, or "
          "else the centre of mass.");
  }

  void start(Wiring& wiring) override {
    if (!cost_.empty()) terms_.push_back({"", cost_});
    if (terms_.empty()) throw InvalidParameter("cost", "expected a formula, or else 'terms'");
    if (!trace_.empty() && trace_.size() != 3)
      throw InvalidParameter("trace", "expected x, y and z");
    actuators_.assign(wiring.actuators().begin(), wiring.actuators().end());
    for (CostTerm& term : terms_) {
      if (!term.name.empty())
        wiring.signal({"cost." + term.name, "", "That term now, with its weight."}, term.now);
    }
    changed();
  }

  void connect(Predictor& predictor) override {
    predictor_ = &predictor;
    for (CostTerm& term : terms_)
      term.place = predictor.watch(term.formula,
                                   term.name.empty() ? "cost" : "terms." + term.name + ".formula");
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      try {
        traced_[axis] = predictor.watch(trace_.empty() ? "tip_" + letter : trace_[axis], "trace");
      } catch (const InvalidParameter&) {
        if (!trace_.empty()) throw;
        traced_[axis] = predictor.watch(letter, "trace");
      }
    }
    const Parameters::Rows patterns = synergies_.empty() ? predictor.synergies() : synergies_;
    modes_.resize(patterns.empty() ? actuators_.size() : patterns.size());
    for (std::size_t m = 0; m < modes_.size(); ++m) {
      const std::vector<double> pattern =
          patterns.empty() ? std::vector<double>{}
                           : for_each_actuator(patterns[m], actuators_.size(), "synergies");
      if (patterns.empty()) modes_[m].emplace_back(m, 1);
      for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != 0) modes_[m].emplace_back(i, pattern[i]);
      }
    }
    plan_.resize((knots_ + 2) * modes_.size());
  }

  void changed() override {
    scales_ = scale_.empty() ? scale_ : for_each_actuator(scale_, actuators_.size(), "scale");
  }

  void control(const Tick& tick) override {
    if (centres_.empty()) centres_.assign(tick.actuators.begin(), tick.actuators.end());
    const double spacing = horizon_ / knots_;
    for (; phase_ >= 1 - 1e-9; phase_ = std::max(0.0, phase_ - 1))
      std::shift_left(plan_.begin(), plan_.end(), std::ssize(modes_));

    const std::size_t blocks = (rollouts_ + lane_count - 1) / lane_count;
    const int ticks = std::max(1, static_cast<int>(std::lround(horizon_ / tick.dt)));
    sample(blocks, tick.random);
    paths_.resize(3 * blocks * (ticks + 1));
    predictor_->predict(blocks, ticks, [&](std::size_t block, int k, auto watched, auto actuators) {
      score(block, k, ticks, watched);
      command(tries_[block], phase_ + k * tick.dt / spacing, actuators);
    });

    choose();
    std::vector<Lanes> own(plan_.size());
    for (std::size_t i = 0; i < plan_.size(); ++i) own[i].fill(static_cast<float>(plan_[i]));
    std::vector<Lanes> sent(actuators_.size());
    command(own, phase_, sent);
    for (std::size_t i = 0; i < sent.size(); ++i) tick.actuators[i] = sent[i][0];
    phase_ += tick.dt / spacing;
  }

  void state(State& state) override {
    state.add("plan", plan_);
    state.add("phase", phase_);
    state.add_list("centres", centres_);
    if (!centres_.empty() && centres_.size() != actuators_.size())
      throw std::invalid_argument("it has another number of actuators");
    for (CostTerm& term : terms_) state.add("cost." + term.name, term.now);
    if (state.loading()) paths_.clear();
  }

  void draw(Drawing& drawing, const Vec3& /*body*/) const override {
    if (paths_.empty()) return;
    const std::size_t points = paths_.size() / (3 * tries_.size());
    const auto show = [&](std::size_t rollout, const Colour& colour) {
      const auto at = [&](std::size_t k) {
        const Lanes* point = &paths_[3 * (rollout / lane_count * points + k)];
        return Vec3{point[0][rollout % lane_count], point[1][rollout % lane_count],
                    point[2][rollout % lane_count]};
      };
      for (std::size_t k = 1; k < points && std::isfinite(norm(at(k))); ++k)
        drawing.lines.push_back({at(k - 1), at(k), colour});
    };
    for (std::size_t i = 0; i < std::min(most_drawn, tries_.size() * lane_count); ++i) {
      if (i != best_) show(i, tried_colour);
    }
    show(best_, chosen_colour);
  }

 private:
  enum class Method { best, mppi };

  // The first try is the plan itself, and the others come in mirrored pairs. Where effort is free,
  // the lucky leaps that it keeps would add up to thrashing, so the last eighth calm the plan.
  void sample(std::size_t blocks, Random& random) {
    tries_.resize(blocks);
    costs_.assign(blocks, {});
    for (std::vector<Lanes>& block : tries_) block.resize(plan_.size());
    std::vector<double> change(plan_.size());
    for (std::size_t rollout = 0; rollout < blocks * lane_count; ++rollout) {
      if (effort_ == 0 && rollout >= blocks * (lane_count - 2)) {
        calm(change, rollout % 2 == 0, random);
      } else if (rollout % 2 == 1) {
        leap(change, random);
      } else {
        std::ranges::transform(change, change.begin(), std::negate());
      }
      for (std::size_t i = 0; i < plan_.size(); ++i) {
        const double amount = std::clamp(plan_[i] + change[i], -1.0, 1.0);
        tries_[rollout / lane_count][i][rollout % lane_count] = static_cast<float>(amount);
        costs_[rollout / lane_count][rollout % lane_count] +=
            effort_ * amount * amount / static_cast<double>(plan_.size());
      }
    }
  }

  /// In all sizes down to a twentieth, so that it can also refine. Some shift a whole spline, and
  /// some each knot.
  void leap(std::span<double> change, Random& random) const {
    const double size = spread_ * std::pow(0.05, random.uniform());
    const double shared = random.uniform();
    for (std::size_t m = 0; m < modes_.size(); ++m) {
      const double whole = shared * random.normal();
      for (std::size_t i = m; i < change.size(); i += modes_.size())
        change[i] = size * (whole + (1 - shared) * random.normal());
    }
  }

  /// Takes each knot a part of the way to the one before it, or else to rest.
  void calm(std::span<double> change, bool smooths, Random& random) const {
    const double share = std::pow(0.03, random.uniform());
    for (std::size_t i = 0; i < change.size(); ++i) {
      const double goal = smooths ? plan_[i < modes_.size() ? i : i - modes_.size()] : 0;
      change[i] = share * (goal - plan_[i]);
    }
  }

  /// `place` counts knots.
  void command(std::span<const Lanes> plans, double place, std::span<Lanes> actuators) const {
    const auto knot = std::min(static_cast<std::size_t>(place), static_cast<std::size_t>(knots_));
    const auto share = static_cast<float>(std::min(place - static_cast<double>(knot), 1.0));
    std::ranges::fill(actuators, Lanes{});
    for (std::size_t m = 0; m < modes_.size(); ++m) {
      const Lanes& before = plans[knot * modes_.size() + m];
      const Lanes& after = plans[(knot + 1) * modes_.size() + m];
      for (const auto& [i, amount] : modes_[m]) {
        for (std::size_t k = 0; k < lane_count; ++k)
          actuators[i][k] += amount * (before[k] + share * (after[k] - before[k]));
      }
    }
    for (std::size_t i = 0; i < actuators.size(); ++i) {
      const Range& range = actuators_[i].range;
      const double all =
          range.bounded() ? std::max(range.max - centres_[i], centres_[i] - range.min) : 1;
      const auto scale = static_cast<float>(scales_.empty() ? all : scales_[i]);
      for (float& value : actuators[i]) value = static_cast<float>(centres_[i]) + scale * value;
    }
  }

  void score(std::size_t block, int tick, int ticks, std::span<const Lanes> watched) {
    for (int axis = 0; axis < 3; ++axis)
      paths_[3 * (block * (ticks + 1) + tick) + axis] = watched[traced_[axis]];
    for (CostTerm& term : terms_) {
      const Lanes& values = watched[term.place];
      if (tick == 0 && block == 0) term.now = term.weight * values[0];
      const double weight = term.weight / ticks + (tick == ticks ? term.final_weight : 0);
      for (std::size_t k = 0; k < lane_count && tick > 0; ++k)
        costs_[block][k] += weight * values[k];
    }
  }

  void choose() {
    std::vector<double> costs;
    for (const auto& block : costs_) costs.insert(costs.end(), block.begin(), block.end());
    std::ranges::replace_if(costs, [](double cost) { return !std::isfinite(cost); }, unlimited);
    best_ = std::ranges::min_element(costs) - costs.begin();
    if (costs[best_] == unlimited) throw std::runtime_error("its cost is not finite in any future");

    std::vector<double> weights(costs.size());
    weights[best_] = 1;
    if (method_ == Method::mppi) {
      std::vector<double> sorted = costs;
      std::erase(sorted, unlimited);
      std::ranges::sort(sorted);
      const double heat = temperature_ * (sorted[sorted.size() / 2] - sorted[0]);
      for (std::size_t i = 0; i < costs.size() && heat > 0; ++i)
        weights[i] = std::exp((sorted[0] - costs[i]) / heat);
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::ranges::fill(plan_, 0);
    for (std::size_t r = 0; r < weights.size(); ++r) {
      for (std::size_t i = 0; i < plan_.size() && weights[r] > 0; ++i)
        plan_[i] += weights[r] / sum * tries_[r / lane_count][i][r % lane_count];
    }
  }

  std::string cost_;
  std::vector<CostTerm> terms_;
  double effort_ = 0;
  double horizon_ = 0.5;
  int rollouts_ = 128;
  int knots_ = 4;
  double spread_ = 0.6;
  std::vector<double> scale_;
  Parameters::Rows synergies_;
  Method method_ = Method::best;
  double temperature_ = 0.02;
  std::vector<std::string> trace_;

  Predictor* predictor_ = nullptr;
  std::vector<Channel> actuators_;
  std::vector<double> scales_;
  std::vector<std::vector<std::pair<std::size_t, float>>>
      modes_;  ///< Actuators, with their amounts.
  std::array<std::size_t, 3> traced_{};

  // State.
  std::vector<double> plan_;     ///< Knot by knot.
  double phase_ = 0;             ///< Of the way from the first knot to the second.
  std::vector<double> centres_;  ///< What the actuators started at.

  // Of the last tick.
  std::vector<std::vector<Lanes>> tries_;
  std::vector<std::array<double, lane_count>> costs_;
  std::vector<Lanes> paths_;
  std::size_t best_ = 0;
};

}  // namespace

void add_mpc(Registry& registry) {
  registry.add<Mpc>(
      "mpc",
      "Model predictive control, for any body. In each tick it tries splines of commands on the "
      "scene's own physics, and begins the one that costs least.",
      "{cost: x^2}");
}

}  // namespace wriggle
