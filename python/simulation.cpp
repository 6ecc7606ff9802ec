#include "runner/simulation/simulation.h"

#include <unistd.h>

#include <algorithm>

#include "python/pictures.h"
#include "runner/error.h"

#ifdef WRIGGLE_VIEWER
#include "viewer/photographer.h"
#endif

namespace wriggle::python {

#ifdef WRIGGLE_VIEWER
py::array Pictures::take(const Simulation& simulation, const py::dict& camera) {
  const Value given = to_value(camera);
  const auto number = [&](const char* key) {
    return given[key] ? std::optional(given[key].number()) : std::nullopt;
  };
  const auto pixels = [&](const char* key) {
    return static_cast<int>(std::clamp(given[key].number(), 0.0, 1e6));
  };
  const Frame frame = simulation.frame();
  const pid_t process = getpid();
  const std::uint64_t subject =
      Hash().add(process).add(given.hash()).add(simulation.scene().document.hash()).value();
  if (!photographer_ || subject != subject_) {
    ViewOptions options{pixels("width"), pixels("height"), number("azimuth"), number("elevation"),
                        number("distance")};
    if (given["follow"]) options.follow = given["follow"].text();
    // A forked child can neither use its parent's nor free it.
    photographer_.reset(new viewer::Photographer(simulation.stage(), frame, options),
                        [process](viewer::Photographer* made) {
                          if (getpid() == process) delete made;
                        });
    subject_ = subject;
  }
  const viewer::Image image = photographer_->take(frame);
  return Array<std::uint8_t>({image.height, image.width, 3}, image.rgb.data());
}
#else
py::array Pictures::take(const Simulation& /*simulation*/, const py::dict& /*camera*/) {
  throw Error(
      "this Wriggle was built without the viewer, so it draws no frames. Build it with "
      "-DWRIGGLE_VIEWER=ON.");
}
#endif

namespace {

/// Steps between two looks at Python's signals.
constexpr long stretch = 32;

struct Saved {
  Snapshot snapshot;
  std::uint64_t identity;
};

class Running {
 public:
  Running(const py::object& scene, const py::dict& settings)
      : simulation_(document_of(scene, settings), *plugins_) {}

  /// A bound method that claims the simulation first.
  template <class Result, class... Arguments>
  static auto method(Result (*call)(Simulation&, Arguments...)) {
    return [call](Running& self, Arguments... arguments) {
      const auto lock = claim(self.mutex_);
      return call(self.simulation_, arguments...);
    };
  }

  void step(long count, bool stop_at_end) {
    const auto lock = claim(mutex_);
    if (failure_) throw Error(*failure_);
    const auto wanted = [&] { return count > 0 && !(stop_at_end && simulation_.finished()); };
    while (wanted()) {
      try {
        const py::gil_scoped_release released;
        for (long i = 0; i < stretch && wanted(); ++i, --count) simulation_.step();
      } catch (const Error& error) {
        failure_ = error;
        throw;
      }
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }

  Saved save() {
    const auto lock = claim(mutex_);
    if (failure_) throw Error(*failure_);
    return {simulation_.save(), identity()};
  }

  void restore(const Saved& saved) {
    const auto lock = claim(mutex_);
    if (saved.identity != identity()) throw Error("this state is from another scene");
    simulation_.restore(saved.snapshot);
    failure_.reset();
  }

  py::array frame(const py::dict& camera) {
    const auto lock = claim(mutex_);
    return pictures_.take(simulation_, camera);
  }

 private:
  std::uint64_t identity() {
    if (!identity_) identity_ = simulation_.scene().identity();
    return *identity_;
  }

  std::shared_ptr<const Catalogue> plugins_ = catalogue();
  Simulation simulation_;
  std::optional<std::uint64_t> identity_;
  std::optional<Error> failure_;
  Pictures pictures_;
  std::mutex mutex_;
};

std::vector<std::size_t> channels_of(const Simulation& simulation, const std::string& model,
                                     bool actuators) {
  if (std::ranges::count(simulation.scene().models, model, &ModelEntry::name) == 0)
    throw Error("there is no model '" + model + "'");
  return simulation.channels().matching(model + ".*", actuators ? Role::actuator : Role::sensor);
}

std::vector<std::string> names(Simulation& simulation, const std::string& model, bool actuators) {
  std::vector<std::string> all;
  for (const std::size_t i : channels_of(simulation, model, actuators))
    all.push_back(simulation.channels()[i].own.name);
  return all;
}

Array<double> values(Simulation& simulation, const std::string& model, bool actuators) {
  std::vector<double> all;
  for (const std::size_t i : channels_of(simulation, model, actuators))
    all.push_back(simulation.channels()[i].read());
  return Array<double>(std::ssize(all), all.data());
}

void drive(Simulation& simulation, const std::string& model, const Array<double>& given) {
  const std::vector<std::size_t> channels = channels_of(simulation, model, true);
  const std::span numbers(given.data(), given.size());
  if (numbers.size() != channels.size() ||
      !std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }))
    throw Error("'" + model + "' needs " + std::to_string(channels.size()) +
                " finite values, one for each actuator");
  for (std::size_t k = 0; k < channels.size(); ++k) {
    const ChannelEntry& channel = simulation.channels()[channels[k]];
    *channel.actuator = std::clamp(numbers[k], channel.own.range.min, channel.own.range.max);
  }
}

std::vector<std::string> bodies(Simulation& simulation) {
  std::vector<std::string> all;
  for (const Body* body : simulation.world().bodies())
    all.push_back(body->info().model + (body->info().name.empty() ? "" : ".") + body->info().name);
  return all;
}

Array<double> poses(Simulation& simulation) {
  std::vector<double> all;
  for (const Body* body : simulation.world().bodies()) {
    const auto [p, q] = body->pose();
    all.insert(all.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w});
  }
  return Array<double>({std::ssize(all) / 7, py::ssize_t{7}}, all.data());
}

}  // namespace

void bind_simulation(py::module_& module) {
  py::class_<Saved>(module, "Snapshot").doc() = "The whole state of a simulation at one moment.";
  py::class_<Running>(module, "Simulation")
      .def(py::init<const py::object&, const py::dict&>())
      .def("step", &Running::step)
      .def("save", &Running::save)
      .def("restore", &Running::restore)
      .def("frame", &Running::frame)
      .def("names", Running::method(names))
      .def("values", Running::method(values))
      .def("drive", Running::method(drive))
      .def("bodies", Running::method(bodies))
      .def("poses", Running::method(poses))
      .def("read",
           Running::method(+[](Simulation& s, const std::string& name) { return s.read(name); }))
      .def("metrics", Running::method(+[](Simulation& s) { return to_python(s.metrics()); }))
      .def("finished", Running::method(+[](Simulation& s) { return s.finished(); }))
      .def("state_hash", Running::method(+[](Simulation& s) { return s.state_hash(); }));
}

}  // namespace wriggle::python
