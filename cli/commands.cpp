#include "cli/commands.h"

#include <fmt/format.h>

#include <map>

#include "cli/new_plugin.h"
#include "cli/plugin_help.h"
#include "cli/summaries.h"
#include "formats/bytes.h"
#include "formats/words.h"
#include "runner/cluster/scoring.h"
#include "runner/document/document.h"
#include "runner/document/yaml.h"
#include "runner/jobs/audit.h"
#include "runner/jobs/evolve.h"
#include "runner/jobs/export.h"
#include "runner/jobs/inspect.h"
#include "runner/jobs/plan.h"
#include "runner/jobs/plugins.h"
#include "runner/jobs/scenes.h"
#include "runner/jobs/watch.h"
#include "runner/output/recording.h"
#include "runner/scene/description.h"

namespace wriggle {
namespace {

constexpr double exported_fps = 30;

Value load(const Arguments& arguments, const std::filesystem::path& file) {
  if (is_stored(file, recording_kind))
    throw Error(file.string() +
                ": this is a recording, for view and render; a scene is needed here");
  const auto made = arguments.documents.find(file);
  Value document = made != arguments.documents.end() ? made->second : load_document(file);
  for (const std::string& setting : arguments.settings) document = with_setting(document, setting);
  return arguments.seed ? document.with("seed", *arguments.seed) : document;
}

Value scene_of(const Arguments& arguments) { return load(arguments, arguments.paths[0]); }

Outcome do_run(const Arguments& arguments, const Host& host) {
  const Value result = run(scene_of(arguments), arguments.run, host);
  return {result, summary_of_run(result)};
}

SceneLoader loader_for_watching(const Arguments& arguments) {
  const bool changes = !arguments.settings.empty() || arguments.seed;
  if (changes && !arguments.paths.empty() && is_stored(arguments.paths[0], recording_kind))
    throw Error(arguments.paths[0].string() + ": a recording cannot be changed by --set or --seed");
  return std::bind_front(load, arguments);
}

std::unique_ptr<Motion> motion_of(const Arguments& arguments, const Host& host) {
  return watch(arguments.paths[0], loader_for_watching(arguments), host.catalogue);
}

Outcome wrote(const std::filesystem::path& out, const Rendered& rendered) {
  return {Value::Map{{"out", out.string()}, {"frames", rendered.frames}, {"time", rendered.time}},
          "Wrote " + out.string() + "\n"};
}

#ifdef WRIGGLE_VIEWER
Outcome do_view(const Arguments& arguments, const Host& /*host*/) {
  return {view({arguments.render.view, arguments.paths.empty() ? "" : arguments.paths[0],
                loader_for_watching(arguments), arguments.plugins, arguments.quit_at_end}),
          {}};
}

Outcome do_render(const Arguments& arguments, const Host& host) {
  const InputGuard guard;
  return wrote(arguments.render.out, render(*motion_of(arguments, host), arguments.render));
}

Outcome do_export_gltf(const Arguments& arguments, const Host& host) {
  const RenderOptions& options = arguments.render;
  return wrote(options.out, export_gltf(*motion_of(arguments, host), options.out,
                                        options.fps.value_or(exported_fps)));
}
#else
Outcome do_view(const Arguments& /*arguments*/, const Host& /*host*/) {
  throw Error(
      "this Wriggle was built without the viewer, so it has no window, pictures or glTF. Build it "
      "with -DWRIGGLE_VIEWER=ON, or use `run --record` and watch the recording elsewhere.");
}
constexpr auto do_render = do_view;
constexpr auto do_export_gltf = do_view;
#endif

Outcome do_export(const Arguments& arguments, const Host& host) {
  const InputGuard guard;
  const std::filesystem::path& out = arguments.render.out;
  const std::string extension = lowered(out.extension().string());
  if (extension == ".glb") return do_export_gltf(arguments, host);
  if (extension == ".c") {
    if (arguments.render.fps) throw Error("--fps is for motions; a controller has its own `rate`");
    const Value result = export_c(scene_of(arguments), out, host);
    return {result, fmt::format("Wrote {} and {}\n", out.string(), result["header"].text())};
  }
  if (extension == ".xml") {
    if (arguments.render.fps) throw Error("--fps is for motions; MJCF holds only the body");
    return {export_mjcf(scene_of(arguments), out, host), "Wrote " + out.string() + "\n"};
  }
  if (extension != ".bvh")
    throw Error(out.string() +
                ": cannot tell the format: the name must end in .glb, .bvh, .xml or .c");
  const double fps = arguments.render.fps.value_or(exported_fps);
  const int frames = export_bvh(*motion_of(arguments, host), out, fps);
  return wrote(out, {frames, (frames - 1) / fps});
}

Outcome do_evolve(const Arguments& arguments, const Host& host) {
  const Value result = evolve(scene_of(arguments), arguments.destination, host);
  return {result, summary_of_evolve(result)};
}

Outcome do_plan(const Arguments& arguments, const Host& host) {
  const Value result = plan(scene_of(arguments), arguments.destination, host);
  return {result, summary_of_plan(result),
          result["solved"].number() != 0 ? Status::done : Status::failed};
}

Outcome do_sweep(const Arguments& arguments, const Host& host) {
  const Value result = sweep(arguments.paths, std::bind_front(load, arguments), arguments.sweep,
                             arguments.destination, host);
  const bool all_failed =
      result["failed"].number() == static_cast<double>(result["rows"].items().size());
  return {result, summary_of_sweep(result), all_failed ? Status::diverged : Status::done};
}

Outcome do_check(const Arguments& arguments, const Host& host) {
  const Value result =
      check(arguments.paths, std::bind_front(load, arguments), arguments.check, host);
  const bool passed = result["failed"].number() == 0 && result["passed"].number() > 0;
  return {result, summary_of_check(result), passed ? Status::done : Status::failed};
}

Outcome do_audit(const Arguments& arguments, const Host& host) {
  const Value result = audit(scene_of(arguments), host);
  return {result, summary_of_audit(result),
          result["trusted"].number() != 0 ? Status::done : Status::failed};
}

Outcome do_inspect(const Arguments& arguments, const Host& host) {
  Value settings = Value::Map{};
  for (const std::string& setting : arguments.settings) settings = with_setting(settings, setting);
  if (const auto file = inspect_file(arguments.paths[0], settings, host)) {
    return {file->result, file->summary};
  }
  const Value result = inspect_scene(scene_of(arguments), host);
  return {result, summary_of_scene(result)};
}

Outcome do_plugins(const Arguments& arguments, const Host& host) {
  if (arguments.markdown) {
    const std::string page = reference_page(host.catalogue, arguments.name);
    return {Value::Map{{"markdown", page}}, page};
  }
  const Value::List plugins =
      describe_plugins(host.catalogue, arguments.name, !arguments.name.empty());
  if (arguments.schema) {
    const Value schema = scene_schema(plugins);
    return {schema, to_json(schema)};
  }
  return {Value::Map{{"plugins", plugins}},
          arguments.name.empty() ? plugin_list(plugins) : plugin_help(plugins[0])};
}

Outcome do_scenes(const Arguments& arguments, const Host& /*host*/) {
  const Value result = list_scenes(arguments.destination.out);
  return {result, summary_of_scenes(result)};
}

Outcome do_new(const Arguments& arguments, const Host& host) {
  const Value result = new_plugin(arguments.kind, arguments.name, arguments.bullet, host.catalogue);
  std::string prefix;
  for (const char letter : result["prefix"].text())
    prefix += letter == '\'' ? "'\\''" : std::string(1, letter);
  return {result, fmt::format("Wrote {0}/. To build it, test it and watch it:\n\n"
                              "  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH='{1}'\n"
                              "  cmake --build {0}/build\n"
                              "  ctest --test-dir {0}/build\n"
                              "  wriggle view {0}/scene.yaml --plugin {0}/build\n",
                              arguments.name, prefix)};
}

}  // namespace

Outcome perform(const Arguments& arguments, const Host& host) {
  const std::map<std::string_view, Outcome (*)(const Arguments&, const Host&)> commands{
      {"run", do_run},      {"view", do_view},   {"render", do_render},   {"evolve", do_evolve},
      {"sweep", do_sweep},  {"check", do_check}, {"inspect", do_inspect}, {"plugins", do_plugins},
      {"new", do_new},      {"plan", do_plan},   {"audit", do_audit},     {"export", do_export},
      {"scenes", do_scenes}};
  return commands.at(arguments.command)(arguments,
                                        {host.catalogue, host.progress, host.team, arguments.gpu});
}

void assist(Team& team, const Arguments& arguments) {
  mute_warnings();
  std::optional<Catalogue> catalogue;
  team.serve([&] {
    catalogue.emplace(load_plugins(arguments.plugins));
    return arguments.command == "evolve"
               ? scoring_service(scene_of(arguments), *catalogue)
               : sweeping_service(arguments.paths, std::bind_front(load, arguments),
                                  arguments.sweep, *catalogue);
  });
}

}  // namespace wriggle
