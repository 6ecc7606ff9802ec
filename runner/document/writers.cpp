#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/plain_text.h"
#include "runner/document/yaml.h"

namespace wriggle {
namespace {

using Type = Value::Type;
using Json = nlohmann::ordered_json;

constexpr std::size_t line_width = 100;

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

std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// A JSON string is a YAML one too.
std::string yaml_text(const std::string& text, bool key) {
  const bool simple = !text.empty() && text[0] != '-' && std::ranges::all_of(text, [](char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
           c == '.' || c == '/' || c == '-';
  });
  const Value read = Value::plain(text);
  return simple && (read.is(Type::text) || (key && read)) ? text : dumped(text, -1);
}

std::string flow(const Value& value) {
  std::string inner;
  for (const Value& item : value.unpacked()) inner += (inner.empty() ? "" : ", ") + flow(item);
  for (const Value::Entry& entry : value.entries()) {
    inner += (inner.empty() ? "" : ", ") + yaml_text(entry.key, true) + ": " + flow(entry.value);
  }
  switch (value.type()) {
    case Type::null:
      return "null";
    case Type::boolean:
      return value.number() != 0 ? "true" : "false";
    case Type::number:
      // A number may be a name, as a link called 01 is, so it keeps the spelling that it came with.
      if (!value.text().empty()) return value.text();
      if (std::isinf(value.number())) return value.number() > 0 ? ".inf" : "-.inf";
      return exact_text(value.number());
    case Type::text:
      return yaml_text(value.text(), false);
    case Type::map:
      return "{" + inner + "}";
    default:
      return "[" + inner + "]";
  }
}

void write_entries(const Value& map, std::size_t indent, std::string& out);

/// Goes on from a key's colon or a list's dash.
void write_value(const Value& value, std::size_t indent, std::string& out) {
  const std::string margin(indent, ' ');
  const std::string line = flow(value);
  const Value::List items = value.unpacked();
  const std::size_t used = out.size() - (out.rfind('\n') + 1);
  if (used + line.size() < line_width || (items.empty() && value.entries().empty())) {
    out += " " + line + "\n";
  } else if (value.is(Type::map)) {
    out += "\n";
    write_entries(value, indent, out);
  } else if (items[0].is(Type::number)) {
    out += " [";
    for (std::size_t i = 0; i < items.size(); ++i) {
      out += (i % 4 == 0 ? "\n" + margin : " ") + flow(items[i]) +
             (i + 1 < items.size() ? "," : "]\n");
    }
  } else {
    out += "\n";
    for (const Value& item : items) {
      out += margin + "-";
      write_value(item, indent + 2, out);
    }
  }
}

void write_entries(const Value& map, std::size_t indent, std::string& out) {
  for (const Value::Entry& entry : map.entries()) {
    out += std::string(indent, ' ') + yaml_text(entry.key, true) + ":";
    write_value(entry.value, indent + 2, out);
  }
}

}  // namespace

std::string to_yaml(const Value& value) {
  if (value.entries().empty()) return flow(value) + "\n";
  std::string out;
  write_entries(value, 0, out);
  return out;
}

std::string to_json(const Value& value) { return dumped(json_of(value), 2) + "\n"; }

std::string to_text(const Value& value) {
  return value.is(Type::text) ? value.text() : flow(value);
}

}  // namespace wriggle
