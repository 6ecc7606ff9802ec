#include "viewer/gltf_file.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <sstream>

#include "runner/error.h"

namespace wriggle::viewer {
namespace {

using Joints4 = std::array<std::uint16_t, 4>;

constexpr std::size_t most_bytes = std::size_t{2} << 30U;

template <class List>
int append(List& list, typename List::value_type item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

/// Column by column.
std::array<float, 16> matrix_of(const Pose& pose) {
  std::array<float, 16> matrix{};
  for (std::size_t i = 0; const Vec3& column : {pose.orientation * Vec3{1, 0, 0}, pose.orientation * Vec3{0, 1, 0},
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
    model.asset.version = "2.0";
    model.asset.generator = "Wriggle";
    model.buffers.resize(1);
    model.scenes.resize(1);
    model.scenes[0].nodes = {0};
    model.defaultScene = 0;
    // glTF has y up.
    model.nodes.resize(1);
    model.nodes[0].name = "scene";
    model.nodes[0].rotation = {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
    for (const char* mode : {"OPAQUE", "BLEND"}) {
      tinygltf::Material& material = model.materials.emplace_back();
      material.name = mode[0] == 'O' ? "solid" : "translucent";
      material.alphaMode = mode;
      material.pbrMetallicRoughness.metallicFactor = 0;
      material.pbrMetallicRoughness.roughnessFactor = 0.6;
    }
    animation.name = "motion";
    times_ = store(times, TINYGLTF_TYPE_SCALAR);
  }

  /// Returns an accessor. `Item` is a number, or an array of them.
  template <class Item>
  int store(const std::vector<Item>& items, int type) {
    std::vector<unsigned char>& data = model.buffers[0].data;
    const auto bytes = std::as_bytes(std::span(items));
    if (data.size() + bytes.size() > most_bytes)
      throw Error("the export would be over 2 GB; give a lower --fps or a shorter duration");
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    data.resize(data.size() + bytes.size());
    std::memcpy(&data[view.byteOffset], bytes.data(), bytes.size());

    tinygltf::Accessor accessor;
    accessor.bufferView = append(model.bufferViews, view);
    accessor.type = type;
    accessor.count = items.size();
    accessor.componentType = std::is_same_v<Item, Joints4> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : std::is_integral_v<Item> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT
                                                      : TINYGLTF_COMPONENT_TYPE_FLOAT;
    if constexpr (std::is_same_v<Item, float>) {
      accessor.minValues = {std::ranges::min(items)};
      accessor.maxValues = {std::ranges::max(items)};
    } else if constexpr (std::is_same_v<Item, Floats3>) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] =
            std::ranges::minmax(items, {}, [&](const Floats3& v) { return v[axis]; });
        accessor.minValues.push_back(low[axis]);
        accessor.maxValues.push_back(high[axis]);
      }
    }
    return append(model.accessors, accessor);
  }

  void animate(int node, const char* property, int values) {
    tinygltf::AnimationSampler sampler;
    sampler.input = times_;
    sampler.output = values;
    tinygltf::AnimationChannel channel;
    channel.sampler = append(animation.samplers, sampler);
    channel.target_node = node;
    channel.target_path = property;
    animation.channels.push_back(channel);
  }

  /// Returns the node's own value, which is the first unless it has a `rest`.
  template <class Item>
  std::vector<double> track(int node, const char* property, std::vector<Item> values, bool rest) {
    const Item own = values[0];
    if (rest) values.erase(values.begin());
    if (std::ranges::count(values, own) < std::ssize(values))
      animate(node, property, store(values, own.size() == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_VEC4));
    return {own.begin(), own.end()};
  }

  /// With `rest`, the first pose is the node's own, and not one of those over time.
  int add_node(const std::string& name, int parent, const std::vector<Pose>& poses, bool rest = false) {
    std::vector<Floats3> places;
    std::vector<Floats4> turns;
    Quat last;
    for (const auto& [place, q] : poses) {
      // q and −q are one rotation, but the way between them is a whole turn.
      const double sign = q.x * last.x + q.y * last.y + q.z * last.z + q.w * last.w < 0 ? -1 : 1;
      last = {sign * q.x, sign * q.y, sign * q.z, sign * q.w};
      places.push_back(floats(place));
      turns.push_back({static_cast<float>(last.x), static_cast<float>(last.y), static_cast<float>(last.z), static_cast<float>(last.w)});
    }
    const auto number = static_cast<int>(model.nodes.size());
    tinygltf::Node node;
    node.name = name;
    node.translation = track(number, "translation", places, rest);
    node.rotation = track(number, "rotation", turns, rest);
    model.nodes.push_back(node);
    model.nodes[parent].children.push_back(number);
    return number;
  }

  void show(int node, int mesh) {
    model.nodes[node].mesh = mesh;
    if (!model.meshes[mesh].primitives[0].targets.empty()) animate(node, "weights", one_by_one());
  }

  /// Weights by which frame i shows morph target i alone. All skins share them.
  int one_by_one() {
    if (weights_ >= 0) return weights_;
    if (frames * frames * sizeof(float) > most_bytes / 8)
      throw Error(
          "a soft body can have 8,192 frames at most; give a lower --fps or a shorter duration");
    std::vector<float> weights(frames * frames);
    for (std::size_t i = 0; i < frames; ++i) weights[i * frames + i] = 1;
    return weights_ = store(weights, TINYGLTF_TYPE_SCALAR);
  }

  tinygltf::Model model;
  tinygltf::Animation animation;
  std::size_t frames;

 private:
  int times_ = -1;
  int weights_ = -1;
};

GltfFile::GltfFile(const std::vector<float>& times) : parts_(std::make_unique<Parts>(times)) {}
GltfFile::~GltfFile() = default;

int GltfFile::add_mesh(const std::string& name, const Triangles& triangles,
                       const std::vector<std::vector<Floats3>>& offsets, const std::vector<Rig::Influence>& influences) {
  std::vector<Floats3> positions;
  std::vector<Floats3> normals;
  std::vector<Floats4> colours;
  for (const Vertex& vertex : triangles.vertices) {
    const Vec3 normal{vertex.normal[0], vertex.normal[1], vertex.normal[2]};
    positions.push_back(vertex.position);
    normals.push_back(norm(normal) > 0 ? floats(normalized(normal)) : Floats3{0, 0, 1});
    colours.push_back(vertex.colour);
  }
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material =
      std::ranges::any_of(colours, [](const Floats4& c) { return c[3] < 0.99F; }) ? 1 : 0;
  primitive.indices = parts_->store(triangles.indices, TINYGLTF_TYPE_SCALAR);
  primitive.attributes = {{"POSITION", parts_->store(positions, TINYGLTF_TYPE_VEC3)},
                          {"NORMAL", parts_->store(normals, TINYGLTF_TYPE_VEC3)},
                          {"COLOR_0", parts_->store(colours, TINYGLTF_TYPE_VEC4)}};
  if (!influences.empty()) {
    std::vector<Joints4> joints;
    std::vector<Floats4> weights;
    for (const Rig::Influence& influence : influences) {
      joints.push_back(influence.bones);
      weights.push_back(influence.weights);
    }
    primitive.attributes["JOINTS_0"] = parts_->store(joints, TINYGLTF_TYPE_VEC4);
    primitive.attributes["WEIGHTS_0"] = parts_->store(weights, TINYGLTF_TYPE_VEC4);
  }
  for (const std::vector<Floats3>& target : offsets)
    primitive.targets.push_back({{"POSITION", parts_->store(target, TINYGLTF_TYPE_VEC3)}});
  tinygltf::Mesh mesh;
  mesh.name = name;
  mesh.primitives = {primitive};
  return append(parts_->model.meshes, mesh);
}

void GltfFile::add_node(const std::string& name, int mesh, const std::vector<Pose>& poses,
                        const std::vector<double>& scales) {
  std::vector<Floats3> sizes;
  sizes.reserve(scales.size());
  for (const double scale : scales) sizes.push_back(floats({scale, scale, scale}));
  const int node = parts_->add_node(name, 0, poses);
  parts_->model.nodes[node].scale = parts_->track(node, "scale", sizes, false);
  parts_->show(node, mesh);
}

void GltfFile::add_armature(const std::string& name, const Rig& rig, int mesh, const std::vector<std::vector<Pose>>& poses) {
  const int armature = parts_->add_node(name, 0, {Pose{}});
  tinygltf::Skin skin;
  skin.name = name;
  std::vector<std::array<float, 16>> bone_from_mesh;
  for (std::size_t i = 0; i < rig.bones.size(); ++i) {
    const Rig::Bone& bone = rig.bones[i];
    const bool root = bone.parent < 0;
    std::vector<Pose> own{root ? bone.rest : inverse(rig.bones[bone.parent].rest) * bone.rest};
    for (const std::vector<Pose>& frame : poses) own.push_back(root ? frame[i] : inverse(frame[bone.parent]) * frame[i]);
    skin.joints.push_back(parts_->add_node(bone.name, root ? armature : skin.joints[bone.parent], own, true));
    bone_from_mesh.push_back(matrix_of(inverse(bone.rest)));
  }
  skin.inverseBindMatrices = parts_->store(bone_from_mesh, TINYGLTF_TYPE_MAT4);
  const int node = parts_->add_node(name + ".skin", armature, {Pose{}});
  parts_->model.nodes[node].skin = append(parts_->model.skins, skin);
  parts_->show(node, mesh);
}

std::string GltfFile::bytes() {
  if (!parts_->animation.channels.empty()) parts_->model.animations = {parts_->animation};
  std::ostringstream out;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&parts_->model, out, false, true))
    throw Error("the glTF file could not be made");
  return std::move(out).str();
}

}  // namespace wriggle::viewer
