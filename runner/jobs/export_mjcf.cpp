#include <algorithm>

#include "plugins/capabilities/exportable.h"
#include "runner/document/path.h"
#include "runner/files.h"
#include "runner/jobs/export.h"
#include "runner/simulation/plugin_errors.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

Value export_mjcf(const Value& document, const std::filesystem::path& out, const Host& host) {
  const Simulation simulation(document, host.catalogue);
  const Scene& scene = simulation.scene();
  const auto chosen = std::ranges::find_if(scene.models, [](const ModelEntry& model) {
    return dynamic_cast<const Exportable*>(model.plugin.get()) != nullptr &&
           !model.plugin->scenery();
  });
  if (chosen == scene.models.end())
    throw error_at(scene.document, "models",
                   "only an `assembly` that moves can be written as MJCF");

  Exportable::Text text;
  while_building(scene, chosen->path(), chosen->type, [&] {
    text = dynamic_cast<const Exportable&>(*chosen->plugin)
               .as_mjcf(simulation.world(), 1 / scene.world.rate);
  });
  for (const ModelEntry& model : scene.models) {
    const Body* body = simulation.world().find(model.name);
    if (&model != &*chosen && (body == nullptr || !model.plugin->scenery()))
      text.warnings.push_back("the model '" + model.name +
                              "' is left out, but for any of it that is fixed");
  }
  if (lookup(scene.document, chosen->path() + ".sensors"))
    text.warnings.emplace_back("`sensors` are left out");
  if (chosen->velocity != Vec3{}) text.warnings.emplace_back("its `velocity` is left out");
  write_file(out, text.content);
  for (const std::string& warning : text.warnings) warn(out.string() + ": " + warning);
  return Value::Map{{"out", out.string()}, {"model", chosen->name}, {"warnings", text.warnings}};
}

}  // namespace wriggle
