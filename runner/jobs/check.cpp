#include "runner/jobs/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "formats/plain_text.h"
#include "runner/checking/determinism.h"
#include "runner/checking/expectations.h"
#include "runner/checking/reference.h"
#include "runner/document/path.h"
#include "runner/output/stored.h"
#include "runner/parallel.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

struct Verdict {
  fs::path scene;
  std::vector<std::string> failures{};
  bool skipped = false;
  double seconds = 0;
};

/// Leaves out result folders, build folders, and names that begin with '.' or '_'.
void find_scenes(const fs::path& folder, std::vector<fs::path>& found) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    if (path.filename().string().find_first_of("._") == 0) continue;
    if (!entry.is_directory()) {
      if (path.extension() == ".yaml" || path.extension() == ".yml")
        found.push_back(path.lexically_normal());
    } else if (!entry.is_symlink() && !fs::exists(path / "job.json") &&
               !fs::exists(path / "CMakeCache.txt")) {
      find_scenes(path, found);
    }
  }
}

void judge(const Value& document, const CheckOptions& options, const Catalogue& catalogue,
           Verdict& verdict) {
  const auto fail = [&](const std::vector<std::string>& more) {
    verdict.failures.insert(verdict.failures.end(), more.begin(), more.end());
  };
  Simulation simulation(document, catalogue);
  const Scene& scene = simulation.scene();
  ExpectationWatch expectations(simulation);
  std::optional<ReferenceWatch> reference;
  if (document["reference"]) reference.emplace(simulation);
  if (scene.expect.empty() && !reference) {
    throw error_at(
        document, "",
        "this scene expects nothing, so it cannot pass; give it 'expect' or a 'reference'");
  }
  verdict.skipped = expectations.empty() && !reference && !options.search;

  for (;; simulation.step()) {
    expectations.sample();
    if (reference) reference->sample();
    if (simulation.finished()) break;
  }
  static_cast<void>(simulation.metrics());  // They must all be finite.
  fail(expectations.failures());
  if (reference && options.update) reference->store();
  if (reference) fail(reference->failures());
  if (const auto cause = options.determinism ? nondeterminism(document, catalogue) : std::nullopt) {
    fail({verdict.scene.string() + ": " + *cause});
  }

  for (const SearchJob& job : search_jobs()) {
    if (!options.search || !lookup(document, job.needs)) continue;
    const ScratchFolder folder;
    Progress silent;
    fail(failures_of(scene, job, job.run(document, {folder.path}, {catalogue, silent})));
  }
}

constexpr std::string_view junit_start =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"wriggle\"";

std::string junit(const std::vector<Verdict>& verdicts, std::size_t failed, std::size_t skipped) {
  std::string cases;
  double seconds = 0;
  for (const Verdict& verdict : verdicts) {
    seconds += verdict.seconds;
    cases += fmt::format(R"(    <testcase classname="wriggle" name="{}" time="{:.3f}">)",
                         xml_text(verdict.scene.string()), verdict.seconds);
    if (!verdict.failures.empty()) {
      cases += fmt::format(R"(<failure message="{}">)", xml_text(verdict.failures[0]));
      for (const std::string& failure : verdict.failures) cases += xml_text(failure) + "\n";
      cases += "</failure>";
    } else if (verdict.skipped) {
      cases += R"(<skipped message="it expects only the results of a search"/>)";
    }
    cases += "</testcase>\n";
  }
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")",
                  verdicts.size(), failed, skipped, seconds);
  return fmt::format("{} {}>\n  <testsuite name=\"scenes\" {}>\n{}  </testsuite>\n</testsuites>\n",
                     junit_start, counts, counts, cases);
}

}  // namespace

Value check(const std::vector<fs::path>& paths, const SceneLoader& load,
            const CheckOptions& options, const Host& host) {
  std::vector<fs::path> scenes;
  for (const fs::path& path : paths) {
    if (!fs::exists(path)) throw Error(path.string() + ": there is no such scene or folder");
    const std::size_t before = scenes.size();
    if (fs::is_directory(path) && !fs::exists(path / "job.json")) {
      find_scenes(path, scenes);
    } else {
      scenes.push_back(path);
    }
    if (scenes.size() == before)
      throw Error(path.string() + ": there are no scenes (.yaml or .yml) in this folder");
  }
  std::optional<AtomicFile> report;
  if (!options.junit.empty()) {
    check_replaceable(options.junit, junit_start);
    report.emplace(options.junit);
  }

  std::vector<Verdict> verdicts(scenes.size());
  std::atomic<int> done = 0;
  parallel_for(scenes.size(), [&](std::size_t i) {
    const auto began = std::chrono::steady_clock::now();
    Verdict& verdict = verdicts[i] = {scenes[i]};
    try {
      judge(load(scenes[i]), options, host.catalogue, verdict);
    } catch (const std::exception& error) {
      verdict.failures.emplace_back(error.what());
    }
    verdict.skipped = verdict.skipped && verdict.failures.empty();
    verdict.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    host.progress.update(++done / static_cast<double>(scenes.size()), scenes[i].string());
  });

  std::size_t failed = 0;
  std::size_t skipped = 0;
  Value::List rows;
  for (const Verdict& verdict : verdicts) {
    failed += verdict.failures.empty() ? 0 : 1;
    skipped += verdict.skipped ? 1 : 0;
    rows.emplace_back(Value::Map{{"scene", verdict.scene.string()},
                                 {"status", !verdict.failures.empty() ? "failed"
                                            : verdict.skipped         ? "skipped"
                                                                      : "passed"},
                                 {"seconds", verdict.seconds},
                                 {"failures", verdict.failures}});
  }
  if (report) {
    report->append(junit(verdicts, failed, skipped));
    report->commit();
  }
  return Value::Map{{"passed", verdicts.size() - failed - skipped},
                    {"failed", failed},
                    {"skipped", skipped},
                    {"scenes", rows}};
}

}  // namespace wriggle
