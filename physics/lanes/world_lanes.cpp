#include "physics/world_lanes.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "physics/lanes/contact_plan.h"
#include "physics/lanes/flush_to_zero.h"
#include "physics/lanes/kernel.h"
#include "physics/lanes/widest.h"
#include "physics/native/scratch.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

using native::LaneKernel;
using native::System;

/// A block pays for its slowest lane, so lanes take this share of the solver's passes. More change
/// little, since each step starts from the last one's impulses.
constexpr double share_of_passes = 8.0 / 30;

constexpr std::size_t most_pairs = 50'000;

template <class Record>
std::size_t count_numbers(native::Span<Record> table) {
  return table.size * sizeof(Record) / sizeof(float);
}

TableWorld& written(Engine& engine) {
  auto& world = static_cast<TableWorld&>(engine);
  world.write_tables();
  return world;
}

/// As many lanes as one vector holds.
class Pack {
 public:
  Pack(const System<double>& pattern, const native::Structure<native::Span>& structure,
       const native::ContactPlan& plan, int width)
      : width_(width), stamps_(plan.tables().slots, native::unused_slot) {
    static_cast<native::Structure<native::Span>&>(tables.system) = structure;
    tables.system.options = {
        static_cast<int>(std::ceil(share_of_passes * pattern.options.iterations - 1e-9)),
        pattern.options.refine, 0};
    native::each_real_table(tables.system, pattern,
                            [](auto& own, const auto& given) { own.size = given.size; });
    native::ContactTables<float>& contacts = tables.contacts = plan.tables();
    contacts.clearances.size = contacts.between_solids.size;
    contacts.separations.size = contacts.pairs.size;
    contacts.impulses.size = contacts.slots;
    contacts.stamps = {stamps_.data(), contacts.slots};

    std::size_t count = 0;
    native::each_own_table(tables, [&](auto& table) { count += width * count_numbers(table); });
    lane_size_ = count / width;
    memory_ = native::aligned_bytes(count * sizeof(float));
    auto* next = reinterpret_cast<float*>(memory_.get());
    native::each_own_table(tables, [&](auto& table) {
      table.data = reinterpret_cast<decltype(table.data)>(next);
      next += width * count_numbers(table);
    });
    std::memset(memory_.get(), 0,
                (count - width * count_numbers(contacts.impulses)) * sizeof(float));
  }

  /// Copies a table of doubles into a lane, and back.
  [[nodiscard]] auto writer(int lane) const {
    return [lane, width = width_](const auto& own, const auto& given) {
      float* to = reinterpret_cast<float*>(own.data) + lane;
      const auto* from = reinterpret_cast<const double*>(given.data);
      for (std::size_t i = 0; i < count_numbers(own); ++i)
        to[i * width] = static_cast<float>(from[i]);
    };
  }
  [[nodiscard]] auto reader(int lane) const {
    return [lane, width = width_](const auto& own, const auto& given) {
      const float* from = reinterpret_cast<const float*>(own.data) + lane;
      auto* to = reinterpret_cast<double*>(given.data);
      for (std::size_t i = 0; i < count_numbers(own); ++i) to[i] = from[i * width];
    };
  }

  /// The first lane's copy of a number in one of `given`'s tables.
  [[nodiscard]] float* twin(const System<double>& given, const double& number) const {
    float* found = nullptr;
    native::each_real_table(tables.system, given, [&](const auto& own, const auto& table) {
      const auto* first = reinterpret_cast<const double*>(table.data);
      if (std::less_equal()(first, &number) && std::less()(&number, first + count_numbers(own))) {
        found = reinterpret_cast<float*>(own.data) + (&number - first) * width_;
      }
    });
    return found;
  }

  [[nodiscard]] float& running(int lane) const {
    constexpr std::size_t place = offsetof(native::Globals<float>, running) / sizeof(float);
    return reinterpret_cast<float*>(tables.system.globals.data)[place * width_ + lane];
  }

