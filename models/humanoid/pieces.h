// The shapes that a scene lists for a smart object, or for what a hand carries.
#pragma once

#include "models/parts/settings.h"

namespace wriggle::humanoid {

struct Piece {
  enum class Type { box, sphere, cylinder, capsule, cone };

  Type type = Type::box;
  Shape shape = default_shape(Shape::Kind::box);
  Vec3 position{};
  Vec3 axis{0, 0, 1};
  Paint paint{{0.76, 0.6, 0.42}};

  void declare(Parameters& parameters);
};

/// `key` leads to the list, for errors.
std::vector<Part> parts_of(const std::vector<Piece>& pieces, const std::string& key);

}  // namespace wriggle::humanoid
