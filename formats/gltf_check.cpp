// What the specification of glTF 2.0 requires of a file's indices, types and sizes.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "formats/bytes.h"
#include "formats/mesh_text.h"

namespace wriggle {
namespace {

using Json = nlohmann::json;

/// A value with the way to it, for messages.
class Item {
 public:
  Item(const Json& value, std::string path) : json(value), path_(std::move(path)) {}

  void require(bool sound, std::string_view otherwise) const {
    if (!sound) throw FormatError(fmt::format("{} {}", path_, otherwise));
  }
  [[nodiscard]] bool has(const std::string& key) const { return json.contains(key); }
  Item operator[](const std::string& key) const {
    require(has(key), fmt::format("has no '{}'", key));
    return {json[key], path_ + "." + key};
  }
  /// None if there is no such key.
  [[nodiscard]] std::vector<Item> list(const std::string& key) const {
    std::vector<Item> items;
    if (!has(key)) return items;
    (*this)[key].require(json[key].is_array(), "is not a list");
    for (const Json& item : json[key])
      items.emplace_back(item, fmt::format("{}.{}.{}", path_, key, items.size()));
    return items;
  }
  [[nodiscard]] std::uint64_t whole() const {
    require(json.is_number_unsigned() && json < 1U << 30U, "is not a whole number in range");
    return json;
  }
  [[nodiscard]] std::uint64_t whole_or_zero(const std::string& key) const {
    return has(key) ? (*this)[key].whole() : 0;
  }
  [[nodiscard]] const Item& among(std::span<const Item> items) const {
    require(whole() < items.size(), "refers to nothing");
    return items[whole()];
  }
  [[nodiscard]] std::uint64_t among(const std::map<Json, std::uint64_t>& known) const {
    require(json.is_primitive() && known.contains(json), "is not one that glTF has");
    return known.at(json);
  }

  const Json& json;

 private:
  std::string path_;
};

class Checker {
 public:
  explicit Checker(const Item& file) : file_(file) {}

  void check() const {
    for (const Item& view : views_) {
      view.require(view.whole_or_zero("byteOffset") + view["byteLength"].whole() <=
                       view["buffer"].among(buffers_)["byteLength"].whole(),
                   "reaches beyond its buffer");
    }
    for (const Item& accessor : accessors_) check_accessor(accessor);
    for (const Item& mesh : meshes_) {
      mesh.require(!mesh.list("primitives").empty(), "has no primitives");
      for (const Item& primitive : mesh.list("primitives")) check_primitive(primitive);
    }
    for (const Item& skin : skins_) {
      const std::vector<Item> joints = skin.list("joints");
      skin.require(!joints.empty(), "has no joints");
      for (const Item& joint : joints) std::ignore = joint.among(nodes_);
      // The specification does without these, but assimp does not.
      skin.require(count_of(skin["inverseBindMatrices"], "MAT4") >= joints.size(),
                   "has too few inverse bind matrices");
    }
    check_nodes();
  }

 private:
  void check_accessor(const Item& accessor) const {
    static const std::map<Json, std::uint64_t> bytes{{5120, 1}, {5121, 1}, {5122, 2},
                                                     {5123, 2}, {5125, 4}, {5126, 4}};
    static const std::map<Json, std::uint64_t> numbers{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3},
                                                       {"VEC4", 4},   {"MAT2", 4}, {"MAT3", 9},
                                                       {"MAT4", 16}};
    const std::uint64_t size =
        accessor["componentType"].among(bytes) * accessor["type"].among(numbers);
    const std::uint64_t count = accessor["count"].whole();
    const bool compressed = std::ranges::any_of(file_.list("extensionsUsed"), [](const Item& name) {
      return name.json == "KHR_draco_mesh_compression";
    });
    if (count == 0 || (!accessor.has("bufferView") && (compressed || accessor.has("sparse"))))
      return;
    const Item& view = accessor["bufferView"].among(views_);
    const std::uint64_t stride = std::max(size, view.whole_or_zero("byteStride"));
    accessor.require(accessor.whole_or_zero("byteOffset") + (count - 1) * stride + size <=
                         view["byteLength"].whole(),
                     "reaches beyond its buffer view");
  }

  /// Of the accessor with that index, which must have the type unless that is empty.
  [[nodiscard]] std::uint64_t count_of(const Item& index, const std::string& type = {}) const {
    const Item& accessor = index.among(accessors_);
    index.require(type.empty() || accessor["type"].json == type, "is not of " + type);
    return accessor["count"].whole();
  }

  void check_primitive(const Item& primitive) const {
    if (primitive.has("indices")) std::ignore = count_of(primitive["indices"], "SCALAR");
    const Item attributes = primitive["attributes"];
    const std::uint64_t vertices = count_of(attributes["POSITION"], "VEC3");
    for (const auto& entry : attributes.json.items()) {
      const std::string& name = entry.key();
      const bool skinning = name.starts_with("JOINT") || name.starts_with("WEIGHT");
      if (!skinning) continue;
      const std::string set = name.substr(name.find('_') + 1);
      attributes.require(set.size() == 1 && set >= "0" && set <= "9", "has an unknown " + name);
      for (char earlier = '0'; earlier <= set[0]; ++earlier) {
        for (const std::string part : {"JOINTS_", "WEIGHTS_"}) {
          const Item values = attributes[part + earlier];
          values.require(count_of(values, "VEC4") == vertices, "is not one for each vertex");
        }
      }
      attributes.require(name == "JOINTS_" + set || name == "WEIGHTS_" + set,
                         "has an unknown " + name);
    }
  }

  /// They must form trees.
  void check_nodes() const {
    std::vector<const Item*> parents(nodes_.size());
    for (const Item& node : nodes_) {
      if (node.has("mesh")) std::ignore = node["mesh"].among(meshes_);
      if (node.has("skin")) std::ignore = node["skin"].among(skins_);
      for (const Item& child : node.list("children")) {
        std::ignore = child.among(nodes_);
        child.require(std::exchange(parents[child.whole()], &node) == nullptr, "has two parents");
      }
    }
    constexpr int deepest = 1000;
    for (const Item& node : nodes_) {
      int depth = 0;
      for (const Item* above = &node; above != nullptr; above = parents[above - nodes_.data()])
        node.require(++depth <= deepest, "lies in a ring, or over 1,000 nodes deep");
    }
  }

  const Item& file_;
  std::vector<Item> buffers_ = file_.list("buffers");
  std::vector<Item> views_ = file_.list("bufferViews");
  std::vector<Item> accessors_ = file_.list("accessors");
  std::vector<Item> meshes_ = file_.list("meshes");
  std::vector<Item> skins_ = file_.list("skins");
  std::vector<Item> nodes_ = file_.list("nodes");
};

}  // namespace

bool check_gltf(std::string_view bytes, const std::string& file) try {
  // In a binary file, the JSON follows a header that ends with its length and its kind.
  constexpr std::size_t header = 20;
  if (bytes.starts_with("glTF") && bytes.size() >= header) {
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[header - 8], sizeof length);
    bytes = bytes.substr(header, length);
  }
  const Json json = Json::parse(bytes);
  const Item gltf(json, "glTF");
  const Json& version = gltf["asset"]["version"].json;
  if (!version.is_string() || !version.get<std::string>().starts_with("2")) return false;
  Checker(gltf).check();
  return true;
} catch (const std::exception& error) {
  throw FormatError(fmt::format("{}: the mesh is damaged or cut off: {}", file, error.what()));
}

}  // namespace wriggle
