#pragma once

#include <wriggle/world.h>

#include <memory>
#include <string>
#include <vector>

namespace wriggle {

/// Heights under a planar snake, which stays in its plane and only feels their slope. The grid is
/// centred on the world's origin; columns run to +x and the first row is at +y. Round it is level.
class CellMap {
 public:
  enum class Slopes { gravity, friction };

  void declare(Parameters& p);

  /// Reads the heights, or takes them from a map that has read the same file. Throws
  /// `InvalidParameter`.
  void load(const CellMap* loaded = nullptr);

  [[nodiscard]] bool empty() const { return given_.empty() && file_.empty(); }
  [[nodiscard]] double cell() const { return cell_; }

  /// The gradient of the surface that is bilinear between the cells' centres.
  [[nodiscard]] Vec3 slope(double x, double y) const;

  /// The centres of the impassable cells that can be touched: those beside a passable one.
  [[nodiscard]] const std::vector<Vec3>& walls() const { return walls_; }

  /// Colours the cells by height, at the level `z`.
  void draw(Drawing& drawing, double z) const;

  Slopes slopes = Slopes::gravity;

 private:
  struct Grid {
    int columns = 0;
    int rows = 0;
    std::vector<double> heights;
  };

  [[nodiscard]] Grid read() const;
  [[nodiscard]] double height(int column, int row) const;
  [[nodiscard]] bool blocked(int column, int row) const;
  [[nodiscard]] Vec3 centre(double column, double row) const;

  Parameters::Rows given_;
  std::string file_;
  double scale_ = 1;
  double cell_ = 0.5;
  double impassable_ = unlimited;

  std::shared_ptr<const Grid> grid_;
  std::vector<Vec3> walls_;
};

}  // namespace wriggle
