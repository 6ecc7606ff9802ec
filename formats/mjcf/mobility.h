// How a model answers to forces in its own posture. MJCF scales its soft constraints, and the
// damping that it works out itself, by this.
#pragma once

#include "formats/mjcf/reader.h"
#include "physics/description/algebra.h"

namespace wriggle::mjcf {

class Mobility {
 public:
  /// Once the bodies are read. Fills in their inverse masses, and those of the joints' stops.
  explicit Mobility(Reader& reader);

  /// A sum's value and its derivative by each rate.
  struct Slope {
    double value = 0;
    std::vector<double> by_rate;
  };
  [[nodiscard]] Slope slope(const Sum& sum) const;

  /// J M⁻¹ Jᵀ
  [[nodiscard]] double inverse_mass(std::vector<double> jacobian) const;
  /// Σ M_ii / J_i², over the rates that it depends on.
  [[nodiscard]] double reflected_mass(const std::vector<double>& jacobian) const;

  [[nodiscard]] const Pose& pose_of(int body) const { return placing_.bodies[body]; }

 private:
  using Spatial = native::Spatial<double>;

  struct Freedom {
    int parent;
    int joint;
    Spatial motion;  ///< About the world's origin.
    double own_mass = 0;
  };

  void list_freedoms();
  void factor(const Reader& reader);
  void add_load(int body, const Spatial& load, std::vector<double>& jacobian) const;

  const Model& model_;
  Placing placing_;
  std::vector<Freedom> freedoms_;
  std::vector<int> last_freedom_;  ///< Of each body, or of those above it; or -1.
  std::vector<std::vector<double>> factors_;
};

}  // namespace wriggle::mjcf
