#include "viewer/landscape.h"

#include <algorithm>

#include "physics/collision/height_surface.h"

namespace wriggle::viewer {
namespace {

constexpr int most_lines = 320;

/// Of the spacing, for each metre from the nearest focus.
constexpr double coarsening = 0.04;

/// The grid's lines along one axis. Each is a multiple of the finest spacing, so that the ground
/// keeps its shape near a focus that moves.
std::vector<double> lines_along(double length, double finest, std::span<const double> foci) {
  std::vector<double> lines{-length / 2};
  for (double steps = 0; lines.back() < length / 2;) {
    double away = unlimited;
    for (const double focus : foci) away = std::min(away, std::abs(lines.back() - focus));
    const double wanted = std::min(coarsening * away, length / 60);
    const double stride = foci.empty() ? std::ceil(length / finest / most_lines - 1e-9)
                                       : std::max(1.0, std::floor(wanted / finest));
    steps += stride;
    lines.push_back(std::min(length / 2, steps * finest * (1 + 1e-12) - length / 2));
  }
  return lines;
}

}  // namespace

// A small field is drawn finer than its cells, so that its curves show, and so is one of wide
// cells.
double finest_spacing(const HeightField& field) {
  const double cell = std::min(field.cell_x, field.cell_y);
  const int affordable = std::clamp(most_lines / (std::max(field.columns, field.rows) - 1), 1, 4);
  return cell / std::clamp(std::ceil(cell / 0.25), 1.0 * affordable, 8.0);
}

bool needs_detail(const HeightField& field) {
  return std::max(field.size().x, field.size().y) / finest_spacing(field) > most_lines + 1e-6;
}

// Ground goes from its own colour through amber at 15° to red at 30°, and high ground is lighter.
void tessellate_landscape(const Part& part, std::span<const Vec3> foci, Triangles& out) {
  const HeightField& field = *part.shape.field;
  std::array<std::vector<double>, 2> lines;
  for (int axis = 0; axis < 2; ++axis) {
    std::vector<double> own;
    for (const Vec3& focus : foci) own.push_back((inverse(part.body_from_part) * focus)[axis]);
    lines[axis] = lines_along(field.size()[axis], finest_spacing(field), own);
  }
  HeightSurface surface(field);
  const Floats4 plain = linear(part.colour);
  const auto columns = static_cast<std::uint32_t>(lines[0].size());
  for (const double y : lines[1]) {
    for (const double x : lines[0]) {
      const auto [point, normal] = *surface.at(x, y);
      const auto steep =
          static_cast<float>(std::clamp(std::acos(std::min(normal.z, 1.0)) / (pi / 6), 0.0, 1.0));
      const float height =
          (static_cast<float>(point.z) - field.lowest) / (field.highest - field.lowest + 0.1F);
      const float shade = 0.8F + 0.25F * height;
      const auto here = static_cast<std::uint32_t>(out.vertices.size());
      out.vertices.push_back({floats(part.body_from_part * point),
                              floats(part.body_from_part.orientation * normal),
                              {shade * plain[0] * (1 - 0.25F * steep * steep),
                               shade * plain[1] * (1 - 0.62F * steep * steep),
                               shade * plain[2] * (1 - 0.7F * steep), plain[3]}});
      if (x == lines[0][0] || y == lines[1][0]) continue;
      out.indices.insert(out.indices.end(), {here - columns - 1, here - columns, here,
                                             here - columns - 1, here, here - 1});
    }
  }
}

}  // namespace wriggle::viewer
