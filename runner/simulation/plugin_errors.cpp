#include "runner/simulation/plugin_errors.h"

#include <fmt/format.h>

#include "runner/document/path.h"
#include "runner/parallel.h"

namespace wriggle {

void blame(const Scene& scene, const std::string& path, const std::string& type,
           std::optional<double> time) {
  std::string cause = "it threw something that is not a std::exception";
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const InvalidParameter& error) {
    throw error_at(scene.document, path / error.path(), error.what());
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): `cause` already says so
  }
  if (!time) throw error_at(scene.document, path, fmt::format("{}: {}", type, cause));
  throw error_at(scene.document, path, fmt::format("{} failed at {:.6g} s: {}", type, *time, cause),
                 Status::diverged);
}

}  // namespace wriggle
