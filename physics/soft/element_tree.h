// A tree of boxes over a soft body's triangles or beads.
#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <wriggle/bullet.h>

#include <vector>

namespace wriggle {

class ElementTree {
 public:
  /// Elements come in the order of their numbers. Boxes are kept a little wide, so that a body
  /// which hardly moves costs little.
  void put(int element, btDbvtVolume box) {
    if (element == std::ssize(leaves_)) {
      leaves_.push_back(tree_.insert(box, nullptr));
      leaves_.back()->dataAsInt = element;
    }
    tree_.update(leaves_[element], box, box.Extents().length() / 4);
  }

  /// In an order that depends on the past, and with some that are further.
  template <class Visit>
  void for_each_near(const Vec3& point, double reach, const Visit& visit) {
    struct Policy final : btDbvt::ICollide {
      explicit Policy(const Visit& given) : visit(given) {}
      using ICollide::Process;
      void Process(const btDbvtNode* leaf) override { visit(leaf->dataAsInt); }
      const Visit& visit;
    } policy(visit);
    tree_.collideTVNoStackAlloc(tree_.m_root, btDbvtVolume::FromCR(to_bullet(point), reach), stack_,
                                policy);
  }

 private:
  btDbvt tree_;
  std::vector<btDbvtNode*> leaves_;
  btNodeStack stack_;
};

}  // namespace wriggle
