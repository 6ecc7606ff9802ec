#pragma once

#include <filesystem>
#include <string_view>

namespace wriggle {

/// A function of the module that wraps a slow library, which is opened now and stays open. If this
/// build lacks it, throws FormatError for the file that needs it.
void* module_function(std::string_view library, const char* function,
                      const std::filesystem::path& needed_for);

}  // namespace wriggle
