#include "kinematics/collision/checker.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "kinematics/collision/kernel.h"
#include "kinematics/collision/triangles.h"

namespace wriggle::collision {
namespace {

using kinematics::Frame;

Matrix matrix_of(const Pose& pose) {
  const Quat& turn = pose.orientation;
  const std::array columns{turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}, turn * Vec3{0, 0, 1},
                           pose.position};
  Matrix matrix{};
  for (int i = 0; i < 12; ++i) matrix[i] = static_cast<float>(columns[i / 3][i % 3]);
  return matrix;
}

/// A rotation that takes z to a unit vector.
Quat z_onto(const Vec3& axis) {
  const Vec3 normal = cross({0, 0, 1}, axis);
  return rotation(norm(normal) == 0 ? Vec3{1, 0, 0} : normalized(normal),
                  std::atan2(norm(normal), axis.z));
}

}  // namespace

std::vector<Object::Part> prepare(std::span<const Part> parts) {
  std::vector<Object::Part> prepared;
  prepared.reserve(parts.size());
  for (const Part& part : parts) {
    prepared.push_back({std::make_shared<Solid>(part.shape), part.body_from_part});
  }
  return prepared;
}

Checker::Checker(const kinematics::JointTree& tree, std::vector<Object> objects,
                 const std::function<bool(int, int)>& may_touch)
    : objects_(std::move(objects)), origin_(tree.frames.at(0).parent_from_joint.position) {
  add_stages(tree);
  add_pieces();
  add_pairs(may_touch);
  tables_.values.resize(tree.variables.size());
  tables_.world_from_stage.resize(tables_.stages.size());
  tables_.world_from_piece.resize(tables_.moving_pieces);
}

Checker::Mount Checker::mount(int frame) const {
  return frame < 0 ? Mount{.stage_from_frame = {-origin_}} : mounts_[frame];
}

void Checker::add_stages(const kinematics::JointTree& tree) {
  for (const Frame& frame : tree.frames) {
    Mount here = mount(frame.parent);
    here.stage_from_frame = here.stage_from_frame * frame.parent_from_joint;
    if (frame.joint != Frame::Joint::fixed) {
      const Pose frame_from_stage{{},
                                  frame.joint == Frame::Joint::ball ? Quat{} : z_onto(frame.axis)};
      tables_.stages.push_back({here.stage, frame.joint, frame.variable,
                                static_cast<float>(frame.gain), static_cast<float>(frame.offset),
                                matrix_of(here.stage_from_frame * frame_from_stage)});
      here = {static_cast<int>(tables_.stages.size()) - 1, inverse(frame_from_stage)};
    }
    mounts_.push_back(here);
  }
}

void Checker::add_pieces() {
  for (int object = 0; object < std::ssize(objects_); ++object) {
    for (std::size_t part = 0; part < objects_[object].parts.size(); ++part) {
      owners_.push_back({object, part});
    }
  }
  // The far ends of a tree hit things most often, so they come first.
  const auto stage_of = [&](const Owner& owner) {
    return mount(objects_[owner.object].frame).stage;
  };
  std::ranges::stable_sort(owners_, std::greater(), stage_of);
  for (const Owner& owner : owners_) {
    const Solid* solid = objects_[owner.object].parts[owner.part].solid.get();
    tables_.pieces.push_back({solid, stage_of(owner)});
    place_piece(tables_.pieces.size() - 1);
    if (stage_of(owner) < 0) continue;
    if (solid->core == Solid::Core::half_space) throw std::invalid_argument("a plane cannot move");
    ++tables_.moving_pieces;
  }
}

void Checker::place_piece(std::size_t piece) {
  const Object& object = objects_[owners_[piece].object];
  const Object::Part& part = object.parts[owners_[piece].part];
  tables_.pieces[piece].stage_from_solid =
      matrix_of(mount(object.frame).stage_from_frame * object.frame_from_object *
                part.object_from_part * Pose{part.solid->centre});
}

