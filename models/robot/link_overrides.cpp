#include "models/robot/link_overrides.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "physics/description/mass.h"

namespace wriggle::robot {

void LinkOverrides::Settings::declare(Parameters& p) {
  p.add("mass", mass, "In place of the file's. Its inertia goes with it.",
        {.unit = "kg", .limits = {1e-9, 1e12}, .usual = {0.1, 20}});
  p.add("mass_scale", mass_scale, "Multiplies its mass and its inertia.",
        {.limits = {1e-6, 1e6}, .usual = {0.8, 1.2}});
  p.add("added_mass", added_mass, "A load at its centre of mass. It may be negative.",
        {.unit = "kg", .limits = {-1e12, 1e12}, .usual = {0, 5}});
  centred = p.add("centre_of_mass", centre, "In place of the file's, in the link's own frame.",
                  {.unit = "m", .limits = {-1e6, 1e6}, .usual = {-0.1, 0.1}});
  p.add("centre_shift", centre_shift, "Moves its centre of mass, along the link's own axes.",
        {.unit = "m", .limits = {-1e6, 1e6}, .usual = {-0.05, 0.05}});
  p.add("friction", friction,
        "In place of the file's. With the other shapes of an MJCF file, it is the contact's.",
        {.limits = {0, 100}, .usual = {0.2, 1.5}});
}

void LinkOverrides::declare(Parameters& p) {
  p.named("links", patterns_, "Changes to links, by patterns of their names, in turn.");
}

void LinkOverrides::Settings::weigh(LinkPlan& link) const {
  const double scaled = mass_scale * given_or(mass, link.mass);
  if (scaled == link.mass && added_mass == 0 && !centred && centre_shift == Vec3{}) return;
  if (added_mass < 0 && scaled + added_mass <= 0) {
    throw InvalidParameter("links." + name + ".added_mass",
                           "this leaves the link '" + link.name + "' no mass");
  }
  Inertia inertia = link.inertia && link.mass > 0 ? *link.inertia : inertia_of(link.parts, scaled);
  if (link.inertia && link.mass > 0) inertia.moments = scaled / link.mass * inertia.moments;
  Vec3& position = inertia.link_from_centre.position;
  position = (centred ? centre : position) + centre_shift;
  link.mass = scaled + added_mass;
  link.inertia = inertia;
}

std::vector<double> LinkOverrides::apply(std::span<TreePlan> trees) const {
  std::vector<LinkPlan*> links;
  for (TreePlan& tree : trees) {
    for (LinkPlan& link : tree.links) links.push_back(&link);
  }
  std::vector<double> frictions(links.size(), automatic);
  for (const Settings& settings : patterns_) {
    std::vector<std::string> others;
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (!matches(settings.name, links[i]->name)) {
        others.push_back(links[i]->name);
        continue;
      }
      settings.weigh(*links[i]);
      frictions[i] = given_or(settings.friction, frictions[i]);
      links[i]->surface.friction = given_or(settings.friction, links[i]->surface.friction);
    }
    if (others.size() < links.size()) continue;
    throw InvalidParameter("links." + settings.name, "no link matches '" + settings.name + "'. " +
                                                         suggestion(settings.name, others));
  }
  return frictions;
}

}  // namespace wriggle::robot
