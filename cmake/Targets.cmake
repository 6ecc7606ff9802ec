# The kinds of target that Wriggle's own folders make.

# Adds a top folder. Its headers are included by their path from the root, "runner/host.h", but the
# root is on no include path: a folder sees only itself and the layers before it, each through a
# link. Nothing sees a folder of PLUGINS.
function(wriggle_layer name)
  set(path ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${path})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${path}/${name} SYMBOLIC)
  get_directory_property(below INCLUDE_DIRECTORIES)
  include_directories(${path})
  add_subdirectory(${name})
  if(PLUGINS IN_LIST ARGN)
    set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES ${below})
  endif()
endfunction()

# A private library.
function(wriggle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A built-in plugin library, which the program finds beside itself.
function(wriggle_builtin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WRIGGLE_PLUGIN_DIR}
    INSTALL_RPATH "${WRIGGLE_ORIGIN}/..")
  install(TARGETS ${name} DESTINATION ${WRIGGLE_PLUGIN_DIR})
  add_dependencies(wriggle_builtins ${name})
endfunction()
add_custom_target(wriggle_builtins)

# Those who only use Wriggle build it once, and that takes half as long with the sources of each
# folder compiled together. Names that a file keeps to itself must then differ within its folder.
function(wriggle_compile_by_folder target)
  if(WRIGGLE_TESTS)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE -Wno-shadow)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP in_${folder})
  endforeach()
endfunction()

# Highway, for kernels. They keep vectors in structs, which SVE's and RISC-V's cannot be, and SSSE3
# would only add to the build.
find_package(hwy CONFIG REQUIRED)
add_library(wriggle_simd INTERFACE)
target_link_libraries(wriggle_simd INTERFACE hwy::hwy)
target_compile_definitions(wriggle_simd INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Compiles a source of a library once for each instruction set of physics/lanes/widest.h.
function(wriggle_lane_kernels library source)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(names baseline avx2 avx512)
    set(baseline -DWRIGGLE_ONE_LANE)
    set(avx2 -O3 -march=haswell -maes -mtune=generic)
    set(avx512 -O3 -march=skylake-avx512)
  else()
    set(names baseline)
    set(baseline -O3)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
      # Highway marks its NEON functions with this extension, though none that we call needs it.
      list(APPEND baseline -march=armv8-a+crypto)
    endif()
  endif()
  foreach(name ${names})
    add_library(${library}_${name} OBJECT ${source})
    target_include_directories(${library}_${name} PRIVATE ${PROJECT_SOURCE_DIR}/physics/include)
    target_link_libraries(${library}_${name} PRIVATE Wriggle::plugin wriggle_simd)
    target_compile_options(${library}_${name} PRIVATE -DWRIGGLE_LANE_KERNEL=${name}_kernel ${${name}})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_${name}>)
  endforeach()
endfunction()

# A kernel for a GPU, as PTX, which its driver compiles further. It must round as the CPU does.
find_program(WRIGGLE_CLANG NAMES clang++-19 clang++ DOC "Compiles the kernels for NVIDIA's GPUs")
function(wriggle_gpu_kernel name source)
  if(NOT WRIGGLE_GPU OR NOT WRIGGLE_CLANG)
    return()
  endif()
  set(ptx ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/wriggle_${name}.ptx)
  add_custom_command(OUTPUT ${ptx}
    COMMAND ${WRIGGLE_CLANG} -x cuda --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib
            --cuda-path=none -std=c++20 -O3 -ffp-contract=off -fno-math-errno
            -fcuda-flush-denormals-to-zero -I${PROJECT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/plugins/include -I${PROJECT_SOURCE_DIR}/physics/include
            -MD -MT ${ptx} -MF ${CMAKE_CURRENT_BINARY_DIR}/ptx.d
            -S ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${ptx}
    DEPENDS ${source} DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/ptx.d VERBATIM)
  add_custom_target(wriggle_${name}_ptx ALL DEPENDS ${ptx})
  add_dependencies(wriggle_builtins wriggle_${name}_ptx)
  install(FILES ${ptx} TYPE LIB)
endfunction()
