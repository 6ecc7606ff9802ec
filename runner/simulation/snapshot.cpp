#include "runner/simulation/snapshot.h"

#include <algorithm>
#include <stdexcept>

namespace wriggle {

Hash Snapshot::hash() const {
  Hash hash;
  for (const Field& field : fields) {
    for (const double value : field.values) hash.add_number(value);
  }
  return hash;
}

// Fields usually come in the order that they were saved in, and may share a name, so the search
// starts after the last one found.
const Snapshot::Field* Archive::next(std::string_view name) {
  const std::vector<Snapshot::Field>& fields = source_->fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::size_t index = (cursor_ + i) % fields.size();
    const std::string_view stored = fields[index].name;
    if (stored.starts_with(prefix_) && stored.substr(prefix_.size()) == name) {
      cursor_ = index + 1;
      return &fields[index];
    }
  }
  return nullptr;
}

void Archive::add(std::string_view name, std::span<double> values) {
  if (!loading()) {
    target_->fields.push_back({prefix_ + std::string(name), {values.begin(), values.end()}});
  } else if (const Snapshot::Field* field = next(name)) {
    if (field->values.size() != values.size()) {
      throw std::invalid_argument("'" + field->name + "' has " +
                                  std::to_string(field->values.size()) + " values where " +
                                  std::to_string(values.size()) + " are needed");
    }
    std::ranges::copy(field->values, values.begin());
  }
}

void Archive::add_list(std::string_view name, std::vector<double>& values) {
  if (!loading()) {
    add(name, values);
  } else if (const Snapshot::Field* field = next(name)) {
    values = field->values;
  }
}

}  // namespace wriggle
