// What ranks send each other. They run one build, so it needs no version and is never stored.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wriggle {

/// Things are taken out in the order in which they were put in.
class Packet {
 public:
  Packet() = default;
  explicit Packet(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] bool exhausted() const { return position_ >= bytes_.size(); }

  void put(double number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void put(std::string_view text) {
    put(static_cast<double>(text.size()));
    bytes_ += text;
  }
  void put(std::span<const double> numbers) {
    put(std::string_view(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()));
  }

  template <class Number = double>
  Number number() {
    double value = 0;
    take(&value, sizeof value);
    return static_cast<Number>(value);
  }
  std::string text() {
    std::string text(number<std::size_t>(), '\0');
    take(text.data(), text.size());
    return text;
  }
  std::vector<double> numbers() {
    std::vector<double> values(number<std::size_t>() / sizeof(double));
    take(values.data(), values.size() * sizeof(double));
    return values;
  }

 private:
  void take(void* target, std::size_t size) {
    position_ += bytes_.copy(static_cast<char*>(target), size, position_);
  }

  std::string bytes_;
  std::size_t position_ = 0;
};

}  // namespace wriggle
