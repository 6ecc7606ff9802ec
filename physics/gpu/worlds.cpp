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
    : Threads(device, sources.size()) {
  static_assert(alignment % native::Workspace<float>::alignment == 0);
  own_.tables = static_cast<const WorldLanes*>(sources[0].block)->tables();
  reserve_workspaces(native::LaneStep<float>::workspace_bytes(own_.tables));
  share_tables();

  native::each_own_table(own_.tables, [&](auto& table) {
    own_.number_count += table.size * sizeof *table.data / sizeof(float);
    table.data = nullptr;
  });
  own_.numbers = allocate<float>(sources.size() * own_.number_count);
  own_.stamps = allocate<unsigned>(sources.size() * own_.tables.contacts.slots);
  own_.tables.contacts.stamps.data = nullptr;
  load(sources);
}

void Worlds::load(std::span<const Source> sources) {
  reload(0, sources);
  own_.phase = 0;
}

void Worlds::reload(std::size_t first, std::span<const Source> sources) {
  std::vector<float> numbers(sources.size() * own_.number_count);
  for (std::size_t i = 0; const auto& [block, lane] : sources)
    static_cast<const WorldLanes*>(block)->copy_lane(lane, &numbers[i++ * own_.number_count]);
  device_.upload(own_.numbers + first * own_.number_count, std::as_bytes(std::span(numbers)));
  const std::size_t slots = own_.tables.contacts.slots;
  const std::vector stamps(sources.size() * slots, native::unused_slot);
  device_.upload(own_.stamps + first * slots, std::as_bytes(std::span(stamps)));
  own_.placed = false;
  std::fill_n(&retired_[first], sources.size(), 0);
}

void Worlds::fetch(std::size_t thread, WorldLanes& block, std::size_t lane) const {
  std::vector<float> numbers(own_.number_count);
  device_.download(own_.numbers + thread * own_.number_count,
                   std::as_writable_bytes(std::span(numbers)));
  block.paste_lane(lane, numbers.data());
}

void Worlds::share_tables() {
  const auto share = [&]<class Record>(native::Span<Record>& table) {
    table.data = keep<std::remove_const_t<Record>>({table.begin(), table.end()});
  };
  native::System<float>& system = own_.tables.system;
  native::each_structure_table(system, system, [&](auto& table, const auto&) { share(table); });

  native::ContactTables<float>& contacts = own_.tables.contacts;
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

void Worlds::run(const Launch& launch, const Tape& tape) {
  static_cast<Launch&>(own_) = launch;
  device_.run("worlds", &own_, launch.lanes);
  own_.placed = true;
  for (const Instruction& step : tape.program) {
    if (step.op != Instruction::Op::advance) continue;
    own_.tables.contacts.step += step.number;
    own_.phase = (own_.phase + step.number) % own_.tables.system.options.refine;
  }
}

}  // namespace wriggle::gpu