  void forget_contacts(int lane) const {
    const auto clear = [&](const auto& table, std::size_t first, std::size_t count) {
      float* numbers = reinterpret_cast<float*>(table.data) + lane;
      for (std::size_t i = first; i < first + count; ++i) numbers[i * width_] = 0;
    };
    const native::ContactTables<float>& contacts = tables.contacts;
    if (contacts.step == 1) return;
    clear(contacts.clearances, 0, count_numbers(contacts.clearances));
    clear(contacts.separations, 0, count_numbers(contacts.separations));
    constexpr std::size_t size = sizeof(native::ContactImpulse<float>) / sizeof(float);
    for (std::size_t slot = 0; slot < stamps_.size(); ++slot) {
      if (stamps_[slot] == contacts.step) clear(contacts.impulses, slot * size, size);
    }
  }

  void refill(int lane, const Pack& from, int from_lane) {
    const auto copy = [&](const auto& own, const auto& given, std::size_t first, std::size_t end) {
      float* to = reinterpret_cast<float*>(own.data) + lane;
      const float* source = reinterpret_cast<const float*>(given.data) + from_lane;
      for (std::size_t i = first; i < end; ++i) to[i * width_] = source[i * width_];
    };
    const auto whole = [&](const auto& own, const auto& given) {
      copy(own, given, 0, count_numbers(own));
    };
    const native::ContactTables<float>& contacts = tables.contacts;
    const native::ContactTables<float>& theirs = from.tables.contacts;
    forget_contacts(lane);
    native::each_real_table(tables.system, from.tables.system, whole);
    whole(contacts.clearances, theirs.clearances);
    whole(contacts.separations, theirs.separations);
    constexpr std::size_t size = sizeof(native::ContactImpulse<float>) / sizeof(float);
    for (std::size_t slot = 0; slot < stamps_.size(); ++slot) {
      if (from.stamps_[slot] != theirs.step) continue;
      if (std::exchange(stamps_[slot], contacts.step) != contacts.step) {
        std::fill_n(reinterpret_cast<float*>(contacts.impulses.data) + slot * size * width_,
                    size * width_, 0.F);
      }
      copy(contacts.impulses, theirs.impulses, slot * size, (slot + 1) * size);
    }
    placed = placed && from.placed;
  }

  void copy_lane(int lane, float* into) const {
    const float* from = reinterpret_cast<const float*>(memory_.get()) + lane;
    for (std::size_t i = 0; i < lane_size_; ++i) into[i] = from[i * width_];
  }

  void paste_lane(int lane, const float* from) const {
    float* into = reinterpret_cast<float*>(memory_.get()) + lane;
    const std::ptrdiff_t count =
        place_of(reinterpret_cast<float*>(tables.contacts.clearances.data));
    for (std::ptrdiff_t i = 0; i < count; ++i) into[i * width_] = from[i];
  }

  /// Among the numbers that `copy_lane` gives.
  [[nodiscard]] int place_of(const float* number) const {
    return static_cast<int>((number - reinterpret_cast<const float*>(memory_.get())) / width_);
  }

  native::LaneTables tables{};
  bool placed = false;  ///< Whether the caches follow from the state.

 private:
  int width_;
  std::size_t lane_size_ = 0;
  std::vector<unsigned> stamps_;
  std::unique_ptr<std::byte, native::Free> memory_;
};

class NativeLanes final : public WorldLanes {
 public:
  NativeLanes(TableWorld& pattern, const LaneKernel& kernel)
      : kernel_(kernel), plan_(pattern.collisions()) {
    const System<double>& s = pattern.system();
    native::Structure<native::Span> spans;
    native::each_structure_table(structure_, s, [](auto& own, const auto& given) {
      own.assign(given.begin(), given.end());
    });
    native::each_structure_table(spans, structure_, [](auto& span, auto& own) {
      span = {own.data(), static_cast<int>(own.size())};
    });
    for (std::size_t lane = 0; lane < lane_count; lane += kernel.width) {
      packs_.emplace_back(s, spans, plan_, kernel.width);
    }
    workspace_bytes_ = kernel.workspace_bytes(packs_[0].tables);
  }

  [[nodiscard]] bool fits(Engine& engine) const override {
    const TableWorld& world = written(engine);
    const System<float>& own = packs_[0].tables.system;
    bool same = own.options.refine == world.system().options.refine;
    native::each_structure_table(own, world.system(), [&](const auto& a, const auto& b) {
      same = same && a.size == b.size &&
             (a.size == 0 || std::memcmp(a.data, b.data, a.size * sizeof *a.data) == 0);
    });
    return same && own.fluids.size == world.system().fluids.size && plan_.fits(world.collisions());
  }

