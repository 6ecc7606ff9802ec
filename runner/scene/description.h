// What plugins and the scene format say of themselves. Help, the JSON Schema and the manual's
// reference are all made from these descriptions.
#pragma once

#include "plugins/catalogue.h"
#include "runner/document/value.h"

namespace wriggle {

/// `name`, `kind`, `help`, `library` and `parameters`. A parameter has `name`, `type` and `help`
/// and, where they apply, `unit`, `default`, `min`, `max`, `usual`, `live`, `choices` and
/// `parameters`.
Value describe_plugin(const LoadedType& type);

/// The scene's own keys, as such parameters. A group that holds a plugin names its kind in
/// `plugin`.
Value describe_scene_keys();

/// The JSON Schema of scenes that use the plugins described.
Value scene_schema(const Value::List& plugins);

}  // namespace wriggle
