# A stand-in for NVIDIA's driver, under its name, which runs the kernels on the CPU.
add_library(host_driver MODULE host_driver.cpp)
target_link_libraries(host_driver PRIVATE Wriggle::plugin)
target_include_directories(host_driver PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/physics/include)
target_compile_options(host_driver PRIVATE -O1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(host_driver PRIVATE -mfma)
endif()
set_target_properties(host_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