  void load(std::size_t lane, Engine& engine) override {
    TableWorld& world = written(engine);
    const System<double>& s = world.system();
    shifts_[lane] = s.moving.size > 0 ? s.roots[s.moving[0]].position : Vec3{};
    native::each_constant_table(pack(lane).tables.system, s, pack(lane).writer(place(lane)));
    pack(lane).forget_contacts(place(lane));
    // Other lanes may be following this world, and have yet to hear of its changes.
    const std::pair unheard(std::exchange(world.surfaces_changed, true),
                            std::exchange(world.state_changed, true));
    copy_changes(lane, world);
    std::tie(world.surfaces_changed, world.state_changed) = unheard;
  }

  [[nodiscard]] bool follow(std::size_t lane, Engine& engine) override {
    TableWorld& world = written(engine);
    if (!world.rows().empty() || world.shown_to_bullet()) return false;
    copy_changes(lane, world);
    return true;
  }

  void show(std::size_t lane, Engine& engine) const override {
    auto& world = static_cast<TableWorld&>(engine);
    const System<double>& s = world.system();
    const System<float>& own = pack(lane).tables.system;
    const auto read = pack(lane).reader(place(lane));
    read(own.joints, s.joints);
    read(own.turns, s.turns);
    read(own.tendons, s.tendons);
    read(own.activations, s.activations);
    read(own.sacks, s.sacks);
    read(own.rings, s.rings);
    read(own.forces, s.forces);
    read(own.touch, s.touch);

    // Scenery and where models set out keep their own digits.
    const auto read_rows = [&](const auto& from, const auto& to, int first, int end) {
      read(std::remove_cvref_t<decltype(from)>{from.data + first * kernel_.width, end - first},
           std::remove_cvref_t<decltype(to)>{to.data + first, end - first});
    };
    for (const int t : s.moving) {
      read_rows(own.roots, s.roots, t, t + 1);
      read_rows(own.frames, s.frames, t, t + 1);
      read_rows(own.motions, s.motions, s.tree_index[t].first_body, s.tree_index[t].end_body);
      s.roots[t].position += shifts_[lane];
      s.frames[t].origin += shifts_[lane];
    }
    for (int i = 0; i < s.sensors.size; ++i) {
      if (s.sensor_index[i].kind == native::SensorKind::acceleration)
        read_rows(own.sensors, s.sensors, i, i + 1);
    }
    std::ranges::fill(s.loads, native::Spatial<double>{});
    world.read_tables();
  }

