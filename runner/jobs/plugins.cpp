#include "runner/jobs/plugins.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/scene/description.h"
#include "runner/simulation/simulation.h"

namespace wriggle {
namespace {

/// One row for each quantity; a model that cannot be built without more settings has none.
Value channels_of(const LoadedType& type, const Catalogue& catalogue) {
  Value::List rows;
  try {
    const Value model = parse_yaml(type.example, type.name + "'s example").with("type", type.name);
    const Simulation simulation(Value::Map{{"models", Value::Map{{"it", model}}}}, catalogue);
    for (const ChannelEntry& channel : simulation.channels()) {
      if (channel.model < 0) continue;
      const std::string& own = channel.own.name;
      const std::size_t dot = own.find('.');
      const auto same_quantity = [&](const Value& row) {
        return dot != std::string::npos && row["name"].text().starts_with(own.substr(0, dot + 1)) &&
               row["help"].text() == channel.own.help;
      };
      if (const auto row = std::ranges::find_if(rows, same_quantity); row != rows.end()) {
        *row = row->with("name", own.substr(0, dot) + ".*");
      } else {
        rows.emplace_back(Value::Map{{"name", own},
                                     {"role", name_of(channel.role)},
                                     {"unit", channel.own.unit},
                                     {"help", channel.own.help}});
      }
    }
  } catch (const Error&) {
    return {};
  }
  return rows;
}

}  // namespace

Value::List describe_plugins(const Catalogue& catalogue, const std::string& name, bool channels) {
  std::vector<LoadedType> types = catalogue.types();
  std::ranges::sort(types, {},
                    [](const LoadedType& type) { return std::pair(type.kind, type.name); });
  Value::List described;
  std::vector<std::string> names;
  for (const LoadedType& type : types) {
    names.push_back(type.name);
    if (!name.empty() && type.name != name) continue;
    Value plugin = describe_plugin(type);
    if (!type.example.empty()) plugin = plugin.with("example", type.example);
    if (const Value rows =
            channels && type.kind == Kind::model ? channels_of(type, catalogue) : Value()) {
      plugin = plugin.with("channels", rows);
    }
    described.push_back(plugin);
  }
  if (described.empty()) {
    throw Error("no plugin is called '" + name + "'. " + suggestion(name, names) +
                "\nPlugins were loaded from " + listing(catalogue.searched()) + ".");
  }
  return described;
}

}  // namespace wriggle
