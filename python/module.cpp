// The extension module `wriggle._core`. The package round it is what users call.
#include "cli/commands.h"
#include "python/bridge.h"
#include "runner/document/yaml.h"
#include "runner/parallel.h"

namespace wriggle::python {
namespace {

/// Notes are worth a line; a bar would spoil a notebook.
class Reporter final : public Progress {
 public:
  Reporter(py::object callback, bool quiet)
      : callback_(std::move(callback)), wanted_(!callback_.is_none()), quiet_(quiet) {}

  void update(double fraction, std::string_view status) override {
    stop_if_interrupted();
    if (!wanted_) return;
    const py::gil_scoped_acquire held;
    callback_(fraction, std::string(status));
  }
  void note(std::string_view line) override {
    if (quiet_) return;
    const py::gil_scoped_acquire held;
    py::print(std::string(line), py::arg("file") = py::module_::import("sys").attr("stderr"));
  }

 private:
  py::object callback_;
  bool wanted_;
  bool quiet_;
};

/// On one line, divided by commas.
std::string as_yaml(const Value::List& items) {
  const std::string list = to_text(items);
  return list.substr(1, list.size() - 2);
}

/// One command of the program. `scenes` are dicts that stand in for paths among the words.
py::object command(const std::vector<std::string>& words, const py::dict& scenes,
                   const py::dict& settings, const py::object& progress) {
  Arguments arguments = parse_words(words);
  if (!arguments.plugins.empty()) throw Error("plugins are loaded by wriggle.load_plugin");
  for (const auto& [name, scene] : scenes)
    arguments.documents[py::str(name).cast<std::string>()] = document_of(scene, {});
  for (const auto& [path, value] : settings)
    arguments.settings.push_back(py::str(path).cast<std::string>() + "=" +
                                 as_yaml({to_value(value)}));
  const std::shared_ptr<const Catalogue> plugins = catalogue();
  Reporter reporter(progress, arguments.quiet);
  Value result;
  run_long([&] {
    with_threads(arguments.threads,
                 [&] { result = perform(arguments, {*plugins, reporter}).result; });
  });
  return to_python(result);
}

void translate(std::exception_ptr thrown) {
  const auto raise = [](const char* type, const char* message) {
    const auto text = py::reinterpret_steal<py::object>(PyUnicode_DecodeFSDefault(message));
    PyErr_SetObject(py::module_::import("wriggle.errors").attr(type).ptr(), text.ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const Error& error) {
    raise(error.status() == Status::diverged ? "Diverged" : "BadInput", error.what());
  } catch (const std::runtime_error& error) {
    raise("BadInput", error.what());
  }
}

/// Older pybind11 reads NumPy 2's arrays wrongly, and without any error.
void check_numpy() {
  const auto numpy = py::module_::import("numpy").attr("__version__").cast<std::string>();
  if (PYBIND11_VERSION_HEX >= 0x020C0000 || numpy.starts_with("1.")) return;
  throw py::import_error(
      "this wriggle was built with a pybind11 older than 2.12, which corrupts the arrays of "
      "NumPy " +
      numpy + ". Build it again with a newer pybind11, or use NumPy 1.");
}

}  // namespace
}  // namespace wriggle::python

PYBIND11_MODULE(_core, module) {
  using namespace wriggle::python;
  check_numpy();
  py::register_local_exception_translator(translate);
  module.attr("version") = std::string(wriggle::version());
  module.def("program", [] { return (wriggle::program_folder() / "wriggle").string(); });
  module.def("data_folder", [] { return wriggle::data_folder().string(); });
  module.def("as_yaml", [](const py::list& items) { return as_yaml(to_value(items).items()); });
  module.def("command", command);
  module.def("load_plugin", load_plugin);
  bind_controllers(module);
  bind_simulation(module);
  bind_batches(module);
}
