#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>
#include <sstream>

#include "formats/plain_text.h"
#include "runner/error.h"

namespace wriggle {
namespace {

/// Adds options to one command, with few of CLI11's templates and no use of the locale.
class Command {
 public:
  Command(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help)
      : app_(app.add_subcommand(name, help)), arguments_(arguments) {
    app_->callback([&arguments, name] { arguments.command = name; });
  }

  /// Calls `take` for each time that the option is given.
  CLI::Option* each(const std::string& name, const std::string& value, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    const auto take_all = [take](const CLI::results_t& words) {
      for (const std::string& word : words) take(word);
      return true;
    };
    return app_->add_option(name, take_all, help)
        ->type_name(value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  template <class Text>
  CLI::Option* text(const std::string& name, const std::string& value, Text& target,
                    const std::string& help) {
    return each(name, value, help, [&target](const std::string& word) { target = word; });
  }

  CLI::Option* texts(const std::string& name, const std::string& value,
                     std::vector<std::string>& target, const std::string& help) {
    return each(name, value, help, [&target](const std::string& word) { target.push_back(word); });
  }

  template <class Number>
  void number(const std::string& name, const std::string& value, Number& target, Range limits,
              const std::string& help) {
    constexpr bool whole =
        std::is_same_v<Number, int> || std::is_same_v<Number, std::optional<int>>;
    each(name, value, help, [=, &target](const std::string& word) {
      const std::optional<double> read = parse_number(word);
      if (!read || *read < limits.min || *read > limits.max ||
          (whole && *read != std::trunc(*read))) {
        throw CLI::ValidationError(name, std::string("expected a ") + (whole ? "whole " : "") +
                                             "number from " + exact_text(limits.min) + " to " +
                                             exact_text(limits.max) + ", found '" + word + "'");
      }
      target = static_cast<std::conditional_t<whole, int, double>>(*read);
    });
  }

  void flag(const std::string& name, bool& target, const std::string& help, bool value = true) {
    app_->add_flag_callback(name, [&target, value] { target = value; }, help);
  }

  CLI::Option* paths(const std::string& name, const std::string& help, bool several = false) {
    CLI::Option* option = each(name, "", help, [&all = arguments_.paths](const std::string& word) {
      all.emplace_back(word);
    });
    option->required();
    if (several) option->expected(1, -1)->allow_extra_args();
    return option;
  }

  void destination() {
    text("--out", "DIR", arguments_.destination.out,
         "The result folder; by default a new one under results/");
    flag("--resume", arguments_.destination.resume,
         "Go on from what is in the folder, or start if there is nothing");
  }

  // Until a GPU has been seen to be faster, `auto` is the CPU.
  void device(bool& gpu) {
    each("--device", "WHICH", "For searches and `mpc`: auto (the default), cpu or cuda",
         [&gpu](const std::string& word) {
           if (word != "auto" && word != "cpu" && word != "cuda")
             throw CLI::ValidationError("--device",
                                        "expected auto, cpu or cuda, found '" + word + "'");
           gpu = word == "cuda";
         });
  }

  void camera() {
    ViewOptions& view = arguments_.render.view;
    each("--size", "WxH", "In pixels; 1280x720 by default", [&view](const std::string& word) {
      const char* end = word.data() + word.size();
      const char* cross = std::from_chars(word.data(), end, view.width).ptr;
      if (cross == word.data() || cross + 1 >= end || *cross != 'x' ||
          std::from_chars(cross + 1, end, view.height).ptr != end) {
        throw CLI::ValidationError("--size",
                                   "expected WIDTHxHEIGHT, such as 1280x720, found '" + word + "'");
      }
    });
    number("--azimuth", "RAD", view.azimuth, {-100, 100},
           "Where the camera stands, from +x toward +y");
    number("--elevation", "RAD", view.elevation, {-2, 2}, "How far above the horizontal");
    number("--distance", "M", view.distance, {0, 1e6}, "How far away");
    text("--follow", "MODEL", view.follow, "What to follow, or 'none' to frame the whole motion");
    flag("--no-trails", view.trails, "Do not draw where bodies have been", false);
  }

  /// The flags that every command has.
  ~Command() {
    texts("--set", "PATH=VALUE", arguments_.settings,
          "Change the scene, as in models.snake.links=12");
    number("--seed", "N", arguments_.seed, {0, 2147483647}, "In place of the scene's seed");
    number("--threads", "N", arguments_.threads, {1, 4096},
           "By default one for each core; results do not depend on it");
    texts("--plugin", "PATH", arguments_.plugins,
          "Also load this library, or those in this folder");
    flag("--json", arguments_.json, "Print one JSON object");
    flag("--quiet", arguments_.quiet, "Print no progress and no summary");
  }
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;

 private:
  CLI::App* app_;
  Arguments& arguments_;
};

void add_simulating_commands(CLI::App& app, Arguments& a) {
  {
    Command run(app, a, "run", "Simulate a scene, without a window");
    run.paths("SCENE", "A scene or a result folder");
    run.text("--record", "FILE", a.run.record, "Write a recording, for view and render");
    run.text("--csv", "FILE", a.run.csv, "Write channels against time");
    run.text("--plot", "FILE", a.run.plot, "Draw channels against time, as SVG");
    run.texts("--channel", "PATTERN", a.run.channels,
              "What to write or draw; may be given several times");
    run.number("--fps", "N", a.run.fps, {1e-3, 1e6},
               "Samples a second; by default 60 in a recording and each step in a CSV");
    run.text("--save-state", "FILE", a.run.save_state, "Save the state at the end");
    run.text("--load-state", "FILE", a.run.load_state,
             "Go on from a saved state to the scene's duration");
    run.device(a.gpu);
  }
  {
    Command view(app, a, "view", "Watch in a window");
    view.paths("SCENE", "A scene, a recording or a result folder; without one, the gallery")
        ->required(false);
    view.camera();
    view.flag("--quit-at-end", a.quit_at_end, "Close the window when the scene ends");
  }
  {
    Command render(app, a, "render", "Draw a picture or a video, without a display");
    render.paths("SCENE", "A scene, a recording or a result folder");
    render.text("--out", "FILE", a.render.out, "A .png, .mp4 or .gif")->required();
    render.number("--time", "S", a.render.time, {0, 1e7},
                  "A picture's moment or a video's end; by default the scene's end");
    render.number("--fps", "N", a.render.fps, {0, 1000}, "Of a video");
    render.camera();
  }
  {
    Command write(app, a, "export", "Write a motion for Blender and its kin, or a controller in C");
    write.paths("SCENE", "A scene, a recording or a result folder");
    write
        .text("--out", "FILE", a.render.out,
              "A .glb, a .bvh for a skeleton, an .xml for MuJoCo, or a .c")
        ->required();
    write.number("--fps", "N", a.render.fps, {1e-3, 1e4}, "Frames a second; 30 by default");
  }
}

void add_searching_commands(CLI::App& app, Arguments& a) {
  {
    Command evolve(app, a, "evolve", "Search a scene's genes for the best fitness");
    evolve.paths("SCENE", "A scene with 'evolve'");
    evolve.destination();
    evolve.device(a.gpu);
  }
  {
    Command plan(app, a, "plan", "Find a motion to a scene's goals, and follow it in both engines");
    plan.paths("SCENE", "A scene with 'plan'");
    plan.destination();
  }
  {
    Command sweep(app, a, "sweep",
                  "Repeat a job over scenes, settings and seeds, and compare the results");
    sweep.paths("SCENES", "One or more", true);
    sweep.text("--do", "JOB", a.sweep.job, "run (the default), evolve or plan");
    sweep.texts("--vary", "PATH=A,B", a.sweep.vary,
                "Try each value; several of these give all combinations");
    sweep.number("--seeds", "N", a.sweep.seeds, {1, 1e6},
                 "Repeat each with this many seeds, the same for all");
    sweep.texts("--metric", "PATH", a.sweep.metrics,
                "What to compare: a metric, or a path in the job's JSON");
    sweep.text("--test", "SCENE", a.sweep.test, "Also try each champion's genes in this scene");
    sweep.destination();
    sweep.device(a.sweep.gpu);
  }
  {
    Command audit(app, a, "audit", "Ask whether a result is physics or an artefact");
    audit.paths("SCENE", "A scene or a result folder");
  }
  {
    Command check(app, a, "check", "Hold scenes to what they expect");
    check.paths("PATHS", "Scenes, or folders of them", true);
    check.text("--junit", "FILE", a.check.junit, "Write a JUnit report");
    check.flag("--update", a.check.update, "Write the scenes' references anew");
    check.flag("--search", a.check.search, "Run their searches too");
    check.flag("--determinism", a.check.determinism,
               "Also compare a second run and a restored one, bit for bit");
  }
}

void add_describing_commands(CLI::App& app, Arguments& a) {
  {
    Command inspect(app, a, "inspect", "Check and describe a file");
    inspect.paths("FILE", "A scene, or a file that a reader plugin knows, such as a URDF robot");
    inspect.each("--frame", "N", "Which frame of a BVH file, from 0",
                 [&a](const std::string& frame) { a.settings.push_back("frame=" + frame); });
    inspect.each("--joints", "NAME=VALUE,...", "Where a robot's joints stand",
                 [&a](const std::string& list) {
                   std::istringstream items(list);
                   for (std::string item; std::getline(items >> std::ws, item, ',');) {
                     a.settings.push_back("joints." + item);
                   }
                 });
  }
  {
    Command plugins(app, a, "plugins", "List the plugins, or explain one");
    plugins.text("NAME", "", a.name, "The one to explain");
    plugins.flag("--schema", a.schema, "Print the JSON Schema of scenes");
    plugins.flag("--markdown", a.markdown,
                 "Print a reference page: of a plugin, a kind of plugin, or 'scene'");
  }
  {
    Command scenes(app, a, "scenes", "List the scenes that come with Wriggle");
    scenes.text("--copy", "DIR", a.destination.out, "Copy them all into this new folder");
  }
  {
    Command create(app, a, "new",
                   "Write a small project with a working plugin, a scene and a test");
    create.text("KIND", "", a.kind, "controller, model, optimizer or planner")->required();
    create.text("NAME", "", a.name, "Of the plugin and its folder")->required();
    create.flag("--bullet", a.bullet, "A model of Bullet's own rigid bodies and constraints");
  }
}

void add_commands(CLI::App& app, Arguments& arguments) {
  app.require_subcommand(1);
  add_simulating_commands(app, arguments);
  add_searching_commands(app, arguments);
  add_describing_commands(app, arguments);
}

}  // namespace

std::optional<int> parse_arguments(int count, char** words, Arguments& arguments) {
  CLI::App app("Wriggle: a workbench on Bullet Physics for bodies that are hard to control.",
               "wriggle");
  app.set_version_flag("--version", "wriggle " + std::string(version()));

  app.footer(
      "Exit status: 0 done; 1 a check or audit failed or no plan was found; 2 bad input or usage; "
      "3 the simulation diverged.");
  add_commands(app, arguments);

  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (count < 2 || (words[1][0] != '-' && std::ranges::count(commands, words[1]) == 0)) {
    std::cerr << (count < 2 ? app.help()
                            : "wriggle: there is no command '" + std::string(words[1]) + "'. " +
                                  suggestion(words[1], commands) + "\n");
    return static_cast<int>(Status::bad_input);
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(Status::bad_input);
  }
  return {};
}

Arguments parse_words(const std::vector<std::string>& words) {
  Arguments arguments;
  CLI::App app;
  add_commands(app, arguments);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  return arguments;
}

}  // namespace wriggle
