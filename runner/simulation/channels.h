// The named numbers of a simulation.
#pragma once

#include <wriggle/model.h>

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// A gauge can be read like a sensor, but is not among a model's sensors.
enum class Role { sensor, actuator, metric, gauge };

std::string_view name_of(Role role);

struct ChannelEntry {
  std::string name;  ///< In full: `MODEL.QUANTITY.PART`.
  Channel own;       ///< As its model declared it.
  Role role;
  int model;  ///< Its place among the scene's models; -1 for time and measures.
  Site::Reading read;
  double* actuator = nullptr;
  int sensor = -1;  ///< The number of the world's own sensor that reads the same, if any does.
};

class Channels {
 public:
  /// Throws std::invalid_argument if the name is taken.
  void add(ChannelEntry entry);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  const ChannelEntry& operator[](std::size_t index) const { return entries_[index]; }
  void set_sensor(std::size_t index, int sensor) { entries_[index].sensor = sensor; }
  void set_reading(std::size_t index, Site::Reading read) {
    entries_[index].read = std::move(read);
  }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

  /// The channels that fit a pattern, of one role or of any.
  [[nodiscard]] std::vector<std::size_t> matching(std::string_view pattern,
                                                  std::optional<Role> role = {}) const;

  /// The sensors that fit a pattern or, if none does, any channels that do.
  [[nodiscard]] std::vector<std::size_t> readable(std::string_view pattern) const;

  /// What to tell someone whose pattern matched nothing: among all channels, or a model's own.
  [[nodiscard]] std::string no_match(std::string_view pattern, int model = -1,
                                     std::optional<Role> role = {}) const;

 private:
  std::deque<ChannelEntry> entries_;
  std::map<std::string_view, std::size_t> index_;
};

}  // namespace wriggle
