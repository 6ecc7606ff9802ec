#pragma once

#include <wriggle/state.h>

#include <cstring>

namespace wriggle {

/// Saves or restores records that are made of doubles alone.
template <class Record>
void add_records(State& state, std::string_view name, std::vector<Record>& records) {
  constexpr std::size_t size = sizeof(Record) / sizeof(double);
  std::vector<double> numbers(records.size() * size);
  if (!records.empty())
    std::memcpy(numbers.data(), records.data(), records.size() * sizeof(Record));
  state.add_list(name, numbers);
  if (numbers.size() % size != 0) throw std::invalid_argument("a list of records is cut short");
  records.resize(numbers.size() / size);
  if (records.empty()) return;
  std::memcpy(static_cast<void*>(records.data()), numbers.data(), records.size() * sizeof(Record));
}

}  // namespace wriggle
