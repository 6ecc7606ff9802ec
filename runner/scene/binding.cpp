#include "runner/scene/binding.h"

#include <type_traits>

namespace wriggle {
namespace {

template <class T, class Visit>
void each_number(T& member, const Visit& visit) {
  if constexpr (std::is_same_v<T, double> || std::is_same_v<T, int>) {
    visit(member);
  } else if constexpr (std::is_same_v<T, Vec3>) {
    for (int axis = 0; axis < 3; ++axis) visit(member[axis]);
  } else if constexpr (std::is_same_v<T, Quat>) {
    for (double* part : {&member.x, &member.y, &member.z, &member.w}) visit(*part);
  } else if constexpr (std::is_same_v<T, Range>) {
    visit(member.min);
    visit(member.max);
  } else if constexpr (std::is_same_v<T, std::vector<double>> ||
                       std::is_same_v<T, Parameters::Rows>) {
    for (auto& item : member) each_number(item, visit);
  }
}

}  // namespace

bool is_real(const Parameters::Member& member) {
  return !std::holds_alternative<int*>(member) && !std::holds_alternative<bool*>(member) &&
         !std::holds_alternative<std::string*>(member) &&
         !std::holds_alternative<std::vector<std::string>*>(member);
}

std::vector<double> Binding::get() const {
  std::vector<double> numbers;
  const auto collect = [&](double number) { numbers.push_back(number); };
  std::visit([&](auto* target) { each_number(*target, collect); }, member);
  return numbers;
}

void Binding::set(std::span<const double> numbers) const {
  std::size_t next = 0;
  const auto assign = [&]<class T>(T& number) { number = static_cast<T>(numbers[next++]); };
  std::visit([&](auto* target) { each_number(*target, assign); }, member);
}

std::vector<std::size_t> Binding::row_lengths() const {
  std::vector<std::size_t> lengths;
  if (auto* const* rows = std::get_if<Parameters::Rows*>(&member)) {
    for (const std::vector<double>& row : **rows) lengths.push_back(row.size());
  }
  return lengths;
}

}  // namespace wriggle
