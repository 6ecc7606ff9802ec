#include "physics/gpu/threads.h"

#include <algorithm>

#include "physics/gpu/worlds.h"

namespace wriggle::gpu {
namespace {

class Images final : public Threads {
 public:
  Images(const Device& device, std::span<const Source> sources) : Threads(device, sources.size()) {
    load(sources);
  }

  void load(std::span<const Source> sources) override {
    std::vector<Imaged::Image> images;
    std::size_t workspace_bytes = 0;
    for (std::size_t i = 0; i < sources.size(); i += lane_count) {
      const auto& image =
          images.emplace_back(static_cast<const Imaged*>(sources[i].block)->image());
      stride_ = std::max(stride_, (image.bytes.size() / alignment + 1) * alignment);
      workspace_bytes = std::max(workspace_bytes, image.workspace_bytes);
    }
    kernel_ = images[0].kernel;
    reserve_workspaces(workspace_bytes);
    auto* next = static_cast<std::byte*>(reserve(images_, images.size() * stride_));
    for (const Imaged::Image& image : images)
      device_.upload(std::exchange(next, next + stride_), image.bytes);
    std::ranges::fill(retired_, 0);
  }

 private:
  void run(const Launch& launch, const Tape& /*tape*/) override {
    ImageLaunch own{launch, static_cast<std::byte*>(images_.memory.get()), stride_};
    device_.run(kernel_, &own, launch.lanes);
  }

  std::string kernel_;
  Buffer images_;
  std::size_t stride_ = 0;
};

}  // namespace

std::unique_ptr<Threads> Threads::from(const Device& device, std::span<const Source> sources) {
  if (dynamic_cast<const Imaged*>(sources[0].block) != nullptr)
    return std::make_unique<Images>(device, sources);
  return std::make_unique<Worlds>(device, sources);
}

void* Threads::reserve(Buffer& buffer, std::size_t bytes, std::size_t spare) const {
  if (bytes > buffer.bytes || !buffer.memory) {
    buffer = {};
    buffer = {device_.allocate(bytes + spare), bytes + spare};
  }
  return buffer.memory.get();
}

void Threads::reserve_workspaces(std::size_t bytes) {
  launch_.workspace_bytes = (bytes / alignment + 1) * alignment;
  launch_.workspaces =
      static_cast<std::byte*>(reserve(workspaces_, retired_.size() * launch_.workspace_bytes));
}

void Threads::load_registers(const Tape& tape) {
  const std::size_t lanes = retired_.size();
  const std::size_t bytes = tape.registers * lanes * sizeof(float);
  std::vector<std::byte> old(bytes > registers_.bytes ? registers_.bytes : 0);
  device_.download(launch_.registers, old);
  launch_.registers = static_cast<float*>(reserve(registers_, bytes, bytes / 4));
  device_.upload(launch_.registers, old);
  for (const Tape::Input& input : tape.inputs)
    device_.upload(launch_.registers + input.index * lanes, std::as_bytes(std::span(input.values)));
}

std::span<const float> Threads::play(Tape& tape) {
  load_registers(tape);
  const auto sent = [&]<class Record>(Buffer& buffer, const std::vector<Record>& records) {
    const std::span bytes = std::as_bytes(std::span(records));
    device_.upload(reserve(buffer, bytes.size(), bytes.size() / 4), bytes);
    return static_cast<const Record*>(buffer.memory.get());
  };
  launch_.lanes = static_cast<int>(retired_.size());
  launch_.instructions = static_cast<int>(tape.program.size());
  launch_.program = sent(program_, tape.program);
  launch_.retired = sent(retirements_, retired_);
  recorded_.resize(tape.rows * retired_.size());
  const std::span rows = std::as_writable_bytes(std::span(recorded_));
  launch_.records = static_cast<float*>(reserve(records_, rows.size(), rows.size() / 4));
  run(launch_, tape);
  device_.download(launch_.records, rows);
  tape.clear();
  return recorded_;
}

}  // namespace wriggle::gpu
