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

Constraint::Triple speeds(const Constraint& constraint, const Constraint::End& end,
                          const Spatial& change) {
  Constraint::Triple along{};
  for (int i = 0; i < constraint.size; ++i) along[i] = dot(end.directions[i], change);
  return along;
}

}  // namespace

Solver::Solver(int iterations, int refinement)
    : iterations_(iterations * refinement),
      tolerance_(speed_tolerance / refinement),
      reduction_(sought_reduction / refinement) {}

void Solver::add(Tree& tree) {
  tree.solver_index = members_.size();
  members_.push_back({.tree = &tree});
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
      for (Member* member : group) {
        Articulation::Node& root = member->tree->articulation.nodes[0];
        root.change += root.mobility * sweep(*member, 0, root.change);
      }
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
        push += own->combined(own->ends[0], own->impulse);
      }
    }
  }
  for (Constraint* coupling : couplings) {
    coupling->prepare();
    for (const Constraint::End& end : coupling->ends) {
      end.articulation().nodes[end.link->node].push += coupling->combined(end, coupling->impulse);
    }
  }
  for (Member* member : group) {
    member->tree->articulation.gather();
    mark_branches(*member);
  }
}

// A limb that touches nothing and is near no limit needs no iterations.
void Solver::mark_branches(Member& member) {
  const std::vector<Articulation::Node>& nodes = member.tree->articulation.nodes;
  member.visit.assign(nodes.size(), 0);
  for (std::size_t i = nodes.size() - 1; i > 0; --i) {
    if (member.on_node[i] != nullptr || member.joints[i - 1].active()) member.visit[i] = 1;
    member.visit[nodes[i].parent] |= member.visit[i];
  }
}

// Relaxes all that acts on a node and beyond it. `change` is that of the node's motion so far; the
// result is the further impulse on the node's links.
Spatial Solver::sweep(Member& member, int index, Spatial change) {
  std::vector<Articulation::Node>& nodes = member.tree->articulation.nodes;
  Spatial received{};
  for (Constraint* own = member.on_node[index]; own != nullptr; own = own->next) {
    const Constraint::Triple more = own->relax(speeds(*own, own->ends[0], change), residual_);
    for (int i = 0; i < own->size; ++i) {
      change.add(more[i], own->responses[i]);
      received.add(more[i], own->ends[0].directions[i]);
    }
  }

  for (int next = nodes[index].first_child; next >= 0; next = nodes[next].next_sibling) {
    if (member.visit[next] == 0) continue;
    Articulation::Node& child = nodes[next];
    const double rate = child.rate_given(change);
    JointLaw& joint = member.joints[next - 1];
    const double on_joint = joint.active() ? joint.relax(rate, child.joint_mobility) : 0;
    residual_ = std::max(residual_, std::abs(on_joint) * child.joint_mobility * lever);
    Spatial child_change = change;
    child_change.add(-on_joint, child.parent_recoil);
    child_change.add(rate + on_joint * child.joint_mobility, child.motion);

    Spatial passed = sweep(member, next, child_change);
    const double along_joint = on_joint + dot(child.motion, passed);
    child.impulse += along_joint;
    passed.add(-along_joint, child.share);
    received += passed;
    if (child.next_sibling >= 0) change += nodes[index].mobility * passed;
  }
  return received;
}

void Solver::relax_coupling(Constraint& constraint) {
  Constraint::Triple change{};
  for (const Constraint::End& end : constraint.ends) {
    const Constraint::Triple own =
        speeds(constraint, end, end.articulation().change_at(end.link->node));
    for (std::size_t i = 0; i < 3; ++i) change[i] += own[i];
  }
  const Constraint::Triple more = constraint.relax(change, residual_);
  if (more == Constraint::Triple{}) return;
  for (const Constraint::End& end : constraint.ends) {
    end.articulation().apply(end.link->node, constraint.combined(end, more));
  }
}

}  // namespace wriggle
