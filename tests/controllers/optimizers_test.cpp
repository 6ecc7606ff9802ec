#include "runner/output/statistics.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using Problem = std::function<void(Candidate&)>;

/// An optimizer at work on genes from -5 to 5, which all start at `from`.
struct Search {
  Search(const std::string& settings, std::size_t genes, int population, double from,
         std::uint64_t seed = 3)
      : scene(read_scene(
            yaml("{models: {a: {type: plane}}, evolve: {optimizer: {" + settings + "}}}"),
            builtins())),
        random{seed},
        batch(population, {std::vector<double>(genes)}) {
    optimizer().start(
        {std::vector<Range>(genes, {-5, 5}), std::vector(genes, from), population, 150, 2});
  }

  [[nodiscard]] Optimizer& optimizer() const { return *scene->evolve.optimizer; }

  Search& run(const Problem& problem, int generations, double enough = unlimited) {
    for (int i = 0; i < generations && best < enough; ++i) {
      optimizer().ask(batch, random);
      for (Candidate& candidate : batch) {
        EXPECT_LE(std::ranges::max(candidate.genes), 5);
        EXPECT_GE(std::ranges::min(candidate.genes), -5);
        problem(candidate);
        best = std::max(best, candidate.fitness);
        ++evaluations;
      }
      optimizer().tell(batch, random);
    }
    return *this;
  }

  std::unique_ptr<Scene> scene;
  Random random;
  std::vector<Candidate> batch;
  double best = -unlimited;
  double evaluations = 0;
};

Problem bowl(double top, double failing_above = unlimited) {
  return [=](Candidate& c) {
    c.fitness = c.genes[0] > failing_above ? -unlimited : 0;
    for (const double gene : c.genes) c.fitness -= (gene - top) * (gene - top);
    c.features = {c.genes[0], c.genes[1]};
    c.objectives = {c.fitness, c.genes[0]};
  };
}

/// The best on a bowl in six dimensions, whose top is 0.
double climb(const std::string& settings, double top = 1, double failing_above = unlimited) {
  return Search(settings, 6, 60, -5).run(bowl(top, failing_above), 150).best;
}

// The best of as many random tries would be about -2.
TEST(Ga, FindsTheTopOfABowlWithEverySetting) {
  for (const std::string encoding :
       {"encoding: real", "encoding: binary, mutations: 1", "encoding: binary, mutation_by: bit"}) {
    for (const std::string more :
         {"selection: tournament", "selection: roulette", "selection: sigma",
          "crossover: 1, crossover_by: bit", "mixing: false, elite: 2"}) {
      // Single bits cannot cross from 0111 to 1000, so they get a top with no such cliff before it.
      const double top = encoding.ends_with("bit") ? 5 : 1;
      EXPECT_GT(climb(encoding + ", " + more, top), -0.1) << encoding << ", " << more;
    }
  }
}

TEST(Ga, IsNotUpsetByCandidatesThatFail) {
  for (const std::string selection : {"tournament", "roulette", "sigma"}) {
    EXPECT_GT(climb("parents: 1, selection: " + selection, 1, 1), -0.2) << selection;
  }
}

TEST(Ga, KeepsBinaryGenesOnTheirGrid) {
  // With two bits the genes are -5, -5/3, 5/3 or 5.
  EXPECT_NEAR(climb("encoding: binary, bits: 2, crossover_by: bit"), -6 * (2 / 3.0) * (2 / 3.0),
              1e-12);
}

