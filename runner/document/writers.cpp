#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/plain_text.h"
#include "runner/document/yaml.h"

namespace wriggle {
namespace {

using Type = Value::Type;
using Json = nlohmann::ordered_json;

Json json_of(const Value& value) {
  const double number = value.number();
  Json json = value.is(Type::map) ? Json::object() : Json::array();
  switch (value.type()) {
    case Type::null:
      return nullptr;
    case Type::boolean:
      return number != 0;
    case Type::number:
      if (std::abs(number) < 0x1p53 && number == std::trunc(number)) {
        return static_cast<std::int64_t>(number);
      }
      return number;
    case Type::text:
      return value.text();
    default:
      for (const Value& item : value.unpacked()) json.push_back(json_of(item));
      for (const Value::Entry& entry : value.entries()) json[entry.key] = json_of(entry.value);
      return json;
  }
}

/// A number may be a name, as a link called 01 is, so it keeps the spelling that it came with.
std::string spelling_of(const Value& number) {
  if (!number.text().empty()) return number.text();
  if (std::isinf(number.number())) return number.number() > 0 ? ".inf" : "-.inf";
  return exact_text(number.number());
}

std::size_t count_scalars(const Value& value) {
  std::size_t count = 0;
  for (const Value& item : value.unpacked()) count += count_scalars(item);
  for (const Value::Entry& entry : value.entries()) count += 1 + count_scalars(entry.value);
  return std::max<std::size_t>(count, 1);
}

/// What is short stands on one line, as does a list of numbers.
void emit(const Value& value, bool on_one_line, YAML::Emitter& out) {
  const Value::List items = value.unpacked();
  const auto nested = [&](const Value& inner) {
    constexpr std::size_t most_on_a_line = 10;
    emit(inner, on_one_line || count_scalars(inner) <= most_on_a_line, out);
  };
  switch (value.type()) {
    case Type::null:
      out << YAML::LowerNull << YAML::Null;
      break;
    case Type::boolean:
      out << (value.number() != 0);
      break;
    case Type::number:
      out << spelling_of(value);
      break;
    case Type::text:
      out << (Value::plain(value.text()).is(Type::text) ? YAML::Auto : YAML::DoubleQuoted)
          << value.text();
      break;
    case Type::map:
      out << (on_one_line || value.entries().empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
      for (const Value::Entry& entry : value.entries()) {
        out << entry.key;
        nested(entry.value);
      }
      out << YAML::EndMap;
      break;
    default:
      out << (on_one_line || items.empty() || items[0].is(Type::number) ? YAML::Flow : YAML::Block)
          << YAML::BeginSeq;
      for (const Value& item : items) nested(item);
      out << YAML::EndSeq;
  }
}

std::string emitted(const Value& value, bool on_one_line) {
  YAML::Emitter out;
  emit(value, on_one_line, out);
  return {out.c_str(), out.size()};
}

}  // namespace

std::string to_yaml(const Value& value) { return emitted(value, value.entries().empty()) + "\n"; }

std::string to_json(const Value& value) {
  return json_of(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_text(const Value& value) {
  return value.is(Type::text) ? value.text() : emitted(value, true);
}

}  // namespace wriggle