void Checker::add_pairs(const std::function<bool(int, int)>& may_touch) {
  const auto moving = static_cast<int>(tables_.moving_pieces);
  const auto add = [&](int a, int b) {
    if (tables_.pieces[a].stage == tables_.pieces[b].stage) return;
    if (may_touch && may_touch(owners_[a].object, owners_[b].object)) return;
    tables_.pairs.push_back(
        {.a = a,
         .b = b,
         .by_triangles = {tables_.pieces[a].solid->hollow, tables_.pieces[b].solid->hollow}});
  };
  tables_.pairs.reserve(tables_.moving_pieces * tables_.pieces.size());
  for (int a = 0; a < moving; ++a) {
    for (int b = moving; b < std::ssize(tables_.pieces); ++b) add(a, b);
  }
  // The first sieve sees `a` as a ball, which costs the least where `a` is the smaller.
  for (int a = 0; a < moving; ++a) {
    for (int b = a + 1; b < moving; ++b) {
      const bool smaller = tables_.pieces[a].solid->outer <= tables_.pieces[b].solid->outer;
      add(smaller ? a : b, smaller ? b : a);
    }
  }
}

void Checker::move(int object, const Pose& frame_from_object) {
  objects_[object].frame_from_object = frame_from_object;
  for (std::size_t piece = 0; piece < owners_.size(); ++piece) {
    if (owners_[piece].object == object) place_piece(piece);
  }
}

void Checker::check(std::span<const double> states, std::span<bool> free) {
  const std::size_t size = tables_.values.size();
  tables_.reach = {};
  for (std::size_t first = 0; first < free.size(); first += block_size) {
    const std::size_t count = std::min(block_size, free.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t v = 0; v < size; ++v) {
        tables_.values[v][i] = static_cast<float>(states[(first + i) * size + v]);
      }
    }
    const std::uint32_t touching = test_block(tables_, count, false);
    for (std::size_t i = 0; i < count; ++i) free[first + i] = (touching >> i & 1U) == 0;
  }
  checks_ += free.size();
}

bool Checker::is_free(std::span<const double> state) {
  bool free = false;
  check(state, {&free, 1});
  return free;
}

void interpolate(std::span<const double> from, std::span<const double> to, const Lanes& along,
                 std::span<Lanes> states) {
  for (std::size_t v = 0; v < from.size(); ++v) {
    const auto start = static_cast<float>(from[v]);
    const auto change = static_cast<float>(to[v] - from[v]);
    Lanes values;
    for (std::size_t i = 0; i < block_size; ++i) values[i] = start + along[i] * change;
    states[v] = values;
  }
}

bool Checker::is_free_in_steps(std::span<const double> from, std::span<const double> to,
                               std::size_t steps) {
  const auto straight = [&](const Lanes& along, std::size_t /*count*/, std::span<Lanes> states) {
    interpolate(from, to, along, states);
    return true;
  };
  return is_free_in_steps(std::ref(straight), steps);
}

bool Checker::is_free_in_steps(const Edge& edge, std::size_t steps) {
  // Each block is spread over the whole edge, so the first finds nearly all that there is to find.
  const std::size_t blocks = (steps + block_size - 1) / block_size;
  const float stride = 1.0F / static_cast<float>(steps);
  tables_.reach = {};
  for (std::size_t block = 0; block < blocks; ++block) {
    Lanes along;
    along.fill(1);
    std::size_t count = 0;
    for (std::size_t back = block; back < steps; back += blocks) {
      along[count++] = 1 - static_cast<float>(back) * stride;
    }
    checks_ += count;
    if (!edge(along, count, tables_.values) || test_block(tables_, count, true) != 0) return false;
  }
  return true;
}

