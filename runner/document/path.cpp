#include "runner/document/path.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace wriggle {
namespace {

using Type = Value::Type;

constexpr std::ptrdiff_t longest_path = 64;

std::string_view after(std::string_view path, std::string_view key) {
  return path.substr(std::min(path.size(), key.size() + 1));
}

std::string_view first_key(std::string_view path) { return path.substr(0, path.find('.')); }

const Value::Entry* entry_on(const Value& map, std::string_view path) {
  const Value::Entry* longest = nullptr;
  for (const Value::Entry& entry : map.entries()) {
    if (path.starts_with(entry.key) &&
        (path.size() == entry.key.size() || path[entry.key.size()] == '.') &&
        (longest == nullptr || entry.key.size() > longest->key.size())) {
      longest = &entry;
    }
  }
  return longest;
}

std::optional<std::size_t> index_on(const Value& list, std::string_view path) {
  const std::string_view key = first_key(path);
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
  if (error != std::errc{} || end != key.data() + key.size()) return {};
  if (index >= list.items().size() + list.numbers().size()) return {};
  return index;
}

/// The sections whose own keys are paths or channel names, and how many keys follow such a one.
std::optional<std::size_t> keys_after_dotted(std::string_view section, std::string_view rest) {
  if (section == "genes" || section == "fitness" || section == "objectives" || section == "set")
    return 0;
  if (section != "expect" && section != "draw" && section != "channels") return {};
  for (const std::string_view leaf : {".min", ".max", ".always", ".uniform", ".log_uniform",
                                      ".normal", ".choice", ".noise", ".delay"}) {
    if (rest.ends_with(leaf)) return leaf.size();
  }
  return 0;
}

struct Patch {
  std::string_view whole;
  const Value& value;
  Place origin;
};

Value patch(const Value& node, const Patch& change, std::string_view path,
            std::string_view parent) {
  const auto& [whole, value, origin] = change;
  if (path.empty()) return value;
  if (const auto index = index_on(node, path)) {
    Value::List items = node.unpacked();
    items[*index] = patch(items[*index], change, after(path, first_key(path)), {});
    return Value(std::move(items)).placed(node.place());
  }
  if (node && !node.is(Type::map)) {
    const bool list = node.is(Type::list) || node.is(Type::numbers);
    throw Error(
        fmt::format("{}'{}' cannot be set: '{}' is {}", origin.prefix(), whole,
                    whole.substr(0, whole.size() - path.size() - 1),
                    list ? fmt::format("a list of {}, counted from 0", node.unpacked().size())
                         : "a single value"));
  }
  const Value::Entry* entry = entry_on(node, path);
  std::string_view key = entry != nullptr ? std::string_view(entry->key) : first_key(path);
  if (const auto tail = keys_after_dotted(parent, path); tail && entry == nullptr) {
    key = path.substr(0, path.size() - *tail);
  }
  const std::string_view rest = after(path, key);
  if (rest.empty() && !value) return node.without(key);
  // A model or link may well be called "set": only the scene's own sections have dotted keys.
  const std::string_view section = whole.starts_with("models.") ? std::string_view{} : key;
  const Value changed = node.with(key, patch(node[key], change, rest, section), origin);
  return node ? changed : changed.placed(origin);
}

}  // namespace

Value lookup(const Value& root, std::string_view path) {
  if (path.empty()) return root;
  if (const auto index = index_on(root, path)) {
    return lookup(root.unpacked()[*index], after(path, first_key(path)));
  }
  const Value::Entry* entry = entry_on(root, path);
  return entry == nullptr ? Value{} : lookup(entry->value, after(path, entry->key));
}

Value patched(const Value& root, std::string_view path, const Value& value, const Place& origin) {
  const Place& place = origin.file != nullptr ? origin : value.place();
  if (std::ranges::count(path, '.') >= longest_path)
    throw Error(fmt::format("{}a path may have {} parts at most", place.prefix(), longest_path));
  return patch(root, {path, value, place}, path, {});
}

Place place_of(const Value& root, std::string_view path) {
  Place place = root.place();
  for (Value node = root; !path.empty();) {
    Place next;
    if (const auto index = index_on(node, path)) {
      node = Value(node.unpacked()[*index]);
      next = node.place();
      path = after(path, first_key(path));
    } else if (const Value::Entry* entry = entry_on(node, path)) {
      // A value set from elsewhere is to blame, not the key in the file whose value it replaced.
      const Place& own = entry->value.place();
      const bool replaced = own.file != nullptr && !entry->value.is(Type::map) &&
                            !entry->value.is(Type::list) &&
                            (own.file != entry->place.file || own.line > entry->place.line + 1);
      next = replaced || (own.file != nullptr && own.line == 0) ? own : entry->place;
      path = after(path, entry->key);
      node = Value(entry->value);
    } else {
      break;
    }
    if (next.file != nullptr) place = next;
  }
  return place;
}

Error error_at(const Value& root, std::string_view path, std::string_view cause, Status status) {
  return Error(
      fmt::format("{}{}{}{}", place_of(root, path).prefix(), path, path.empty() ? "" : ": ", cause),
      status);
}

std::string operator/(const std::string& path, std::string_view key) {
  return path + (path.empty() || key.empty() ? "" : ".") + std::string(key);
}

}  // namespace wriggle
