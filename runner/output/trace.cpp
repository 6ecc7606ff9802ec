#include "runner/output/trace.h"

#include "formats/csv.h"
#include "formats/plain_text.h"
#include "runner/error.h"

namespace wriggle {
namespace {

std::vector<std::string> of_each_actor(const Simulation& simulation,
                                       std::initializer_list<const char*> suffixes) {
  std::vector<std::string> names;
  for (const std::string& actor : simulation.stage().actors) {
    for (const char* suffix : suffixes) names.push_back(actor + suffix);
  }
  return names;
}

}  // namespace

Trace::Trace(const Simulation& source, const std::vector<std::string>& patterns)
    : simulation(source) {
  const Channels& all = source.channels();
  std::vector<bool> taken(all.size());
  for (const std::string& pattern : patterns) {
    const std::vector<std::size_t> found = all.matching(pattern);
    if (found.empty()) throw Error(all.no_match(pattern));
    for (const std::size_t index : found) {
      if (all[index].name != "time" && !taken[index]) channels.push_back(&all[index]);
      taken[index] = true;
    }
  }
}

std::vector<std::string> Trace::everything(const Simulation& simulation) {
  std::vector<std::string> names = of_each_actor(simulation, {".*"});
  for (const MeasureEntry& measure : simulation.scene().measures) names.push_back(measure.name);
  return names;
}

std::vector<std::string> Trace::headlines(const Simulation& simulation) {
  std::vector<std::string> names;
  for (const MeasureEntry& measure : simulation.scene().measures) names.push_back(measure.name);
  return names.empty() ? of_each_actor(simulation, {".distance"}) : names;
}

std::vector<std::string> Trace::centres(const Simulation& simulation) {
  return of_each_actor(simulation, {".x", ".y", ".z"});
}

std::string Trace::header() const {
  std::string line = "time";
  for (const ChannelEntry* channel : channels) line += "," + csv_field(channel->name);
  return line + "\n";
}

std::string Trace::row() const {
  std::string line = exact_text(simulation.time());
  for (const ChannelEntry* channel : channels) line += "," + exact_text(channel->read());
  return line + "\n";
}

}  // namespace wriggle
