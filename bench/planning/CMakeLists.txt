find_package(nlohmann_json CONFIG REQUIRED)
find_package(ompl CONFIG QUIET)

wriggle_library(planning_peers
  SOURCES bullet_checker.cpp
  PUBLIC wriggle_robot wriggle_sampling fmt::fmt PkgConfig::WriggleBullet)
# The system's OMPL would not link with a conda environment's Boost.
if(ompl_FOUND AND (NOT WRIGGLE_CONDA OR ompl_DIR MATCHES "^${WRIGGLE_CONDA}"))
  target_sources(planning_peers PRIVATE ompl_planner.cpp)
  target_compile_definitions(planning_peers PUBLIC WRIGGLE_HAVE_OMPL)
  target_include_directories(planning_peers SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
  # The rest of the list is what OMPL itself links, which Debian does not install for linking.
  list(GET OMPL_LIBRARIES 0 ompl_library)
  target_link_libraries(planning_peers PRIVATE ${ompl_library})
endif()

add_executable(bench_planning main.cpp problems.cpp)
target_link_libraries(bench_planning PRIVATE planning_peers nlohmann_json::nlohmann_json)

add_executable(bench_humanoid humanoid.cpp ${PROJECT_SOURCE_DIR}/tests/models/frame_audit.cpp)
target_link_libraries(bench_humanoid PRIVATE planning_peers wriggle_figure wriggle_runner)
target_compile_definitions(bench_humanoid PRIVATE WRIGGLE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
add_dependencies(bench_humanoid wriggle_builtins)

set_target_properties(bench_planning bench_humanoid
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
