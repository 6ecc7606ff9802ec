// The host's side of a `Predictor`.
#pragma once

#include <wriggle/predictor.h>

#include <memory>
#include <vector>

#include "runner/document/formula.h"
#include "runner/simulation/futures.h"

namespace wriggle {

class Prediction final : public Predictor {
 public:
  Prediction(Simulation& simulation, std::size_t connection);

  std::size_t watch(const std::string& formula, const std::string& parameter) override;
  [[nodiscard]] Parameters::Rows synergies() const override;
  void predict(std::size_t blocks, int ticks, const Steering& steering) override;

  /// From now on, if that gives one block the very futures that lanes do; or else warns. Throws
  /// `Error` if they cannot go there.
  void use_gpu();
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }

  /// At the start of each step, before any controller.
  void prepare();
  void state(State& state) { state.add_list("coasting", history_); }

 private:
  /// A name in a formula.
  struct Operand {
    const double* variable = nullptr;
    std::size_t channel = 0;  ///< Among `Present::channels`.
  };
  struct Watched {
    Formula formula;
    std::vector<Operand> operands{};
  };

  void note_present();
  [[nodiscard]] long step_after(int ticks) const;
  [[nodiscard]] bool gpu_agrees(int ticks) const;
  [[nodiscard]] std::vector<Lanes> held_commands(std::size_t blocks) const;
  void look(const FutureBlock& futures, std::size_t block, int tick, std::span<Lanes> values) const;
  /// `futures` has `count` blocks, of which the steering knows the first as `first`.
  void run(FutureBlock& futures, std::size_t first, std::size_t count, int ticks,
           const Steering& steering) const;

  Present present_;
  std::vector<Watched> watched_;
  std::optional<FutureMaker> maker_;
  std::vector<std::unique_ptr<FutureBlock>> blocks_;
  bool on_gpu_ = false;
  std::unique_ptr<FutureBlock> gpu_futures_;
  std::size_t gpu_blocks_ = 0;

  /// For each channel: its value at the last tick, and by how much it had changed then.
  std::vector<double> history_;
  std::vector<double> changes_;  ///< In each tick to come, for one that futures do not simulate.
};

}  // namespace wriggle
