// A tree of plain data: a scene as written, or the result of a job. Values are immutable and cheap
// to copy, so a patched scene shares all that the patch leaves alone, between threads too.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// Where something was written.
struct Place {
  const std::string* file = nullptr;  ///< From `intern`; null if made by the program.
  int line = 0;                       ///< From 1; 0 for the command line.
  int column = 0;

  /// A copy of `name` that lives as long as the process.
  static const std::string* intern(const std::string& name);

  /// "FILE:LINE:COLUMN: ", or as much of it as is known.
  [[nodiscard]] std::string prefix() const;
};

class Value {
 public:
  /// `numbers` is a list of numbers, packed.
  enum class Type { null, boolean, number, text, numbers, list, map };
  struct Entry;
  using List = std::vector<Value>;
  using Map = std::vector<Entry>;

  Value() = default;
  Value(bool flag);
  Value(double number);
  template <std::integral Whole>
  Value(Whole number) : Value(static_cast<double>(number)) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(std::vector<double> numbers);
  Value(const std::vector<std::string>& texts);
  Value(List items);
  Value(Map entries);

  /// An unquoted scalar of a file: null, a boolean, a number or else text.
  static Value plain(const std::string& spelling);

  [[nodiscard]] Value placed(const Place& place) const;
  [[nodiscard]] const Place& place() const { return place_; }

  [[nodiscard]] Type type() const;
  [[nodiscard]] bool is(Type wanted) const { return type() == wanted; }
  explicit operator bool() const { return node_ != nullptr; }  ///< Not null.

  // Each gives zero or nothing for a value of another type.
  [[nodiscard]] double number() const;            ///< A boolean counts as 0 or 1.
  [[nodiscard]] const std::string& text() const;  ///< Also how a file spelt a number or boolean.
  [[nodiscard]] const std::vector<double>& numbers() const;
  [[nodiscard]] const List& items() const;
  [[nodiscard]] const Map& entries() const;

  /// The items of a list of either kind.
  [[nodiscard]] List unpacked() const;

  [[nodiscard]] const Entry* find(std::string_view key) const;
  /// Null where there is no such key.
  const Value& operator[](std::string_view key) const;

  /// A map like this one with `key` set; a new key is placed at `origin`. Null counts as an empty
  /// map.
  [[nodiscard]] Value with(std::string_view key, Value value, const Place& origin = {}) const;
  [[nodiscard]] Value without(std::string_view key) const;

  /// Of the content alone, whatever its spelling and place. Stored files depend on it.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct Node;

  std::shared_ptr<const Node> node_;
  Place place_;
};

struct Value::Entry {
  std::string key;
  Value value;
  Place place{};  ///< Of the key.
};

/// FNV-1a over bytes and words. Stored files depend on it.
class Hash {
 public:
  Hash& add(std::string_view bytes);
  Hash& add(std::uint64_t word);
  Hash& add_number(double number);

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] std::string hex() const;

 private:
  std::uint64_t value_ = 0xcbf29ce484222325U;
};

}  // namespace wriggle
