#include <wriggle/optimizer.h>

// Hill climbing: each batch is scattered round the best candidate so far, ever more closely.
class Climber : public wriggle::Optimizer {
 public:
  void declare(wriggle::Parameters& p) override {
    p.add("step", step_, "The first scatter, as a part of each gene's range.", {.limits = {0, 1}});
    p.add("cooling", cooling_, "What the scatter is multiplied by each time.", {.limits = {0, 1}});
  }

  void start(const wriggle::SearchSpace& space) override {
    bounds_ = space.bounds;
    best_.genes = space.start;
    best_.fitness = -wriggle::unlimited;
  }

  void ask(std::span<wriggle::Candidate> batch, wriggle::Random& random) override {
    for (wriggle::Candidate& candidate : batch) {
      for (std::size_t i = 0; i < bounds_.size(); ++i) {
        const double range = bounds_[i].max - bounds_[i].min;
        candidate.genes[i] = best_.genes[i] + step_ * range * random.normal();
      }
    }
  }

  void tell(std::span<const wriggle::Candidate> batch, wriggle::Random& /*random*/) override {
    for (const wriggle::Candidate& candidate : batch) {
      if (candidate.fitness > best_.fitness) best_ = candidate;
    }
    step_ *= cooling_;
  }

  // Whatever changes during the search is listed here, so that it can be resumed.
  void state(wriggle::State& state) override {
    state.add("genes", best_.genes);
    state.add("fitness", best_.fitness);
    state.add("step", step_);
  }

 private:
  double step_ = 0.3;
  double cooling_ = 0.9;
  std::vector<wriggle::Range> bounds_;
  wriggle::Candidate best_;
};

WRIGGLE_PLUGIN(registry) { registry.add<Climber>("@NAME@", "Hill climbing that cools."); }
