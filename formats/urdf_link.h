// The part of the URDF reader that reads one <link>.
#pragma once

#include <map>
#include <set>

#include "formats/urdf.h"
#include "formats/urdf_paths.h"
#include "formats/xml.h"

namespace wriggle::urdf {

/// Of lengths and angles; the collision checker works in single precision.
inline constexpr double largest = 1e6;

/// Three numbers, or `otherwise` if the element or the attribute is absent.
Vec3 read_vector(const XmlFile& file, const XmlFile::Element* element, const char* attribute,
                 const Vec3& otherwise);

/// The <origin> within `parent`.
Pose read_origin(const XmlFile& file, const XmlFile::Element& parent);

class LinkReader {
 public:
  /// Both must outlive the reader.
  LinkReader(XmlFile& file, std::vector<std::string>& warnings);

  /// Everything but the link's parent, joint and friction.
  Link read(XmlFile::Element& element);

 private:
  using Element = XmlFile::Element;

  void learn_materials(Element& parent);
  [[nodiscard]] Colour colour(Element& material) const;
  Inertial inertial(Element& element);
  [[nodiscard]] double length(const Element& element, const char* attribute) const;
  void count(const Element& element, const Shape& shape);
  void warn(const Element& element, std::string_view cause);

  /// None for a shape that is passed over.
  std::optional<Part> part(Element& element);
  Vec3 scale(const Element& mesh);
  std::filesystem::path locate(const Element& mesh);
  std::shared_ptr<const Mesh> mesh(const Element& element, const Vec3& scale);

  XmlFile& file_;
  std::vector<std::string>& warnings_;
  MeshFinder finder_;
  std::set<std::filesystem::path> guessed_folders_;
  bool listed_paths_ = false;
  std::map<std::string, Colour> materials_;
  std::map<std::filesystem::path, std::shared_ptr<const Mesh>> meshes_;
  std::size_t shapes_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace wriggle::urdf
