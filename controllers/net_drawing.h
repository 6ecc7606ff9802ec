#pragma once

#include <wriggle/shape.h>

#include "controllers/kernels.h"

namespace wriggle {

/// Draws the nets side by side in the x-z plane above `body`, the first actuator's toward +x:
/// inputs at the top, outputs at the bottom. Red is positive and blue negative, in weights and
/// activity.
void draw_net(const Net<double>& net, const Vec3& body, double width, Drawing& drawing);

/// The same for one net. Of a large one it leaves out the weaker weights.
void draw_net(const Perceptron<double>& net, const Vec3& body, double width, Drawing& drawing);

}  // namespace wriggle
