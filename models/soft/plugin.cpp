#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh.h"
#include "models/soft/shell.h"

namespace wriggle::soft {
namespace {

class Cloth final : public Shell {
 public:
  Cloth() {
    material_ = {.youngs_modulus = 2e5, .poisson_ratio = 0.2, .thickness = 0.001};
    density_ = 200;
    paint_.rgb = {0.35, 0.55, 0.78};
    plan_ = {.friction = 0.6, .damping = 2, .air = 1.2, .self_contact = true};
  }

  void declare(Parameters& p) override {
    p.add("size", size_, "Along its x and y.", {.unit = "m", .limits = {1e-4, 1e4}});
    Shell::declare(p);
  }

 private:
  // The diagonals alternate, so that it has no grain.
  Mesh surface(Site& /*site*/) override {
    if (size_.size() != 2) throw InvalidParameter("size", "expected two lengths");
    cell_ = given_or(cell_, std::max(size_[0], size_[1]) / 24);
    check_count((size_[0] / cell_ + 1) * (size_[1] / cell_ + 1), "cell");
    const int columns = std::max(1, static_cast<int>(std::lround(size_[0] / cell_)));
    const int rows = std::max(1, static_cast<int>(std::lround(size_[1] / cell_)));
    Mesh mesh;
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const int a = static_cast<int>(mesh.vertices.size());
        mesh.vertices.push_back(
            {size_[0] * (1.0 * column / columns - 0.5), size_[1] * (1.0 * row / rows - 0.5), 0});
        if (row == rows || column == columns) continue;
        const int b = a + 1;
        const int c = b + columns + 1;
        const int d = c - 1;
        const bool rising = (row + column) % 2 == 0;
        mesh.triangles.push_back({a, b, rising ? c : d});
        mesh.triangles.push_back({c, d, rising ? a : b});
      }
    }
    return mesh;
  }

  std::vector<double> size_{1, 1};
};

class Balloon final : public Shell {
 public:
  Balloon() {
    material_ = {.youngs_modulus = 1e6, .poisson_ratio = 0.45, .thickness = 0.002};
    density_ = 1100;
    paint_.rgb = {0.93, 0.68, 0.3};
    plan_ = {.friction = 1, .damping = 10};
  }

  void declare(Parameters& p) override {
    p.file("file", file_,
           "An STL, OBJ, DAE, PLY or glTF file: the skin at rest. By default it is a ball.");
    p.add("scale", scale_, "Metres for each unit of the file. The ball is 0.2 units across.",
          {.limits = {1e-9, 1e6}});
    p.add("pressure", command_, "Above the outside's. It needs a closed mesh.",
          {.unit = "Pa", .limits = {-1e9, 1e9}, .usual = {0, 2e4}});
    p.add("max_pressure", max_pressure_,
          "The most that a controller can ask for. By default it is 50 kPa, or twice `pressure`.",
          {.unit = "Pa", .limits = {0, 1e9}});
    p.add("filling_time", filling_time_,
          "It starts empty, and follows its command within about this.",
          {.unit = "s", .limits = {1e-3, 1e3}, .usual = {0.02, 1}});
    Shell::declare(p);
  }

  void build(Site& site) override {
    Shell::build(site);
    if (!plan_.closed) return;
    const double most = given_or(max_pressure_, std::max(5e4, 2 * command_));
    if (command_ > most) throw InvalidParameter("max_pressure", "this is less than 'pressure'");
    site.actuator({"pressure", "Pa", "Above the outside's.", {std::min(0.0, 2 * command_), most}},
                  command_);
    site.metric({"volume", "m³", "That it encloses."}, [this] { return volume(); });
    last_volume_ = volume();
  }

  void step(double dt) override {
    if (!plan_.closed) return;
    work_ += fresh_work();
    last_volume_ = volume();
    membrane_->pressure =
        command_ + (membrane_->pressure - command_) * std::exp(-dt / filling_time_);
  }

  void state(State& state) override {
    Shell::state(state);
    state.add("pressure", membrane_->pressure);
    state.add("last_volume", last_volume_);
    state.add("work", work_);
  }

  void account(Totals& totals) const override {
    Shell::account(totals);
    totals.work += work_ + fresh_work();
  }

 private:
  static Mesh ball() {
    Mesh mesh{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    for (int i = 0; i < 4; ++i)
      mesh.triangles.insert(mesh.triangles.end(), {{i, (i + 1) % 4, 4}, {(i + 1) % 4, i, 5}});
    for (const double cell : {0.7, 0.4, 0.25, 0.13}) {
      remesh(mesh, cell);
      for (Vec3& vertex : mesh.vertices) vertex = normalized(vertex);
    }
    return scaled(mesh, {0.1, 0.1, 0.1});
  }

  Mesh surface(Site& site) override {
    Mesh mesh = scaled(file_.empty() ? ball() : read_mesh(file_), {scale_, scale_, scale_});
    check_count(static_cast<double>(mesh.triangles.size()) / 2, "file");
    weld(mesh);
    const int pieces = orient(mesh);
    check_edges(mesh, site);
    if (pieces > 1)
      site.warn(fmt::format("{}: its {} pieces are not joined, and each is a skin of its own",
                            file_, pieces));

    // An even mesh has an area of 0.87 squared edges for each vertex.
    double area = 0;
    for (const auto& triangle : mesh.triangles) area += norm(area_of(mesh.vertices, triangle));
    if (!(area > 0)) throw InvalidParameter("file", "its triangles have no area");
    cell_ = given_or(
        cell_, std::sqrt(area / 0.87 / std::max(300.0, static_cast<double>(mesh.vertices.size()))));
    check_count(area / 0.87 / (cell_ * cell_), "cell");
    remesh(mesh, cell_);
    return mesh;
  }

  void check_edges(const Mesh& mesh, const Site& site) {
    plan_.closed = true;
    for (const Edge& edge : edges_of(mesh)) {
      if (edge.count == 2 && edge.agrees) continue;
      const Vec3 at = (mesh.vertices[edge.a] + mesh.vertices[edge.b]) / (2 * scale_);
      const std::string where = fmt::format("({:.4g}, {:.4g}, {:.4g})", at.x, at.y, at.z);
      if (edge.count > 2) {
        throw InvalidParameter(
            "file",
            "this is not one closed or open skin: more than two triangles share the edge at " +
                where);
      }
      if (command_ != 0 || site.controlled()) {
        throw InvalidParameter("file",
                               "pressure needs a closed mesh, and this one is open at " + where);
      }
      plan_.closed = false;
    }
  }

  [[nodiscard]] double volume() const { return volume_of(body_->places(), plan_.mesh.triangles); }
  [[nodiscard]] double fresh_work() const {
    return membrane_->pressure == 0
               ? 0
               : std::max(0.0, membrane_->pressure * (volume() - last_volume_));
  }

  std::string file_;
  double scale_ = 1;
  double command_ = 0;
  double max_pressure_ = automatic;
  double filling_time_ = 0.1;
  double last_volume_ = 0;
  double work_ = 0;
};

}  // namespace
}  // namespace wriggle::soft

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::soft::Balloon>(
      "soft_body", "An elastic skin in the shape of a mesh, which pressure inflates.");
  registry.add<wriggle::soft::Cloth>("cloth", "A sheet, level and centred on its `position`.");
}
