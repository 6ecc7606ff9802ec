// What the tests of robots in scenes share.
#pragma once

#include <gtest/gtest.h>

#include "runner/document/document.h"
#include "runner/error.h"
#include "runner/host.h"
#include "tests/scratch.h"

namespace wriggle {

class RobotScenes : public testing::Test {
 protected:
  static const Catalogue& catalogue() {
    static const Catalogue loaded = load_plugins({});
    return loaded;
  }
  Host host() { return {catalogue(), silent_}; }

  Value scene(const std::string& yaml) { return load_document(folder.write("scene.yaml", yaml)); }

  /// The message of the error that `call` throws.
  template <class Call>
  static std::string failure(const Call& call) {
    try {
      call();
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  const std::string scenes = WRIGGLE_ROBOT_SCENES;
  const std::string arm = scenes + "/urdf/arm.urdf";
  Scratch folder;

 private:
  Progress silent_;
};

}  // namespace wriggle
