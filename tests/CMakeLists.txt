find_package(GTest CONFIG REQUIRED)
find_package(assimp CONFIG REQUIRED)

# One program for each folder of the source. Tests compile faster without optimisation.
function(wriggle_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_tests ${arg_SOURCES})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(${name}_tests wriggle_builtins)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST)
endfunction()
include(GoogleTest)

if(WRIGGLE_VIEWER)
  add_subdirectory(viewer)
endif()

wriggle_test(urdf SOURCES formats/urdf_test.cpp LINK wriggle_urdf wriggle_mesh)
wriggle_test(mjcf SOURCES formats/mjcf_test.cpp LINK wriggle_mjcf)
wriggle_test(kinematics SOURCES kinematics/kinematics_test.cpp LINK wriggle_kinematics)
wriggle_test(collision SOURCES collision/checker_test.cpp LINK wriggle_collision Wriggle::model wriggle_simd)
wriggle_test(sampling SOURCES planners/sampling/sampling_test.cpp LINK wriggle_sampling wriggle_text)
target_compile_definitions(sampling_tests PRIVATE WRIGGLE_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")

wriggle_test(csv SOURCES formats/csv_test.cpp LINK wriggle_runner)
wriggle_test(physics
  SOURCES physics/contact_test.cpp physics/description_test.cpp physics/hard_cases_test.cpp
          physics/lanes_test.cpp
          physics/motion_test.cpp physics/tree_test.cpp ../physics/lanes/kernel.cpp
  LINK wriggle_runner Wriggle::model wriggle_simd)
gtest_discover_tests(physics_tests TEST_PREFIX physics_in_bullet. DISCOVERY_MODE PRE_TEST
  TEST_FILTER -Lane*:Invariance.*:In/*:Tree.* PROPERTIES ENVIRONMENT WRIGGLE_TEST_ENGINE=bullet)
set_property(SOURCE ../physics/lanes/kernel.cpp PROPERTY COMPILE_OPTIONS
  -O1 -DWRIGGLE_ONE_LANE -DWRIGGLE_LANE_KERNEL=one_lane_kernel)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE ../physics/lanes/kernel.cpp APPEND PROPERTY COMPILE_OPTIONS -mfma)
endif()
wriggle_test(models SOURCES models/assembly_test.cpp models/snake_test.cpp LINK wriggle_runner)
wriggle_test(controllers
  SOURCES controllers/controllers_test.cpp controllers/mpc_test.cpp controllers/optimizers_test.cpp
  LINK wriggle_runner wriggle_simd)
wriggle_test(runner
  SOURCES runner/lanes_test.cpp runner/plan_test.cpp runner/scene_test.cpp runner/search_test.cpp
          runner/simulation_test.cpp runner/training_test.cpp runner/watching_test.cpp
  LINK wriggle_runner)

wriggle_test(hydrostat SOURCES models/beam_test.cpp models/hydrostat_test.cpp
  LINK wriggle_runner wriggle_hydrostat_settings)
wriggle_test(soft SOURCES models/soft_test.cpp LINK wriggle_runner wriggle_surface_mesh)
target_compile_definitions(soft_tests PRIVATE WRIGGLE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
add_subdirectory(planners/forward)
wriggle_test(muscle SOURCES models/muscle_test.cpp runner/audit_test.cpp LINK wriggle_runner)
add_library(artefacts MODULE plugins/artefacts.cpp)
target_link_libraries(artefacts PRIVATE Wriggle::model)
set_target_properties(artefacts PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(muscle_tests PRIVATE
  WRIGGLE_SCENES="${PROJECT_SOURCE_DIR}/scenes" WRIGGLE_ARTEFACTS_PLUGIN="$<TARGET_FILE:artefacts>")
add_dependencies(muscle_tests artefacts)

add_subdirectory(fuzz)
add_subdirectory(races)
if(TARGET wriggle_worlds_ptx)
  add_subdirectory(gpu)
endif()
add_subdirectory(plugins)
add_subdirectory(cli)
if(TARGET wriggle_python)
  add_subdirectory(python)
endif()
wriggle_test(robot
  SOURCES models/handling_test.cpp models/mjcf_robot_test.cpp models/robot_plan_test.cpp
          models/robot_test.cpp
  LINK wriggle_runner)
target_compile_definitions(robot_tests PRIVATE WRIGGLE_ROBOT_SCENES="${PROJECT_SOURCE_DIR}/scenes/robot")
wriggle_test(rover
  SOURCES models/own_vehicle_test.cpp models/rover_test.cpp models/soil_test.cpp physics/terrain_test.cpp
  LINK wriggle_runner)
target_compile_definitions(rover_tests PRIVATE WRIGGLE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
wriggle_test(humanoid
  SOURCES figure/figure_test.cpp formats/bvh_test.cpp models/frame_audit.cpp models/humanoid_test.cpp
  LINK wriggle_figure wriggle_simd wriggle_runner Wriggle::model assimp::assimp)
set_source_files_properties(models/frame_audit.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_compile_definitions(humanoid_tests PRIVATE WRIGGLE_HUMANOID_SCENES="${PROJECT_SOURCE_DIR}/scenes/humanoid")
