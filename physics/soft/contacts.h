// Contacts of soft bodies with links, with each other and with themselves. They are found once in a
// step, as planes, and follow `ContactLaw` in each sub-step.
#pragma once

#include <memory>
#include <set>

#include "physics/records.h"
#include "physics/soft/system.h"

namespace wriggle {

class ElementTree;

inline Vec3 place_of(const Deformable& body, const Blend& point) {
  Vec3 sum;
  for (int i = 0; i < point.count; ++i) sum += point.weights[i] * body.place(point.nodes[i]);
  return sum;
}

class SoftContacts {
 public:
  /// The members must be where they start.
  SoftContacts(World& world, SoftSystem& system, std::span<const SoftSystem::Member> members);
  ~SoftContacts();

  void find(double dt);
  [[nodiscard]] bool involve(int member) const { return sides_[member].involved; }
  /// Before each of a member's sub-steps.
  void press(int member, double time, double h);
  void finish(int member, double dt);

  void state(State& state) { add_records(state, "soft_contacts", memories_); }

 private:
  /// A member; its bead or, counting on, its triangle; and a part of a link or −1 less a member.
  using Key = std::array<double, 3>;
  struct Memory {
    Key key;
    Vec3 normal, grip;
  };

  struct End {
    int member = -1;  ///< Negative for a link.
    int bead = -1;    ///< The nearest.
    Blend point{};
  };
  /// The gap is `normal · (a − b) − offset`.
  struct Contact {
    Key key;
    End a, b;
    Vec3 normal;
    double gap;
    double friction;
    int view = -1;
    double offset = 0, stiffness = 0, damping = 0, deepest = 0, adhesion = 0;
    Vec3 grip{};
    bool loaded = false;
  };

  /// A member as the step begins.
  struct Side {
    std::vector<Vec3> first_places;  ///< Of its beads, as are the next two.
    std::vector<Vec3> places;
    std::vector<Vec3> velocities;
    Vec3 centre, drift;
    double radius = 0;
    double stir = 0;  ///< m/s; the most by which a bead's velocity differs from the drift.
    double cell = 0;  ///< m; its longest edge at the start.
    std::unique_ptr<ElementTree> tree;
    bool tree_is_fresh = false;

    std::vector<Contact> contacts;  ///< Those that are pressed in its sub-steps.
    std::vector<CarrierView> views;
    std::vector<int> crowding;  ///< The contacts on each node.
    double work = 0;            ///< J from other soft bodies.
    bool involved = false;
  };

  [[nodiscard]] Deformable& body(int member) const { return *members_[member].body; }
  [[nodiscard]] const Memory* memory_of(const Key& key) const;
  void survey(int member);
  void meet_links(int member, double dt);
  void meet_by_triangles(int member, const Obstacle& obstacle, std::span<const Obstacle::Gap> gaps,
                         double margin);
  void meet_link(int member, int element, const End& end, const Obstacle& obstacle,
                 const Obstacle::Gap& gap);
  void meet_bodies(double dt);
  void meet_body(int member, int other, double dt);
  [[nodiscard]] std::optional<Contact> nearest(int member, int bead, int other, double margin);
  void add(Contact contact);
  void tune(Contact& contact, Side& owner, std::span<const int> on_carriers);

  SoftSystem& system_;
  std::span<const SoftSystem::Member> members_;
  Surroundings surroundings_;
  std::vector<Side> sides_;
  std::set<Key> exempt_;          ///< Beads that start inside another soft body.
  std::vector<Memory> memories_;  ///< In the order of their keys.
};

}  // namespace wriggle
