#include "formats/assimp_module.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <span>

namespace {

/// Keeps assimp from opening the materials and textures that a mesh names.
class NoFiles final : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*file*/) const override { return false; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*file*/) override {}
};

}  // namespace

void wriggle_import_triangles(const std::string& bytes, const std::string& extension,
                              std::vector<wriggle::Vec3>& corners, std::string& error) {
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  const aiScene* scene = importer.ReadFileFromMemory(
      bytes.data(), bytes.size(),
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices,
      extension.c_str());
  if (scene == nullptr) {
    error = importer.GetErrorString();
    return;
  }
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      for (const unsigned index : std::span(face.mIndices, 3)) {
        const aiVector3D& corner = mesh->mVertices[index];
        corners.push_back({corner.x, corner.y, corner.z});
      }
    }
  }
}
