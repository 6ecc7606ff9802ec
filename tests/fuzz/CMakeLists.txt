wriggle_library(fuzz_targets
  SOURCES targets.cpp
  PUBLIC wriggle_runner
  PRIVATE wriggle_forward wriggle_mesh wriggle_sampling wriggle_urdf)
target_compile_definitions(fuzz_targets PRIVATE WRIGGLE_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_targets PRIVATE -O0)
wriggle_test(readers SOURCES readers_test.cpp LINK fuzz_targets)

# Every build compiles it, so that it cannot rot; only one with libFuzzer can link it.
add_library(fuzz_driver OBJECT fuzz.cpp)
target_link_libraries(fuzz_driver PUBLIC fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(wriggle_fuzz)
  target_link_libraries(wriggle_fuzz PRIVATE fuzz_driver -fsanitize=fuzzer)
  add_dependencies(wriggle_fuzz wriggle_builtins)
endif()
