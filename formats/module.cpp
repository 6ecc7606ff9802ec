#include "formats/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "formats/bytes.h"

namespace wriggle {
namespace fs = std::filesystem;

void* module_function(std::string_view library, const char* function, const fs::path& needed_for) {
  // This code lies in a plugin, one folder below the libraries, or in a program beside them.
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&module_function), &self);
  const fs::path above = fs::absolute(self.dli_fname).parent_path() / "..";
  const std::string name = fmt::format("libwriggle_{}.so", library);
  fs::path file = above / name;
  if (!fs::exists(file)) file = above / WRIGGLE_LIBRARY_DIR / name;
  if (!fs::exists(file)) {
    throw FormatError(fmt::format(
        "{0}: this kind of file needs lib{1}, and Wriggle was built without it. Install "
        "lib{1}-dev and build again",
        needed_for.string(), library));
  }
  void* module = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* found = module == nullptr ? nullptr : dlsym(module, function);
  if (found == nullptr) throw FormatError(fmt::format("{}: {}", needed_for.string(), dlerror()));
  return found;
}

}  // namespace wriggle
