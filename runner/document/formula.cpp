#include "runner/document/formula.h"

#include <muParser.h>

#include <algorithm>
#include <memory>
#include <numbers>
#include <stdexcept>
#include <unordered_map>

namespace wriggle {
namespace {

struct Compiled {
  mu::Parser parser;
  std::vector<std::string> names;
  std::vector<double> values;
};

std::unique_ptr<Compiled> compile(const std::string& text) {
  auto compiled = std::make_unique<Compiled>();
  mu::Parser& parser = compiled->parser;
  try {
    parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    parser.DefineConst("pi", std::numbers::pi);
    // Newer muparsers have this function, which would break "same input, same result".
    parser.DefineFun(
        "rnd", +[]() -> double { throw mu::ParserError("rnd() is not allowed; use `draw`"); });
    parser.SetExpr(text);
    for (const auto& [name, unused] : parser.GetUsedVar()) compiled->names.push_back(name);
    compiled->values.resize(compiled->names.size());
    for (std::size_t i = 0; i < compiled->names.size(); ++i) {
      parser.DefineVar(compiled->names[i], &compiled->values[i]);
    }
    parser.Eval();
  } catch (const mu::ParserError& error) {
    throw std::invalid_argument("cannot read the formula '" + text + "': " + error.GetMsg());
  }
  if (parser.GetNumResults() != 1) {
    throw std::invalid_argument("the formula '" + text +
                                "' has a comma outside any function; decimals need a point");
  }
  return compiled;
}

/// A parser is slow to make and unsafe to share, so each thread keeps its own.
Compiled& compiled_for(const std::string& text) {
  thread_local std::unordered_map<std::string, std::unique_ptr<Compiled>> cache;
  if (const auto found = cache.find(text); found != cache.end()) return *found->second;
  if (cache.size() >= 1024) cache.clear();
  return *cache.emplace(text, compile(text)).first->second;
}

}  // namespace

Formula::Formula(std::string text) : text_(std::move(text)), names_(compiled_for(text_).names) {}

double Formula::evaluate(std::span<const double> values) const {
  double result = 0;
  evaluate(values, {&result, 1});
  return result;
}

void Formula::evaluate(std::span<const double> rows, std::span<double> results) const {
  Compiled& compiled = compiled_for(text_);
  for (double& result : results) {
    std::ranges::copy(rows.first(names_.size()), compiled.values.begin());
    rows = rows.subspan(names_.size());
    result = compiled.parser.Eval();
  }
}

}  // namespace wriggle
