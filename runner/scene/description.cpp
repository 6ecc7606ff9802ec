#include "runner/scene/description.h"

#include <algorithm>
#include <array>

#include "runner/scene/scene.h"

namespace wriggle {
namespace {

using Rows = Parameters::Rows;

/// In the order of `Parameters::Member`.
constexpr std::array type_names{"number", "integer", "boolean", "vector", "quaternion",
                                "range",  "numbers", "rows",    "text",   "texts"};
static_assert(type_names.size() == std::variant_size_v<Parameters::Member>);

Value finite(const std::vector<double>& numbers) {
  const bool sound =
      !numbers.empty() && std::ranges::all_of(numbers, [](double n) { return std::isfinite(n); });
  return sound ? Value(numbers) : Value();
}

Value default_of(const Parameters::Member& member) {
  if (auto* const* flag = std::get_if<bool*>(&member)) return **flag;
  if (auto* const* text = std::get_if<std::string*>(&member))
    return (*text)->empty() ? Value() : Value(**text);
  if (auto* const* texts = std::get_if<std::vector<std::string>*>(&member))
    return (*texts)->empty() ? Value() : Value(**texts);
  if (std::holds_alternative<Rows*>(member)) return {};
  const Binding binding{{}, member, {}, {}};
  const Value numbers = finite(binding.get());
  return numbers && binding.scalar() ? Value(numbers.numbers()[0]) : numbers;
}

class Describer final : public SceneParameters {
 public:
  explicit Describer(bool all_live = false) : all_live_(all_live) {}

  [[nodiscard]] Value parameters() const { return open_[0].parameters; }

  bool raw(std::string_view name, Value& /*value*/, std::string_view help) override {
    return put(heading(name, "any", help));
  }
  bool future_file(std::string_view name, std::string& /*member*/, std::string_view help) override {
    return put(heading(name, "file", help));
  }
  void variables(std::string_view help) override { put(heading("variables", "any", help)); }
  bool has(std::string_view /*name*/) override { return true; }

 private:
  struct Group {
    Value heading;
    Value::List parameters{};
  };

  static Value heading(std::string_view name, std::string_view type, std::string_view help) {
    return Value::Map{{"name", name}, {"type", type}, {"help", help}};
  }
  bool put(const Value& parameter) {
    open_.back().parameters.push_back(parameter);
    return false;
  }

  bool field(const Field& field) override {
    constexpr std::array meanings{"", "choice", "file", "reference"};
    Value entry =
        heading(field.name,
                field.meaning == Meaning::plain ? type_names[field.member.index()]
                                                : meanings[static_cast<std::size_t>(field.meaning)],
                field.help);
    const auto note = [&](std::string_view key, bool applies, const Value& value) {
      if (applies && value) entry = entry.with(key, value);
    };
    if (field.meaning == Meaning::choice) {
      note("default", true, field.words[*std::get<int*>(field.member)]);
      note("choices", true, std::vector<std::string>(field.words.begin(), field.words.end()));
      return put(entry);
    }
    const Quantity& quantity = field.quantity;
    note("unit", !quantity.unit.empty(), quantity.unit);
    note("default", true, default_of(field.member));
    note("min", std::isfinite(quantity.limits.min), quantity.limits.min);
    note("max", std::isfinite(quantity.limits.max), quantity.limits.max);
    note("usual", true, finite({quantity.usual.min, quantity.usual.max}));
    note("live", quantity.live || (all_live_ && is_real(field.member)), true);
    return put(entry);
  }

  bool holds_group(std::string_view /*name*/) override { return false; }
  [[nodiscard]] bool describing() const override { return true; }

  bool enter(std::string_view name, std::string_view help) override {
    open_.push_back({heading(name, "group", help)});
    return false;
  }

  std::vector<std::string> enter_items(std::string_view name, std::string_view help,
                                       Items items) override {
    open_.push_back({heading(name, items == Items::named ? "named" : "list", help)});
    return {"NAME"};
  }

  // A list's one sample item stands for the list.
  void leave() override {
    const Group group = open_.back();
    open_.pop_back();
    if (group.heading["type"].text() == "group") {
      put(group.heading.with("parameters", group.parameters));
      return;
    }
    const Value& item = group.parameters[0];
    const bool of_numbers = item["type"].text() == "number";
    put(item.without("default")
            .with("name", group.heading["name"])
            .with("type", of_numbers ? "named numbers" : group.heading["type"])
            .with("help", group.heading["help"]));
  }

  std::unique_ptr<Plugin> make_plugin(Kind kind, std::string& type) override {
    Value& group = open_.back().heading;
    group = group.with("plugin", name_of(kind));
    if (!type.empty()) group = group.with("default_plugin", type);
    return nullptr;
  }

  bool all_live_;
  std::vector<Group> open_{1};
};

}  // namespace

Value describe_plugin(const LoadedType& type) {
  Describer describer(type.kind == Kind::controller);
  type.make()->declare(describer);
  return Value::Map{{"name", type.name},
                    {"kind", name_of(type.kind)},
                    {"help", type.help},
                    {"library", type.library.string()},
                    {"parameters", describer.parameters()}};
}

Value describe_scene_keys() {
  Describer describer;
  Scene().declare(describer);
  return describer.parameters();
}

}  // namespace wriggle
