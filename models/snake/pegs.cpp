#include "models/snake/pegs.h"

namespace wriggle {

void Pegs::declare(Parameters& p) {
  p.add("at", at_, "Places [x, y] of single pegs.", {.unit = "m"});
  p.add("columns", columns_, "Of a grid of pegs, along x.", {.limits = {0, 100}, .usual = {0, 20}});
  p.add("rows", rows_, "Of that grid. Every other row is shifted by half a place.",
        {.limits = {0, 100}, .usual = {0, 20}});
  p.add("spacing", spacing_, "From peg to peg in the grid.",
        {.unit = "m", .limits = {1e-4, 1e4}, .usual = {0.1, 1}});
  p.add("jitter", jitter_, "How far each may be out of its place along x and y, by the seed.",
        {.unit = "m", .limits = {0, 1e4}, .usual = {0, 0.2}});
  declare_dimensions(p, shape_);
  paint_.declare(p);
}

std::vector<Vec3> Pegs::places(Random random) const {
  std::vector<Vec3> all;
  for (const std::vector<double>& place : at_) {
    if (place.size() != 2)
      throw InvalidParameter("at", "expected a list of places, as in [[1, 0], [2, 1]]");
    all.push_back({place[0], place[1], 0});
  }
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      const Vec3 place{column - (columns_ - row % 2 - 0.5) / 2, row - (rows_ - 1) / 2.0, 0};
      all.push_back(spacing_ * place +
                    jitter_ * Vec3{random.uniform(-1, 1), random.uniform(-1, 1), 0});
    }
  }
  return all;
}

void Pegs::build(Site& site) {
  LinkPlan pegs{.name = "pegs"};
  for (const Vec3& place : places(site.random()))
    pegs.parts.push_back({shape_, {place + Vec3{0, 0, shape_.length / 4}}, paint_.colour()});
  if (pegs.parts.empty())
    throw InvalidParameter({}, "there are no pegs: give `at`, or `columns` and `rows`");
  site.world().add({.root = TreePlan::Root::fixed, .placement = site.placement(), .links = {pegs}});
}

}  // namespace wriggle
