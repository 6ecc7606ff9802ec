# Compiler settings for Wriggle's own code.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Only the kernels gain from -O3, and they ask for it. The rest compiles faster without.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Same input, same bits: the compiler may not fuse a multiply and an add unless told to.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # Each of these releases sees overflows in std::vector that are not there, in places of its own.
  add_compile_options(-Wno-error=array-bounds -Wno-error=stringop-overflow)
endif()

# ccache keeps objects by content, outside the checkout, for every clone on the machine.
find_program(WRIGGLE_CCACHE ccache)
if(WRIGGLE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" ${WRIGGLE_CCACHE})
endif()

# The build tree is laid out like an install, so that the program finds its plugins in the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(WRIGGLE_PLUGIN_DIR ${CMAKE_INSTALL_LIBDIR}/wriggle)
set(WRIGGLE_DATA_DIR ${CMAKE_INSTALL_DATADIR}/wriggle)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(APPLE)
  set(WRIGGLE_ORIGIN @loader_path)
else()
  set(WRIGGLE_ORIGIN $ORIGIN)
endif()
set(CMAKE_INSTALL_RPATH ${WRIGGLE_ORIGIN})

# A conda environment comes before the system, and its libraries are found again when running.
if(DEFINED ENV{CONDA_PREFIX} AND EXISTS $ENV{CONDA_PREFIX}/include/bullet)
  set(WRIGGLE_CONDA $ENV{CONDA_PREFIX})
  list(PREPEND CMAKE_PREFIX_PATH ${WRIGGLE_CONDA})
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# NumPy and the tests' modules belong to this Python, whatever is on PATH.
find_program(WRIGGLE_SYSTEM_PYTHON python3 HINTS ${WRIGGLE_CONDA}/bin /usr/bin NO_CMAKE_PATH)

# The way from the program's folder to another folder of the install, wherever that is moved.
function(wriggle_from_program result folder)
  file(RELATIVE_PATH path /${CMAKE_INSTALL_BINDIR} /${folder})
  set(${result} ${path} PARENT_SCOPE)
endfunction()
