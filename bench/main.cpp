#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "bench/harness.h"

/// Runs the benchmarks named on the command line, or all that need no GPU.
int main(int count, char** words) {
  namespace bench = wriggle::bench;
  struct Benchmark {
    std::string_view name;
    void (*run)();
    const char* head = "| what | measured |\n|---|---|\n";
  };
  const std::array all{
      Benchmark{"snake", bench::snake},
      Benchmark{"contact_snake", bench::contact_snake},
      Benchmark{"cluster", bench::cluster},
      Benchmark{"assembly", bench::assembly},
      Benchmark{"gpu", bench::gpu},
      Benchmark{"picking", bench::picking},
      Benchmark{"rover", bench::rover},
      Benchmark{"traverses", bench::traverses},
      Benchmark{"hydrostat", bench::hydrostats},
      Benchmark{"muscle", bench::muscles},
      Benchmark{"soft", bench::soft_bodies},
      Benchmark{"mpc", bench::mpc},
      Benchmark{"lanes", bench::lanes},
      Benchmark{"mjcf", bench::mjcf},
      Benchmark{"ars", bench::ars},
      Benchmark{"harder_tasks", bench::harder_tasks},
      Benchmark{"mlp", bench::mlp},
      Benchmark{"rocks", bench::rocks},
      Benchmark{"engines", bench::engines,
                "| scene | result | native | Bullet | kept | native, s/s | Bullet, s/s "
                "|\n|---|---|---|---|---|---|---|\n"},
  };
  const std::vector<std::string_view> wanted(words + 1, words + count);
  for (const std::string_view name : wanted) {
    if (std::ranges::count(all, name, &Benchmark::name) > 0) continue;
    fmt::print(stderr, "There is no benchmark '{}'. There are:", name);
    for (const Benchmark& benchmark : all) fmt::print(stderr, " {}", benchmark.name);
    fmt::print(stderr, "\n");
    return 2;
  }
  try {
    for (const Benchmark& benchmark : all) {
      if (wanted.empty() ? benchmark.name == "gpu"
                         : std::ranges::count(wanted, benchmark.name) == 0)
        continue;
      fmt::print("{}", benchmark.head);
      benchmark.run();
      fmt::print("\n");
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