  Lanes* sensor(int number) override {
    const auto known = std::ranges::find(sensed_, number);
    if (known != sensed_.end()) return &readings_[known - sensed_.begin()];
    sensed_.push_back(number);
    into_.push_back(readings_.emplace_back().data());
    const FlushToZero flush;
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      place_once(packs_[i]);
      kernel_.read(packs_[i].tables, {&sensed_.back(), 1}, &into_.back(), first_lane(i));
    }
    return &readings_.back();
  }

  Lanes* actuator(std::span<Engine* const> worlds, std::span<const double* const> values) override {
    Lanes& command = commands_.emplace_back();
    const std::size_t first = slots_.size();
    std::vector<TableWorld::Transmission> found;
    for (std::size_t lane = 0; lane < worlds.size(); ++lane) {
      const auto& world = static_cast<const TableWorld&>(*worlds[lane]);
      command[lane] = static_cast<float>(*values[lane]);
      if (lane == 0 || values[lane] != values[lane - 1])
        found = world.transmissions_from(*values[lane]);
      slots_.resize(first + found.size(), {{{}, {}, &command, 0}});
      for (std::size_t i = 0; i < found.size(); ++i) {
        Slot& slot = slots_[first + i];
        slot.gain[lane] = static_cast<float>(found[i].gain);
        slot.offset[lane] = static_cast<float>(found[i].offset);
        if (place(lane) == 0)
          slot.settings.push_back(pack(lane).twin(world.system(), *found[i].setting));
        slot.place = packs_[0].place_of(slot.settings[0]);
      }
    }
    return &command;
  }

  [[nodiscard]] bool rewire(std::size_t lane, Engine& engine,
                            std::span<const double* const> values) override {
    auto slot = slots_.begin();
    for (auto value = values.begin(); Lanes & command : commands_) {
      for (const auto& found : static_cast<TableWorld&>(engine).transmissions_from(**value)) {
        if (slot == slots_.end() || slot->command != &command) return false;
        slot->gain[lane] = static_cast<float>(found.gain);
        (slot++)->offset[lane] = static_cast<float>(found.offset);
      }
      command[lane] = static_cast<float>(**value++);
    }
    return slot == slots_.end();
  }

  void push(std::size_t link, const Forces& forces) override {
    const FlushToZero flush;
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      place_once(packs_[i]);
      kernel_.push(packs_[i].tables, static_cast<int>(link), &forces[0][first_lane(i)], lane_count);
    }
  }

  void refill(std::size_t lane, const WorldLanes& other, std::size_t from_lane) override {
    const auto& from = static_cast<const NativeLanes&>(other);
    pack(lane).refill(place(lane), from.pack(from_lane), place(from_lane));
    shifts_[lane] = from.shifts_[from_lane];
    for (std::size_t i = 0; i < readings_.size(); ++i)
      readings_[i][lane] = from.readings_[i][from_lane];
    for (std::size_t i = 0; i < commands_.size(); ++i)
      commands_[i][lane] = from.commands_[i][from_lane];
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      slots_[i].gain[lane] = from.slots_[i].gain[from_lane];
      slots_[i].offset[lane] = from.slots_[i].offset[from_lane];
    }
  }

  void advance(int steps) override {
    const FlushToZero flush;
    for (const Slot& slot : slots_) {
      const Lanes values = slot.setting();
      for (std::size_t i = 0; i < slot.settings.size(); ++i)
        std::copy_n(&values[first_lane(i)], kernel_.width, slot.settings[i]);
    }
    void* workspace = native::scratch(workspace_bytes_);
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      place_once(packs_[i]);
      kernel_.advance(packs_[i].tables, workspace, phase_, steps);
      kernel_.read(packs_[i].tables, {sensed_.data(), static_cast<int>(sensed_.size())},
                   into_.data(), first_lane(i));
    }
    phase_ = (phase_ + steps) % packs_[0].tables.system.options.refine;
  }

  [[nodiscard]] const native::LaneTables& tables() const override { return packs_[0].tables; }

  void copy_lane(std::size_t lane, float* into) const override {
    pack(lane).copy_lane(place(lane), into);
  }

  void paste_lane(std::size_t lane, const float* from) override {
    pack(lane).paste_lane(place(lane), from);
  }

  [[nodiscard]] std::size_t drive_count() const override { return slots_.size(); }
  [[nodiscard]] const Drive& drive(std::size_t index) const override { return slots_[index]; }
  [[nodiscard]] std::span<const int> sensors() const override { return sensed_; }

  void retire(std::size_t lane) override {
    if (!diverged(lane)) pack(lane).running(place(lane)) = 0;
  }
  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return pack(lane).running(place(lane)) < 0;
  }

 private:
  /// A setting that follows an actuator.
  struct Slot : Drive {
    std::vector<float*> settings{};  ///< In each pack.
  };

  Pack& pack(std::size_t lane) { return packs_[lane / kernel_.width]; }
  [[nodiscard]] const Pack& pack(std::size_t lane) const { return packs_[lane / kernel_.width]; }
  [[nodiscard]] int place(std::size_t lane) const { return static_cast<int>(lane) % kernel_.width; }
  [[nodiscard]] int first_lane(std::size_t pack) const {
    return static_cast<int>(pack) * kernel_.width;
  }

  void place_once(Pack& pack) const {
    if (!std::exchange(pack.placed, true)) kernel_.place(pack.tables);
  }

  void copy_changes(std::size_t lane, TableWorld& world) {
    const System<double>& s = world.system();
    const System<float>& own = pack(lane).tables.system;
    const auto write = pack(lane).writer(place(lane));
    if (std::exchange(world.surfaces_changed, false)) native::each_surface_table(own, s, write);
    native::each_settings_table(own, s, write);
    const auto move = [&](const double& number, double by) {
      pack(lane).twin(s, number)[place(lane)] = static_cast<float>(number - by);
    };
    const Vec3& shift = shifts_[lane];
    for (const native::FluidSettings<double>& fluid : s.fluids) move(fluid.level, shift.z);
    auto* globals = reinterpret_cast<float*>(own.globals.data) + place(lane);
    for (int axis = 0; axis < 3; ++axis) {
      constexpr int first = offsetof(native::Globals<float>, shift) / sizeof(float);
      globals[(first + axis) * kernel_.width] = static_cast<float>(shift[axis]);
    }

    if (!std::exchange(world.state_changed, false)) return;
    native::each_state_table(own, s, write);
    for (int axis = 0; axis < 3; ++axis) {
      for (native::RootState<double>& root : s.roots) move(root.position[axis], shift[axis]);
      for (int i = 0; i < s.sensors.size; ++i) {
        if (s.sensor_index[i].kind >= native::SensorKind::centre)
          move(s.sensors[i].point[axis], shift[axis]);
      }
    }
    pack(lane).placed = false;
  }

  const LaneKernel& kernel_;
  native::Structure<native::Table> structure_;
  native::ContactPlan plan_;
  std::deque<Pack> packs_;
  std::size_t workspace_bytes_ = 0;
  std::array<Vec3, lane_count> shifts_;  ///< Where each lane's origin is in its world.
  int phase_ = 0;

  std::vector<int> sensed_;
  std::deque<Lanes> readings_;
  std::vector<float*> into_;
  std::deque<Lanes> commands_;
  std::vector<Slot> slots_;
};

