#include "runner/scene/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "formats/bytes.h"
#include "formats/plain_text.h"
#include "formats/words.h"
#include "plugins/catalogue.h"
#include "runner/document/document.h"
#include "runner/document/formula.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"

namespace wriggle {
namespace {

using Type = Value::Type;

bool is_list(const Value& value) { return value.is(Type::list) || value.is(Type::numbers); }

std::string shown(const Value& value) {
  const std::string text = to_text(value);
  return "'" + (text.size() > 60 ? text.substr(0, 57) + "..." : text) + "'";
}

std::string in_words(const Range& limits, std::string_view unit) {
  const std::string tail = unit.empty() ? "" : " " + std::string(unit);
  if (limits.bounded()) return fmt::format("from {:g} to {:g}{}", limits.min, limits.max, tail);
  return limits.min > -unlimited ? fmt::format("at least {:g}{}", limits.min, tail)
                                 : fmt::format("at most {:g}{}", limits.max, tail);
}

double evaluate(const std::string& text, const std::vector<Variable>& variables) {
  const Formula formula(text.substr(1));
  std::vector<double> values;
  for (const std::string& name : formula.names()) {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    if (found == variables.end()) {
      std::vector<std::string> known;
      known.reserve(variables.size());
      for (const Variable& variable : variables) known.push_back(variable.name);
      throw std::invalid_argument("'" + name + "' is not in `variables`. " +
                                  suggestion(name, known));
    }
    values.push_back(found->value);
  }
  return formula.evaluate(values);
}

}  // namespace

/// Reads one value into a member of any type. Failures throw std::invalid_argument.
class Reader::Scalars {
 public:
  Scalars(Reader& reader, const Quantity& quantity)
      : quantity_(quantity),
        variables_(reader.findings_.variables),
        structure_(reader.findings_.structure),
        model_reals_(reader.in_controller_ || reader.in_variables_ ? nullptr
                                                                   : &reader.findings_.model_reals),
        words_(reader.findings_.words),
        varying_(reader.varying_ > 0) {}

  void read(const Value& value, double& member) {
    if (value.is(Type::text) && value.text().starts_with('=')) {
      store(evaluate(value.text(), variables_), member);
      return;
    }
    if (!value.is(Type::number)) {
      const std::string& text = value.text();
      refuse("a number", value,
             parse_number(text)                                ? "; take the quotes away"
             : text.find(',') != std::string::npos             ? "; decimals need a point"
             : text.find_first_of("*/+(") != std::string::npos ? "; a formula begins with '='"
                                                               : "");
    }
    store(value.number(), member);
  }

  void read(const Value& value, int& member) {
    double number = 0;
    read(value, number);
    if (number != std::trunc(number) || std::abs(number) > INT_MAX) {
      refuse("a whole number of at most 2147483647", value);
    }
    member = static_cast<int>(number);
    structure_.add_number(number);
  }

  void read(const Value& value, bool& member) {
    const std::string text = lowered(value.text());
    const bool yes = text == "yes" || text == "on";
    if (!value.is(Type::boolean) && !yes && text != "no" && text != "off")
      refuse("true or false", value);
    member = yes || value.number() != 0;
    words_.add_number(member ? 1 : 0);
  }

  void read(const Value& value, Vec3& member) {
    read_tuple(value, {&member.x, &member.y, &member.z}, "[x, y, z]");
  }

  void read(const Value& value, Quat& member) {
    read_tuple(value, {&member.x, &member.y, &member.z, &member.w}, "a quaternion [x, y, z, w]");
    member = normalized(member);
    if (!std::isfinite(member.w)) refuse("a quaternion that is not zero", value);
  }

  void read(const Value& value, Range& member) {
    read_tuple(value, {&member.min, &member.max}, "[low, high]");
    if (member.min > member.max) refuse("[low, high] in that order", value);
  }

  void read(const Value& value, std::string& member) {
    if (is_list(value) || value.is(Type::map)) refuse("a word", value);
    member = value.text().empty() ? to_text(value) : value.text();
    words_.add(member);
  }

  template <class T>
  void read(const Value& value, std::vector<T>& member) {
    if constexpr (std::is_same_v<T, double>) {
      if (value.is(Type::numbers)) {
        member.assign(value.numbers().size(), 0);
        for (std::size_t i = 0; i < member.size(); ++i) store(value.numbers()[i], member[i]);
        structure_.add(member.size());
        return;
      }
    }
    const Value::List items = is_list(value) ? value.unpacked() : Value::List{value};
    member.assign(items.size(), {});
    for (std::size_t i = 0; i < items.size(); ++i) read(items[i], member[i]);
    structure_.add(member.size());
  }

