file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_test(NAME cli.${name} COMMAND ${WRIGGLE_SYSTEM_PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "WRIGGLE_BUILD=${PROJECT_BINARY_DIR};WRIGGLE_VIEWER=${WRIGGLE_VIEWER}")
endforeach()

# Every shipped scene does as it expects, twice and after a restore.
file(GLOB families CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*)
foreach(family ${families})
  cmake_path(GET family FILENAME name)
  add_test(NAME scenes.${name} COMMAND wriggle_program check ${family} --determinism --threads 1)
endforeach()
