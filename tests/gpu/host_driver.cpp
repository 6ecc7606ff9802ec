// As much of NVIDIA's driver as Wriggle calls, with the kernels compiled for the host. It refuses
// addresses that it did not hand out, and its fresh memory is full of NaN.
//
//   FAKE_GPU_BYTES      the size of its memory
//   FAKE_GPU_LAUNCHES   after so many launches, it fails
//   FAKE_GPU_WRONG      if set, it miscalculates
//   FAKE_GPU_LOG        a file to which it appends the GPU that was taken, and each launch's lanes
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "models/hydrostat/thread.h"
#include "physics/gpu/world_thread.h"
#include "physics/lanes/flush_to_zero.h"

namespace {

using namespace wriggle;

enum Result { success = 0, invalid_value = 1, out_of_memory = 2, launch_failed = 719 };

int worlds;  // Its address stands for that kernel.

std::mutex mutex;
std::map<const void*, std::vector<unsigned char>, std::greater<>> allocations;
std::size_t taken = 0;
std::size_t launches = 0;
thread_local void* current = nullptr;

std::size_t setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : SIZE_MAX;
}

void log(const std::string& line) {
  if (const char* file = std::getenv("FAKE_GPU_LOG"))
    std::ofstream(file, std::ios::app) << line + "\n";
}

bool owns(const void* address, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  const auto found = allocations.lower_bound(address);
  return current != nullptr && found != allocations.end() &&
         static_cast<const unsigned char*>(address) + bytes <=
             found->second.data() + found->second.size();
}

bool owns_common(const gpu::Launch& launch) {
  if (!owns(launch.program, launch.instructions * sizeof(Instruction))) return false;
  const std::size_t row = launch.lanes * sizeof(float);
  for (const Instruction& step : std::span(launch.program, launch.instructions)) {
    if (!owns(launch.registers, (step.result + 1) * row) ||
        (step.op == Instruction::Op::record && !owns(launch.records, (step.number + 1) * row)))
      return false;
  }
  return owns(launch.retired, launch.lanes) &&
         owns(launch.workspaces, launch.lanes * launch.workspace_bytes);
}

bool owns_tables(const gpu::WorldLaunch& launch) {
  bool all = true;
  const auto check = [&](const auto& table) {
    all = all && owns(table.data, table.size * sizeof *table.data);
  };
  const auto& [system, contacts] = launch.tables;
  native::each_structure_table(system, system, [&](auto& table, auto&) { check(table); });
  check(contacts.shapes);
  check(contacts.pairs);
  check(contacts.on_ground);
  check(contacts.between_solids);
  check(contacts.runs);
  if (!all) return false;
  for (const native::ShapeData& shape : contacts.shapes) {
    all = all && (shape.numbers == nullptr || owns(shape.numbers, shape.number_count * 4)) &&
          (shape.curvatures == nullptr || owns(shape.curvatures, shape.curvature_count * 4));
  }
  const std::size_t row = launch.lanes * sizeof(float);
  return all && owns(launch.numbers, launch.number_count * row) &&
         owns(launch.stamps, contacts.slots * row);
}

Result run_worlds(gpu::WorldLaunch launch) {
  if (!owns_tables(launch)) return invalid_value;
  if (std::getenv("FAKE_GPU_WRONG") != nullptr) --launch.tables.system.options.iterations;
  if (!launch.placed) log("lanes " + std::to_string(launch.lanes));
  for (int lane = launch.lanes; lane-- > 0;) gpu::WorldThread::run(launch, lane);
  return success;
}

Result run_hydrostats(const gpu::ImageLaunch& launch) {
  const std::size_t blocks = (launch.lanes + lane_count - 1) / lane_count;
  if (!owns(launch.images, blocks * launch.image_bytes)) return invalid_value;
  log("hydrostats " + std::to_string(launch.lanes));
  for (int lane = launch.lanes; lane-- > 0;) hydrostat::run_thread(launch, lane);
  return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
#pragma GCC visibility push(default)
extern "C" {

int cuInit(unsigned /*flags*/) { return success; }

int cuGetErrorString(int code, const char** text) {
  *text = code == out_of_memory   ? "out of memory"
          : code == launch_failed ? "launch failure"
                                  : "invalid value";
  return success;
}

int cuDeviceGetCount(int* count) {
  *count = 2;
  return success;
}

int cuDeviceGet(int* device, int ordinal) {
  log("gpu " + std::to_string(*device = ordinal));
  return success;
}

int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  *context = &allocations;
  return success;
}

int cuCtxSetCurrent(void* context) {
  current = context;
  return success;
}

int cuModuleLoad(void** module, const char* file) {
  static std::list<std::string> texts;
  std::getline(std::ifstream(file), texts.emplace_back(), '\0');
  *module = &texts.back();
  return success;
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  *function = std::string_view(name) == "wriggle_worlds" ? &worlds : module;
  const std::string entry = std::string(".entry ") + name + "(";
  return static_cast<std::string*>(module)->find(entry) != std::string::npos ? success
                                                                             : invalid_value;
}

int cuMemAlloc_v2(void** memory, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  if (bytes == 0 || current == nullptr) return invalid_value;
  if (taken + bytes > setting("FAKE_GPU_BYTES")) return out_of_memory;
  taken += bytes;
  std::vector<unsigned char> fresh(bytes, 0xff);
  *memory = fresh.data();
  allocations[*memory] = std::move(fresh);
  return success;
}

int cuMemFree_v2(void* memory) {
  const std::scoped_lock lock(mutex);
  taken -= allocations.at(memory).size();
  allocations.erase(memory);
  return success;
}

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) {
  if (!owns(to, bytes)) return invalid_value;
  std::memcpy(to, from, bytes);
  return success;
}

int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) {
  if (!owns(from, bytes)) return invalid_value;
  std::memcpy(to, from, bytes);
  return success;
}

int cuLaunchKernel(void* function, unsigned blocks, unsigned /*y*/, unsigned /*z*/,
                   unsigned threads, unsigned /*y*/, unsigned /*z*/, unsigned /*shared*/,
                   void* /*stream*/, void** parameters, void** /*extra*/) {
  const auto& launch = *static_cast<const gpu::Launch*>(parameters[0]);
  if (std::cmp_less(blocks * threads, launch.lanes) || !owns_common(launch)) return invalid_value;
  if (const std::scoped_lock lock(mutex); ++launches > setting("FAKE_GPU_LAUNCHES"))
    return launch_failed;
  const FlushToZero flush;
  return function == &worlds ? run_worlds(static_cast<const gpu::WorldLaunch&>(launch))
                             : run_hydrostats(static_cast<const gpu::ImageLaunch&>(launch));
}

int cuCtxSynchronize() { return success; }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
