#include "physics/bullet/plain.h"

#include <btBulletDynamicsCommon.h>

#include <stdexcept>

#include "physics/bullet/world.h"

namespace wriggle {
namespace {

constexpr Colour moving_colour{0.89F, 0.55F, 0.24F};
constexpr Colour soft_colour{0.35F, 0.55F, 0.78F};
constexpr Colour wheel_colour{0.15F, 0.15F, 0.17F};

/// Its outermost points in many directions, and their hull's faces.
Hull hull_of(const btConvexShape& shape) {
  constexpr int directions = 400;
  std::vector<Vec3> points;
  for (int i = 0; i < directions; ++i) {
    const double z = (2 * i + 1.0) / directions - 1;
    const double turn = 2 * pi * i / std::numbers::phi;
    const double level = std::sqrt(1 - z * z);
    points.push_back(from_bullet(
        shape.localGetSupportingVertex({level * std::cos(turn), level * std::sin(turn), z})));
  }
  return convex_hull(points);
}

Mesh triangles_of(const btConcaveShape& shape) {
  struct Collector final : btTriangleCallback {
    void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
      const int first = static_cast<int>(mesh.vertices.size());
      for (const btVector3& corner : std::span(corners, 3))
        mesh.vertices.push_back(from_bullet(corner));
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
    Mesh mesh;
  } collector;
  btVector3 low;
  btVector3 high;
  shape.getAabb(btTransform::getIdentity(), low, high);
  shape.processAllTriangles(&collector, low, high);
  return collector.mesh;
}

/// Takes z to Bullet's x, y or z.
Quat upright(int axis) {
  return axis == 0   ? rotation({0, 1, 0}, pi / 2)
         : axis == 1 ? rotation({1, 0, 0}, -pi / 2)
                     : Quat{};
}

void add_parts(const btCollisionShape& shape, const Pose& place, std::vector<Part>& parts) {
  using ShapeKind = Shape::Kind;
  const auto add = [&](const Shape& made, const Pose& within = {}) {
    parts.push_back({made, place * within});
  };
  const int type = shape.getShapeType();
  if (shape.isCompound()) {
    const auto& compound = static_cast<const btCompoundShape&>(shape);
    for (int i = 0; i < compound.getNumChildShapes(); ++i) {
      const btTransform& child = compound.getChildTransform(i);
      add_parts(*compound.getChildShape(i),
                place * Pose{from_bullet(child.getOrigin()), from_bullet(child.getRotation())},
                parts);
    }
  } else if (type == BOX_SHAPE_PROXYTYPE) {
    add({ShapeKind::box,
         2 * from_bullet(static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin())});
  } else if (type == SPHERE_SHAPE_PROXYTYPE) {
    add({ShapeKind::sphere, {}, static_cast<const btSphereShape&>(shape).getRadius()});
  } else if (type == CAPSULE_SHAPE_PROXYTYPE) {
    const auto& capsule = static_cast<const btCapsuleShape&>(shape);
    add({ShapeKind::capsule, {}, capsule.getRadius(), 2 * capsule.getHalfHeight()},
        {{}, upright(capsule.getUpAxis())});
  } else if (type == CYLINDER_SHAPE_PROXYTYPE) {
    const auto& cylinder = static_cast<const btCylinderShape&>(shape);
    const int axis = cylinder.getUpAxis();
    add({ShapeKind::cylinder,
         {},
         cylinder.getRadius(),
         2 * cylinder.getHalfExtentsWithMargin()[axis]},
        {{}, upright(axis)});
  } else if (type == STATIC_PLANE_PROXYTYPE) {
    const auto& plane = static_cast<const btStaticPlaneShape&>(shape);
    add({ShapeKind::plane}, {from_bullet(plane.getPlaneConstant() * plane.getPlaneNormal()),
                             from_bullet(shortestArcQuat({0, 0, 1}, plane.getPlaneNormal()))});
  } else if (shape.isConvex() || (shape.isConcave() && type != EMPTY_SHAPE_PROXYTYPE)) {
    Mesh mesh = shape.isConvex() ? Mesh(hull_of(static_cast<const btConvexShape&>(shape)))
                                 : triangles_of(static_cast<const btConcaveShape&>(shape));
    if (!mesh.vertices.empty())
      add({.kind = ShapeKind::mesh,
           .mesh = std::make_shared<Mesh>(std::move(mesh)),
           .hollow = !shape.isConvex()});
  }
}

void draw_soft(const btSoftBody& body, Drawing& drawing) {
  for (int i = 0; i < body.m_links.size() && body.m_faces.size() == 0; ++i) {
    const auto& ends = body.m_links[i].m_n;
    drawing.lines.push_back({from_bullet(ends[0]->m_x), from_bullet(ends[1]->m_x), soft_colour});
  }
  if (body.m_faces.size() == 0) return;
  Drawing::Skin& skin = drawing.skins.emplace_back();
  for (int i = 0; i < body.m_nodes.size(); ++i)
    skin.mesh.vertices.push_back(from_bullet(body.m_nodes[i].m_x));
  skin.colours.resize(skin.mesh.vertices.size(), soft_colour);
  for (int i = 0; i < body.m_faces.size(); ++i) {
    const auto corner = [&](int k) {
      return static_cast<int>(body.m_faces[i].m_n[k] - &body.m_nodes[0]);
    };
    skin.mesh.triangles.push_back({corner(0), corner(1), corner(2)});
  }
}

void draw_wheels(const btRaycastVehicle& vehicle, Drawing& drawing) {
  constexpr int sides = 16;
  for (int i = 0; i < vehicle.getNumWheels(); ++i) {
    const btWheelInfo& wheel = vehicle.getWheelInfo(i);
    const auto rim = [&](int k) {
      btVector3 own(0, 0, 0);
      own[vehicle.getUpAxis()] = wheel.m_wheelsRadius * std::cos(2 * pi * k / sides);
      own[vehicle.getForwardAxis()] = wheel.m_wheelsRadius * std::sin(2 * pi * k / sides);
      return from_bullet(wheel.m_worldTransform * own);
    };
    for (int k = 0; k < sides; ++k) drawing.lines.push_back({rim(k), rim(k + 1), wheel_colour});
    drawing.lines.push_back({rim(0), rim(sides / 2), wheel_colour});
  }
}

template <class Visit>
void each_vehicle(const BulletWorld& world, const Visit& visit) {
  for (int i = 0; i < world.actions().size(); ++i) {
    if (auto* vehicle = dynamic_cast<btRaycastVehicle*>(world.actions()[i])) visit(*vehicle);
  }
}

void soft_state(btSoftBody& body, State& state) {
  const auto each_number = [&](const auto& visit) {
    for (int i = 0; i < body.m_nodes.size(); ++i) {
      btSoftBody::Node& node = body.m_nodes[i];
      for (btVector3* vector : {&node.m_x, &node.m_q, &node.m_v, &node.m_n}) {
        for (int k = 0; k < 3; ++k) visit(vector->m_floats[k]);
      }
    }
  };
  std::vector<double> values;
  each_number([&](double number) { values.push_back(number); });
  // On its first step Bullet takes the lengths at rest from the nodes, which must be the first
  // ones.
  if (state.loading() && std::exchange(body.m_bUpdateRtCst, false)) {
    body.updateConstants();
    if ((body.m_cfg.collisions & btSoftBody::fCollision::VF_SS) != 0) body.initializeFaceTree();
  }
  state.add("soft_body", values);
  if (!state.loading()) return;
  const double* next = values.data();
  each_number([&](double& number) { number = *next++; });
  body.updateBounds();
}

}  // namespace

TreePlan plan_of(const btCollisionObject& object, const std::string& name) {
  if (object.getInternalType() == btCollisionObject::CO_FEATHERSTONE_LINK) {
    throw std::invalid_argument(
        "it put a multibody's collider straight into Bullet; use World::add");
  }
  const btRigidBody* rigid = btRigidBody::upcast(&object);
  const bool free = rigid != nullptr && !rigid->isStaticOrKinematicObject();
  LinkPlan link{.name = name,
                .surface = {.friction = object.getFriction(),
                            .restitution = object.getRestitution(),
                            .solid = object.hasContactResponse()}};
  add_parts(*object.getCollisionShape(), {}, link.parts);
  if (link.parts.empty()) link.parts.push_back({{.radius = 0.005}});
  if (free) {
    link.mass = rigid->getMass();
    // Bullet takes a moment of 0 to mean that the body cannot turn that way.
    link.inertia = Inertia{{}, from_bullet(rigid->getLocalInertia())};
    for (int axis = 0; axis < 3; ++axis)
      link.inertia->moments[axis] = std::max(link.inertia->moments[axis], 1e-12);
    for (Part& part : link.parts) part.colour = moving_colour;
  } else {
    link.inertia = Inertia{};
  }
  const btTransform& place = object.getWorldTransform();
  return {.root = free                         ? TreePlan::Root::free
                  : object.isKinematicObject() ? TreePlan::Root::guided
                                               : TreePlan::Root::fixed,
          .placement = {{from_bullet(place.getOrigin()), from_bullet(place.getRotation())}},
          .links = {link}};
}

void draw_plain(const BulletWorld& world, Drawing& drawing) {
  for (int i = 0; i < world.getSoftBodyArray().size(); ++i) {
    if (meets_others(*world.getSoftBodyArray()[i]))
      draw_soft(*world.getSoftBodyArray()[i], drawing);
  }
  each_vehicle(world, [&](const btRaycastVehicle& vehicle) { draw_wheels(vehicle, drawing); });
}

void plain_state(BulletWorld& world, State& state) {
  for (int i = 0; i < world.getSoftBodyArray().size(); ++i) {
    if (meets_others(*world.getSoftBodyArray()[i])) soft_state(*world.getSoftBodyArray()[i], state);
  }
  each_vehicle(world, [&](btRaycastVehicle& vehicle) {
    for (int i = 0; i < vehicle.getNumWheels(); ++i) {
      state.add("wheel.turn", vehicle.getWheelInfo(i).m_rotation);
      state.add("wheel.spin", vehicle.getWheelInfo(i).m_deltaRotation);
    }
  });
  std::vector<double> enabled;
  enabled.reserve(world.getNumConstraints());
  for (int i = 0; i < world.getNumConstraints(); ++i)
    enabled.push_back(world.getConstraint(i)->isEnabled() ? 1 : 0);
  state.add_list("constraints", enabled);
  for (int i = 0; i < std::min<int>(world.getNumConstraints(), enabled.size()); ++i) {
    world.getConstraint(i)->setEnabled(enabled[i] != 0);
  }
}

}  // namespace wriggle
