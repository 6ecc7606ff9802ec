// What the parts of the extension module share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>
#include <memory>
#include <mutex>

#include "runner/host.h"

namespace wriggle::python {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

Value to_value(const py::handle& object);
/// What Python's `json` makes of what `--json` prints.
py::object to_python(const Value& value);

/// The same, but with numbers that are not finite left as they are: for scenes.
py::object to_objects(const Value& value);

/// A path or a dict, with settings for its paths.
Value document_of(const py::handle& scene, const py::dict& settings);

/// The plugins as they are now. Loading or registering more makes a new catalogue.
std::shared_ptr<const Catalogue> catalogue();
void load_plugin(const std::string& path);
void register_type(const PluginType& type);

/// Runs `work` without the GIL, and stops it with KeyboardInterrupt on Ctrl-C.
void run_long(const std::function<void()>& work);

/// For an object that works without the GIL: throws if another thread is using it.
std::unique_lock<std::mutex> claim(std::mutex& mutex);

void bind_controllers(py::module_& module);
void bind_simulation(py::module_& module);
void bind_batches(py::module_& module);

}  // namespace wriggle::python
