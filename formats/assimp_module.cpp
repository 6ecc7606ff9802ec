#include "formats/assimp_module.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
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

}  // namespace

void wriggle_import_triangles(const std::string& bytes, const std::string& extension,
                              const ReadBuffer& read_buffer, std::vector<wriggle::Vec3>& corners,
                              std::string& error) {
  Assimp::Importer importer;
  importer.SetIOHandler(new Buffers(read_buffer));  // The importer owns it.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  // These go before the validation, which would refuse a mesh for two cameras of one name.
  importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                              aiComponent_CAMERAS | aiComponent_LIGHTS | aiComponent_ANIMATIONS);
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                     aiProcess_RemoveComponent, extension.c_str());
  if (scene != nullptr) {
    scene = importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                         aiProcess_PreTransformVertices);
  }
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
