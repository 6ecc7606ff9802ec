#include "python/bridge.h"

#include <chrono>
#include <future>
#include <map>

#include "runner/document/document.h"
#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/parallel.h"

namespace wriggle::python {
namespace {

constexpr int deepest = 64;

Value converted(const py::handle& object, int depth) {
  if (depth > deepest) throw Error("this is nested over 64 levels deep, or holds itself");
  if (object.is_none()) return {};
  if (py::isinstance<py::bool_>(object)) return object.cast<bool>();
  if (py::isinstance<py::int_>(object) || py::isinstance<py::float_>(object))
    return object.cast<double>();
  if (py::isinstance<py::str>(object)) return object.cast<std::string>();
  if (py::hasattr(object, "__fspath__")) return converted(object.attr("__fspath__")(), depth + 1);
  if (py::hasattr(object, "tolist")) return converted(object.attr("tolist")(), depth + 1);
  if (py::hasattr(object, "items")) {
    Value::Map entries;
    for (const py::handle item : object.attr("items")()) {
      const auto [key, value] = item.cast<std::pair<py::object, py::object>>();
      entries.push_back({py::str(key), converted(value, depth + 1)});
    }
    return entries;
  }
  if (!py::isinstance<py::list>(object) && !py::isinstance<py::tuple>(object))
    throw py::type_error("a scene cannot hold " + py::repr(object).cast<std::string>());
  Value::List items;
  for (const py::handle item : object) items.push_back(converted(item, depth + 1));
  return items;
}

/// It lasts for good, since what Python has registered cannot be released once Python has gone.
struct Plugins {
  std::vector<std::string> paths;
  std::map<std::string, PluginType> types;
  std::shared_ptr<const Catalogue> catalogue;
};
Plugins& plugins() {
  static auto* kept = new Plugins;
  return *kept;
}

void adopt(Plugins next) {
  Catalogue made = load_plugins(next.paths);
  for (const auto& [name, type] : next.types) made.add(type);
  next.catalogue = std::make_shared<const Catalogue>(std::move(made));
  plugins() = std::move(next);
}

}  // namespace

Value to_value(const py::handle& object) { return converted(object, 0); }

py::object to_python(const Value& value) {
  return py::module_::import("json").attr("loads")(to_json(value));
}

py::object to_objects(const Value& value) {
  if (value.is(Value::Type::number) && !std::isfinite(value.number()))
    return py::float_(value.number());
  if (value.is(Value::Type::map)) {
    py::dict entries;
    for (const Value::Entry& entry : value.entries())
      entries[py::str(entry.key)] = to_objects(entry.value);
    return entries;
  }
  if (!value.is(Value::Type::list) && !value.is(Value::Type::numbers)) return to_python(value);
  py::list items;
  for (const Value& item : value.unpacked()) items.append(to_objects(item));
  return items;
}

Value document_of(const py::handle& scene, const py::dict& settings) {
  const Value given = to_value(scene);
  Value document = given.is(Value::Type::text) ? load_document(given.text()) : with_includes(given);
  for (const auto& [path, value] : settings)
    document = with_setting(document, py::str(path), to_value(value));
  return document;
}

std::shared_ptr<const Catalogue> catalogue() {
  if (!plugins().catalogue) adopt({});
  return plugins().catalogue;
}

void load_plugin(const std::string& path) {
  Plugins next = plugins();
  next.paths.push_back(std::filesystem::absolute(path));
  adopt(std::move(next));
}

void register_type(const PluginType& type) {
  Plugins next = plugins();
  next.types[type.name] = type;
  adopt(std::move(next));
}

// Python takes signals only in its main thread, so that one waits and another works.
void run_long(const std::function<void()>& work) {
  std::future<void> job = std::async(std::launch::async, work);
  const auto done = [&] {
    const py::gil_scoped_release released;
    return job.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  };
  while (!done()) {
    if (PyErr_CheckSignals() == 0) continue;
    const py::error_already_set interruption;
    interrupt_all(true);
    while (!done()) {
    }
    interrupt_all(false);
    throw py::error_already_set(interruption);
  }
  job.get();
}

std::unique_lock<std::mutex> claim(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock)
    throw Error("this object is at work already, in another thread or further up this one");
  return lock;
}

}  // namespace wriggle::python
