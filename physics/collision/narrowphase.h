// Contact points between two parts. Nothing here keeps state: what is carried from step to step is
// handed in, so a snapshot can hold it.
#pragma once

#include <wriggle/geometry.h>

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "physics/description/tables.h"

namespace wriggle {

struct Collider;

struct Contact {
  // State.
  int a = 0;  ///< Colliders. A ground is always `b`.
  int b = 0;
  Vec3 on_a{};  ///< In the part's own frame.
  Vec3 on_b{};
  native::ContactImpulse<double> impulse{};  ///< N·s, on `a`.

  // Found anew in each step.
  Vec3 point{};
  Vec3 normal{};        ///< From `b` to `a`.
  double distance = 0;  ///< Negative where they overlap.
};

/// The nearest (or deepest) points of two parts, if they are within `margin`.
std::optional<Contact> closest(const Collider& a, const Collider& b, double margin);

/// Appends enough points within `margin` to hold the parts steady in a step of `dt`. They inherit
/// the impulses of `previous`, the same pair's points of the last step.
void find_contacts(const Collider& a, const Collider& b, double margin, double dt,
                   std::span<const Contact> previous, std::vector<Contact>& found);

/// Drops the contacts with an edge of the scenery that lies flush under a nearer contact's plane,
/// as the next tile's does under a ball that lands beside a seam.
void drop_hidden_edges(const std::deque<Collider>& colliders, std::vector<Contact>& contacts);

/// Each earlier point hands its impulses to the fresh one that is nearest.
void inherit_impulses(const Collider& a, const Collider& b, std::span<const Contact> previous,
                      std::span<Contact> fresh);

}  // namespace wriggle
