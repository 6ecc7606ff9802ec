if(NOT SKBUILD AND NOT DEFINED Python_EXECUTABLE AND WRIGGLE_SYSTEM_PYTHON)
  set(Python_EXECUTABLE ${WRIGGLE_SYSTEM_PYTHON})
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module QUIET)
if(Python_FOUND)
  find_package(pybind11 CONFIG QUIET)
endif()
if(NOT pybind11_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python module needs Python's headers and pybind11")
  endif()
  message(STATUS "No Python module: it needs python3-dev and pybind11-dev")
  return()
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -c "import numpy; print(numpy.__version__)"
  OUTPUT_VARIABLE numpy OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(pybind11_VERSION VERSION_LESS 2.12 AND numpy VERSION_GREATER_EQUAL 2)
  message(FATAL_ERROR "pybind11 ${pybind11_VERSION} corrupts the arrays of NumPy ${numpy}. Point "
                      "pybind11_DIR at 2.12 or later, use NumPy 1, or set WRIGGLE_PYTHON=OFF.")
endif()

Python_add_library(wriggle_python MODULE WITH_SOABI
  batches.cpp bridge.cpp controller.cpp module.cpp simulation.cpp)
target_link_libraries(wriggle_python PRIVATE wriggle_commands pybind11::headers)
# Only glue is here, and pybind11 is slow to optimise.
target_compile_options(wriggle_python PRIVATE -O1)
add_dependencies(wriggle_python wriggle)

# A wheel is a whole install inside the package's folder.
if(SKBUILD)
  set(package .)
else()
  set(package lib/python3/dist-packages/wriggle)
endif()
file(RELATIVE_PATH libraries /prefix/${package} /prefix/${CMAKE_INSTALL_LIBDIR})
set_target_properties(wriggle_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/wriggle
  INSTALL_RPATH "${WRIGGLE_ORIGIN}/${libraries}")
install(TARGETS wriggle_python DESTINATION ${package})

file(GLOB sources CONFIGURE_DEPENDS wriggle/*.py wriggle/*.pyi wriggle/py.typed)
foreach(source ${sources})
  cmake_path(GET source FILENAME name)
  configure_file(${source} wriggle/${name} COPYONLY)
endforeach()
install(FILES ${sources} DESTINATION ${package})
