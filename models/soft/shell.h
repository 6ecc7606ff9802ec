// The models `soft_body` and `cloth`, which differ in where their triangles come from.
#pragma once

#include <optional>

#include "models/parts/settings.h"
#include "models/soft/membrane.h"

namespace wriggle::soft {

inline constexpr int most_nodes = 20'000;

class Shell : public Model {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void state(State& state) override { body_->state(state); }
  void account(Totals& totals) const override;
  [[nodiscard]] std::optional<Ledger> ledger() const override { return body_->ledger(); }
  void draw(Drawing& drawing) const override;

 protected:
  /// In the model's frame. No edge may have more than two triangles.
  [[nodiscard]] virtual Mesh surface(Site& site) = 0;

  /// Throws if there are too many.
  static void check_count(double nodes, const char* key);

  // Each kind has its own defaults.
  Material material_;
  double density_ = 0;
  double cell_ = automatic;
  Paint paint_;
  SoftPlan plan_;

  std::optional<Membrane> membrane_;
  SoftBody* body_ = nullptr;

 private:
  /// A box along the model's axes.
  struct Region {
    Vec3 position;
    Vec3 size;

    void declare(Parameters& parameters);
    [[nodiscard]] double distance_to(const Vec3& point) const;
  };
  struct Pin : Region {
    std::string body;
    void declare(Parameters& parameters);
  };
  struct Patch : Region {
    double youngs_modulus = automatic;
    double thickness = automatic;
    void declare(Parameters& parameters);
  };

  [[nodiscard]] std::vector<Material> materials_of(const Mesh& mesh) const;
  void add_pins(World& world, const Mesh& mesh);

  std::vector<Pin> pins_;
  std::vector<Patch> patches_;
  Vec3 winding_axis_{1, 0, 0};
  double winding_stiffness_ = 0;
  std::vector<Colour> colours_;
};

}  // namespace wriggle::soft
