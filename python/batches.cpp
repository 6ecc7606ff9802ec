// Many rollouts in one call: genomes for an optimizer, and environments for a learner.
#include <algorithm>

#include "python/pictures.h"
#include "runner/environment/environments.h"
#include "runner/parallel.h"
#include "runner/search/scorer.h"

namespace wriggle::python {
namespace {

struct Batch {
  Batch(const py::object& scene, const py::dict& settings, bool gpu)
      : scorer(document_of(scene, settings), *plugins) {
    if (gpu) run_long([&] { scorer.use_gpu(); });
  }

  [[nodiscard]] std::vector<Candidate> candidates_of(const Array<double>& genomes) const {
    const std::vector<Range>& bounds = scorer.genes().bounds();
    if (genomes.ndim() != 2 || genomes.shape(1) != std::ssize(bounds))
      throw Error("expected a row of " + std::to_string(bounds.size()) + " genes for each genome");
    std::vector<Candidate> candidates(genomes.shape(0));
    const double* gene = genomes.data();
    for (Candidate& candidate : candidates) {
      candidate.genes.reserve(bounds.size());
      for (const Range& range : bounds) {
        if (std::isnan(*gene)) throw Error("a gene is NaN");
        candidate.genes.push_back(std::clamp(*gene++, range.min, range.max));
      }
    }
    return candidates;
  }

  Array<double> score(const Array<double>& genomes, bool lanes, int refine, int threads) {
    if (refine < 1 || refine > 1024 || threads < 0)
      throw Error("refine must be from 1 to 1024, and threads at least 1");
    const std::vector<Candidate> candidates = candidates_of(genomes);
    std::vector<double> fitness;
    run_long([&] {
      with_threads(threads, [&] {
        for (const Score& one :
             scorer.score(candidates, lanes ? scorer.fastest() : Scorer::In::single_runs, refine))
          fitness.push_back(one.fitness);
      });
    });
    return Array<double>(std::ssize(fitness), fitness.data());
  }

  [[nodiscard]] py::object scene(const Array<double>& genome) const {
    const Scene& base = scorer.base().scene();
    const Value document = scorer.genes().applied(base.written, candidates_of(genome).at(0).genes);
    return to_objects(base.relocated(document.without("expect"), std::filesystem::current_path()));
  }

  std::shared_ptr<const Catalogue> plugins = catalogue();
  Scorer scorer;
};

Environments environments_of(const Value& document, const Catalogue& plugins,
                             EnvironmentOptions options) {
  options.gpu = options.gpu && gpu_agrees(document, plugins, options);
  return {document, plugins, options};
}

struct Copies {
  Copies(const py::object& scene, const py::dict& settings, const EnvironmentOptions& options)
      : all(environments_of(document_of(scene, settings), *plugins, options)),
        observed(all.observed()),
        driven(all.driven()),
        measured(all.measured()) {}

  [[nodiscard]] py::ssize_t count() const { return static_cast<py::ssize_t>(all.count()); }

  Array<float> reset(std::uint64_t seed, const Array<bool>& mask) {
    const auto lock = claim(mutex);
    Array<float> observations({count(), std::ssize(observed)});
    const std::span<float> target = span_of(observations);
    const std::span<const bool> marked(mask.data(), mask.size());
    run_long([&] { all.reset(seed, target, marked); });
    return observations;
  }

  py::tuple step(const Array<float>& actions) {
    const auto lock = claim(mutex);
    if (actions.size() != count() * std::ssize(driven) || actions.ndim() == 0 ||
        actions.shape(actions.ndim() - 1) != std::ssize(driven))
      throw Error("expected " + std::to_string(driven.size()) + " actions for each environment");
    Array<float> observations({count(), std::ssize(observed)});
    Array<double> rewards(count());
    Array<bool> terminated(count());
    Array<bool> truncated(count());
    const Environments::Outcome outcome{span_of(observations), span_of(rewards),
                                        span_of(terminated), span_of(truncated)};
    {
      const std::span<const float> given(actions.data(), actions.size());
      const py::gil_scoped_release released;
      all.step(given, outcome);
    }
    return py::make_tuple(observations, rewards, terminated, truncated);
  }

