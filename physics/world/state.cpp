// The world in a snapshot: its tables of state as they are, and its contacts.
#include <algorithm>
#include <stdexcept>

#include "physics/bullet/plain.h"
#include "physics/bullet/scene.h"
#include "physics/description/kinematics.h"
#include "physics/soft/system.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

constexpr double absurd_value = 1e30;  ///< In any unit.

template <class Record>
std::span<double> numbers_in(std::span<Record> records) {
  return {reinterpret_cast<double*>(records.data()), records.size_bytes() / sizeof(double)};
}

void check_possible(std::span<const double> values) {
  if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < absurd_value; })) {
    throw std::invalid_argument("the place or the motion of a body is impossible");
  }
}

template <class Record>
void add_table(State& state, std::string_view name, std::vector<Record>& table) {
  state.add(name, numbers_in(std::span(table)));
  if (state.loading()) check_possible(numbers_in(std::span(table)));
}

}  // namespace

void TableWorld::state(State& state) {
  if (!state.loading()) write_tables();
  double layout = state.loading() ? 1 : 2;
  state.add("layout", layout);
  if (layout == 1) {
    load_released_state(state);
  } else {
    add_table(state, "roots", tables_.roots);
    add_table(state, "joints", tables_.joints);
    add_table(state, "turns", tables_.turns);
    add_table(state, "tendons", tables_.tendons);
    if (!inputs_.empty()) add_table(state, "activations", tables_.activations);
    if (!sacks_.empty()) {
      add_table(state, "sacks", tables_.sacks);
      add_table(state, "rings", tables_.rings);
    }
    add_table(state, "forces", tables_.forces);
    add_table(state, "touches", tables_.touch);
  }
  collisions_.state(state);
  if (soft_) soft_->state(state);
  if (kind() == EngineKind::bullet) {
    // Bullet's manifolds keep each point's normal too.
    for (Contact& contact : collisions_.contacts) state.add("normal", contact.normal);
    if (needs_bullet_) plain_state(bullet_->world(), state);
  }
  if (!state.loading()) return;
  for (int t = 0; t < std::ssize(trees_); ++t) native::update_kinematics(system(), t);
  std::ranges::fill(tables_.loads, native::Spatial<double>{});
  rows_.clear();
  phase_ = 0;
  state_changed = restoring = true;
  read_tables();
  restoring = false;
}

void TableWorld::state_of(std::string_view model, State& state) {
  const Share share = share_of(model);
  if (share.frictions.end > share.frictions.first) {
    std::vector<double> forces;
    const auto row = [&](int k) -> double& {
      return tables_.forces[tables_.friction_index[share.frictions.first + k / 2].row + k % 2];
    };
    const int count = 2 * (share.frictions.end - share.frictions.first);
    forces.reserve(count);
    for (int k = 0; k < count; ++k) forces.push_back(row(k));
    add_table(state, "friction", forces);
    for (int k = 0; k < count; ++k) row(k) = forces[k];
  }
  // An accelerometer's three axes follow each other, and remember the same.
  const native::SensorState<double>* last = nullptr;
  for (int i = share.sensors.first; i < share.sensors.end; ++i) {
    const native::SensorIndex& index = tables_.sensor_index[i];
    if (index.kind != native::SensorKind::acceleration) continue;
    native::SensorState<double>& sensor = tables_.sensors[i];
    if (last == &sensor - 1 && index.axis > 0 && last->point == sensor.point &&
        tables_.sensor_index[i - 1].first == index.first) {
      sensor = *last;
    } else {
      state.add("sensor.period", sensor.period);
      state.add("sensor.velocity", sensor.vector);
    }
    last = &sensor;
  }
}

// Version 1 of the state file has a list for each tree, and only a touch for a lone fixed link.
void TableWorld::load_released_state(State& state) {
  write_tables();
  for (std::vector<TableLink>& tree : trees_) {
    if (tree.size() == 1 && tree[0].root() == TreePlan::Root::fixed) {
      state.add("touch", tables_.touch[tree[0].index]);
      continue;
    }
    std::size_t count = 13;
    for (const TableLink& link : tree) count += 1 + 6 * link.joint.size() + link.joint.size() / 3;
    std::vector<double> values(count, automatic);
    state.add("tree", values);
    check_possible(values);
    load_released_tree(tree, values);
  }
}

// The first link's centre frame, its spin and its velocity. For each link, its touch, its joint's
// place and its rates; a ball's are in the link's centre frame. For each axis, what it remembers.
void TableWorld::load_released_tree(std::span<TableLink> tree, std::span<const double> values) {
  const double* next = values.data();
  const auto vector = [&] { return Vec3{*next++, *next++, *next++}; };
  const TreeBase base{{vector(), {*next++, *next++, *next++, *next++}}, vector(), vector()};
  for (const TableLink& link : tree) {
    tables_.touch[link.index] = *next++;
    const double* rates = next + link.joint.size() + link.joint.size() / 3;
    link.set_joint(next, rates);
    next = rates + link.joint.size();
  }
  const int t = tree[0].tree();
  for (int n = tables_.tree_index[t].first_node + 1; n < tables_.tree_index[t].end_node; ++n) {
    native::JointState<double>& joint = tables_.joints[n];
    for (double* number : {&joint.set_point, &joint.limit_impulse, &joint.load, &joint.work}) {
      *number = *next++;
    }
  }
  set_tree(t, base);
}

}  // namespace wriggle
