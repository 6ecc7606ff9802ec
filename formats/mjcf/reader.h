// What the parts of the MJCF reader share. Failures throw FormatError.
#pragma once

#include "formats/mjcf/document.h"
#include "formats/mjcf/model.h"

namespace wriggle::mjcf {

/// Numbers things of one kind by their names.
class Names {
 public:
  explicit Names(const char* kind) : kind_(kind) {}

  /// Returns the element's name, or `otherwise` if it has none.
  std::string add(const Attributes& element, std::size_t number, const std::string& otherwise = {});

  /// The thing that an attribute names.
  [[nodiscard]] int find(const Attributes& element, const char* attribute) const;

 private:
  const char* kind_;
  std::map<std::string, int> numbers_;
};

/// Gives each item that has no name the first of `wish`, `wish_2` and so on that is free.
template <class Item>
void name_the_rest(std::vector<Item>& items, const auto& wish) {
  std::set<std::string> taken;
  for (const Item& item : items) taken.insert(item.name);
  std::map<std::string, int> tried;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!items[i].name.empty()) continue;
    const std::string stem = wish(i);
    std::string name = stem;
    while (!taken.insert(name).second) name = stem + "_" + std::to_string(++tried[stem] + 1);
    items[i].name = name;
  }
}

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  /// Once for each cause.
  void warn(const Node& node, const std::string& cause);
  /// A <flag>, as the file sets it.
  [[nodiscard]] bool enabled(const char* flag) const;

  /// From `pos`, and from whichever attribute gives its turn.
  [[nodiscard]] Pose pose(const Attributes& element) const;
  /// A range that is in force, by its `limited` attribute or else by being given.
  [[nodiscard]] Range range(const Attributes& element, const char* limited, const char* name) const;
  [[nodiscard]] Softness softness(const Attributes& element, const char* reference,
                                  const char* impedance);
  /// With its dimension and its cone, but not its friction.
  [[nodiscard]] ContactRules::Law contact_law(const Attributes& element);
  /// A joint's or a tendon's `stiffness` and `damping`.
  [[nodiscard]] Axis::Spring spring(const Attributes& element) const;

  Document document;
  Attributes compiler;
  Attributes option;
  double angle_unit;  ///< rad
  Model model;
  Names bodies{"body"}, joints{"joint"}, geoms{"geom"}, sites{"site"}, tendons{"tendon"};
  std::vector<Attributes> joint_elements;

 private:
  Attributes flags_;
  std::set<std::string> warned_;
};

/// The rotation that takes z to a unit vector by the shortest way.
Quat aim_z(const Vec3& direction);

class Mobility;

// In this order.
void read_bodies(Reader& reader);
void read_constraints(Reader& reader, const Mobility& mobility);
void read_actuators(Reader& reader, const Mobility& mobility);

}  // namespace wriggle::mjcf
