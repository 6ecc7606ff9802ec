get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/python DEFINITION Python_EXECUTABLE)
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_test(NAME python.${name} COMMAND ${python} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
