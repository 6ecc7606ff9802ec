#include "cli/plugin_help.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/table.h"
#include "formats/plain_text.h"
#include "runner/document/yaml.h"
#include "runner/jobs/plugins.h"
#include "runner/scene/description.h"

namespace wriggle {
namespace {

std::string accepted(const Value& parameter) {
  std::vector<std::string> choices;
  for (const Value& choice : parameter["choices"].items()) choices.push_back(choice.text());
  if (!choices.empty()) return listing(choices, "or");
  std::string text = parameter["type"].text();
  const Value& min = parameter["min"];
  const Value& max = parameter["max"];
  if (min && max) return text + ", " + brief(min) + " to " + brief(max);
  if (min || max) text += min ? ", at least " + brief(min) : ", at most " + brief(max);
  return text;
}

/// Rows of key, default, what is accepted and help.
void add_rows(const Value& parameters, const std::string& prefix, TextRows& rows) {
  for (const Value& parameter : parameters.items()) {
    const std::string key = prefix + parameter["name"].text();
    const std::string& type = parameter["type"].text();
    std::string value = brief(parameter["default"]);
    std::string accepts = accepted(parameter);
    if (parameter["unit"] && value.empty()) accepts += ", in " + parameter["unit"].text();
    if (parameter["unit"] && !value.empty()) value += " " + parameter["unit"].text();
    std::string help = parameter["help"].text();
    if (parameter["usual"])
      help += " Usually " + brief(parameter["usual"].numbers()[0]) + " to " +
              brief(parameter["usual"].numbers()[1]) + ".";
    if (parameter["live"]) help += " Live.";
    const bool repeats = !rows.empty() && rows.back()[0] == key;
    if (!repeats) rows.push_back({key, value, accepts, help});
    // A lone controller has the same keys as one of several, which have just been listed.
    if (key == "models.NAME.controller") continue;
    add_rows(parameter["parameters"],
             key + (type == "named"  ? ".NAME."
                    : type == "list" ? ".N."
                                     : "."),
             rows);
  }
}

TextRows parameter_rows(const Value& parameters) {
  TextRows rows;
  add_rows(parameters, "", rows);
  return rows;
}

TextRows channel_rows(const Value& channels) {
  TextRows rows;
  for (const Value& channel : channels.items()) {
    rows.push_back({channel["name"].text(), channel["role"].text(), channel["unit"].text(),
                    channel["help"].text()});
  }
  return rows;
}

std::string markdown(TextRows rows, const std::vector<std::string>& heading) {
  if (rows.empty()) return {};
  for (auto& row : rows) row[0] = "`" + row[0] + "`";
  rows.insert(rows.begin(), heading);
  return "\n" + markdown_table(rows);
}

std::string parameter_table(const Value& parameters) {
  return markdown(parameter_rows(parameters), {"key", "default", "accepts", "meaning"});
}

std::string channel_table(const TextRows& rows) {
  return markdown(rows, {"channel", "role", "unit", "meaning"});
}

}  // namespace

std::string plugin_list(const Value::List& plugins) {
  std::string text;
  TextRows rows;
  for (std::size_t i = 0; i < plugins.size(); ++i) {
    const std::string& help = plugins[i]["help"].text();
    const std::string& kind = plugins[i]["kind"].text();
    rows.push_back(
        {plugins[i]["name"].text(), help.substr(0, std::min(help.find(". "), help.size()) + 1)});
    if (i + 1 < plugins.size() && plugins[i + 1]["kind"].text() == kind) continue;
    text += kind + "s\n" + columns(std::exchange(rows, {})) + "\n";
  }
  return text + "`wriggle plugins NAME` explains one.\n";
}

std::string plugin_help(const Value& plugin) {
  std::string text =
      fmt::format("{}, a {} from {}\n\n{}\n", plugin["name"].text(), plugin["kind"].text(),
                  plugin["library"].text(), wrapped(plugin["help"].text()));
  TextRows rows;
  for (const auto& row : parameter_rows(plugin["parameters"]))
    rows.push_back({row[0], row[1], row[3] + " [" + row[2] + "]"});
  if (!rows.empty()) text += "\nParameters\n" + columns(rows);
  if (plugin["channels"])
    text += "\nChannels and metrics\n" + columns(channel_rows(plugin["channels"]));
  if (plugin["example"])
    text +=
        "\nThose are of this example:\n" + to_yaml(parse_yaml(plugin["example"].text(), "example"));
  return text;
}

std::string reference_page(const Catalogue& catalogue, const std::string& topic) {
  std::string page = fmt::format("<!-- Made by `wriggle plugins --markdown {}`. -->\n", topic);
  const auto common = [&] {
    return channel_rows(describe_plugins(catalogue, "sphere", true)[0]["channels"]);
  };
  if (topic == "scene") {
    return page + "# Scene keys\n" + parameter_table(describe_scene_keys()) +
           "\n## Channels of every model\n" + channel_table(common());
  }

  Value::List plugins = describe_plugins(catalogue, {}, true);
  std::erase_if(plugins, [&](const Value& plugin) {
    return !topic.empty() && plugin["kind"].text() != topic;
  });
  if (plugins.empty()) {
    plugins = describe_plugins(catalogue, topic, true);
  } else {
    page += "# " +
            (topic.empty() ? "Plugin" : static_cast<char>(topic[0] - 'a' + 'A') + topic.substr(1)) +
            "s\n";
    if (topic.empty() || topic == "model" || topic == "controller") {
      page +=
          "\nA live parameter can be changed in mid-run. The usual range is that of `auto` genes "
          "and sliders.\n";
    }
  }
  const TextRows shared = common();
  for (const Value& plugin : plugins) {
    TextRows channels = channel_rows(plugin["channels"]);
    std::erase_if(channels, [&](const auto& row) { return std::ranges::count(shared, row) > 0; });
    page +=
        fmt::format("\n## {}\n\n{}\n{}{}", plugin["name"].text(), wrapped(plugin["help"].text()),
                    parameter_table(plugin["parameters"]), channel_table(channels));
  }
  return page;
}

}  // namespace wriggle
