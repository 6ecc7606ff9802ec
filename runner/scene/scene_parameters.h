#pragma once

#include <wriggle/plugin.h>

#include <memory>
#include <string>
#include <string_view>

#include "runner/document/value.h"

namespace wriggle {

/// The scene's own keys are declared as a plugin's are, so they are checked, explained and put in
/// the schema by the same code. They need a few more kinds of key.
class SceneParameters : public Parameters {
 public:
  /// The host's `Item::declare(Parameters&)` functions are only ever handed one of these.
  static SceneParameters& of(Parameters& parameters) {
    return static_cast<SceneParameters&>(parameters);
  }

  using Parameters::describing;

  /// A key whose value the caller reads for itself.
  virtual bool raw(std::string_view name, Value& value, std::string_view help) = 0;

  /// The key `variables`, which must come before any key that may hold a formula.
  virtual void variables(std::string_view help) = 0;

  /// A file that need not exist yet.
  virtual bool future_file(std::string_view name, std::string& member, std::string_view help) = 0;

  /// Whether the present group has this key. A description has them all.
  virtual bool has(std::string_view name) = 0;

  /// Reads `type` in the present group, makes that plugin and lets it declare its keys there.
  template <class T>
  void plugin(std::string& type, std::unique_ptr<T>& made) {
    made.reset(static_cast<T*>(make_plugin(T::kind, type).release()));
  }

  /// The real numbers declared by `declare` may differ from lane to lane, as a plugin's may.
  template <class Declare>
  void varying(const Declare& declare) {
    ++varying_;
    declare();
    --varying_;
  }

 protected:
  /// `type` holds the default, if there is one.
  virtual std::unique_ptr<Plugin> make_plugin(Kind kind, std::string& type) = 0;

  int varying_ = 0;
};

}  // namespace wriggle
