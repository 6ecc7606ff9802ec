// A number type that computes nothing, but writes down what is done with it. So the templates that
// serve single runs and lanes also give a GPU its program.
#pragma once

#include <wriggle/controller.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "plugins/capabilities/instruction.h"

namespace wriggle {

class Tape;

/// A float in each lane: a constant, or a register that stays taken while any copy lives.
class Traced {
 public:
  using Op = Instruction::Op;

  Traced() = default;
  explicit Traced(double constant) : constant_(static_cast<float>(constant)) {}

  static Traced of(Op op, const Traced& a, const Traced& b = Traced(0),
                   const Traced& c = Traced(0));

  friend Traced operator+(const Traced& a, const Traced& b) { return of(Op::add, a, b); }
  friend Traced operator-(const Traced& a, const Traced& b) { return of(Op::subtract, a, b); }
  friend Traced operator*(const Traced& a, const Traced& b) { return of(Op::multiply, a, b); }
  friend Traced operator/(const Traced& a, const Traced& b) { return of(Op::divide, a, b); }
  friend void operator+=(Traced& a, const Traced& b) { a = a + b; }

 private:
  friend Tape;
  struct Register;

  [[nodiscard]] Operand operand() const;

  std::shared_ptr<Register> register_;
  float constant_ = 0;
};

/// It must outlive its numbers.
class Tape {
 public:
  struct Input {
    int index;
    std::vector<float> values;  ///< One for each lane.
  };

  /// A number that starts with these values in the lanes.
  Traced input(std::vector<float> values) {
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    if (std::ranges::count(values, bits(values[0]), bits) == std::ssize(values))
      return Traced(values[0]);
    inputs.push_back({take(idle_), std::move(values)});
    return holding(inputs.back().index);
  }

  /// Appends an instruction, and returns its result if it has one.
  Traced add(Instruction::Op op, int number = 0, const Traced& a = {}, const Traced& b = {},
             const Traced& c = {}) {
    const int index = take(free_.empty() ? idle_ : free_);
    program.push_back({op, index, number, a.operand(), b.operand(), c.operand()});
    return holding(index);
  }

  void record(const Traced& value) { add(Instruction::Op::record, rows++, value); }

  /// Empties it, once it has been played. The numbers keep their values.
  void clear() {
    inputs.clear();
    program.clear();
    rows = 0;
    idle_.insert(idle_.end(), free_.begin(), free_.end());
    free_.clear();
  }

  std::vector<Input> inputs;
  std::vector<Instruction> program;
  int rows = 0;
  int registers = 0;

 private:
  friend Traced;

  Traced holding(int index);

  int take(std::vector<int>& from) {
    if (from.empty()) return registers++;
    const int index = from.back();
    from.pop_back();
    return index;
  }

  // Inputs are loaded before the program, so they need a register that it has not used.
  std::vector<int> free_;
  std::vector<int> idle_;
};

struct Traced::Register {
  Register(Tape& owner, int number) : tape(owner), index(number) {}
  Register(const Register&) = delete;
  Register& operator=(const Register&) = delete;
  ~Register() { tape.free_.push_back(index); }

  Tape& tape;
  int index;
};

inline Traced Tape::holding(int index) {
  Traced number;
  number.register_ = std::make_shared<Traced::Register>(*this, index);
  return number;
}

inline Operand Traced::operand() const { return {register_ ? register_->index : -1, constant_}; }

inline Traced Traced::of(Op op, const Traced& a, const Traced& b, const Traced& c) {
  for (const Traced* number : {&a, &b, &c}) {
    if (number->register_) return number->register_->tape.add(op, 0, a, b, c);
  }
  return Traced(evaluate(op, a.constant_, b.constant_, c.constant_));
}

/// A controller whose ticks can go on a tape.
class Traceable {
 public:
  using Ticks = std::function<void(std::span<const Traced> sensors, std::span<Traced> actuators)>;

  virtual ~Traceable() = default;

  /// For controllers of its type that have been started, one for each lane. Empty if they differ in
  /// more than their real parameters.
  [[nodiscard]] virtual Ticks traced(std::span<const Controller* const> lanes,
                                     Tape& tape) const = 0;
};

}  // namespace wriggle
