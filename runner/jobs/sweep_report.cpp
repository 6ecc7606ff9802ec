#include "runner/jobs/sweep_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/csv.h"
#include "formats/plain_text.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/files.h"
#include "runner/output/plot.h"
#include "runner/output/statistics.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

using Type = Value::Type;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// A row's numbers under flat names: `snake.distance`, `best.fitness`, `test.fitness`.
void flatten(const Value& value, const std::string& name, Value::Map& flat) {
  if (value.is(Type::number) || value.is(Type::boolean)) flat.push_back({name, value});
  for (const Value::Entry& entry : value.entries()) {
    flatten(entry.value, entry.key == "metrics" ? name : name / entry.key, flat);
  }
}

Value numbers_of(const Value& row) {
  Value::Map flat;
  flatten(row["result"].without("seed"), "", flat);
  flatten(row["test"], "test", flat);
  return flat;
}

std::string cell(const Value& value) {
  if (value.is(Type::number) || value.is(Type::boolean)) return csv_field(value.number());
  return value ? csv_field(to_text(value)) : "";
}

std::string file_name(std::string name) {
  const auto odd = [](char c) {
    return !((c | 0x20) >= 'a' && (c | 0x20) <= 'z') && !(c >= '0' && c <= '9') && c != '.' &&
           c != '-';
  };
  std::ranges::replace_if(name, odd, '_');
  return name.substr(0, 200);
}

class Report {
 public:
  explicit Report(const SweepRows& sweep)
      : sweep_(sweep), groups_(sweep.rows.size() / sweep.seeds) {
    for (const Value& row : sweep.rows) {
      for (const Value::Entry& entry : numbers_.emplace_back(numbers_of(row)).entries()) {
        if (std::ranges::count(names_, entry.key) == 0) names_.push_back(entry.key);
      }
    }
  }

  [[nodiscard]] std::string rows_csv() const {
    const Value::Map& settings = sweep_.rows[0]["settings"].entries();
    std::string csv = "scene";
    for (const Value::Entry& setting : settings) csv += "," + csv_field(setting.key);
    csv += ",seed";
    for (const std::string& name : names_) csv += "," + csv_field(name);
    csv += ",error\n";
    for (std::size_t i = 0; const Value& row : sweep_.rows) {
      csv += cell(row["scene"]);
      for (const Value::Entry& setting : settings) csv += "," + cell(row["settings"][setting.key]);
      csv += "," + cell(row["seed"]);
      for (const std::string& name : names_) csv += "," + cell(numbers_[i][name]);
      csv += "," + cell(row["error"]) + "\n";
      ++i;
    }
    return csv;
  }

  /// What the user asked for; or else the fitness, or else the measures and how far things went.
  [[nodiscard]] std::vector<std::string> compared() const {
    std::vector<std::string> chosen;
    for (const std::string& wanted : sweep_.metrics) {
      const std::string name = has(wanted) ? wanted : "best." + wanted;
      if (!has(name) && !names_.empty()) {
        throw Error("--metric " + wanted + ": the results have no such number. " +
                    suggestion(wanted, names_) + " The runs are kept: use --resume with --out.");
      }
      chosen.push_back(name);
    }
    if (!chosen.empty()) return chosen;
    if (!sweep_.headline.empty()) chosen.emplace_back(sweep_.headline);
    for (const std::string prefix : {"", "test."}) {
      if (prefix.empty() && !chosen.empty()) continue;
      if (has(prefix + "fitness")) {
        chosen.push_back(prefix + "fitness");
        continue;
      }
      for (const std::string& name : names_) {
        if (!name.starts_with(prefix)) continue;
        const std::string own = name.substr(prefix.size());
        const bool measure = own.find('.') == std::string::npos && own != "time" && own != "steps";
        const auto moved = [&](const Value& numbers) { return numbers[name].number() != 0; };
        if (measure || (own.ends_with(".distance") && std::ranges::any_of(numbers_, moved)))
          chosen.push_back(name);
      }
    }
    return chosen;
  }