 private:
  [[noreturn]] static void refuse(std::string_view wanted, const Value& value,
                                  std::string_view hint = {}) {
    throw std::invalid_argument(fmt::format("expected {}, found {}{}", wanted, shown(value), hint));
  }

  /// Infinity is accepted only where it means "no limit": as the default, or for an unlimited size.
  void store(double number, double& member) {
    const bool no_limit = number == unlimited && quantity_.limits.min == 0;
    if (!std::isfinite(number) && number != member && !no_limit) refuse("a finite number", number);
    if (number < quantity_.limits.min || number > quantity_.limits.max) {
      refuse("a number " + in_words(quantity_.limits, quantity_.unit), number);
    }
    member = number;
    if (!varying_) structure_.add_number(number);
    if (varying_ && model_reals_ != nullptr) model_reals_->add_number(number);
  }

  /// A map from indices, as `--set position.2=1` makes, changes only those parts of the default.
  void read_tuple(const Value& value, std::initializer_list<double*> parts, std::string_view form) {
    for (const Value::Entry& entry : value.entries()) {
      const auto index = static_cast<std::size_t>(entry.key[0] - '0');
      if (entry.key.size() != 1 || index >= parts.size()) refuse(form, value);
      read(entry.value, *parts.begin()[index]);
    }
    if (value.is(Type::map)) return;
    const Value::List items = value.unpacked();
    if (items.size() != parts.size()) refuse(form, value);
    for (std::size_t i = 0; i < items.size(); ++i) read(items[i], *parts.begin()[i]);
  }

  const Quantity& quantity_;
  const std::vector<Variable>& variables_;
  Hash& structure_;
  Hash* model_reals_;
  Hash& words_;
  bool varying_;
};

Reader::Reader(const Value& document, const Catalogue& catalogue, bool bind, Findings& findings)
    : document_(document), catalogue_(catalogue), bind_(bind), findings_(findings) {
  levels_.reserve(8);
  known_.reserve(64);
  levels_.push_back({&document, {}, 0});
}

void Reader::variables(std::string_view /*help*/) {
  const std::vector<std::string> names = enter_items("variables", {}, Items::named);
  findings_.variables.reserve(names.size());
  in_variables_ = true;
  for (const std::string& name : names) {
    // It has no name until it has a value, so that it cannot refer to itself.
    Variable& variable = findings_.variables.emplace_back();
    varying([&] {
      if (!add(name, variable.value, "One of the scene's variables.")) fail(name, "needs a value");
    });
    variable.name = name;
  }
  in_variables_ = false;
  leave();
}

std::string Reader::path_to(std::string_view name) const {
  std::string path;
  for (const Level& level : levels_) path = path / level.key;
  return path / name;
}

void Reader::fail(std::string_view name, std::string_view cause) const {
  throw error_at(document_, path_to(name), cause);
}

const Value& Reader::take(std::string_view name) {
  Level& level = levels_.back();
  if (level.items) {
    const std::size_t next = level.found++;
    return here().is(Type::list) ? here().items()[next] : here().entries()[next].value;
  }
  static const Value nothing;
  const bool again = std::ranges::count(std::span(known_).subspan(level.first_known), name) > 0;
  known_.emplace_back(name);
  const Value::Entry* entry = here().find(name);
  if (entry == nullptr) return nothing;
  level.found += again ? 0 : 1;
  return entry->value;
}

bool Reader::field(const Field& field) {
  const Value& value = take(field.name);
  const bool numeric = is_real(field.member) || (std::holds_alternative<int*>(field.member) &&
                                                 field.meaning == Meaning::plain);
  if (bind_ && numeric) {
    Binding& binding = findings_.bindings.emplace_back(
        Binding{path_to(field.name), field.member, field.quantity, field.help});
    if (in_controller_ && is_real(field.member)) binding.quantity.live = true;
  }
  if (!value) return false;
  try {
    if (field.meaning == Meaning::plain) {
      std::visit([&](auto* member) { Scalars(*this, field.quantity).read(value, *member); },
                 field.member);
    } else {
      read_text(field, value);
    }
  } catch (const std::invalid_argument& error) {
    fail(field.name, error.what());
  }
  return true;
}

void Reader::read_text(const Field& field, const Value& value) {
  std::string text;
  Scalars(*this, {}).read(value, text);
  if (field.meaning == Meaning::choice) {
    const auto found = std::ranges::find(field.words, text);
    if (found == field.words.end()) {
      fail(field.name, fmt::format("expected {}, found '{}'",
                                   listing({field.words.begin(), field.words.end()}, "or"), text));
    }
    *std::get<int*>(field.member) = static_cast<int>(found - field.words.begin());
    return;
  }
  if (field.meaning == Meaning::file) {
    text = file_named_by(value).string();
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(text, ignored))
      fail(field.name, "there is no file '" + text + "'");
    findings_.files.push_back(path_to(field.name));
    InputGuard::note(text);
  } else {
    findings_.references.emplace_back(path_to(field.name), text);
  }
  *std::get<std::string*>(field.member) = text;
}

