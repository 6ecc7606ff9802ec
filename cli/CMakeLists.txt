find_package(CLI11 CONFIG REQUIRED)

wriggle_library(wriggle_commands
  SOURCES arguments.cpp commands.cpp new_plugin.cpp plugin_help.cpp progress_bar.cpp summaries.cpp
          table.cpp
  PUBLIC wriggle_runner
  PRIVATE CLI11::CLI11)
if(WRIGGLE_VIEWER)
  target_link_libraries(wriggle_commands PUBLIC wriggle_window)
  target_compile_definitions(wriggle_commands PUBLIC WRIGGLE_VIEWER)
endif()

add_executable(wriggle main.cpp)
target_link_libraries(wriggle PRIVATE wriggle_commands)
add_dependencies(wriggle wriggle_builtins)

# Optimising CLI11 would take longer than it could ever save.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

wriggle_from_program(libraries ${CMAKE_INSTALL_LIBDIR})
set_target_properties(wriggle PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
install(TARGETS wriggle EXPORT Wriggle)
