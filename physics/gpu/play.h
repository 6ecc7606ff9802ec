// What one thread of the GPU does.
#pragma once

#include "physics/gpu/launch.h"
#include "physics/lanes/lane_step.h"

namespace wriggle::gpu {

inline void play(const Launch& launch, std::size_t lane) {
  using Op = Instruction::Op;
  using Step = native::LaneStep<float>;
  if (lane >= static_cast<std::size_t>(launch.lanes) || launch.retired[lane] != 0) return;

  native::LaneTables tables = launch.tables;
  float* const numbers = launch.numbers + lane * launch.number_count;
  float* next = numbers;
  native::each_own_table(tables, [&](auto& table) {
    table.data = reinterpret_cast<decltype(table.data)>(next);
    next = reinterpret_cast<float*>(table.end());
  });
  tables.contacts.stamps.data = launch.stamps + lane * tables.contacts.slots;
  if (!launch.placed) Step::place(tables);

  const auto in_row = [&](float* rows, int row) -> float& {
    return rows[static_cast<std::size_t>(row) * launch.lanes + lane];
  };
  const auto value_of = [&](const Operand& operand) {
    return operand.index < 0 ? operand.constant : in_row(launch.registers, operand.index);
  };
  int phase = launch.phase;
  for (const Instruction& step : launch.program) {
    const float a = value_of(step.a);
    const float b = value_of(step.b);
    const float c = value_of(step.c);
    float& result = in_row(launch.registers, step.result);
    switch (step.op) {
      case Op::sense:
        result = native::read_sensor(tables.system, step.number);
        break;
      case Op::actuate:
        numbers[step.number] = a;
        break;
      case Op::push:
        Step::push(tables, step.number, a, b, c);
        break;
      case Op::advance:
        Step::advance(tables, launch.workspaces + lane * launch.workspace_bytes, phase,
                      step.number);
        phase = (phase + step.number) % tables.system.options.refine;
        break;
      case Op::diverged:
        result = tables.system.globals[0].running < 0 ? 1 : 0;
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
