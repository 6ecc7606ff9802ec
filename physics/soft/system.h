// All soft bodies of a world. Each takes sub-steps of its own length, and those that touch each
// other or the same link take them in turn, in the order of their times.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "physics/soft/carrier.h"
#include "physics/soft/deformable.h"
#include "physics/soft/surroundings.h"

namespace wriggle {

class SoftContacts;
class TableWorld;

class __attribute__((visibility("default"))) SoftSystem {
 public:
  struct Member {
    Deformable* body;
    std::string model;
    Deformable::Pace pace{};
    int done = 0;  ///< Sub-steps.
  };

  static SoftSystem& of(World& world);

  explicit SoftSystem(TableWorld& world);
  ~SoftSystem();

  // For a model that builds.
  void add(Deformable& body);
  void adopt(std::unique_ptr<Deformable> body);

  // For a soft body in `begin`.

  /// Adds a view of the link's carrier unless there is one, and returns its place.
  int view(Link& link, const Pose& world_from_frame, std::vector<CarrierView>& views);
  [[nodiscard]] bool crowded() const { return members_.size() > 1; }
  [[nodiscard]] std::vector<World::Fluid> fluids() const;

  // For the world.
  [[nodiscard]] bool holds(std::string_view model) const;
  /// As `Engine::rest`.
  bool rest(std::string_view model, std::string_view ground);
  void lift(std::string_view model, double height, std::string_view ground);
  void step(double dt);
  void state(State& state);

 private:
  SoftContacts& contacts();
  void take_turns(std::vector<int> waiting, double dt);

  TableWorld& world_;
  std::vector<Member> members_;
  std::vector<std::unique_ptr<Deformable>> owned_;
  std::unique_ptr<SoftContacts> contacts_;
  std::deque<Carrier> carriers_;
  std::vector<Carrier::Memory> memories_;
};

}  // namespace wriggle
