#include "physics/bullet/rotors.h"

#include <BulletDynamics/Featherstone/btMultiBody.h>

#include <Eigen/Cholesky>
#include <algorithm>

namespace wriggle {

bool folds_rotors(const BulletScene::Tree& tree) {
  constexpr std::size_t most_rotors = 100;
  std::size_t count = 0;
  for (const TableLink& link : tree.links) {
    for (const Axis& axis : link.joint) {
      // Bullet has a ball's rates in other axes, in which only a rotor alike on all three is the
      // same.
      const Axis& first = link.joint[0];
      if (axis.armature != first.armature || axis.spring.stiffness != first.spring.stiffness ||
          axis.spring.damping != first.spring.damping)
        return false;
      count += axis.armature > 0 ? 1 : 0;
    }
  }
  return tree.body && !tree.kinematic && count > 0 && count <= most_rotors;
}

Rotors::Rotors(const BulletScene::Tree& tree, double dt) : body_(tree.body.get()) {
  const int size = 6 + body_->getNumDofs();
  std::vector<double> inertias;
  std::vector<double> excess;  // Of each rate, over what its rotor and its spring alone would have.
  for (int i = 0; const TableLink& link : tree.links.subspan(1)) {
    const int first = 6 + body_->getLink(i++).m_dofOffset;
    if (link.joint.empty() || link.joint[0].armature <= 0) continue;
    const Axis::Spring& law = link.joint[0].spring;
    const double inertia = link.joint[0].armature + dt * (law.damping + dt * law.stiffness / 4);
    Vec3 own;
    for (int k = 0; const Axis& axis : link.joint) {
      const double pull = law.stiffness * (axis.spring.rest - axis.angle) - law.damping * axis.rate;
      own[k++] = axis.rate + dt * pull / inertia;
    }
    if (link.joint.size() == 3) own = inverse(link.inertia.link_from_centre.orientation) * own;
    for (int k = 0; k < std::ssize(link.joint); ++k) {
      places_.push_back(first + k);
      inertias.push_back(inertia);
      excess.push_back(body_->getVelocityVector()[first + k] - own[k]);
    }
  }

  const auto count = std::ssize(places_);
  Eigen::MatrixXd columns(size, count);
  Eigen::MatrixXd inner(count, count);
  btAlignedObjectArray<btScalar> numbers;
  btAlignedObjectArray<btVector3> vectors;
  for (int j = 0; j < count; ++j) {
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(size, places_[j]);
    body_->calcAccelerationDeltasMultiDof(unit.data(), &columns(0, j), numbers, vectors);
    for (int i = 0; i < count; ++i) inner(i, j) = columns(places_[i], j);
    inner(j, j) += 1 / inertias[j];
  }
  const Eigen::LLT<Eigen::MatrixXd> factors(inner);
  transfer_.resize(size * count);
  for (int i = 0; i < size; ++i) {
    const Eigen::VectorXd row = factors.solve(Eigen::VectorXd(columns.row(i)));
    for (int j = 0; j < count; ++j) transfer_[j * size + i] = row[j];
  }
  for (std::ptrdiff_t j = 0; j < count; ++j)
    body_->applyDeltaVeeMultiDof(&transfer_[j * size], -excess[j]);
}

void Rotors::slow_down(std::span<double> change) const {
  std::vector<double> rates(places_.size());
  std::ranges::transform(places_, rates.begin(), [&](int place) { return change[place]; });
  for (std::size_t j = 0; j < rates.size(); ++j) {
    for (std::size_t i = 0; i < change.size(); ++i)
      change[i] -= rates[j] * transfer_[j * change.size() + i];
  }
}

}  // namespace wriggle
