add_library(biased MODULE biased.cpp)
target_link_libraries(biased PRIVATE Wriggle::plugin)
set_target_properties(biased PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

wriggle_test(forward SOURCES forward_test.cpp LINK wriggle_runner)
target_compile_definitions(forward_tests PRIVATE
  WRIGGLE_STORED="${PROJECT_SOURCE_DIR}/tests/stored" WRIGGLE_BIASED_PLUGIN="$<TARGET_FILE:biased>")
add_dependencies(forward_tests biased)
