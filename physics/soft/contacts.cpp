#include "physics/soft/contacts.h"

#include <algorithm>

#include "physics/soft/friction-inl.h"

namespace wriggle {
namespace {

Vec3 velocity_of(const Deformable& body, const Blend& point) {
  Vec3 sum;
  for (int i = 0; i < point.count; ++i) sum += point.weights[i] * body.velocity(point.nodes[i]);
  return sum;
}

}  // namespace

const SoftContacts::Memory* SoftContacts::memory_of(const Key& key) const {
  const auto found = std::ranges::lower_bound(memories_, key, {}, &Memory::key);
  return found != memories_.end() && found->key == key ? &*found : nullptr;
}

// Between two soft bodies, it is pressed in the longer sub-steps.
void SoftContacts::add(Contact contact) {
  int owner = contact.a.member;
  for (const End* end : {&contact.a, &contact.b}) {
    if (end->member < 0) continue;
    Side& side = sides_[end->member];
    side.involved = true;
    side.crowding.resize(body(end->member).skin.inverse_masses.size());
    for (int i = 0; i < end->point.count; ++i)
      side.crowding[end->point.nodes[i]] += end->point.weights[i] > 0 ? 1 : 0;
    if (members_[end->member].pace.sub_steps < members_[owner].pace.sub_steps) owner = end->member;
  }
  sides_[owner].contacts.push_back(contact);
}

// Each is as stiff as the sub-steps bear, given how many others press on the same masses.
void SoftContacts::tune(Contact& contact, Side& owner, std::span<const int> on_carriers) {
  double mobility = 0;
  double rate = unlimited;
  Vec3 apart;
  contact.deepest = unlimited;
  for (const auto& [end, sign] : {std::pair(&contact.a, 1.0), std::pair(&contact.b, -1.0)}) {
    if (end->member < 0) continue;
    Deformable& own = body(end->member);
    for (int i = 0; i < end->point.count; ++i) {
      const int node = end->point.nodes[i];
      mobility += std::pow(end->point.weights[i], 2) * own.skin.inverse_masses[node] *
                  std::max(1.0, sides_[end->member].crowding[node] / 2.0);
    }
    apart += sign * place_of(own, end->point);
    rate = std::min(rate, members_[end->member].pace.contact_rate);
    contact.deepest = std::min(contact.deepest, own.skin.deepest);
    contact.adhesion += own.skin.beads[end->bead].adhesion;
    own.booked.penetration = std::max(own.booked.penetration, -contact.gap);
  }
  if (contact.view >= 0)
    mobility += on_carriers[contact.view] * owner.views[contact.view].mobility(apart) / 2;
  const double mass = mobility > 0 ? 1 / mobility : 0;
  contact.offset = dot(contact.normal, apart) - contact.gap;
  contact.stiffness = mass * rate * rate;
  contact.damping = mass * rate * contact_damping;
  if (const Memory* last = memory_of(contact.key)) contact.grip = last->grip;
}

HWY_ATTR void SoftContacts::press(int member, double time, double h) {
  using Law = HWY_NAMESPACE::ContactLaw<hwy::HWY_NAMESPACE::CappedTag<double, 1>>;
  Side& side = sides_[member];
  for (CarrierView& view : side.views) view.follow(time);
  for (Contact& c : side.contacts) {
    Deformable& a = body(c.a.member);
    Deformable* b = c.b.member >= 0 ? &body(c.b.member) : nullptr;
    CarrierView* view = c.view >= 0 ? &side.views[c.view] : nullptr;
    const Vec3 place = place_of(a, c.a.point);
    const Vec3 far = b != nullptr      ? place_of(*b, c.b.point)
                     : view != nullptr ? view->displacement(place)
                                       : Vec3{};
    const double depth = c.offset - dot(c.normal, place - far);
    if (!(depth > (c.adhesion > 0 ? -c.deepest : 0))) continue;

    const Vec3 velocity = velocity_of(a, c.a.point);
    const Vec3 far_velocity = b != nullptr      ? velocity_of(*b, c.b.point)
                              : view != nullptr ? view->velocity(place)
                                                : Vec3{};
    const Law law(Law::all(c.stiffness), Law::all(c.damping), Law::all(c.friction),
                  Law::all(c.deepest), Law::all(c.adhesion), Law::all(c.normal), Law::all(depth),
                  Law::all(velocity - far_velocity), Law::all(c.grip), Law::all(h));
    const double push = hwy::HWY_NAMESPACE::GetLane(law.push);
    if (push > 0) c.grip = Law::first(law.grip);
    c.loaded = c.loaded || push > 0;

    const auto give = [&](const End& end, const Vec3& impulse, const Vec3& speed) {
      Deformable& own = body(end.member);
      for (int i = 0; i < end.point.count; ++i)
        own.kick(end.point.nodes[i], end.point.weights[i] * impulse);
      own.skin.beads[end.bead].pressed += h * push;
      if (view == nullptr) *own.booked.impulse += impulse;
      if (b != nullptr && b != &a) sides_[end.member].work += dot(impulse, speed);
    };
    const Vec3 impulse = h * Law::first(law.force);
    give(c.a, impulse, velocity);
    if (b != nullptr) give(c.b, -impulse, far_velocity);
    if (view != nullptr) view->push(-impulse, place);
  }
  for (CarrierView& view : side.views) view.hand_over();
}

// A contact that bore no load in the step has lost its grip.
void SoftContacts::finish(int member, double dt) {
  Side& side = sides_[member];
  Ledger& ledger = body(member).booked;
  for (CarrierView& view : side.views) view.finish(dt, ledger);
  ledger.supplied += std::max(0.0, std::exchange(side.work, 0));
  for (const Contact& c : side.contacts)
    memories_.push_back({c.key, c.normal, c.loaded ? c.grip : Vec3{}});
  if (member + 1 == std::ssize(sides_)) std::ranges::sort(memories_, {}, &Memory::key);
}

}  // namespace wriggle
