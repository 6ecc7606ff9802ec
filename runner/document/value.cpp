#include "runner/document/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>
#include <set>

#include "formats/plain_text.h"

namespace wriggle {

const std::string* Place::intern(const std::string& name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return &*names.insert(name).first;
}

std::string Place::prefix() const {
  if (file == nullptr) return {};
  return line == 0 ? *file + ": " : fmt::format("{}:{}:{}: ", *file, line, column);
}

struct Value::Node {
  Type type = Type::null;
  double number = 0;
  std::string text{};
  std::vector<double> numbers{};
  List items{};
  Map entries{};

  static std::shared_ptr<const Node> share(Node node) {
    return std::make_shared<const Node>(std::move(node));
  }
  static const Node& of(const Value& value) {
    static const Node nothing;
    return value.node_ ? *value.node_ : nothing;
  }
};

Value::Value(bool flag) : node_(Node::share({.type = Type::boolean, .number = flag ? 1.0 : 0.0})) {}
Value::Value(double number) : node_(Node::share({.type = Type::number, .number = number})) {}
Value::Value(std::string text)
    : node_(Node::share({.type = Type::text, .text = std::move(text)})) {}
Value::Value(std::vector<double> numbers)
    : node_(Node::share({.type = Type::numbers, .numbers = std::move(numbers)})) {}
Value::Value(const std::vector<std::string>& texts) : Value(List(texts.begin(), texts.end())) {}
Value::Value(List items) : node_(Node::share({.type = Type::list, .items = std::move(items)})) {}
Value::Value(Map entries)
    : node_(Node::share({.type = Type::map, .entries = std::move(entries)})) {}

Value Value::plain(const std::string& spelling) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto is_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, spelling) > 0;
  };
  const auto spelt = [&](Type type, double number) {
    Value value;
    value.node_ = Node::share({.type = type, .number = number, .text = spelling});
    return value;
  };
  if (is_any({"", "~", "null", "Null", "NULL"})) return {};
  if (is_any({"true", "True", "TRUE"})) return spelt(Type::boolean, 1);
  if (is_any({"false", "False", "FALSE"})) return spelt(Type::boolean, 0);
  if (is_any({".inf", "+.inf", ".Inf", ".INF"})) return spelt(Type::number, infinity);
  if (is_any({"-.inf", "-.Inf", "-.INF"})) return spelt(Type::number, -infinity);
  if (const auto number = parse_number(spelling)) return spelt(Type::number, *number);
  return spelling;
}

Value Value::placed(const Place& place) const {
  Value copy = *this;
  copy.place_ = place;
  return copy;
}

Value::Type Value::type() const { return node_ ? node_->type : Type::null; }
double Value::number() const { return Node::of(*this).number; }
const std::string& Value::text() const { return Node::of(*this).text; }
const std::vector<double>& Value::numbers() const { return Node::of(*this).numbers; }
const Value::List& Value::items() const { return Node::of(*this).items; }
const Value::Map& Value::entries() const { return Node::of(*this).entries; }

Value::List Value::unpacked() const {
  List all = items();
  for (const double each : numbers()) all.push_back(Value(each).placed(place_));
  return all;
}

const Value::Entry* Value::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &Entry::key);
  return found == entries().end() ? nullptr : &*found;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing;
  const Entry* entry = find(key);
  return entry == nullptr ? nothing : entry->value;
}

Value Value::with(std::string_view key, Value value, const Place& origin) const {
  Map changed = entries();
  const auto found = std::ranges::find(changed, key, &Entry::key);
  if (found == changed.end()) {
    changed.push_back({std::string(key), std::move(value), origin});
  } else {
    found->value = std::move(value);
  }
  return Value(std::move(changed)).placed(place_);
}

Value Value::without(std::string_view key) const {
  if (find(key) == nullptr) return *this;
  Map changed = entries();
  std::erase_if(changed, [&](const Entry& entry) { return entry.key == key; });
  return Value(std::move(changed)).placed(place_);
}

std::uint64_t Value::hash() const {
  Hash hash;
  switch (type()) {
    case Type::null:
      break;
    case Type::boolean:
    case Type::number:
      hash.add_number(number());
      break;
    case Type::text:
      hash.add(text());
      break;
    case Type::numbers:
    case Type::list:
      for (const Value& item : unpacked()) hash.add(item.hash());
      break;
    case Type::map:
      for (const Entry& entry : entries()) hash.add(entry.key).add(entry.value.hash());
      break;
  }
  return hash.value();
}

Hash& Hash::add(std::string_view bytes) {
  for (const unsigned char byte : bytes) value_ = (value_ ^ byte) * 0x100000001b3U;
  return add(std::uint64_t{bytes.size()});
}

Hash& Hash::add(std::uint64_t word) {
  // A multiplication only carries upward, so the high bits are folded down again.
  value_ = (value_ ^ word) * 0x9e3779b97f4a7c15U;
  value_ ^= value_ >> 29U;
  return *this;
}

Hash& Hash::add_number(double number) { return add(std::bit_cast<std::uint64_t>(number)); }

std::string Hash::hex() const { return fmt::format("{:016x}", value_); }

}  // namespace wriggle
