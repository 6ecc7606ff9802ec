#include <fmt/format.h>
#include <wriggle/file_reader.h>

#include "models/terrain/landscape.h"
#include "models/terrain/terrain.h"

namespace wriggle::terrain {
namespace {

class ElevationReader final : public FileReader {
 public:
  void declare(Parameters& p) override { survey_.declare_reading(p); }

  [[nodiscard]] std::vector<std::string> extensions() const override {
    return {".asc", ".dem", ".hgt", ".img", ".pgm", ".png", ".tif", ".tiff"};
  }

  [[nodiscard]] Inspection inspect(const std::string& file) const override {
    Inspection result;
    const Elevation grid = survey_.read(file, result.warnings);
    const auto [about_datum, missing] = census_of(grid.heights);
    const Range span{grid.datum + about_datum.min, grid.datum + about_datum.max};
    result.facts = {{{"kind"}, std::string("terrain")},
                    {{"columns"}, 1.0 * grid.columns},
                    {{"rows"}, 1.0 * grid.rows},
                    {{"min"}, span.min},
                    {{"max"}, span.max},
                    {{"missing"}, static_cast<double>(missing)},
                    {{"cell"}}};
    result.summary = fmt::format(
        "A terrain of {0} by {1} cells, of which {2} are missing.\nHeights: {3:.{5}g} to "
        "{4:.{5}g}\n",
        grid.columns, grid.rows, missing, span.min, span.max, grid.datum == 0 ? 6 : 10);
    if (grid.cell) {
      const auto [x, y] = *grid.cell;
      result.facts.back().value = std::vector{x, y};
      result.summary += fmt::format("Cells: {:.4g} by {:.4g} m, so {:.6g} by {:.6g} m in all\n", x,
                                    y, x * (grid.columns - 1), y * (grid.rows - 1));
    } else {
      result.summary += "The file has no scale, so a scene must give 'cell' and 'heights'.\n";
    }
    return result;
  }

 private:
  Survey survey_;
};

}  // namespace

void add_elevation_reader(Registry& registry) {
  registry.add<ElevationReader>("elevation", "Describes a terrain file.");
}

}  // namespace wriggle::terrain
