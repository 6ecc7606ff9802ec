// Soil by Bekker's pressure and sinkage and Janosi and Hanamoto's shear, as in Wong's Theory of
// Ground Vehicles. The ground is a grid of columns, each of which remembers how far it has been
// pressed in.
#pragma once

#include <wriggle/world.h>

#include <deque>

#include "models/terrain/soil_grid.h"
#include "models/terrain/underside.h"

namespace wriggle::terrain {

struct SoilSettings {
  double kc = 0;    ///< N/m^(n+1)
  double kphi = 0;  ///< N/m^(n+2)
  double n = 1;
  double cohesion = 0;        ///< Pa
  double friction_angle = 0;  ///< rad
  double shear_modulus = 0;   ///< m
  double rebound = 0.1;
  double cell = 0.02;  ///< m

  /// The group `soil`. Returns whether the scene gives it.
  bool declare(Parameters& parameters);
};

class DeformableSoil {
 public:
  /// The field must outlive it.
  DeformableSoil(const SoilSettings& settings, World& world, const HeightField& field,
                 const Pose& world_from_field);

  void step(double dt);
  void state(State& state);
  void draw(const Colour& colour, Drawing& drawing) const {
    grid_.draw(colour, last_touched_, drawing);
  }

 private:
  struct Presser {
    Link* link;
    const Part* part;
    Underside underside;
  };

  /// How far a part has slid over a column since it met it. It is state.
  struct Shear {
    std::array<double, 3> key;  ///< The presser, and the column's place in the grid.
    Vec3 way;
  };

  /// A column that a part presses on, in the grid's frame.
  struct Spot {
    int column, row;
    Vec3 point, normal;
    double sinkage;
    SoilGrid::Column* soil;
  };

  /// What a patch does to its part, and how that would change if the part moved.
  struct Reaction {
    Vec3 force, torque;
    double stiffness = 0, shear_stiffness = 0, damping = 0;
  };

  void find_spots(const Presser& presser, const Pose& grid_from_part);
  [[nodiscard]] Reaction react(int presser, const Vec3& centre, double width, double dt);
  [[nodiscard]] Vec3 shear_stress(const Link& link, const Vec3& way, const Vec3& normal,
                                  double pressure) const;
  void press(int presser, double dt);

  SoilSettings settings_;
  double friction_;
  World& world_;
  SoilGrid grid_;
  std::vector<Presser> pressers_;
  std::size_t links_listed_ = 0;
  std::vector<Shear> shears_;  ///< In the order of their keys, as are the next.
  std::vector<Shear> earlier_;
  std::vector<Spot> spots_;
  std::deque<double> row_forces_;
  Vec3 last_touched_;
};

}  // namespace wriggle::terrain
