#include "models/shapes/solid.h"

#include "formats/convex_pieces.h"
#include "formats/mesh.h"

namespace wriggle {

void Solid::declare(Parameters& p) {
  declare_dimensions(p, shape_);
  if (shape_.kind == Shape::Kind::mesh) {
    p.file("file", file_, "An STL, OBJ, DAE, PLY or glTF file.");
    p.choice("collision", collision_, {"exact", "hull"},
             "Whether it collides as it looks, hollows included, or as its convex hull.");
    p.add("scale", scale_, "Metres for each unit of the file.", {.limits = {1e-9, 1e6}});
  }
  if (shape_.kind != Shape::Kind::plane) {
    p.add("mass", mass_, "0 is fixed, unless a controller moves it.",
          {.unit = "kg", .limits = {0, 1e12}, .usual = {0.1, 10}});
    p.add("spin", spin_, "Its angular velocity at the start, in the world's frame.",
          {.unit = "rad/s"});
  } else {
    surface_.friction = 1;
    paint_.rgb = {0.89, 0.9, 0.91};
  }
  declare_surface(p, surface_);
  p.add("solid", surface_.solid, "If not, bodies pass through it, as through a mark for a goal.");
  painted_ = paint_.declare(p);
}

void Solid::build(Site& site) {
  using Root = TreePlan::Root;
  if (shape_.kind == Shape::Kind::mesh) {
    if (file_.empty()) throw InvalidParameter("", "a mesh needs a 'file'");
    shape_.mesh = std::make_shared<Mesh>(scaled(read_mesh(file_), {scale_, scale_, scale_}));
  }
  guided_ = mass_ == 0 && site.controlled();
  if (!painted_ && (mass_ > 0 || guided_)) paint_.rgb = {0.89, 0.55, 0.24};
  const Part whole{shape_, {}, paint_.colour()};
  const bool exact = shape_.mesh && collision_ == Collision::exact;
  const TreePlan plan{.root = mass_ > 0 ? Root::free
                              : guided_ ? Root::guided
                                        : Root::fixed,
                      .placement = site.placement(),
                      .links = {{.name = "body",
                                 .parts = exact ? as_it_looks(whole) : std::vector{whole},
                                 .mass = mass_,
                                 .surface = surface_,
                                 .looks = {whole}}}};
  link_ = site.world().add(plan)[0];
  link_->set_velocity(site.placement().velocity, spin_);
  if (!guided_) return;

  start_ = site.placement().world_from_model;
  target_ = start_.position;
  for (int axis = 0; axis < 3; ++axis) {
    site.actuator({std::string("target.") + "xyz"[axis], "m", "Where a fixed shape is moved to."},
                  target_[axis]);
  }
  site.actuator({"target.turn", "rad", "How far it is turned about z from its start."}, turn_);
}

// It is given the velocity that takes it to its target in one step, so that what it touches is
// pushed and dragged along.
void Solid::act(double period) {
  if (!guided_) return;
  const Pose now = link_->pose();
  lift_ = given_or(lift_, now.position.z - start_.position.z);
  const Quat to_go = rotation({0, 0, 1}, turn_) * start_.orientation * inverse(now.orientation);
  link_->set_velocity((target_ + Vec3{0, 0, lift_} - now.position) / period,
                      rotation_vector(to_go) / period);
}

void Solid::state(State& state) {
  if (guided_) state.add("lift", lift_);
}

}  // namespace wriggle
