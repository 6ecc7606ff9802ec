// The JSON Schema (draft 7) of scenes, for editors. A scene that includes another may give any part
// of a model, so no key is required.
#include <algorithm>

#include "runner/scene/description.h"

namespace wriggle {
namespace {

using Map = Value::Map;
using List = Value::List;

Value of_type(const char* type) { return Map{{"type", type}}; }
Value any_of(const List& schemas) { return Map{{"anyOf", schemas}}; }
Value array_of(const Value& items) { return of_type("array").with("items", items); }

Value number_schema(const Value& parameter, const char* type) {
  Value number = of_type(type);
  if (parameter["min"]) number = number.with("minimum", parameter["min"]);
  if (parameter["max"]) number = number.with("maximum", parameter["max"]);
  return any_of({number, of_type("string").with("pattern", "^=")});
}

class SchemaMaker {
 public:
  explicit SchemaMaker(const List& plugins) : plugins_(plugins) {}

  [[nodiscard]] Value group(const Value& described) const {
    const Value own = properties(described["parameters"], Map{});
    if (!described["plugin"]) return closed(own);

    // Which other keys there are depends on `type`.
    List names;
    List cases;
    for (const Value& plugin : plugins_) {
      if (plugin["kind"].text() != described["plugin"].text()) continue;
      names.push_back(plugin["name"]);
      Map allowed{{"type", true}};
      for (const Value::Entry& entry : own.entries()) allowed.push_back({entry.key, true});
      const Value is_this = Map{{"properties", Map{{"type", Map{{"const", plugin["name"]}}}}},
                                {"required", List{"type"}}};
      cases.emplace_back(
          Map{{"if", is_this}, {"then", closed(properties(plugin["parameters"], allowed))}});
    }
    const Value object =
        of_type("object").with("properties", own.with("type", Map{{"enum", names}}));
    return cases.empty() ? object : object.with("allOf", cases);
  }

 private:
  static Value closed(const Value& properties) {
    return Map{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  }

  /// Null is allowed everywhere, as it removes an included key. A key may be declared in two forms.
  [[nodiscard]] Value properties(const Value& parameters, Value all) const {
    for (const Value& parameter : parameters.items()) {
      const std::string& name = parameter["name"].text();
      List forms = all[name] ? all[name]["anyOf"].items() : List{of_type("null")};
      forms.push_back(schema(parameter));
      const std::string& unit = parameter["unit"].text();
      Value property = any_of(forms).with(
          "description", parameter["help"].text() + (unit.empty() ? "" : " [" + unit + "]"));
      if (parameter["default"]) property = property.with("default", parameter["default"]);
      all = all.with(name, property);
    }
    return all;
  }

  [[nodiscard]] Value schema(const Value& parameter) const {
    const std::string& type = parameter["type"].text();
    Value number = number_schema(parameter, type == "integer" ? "integer" : "number");
    const Value word = Map{{"type", List{"string", "number"}}};
    const auto tuple = [&](int size) {
      return array_of(number).with("minItems", size).with("maxItems", size);
    };
    if (type == "number" || type == "integer") return number;
    if (type == "boolean") return of_type("boolean");
    if (type == "vector") return tuple(3);
    if (type == "quaternion") return tuple(4);
    if (type == "range") return tuple(2);
    if (type == "numbers") return any_of({number, array_of(number)});
    if (type == "rows") return array_of(array_of(number));
    if (type == "texts") return any_of({word, array_of(word)});
    if (type == "choice") return Map{{"enum", parameter["choices"]}};
    if (type == "group") return group(parameter);
    if (type == "list") return array_of(group(parameter));
    if (type == "named numbers")
      return of_type("object").with("additionalProperties", any_of({of_type("null"), number}));
    if (type == "named")
      return of_type("object").with("additionalProperties",
                                    any_of({of_type("null"), group(parameter)}));
    return type == "any" ? Value(true) : word;
  }

  const List& plugins_;
};

}  // namespace

Value scene_schema(const List& plugins) {
  return SchemaMaker(plugins)
      .group(Map{{"parameters", describe_scene_keys()}})
      .with("$schema", "http://json-schema.org/draft-07/schema#")
      .with("title", "A Wriggle scene");
}

}  // namespace wriggle
