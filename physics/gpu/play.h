// What one thread of the GPU does.
#pragma once

#include "physics/gpu/launch.h"

namespace wriggle::gpu {

#ifdef __CUDA__
inline std::size_t thread_number() {
  return static_cast<std::size_t>(__nvvm_read_ptx_sreg_ctaid_x()) * __nvvm_read_ptx_sreg_ntid_x() +
         __nvvm_read_ptx_sreg_tid_x();
}
#endif

inline bool plays(const Launch& launch, std::size_t lane) {
  return lane < static_cast<std::size_t>(launch.lanes) && launch.retired[lane] == 0;
}

/// `body` does the instructions that meet the lane's world.
template <class Body>
void play(const Launch& launch, std::size_t lane, Body&& body) {
  using Op = Instruction::Op;
  const auto in_row = [&](float* rows, int row) -> float& {
    return rows[static_cast<std::size_t>(row) * launch.lanes + lane];
  };
  const auto value_of = [&](const Operand& operand) {
    return operand.index < 0 ? operand.constant : in_row(launch.registers, operand.index);
  };
  for (int i = 0; i < launch.instructions; ++i) {
    const Instruction& step = launch.program[i];
    const float a = value_of(step.a);
    const float b = value_of(step.b);
    const float c = value_of(step.c);
    float& result = in_row(launch.registers, step.result);
    switch (step.op) {
      case Op::sense:
        result = body.sense(step.number);
        break;
      case Op::actuate:
        body.actuate(step.number, a);
        break;
      case Op::push:
        body.push(step.number, a, b, c);
        break;
      case Op::advance:
        body.advance(step.number);
        break;
      case Op::diverged:
        result = body.diverged() ? 1 : 0;
        break;
      case Op::record:
        in_row(launch.records, step.number) = a;
        break;
      default:
        result = evaluate(step.op, a, b, c);
    }
  }
}

}  // namespace wriggle::gpu