  Array<double> measures() {
    const auto lock = claim(mutex);
    Array<double> values({count(), std::ssize(measured)});
    all.measure(span_of(values));
    return values;
  }

  py::array frame(const py::dict& camera, py::ssize_t copy) {
    const auto lock = claim(mutex);
    if (copy < 0 || copy >= count()) throw Error("there is no such copy");
    const Simulation* simulation = all.simulation(copy);
    if (simulation == nullptr) throw Error("this model's lanes cannot be drawn; ask for `drawn`");
    return pictures.take(*simulation, camera);
  }

  /// A snapshot's fields, as Python can pickle them.
  using Fields = std::vector<std::pair<std::string, std::vector<double>>>;

  std::vector<Fields> save() {
    const auto lock = claim(mutex);
    std::vector<Fields> saved;
    for (const Snapshot& snapshot : all.save()) {
      Fields& fields = saved.emplace_back();
      for (const auto& [name, values] : snapshot.fields) fields.emplace_back(name, values);
    }
    return saved;
  }

  void restore(const std::vector<Fields>& saved) {
    const auto lock = claim(mutex);
    std::vector<Snapshot> snapshots;
    for (const Fields& fields : saved) {
      Snapshot& snapshot = snapshots.emplace_back();
      for (const auto& [name, values] : fields) snapshot.fields.push_back({name, values});
    }
    run_long([&] { all.restore(snapshots); });
  }

  template <class T>
  static std::span<T> span_of(Array<T>& array) {
    return {array.mutable_data(), static_cast<std::size_t>(array.size())};
  }

  std::shared_ptr<const Catalogue> plugins = catalogue();
  Environments all;
  std::vector<std::string> observed;
  std::vector<std::string> driven;
  std::vector<std::string> measured;
  Pictures pictures;
  std::mutex mutex;
};

}  // namespace

void bind_batches(py::module_& module) {
  py::class_<Batch>(module, "Batch")
      .def(py::init<const py::object&, const py::dict&, bool>())
      .def("on_gpu", [](const Batch& b) { return b.scorer.fastest() == Scorer::In::gpu; })
      .def("score", &Batch::score)
      .def("scene", &Batch::scene)
      .def("start", [](const Batch& b) { return b.scorer.genes().start(); })
      .def("objection", [](const Batch& b) { return b.scorer.objection(); })
      .def("bounds", [](const Batch& b) {
        std::vector<std::pair<double, double>> bounds;
        for (const Range& range : b.scorer.genes().bounds())
          bounds.emplace_back(range.min, range.max);
        return bounds;
      });
  py::class_<Copies>(module, "Environments")
      .def(py::init([](const py::object& scene, const py::dict& settings, int count,
                       const std::string& model, const std::vector<std::string>& observe,
                       double rate, bool lanes, bool drawn, int threads, long most_actions,
                       double around, bool gpu) {
        return std::make_unique<Copies>(
            scene, settings,
            EnvironmentOptions{count, model, observe, rate, lanes, drawn, threads, most_actions,
                               around, gpu});
      }))
      .def("reset", &Copies::reset)
      .def("step", &Copies::step)
      .def("frame", &Copies::frame)
      .def("measures", &Copies::measures)
      .def("save", &Copies::save)
      .def("restore", &Copies::restore)
      .def_readonly("measured", &Copies::measured)
      .def_readonly("observed", &Copies::observed)
      .def_readonly("driven", &Copies::driven)
      .def("period", [](const Copies& c) { return c.all.period(); })
      .def("on_gpu", [](const Copies& c) { return c.all.on_gpu(); })
      .def("in_lanes", [](const Copies& c) { return c.all.in_lanes(); });
}

}  // namespace wriggle::python
