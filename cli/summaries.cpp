#include "cli/summaries.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/progress_bar.h"
#include "cli/table.h"
#include "formats/plain_text.h"
#include "physics/engine.h"

namespace wriggle {
namespace {

std::string settings_table(const Value& map) {
  TextRows rows;
  for (const Value::Entry& entry : map.entries()) {
    const Value::List items = entry.value.unpacked();
    std::string text;
    for (const Value& item : items) text += (text.empty() ? "" : ", ") + brief(item);
    rows.push_back({entry.key, items.size() > 8 ? fmt::format("{} numbers", items.size())
                               : items.empty()  ? brief(entry.value)
                                                : "[" + text + "]"});
  }
  return columns(rows);
}

std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.items()) texts.push_back(item.text());
  return texts;
}

/// Channels that differ only after their last dot share a row.
std::string channel_table(const Value& channels) {
  struct Family {
    std::vector<std::string> heading;
    std::vector<std::string> parts;
  };
  std::vector<Family> families;
  for (const Value& channel : channels.items()) {
    const std::string& name = channel["name"].text();
    const std::size_t model = name.find('.');
    const std::size_t quantity = model == std::string::npos ? model : name.find('.', model + 1);
    const std::size_t cut = (quantity != std::string::npos ? quantity : model) + 1;
    const std::vector<std::string> heading{
        channel["role"].text(), name.substr(0, cut),
        quantity != std::string::npos ? channel["unit"].text() : ""};
    auto family = std::ranges::find(families, heading, &Family::heading);
    if (family == families.end()) family = families.insert(family, {heading, {}});
    family->parts.push_back(name.substr(cut));
  }
  TextRows rows;
  for (const auto& [heading, parts] : families) {
    std::string names;
    for (const std::string& part : parts) names += (names.empty() ? "" : ", ") + part;
    rows.push_back({heading[0], heading[2],
                    parts.size() > 1 && !heading[1].empty() ? heading[1] + "{" + names + "}"
                                                            : heading[1] + names});
  }
  return columns(rows);
}

std::string short_number(const Value& value) {
  return value && std::isfinite(value.number()) ? fmt::format("{:.4g}", value.number()) : "";
}

/// Single runs have no statistics, and are listed as they are.
std::string comparison_table(const Value& table) {
  const Value::List& groups = table["groups"].items();
  TextRows rows;
  if (std::ranges::all_of(groups, [](const Value& group) { return group["n"].number() <= 1; })) {
    for (const Value& group : groups)
      rows.push_back({group["name"].text(), short_number(group["mean"])});
    return columns(rows);
  }
  rows = {{"", "n", table["rate"].number() != 0 ? "rate" : "mean", "95% interval", "median",
           "p against the first"}};
  for (const Value& group : groups) {
    const std::string low = short_number(group["low"]);
    rows.push_back({group["name"].text(), brief(group["n"]), short_number(group["mean"]),
                    low.empty() ? "" : low + " to " + short_number(group["high"]),
                    short_number(group["median"]), short_number(group["p"])});
  }
  return columns(rows);
}

}  // namespace

std::string summary_of_run(const Value& result) {
  std::string text =
      fmt::format("Simulated {} s in {} steps{}. State hash {}.\n", brief(result["time"]),
                  exact_text(result["steps"].number()),
                  result["cut_off"] ? ", until cut off by '" + result["cut_off"].text() + "'" : "",
                  result["state_hash"].text());
  const std::vector<std::string> scenery = texts_of(result["scenery"]);
  Value::Map shown = result["metrics"].entries();
  std::erase_if(shown, [&](const Value::Entry& metric) {
    const std::size_t dot = metric.key.find('.');
    return dot != std::string::npos && std::ranges::count(scenery, metric.key.substr(0, dot)) > 0;
  });
  if (result["fitness"]) shown.push_back({"fitness", result["fitness"]});
  return text + settings_table(shown);
}

std::string summary_of_scenes(const Value& result) {
  TextRows rows;
  for (const Value& scene : result["scenes"].items()) {
    const std::string& about = scene["about"].text();
    rows.push_back({scene["name"].text(), about.substr(0, about.find(". "))});
  }
  return columns(rows) + "They are in " + result["folder"].text() + "\n";
}

std::string engine_in_words(const std::string& name) {
  return in_words(name == "bullet" ? EngineKind::bullet : EngineKind::native);
}

std::string summary_of_evolve(const Value& result) {
  const Value& best = result["best"];
  const Value& archive = result["archive"];
  const double failed = result["failed_evaluations"].number();
  std::string scores = best["engines"] ? "" : brief(best["fitness"]);
  for (const Value::Entry& engine : best["engines"].entries()) {
    scores +=
        fmt::format("{}{} in {}", scores.empty() ? "" : " and ",
                    engine.value ? brief(engine.value) : "nothing", engine_in_words(engine.key));
  }
  std::string more;
  if (const Value& unseen = best["held_out"]) {
    more += fmt::format("On {} draws that were held out it scores {}, and is cut off in {}.\n",
                        brief(unseen["draws"]),
                        unseen["fitness"] ? brief(unseen["fitness"]) : "nothing",
                        brief(unseen["falls"]));
  }
  if (const Value& front = result["front"])
    more += fmt::format("The front has {} points: see front.svg and front/ there.\n",
                        front.items().size());
  return fmt::format(
      "Tried {} candidates in {} ({:.0f} simulated s, in {}){}.\n"
      "The champion, from generation {}, scores {}; {} in the search and {} refined.\n{}"
      "Its scene is {}\n{}{}",
      exact_text(result["evaluations"].number()), duration_text(result["wall_seconds"].number()),
      result["simulated_seconds"].number(),
      result["device"].text() == "cuda" ? "lanes on a GPU"
      : result["lanes"].number() != 0   ? "lanes"
                                        : "single runs",
      failed > 0 ? fmt::format("; {} failed", failed) : "", brief(best["generation"]), scores,
      brief(best["search_fitness"]), brief(best["refined_fitness"]), settings_table(best["genes"]),
      best["scene"].text(), more,
      archive ? fmt::format("{} cells ({:.0f}%) are filled: see archive.svg and cells/ there.\n",
                            brief(archive["filled"]), 100 * archive["coverage"].number())
              : "");
}

