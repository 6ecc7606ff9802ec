#include "runner/checking/determinism.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "formats/plain_text.h"
#include "runner/simulation/simulation.h"

namespace wriggle {
namespace {

/// Controllers are listed before the bodies that they have led astray.
std::vector<std::string> differing(const Snapshot& a, const Snapshot& b) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  std::vector<std::string> owners;
  for (std::size_t i = std::min(a.fields.size(), b.fields.size()); i-- > 0;) {
    if (std::ranges::equal(a.fields[i].values, b.fields[i].values, {}, bits, bits)) continue;
    std::string owner = a.fields[i].name.substr(0, a.fields[i].name.find(':'));
    if (owner.starts_with("loop.")) owner.erase(0, 5);
    if (owner != "actuator" && std::ranges::count(owners, owner) == 0) owners.push_back(owner);
  }
  return owners;
}

const char* advice_on_restoring(const Snapshot& snapshot) {
  const bool stock = std::ranges::any_of(
      snapshot.fields, [](const auto& field) { return field.name.ends_with(":soft_body"); });
  return stock
             ? "Bullet's stock soft bodies restore only closely, since the order of their contacts "
               "depends on their past."
             : "Look for a member that changes but is not listed in state().";
}

}  // namespace

std::optional<std::string> nondeterminism(const Value& document, const Catalogue& catalogue) {
  Simulation first(document, catalogue);
  Simulation second(document, catalogue);
  std::unique_ptr<Simulation> restored;
  // An odd stride, so that some snapshots fall between the ticks of slow controllers.
  const long stride = first.scene().steps_in(first.scene().duration) / 6 | 1;
  while (!first.finished()) {
    if (first.steps() > 0 && first.steps() % stride == 0) {
      restored = std::make_unique<Simulation>(document, catalogue);
      restored->restore(first.save());
    }
    first.step();
    const Snapshot expected = first.save();
    for (Simulation* other : {&second, restored.get()}) {
      if (other == nullptr) continue;
      other->step();
      const std::vector<std::string> owners = differing(expected, other->save());
      if (owners.empty()) continue;
      return fmt::format("{} differs at {:.6g} s, in the state of {}. {}",
                         other == &second ? "a second run" : "a run restored from a snapshot",
                         first.time(), listing(owners),
                         other == &second
                             ? "Look for a global, a clock or randomness that is not from the host."
                             : advice_on_restoring(expected));
    }
  }
  return {};
}

}  // namespace wriggle
