cmake_minimum_required(VERSION 3.25)
project(Wriggle VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A workbench on Bullet Physics for bodies that are hard to control")

option(WRIGGLE_VIEWER "Build `view` and `render`, which need OpenGL" ON)
option(WRIGGLE_MPI "Let `evolve` and `sweep` use MPI, if its headers are found" ON)
option(WRIGGLE_TESTS "Build the tests" OFF)
option(WRIGGLE_BENCH "Build the benchmarks" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(fmt CONFIG REQUIRED)

# Each folder uses only those before it.
add_subdirectory(plugins)
add_subdirectory(physics)
add_subdirectory(formats)
add_subdirectory(kinematics)
add_subdirectory(collision)
add_subdirectory(models)
add_subdirectory(controllers)
add_subdirectory(planners/sampling)
add_subdirectory(runner)
if(WRIGGLE_VIEWER)
  add_subdirectory(viewer)
endif()
add_subdirectory(cli)
include(cmake/Install.cmake)

if(WRIGGLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WRIGGLE_BENCH)
  add_subdirectory(bench)
endif()
