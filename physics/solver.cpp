#include "physics/solver.h"

namespace wriggle {
namespace {

/// Iteration stops when no update changes a speed by more than `speed_tolerance` (m/s), plus this
/// part of the first pass's largest change. The next step starts from here and takes up what is
/// left.
constexpr double sought_reduction = 0.03;
constexpr double speed_tolerance = 1e-4;

/// m. Weighs a joint's rate against a contact's speed.
constexpr double lever = 0.1;

}  // namespace

Solver::Solver(int iterations, int refinement)
    : iterations_(iterations * refinement),
      tolerance_(speed_tolerance / refinement),
      reduction_(sought_reduction / refinement) {}

void Solver::add(Tree& tree) {
  tree.solver_index = members_.size();
  members_.push_back({.tree = &tree, .stops = std::vector<Stop>(tree.articulation.nodes.size())});
}

void Solver::solve(std::span<Constraint> constraints, double dt) {
  for (Member& member : members_) {
    Tree& tree = *member.tree;
    member.joints.clear();
    for (std::size_t i = 0; i < tree.axes.size(); ++i) {
      member.joints.emplace_back(tree.axes[i], tree.memory[i], dt);
    }
    member.on_node.assign(tree.articulation.nodes.size(), nullptr);
    member.coupled = false;
  }
  couplings_.clear();
  for (Constraint& constraint : constraints) {
    if (constraint.movers == 2) couplings_.push_back(&constraint);
    for (const Constraint::End& end : std::span(constraint.ends).first(constraint.movers)) {
      Member& member = members_[end.link->tree->solver_index];

      if (constraint.movers == 2) {
        member.coupled = true;
      } else {
        constraint.next = std::exchange(member.on_node[end.link->node], &constraint);
      }
    }
  }

  // A tree that touches no other is solved alone, so that distant bodies cannot change its result.
  coupled_.clear();
  for (Member& member : members_) {
    if (member.coupled) {
      coupled_.push_back(&member);
    } else if (member.tree->body() != nullptr) {
      solve_group(std::array{&member}, {});
    }
  }
  if (!coupled_.empty()) solve_group(coupled_, couplings_);

  for (Member& member : members_) {
    for (std::size_t i = 0; i < member.joints.size(); ++i) {
      member.joints[i].finish(member.tree->articulation.nodes[i + 1].rate_change, dt);
    }
  }
  for (Constraint& constraint : constraints) constraint.finish(dt);
}

void Solver::solve_group(std::span<Member* const> group, std::span<Constraint* const> couplings) {
  for (bool overrun = true; overrun;) {
    start(group, couplings);
    double enough = tolerance_;
    for (int i = 0; i < iterations_; ++i) {
      residual_ = 0;
      // To and fro, so that a pile's weight gets down and its support up equally fast.
      for (std::size_t k = 0; k < couplings.size(); ++k)
        relax_coupling(*couplings[i % 2 == 0 ? k : couplings.size() - 1 - k]);
      for (Member* member : group) sweep(*member);
      if (i == 0) enough += residual_ * reduction_;
      if (!(residual_ > enough)) break;
    }

    overrun = false;
    for (Member* member : group) {
      Articulation& articulation = member->tree->articulation;
      articulation.spread();
      for (std::size_t i = 0; i < member->joints.size(); ++i) {
        if (member->joints[i].overrun(articulation.nodes[i + 1].rate_change)) overrun = true;
      }
    }
  }
}

// Factors the trees and applies the impulses known so far, which at first are the last step's.
void Solver::start(std::span<Member* const> group, std::span<Constraint* const> couplings) {
  for (Member* member : group) {
    Articulation& articulation = member->tree->articulation;
    for (std::size_t i = 0; i < member->joints.size(); ++i) {
      articulation.nodes[i + 1].armature = member->joints[i].armature();
      articulation.nodes[i + 1].impulse = member->joints[i].impulse();
    }
    member->tree->load_inertias();
    articulation.factor();
    for (std::size_t i = 0; i < articulation.nodes.size(); ++i) {
      Spatial& push = articulation.nodes[i].push = articulation.nodes[i].load;
      for (Constraint* own = member->on_node[i]; own != nullptr; own = own->next) {
        own->prepare();
        push += own->combined(own->ends[0].directions, own->impulse);
      }
    }
  }
  for (Constraint* coupling : couplings) {
    coupling->prepare();
    for (const Constraint::End& end : coupling->ends) {
      end.articulation().nodes[end.link->node].push +=
          coupling->combined(end.directions, coupling->impulse);
    }
  }
  for (Member* member : group) {
    member->tree->articulation.gather();
    plan_sweep(*member);
  }
}

// A limb that touches nothing and is near no limit needs no iterations.
void Solver::plan_sweep(Member& member) {
  const std::vector<Articulation::Node>& nodes = member.tree->articulation.nodes;
  std::vector<Stop>& stops = member.stops;
  for (Stop& stop : stops) stop.first_child = -1;
  for (int i = static_cast<int>(nodes.size()) - 1; i > 0; --i) {
    if (stops[i].first_child >= 0 || member.on_node[i] != nullptr ||
        member.joints[i - 1].active()) {
      stops[i].next_sibling = std::exchange(stops[nodes[i].parent].first_child, i);
    }
  }
}

// Depth first: changes of motion are carried outward, and the further impulses inward.
void Solver::sweep(Member& member) {
  Articulation::Node* nodes = member.tree->articulation.nodes.data();
  Stop* stops = member.stops.data();
  double residual = residual_;
  Spatial change = nodes[0].change;
  for (int index = 0;;) {
    Spatial received{};
    for (Constraint* own = member.on_node[index]; own != nullptr; own = own->next) {
      const Constraint::Triple more = own->relax(own->speeds(own->ends[0], change), residual);
      change += own->combined(own->responses, more);
      received += own->combined(own->ends[0].directions, more);
    }

    // From the end of a branch, go back to the last fork that has another.
    int next = stops[index].first_child;
    while (next < 0 && index > 0) {
      Articulation::Node& node = nodes[index];
      const double along_joint = stops[index].on_joint + dot(node.motion, received);
      node.impulse += along_joint;
      received.add(-along_joint, node.share);
      next = stops[index].next_sibling;
      index = node.parent;
      if (next >= 0) (change = stops[index].change) += nodes[index].mobility * received;
      received += stops[index].received;
    }
    if (next < 0) {
      nodes[0].change += nodes[0].mobility * received;
      break;
    }

    // Cross the next joint.
    stops[index].change = change;
    stops[index].received = received;
    index = next;
    const Articulation::Node& node = nodes[index];
    double rate = node.rate_given(change);
    stops[index].on_joint = 0;
    if (JointLaw& joint = member.joints[index - 1]; joint.active()) {
      const double on_joint = stops[index].on_joint = joint.relax(rate, node.joint_mobility);
      residual = std::max(residual, std::abs(on_joint) * node.joint_mobility * lever);
      change.add(-on_joint, node.parent_recoil);
      rate += on_joint * node.joint_mobility;
    }
    change.add(rate, node.motion);
  }
  residual_ = residual;
}

void Solver::relax_coupling(Constraint& constraint) {
  Constraint::Triple change{};
  for (const Constraint::End& end : constraint.ends) {
    const Constraint::Triple own =
        constraint.speeds(end, end.articulation().change_at(end.link->node));
    for (std::size_t i = 0; i < 3; ++i) change[i] += own[i];
  }
  const Constraint::Triple more = constraint.relax(change, residual_);
  if (more == Constraint::Triple{}) return;
  for (const Constraint::End& end : constraint.ends) {
    end.articulation().apply(end.link->node, constraint.combined(end.directions, more));
  }
}

}  // namespace wriggle