/// A body's inertia about its joint is found as a difference of inertias about the tree's root. For
/// a small body far from that root, single precision would leave too little of it.
const TableLink* too_fine_a_link(const TableWorld& world) {
  constexpr double tolerated_error = 0.05;
  const System<double>& s = world.system();
  std::vector<double> inertia(s.bodies.size);
  for (int b = s.bodies.size - 1; b >= 0; --b) {
    const native::BodyIndex& index = s.body_index[b];
    if (index.parent < 0) continue;
    const native::RigidBody<double>& body = s.bodies[b];
    const native::JointSettings<double>& joint = s.joint_settings[index.node];
    const Vec3 lever = cross(body.axis, body.anchor);
    const Vec3 squares{body.axis.x * body.axis.x, body.axis.y * body.axis.y,
                       body.axis.z * body.axis.z};
    inertia[b] += dot(body.moments, squares) + body.mass * dot(lever, lever);
    inertia[index.parent] += inertia[b];
    const double held = joint.armature + s.dt() * (joint.damping + joint.spring_damping);
    const double rounding =
        native::epsilon<float> * body.mass * dot(s.motions[b].offset, s.motions[b].offset);
    if (index.joint != JointPlan::Kind::slider &&
        rounding > tolerated_error * (inertia[b] + held)) {
      return &world.link_of_body(b);
    }
  }
  return nullptr;
}

}  // namespace

std::optional<Objection> objection_to_lanes(Engine& engine) {
  const TableWorld& world = written(engine);
  if (world.system().moving.size == 0)
    return Objection{.reason = "nothing that is made of links moves"};
  if (world.shown_to_bullet()) {
    return Objection{.reason = "a model works with Bullet's own objects, which lanes do not have"};
  }
  if (!world.rows().empty()) {
    return Objection{.reason = "it adds rows of its own in each step, which lanes cannot take"};
  }
  if (const TableLink* link = too_fine_a_link(world)) {
    return Objection{.model = link->info().model,
                     .reason = "'" + link->info().name +
                               "' is too small for single precision, so far from its root; an "
                               "`armature` or some damping would help"};
  }
  const Collisions& collisions = world.collisions();
  const std::vector<Collisions::Pair> pairs = collisions.possible_pairs();
  for (const auto& [a, b] : pairs) {
    const Collider& mesh = collisions.colliders[collisions.colliders[a].triangles ? a : b];
    if (!mesh.triangles || collisions.colliders[b].is_ground()) continue;
    return Objection{.model = mesh.link.info().model,
                     .reason =
                         "it collides by its triangles, which lanes cannot; they take a mesh's "
                         "hull or its convex pieces"};
  }
  if (pairs.size() > most_pairs) {
    return Objection{.reason =
                         "over 50,000 pairs of parts could touch, which are the most in lanes"};
  }
  return {};
}

std::unique_ptr<WorldLanes> make_world_lanes(Engine& pattern, const LaneKernel* kernel) {
  return std::make_unique<NativeLanes>(written(pattern),
                                       kernel != nullptr ? *kernel : WRIGGLE_WIDEST_KERNEL(native));
}

}  // namespace wriggle
