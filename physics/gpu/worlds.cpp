#include "physics/gpu/worlds.h"

#include <algorithm>

#include "physics/lanes/lane_step.h"

namespace wriggle::gpu {

template <class Record>
Record* Worlds::allocate(std::size_t count) {
  return static_cast<Record*>(kept_.emplace_back(device_.allocate(count * sizeof(Record))).get());
}

template <class Record>
Record* Worlds::keep(std::span<const Record> records) {
  auto* const memory = allocate<Record>(records.size());
  device_.upload(memory, std::as_bytes(records));
  return memory;
}

Worlds::Worlds(const Device& device, std::span<const Source> sources)
    : device_(device), launch_{}, retired_(sources.size()) {
  using Workspace = native::Workspace<float>;
  launch_.tables = sources[0].block->tables();
  launch_.lanes = static_cast<int>(sources.size());
  launch_.workspace_bytes =
      (native::LaneStep<float>::workspace_bytes(launch_.tables) / Workspace::alignment + 1) *
      Workspace::alignment;
  launch_.workspaces = allocate<std::byte>(sources.size() * launch_.workspace_bytes);
  share_tables();

  native::each_own_table(launch_.tables, [&](auto& table) {
    launch_.number_count += table.size * sizeof *table.data / sizeof(float);
    table.data = nullptr;
  });
  launch_.numbers = allocate<float>(sources.size() * launch_.number_count);
  launch_.stamps = allocate<unsigned>(sources.size() * launch_.tables.contacts.slots);
  launch_.tables.contacts.stamps.data = nullptr;
  load(sources);
}

void Worlds::load(std::span<const Source> sources) {
  std::vector<float> numbers(sources.size() * launch_.number_count);
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i].block->copy_lane(sources[i].lane, &numbers[i * launch_.number_count]);
  device_.upload(launch_.numbers, std::as_bytes(std::span(numbers)));
  const std::vector stamps(sources.size() * launch_.tables.contacts.slots, native::unused_slot);
  device_.upload(launch_.stamps, std::as_bytes(std::span(stamps)));
  launch_.tables.contacts.step = sources[0].block->tables().contacts.step;
  launch_.phase = 0;
  launch_.placed = false;
  std::ranges::fill(retired_, 0);
}

void Worlds::share_tables() {
  const auto share = [&]<class Record>(native::Span<Record>& table) {
    table.data = keep<std::remove_const_t<Record>>({table.begin(), table.end()});
  };
  native::System<float>& system = launch_.tables.system;
  native::each_structure_table(system, system, [&](auto& table, const auto&) { share(table); });

  native::ContactTables<float>& contacts = launch_.tables.contacts;
  std::vector<native::ShapeData> shapes(contacts.shapes.begin(), contacts.shapes.end());
  for (native::ShapeData& shape : shapes) {
    if (shape.numbers != nullptr) shape.numbers = keep<float>({shape.numbers, shape.number_count});
    if (shape.curvatures != nullptr)
      shape.curvatures = keep<float>({shape.curvatures, shape.curvature_count});
  }
  contacts.shapes.data = keep<native::ShapeData>(shapes);
  share(contacts.pairs);
  share(contacts.on_ground);
  share(contacts.between_solids);
  share(contacts.runs);
}

void* Worlds::reserve(Buffer& buffer, std::size_t bytes) const {
  if (bytes > buffer.bytes || !buffer.memory) {
    buffer = {};
    buffer = {device_.allocate(bytes + bytes / 4), bytes + bytes / 4};
  }
  return buffer.memory.get();
}

void Worlds::load_registers(const Tape& tape) {
  const std::size_t lanes = retired_.size();
  const std::size_t bytes = tape.registers * lanes * sizeof(float);
  std::vector<std::byte> old(bytes > registers_.bytes ? registers_.bytes : 0);
  device_.download(launch_.registers, old);
  launch_.registers = static_cast<float*>(reserve(registers_, bytes));
  device_.upload(launch_.registers, old);
  for (const Tape::Input& input : tape.inputs)
    device_.upload(launch_.registers + input.index * lanes, std::as_bytes(std::span(input.values)));
}

std::span<const float> Worlds::play(Tape& tape) {
  load_registers(tape);
  const auto sent = [&]<class Record>(Buffer& buffer, const std::vector<Record>& records) {
    const std::span bytes = std::as_bytes(std::span(records));
    device_.upload(reserve(buffer, bytes.size()), bytes);
    return static_cast<const Record*>(buffer.memory.get());
  };
  launch_.program = {sent(program_, tape.program), static_cast<int>(tape.program.size())};
  launch_.retired = sent(retirements_, retired_);
  recorded_.resize(tape.rows * retired_.size());
  launch_.records = static_cast<float*>(reserve(records_, recorded_.size() * sizeof(float)));
  device_.run(launch_);
  device_.download(launch_.records, std::as_writable_bytes(std::span(recorded_)));

  launch_.placed = true;
  for (const Instruction& step : tape.program) {
    if (step.op != Instruction::Op::advance) continue;
    launch_.tables.contacts.step += step.number;
    launch_.phase = (launch_.phase + step.number) % launch_.tables.system.options.refine;
  }
  tape.clear();
  return recorded_;
}

}  // namespace wriggle::gpu
