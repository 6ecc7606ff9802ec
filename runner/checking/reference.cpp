#include "runner/checking/reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/path.h"
#include "runner/output/stored.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view title = "# wriggle reference ";
constexpr int reference_format = 1;

Trace trace_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  if (scene.reference.file.empty())
    throw error_at(scene.document, "reference", "a reference needs a 'file'");
  try {
    return {simulation, scene.reference.channels.empty() ? Trace::centres(simulation)
                                                         : scene.reference.channels};
  } catch (const Error& error) {
    throw error_at(scene.document, "reference.channels", error.what());
  }
}

std::optional<std::string> difference(const std::string& name, const Series& now,
                                      const Series& stored, double tolerance) {
  if (now.times.size() != stored.times.size() ||
      std::abs(now.times.back() - stored.times.back()) > 1e-9) {
    return fmt::format("the run has {} samples up to {:.6g} s, and the reference {} up to {:.6g} s",
                       now.times.size(), now.times.back(), stored.times.size(),
                       stored.times.back());
  }
  const auto error = [&](std::size_t i) { return std::abs(now.values[i] - stored.values[i]); };
  std::optional<std::size_t> first;
  std::size_t worst = 0;
  for (std::size_t i = 0; i < now.times.size(); ++i) {
    if (!first && error(i) > tolerance) first = i;
    if (error(i) > error(worst)) worst = i;
  }
  if (!first) return {};
  return fmt::format(
      "{} leaves the reference at {:.6g} s, where it is {:.6g} for {:.6g}; it is off by up to "
      "{:.4g}, at {:.6g} s, and the tolerance is {:g}",
      name, now.times[*first], now.values[*first], stored.values[*first], error(worst),
      now.times[worst], tolerance);
}

}  // namespace

ReferenceWatch::ReferenceWatch(const Simulation& simulation)
    : simulation_(simulation),
      trace_(trace_of(simulation)),
      stride_(std::max(1L, simulation.scene().steps_in(1 / simulation.scene().reference.rate))),
      text_(fmt::format("{}{}\n{}", title, reference_format, trace_.header())) {}

void ReferenceWatch::sample() {
  if (simulation_.steps() % stride_ == 0 || simulation_.finished()) text_ += trace_.row();
}

std::vector<std::string> ReferenceWatch::failures() const {
  const Scene& scene = simulation_.scene();
  const std::string& file = scene.reference.file;
  const std::string here = place_of(scene.document, "reference").prefix();
  if (!fs::exists(file))
    return {here + "the reference " + file + " is missing; `wriggle check --update` writes it"};

  const std::string text = decode_text(read_file(file, std::size_t{1} << 30U));
  if (text.starts_with(title) && std::atoi(text.c_str() + title.size()) > reference_format) {
    return {file + ":1:1: this reference was written by a newer Wriggle"};
  }
  const Table stored(file, text);
  const Table now("this run", text_);
  std::vector<std::string> all;
  for (const std::string& name : now.names()) {
    const auto cause =
        difference(name, now.series(name), stored.series(name), scene.reference.tolerance);
    if (cause && std::ranges::count(all, here + *cause) == 0) all.push_back(here + *cause);
  }
  return all;
}

void ReferenceWatch::store() const {
  const fs::path file = simulation_.scene().reference.file;
  check_replaceable(file, title);
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, text_);
}

}  // namespace wriggle