bool Checker::is_free_throughout(std::span<const double> from, std::span<const double> to) {
  constexpr float least_room = 1e-5F;  // m
  const float fastest = bound_rates(tables_, from, to);

  // Test the middle of each stretch that is still in doubt. The room found there, over the rate at
  // which it can shrink, clears a part of the stretch.
  struct Stretch {
    float middle;
    float half;
  };
  std::vector<Stretch> doubtful;
  doubtful.reserve(16 * block_size);
  constexpr float half = 0.5F / block_size;
  for (std::size_t i = 0; i < block_size; ++i) doubtful.push_back({(2 * i + 1) * half, half});
  for (std::size_t next = 0; next < doubtful.size();) {
    const std::size_t count = std::min(block_size, doubtful.size() - next);
    Lanes along{};
    for (std::size_t i = 0; i < count; ++i) {
      along[i] = doubtful[next + i].middle;
      tables_.reach[i] = doubtful[next + i].half;
    }
    interpolate(from, to, along, tables_.values);
    checks_ += count;
    if (test_block(tables_, count, true) != 0) return false;
    for (std::size_t i = 0; i < count; ++i) {
      const Stretch stretch = doubtful[next + i];
      const float reach = tables_.reach[i];
      if (reach >= stretch.half) continue;
      if (reach * fastest < least_room) return false;
      const float rest = (stretch.half - reach) / 2;
      doubtful.push_back({stretch.middle - reach - rest, rest});
      doubtful.push_back({stretch.middle + reach + rest, rest});
    }
    next += count;
  }
  return true;
}

std::vector<Gap> Checker::gaps(std::span<const double> state, double range) {
  interpolate(state, state, {}, tables_.values);
  ++checks_;
  return measure_gaps(tables_, range);
}

std::vector<Proximity> Checker::near(std::span<const double> state, double range) {
  std::vector<Proximity> found;
  for (const Gap& gap : gaps(state, range)) {
    const Pair& pair = tables_.pairs[gap.pair];
    found.push_back({owners_[pair.a].object, owners_[pair.b].object, gap.distance,
                     gap.point + origin_, gap.away});
  }
  return found;
}

bool Checker::occupied(const Vec3& centre, double radius) const {
  for (const auto& [solid, stage, m] : std::span(tables_.pieces).subspan(tables_.moving_pieces)) {
    const Vec3 way = centre - origin_ - Vec3{m[9], m[10], m[11]};
    const Vec3 local{dot({m[0], m[1], m[2]}, way), dot({m[3], m[4], m[5]}, way),
                     dot({m[6], m[7], m[8]}, way)};
    Vec3 outside = local;
    for (int axis = 0; axis < 3; ++axis) {
      outside[axis] -= std::clamp<double>(local[axis], solid->low[axis], solid->high[axis]);
    }
    if (norm(outside) > radius + solid->rounding) continue;
    bool met = !solid->hollow;
    const Vec3 half{radius, radius, radius};
    if (!met) {
      solid->triangles->for_each_in(local - half, local + half,
                                    [&](const auto&) { return !(met = true); });
    }
    if (met) return true;
  }
  return false;
}

void Checker::ask_triangles(std::span<const double> state, double range) {
  for (const Gap& gap : gaps(state, range)) {
    Pair& pair = tables_.pairs[gap.pair];
    if (gap.encloses) continue;
    for (int side = 0; const int piece : {pair.a, pair.b}) {
      const bool of_link = objects_[owners_[piece].object].frame >= 0;
      if (of_link && tables_.pieces[piece].solid->triangles) pair.by_triangles[side] = true;
      ++side;
    }
  }
}

void Checker::excuse(const std::function<bool(int, int)>& excused) {
  for (Pair& pair : tables_.pairs) {
    if (excused(owners_[pair.a].object, owners_[pair.b].object)) pair.margin = 0;
  }
}

void Checker::keep_clear(double clearance, std::span<const std::vector<double>> ends) {
  for (Pair& pair : tables_.pairs) pair.margin = static_cast<float>(clearance);
  for (const std::vector<double>& state : ends) {
    for (const Gap& gap : gaps(state, 2 * clearance)) {
      float& margin = tables_.pairs[gap.pair].margin;
      margin = std::min(margin, static_cast<float>(gap.distance / 2));
    }
  }
}

}  // namespace wriggle::collision
