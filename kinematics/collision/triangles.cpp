#include "kinematics/collision/triangles.h"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "formats/convex_pieces.h"

namespace wriggle::collision {
namespace {

btVector3 vector_of(const Vec3& v) { return {v.x, v.y, v.z}; }

}  // namespace

Triangles::Triangles(std::shared_ptr<const Mesh> mesh, const Vec3& centre)
    : mesh_(std::move(mesh)), centre_(centre) {}

Triangles::~Triangles() = default;

Triangles::Corners Triangles::corners(int triangle) const {
  const auto& [i, j, k] = mesh_->triangles[triangle];
  return {mesh_->vertices[i] - centre_, mesh_->vertices[j] - centre_, mesh_->vertices[k] - centre_};
}

void Triangles::for_each_in(const Vec3& low, const Vec3& high,
                            const std::function<bool(const Corners&)>& visit) const {
  std::call_once(built_, [this] {
    tree_ = std::make_unique<btDbvt>();
    for (int t = 0; t < std::ssize(mesh_->triangles); ++t) {
      const auto [a, b, c] = corners(t);
      const std::array points{vector_of(a), vector_of(b), vector_of(c)};
      tree_->insert(btDbvtVolume::FromPoints(points.data(), 3), nullptr)->dataAsInt = t;
    }
    tree_->optimizeTopDown(4);
  });
  const btDbvtVolume box = btDbvtVolume::FromMM(vector_of(low), vector_of(high));
  for (std::vector<const btDbvtNode*> open{tree_->m_root}; !open.empty();) {
    const btDbvtNode* node = open.back();
    open.pop_back();
    if (node == nullptr || !Intersect(node->volume, box)) continue;
    if (node->isinternal()) {
      open.insert(open.end(), {node->childs[0], node->childs[1]});
    } else if (!visit(corners(node->dataAsInt))) {
      return;
    }
  }
}

bool Triangles::encloses(const Vec3& point) const {
  return wriggle::encloses(*mesh_, point + centre_);
}

}  // namespace wriggle::collision