TEST(CmaEs, SolvesRosenbrockInTenDimensions) {
  const Problem rosenbrock = [](Candidate& c) {
    c.fitness = 0;
    for (std::size_t i = 1; i < c.genes.size(); ++i) {
      const double x = c.genes[i - 1];
      c.fitness -= 100 * std::pow(c.genes[i] - x * x, 2) + std::pow(1 - x, 2);
    }
  };
  std::vector<double> spent;
  for (int seed = 1; seed <= 15; ++seed) {
    Search search("type: cma_es", 10, 10, 0, seed);
    // Some runs meet the local minimum first, and have to begin again.
    EXPECT_GT(search.run(rosenbrock, 5000, -1e-10).best, -1e-10) << seed;
    spent.push_back(search.evaluations);
  }
  RecordProperty("median_evaluations", static_cast<int>(median(spent)));
  EXPECT_LT(median(spent), 10'000);
}

TEST(CmaEs, LearnsEachGenesScaleInItsDiagonalForm) {
  const Problem ellipsoid = [](Candidate& c) {
    c.fitness = 0;
    for (int i = 0; i < 40; ++i) c.fitness -= std::pow(1e6, i / 39.0) * std::pow(c.genes[i] - 1, 2);
  };
  EXPECT_GT(Search("type: cma_es, form: diagonal", 40, 16, 0).run(ellipsoid, 1200, -1e-8).best,
            -1e-8);
}

TEST(CmaEs, CopesWithBoundsFailuresAndAnyPopulation) {
  EXPECT_GT(climb("type: cma_es", 5), -1e-8);
  EXPECT_GT(climb("type: cma_es", 1, 1), -1e-3);
  for (const std::string form : {"full", "diagonal"}) {
    for (const int population : {2, 3, 200}) {
      Search search("type: cma_es, form: " + form, 2, population, 0);
      EXPECT_GT(search.run(bowl(1), 400, -1e-6).best, -1e-6) << form << population;
    }
  }
}

const std::string map =
    "type: map_elites, features: {a: {range: [-4, 4], cells: 4}, b: {range: [0, 3], cells: 3}}";

TEST(MapElites, FindsTheBestOfEachCell) {
  Search search(map, 3, 60, -5);
  const std::vector<Elite> elites = search.run(bowl(1), 200).optimizer().elites();
  ASSERT_EQ(elites.size(), 12);
  for (const auto& [cell, candidate] : elites) {
    const double a = std::clamp(1.0, -4.0 + 2 * cell[0], -2.0 + 2 * cell[0]);
    const double b = std::clamp(1.0, 0.0 + cell[1], 1.0 + cell[1]);
    const double top = -std::pow(a - 1, 2) - std::pow(b - 1, 2);
    EXPECT_LE(candidate.fitness, top);
    EXPECT_GT(candidate.fitness, 1.05 * top - 0.1);
  }
}

/// The centre's distance from the top of a bowl.
double missed_by(const Search& search, double top) {
  Candidate centre{search.optimizer().centre()};
  bowl(top)(centre);
  return std::sqrt(-centre.fitness);
}

TEST(MirroredSampling, BringsItsCentreToTheTopOfABowl) {
  for (const std::string type : {"type: ars, step: 0.01", "type: openai_es, step: 0.01"}) {
    // They start 10 away.
    Search many(type + ", decay: 0.05", 100, 101, 0);
    EXPECT_LT(missed_by(many.run(bowl(1), 150), 1), 0.2) << type;
    Search at_the_bounds(type, 4, 16, 0);
    EXPECT_LT(missed_by(at_the_bounds.run(bowl(5), 150), 5), 0.2) << type;
    Search with_failures(type + ", decay: 0.05", 4, 16, 0);
    EXPECT_LT(missed_by(with_failures.run(bowl(1, 1.1), 150), 1), 0.2) << type;
  }
}

TEST(Ars, TakesThePapersStep) {
  // With one pair, r₊ − r₋ is twice their deviation: the step is 2 α along the better direction.
  Search search("type: ars, spread: 0.01, step: 0.03", 3, 2, 0);
  const std::vector<double> centre = search.run(bowl(1), 1).optimizer().centre();
  const Candidate& better =
      std::ranges::max(search.batch[0], search.batch[1], {}, &Candidate::fitness);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(centre[i], 6 * better.genes[i], 1e-9);
}

TEST(OpenAiEs, GoesByRanksAloneAndBeginsWithAFullStep) {
  const Problem steeper = [](Candidate& c) {
    bowl(1)(c);
    c.fitness = std::exp(c.fitness);
  };
  const auto centre = [](const Problem& problem, int generations) {
    return Search("type: openai_es, step: 0.01", 5, 10, 0)
        .run(problem, generations)
        .optimizer()
        .centre();
  };
  EXPECT_EQ(centre(steeper, 20), centre(bowl(1), 20));
  for (const double gene : centre(bowl(1), 1)) EXPECT_NEAR(std::abs(gene), 0.1, 1e-5);
}

/// The first problem of Zitzler, Deb and Thiele (2000), negated. Its front is b = √−a − 1.
void zdt1(Candidate& c) {
  const double first = (c.genes[0] + 5) / 10;
  double rest = 1;
  for (const double gene : std::span(c.genes).subspan(1))
    rest += 0.9 * (gene + 5) / static_cast<double>(c.genes.size() - 1);
  c.objectives = {-first, std::sqrt(first * rest) - rest};
  c.fitness = c.objectives[0];
}

TEST(Nsga2, SpreadsAlongTheKnownFront) {
  Search search("type: nsga2", 10, 60, 0);
  const std::vector<Candidate> front = search.run(zdt1, 120).optimizer().front();
  ASSERT_EQ(front.size(), 60);
  double before = 0;
  for (const Candidate& point : front) {
    const double a = point.objectives[0];
    EXPECT_NEAR(point.objectives[1], std::sqrt(-a) - 1, 0.03);
    EXPECT_LT(std::exchange(before, a) - a, 0.08);
  }
  EXPECT_LT(before, -0.98);
}

TEST(Optimizers, GoOnExactlyFromTheirState) {
  for (const std::string& settings :
       Settings{"type: ga", "type: cma_es", "type: cma_es, form: diagonal", map,
                "type: ars, decay: 0.1", "type: openai_es", "type: nsga2"}) {
    Search whole(settings, 30, 8, 0);
    Search resumed(settings, 30, 8, 0);
    Snapshot saved;
    Archive out = Archive::saving_to(saved);
    whole.run(bowl(1), 21).optimizer().state(out);
    Archive in = Archive::loading_from(saved);
    resumed.optimizer().state(in);
    resumed.random = whole.random;
    EXPECT_EQ(resumed.run(bowl(1), 20).batch[3].genes, whole.run(bowl(1), 20).batch[3].genes)
        << settings;
  }
}

}  // namespace
}  // namespace wriggle
