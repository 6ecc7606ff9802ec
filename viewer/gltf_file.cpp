#include "viewer/gltf_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runner/error.h"

namespace wriggle::viewer {
namespace {

using Json = nlohmann::json;
using Joints4 = std::array<std::uint16_t, 4>;

constexpr std::size_t most_bytes = std::size_t{2} << 30U;

int append(Json& list, Json item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

std::string little_endian(std::size_t number) {
  std::string bytes;
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

/// Column by column.
std::array<float, 16> matrix_of(const Pose& pose) {
  std::array<float, 16> matrix{};
  for (std::size_t i = 0;
       const Vec3& column : {pose.orientation * Vec3{1, 0, 0}, pose.orientation * Vec3{0, 1, 0},
                             pose.orientation * Vec3{0, 0, 1}, pose.position}) {
    std::ranges::copy(floats(column), &matrix.at(4 * i++));
  }
  matrix[15] = 1;
  return matrix;
}

}  // namespace

class GltfFile::Parts {
 public:
  explicit Parts(const std::vector<float>& times) : frames(times.size()) {
    model["asset"] = {{"version", "2.0"}, {"generator", "Wriggle"}};
    model["scene"] = 0;
    model["scenes"][0]["nodes"][0] = 0;
    // glTF has y up.
    model["nodes"][0] = {{"name", "scene"}, {"rotation", {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)}}};
    for (const auto& [name, mode] : {std::pair("solid", "OPAQUE"), {"translucent", "BLEND"}}) {
      append(model["materials"],
             {{"name", name},
              {"alphaMode", mode},
              {"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.6}}}});
    }
    times_ = store(times, "SCALAR");
  }

  /// Returns an accessor. `Item` is a number, or an array of them.
  template <class Item>
  int store(const std::vector<Item>& items, const char* type) {
    constexpr int uint16 = 5123, uint32 = 5125, float32 = 5126;
    const std::size_t size = items.size() * sizeof(Item);
    if (buffer.size() + size > most_bytes)
      throw Error("the export would be over 2 GB; give a lower --fps or a shorter duration");
    Json accessor{{"bufferView",
                   append(model["bufferViews"],
                          {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}})},
                  {"type", type},
                  {"count", items.size()},
                  {"componentType", std::is_same_v<Item, Joints4> ? uint16
                                    : std::is_integral_v<Item>    ? uint32
                                                                  : float32}};
    buffer.append(reinterpret_cast<const char*>(items.data()), size);
    if constexpr (std::is_same_v<Item, float>) {
      accessor["min"][0] = std::ranges::min(items);
      accessor["max"][0] = std::ranges::max(items);
    } else if constexpr (std::is_same_v<Item, Floats3>) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] =
            std::ranges::minmax(items, {}, [&](const Floats3& v) { return v[axis]; });
        accessor["min"].push_back(low[axis]);
        accessor["max"].push_back(high[axis]);
      }
    }
    return append(model["accessors"], std::move(accessor));
  }

  void animate(int node, const char* property, int values) {
    Json& animation = model["animations"][0];
    animation["name"] = "motion";
    const int sampler = append(animation["samplers"], {{"input", times_}, {"output", values}});
    append(animation["channels"],
           {{"sampler", sampler}, {"target", {{"node", node}, {"path", property}}}});
  }

  /// Returns the node's own value, which is the first unless it has a `rest`.
  template <class Item>
  Item track(int node, const char* property, std::vector<Item> values, bool rest) {
    const Item own = values[0];
    if (rest) values.erase(values.begin());
    if (std::ranges::count(values, own) < std::ssize(values))
      animate(node, property, store(values, own.size() == 3 ? "VEC3" : "VEC4"));
    return own;
  }

  /// With `rest`, the first pose is the node's own, and not one of those over time.
  int add_node(const std::string& name, int parent, const std::vector<Pose>& poses,
               bool rest = false) {
    std::vector<Floats3> places;
    std::vector<Floats4> turns;
    Quat last;
    for (const auto& [place, q] : poses) {
      // q and −q are one rotation, but the way between them is a whole turn.
      const double sign = q.x * last.x + q.y * last.y + q.z * last.z + q.w * last.w < 0 ? -1 : 1;
      last = {sign * q.x, sign * q.y, sign * q.z, sign * q.w};
      places.push_back(floats(place));
      turns.push_back({static_cast<float>(last.x), static_cast<float>(last.y),
                       static_cast<float>(last.z), static_cast<float>(last.w)});
    }
    const int node = append(model["nodes"], {{"name", name}});
    model["nodes"][node]["translation"] = track(node, "translation", places, rest);
    model["nodes"][node]["rotation"] = track(node, "rotation", turns, rest);
    model["nodes"][parent]["children"].push_back(node);
    return node;
  }

  void show(int node, int mesh) {
    model["nodes"][node]["mesh"] = mesh;
    if (model["meshes"][mesh]["primitives"][0].contains("targets"))
      animate(node, "weights", one_by_one());
  }

