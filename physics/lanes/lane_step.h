// What a lane kernel does, for any real type. A GPU's thread does the same with `float`.
#pragma once

#include <bit>

#include "physics/description/sack.h"
#include "physics/lanes/collide.h"
#include "physics/lanes/kernel.h"
#include "physics/native/step.h"

namespace wriggle::native {

template <class T>
struct LaneStep {
  // The tables are pointers and counts, whatever their real type.
  static System<T> system_of(const LaneTables& tables) {
    return std::bit_cast<System<T>>(tables.system);
  }

  static Capacity capacity_of(const LaneTables& tables) {
    return capacity_for(system_of(tables), tables.contacts.slots);
  }

  static std::size_t workspace_bytes(const LaneTables& tables) {
    return Workspace<T>::bytes(capacity_of(tables));
  }

  static void place(const LaneTables& tables) {
    const System<T> s = system_of(tables);
    for (int t = 0; t < s.tree_index.size; ++t) update_kinematics(s, t);
  }

  static void push(const LaneTables& tables, int link, const Vector<T>& force) {
    const System<T> s = system_of(tables);
    const int body = s.link_body[link];
    if (s.body_index[body].yields == 0) return;
    s.loads[body] += Spatial<T>::force_at(s.motions[body].axes * s.links[link].centre, force);
  }

  static void advance(LaneTables& tables, void* workspace, int phase, int steps) {
    const System<T> s = system_of(tables);
    const Capacity most = capacity_of(tables);
    auto contacts = std::bit_cast<ContactTables<T>>(tables.contacts);
    T& running = s.globals[0].running;
    for (int i = 0; i < steps && any(running > T(0)); ++i) {
      contacts.step = ++tables.contacts.step;
      auto w = Workspace<T>::in(workspace, most);
      begin_step(s, phase);
      apply_fluids(s);
      apply_sacks(s);
      ContactFinder<T>(s, contacts, w).find_all();
      add_described_rows(s, w);
      finish_step(s, w, phase);
      for (const int t : s.moving) running = select(running > T(0) && !sound(s, t), T(-1), running);
      phase = (phase + 1) % s.options.refine;
    }
  }
};

}  // namespace wriggle::native
