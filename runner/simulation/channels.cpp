#include "runner/simulation/channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/plain_text.h"

namespace wriggle {

std::string_view name_of(Role role) {
  constexpr std::array names{"sensor", "actuator", "metric", "gauge"};
  return names[static_cast<std::size_t>(role)];
}

void Channels::add(ChannelEntry entry) {
  if (find(entry.name)) throw std::invalid_argument("two channels are called '" + entry.name + "'");
  entries_.push_back(std::move(entry));
  index_.emplace(entries_.back().name, entries_.size() - 1);
}

std::optional<std::size_t> Channels::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::size_t> Channels::matching(std::string_view pattern,
                                            std::optional<Role> role) const {
  const auto has_role = [&](std::size_t i) { return !role || entries_[i].role == *role; };
  std::vector<std::size_t> found;
  if (pattern.find('*') == std::string_view::npos) {
    if (const auto exact = find(pattern); exact && has_role(*exact)) found.push_back(*exact);
    return found;
  }
  const std::string_view stem = pattern.substr(0, pattern.find('*'));
  for (auto it = index_.lower_bound(stem); it != index_.end() && it->first.starts_with(stem);
       ++it) {
    if (has_role(it->second) && matches(pattern, it->first)) found.push_back(it->second);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::size_t> Channels::readable(std::string_view pattern) const {
  const std::vector<std::size_t> sensors = matching(pattern, Role::sensor);
  return sensors.empty() ? matching(pattern) : sensors;
}

std::string Channels::no_match(std::string_view pattern, int model,
                               std::optional<Role> role) const {
  std::vector<std::string> names;
  for (const ChannelEntry& entry : entries_) {
    if ((model < 0 || entry.model == model) && (!role || entry.role == *role)) {
      names.push_back(model < 0 ? entry.name : entry.own.name);
    }
  }
  return fmt::format("no {} matches '{}'. {}", role ? name_of(*role) : "channel", pattern,
                     suggestion(pattern, names));
}

}  // namespace wriggle
