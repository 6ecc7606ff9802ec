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

void draw_net(const Perceptron<double>& net, const Vec3& body, double width, Drawing& drawing) {
  constexpr std::size_t most_lines = 60;  // For each layer.
  const std::vector<std::size_t>& widths = net.layout.widths;
  const auto place = [&](std::size_t layer, std::size_t i) {
    const double across = (static_cast<double>(i) + 0.5) / static_cast<double>(widths[layer]);
    const double down = static_cast<double>(layer) / static_cast<double>(widths.size() - 1);
    return body + Vec3{width * (0.5 - across), 0, width * (0.55 - 0.3 * down)};
  };
  const double radius =
      width / (2.5 * std::max(16.0, static_cast<double>(std::ranges::max(widths))));
  const double* value = net.values.data();
  const double* weights = net.weights.data();
  for (std::size_t layer = 0; layer < widths.size(); ++layer) {
    for (std::size_t i = 0; i < widths[layer]; ++i)
      drawing.balls.push_back({place(layer, i), radius, tint(*value++)});
    if (layer == 0) continue;

    const std::size_t stride = widths[layer - 1] + 1;
    std::vector<std::size_t> shown;
    for (std::size_t k = 0; k < stride * widths[layer]; ++k) {
      if (k % stride + 1 < stride && weights[k] != 0) shown.push_back(k);
    }
    const auto end =
        shown.begin() + static_cast<std::ptrdiff_t>(std::min(shown.size(), most_lines));
    std::ranges::partial_sort(shown, end, std::greater(),
                              [&](std::size_t k) { return std::abs(weights[k]); });
    for (const std::size_t k : std::span(shown.begin(), end)) {
      drawing.lines.push_back({place(layer - 1, k % stride), place(layer, k / stride),
                               tint(weights[k] / std::abs(weights[shown[0]]))});
    }
    weights += stride * widths[layer];
  }
}

}  // namespace wriggle
