#include <wriggle/controller.h>

#include "controllers/controllers.h"

namespace wriggle {
namespace {

class Constant final : public Controller {
 public:
  void declare(Parameters& p) override {
    p.add("value", values_, "One for all actuators, or a list, which repeats.", {.usual = {-1, 1}});
  }

  void start(Wiring& wiring) override {
    count_ = for_each_actuator(values_, wiring.actuators().size(), "value").size();
  }

  void control(const Tick& tick) override {
    for (std::size_t i = 0; i < tick.actuators.size(); ++i)
      tick.actuators[i] = values_[i % values_.size()];
  }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    return CCode{"for (int i = 0; i < count; ++i) actuators[i] = values[i];\n",
                 {{"count", count_}, {"values", for_each_actuator(values_, count_, "value")}}};
  }

 private:
  std::size_t count_ = 0;
  std::vector<double> values_{0};
};

}  // namespace

void add_constant(Registry& registry) {
  registry.add<Constant>("constant", "Holds actuators at fixed values.");
}

}  // namespace wriggle