std::string summary_of_plan(const Value& result) {
  const bool solved = result["solved"].number() != 0;
  const double seconds = result["planning_seconds"].number();
  const std::string time =
      seconds < 1 ? fmt::format("{:.3g} ms", 1e3 * seconds) : duration_text(seconds);
  std::string confirmed;
  for (const Value::Entry& engine : result["engines"].entries()) {
    if (engine.value["solved"].number() == 0) continue;
    confirmed += (confirmed.empty() ? " in " : " and ") + engine_in_words(engine.key);
  }
  const std::string verdict =
      solved ? fmt::format("Solved by {} in {}, and confirmed{}.\n", result["planner"].text(), time,
                           confirmed)
             : fmt::format("Not solved by {} in {}: {}.\n", result["planner"].text(), time,
                           result["reason"].text());

  // The planner's own figures, and the metrics of the model if there is just one.
  const Value::List& goals = result["goals"].items();
  Value::Map figures;
  for (const Value::Entry& entry : result.entries()) {
    if (entry.value.is(Value::Type::number) && goals[0][entry.key]) figures.push_back(entry);
  }
  const std::string& model = goals[0]["model"].text();
  if (std::ranges::all_of(goals,
                          [&](const Value& goal) { return goal["model"].text() == model; })) {
    for (const Value::Entry& entry : result["metrics"].entries()) {
      if (solved && entry.key.starts_with(model + ".")) figures.push_back(entry);
    }
  }
  return fmt::format("{}{}{} is {}\n", verdict, settings_table(figures),
                     solved ? "Its scene" : "The attempt", result["scene"].text());
}

std::string summary_of_audit(const Value& result) {
  std::string text;
  for (const Value& test : result["tests"].items()) {
    text += fmt::format("{}  {:<12} {}\n", test["passed"].number() != 0 ? "passed" : "FAILED",
                        test["name"].text(), test["finding"].text());
    if (test["advice"]) text += fmt::format("{:21}{}\n", "", test["advice"].text());
  }
  for (const Value& model : result["without_ledger"].items()) {
    text += fmt::format("'{}' keeps no ledger, so its forces are taken on trust.\n", model.text());
  }
  return fmt::format("{}{} {}\n", text,
                     result["trusted"].number() != 0 ? "Trusted." : "Not trusted.",
                     result["scope"].text());
}

std::string summary_of_sweep(const Value& result) {
  std::string text;
  for (const Value& table : result["tables"].items())
    text += table["metric"].text() + "\n" + comparison_table(table) + "\n";
  if (result["failed"].number() > 0) {
    text += fmt::format("{} of {} runs failed and are left out of the tables; rows.csv says why.\n",
                        brief(result["failed"]), result["rows"].items().size());
  }
  return text + "Tables and plots are in " + result["folder"].text() + "\n";
}

std::string summary_of_check(const Value& result) {
  std::string text;
  for (const Value& scene : result["scenes"].items()) {
    const std::string& status = scene["status"].text();
    text +=
        fmt::format("{:8}{} ({})\n", status == "failed" ? "FAILED" : status, scene["scene"].text(),
                    status == "skipped" ? "it expects only the results of a search; use --search"
                                        : duration_text(scene["seconds"].number()));
    for (const Value& failure : scene["failures"].items())
      text += "        " + failure.text() + "\n";
  }
  return text +
         fmt::format(
             "{} passed, {} failed{}\n", brief(result["passed"]), brief(result["failed"]),
             result["skipped"].number() > 0 ? ", " + brief(result["skipped"]) + " skipped" : "");
}

std::string summary_of_scene(const Value& result) {
  TextRows models;
  for (const Value& model : result["models"].items()) {
    const std::size_t bodies = model["bodies"].items().size();
    const std::string controllers = listing(texts_of(model["controllers"]));
    models.push_back({model["name"].text(), model["type"].text(), brief(model["mass"]) + " kg",
                      fmt::format("{} {}", bodies, bodies == 1 ? "body" : "bodies"),
                      controllers.empty() ? "" : "driven by " + controllers});
  }
  std::string text = fmt::format(
      "A scene of {} s at {} Hz.\n\nModels\n{}\nChannels\n{}\n{}\n", brief(result["duration"]),
      brief(result["rate"]), columns(models), channel_table(result["channels"]),
      result["why_not_lanes"] ? "A search would take single runs, and not run in lanes:\n  " +
                                    result["why_not_lanes"].text()
                              : "A search would run in lanes.");
  if (!result["why_not_lanes"]) {
    text += result["why_not_gpu"] ? "It would take the CPU, and cannot run on a GPU:\n  " +
                                        result["why_not_gpu"].text() + "\n"
                                  : "It would take the CPU, or a GPU with --device cuda.\n";
  }
  if (const Value& search = result["evolve"]) {
    text +=
        fmt::format("It has {} genes and {} candidates, and would take about {} on {} threads.\n",
                    brief(search["genes"]), exact_text(search["evaluations"].number()),
                    duration_text(search["estimated_seconds"].number()), brief(search["threads"]));
  }
  return text;
}

}  // namespace wriggle
