// The file readers, as things to feed with any bytes.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle::fuzz {

struct Target {
  /// Reads the bytes and uses what they hold. Returns a refusal's message, or nothing if they were
  /// accepted. Any exception is a fault, and so is a refusal that does not begin with a file.
  std::string feed(std::string_view bytes) const;

  std::function<void(std::string_view)> read;
  std::function<std::vector<std::string>()> samples;  ///< Sound inputs to start from.
};

const std::map<std::string, Target>& targets();

}  // namespace wriggle::fuzz
