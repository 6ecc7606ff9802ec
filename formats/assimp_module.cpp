#include "formats/assimp_module.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <map>
#include <set>
#include <span>

namespace {

using ReadBuffer = std::function<const std::string*(const std::string&)>;

/// Keeps assimp from opening any file itself.
class Buffers final : public Assimp::IOSystem {
 public:
  explicit Buffers(const ReadBuffer& read) : read_(read) {}

  bool Exists(const char* /*file*/) const override { return false; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* file, const char* /*mode*/) override {
    const std::string* bytes = read_(file);
    if (bytes == nullptr) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                      bytes->size());
  }
  void Close(Assimp::IOStream* file) override { delete file; }

 private:
  const ReadBuffer& read_;
};

/// Null, after setting `error`, if it cannot be read.
const aiScene* import_scene(Assimp::Importer& importer, const std::string& bytes,
                            const std::string& extension, const ReadBuffer& read_buffer,
                            unsigned steps, std::string& error) {
  importer.SetIOHandler(new Buffers(read_buffer));  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  // These go before the validation, which would refuse a mesh for two cameras of one name.
  importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                              aiComponent_CAMERAS | aiComponent_LIGHTS | aiComponent_ANIMATIONS);
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                     aiProcess_RemoveComponent, extension.c_str());
  if (scene != nullptr)
    scene = importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                         steps);
  if (scene == nullptr) error = importer.GetErrorString();
  return scene;
}

wriggle::Vec3 vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

class RigReader {
 public:
  RigReader(const aiScene& scene, wriggle::Rig& rig) : scene_(scene), rig_(rig) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
      for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones))
        joints_.insert(bone->mName.C_Str());
    }
    visit(*scene.mRootNode, {}, -1);
    for (const auto& [mesh, world_from_mesh, bone] : meshes_) {
      if (mesh->HasBones() || bone >= 0) add(*mesh, world_from_mesh, bone);
    }
  }

  bool textured = false;

 private:
  struct Placed {
    const aiMesh* mesh;
    aiMatrix4x4 world_from_mesh;
    int bone;
  };

  /// The bones are the skins' joints, and all beneath them that is not a mesh.
  void visit(const aiNode& node, const aiMatrix4x4& world_from_parent, int bone) {
    const aiMatrix4x4 world_from_node = world_from_parent * node.mTransformation;
    if (joints_.contains(node.mName.C_Str()) || (bone >= 0 && node.mNumMeshes == 0)) {
      aiVector3D scaling;
      aiQuaternion turn;
      aiVector3D place;
      world_from_node.Decompose(scaling, turn, place);
      rig_.bones.push_back(
          {node.mName.C_Str(),
           bone,
           {vector_of(place), normalized(wriggle::Quat{turn.x, turn.y, turn.z, turn.w})}});
      bone = static_cast<int>(rig_.bones.size()) - 1;
      bones_.try_emplace(node.mName.C_Str(), bone, world_from_node);
    }
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
      meshes_.push_back({scene_.mMeshes[mesh], world_from_node, bone});
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
      visit(*child, world_from_node, bone);
  }

  void add(const aiMesh& mesh, const aiMatrix4x4& world_from_mesh, int holder) {
    struct Pull {
      float weight;
      int bone;
      wriggle::Vec3 place;
    };
    std::vector<std::vector<Pull>> pulls(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto found = bones_.find(bone->mName.C_Str());
      if (found == bones_.end()) continue;
      const aiMatrix4x4 bound = found->second.second * bone->mOffsetMatrix;
      for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight > 0)
          pulls[vertex].push_back(
              {weight, found->second.first, vector_of(bound * mesh.mVertices[vertex])});
      }
    }
    const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
    aiColor4D paint(0.6F, 0.6F, 0.6F, 1);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, paint);
    textured = textured || material.GetTextureCount(aiTextureType_DIFFUSE) > 0;

    const auto first = static_cast<int>(rig_.influences.size());
    for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
      std::vector<Pull>& own = pulls[vertex];
      if (own.empty())
        own.push_back(
            {1, std::max(holder, 0), vector_of(world_from_mesh * mesh.mVertices[vertex])});
      std::ranges::stable_sort(own, std::greater(), &Pull::weight);
      own.resize(std::min<std::size_t>(own.size(), 4));
      float sum = 0;
      for (const Pull& pull : own) sum += pull.weight;
      wriggle::Rig::Influence& influence = rig_.influences.emplace_back();
      wriggle::Vec3& place = rig_.skin.mesh.vertices.emplace_back();
      for (std::size_t k = 0; k < own.size(); ++k) {
        influence.bones[k] = static_cast<std::uint16_t>(own[k].bone);
        influence.weights[k] = own[k].weight / sum;
        place += influence.weights[k] * own[k].place;
      }
      const aiColor4D tint = mesh.HasVertexColors(0) ? paint * mesh.mColors[0][vertex] : paint;
      const auto shown = [](float light) {
        return std::pow(std::clamp(light, 0.0F, 1.0F), 1 / 2.2F);
      };
      rig_.skin.colours.push_back({shown(tint.r), shown(tint.g), shown(tint.b)});
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      const auto corner = [&](int i) { return first + static_cast<int>(face.mIndices[i]); };
      if (face.mNumIndices == 3)
        rig_.skin.mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    }
  }

  const aiScene& scene_;
  wriggle::Rig& rig_;
  std::set<std::string> joints_;
  std::map<std::string, std::pair<int, aiMatrix4x4>> bones_;
  std::vector<Placed> meshes_;
};

}  // namespace

void wriggle_import_rig(const std::string& bytes, const std::string& extension,
                        const ReadBuffer& read_buffer, wriggle::Rig& rig, bool& textured,
                        std::string& error) {
  Assimp::Importer importer;
  if (const aiScene* scene = import_scene(importer, bytes, extension, read_buffer, 0, error))
    textured = RigReader(*scene, rig).textured;
}

void wriggle_import_triangles(const std::string& bytes, const std::string& extension,
                              const ReadBuffer& read_buffer, std::vector<wriggle::Vec3>& corners,
                              std::string& error) {
  Assimp::Importer importer;
  const aiScene* scene =
      import_scene(importer, bytes, extension, read_buffer, aiProcess_PreTransformVertices, error);
  if (scene == nullptr) return;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const unsigned index : std::span(face.mIndices, 3)) {
        corners.push_back(vector_of(mesh->mVertices[index]));
      }
    }
  }
}
