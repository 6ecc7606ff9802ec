// Lets a Python class be a controller. The class's side is in wriggle/controller.py.
#include <wriggle/controller.h>

#include <list>

#include "python/bridge.h"
#include "runner/parallel.h"

namespace wriggle::python {
namespace {

struct Declaration {
  std::string name;
  std::vector<double> values;
  bool scalar;
  std::string help;
  std::string unit;
  Range limits;
  Range usual;
};

/// A registered class. It lasts for good: scenes point into its texts.
struct Recipe {
  py::object make_driver;
  double rate;
  std::vector<Declaration> parameters;
};

class PythonController final : public Controller {
 public:
  explicit PythonController(const Recipe& recipe) : recipe_(recipe) {
    for (const Declaration& declared : recipe.parameters) values_.push_back(declared.values);
  }
  PythonController(const PythonController&) = delete;
  PythonController& operator=(const PythonController&) = delete;
  ~PythonController() override {
    if (!driver_) return;
    const PyGILState_STATE held = PyGILState_Ensure();
    Py_DECREF(driver_.ptr());
    PyGILState_Release(held);
  }

  void declare(Parameters& p) override {
    for (std::size_t i = 0; const Declaration& d : recipe_.parameters) {
      const Quantity quantity{d.unit, d.limits, d.usual};
      std::vector<double>& values = values_[i++];
      d.scalar ? p.add(d.name, values[0], d.help, quantity)
               : p.add(d.name, values, d.help, quantity);
    }
  }

  [[nodiscard]] double default_rate() const override { return recipe_.rate; }

  void start(Wiring& wiring) override {
    std::vector<std::string> names;
    for (const Channel& actuator : wiring.actuators()) names.push_back(actuator.name);
    const std::function sense = [&](const std::string& pattern) {
      return wiring.sense(pattern, {});
    };
    in_python([&] {
      driver_ =
          recipe_.make_driver(values_, names, wiring.period(), py::cpp_function(sense)).release();
    });
  }

  void control(const Tick& tick) override {
    in_python([&] {
      const Array<double> sensors(std::ssize(tick.sensors), tick.sensors.data());
      const Array<double> actuators(std::ssize(tick.actuators), tick.actuators.data());
      const py::object random = py::cast(Random(tick.random));
      driver_.attr("control")(tick.time, tick.dt, sensors, actuators, random);
      std::copy_n(actuators.data(), tick.actuators.size(), tick.actuators.begin());
      tick.random = random.cast<Random>();
    });
  }

  void changed() override {
    in_python([&] { driver_.attr("set_parameters")(values_); });
  }

  void state(State& state) override {
    in_python([&] {
      auto fields = driver_.attr("get_state")()
                        .cast<std::vector<std::pair<std::string, std::vector<double>>>>();
      for (auto& [name, values] : fields) state.add_list(name, values);
      if (state.loading()) driver_.attr("set_state")(fields);
    });
  }

 private:
  /// A Python exception becomes a plain one, which can travel without the GIL.
  static void in_python(const std::function<void()>& call) {
    const py::gil_scoped_acquire held;
    try {
      call();
    } catch (const py::error_already_set& error) {
      if (error.matches(PyExc_KeyboardInterrupt)) throw Interrupted();
      throw std::runtime_error(error.what());
    }
  }

  const Recipe& recipe_;
  std::vector<std::vector<double>> values_;
  py::handle driver_;
};

void register_controller(const std::string& name, const std::string& help,
                         const py::object& make_driver, double rate, const py::list& parameters) {
  static auto* recipes = new std::list<Recipe>;
  Recipe& recipe = recipes->emplace_back(Recipe{make_driver, rate, {}});
  for (const py::handle p : parameters) {
    const auto range = [&](const char* key) {
      const auto [low, high] = p.attr(key).cast<std::pair<double, double>>();
      return Range{low, high};
    };
    recipe.parameters.push_back({py::str(p.attr("name")),
                                 p.attr("values").cast<std::vector<double>>(),
                                 p.attr("scalar").cast<bool>(), py::str(p.attr("help")),
                                 py::str(p.attr("unit")), range("limits"), range("usual")});
  }
  register_type({Kind::controller, name, help,
                 [&recipe] { return std::make_unique<PythonController>(recipe); }});
}

}  // namespace

void bind_controllers(py::module_& module) {
  py::class_<Random>(module, "Random")
      .def("uniform", [](Random& random) { return random.uniform(); })
      .def("normal", &Random::normal);
  module.def("register_controller", register_controller);
}

}  // namespace wriggle::python
