// A thin elastic skin of triangles, with a pressure inside it.
#pragma once

#include <wriggle/soft.h>

#include "models/soft/surface.h"

namespace wriggle::soft {

struct Material {
  double youngs_modulus = 0;  ///< Pa
  double poisson_ratio = 0;
  double thickness = 0;  ///< m
  Vec3 fibre{};          ///< Its length is the fibres' stiffness, in N/m for each metre across.
};

/// In its plane it is Saint Venant-Kirchhoff's material on triangles of constant strain, which is
/// the same for triangles of any shape. It bends as a plate of its thickness, at a hinge along each
/// edge (Bergou and others, 2006). Pressure is the exact gradient of its volume. So each force has
/// its opposite, and none pushes against nothing.
class Membrane final : public ForceLaw {
 public:
  /// There is a material for each triangle, and a mass for each vertex.
  Membrane(const Mesh& mesh, std::span<const Material> materials, std::span<const double> masses);

  [[nodiscard]] double stable_step(std::span<const Vec3> places) const override;
  void add_forces(std::span<const Vec3> places, std::span<const Vec3> velocities,
                  std::span<Vec3> forces) override;

  [[nodiscard]] double energy(std::span<const Vec3> places) const;  ///< J

  double pressure = 0;  ///< Pa

 private:
  struct Side {
    int a, b;
    double squared;  ///< Its length at rest.
  };
  /// Its energy is half of `stiffness` applied twice to its sides' strains.
  struct Face {
    std::array<int, 3> sides;
    std::array<Vec3, 3> stiffness;
  };
  /// The weighted sum of its nodes is as long as the edge times its angle.
  struct Hinge {
    std::array<int, 4> nodes;
    std::array<double, 4> weights;
    double rest;
    double stiffness;

    [[nodiscard]] Vec3 fold(std::span<const Vec3> x) const {
      return weights[1] * (x[nodes[1]] - x[nodes[0]]) + weights[2] * (x[nodes[2]] - x[nodes[0]]) +
             weights[3] * (x[nodes[3]] - x[nodes[0]]);
    }
  };

  void find_fastest_mode(std::span<const Vec3> places, std::span<const double> masses);

  std::vector<std::array<int, 3>> triangles_;
  std::vector<Side> sides_;
  std::vector<Face> faces_;
  std::vector<Hinge> hinges_;
  double fastest_ = 0;     ///< rad/s, at rest.
  double relaxation_ = 0;  ///< s; its viscosity over its stiffness.

  // Of each side, within a sub-step. A strain is half the growth of the squared length.
  std::vector<Vec3> spans_;
  std::vector<double> strains_;
  std::vector<double> tensions_;
};

}  // namespace wriggle::soft
