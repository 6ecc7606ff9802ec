// The files that the window has had open, kept in the user's state folder. Nothing here ever fails.
#pragma once

#include <filesystem>
#include <vector>

namespace wriggle::viewer {

/// The latest first; only those that are still there.
std::vector<std::filesystem::path> recent_files();
void remember_recent(const std::filesystem::path& file);

}  // namespace wriggle::viewer