  /// Also draws it.
  [[nodiscard]] Value table(const std::string& metric, const ResultFolder& folder) const {
    const bool rate =
        std::ranges::any_of(numbers_, [&](const Value& n) { return n[metric].is(Type::boolean); });
    std::vector<double> p_values;
    for (std::size_t g = 1; g < groups_; ++g)
      p_values.push_back(signed_rank_test(samples(metric, 0), samples(metric, g)));
    p_values = holm_adjusted(p_values);

    Value::List rows;
    std::vector<Interval> intervals;
    for (std::size_t g = 0; g < groups_; ++g) {
      std::vector<double> values = samples(metric, g);
      std::erase_if(values, [](double value) { return !std::isfinite(value); });
      const Estimate estimate = rate ? estimate_rate(values) : estimate_mean(values);
      rows.emplace_back(Value::Map{{"name", name_of(g)},
                                   {"n", values.size()},
                                   {"mean", estimate.mean},
                                   {"low", estimate.low},
                                   {"high", estimate.high},
                                   {"median", median(values)},
                                   {"p", g == 0 ? missing : p_values[g - 1]}});
      intervals.push_back({name_of(g), rate ? std::vector<double>{} : values, estimate.mean,
                           estimate.low, estimate.high});
    }
    folder.write(
        "plot-" + file_name(metric) + ".svg",
        interval_plot(metric + (rate ? " (rate" : " (mean") + " and 95% interval)", intervals));
    return Value::Map{{"metric", metric}, {"rate", rate}, {"groups", rows}};
  }

  /// The best fitness so far against evaluations: each group's mean, in its 95% band.
  [[nodiscard]] std::vector<Curve> learning_curves(const fs::path& runs) const {
    std::vector<Curve> curves;
    for (std::size_t g = 0; g < groups_; ++g) {
      Curve curve{name_of(g)};
      std::vector<Series> histories;
      for (std::size_t i = g * sweep_.seeds; i < (g + 1) * sweep_.seeds; ++i) {
        const fs::path file = runs / fmt::format("{:04}", i + 1) / "history.csv";
        if (sweep_.rows[i]["error"] || !fs::exists(file)) continue;
        const Table table(file.string(), read_file(file, std::size_t{1} << 30U));
        Series& history = histories.emplace_back(table.series("best_so_far"));
        for (double& generation : history.times)
          generation = table.series("evaluations").at(generation);
      }
      if (histories.empty()) continue;
      for (const double evaluations : histories[0].times) {
        std::vector<double> values;
        values.reserve(histories.size());
        for (const Series& history : histories) values.push_back(history.at(evaluations));
        const Estimate estimate = estimate_mean(values);
        curve.x.push_back(evaluations);
        curve.y.push_back(estimate.mean);
        curve.low.push_back(estimate.low);
        curve.high.push_back(estimate.high);
      }
      curves.push_back(std::move(curve));
    }
    return curves;
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::count(names_, name) > 0;
  }
  [[nodiscard]] const std::string& name_of(std::size_t group) const {
    return sweep_.rows[group * sweep_.seeds]["group"].text();
  }

  /// One for each seed; NaN where there is none.
  [[nodiscard]] std::vector<double> samples(const std::string& metric, std::size_t group) const {
    std::vector<double> values;
    for (std::size_t i = group * sweep_.seeds; i < (group + 1) * sweep_.seeds; ++i) {
      values.push_back(numbers_[i][metric] ? numbers_[i][metric].number() : missing);
    }
    return values;
  }

  const SweepRows& sweep_;
  std::size_t groups_;
  Value::List numbers_;  ///< Of each row.
  std::vector<std::string> names_;
};

}  // namespace

Value report_sweep(const SweepRows& sweep, const ResultFolder& folder) {
  const Report report(sweep);
  folder.write("rows.csv", report.rows_csv());
  Value::List tables;
  std::string summary = "metric,group,n,mean,low,high,median,p\n";
  for (const std::string& metric : report.compared()) {
    for (const Value& group : tables.emplace_back(report.table(metric, folder))["groups"].items()) {
      summary += csv_field(metric);
      for (const Value::Entry& entry : group.entries()) summary += "," + cell(entry.value);
      summary += "\n";
    }
  }
  folder.write("summary.csv", summary);
  if (const std::vector<Curve> curves = report.learning_curves(folder.path() / "runs");
      !curves.empty()) {
    folder.write("learning.svg",
                 line_plot("evaluations", "best fitness so far (mean and 95% band)", curves));
  }
  return tables;
}

}  // namespace wriggle
