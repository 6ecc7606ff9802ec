add_executable(wriggle_bench assembly.cpp cluster.cpp contact_snake.cpp engines.cpp harness.cpp
  hydrostat.cpp lanes.cpp main.cpp mjcf.cpp muscle.cpp rover.cpp snake.cpp)
target_link_libraries(wriggle_bench PRIVATE wriggle_runner wriggle_hydrostat_settings)
set_source_files_properties(harness.cpp
  PROPERTIES COMPILE_DEFINITIONS WRIGGLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(wriggle_bench wriggle)

set(WRIGGLE_MUJOCO "" CACHE PATH "The prefix of a MuJoCo install, for the benchmarks' peer")
if(EXISTS ${WRIGGLE_MUJOCO}/include/mujoco/mujoco.h)
  add_executable(mujoco_peer peers/mujoco_peer.cpp)
  target_include_directories(mujoco_peer SYSTEM PRIVATE ${WRIGGLE_MUJOCO}/include)
  target_link_directories(mujoco_peer PRIVATE ${WRIGGLE_MUJOCO}/lib)
  target_link_libraries(mujoco_peer PRIVATE mujoco)
  add_dependencies(wriggle_bench mujoco_peer)
endif()

add_subdirectory(planning)
