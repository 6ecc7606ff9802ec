#pragma once

#include <wriggle/world.h>

#include <span>

#include "physics/description/algebra.h"

namespace wriggle {

/// m³; 0 for a plane. A mesh that is not closed counts as its bounding box.
__attribute__((visibility("default"))) double volume_of(const Shape& shape);

/// The half extents of the box around a shape, about its own origin.
__attribute__((visibility("default"))) Vec3 half_extents(const Shape& shape);

/// Of the smallest ball about its own origin that holds it, or the box around it.
double bounding_radius(const Shape& shape);

/// A rigid mass, placed in some frame.
struct Lump {
  double mass;
  Inertia inertia;
};

/// One rigid body from several.
__attribute__((visibility("default"))) Lump weld(std::span<const Lump> lumps);

/// The inertia of `mass` spread evenly over the parts.
__attribute__((visibility("default"))) Inertia inertia_of(std::span<const Part> parts, double mass);

/// The principal axes and moments of a tensor that is taken about `centre`.
__attribute__((visibility("default"))) Inertia principal(const Vec3& centre, const Tensor& tensor);

}  // namespace wriggle
