#include "physics/native/single_step.h"

#include "physics/native/scratch.h"
#include "physics/native/step.h"
#include "physics/world/link.h"

namespace wriggle {
namespace {

using native::System;
using native::Workspace;

void add_row(const System<double>& s, Workspace<double>& w, const Row& row, double& force) {
  native::Constraint<double>& c = native::new_row(s, w, &force, row.force.min, row.force.max);
  c.wanted.x = row.target;
  c.softness = row.compliance / s.dt();
  const auto attach = [&](const Link* link, const Vec3& point, double sign) {
    if (link == nullptr) return;
    native::attach(s, w, static_cast<const TableLink*>(link)->body, point, sign * row.direction);
  };
  attach(row.a, row.point_a, 1);
  attach(row.b, row.point_b, -1);
}

}  // namespace

void step_natively(const System<double>& s, std::span<Contact> contacts, std::span<const Row> rows,
                   std::span<double> row_forces, int phase) {
  const native::Capacity most =
      native::capacity_for(s, static_cast<int>(contacts.size() + rows.size()));
  auto w = Workspace<double>::in(native::scratch(Workspace<double>::bytes(most)), most);
  for (Contact& contact : contacts) {
    native::add_contact(s, w, contact.a, contact.b,
                        {contact.point, contact.normal, contact.distance}, true, contact.impulse);
  }
  native::add_described_rows(s, w);
  for (std::size_t i = 0; i < rows.size(); ++i) add_row(s, w, rows[i], row_forces[i]);
  native::finish_step(s, w, phase);
}

}  // namespace wriggle