  /// Weights by which frame i shows morph target i alone. All skins share them.
  int one_by_one() {
    if (weights_ >= 0) return weights_;
    if (frames * frames * sizeof(float) > most_bytes / 8)
      throw Error(
          "a soft body can have 8,192 frames at most; give a lower --fps or a shorter duration");
    std::vector<float> weights(frames * frames);
    for (std::size_t i = 0; i < frames; ++i) weights[i * frames + i] = 1;
    return weights_ = store(weights, "SCALAR");
  }

  Json model;
  std::string buffer;
  std::size_t frames;

 private:
  int times_ = -1;
  int weights_ = -1;
};

GltfFile::GltfFile(const std::vector<float>& times) : parts_(std::make_unique<Parts>(times)) {}
GltfFile::~GltfFile() = default;

int GltfFile::add_mesh(const std::string& name, const Triangles& triangles,
                       const std::vector<std::vector<Floats3>>& offsets,
                       const std::vector<Rig::Influence>& influences) {
  std::vector<Floats3> positions;
  std::vector<Floats3> normals;
  std::vector<Floats4> colours;
  for (const Vertex& vertex : triangles.vertices) {
    const Vec3 normal{vertex.normal[0], vertex.normal[1], vertex.normal[2]};
    positions.push_back(vertex.position);
    normals.push_back(norm(normal) > 0 ? floats(normalized(normal)) : Floats3{0, 0, 1});
    colours.push_back(vertex.colour);
  }
  Json primitive;
  primitive["material"] =
      std::ranges::any_of(colours, [](const Floats4& c) { return c[3] < 0.99F; }) ? 1 : 0;
  primitive["indices"] = parts_->store(triangles.indices, "SCALAR");
  primitive["attributes"] = {{"POSITION", parts_->store(positions, "VEC3")},
                             {"NORMAL", parts_->store(normals, "VEC3")},
                             {"COLOR_0", parts_->store(colours, "VEC4")}};
  if (!influences.empty()) {
    std::vector<Joints4> joints;
    std::vector<Floats4> weights;
    for (const Rig::Influence& influence : influences) {
      joints.push_back(influence.bones);
      weights.push_back(influence.weights);
    }
    primitive["attributes"]["JOINTS_0"] = parts_->store(joints, "VEC4");
    primitive["attributes"]["WEIGHTS_0"] = parts_->store(weights, "VEC4");
  }
  for (const std::vector<Floats3>& target : offsets)
    append(primitive["targets"], {{"POSITION", parts_->store(target, "VEC3")}});
  return append(parts_->model["meshes"],
                {{"name", name}, {"primitives", Json::array({primitive})}});
}

void GltfFile::add_node(const std::string& name, int mesh, const std::vector<Pose>& poses,
                        const std::vector<double>& scales) {
  std::vector<Floats3> sizes;
  sizes.reserve(scales.size());
  for (const double scale : scales) sizes.push_back(floats({scale, scale, scale}));
  const int node = parts_->add_node(name, 0, poses);
  parts_->model["nodes"][node]["scale"] = parts_->track(node, "scale", sizes, false);
  parts_->show(node, mesh);
}

void GltfFile::add_armature(const std::string& name, const Rig& rig, int mesh,
                            const std::vector<std::vector<Pose>>& poses) {
  const int armature = parts_->add_node(name, 0, {Pose{}});
  std::vector<int> joints;
  std::vector<std::array<float, 16>> bone_from_mesh;
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    const Rig::Bone& bone = rig.bones[i];
    const bool root = bone.parent < 0;
    std::vector<Pose> own{root ? bone.rest : inverse(rig.bones[bone.parent].rest) * bone.rest};
    for (const std::vector<Pose>& frame : poses)
      own.push_back(root ? frame[i] : inverse(frame[bone.parent]) * frame[i]);
    joints.push_back(parts_->add_node(bone.name, root ? armature : joints[bone.parent], own, true));
    bone_from_mesh.push_back(matrix_of(inverse(bone.rest)));
  }
  const int matrices = parts_->store(bone_from_mesh, "MAT4");
  const int node = parts_->add_node(name + ".skin", armature, {Pose{}});
  parts_->model["nodes"][node]["skin"] =
      append(parts_->model["skins"],
             {{"name", name}, {"joints", joints}, {"inverseBindMatrices", matrices}});
  parts_->show(node, mesh);
}

std::string GltfFile::bytes() {
  const std::string& buffer = parts_->buffer;
  parts_->model["buffers"][0]["byteLength"] = buffer.size();
  std::string text = parts_->model.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize((text.size() + 3) / 4 * 4, ' ');
  return "glTF" + little_endian(2) + little_endian(28 + text.size() + buffer.size()) +
         little_endian(text.size()) + "JSON" + text + little_endian(buffer.size()) + "BIN" + '\0' +
         buffer;
}

}  // namespace wriggle::viewer
