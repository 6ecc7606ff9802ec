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
  void run(std::size_t block, int ticks, const Steering& steering) const;

  Present present_;
  std::vector<Watched> watched_;
  std::optional<FutureMaker> maker_;
  std::vector<std::unique_ptr<FutureBlock>> blocks_;

  /// For each channel: its value at the last tick, and by how much it had changed then.
  std::vector<double> history_;
  std::vector<double> changes_;  ///< In each tick to come, for one that futures do not simulate.
};

}  // namespace wriggle
