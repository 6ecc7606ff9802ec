#include <wriggle/controller.h>

#include <algorithm>

#include "controllers/controllers.h"
#include "formats/csv.h"

namespace wriggle {
namespace {

class Playback final : public Controller {
 public:
  void declare(Parameters& p) override {
    p.add("keyframes", keyframes_, "Rows of a time and then a value for each actuator.");
    p.file("file", file_, "A CSV file with a column of times, in place of keyframes.");
    p.add(
        "columns", columns_,
        "The file's column for each actuator. By default, for `target.knee`, it is the one called "
        "that, `knee` or `MODEL.target.knee`.");
    p.choice(
        "interpolation", interpolation_, {"linear", "smooth", "step"},
        "Between samples. `smooth` is a cubic that starts and ends at rest and never overshoots.");
    p.add("loop", loop_, "Start again at the last time. Otherwise the last values are held.");
  }

  void start(Wiring& wiring) override {
    count_ = wiring.actuators().size();
    if (!file_.empty() && !keyframes_.empty())
      throw InvalidParameter("file", "give either 'keyframes' or a 'file'");
    changed();
    if (file_.empty()) return;
    if (!columns_.empty() && columns_.size() != count_) {
      throw InvalidParameter(
          "columns", "expected one for each of the " + std::to_string(count_) + " actuators");
    }
    table_ = Table::open(file_);
    for (std::size_t i = 0; i < count_; ++i) {
      tracks_.push_back(
          &table_->series(columns_.empty() ? column_for(wiring.actuators()[i].name) : columns_[i]));
    }
  }

  void changed() override {
    if (keyframes_.empty()) return;
    own_.assign(count_, {});
    for (std::size_t k = 0; k < keyframes_.size(); ++k) {
      const std::vector<double>& row = keyframes_[k];
      const std::string key = "keyframes." + std::to_string(k);
      if (row.size() != count_ + 1) {
        throw InvalidParameter(key,
                               "expected a time and " + std::to_string(count_) +
                                   " values, one for each actuator; `actuators` can choose fewer");
      }
      if (k > 0 && row[0] <= keyframes_[k - 1][0])
        throw InvalidParameter(key, "times must increase");
      for (std::size_t i = 0; i < count_; ++i) {
        own_[i].times.push_back(row[0]);
        own_[i].values.push_back(row[i + 1]);
      }
    }
    tracks_.clear();
    for (const Series& series : own_) tracks_.push_back(&series);
  }

  void control(const Tick& tick) override {
    double end = 0;
    for (const Series* track : tracks_) end = std::max(end, track->times.back());
    const double time = loop_ && end > 0 ? std::fmod(tick.time, end) : tick.time;
    for (std::size_t i = 0; i < tracks_.size(); ++i) tick.actuators[i] = sample(*tracks_[i], time);
  }

 private:
  enum class Interpolation { linear, smooth, step };

  [[nodiscard]] std::string column_for(const std::string& actuator) const {
    std::string part = actuator.substr(actuator.find('.') + 1);
    if (table_->has(actuator)) return actuator;
    if (table_->has(part)) return part;
    std::vector<std::string> names = table_->names();
    std::erase_if(names, [&](const std::string& name) { return !name.ends_with("." + actuator); });
    if (names.size() > 1)
      throw InvalidParameter("file",
                             "several columns end in '" + actuator + "'; choose with `columns`");
    return names.empty() ? actuator : names[0];
  }

  /// The harmonic mean of the slopes to either side, or level at a peak (Fritsch and Butland,
  /// 1984).
  static double slope_at(const Series& s, std::size_t i) {
    if (i == 0 || i + 1 == s.times.size()) return 0;
    const double before = (s.values[i] - s.values[i - 1]) / (s.times[i] - s.times[i - 1]);
    const double after = (s.values[i + 1] - s.values[i]) / (s.times[i + 1] - s.times[i]);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  }

  [[nodiscard]] double sample(const Series& s, double time) const {
    // A step's time may fall a rounding error short of the keyframe that it stands for.
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(s.times, time + 1e-9) - s.times.begin());
    if (interpolation_ == Interpolation::linear || next == 0) return s.at(time);
    const std::size_t i = next - 1;
    if (interpolation_ == Interpolation::step || next == s.times.size()) return s.values[i];
    const double span = s.times[next] - s.times[i];
    const double u = (time - s.times[i]) / span;
    return s.values[i] + u * u * (3 - 2 * u) * (s.values[next] - s.values[i]) +
           span * u * (1 - u) * ((1 - u) * slope_at(s, i) - u * slope_at(s, next));
  }

  Parameters::Rows keyframes_;
  std::string file_;
  std::vector<std::string> columns_;
  Interpolation interpolation_ = Interpolation::linear;
  bool loop_ = false;

  std::size_t count_ = 0;
  std::shared_ptr<const Table> table_;
  std::vector<Series> own_;
  std::vector<const Series*> tracks_;
};

}  // namespace

void add_playback(Registry& registry) {
  registry.add<Playback>(
      "playback",
      "Follows keyframes or a CSV file. On a fixed shape, it moves the shape along a path.");
}

}  // namespace wriggle
