#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/parallel.h"

namespace wriggle::bench {

void gpu() {
  const Value trot = scene("robot/trot.yaml");
  Scorer scorer(trot, host().catalogue);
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
    report(fmt::format("{} quadrupeds, against lanes on {} cores", count, usable_cores()),
           fmt::format("**{:.3g}×** ({:.3g} against {:.3g} million steps/s)", there / here, there,
                       here));
  }
}

}  // namespace wriggle::bench
