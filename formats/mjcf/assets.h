// The meshes, height fields and colours of an MJCF file. Each is read when it is first needed.
#pragma once

#include "formats/mjcf/reader.h"
#include "physics/description/mass.h"

namespace wriggle::mjcf {

class Assets {
 public:
  explicit Assets(Reader& reader);

  // Each of these is the one that a geom names.
  [[nodiscard]] std::shared_ptr<const Mesh> mesh(const Attributes& geom);
  [[nodiscard]] std::shared_ptr<const Mesh> hull(const Attributes& geom);
  /// At a unit density.
  [[nodiscard]] Lump bulk(const Attributes& geom);
  [[nodiscard]] std::shared_ptr<const HeightField> field(const Attributes& geom);
  [[nodiscard]] Colour colour(const Attributes& geom) const;

 private:
  struct MeshEntry {
    Attributes element;
    std::shared_ptr<const Mesh> mesh{};
    std::shared_ptr<const Mesh> hull{};
    std::optional<Lump> bulk{};
  };

  [[nodiscard]] std::filesystem::path locate(const Attributes& element) const;
  [[nodiscard]] Mesh load(const Attributes& element) const;

  Reader& reader_;
  Names mesh_names_{"mesh"}, field_names_{"height field"}, material_names_{"material"};
  std::vector<MeshEntry> meshes_;
  std::vector<std::pair<Attributes, std::shared_ptr<const HeightField>>> fields_;
  std::vector<Colour> materials_;
  std::size_t triangles_ = 0;
  std::size_t cells_ = 0;
};

/// A mesh of an ellipsoid with these radii.
Mesh ellipsoid_mesh(const Vec3& radii);

}  // namespace wriggle::mjcf
