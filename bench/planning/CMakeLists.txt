find_package(nlohmann_json CONFIG REQUIRED)
find_package(ompl CONFIG QUIET)

add_executable(bench_planning bullet_checker.cpp main.cpp problems.cpp)
target_link_libraries(bench_planning PRIVATE
  wriggle_robot wriggle_sampling fmt::fmt nlohmann_json::nlohmann_json PkgConfig::WriggleBullet)
set_target_properties(bench_planning PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
if(ompl_FOUND)
  target_sources(bench_planning PRIVATE ompl_planner.cpp)
  target_compile_definitions(bench_planning PRIVATE WRIGGLE_HAVE_OMPL)
  target_include_directories(bench_planning SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
  # The rest of the list is what OMPL itself links, which Debian does not install for linking.
  list(GET OMPL_LIBRARIES 0 ompl_library)
  target_link_libraries(bench_planning PRIVATE ${ompl_library})
endif()
