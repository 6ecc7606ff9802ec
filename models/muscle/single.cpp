#include "models/muscle/single.h"

#include <algorithm>

namespace wriggle::muscle {

void Single::declare(Parameters& p) {
  settings_.declare(p);
  p.reference("from", from_, "The body that one end is fastened to. By default it is the world.");
  p.add("from_point", from_point_, "Where, in that body's own frame.", {.unit = "m"});
  p.reference("to", to_, "The body that the other end is fastened to.");
  p.add("to_point", to_point_, "Where, in that body's own frame.", {.unit = "m"});
  p.add("activation", command_, "At the start, when it is as long as its ends are apart.",
        {.limits = {0, 1}});
}

void Single::build(Site& site) {
  if (site.placement().rests) throw InvalidParameter("rest_on", "a muscle is placed by its ends");
  World& world = site.world();
  const auto link_of = [&](const std::string& name, const char* key) {
    if (name.empty()) {
      return world.add(TreePlan{.root = TreePlan::Root::fixed,
                                .placement = {site.placement().world_from_model},
                                .links = {{.name = key}}})[0];
    }
    const auto found = std::ranges::find(world.links(), world.find(name));
    if (found == world.links().end())
      throw InvalidParameter(key, "'" + name + "' has no rigid body");
    return *found;
  };
  const Attachment from{link_of(from_, "from"), from_point_};
  const Attachment to{link_of(to_, "to"), to_point_};
  if (from.link == to.link) throw InvalidParameter("to", "both ends are on the same body");
  if (!(norm(to.place() - from.place()) > 1e-4)) {
    throw InvalidParameter("to_point", "both ends are at the same place");
  }
  muscle_ = Muscle::make(world, settings_, from, to, {&command_});

  const Muscle* muscle = muscle_.get();
  site.actuator({"activation", "", "From slack to fully contracted.", {0, 1}}, command_);
  site.metric({"length", "m", "From end to end."}, [muscle] { return muscle->length(); });
  site.metric({"tension", "N", "Its pull in the last step."}, muscle->tension());
  site.sensor({"elastic_energy", "J", "In its spring or its fibres."},
              [muscle] { return muscle->elastic_energy(); });
  site.sensor({"volume", "m³", "Of a cloth muscle."}, [muscle] { return muscle->volume(); });
  site.sensor({"pressure", "Pa", "In a cloth muscle."}, [muscle] { return muscle->pressure(); });
}

std::optional<Ledger> Single::ledger() const {
  Ledger ledger;
  muscle_->add_to(ledger);
  return ledger;
}

}  // namespace wriggle::muscle
