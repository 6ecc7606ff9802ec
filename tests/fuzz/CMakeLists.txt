# Every build compiles it, so that it cannot rot; only one with libFuzzer can link it.
add_library(fuzz_readers OBJECT fuzz.cpp)
target_link_libraries(fuzz_readers PUBLIC wriggle_runner wriggle_sampling)
target_compile_definitions(fuzz_readers PRIVATE WRIGGLE_STORED="${PROJECT_SOURCE_DIR}/tests/stored")

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(wriggle_fuzz)
  target_link_libraries(wriggle_fuzz PRIVATE fuzz_readers -fsanitize=fuzzer)
  add_dependencies(wriggle_fuzz wriggle_builtins)
endif()
