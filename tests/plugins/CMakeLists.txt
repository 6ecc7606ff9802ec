# Libraries for the tests of the command line.
function(faulty_plugin name)
  add_library(${name} MODULE faulty.cpp)
  target_link_libraries(${name} PRIVATE Wriggle::plugin)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

faulty_plugin(faulty NAME="faulty")
faulty_plugin(name_taken NAME="serpenoid")
faulty_plugin(missing_symbol NAME="never" MISSING_SYMBOL)
faulty_plugin(no_entry NO_ENTRY)
faulty_plugin(other_interface FINGERPRINT=999,0,0)
faulty_plugin(other_precision FINGERPRINT=wriggle::interface_number,324,4)

function(model_plugin name source)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE Wriggle::model)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

model_plugin(released ../stored/plugins-0.1.cpp)
model_plugin(plain plain.cpp)
model_plugin(rope rope.cpp)
