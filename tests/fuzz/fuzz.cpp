// Hands libFuzzer's inputs to the reader named in WRIGGLE_FUZZ. scripts/fuzz runs this.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

namespace {

const wriggle::fuzz::Target* target = nullptr;
long accepted = 0;
long refused = 0;

}  // namespace

/// If the first argument is a folder, the reader's samples are put there. Reading one also loads
/// the plugins, whose branches libFuzzer has to know of before it starts.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const char* name = std::getenv("WRIGGLE_FUZZ");
  const auto found = wriggle::fuzz::targets().find(name == nullptr ? "" : name);
  if (found == wriggle::fuzz::targets().end()) {
    fmt::print(stderr, "WRIGGLE_FUZZ must name a reader in tests/fuzz/targets.cpp\n");
    std::exit(2);
  }
  target = &found->second;
  const std::vector<std::string> samples = target->samples();
  target->feed(samples[0]);
  const std::filesystem::path folder = *count > 1 ? (*words)[1] : "";
  for (std::size_t i = 0; i < samples.size() && std::filesystem::is_directory(folder); ++i)
    std::ofstream(folder / fmt::format("sample-{}", i), std::ios::binary) << samples[i];
  std::atexit([] { fmt::print(stderr, "Accepted {} and refused {}\n", accepted, refused); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  ++(target->feed({bytes, size}).empty() ? accepted : refused);
  return 0;
}
