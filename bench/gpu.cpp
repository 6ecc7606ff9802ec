#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/parallel.h"

namespace wriggle::bench {

namespace {

void over_populations(std::string_view bodies, const Value& document) {
  Scorer scorer(document, host().catalogue);
  scorer.use_gpu();
  if (scorer.fastest() != Scorer::In::gpu) throw Error("the GPU's scores are not the CPU's");
  for (std::size_t count = 256; count <= 65536; count *= 4) {
    const std::vector<Candidate> genomes = scorer.random_candidates(count, {});
    const auto speed = [&](Scorer::In where) {
      double seconds = 0;
      const Timing taken = timed(0, [&] {
        for (const Score& score : scorer.score(genomes, where)) seconds += score.seconds;
      });
      return 1e-6 * seconds * scorer.base().scene().world.rate / taken.wall;
    };
    const double there = speed(Scorer::In::gpu);
    const double here = speed(Scorer::In::lanes);
    report(fmt::format("{} {}, against lanes on {} cores", count, bodies, usable_cores()),
           fmt::format("**{:.3g}×** ({:.3g} against {:.3g} million steps/s)", there / here, there,
                       here));
  }
}

}  // namespace

void gpu() {
  over_populations("quadrupeds", scene("robot/trot.yaml"));
  const char* folder = std::getenv("WRIGGLE_GYMNASIUM_MODELS");
  if (folder == nullptr) return report("Gymnasium's Humanoid", "needs $WRIGGLE_GYMNASIUM_MODELS");
  over_populations("of Gymnasium's Humanoid",
                   shaken(std::filesystem::absolute(folder) / "humanoid.xml"));
  report("MuJoCo Warp's humanoid: published, for 8,192 worlds on an RTX 6000 Ada",
         "5.7 million steps/s");
}

}  // namespace wriggle::bench
