# The kinds of target that Wriggle's own folders make.

# A private library. Its headers are included by their path from the root: "runner/scene.h".
function(wriggle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A built-in plugin library, which the program finds beside itself.
function(wriggle_builtin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} MODULE ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WRIGGLE_PLUGIN_DIR}
    INSTALL_RPATH "$ORIGIN/..")
  install(TARGETS ${name} DESTINATION ${WRIGGLE_PLUGIN_DIR})
  add_dependencies(wriggle_builtins ${name})
endfunction()
add_custom_target(wriggle_builtins)

# Highway, for kernels. They keep vectors in structs, which SVE's and RISC-V's cannot be, and SSSE3
# would only add to the build.
find_package(hwy CONFIG REQUIRED)
add_library(wriggle_simd INTERFACE)
target_link_libraries(wriggle_simd INTERFACE hwy::hwy)
target_compile_definitions(wriggle_simd INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