bool Reader::raw(std::string_view name, Value& value, std::string_view /*help*/) {
  value = take(name);
  return static_cast<bool>(value);
}

bool Reader::future_file(std::string_view name, std::string& member, std::string_view help) {
  if (!add(name, member, help)) return false;
  member = file_named_by(here()[name]).string();
  return true;
}

bool Reader::enter(std::string_view name, std::string_view /*help*/) {
  const Value& value = take(name);
  if (value && !value.is(Type::map)) fail(name, "expected keys and values, found " + shown(value));
  levels_.push_back({&value, name, known_.size()});
  return static_cast<bool>(value);
}

std::vector<std::string> Reader::enter_items(std::string_view name, std::string_view /*help*/,
                                             Items items) {
  const Value& value = take(name);
  if (value && !value.is(items == Items::named ? Type::map : Type::list)) {
    fail(name, fmt::format("expected {}, found {}",
                           items == Items::named ? "names, each with its value" : "a list",
                           shown(value)));
  }
  levels_.push_back({.node = &value, .key = name, .first_known = known_.size(), .items = true});
  std::vector<std::string> keys;
  for (const Value::Entry& entry : value.entries()) keys.push_back(entry.key);
  for (std::size_t i = 0; i < value.items().size(); ++i) keys.push_back(std::to_string(i));
  for (const std::string& key : keys) findings_.words.add(key);
  return keys;
}

void Reader::leave() {
  const Level& level = levels_.back();
  if (!level.items && level.found < here().entries().size()) {
    std::vector<std::string> known(known_.begin() + static_cast<std::ptrdiff_t>(level.first_known),
                                   known_.end());
    known.erase(std::unique(known.begin(), known.end()), known.end());
    for (const Value::Entry& entry : here().entries()) {
      if (std::ranges::count(known, entry.key) > 0) continue;
      const bool decimals = !entry.value && parse_number(entry.key);
      throw Error(fmt::format("{}{}: unknown key. {}", entry.place.prefix(), path_to(entry.key),
                              decimals ? "If these are decimals, they need a point, not a comma."
                                       : suggestion(entry.key, known)));
    }
  }
  known_.resize(level.first_known);
  levels_.pop_back();
}

std::unique_ptr<Plugin> Reader::make_plugin(Kind kind, std::string& type) {
  add("type", type, {});
  const LoadedType* found = catalogue_.find(type);
  if (found == nullptr || found->kind != kind) {
    std::vector<std::string> names;
    for (const LoadedType& other : catalogue_.types()) {
      if (other.kind == kind) names.push_back(other.name);
    }
    if (type.empty())
      fail({}, fmt::format("a {} needs a 'type'. {}", name_of(kind), suggestion({}, names)));
    if (found != nullptr) {
      fail("type",
           fmt::format("'{}' is a {}, not a {}", type, name_of(found->kind), name_of(kind)));
    }
    fail("type",
         fmt::format("no {} is called '{}'. {}\nPlugins were loaded from {}. Add your own with "
                     "--plugin or WRIGGLE_PLUGIN_PATH.",
                     name_of(kind), type, suggestion(type, names), listing(catalogue_.searched())));
  }

  const std::size_t first = findings_.bindings.size();
  std::unique_ptr<Plugin> plugin;
  in_controller_ = kind == Kind::controller;
  try {
    plugin = found->make();
    varying([&] { plugin->declare(*this); });
  } catch (const Error&) {
    throw;
  } catch (const InvalidParameter& error) {
    fail(error.path(), error.what());
  } catch (const std::exception& error) {
    fail({}, fmt::format("the {} '{}' failed: {}", name_of(kind), type, error.what()));
  }
  in_controller_ = false;
  for (Binding& binding : std::span(findings_.bindings).subspan(first))
    binding.owner = plugin.get();
  return plugin;
}

}  // namespace wriggle
