#include "runner/search/genes.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/path.h"

namespace wriggle {
namespace {

/// A parameter, or one element of it.
struct Target {
  const Binding* binding;
  std::string path;
  std::vector<double> values;
  bool scalar;
};

std::vector<Target> targets_of(const Scene& scene, const std::string& pattern) {
  std::vector<Target> targets;
  for (const Binding& binding : scene.bindings) {
    if (binding.path.starts_with("evolve.") || binding.path.starts_with("expect.")) continue;
    const std::vector<double> values = binding.get();
    if (matches(pattern, binding.path)) {
      targets.push_back({&binding, binding.path, values, binding.scalar()});
      continue;
    }
    if (binding.scalar() || pattern.back() < '0' || pattern.back() > '9') continue;
    const std::vector<std::size_t> rows = binding.row_lengths();
    for (std::size_t i = 0, row = 0, column = 0; i < values.size(); ++i, ++column) {
      while (!rows.empty() && column == rows[row]) ++row, column = 0;
      const std::string path = rows.empty() ? fmt::format("{}.{}", binding.path, i)
                                            : fmt::format("{}.{}.{}", binding.path, row, column);
      if (matches(pattern, path)) targets.push_back({&binding, path, {values[i]}, true});
    }
  }
  return targets;
}

Range range_of(const Value& given, const Binding& binding) {
  if (given.text() == "auto") {
    if (binding.usual().bounded()) return binding.usual();
    throw std::invalid_argument("this parameter declares no range; give [low, high]");
  }
  const Value::List ends = given.unpacked();
  const auto is_number = [](const Value& end) {
    return end.is(Value::Type::number) && std::isfinite(end.number());
  };
  if (ends.size() != 2 || !std::ranges::all_of(ends, is_number) ||
      ends[0].number() > ends[1].number()) {
    throw std::invalid_argument("expected [low, high] or 'auto'");
  }
  return {ends[0].number(), ends[1].number()};
}

}  // namespace

Genes::Genes(const Scene& scene) : from_(scene.evolve.from) {
  if (scene.evolve.genes.entries().empty()) {
    throw error_at(scene.document, "evolve.genes",
                   "a search needs genes: paths, each with [low, high] or 'auto'");
  }
  for (const Value::Entry& entry : scene.evolve.genes.entries()) {
    try {
      add(scene, entry);
    } catch (const std::invalid_argument& error) {
      throw Error(fmt::format("{}gene {}: {}", entry.place.prefix(), entry.key, error.what()));
    }
  }
}

void Genes::add(const Scene& scene, const Value::Entry& entry) {
  const std::vector<Target> targets = targets_of(scene, entry.key);
  if (targets.empty()) {
    std::vector<std::string> known;
    for (const Binding& binding : scene.bindings) {
      if (binding.owner != nullptr || binding.path.starts_with("variables."))
        known.push_back(binding.path);
    }
    throw std::invalid_argument("there is no such number in the scene. " +
                                suggestion(entry.key, known));
  }
  const Target& first = targets[0];
  if (first.values.empty())
    throw std::invalid_argument("this list is empty; write its starting values in the scene");
  Range range = range_of(entry.value, *first.binding);
  Gene gene{.place = entry.place,
            .first = bounds_.size(),
            .count = first.values.size(),
            .scalar = first.scalar,
            .whole = first.binding->whole()};
  if (!gene.scalar) gene.rows = first.binding->row_lengths();

  for (const Target& target : targets) {
    const Range& limits = target.binding->quantity.limits;
    if (range.min < limits.min || range.max > limits.max) {
      throw std::invalid_argument(
          fmt::format("{} can only be from {:g} to {:g}", target.path, limits.min, limits.max));
    }
    if (target.values.size() != gene.count || target.binding->whole() != gene.whole) {
      throw std::invalid_argument(first.path + " and " + target.path +
                                  " are not alike, so one gene cannot set both");
    }
    if (from_ > 0 && !target.binding->quantity.live) {
      throw std::invalid_argument(target.path +
                                  " is not live, so it cannot change at `evolve.from`");
    }
    if (scene.written["draw"].find(target.path) != nullptr) {
      throw std::invalid_argument(target.path + " is also drawn; it can be one or the other");
    }
    for (const Gene& other : genes_) {
      if (std::ranges::count(other.paths, target.path) > 0)
        throw std::invalid_argument(target.path + " is a gene already");
    }
    gene.paths.push_back(target.path);
  }

  // Rounding then gives each whole number an equal share.
  if (gene.whole) range = {std::ceil(range.min) - 0.499, std::floor(range.max) + 0.499};
  if (range.min > range.max) throw std::invalid_argument("there is no whole number in this range");
  for (const double value : first.values) {
    bounds_.push_back(range);
    start_.push_back(
        std::clamp(given_or(value, (range.min + range.max) / 2), range.min, range.max));
  }
  genes_.push_back(std::move(gene));
}

bool Genes::reach(const std::string& prefix) const {
  return std::ranges::any_of(genes_, [&](const Gene& gene) {
    return std::ranges::any_of(gene.paths,
                               [&](const std::string& path) { return path.starts_with(prefix); });
  });
}

void Genes::carry(const std::string& path, std::size_t count) {
  const Gene& last = genes_.back();
  genes_.push_back(
      {.paths = {path}, .place = last.place, .first = last.first + last.count, .count = count});
}

Value Genes::Gene::value(std::span<const double> genome) const {
  genome = genome.subspan(first, count);
  if (scalar) return whole ? std::round(genome[0]) + 0.0 : genome[0];
  if (rows.empty()) return std::vector<double>(genome.begin(), genome.end());
  Value::List list;
  for (const std::size_t length : rows) {
    list.emplace_back(
        std::vector<double>(genome.begin(), genome.begin() + static_cast<std::ptrdiff_t>(length)));
    genome = genome.subspan(length);
  }
  return list;
}

Value Genes::settings(std::span<const double> genome) const {
  Value::Map all;
  for (const Gene& gene : genes_) {
    if (gene.first == genome.size()) break;
    for (const std::string& path : gene.paths) all.push_back({path, gene.value(genome)});
  }
  return all;
}

Value Genes::applied(const Value& document, std::span<const double> genome) const {
  if (from_ > 0) {
    Value::List events = document["events"].items();
    events.emplace_back(Value::Map{{"at", from_}, {"set", settings(genome)}});
    return document.with("events", events);
  }
  Value changed = document;
  for (const Gene& gene : genes_) {
    if (gene.first == genome.size()) break;
    const Value value = gene.value(genome).placed(gene.place);
    for (const std::string& path : gene.paths) changed = patched(changed, path, value);
  }
  return changed;
}

std::uint64_t Genes::kinship(std::span<const double> genome) const {
  Hash hash;
  for (const Gene& gene : genes_) {
    if (gene.whole) hash.add_number(std::round(genome[gene.first]));
  }
  return hash.value();
}

}  // namespace wriggle
