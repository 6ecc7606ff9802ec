// A plugin declares each parameter once. Validation, help, the JSON Schema, sliders, genes and
// events all follow from that declaration.
#pragma once

#include <wriggle/geometry.h>

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace wriggle {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The default of a number that the plugin works out itself unless the scene gives it.
inline constexpr double automatic = std::numeric_limits<double>::quiet_NaN();
inline double given_or(double value, double otherwise) {
  return std::isnan(value) ? otherwise : value;
}

/// A closed interval.
struct Range {
  double min = -unlimited;
  double max = unlimited;

  [[nodiscard]] bool bounded() const { return min > -unlimited && max < unlimited; }
};

/// What is known of a numeric parameter. For lists it holds for each element.
struct Quantity {
  std::string_view unit{};
  Range limits{};     ///< A scene that leaves these is refused.
  Range usual{};      ///< For `auto` genes and sliders; the limits unless given.
  bool live = false;  ///< May change in mid-run. A controller's real numbers always may.
};

/// Throw this for settings that are wrong together. `path` leads from the plugin to the key at
/// fault, such as "joints.knee.parent", and the host reports that key's file and line.
class __attribute__((visibility("default"))) InvalidParameter : public std::runtime_error {
 public:
  InvalidParameter(std::string path, const std::string& cause)
      : std::runtime_error(cause), path_(std::move(path)) {}
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Binds scene keys to a plugin's members. A member's value before the call is its default, and
/// it must stay at its address for as long as the plugin lives. Texts must be string literals.
/// Each call returns whether the scene gives the key.
class Parameters {
 public:
  using Rows = std::vector<std::vector<double>>;
  using Member = std::variant<double*, int*, bool*, Vec3*, Quat*, Range*, std::vector<double>*,
                              Rows*, std::string*, std::vector<std::string>*>;

  virtual ~Parameters() = default;

  /// Any type of `Member`. Where a list is expected, a scene may write a single element.
  template <class T>
  bool add(std::string_view name, T& member, std::string_view help, const Quantity& quantity = {}) {
    return field({.name = name, .member = &member, .help = help, .quantity = quantity});
  }

  /// One of `words`, which name the enumerators in order.
  template <class Enum>
  bool choice(std::string_view name, Enum& member, std::initializer_list<std::string_view> words,
              std::string_view help) {
    int index = static_cast<int>(member);
    const bool given = field(
        {.name = name, .member = &index, .help = help, .meaning = Meaning::choice, .words = words});
    member = static_cast<Enum>(index);
    return given;
  }

  /// A file that exists. The member receives a path that works from the current directory.
  bool file(std::string_view name, std::string& member, std::string_view help) {
    return field({.name = name, .member = &member, .help = help, .meaning = Meaning::file});
  }

  /// Another model, as `MODEL`, or one of its bodies, as `MODEL.BODY`. That model is built first.
  bool reference(std::string_view name, std::string& member, std::string_view help) {
    return field({.name = name, .member = &member, .help = help, .meaning = Meaning::reference});
  }

  /// Keys nested under `name`, which `declare()` adds.
  template <class Declare>
  bool group(std::string_view name, std::string_view help, const Declare& declare) {
    const bool given = enter(name, help);
    declare();
    leave();
    return given;
  }

  /// As `group`, but a scene may write one number instead. Returns whether it gives the group;
  /// `declare()` is not called otherwise.
  template <class Declare>
  bool number_or_group(std::string_view name, double& number, std::string_view help,
                       const Quantity& quantity, const Declare& declare) {
    const bool grouped = holds_group(name);
    if (!grouped && add(name, number, help, quantity)) return false;
    return (grouped || describing()) && group(name, help, declare);
  }

  /// Groups under names of the user's choice. An `Item` has `name` and `declare(Parameters&)`.
  template <class Item>
  void named(std::string_view name, std::vector<Item>& items, std::string_view help) {
    each(enter_items(name, help, Items::named), items);
  }

  /// Numbers under names of the user's choice.
  void numbers(std::string_view name, std::vector<std::pair<std::string, double>>& items,
               std::string_view help, const Quantity& quantity = {}) {
    items.clear();
    for (const std::string& key : enter_items(name, help, Items::named)) items.emplace_back(key, 0);
    for (auto& [key, number] : items) add(key, number, help, quantity);
    leave();
  }

  /// A list of groups. An `Item` has `declare(Parameters&)`.
  template <class Item>
  void list(std::string_view name, std::vector<Item>& items, std::string_view help) {
    each(enter_items(name, help, Items::listed), items);
  }

 protected:
  // What the host implements.
  enum class Meaning { plain, choice, file, reference };
  enum class Items { named, listed };
  struct Field {
    std::string_view name;
    Member member;
    std::string_view help;
    Quantity quantity{};
    Meaning meaning = Meaning::plain;
    std::span<const std::string_view> words{};
  };

  virtual bool field(const Field& field) = 0;
  virtual bool holds_group(std::string_view name) = 0;
  [[nodiscard]] virtual bool describing() const { return false; }
  virtual bool enter(std::string_view name, std::string_view help) = 0;
  virtual std::vector<std::string> enter_items(std::string_view name, std::string_view help,
                                               Items items) = 0;
  virtual void leave() = 0;

 private:
  template <class Item>
  void each(const std::vector<std::string>& keys, std::vector<Item>& items) {
    items.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if constexpr (requires { items[i].name = keys[i]; }) items[i].name = keys[i];
      group(keys[i], {}, [&] { items[i].declare(*this); });
    }
    leave();
  }
};

}  // namespace wriggle
