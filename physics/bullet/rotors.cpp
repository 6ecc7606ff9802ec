#include "physics/bullet/rotors.h"

#include <BulletDynamics/Featherstone/btMultiBody.h>

#include <Eigen/Cholesky>
#include <algorithm>

namespace wriggle {

Folding folding_of(const BulletScene::Tree& tree) {
  constexpr int most = 100;
  if (!tree.body || tree.kinematic) return {};
  int rotors = 0;
  int dampers = 0;
  for (const TableLink& link : tree.links) {
    for (const Axis& axis : link.joint) {
      // Bullet has a ball's rates in other axes, in which only what is alike on all three is the
      // same.
      const Axis& first = link.joint[0];
      if (axis.armature != first.armature || axis.spring.stiffness != first.spring.stiffness ||
          axis.spring.damping != first.spring.damping)
        return {};
      rotors += axis.armature > 0 ? 1 : 0;
      dampers += axis.spring.damping > 0 ? 1 : 0;
    }
  }
  const TableLink& root = tree.links[0];
  return {rotors > 0 && rotors <= most,
          root.system->tree_index[root.tree()].damps_last != 0 && dampers > 0 && dampers <= most};
}

Rotors::Rotors(const BulletScene::Tree& tree, double dt) : body_(tree.body.get()) {
  const Folding folding = folding_of(tree);
  for (int i = 0; const TableLink& link : tree.links.subspan(1)) {
    const int first = 6 + body_->getLink(i++).m_dofOffset;
    if (link.joint.empty()) continue;
    const Axis::Spring& law = link.joint[0].spring;
    const auto add = [&](Added& added, double inertia, bool pulled) {
      Vec3 rates;
      for (int k = 0; const Axis& axis : link.joint) {
        const double pull =
            law.stiffness * (axis.spring.rest - axis.angle) - law.damping * axis.rate;
        rates[k++] = axis.rate + (pulled ? dt * pull / inertia : 0);
      }
      if (link.joint.size() == 3)
        rates = inverse(link.inertia.link_from_centre.orientation) * rates;
      for (int k = 0; k < std::ssize(link.joint); ++k) {
        added.places.push_back(first + k);
        added.inertias.push_back(inertia);
        added.rates.push_back(rates[k]);
      }
    };
    if (folding.dampers && law.damping > 0) add(dampers_, dt * law.damping, false);
    if (folding.rotors && link.joint[0].armature > 0) {
      add(rotors_,
          link.joint[0].armature +
              dt * ((folding.dampers ? 0 : law.damping) + dt * law.stiffness / 4),
          true);
    }
  }
  transfer_ = fold(rotors_);
}

void Rotors::damp() const { fold(dampers_); }

std::vector<double> Rotors::fold(const Added& added) const {
  const auto& [places, inertias, rates] = added;
  const int size = 6 + body_->getNumDofs();
  const auto count = std::ssize(places);
  std::vector<double> excess(count);
  Eigen::MatrixXd columns(size, count);
  Eigen::MatrixXd inner(count, count);
  btAlignedObjectArray<btScalar> numbers;
  btAlignedObjectArray<btVector3> vectors;
  for (int j = 0; j < count; ++j) {
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(size, places[j]);
    body_->calcAccelerationDeltasMultiDof(unit.data(), &columns(0, j), numbers, vectors);
    if (!transfer_.empty()) slow_down(std::span(&columns(0, j), size));
    for (int i = 0; i < count; ++i) inner(i, j) = columns(places[i], j);
    excess[j] = body_->getVelocityVector()[places[j]] - rates[j];
    inner(j, j) += 1 / inertias[j];
  }
  const Eigen::LLT<Eigen::MatrixXd> factors(inner);
  std::vector<double> transfer(size * count);
  for (int i = 0; i < size && count > 0; ++i) {
    const Eigen::VectorXd row = factors.solve(Eigen::VectorXd(columns.row(i)));
    for (int j = 0; j < count; ++j) transfer[j * size + i] = row[j];
  }
  for (std::ptrdiff_t j = 0; j < count; ++j)
    body_->applyDeltaVeeMultiDof(&transfer[j * size], -excess[j]);
  return transfer;
}

void Rotors::slow_down(std::span<double> change) const {
  std::vector<double> rates(rotors_.places.size());
  std::ranges::transform(rotors_.places, rates.begin(), [&](int place) { return change[place]; });
  for (std::size_t j = 0; j < rates.size(); ++j) {
    for (std::size_t i = 0; i < change.size(); ++i)
      change[i] -= rates[j] * transfer_[j * change.size() + i];
  }
}

}  // namespace wriggle
