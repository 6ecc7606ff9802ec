// One step of a tape, as tape.h writes it and a GPU's threads play it.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace wriggle {

/// A register, of which each lane has its own; or a constant, if `index` is -1.
struct Operand {
  int index = -1;
  float constant = 0;
};

struct Instruction {
  enum class Op {
    add,
    subtract,
    multiply,
    divide,
    mad,  ///< a · b + c, rounded once
    min,  ///< b if either is NaN, as is the next
    max,
    round,         ///< To the nearest, or to the even one
    power_of_two,  ///< Of a whole number
    if_zero,       ///< b if a is 0, and else c

    // These meet the lane's world.
    sense,     ///< Reads the sensor `number`.
    actuate,   ///< Writes a to the place `number` in its tables.
    push,      ///< Adds the force a, b, c to the link `number`.
    advance,   ///< Takes `number` refined steps.
    diverged,  ///< 1 or 0
    record,    ///< Writes a to the row `number` of what goes back to the host.
  };

  Op op{};
  int result = -1;  ///< A register.
  int number = 0;
  Operand a{}, b{}, c{};
};

/// For the operations up to `if_zero`. Each rounds as x86's SIMD instruction does.
inline float evaluate(Instruction::Op op, float a, float b, float c) {
  using Op = Instruction::Op;
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::mad:
      return std::fma(a, b, c);
    case Op::min:
      return a < b ? a : b;
    case Op::max:
      return a > b ? a : b;
    case Op::round:
      return std::rint(a);
    case Op::power_of_two:
      return std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<int>(a) + 127) << 23U);
    default:
      return a == 0 ? b : c;
  }
}

}  // namespace wriggle
