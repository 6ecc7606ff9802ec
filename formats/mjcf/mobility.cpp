#include "formats/mjcf/mobility.h"

namespace wriggle::mjcf {
namespace {

Vec3 unit_along(int axis) {
  Vec3 unit;
  unit[axis] = 1;
  return unit;
}

}  // namespace

Mobility::Mobility(Reader& reader) : model_(reader.model), placing_(place(model_, model_.posture)) {
  list_freedoms();
  factor(reader);
  for (int b = 0; Body & body : reader.model.bodies) {
    const Vec3 centre = placing_.bodies[b] * body.inertia.link_from_centre.position;
    for (int k = 0; k < 6 && body.weld > 0; ++k) {
      std::vector<double> jacobian(freedoms_.size());
      add_load(b, k < 3 ? Spatial::force_at(centre, unit_along(k)) : Spatial{unit_along(k - 3), {}},
               jacobian);
      (k < 3 ? body.inverse_mass : body.inverse_inertia) += inverse_mass(std::move(jacobian)) / 3;
    }
    // A body that only spins about its centre, or only slides, would have rigid constraints.
    if (body.inverse_mass < 1e-15) body.inverse_mass = body.inverse_inertia;
    if (body.inverse_inertia < 1e-15) body.inverse_inertia = body.inverse_mass;
    ++b;
  }
  for (Joint& joint : reader.model.joints) {
    joint.stops.inverse_mass = 0;
    for (int k = 0; k < joint.rates(); ++k) {
      std::vector<double> jacobian(freedoms_.size());
      jacobian[joint.first_rate + k] = 1;
      joint.stops.inverse_mass += inverse_mass(std::move(jacobian)) / joint.rates();
    }
  }
}

void Mobility::list_freedoms() {
  for (const Body& body : model_.bodies) {
    int last = body.parent < 0 ? -1 : last_freedom_[body.parent];
    for (const int j : body.joints) {
      const Joint& joint = model_.joints[j];
      const Pose& frame = placing_.joints[j];
      for (int k = 0; k < joint.rates(); ++k) {
        const Vec3 axis = frame.orientation * (joint.rates() == 1 ? joint.axis : unit_along(k % 3));
        const bool slides =
            joint.type == Joint::Type::slide || (joint.type == Joint::Type::free && k < 3);
        freedoms_.push_back(
            {last, j,
             slides ? Spatial{{}, axis} : Spatial{axis, cross(frame * joint.position, axis)}});
        last = static_cast<int>(freedoms_.size()) - 1;
      }
    }
    last_freedom_.push_back(last);
  }
}

// The mass matrix, then M = Lᵀ D L in its place (Featherstone 2008, sections 6.2 and 6.5).
void Mobility::factor(const Reader& reader) {
  std::vector<Spatial> momenta(freedoms_.size());
  for (int b = 0; const Body& body : model_.bodies) {
    const Pose centre = placing_.bodies[b] * body.inertia.link_from_centre;
    const Tensor tensor = Tensor::of(body.inertia.moments, Basis::of(centre.orientation));
    for (int i = last_freedom_[b++]; i >= 0; i = freedoms_[i].parent) {
      const Spatial& motion = freedoms_[i].motion;
      momenta[i] +=
          Spatial::force_at(centre.position, body.mass * motion.velocity_at(centre.position));
      momenta[i].angular += tensor * motion.angular;
    }
  }
  std::vector<std::vector<double>>& m = factors_;
  for (int i = 0; i < std::ssize(freedoms_); ++i) {
    m.emplace_back(i + 1);
    for (int j = i; j >= 0; j = freedoms_[j].parent) m[i][j] = dot(freedoms_[j].motion, momenta[i]);
    freedoms_[i].own_mass = m[i][i] += model_.joints[freedoms_[i].joint].armature;
  }
  for (int k = static_cast<int>(m.size()) - 1; k >= 0; --k) {
    if (!(m[k][k] > 1e-13 * freedoms_[k].own_mass && m[k][k] > 1e-30)) {
      reader.joint_elements[freedoms_[k].joint].fail(
          "it moves nothing that has a mass, or only what another joint moves in the same way");
    }
    for (int i = freedoms_[k].parent; i >= 0; i = freedoms_[i].parent) {
      const double ratio = m[k][i] / m[k][k];
      for (int j = i; j >= 0; j = freedoms_[j].parent) m[i][j] -= ratio * m[k][j];
      m[k][i] = ratio;
    }
  }
}

void Mobility::add_load(int body, const Spatial& load, std::vector<double>& jacobian) const {
  for (int i = last_freedom_[body]; i >= 0; i = freedoms_[i].parent) {
    jacobian[i] += dot(freedoms_[i].motion, load);
  }
}

Mobility::Slope Mobility::slope(const Sum& sum) const {
  Slope result{0, std::vector<double>(freedoms_.size())};
  for (const auto& [number, term] : sum.angles) {
    const Joint& joint = model_.joints[number];
    result.value += term.scale * joint.reference;
    result.by_rate[joint.first_rate + term.axis] += term.scale;
  }
  const auto place_of = [&](const Site& site) {
    return placing_.bodies[site.body] * site.body_from_site.position;
  };
  for (const auto& [sites, scale] : sum.paths) {
    for (std::size_t i = 1; i < sites.size(); ++i) {
      const Site& from = model_.sites[sites[i - 1]];
      const Site& to = model_.sites[sites[i]];
      const Vec3 span = place_of(to) - place_of(from);
      const Vec3 way = scale * native::direction_of(span, {});
      result.value += scale * norm(span);
      add_load(to.body, Spatial::force_at(place_of(to), way), result.by_rate);
      add_load(from.body, Spatial::force_at(place_of(from), -way), result.by_rate);
    }
  }
  return result;
}

double Mobility::inverse_mass(std::vector<double> jacobian) const {
  double sum = 0;
  for (int k = static_cast<int>(jacobian.size()) - 1; k >= 0; --k) {
    if (jacobian[k] == 0) continue;
    sum += jacobian[k] * jacobian[k] / factors_[k][k];
    for (int i = freedoms_[k].parent; i >= 0; i = freedoms_[i].parent) {
      jacobian[i] -= factors_[k][i] * jacobian[k];
    }
  }
  return sum;
}

double Mobility::reflected_mass(const std::vector<double>& jacobian) const {
  double sum = 0;
  for (std::size_t i = 0; i < jacobian.size(); ++i) {
    if (const double squared = jacobian[i] * jacobian[i]; squared > 1e-15)
      sum += freedoms_[i].own_mass / squared;
  }
  return sum;
}

}  // namespace wriggle::mjcf
