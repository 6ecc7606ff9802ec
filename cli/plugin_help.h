// Descriptions of plugins (runner/scene/description.h) as text.
#pragma once

#include <string>

#include "runner/host.h"

namespace wriggle {

/// A line for each plugin, by kind.
std::string plugin_list(const Value::List& plugins);

std::string plugin_help(const Value& plugin);

/// The manual's page on `topic`: "scene", a kind of plugin, or one plugin.
std::string reference_page(const Catalogue& catalogue, const std::string& topic);

}  // namespace wriggle
