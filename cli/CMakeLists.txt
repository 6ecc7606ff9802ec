find_package(CLI11 CONFIG REQUIRED)

wriggle_library(wriggle_commands
  SOURCES arguments.cpp commands.cpp new_plugin.cpp plugin_help.cpp progress_bar.cpp summaries.cpp
          table.cpp
  PUBLIC wriggle_runner
  PRIVATE CLI11::CLI11)
wriggle_compile_by_folder(wriggle_commands)
if(WRIGGLE_VIEWER)
  target_link_libraries(wriggle_commands PUBLIC wriggle_window)
  target_compile_definitions(wriggle_commands PUBLIC WRIGGLE_VIEWER)
endif()

add_executable(wriggle_program main.cpp)
target_link_libraries(wriggle_program PRIVATE wriggle_commands)

# The program with all its plugins.
add_custom_target(wriggle DEPENDS wriggle_program wriggle_builtins)

# Optimising CLI11 would take longer than it could ever save.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

wriggle_from_program(libraries ${CMAKE_INSTALL_LIBDIR})
set_target_properties(wriggle_program PROPERTIES
  OUTPUT_NAME wriggle EXPORT_NAME wriggle INSTALL_RPATH "${WRIGGLE_ORIGIN}/${libraries}")
install(TARGETS wriggle_program EXPORT Wriggle)
