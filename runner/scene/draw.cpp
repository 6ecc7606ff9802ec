#include "runner/scene/draw.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/path.h"

namespace wriggle {
namespace {

/// From two numbers, or part by part from two lists.
Value between(const std::string& law, const Value& a, const Value& b, Random& random) {
  const Value::List as = a.unpacked();
  const Value::List bs = b.unpacked();
  if (!as.empty() && as.size() == bs.size()) {
    Value::List parts;
    for (std::size_t i = 0; i < as.size(); ++i) parts.push_back(between(law, as[i], bs[i], random));
    return parts;
  }
  if (!a.is(Value::Type::number) || !b.is(Value::Type::number)) {
    throw std::invalid_argument("expected two numbers, or two lists of as many numbers");
  }
  if (law == "normal") {
    if (b.number() < 0) throw std::invalid_argument("the deviation cannot be negative");
    return a.number() + b.number() * random.normal();
  }
  if (a.number() > b.number()) throw std::invalid_argument("expected [low, high] in that order");
  if (law == "uniform") return random.uniform(a.number(), b.number());
  if (a.number() <= 0) throw std::invalid_argument("both ends must be positive");
  return std::exp(random.uniform(std::log(a.number()), std::log(b.number())));
}

Value draw_one(const Value& rule, Random random) {
  const std::vector<std::string> laws{"uniform", "log_uniform", "normal", "choice"};
  if (rule.entries().size() != 1) {
    throw std::invalid_argument("expected one of " + listing(laws, "or") +
                                ", as in {uniform: [0, 1]}");
  }
  const std::string& law = rule.entries()[0].key;
  const Value::List given = rule.entries()[0].value.unpacked();
  if (std::ranges::count(laws, law) == 0) {
    throw std::invalid_argument("unknown law '" + law + "'. " + suggestion(law, laws));
  }
  if (law == "choice") {
    if (given.empty()) throw std::invalid_argument("expected a list to choose from");
    return given[random.below(given.size())];
  }
  if (given.size() != 2) throw std::invalid_argument("'" + law + "' takes a list of two");
  return between(law, given[0], given[1], random).placed(rule.place());
}

}  // namespace

Value drawn(const Scene& scene) {
  const Value& rules = scene.written["draw"];
  if (rules && !rules.is(Value::Type::map)) {
    throw error_at(scene.written, "draw", "expected paths, each with how to draw it");
  }
  Value document = scene.written;
  for (const Value::Entry& rule : rules.entries()) {
    try {
      const Value value = draw_one(rule.value, scene.random("draw." + rule.key));
      document = patched(document, rule.key, value, rule.place);
    } catch (const std::invalid_argument& error) {
      throw error_at(scene.written, "draw." + rule.key, error.what());
    }
  }
  return document;
}

}  // namespace wriggle
