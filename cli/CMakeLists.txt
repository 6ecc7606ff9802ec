find_package(CLI11 CONFIG REQUIRED)

add_executable(wriggle
  arguments.cpp main.cpp new_plugin.cpp plugin_help.cpp progress_bar.cpp summaries.cpp table.cpp)
target_link_libraries(wriggle PRIVATE wriggle_runner CLI11::CLI11)
if(WRIGGLE_VIEWER)
  target_link_libraries(wriggle PRIVATE wriggle_window)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WRIGGLE_VIEWER)
endif()
add_dependencies(wriggle wriggle_builtins)

# Optimising CLI11 would take longer than it could ever save.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

wriggle_from_program(libraries ${CMAKE_INSTALL_LIBDIR})
set_target_properties(wriggle PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}")
install(TARGETS wriggle EXPORT Wriggle)
