#include "controllers/net_drawing.h"

#include <algorithm>

namespace wriggle {
namespace {

/// For -1 to 1.
Colour tint(double level) {
  const auto size = static_cast<float>(std::min(std::abs(level), 1.0));
  const Colour full = level > 0 ? Colour{0.85F, 0.15F, 0.1F} : Colour{0.1F, 0.3F, 0.85F};
  return {std::lerp(0.85F, full.red, size), std::lerp(0.85F, full.green, size),
          std::lerp(0.85F, full.blue, size)};
}

}  // namespace

void draw_net(const Net<double>& net, const Vec3& body, double width, Drawing& drawing) {
  constexpr double strong_weight = 5;
  const NetLayout& layout = net.layout;
  const std::size_t count = layout.middles.size();
  const double column = width / static_cast<double>(count);
  for (std::size_t n = 0; n < count; ++n) {
    const auto place = [&](int layer, std::size_t i, std::size_t of) {
      const double within = 0.1 + 0.8 * (static_cast<double>(i) + 0.5) / static_cast<double>(of);
      return body + Vec3{width / 2 - column * (static_cast<double>(n) + within), 0,
                         width * (0.42 - 0.12 * layer)};
    };
    const auto connect = [&](const Vec3& from, const Vec3& to, double weight) {
      drawing.lines.push_back({from, to, tint(weight / strong_weight)});
    };
    const double* weight = &net.weights[layout.starts[n]];
    const double* potential = &net.potentials[n * (layout.hidden + 2)];

    for (std::size_t i = 0; i < layout.inputs; ++i)
      drawing.balls.push_back({place(0, i, layout.inputs), column / 25, {0.3F, 0.3F, 0.33F}});
    for (std::size_t h = 0; h < layout.hidden; ++h, weight += layout.inputs + 1) {
      const Vec3 neuron = place(1, h, layout.hidden);
      for (std::size_t i = 0; i < layout.inputs; ++i)
        connect(place(0, i, layout.inputs), neuron, weight[i]);
      drawing.balls.push_back({neuron, column / 9, tint(std::tanh(potential[h]))});
    }
    for (std::size_t o = 0; o < 2; ++o, weight += layout.hidden + 3) {
      const Vec3 neuron = place(2, o, 2);
      for (std::size_t h = 0; h < layout.hidden; ++h)
        connect(place(1, h, layout.hidden), neuron, weight[h]);
      connect(0.5 * (neuron + place(2, 1 - o, 2)), neuron, weight[layout.hidden + 1]);
      drawing.balls.push_back({neuron, column / 9, tint(2 * net.outputs[2 * n + o] - 1)});
    }
  }
}

}  // namespace wriggle
