add_executable(wriggle_bench cluster.cpp contact_snake.cpp engines.cpp gpu.cpp harness.cpp
  hydrostat.cpp lanes.cpp main.cpp mjcf.cpp mpc.cpp picking.cpp rover.cpp snake.cpp
  soft.cpp training.cpp)
target_link_libraries(wriggle_bench PRIVATE wriggle_runner wriggle_hydrostat_settings)
set_source_files_properties(harness.cpp
  PROPERTIES COMPILE_DEFINITIONS WRIGGLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(wriggle_bench wriggle)

set(WRIGGLE_MUJOCO "" CACHE PATH "The prefix of a MuJoCo install, for the benchmarks' peer")
if(EXISTS ${WRIGGLE_MUJOCO}/include/mujoco/mujoco.h)
  foreach(peer mujoco_peer mujoco_policy mujoco_state)
    add_executable(${peer} peers/${peer}.cpp)
    target_include_directories(${peer} SYSTEM PRIVATE ${WRIGGLE_MUJOCO}/include)
    target_link_directories(${peer} PRIVATE ${WRIGGLE_MUJOCO}/lib)
    target_link_libraries(${peer} PRIVATE mujoco Wriggle::plugin ${CMAKE_DL_LIBS})
    add_dependencies(wriggle_bench ${peer})
  endforeach()
endif()

add_subdirectory(planning)
