# All that a controller or an optimizer links: headers alone.
add_library(wriggle_plugin INTERFACE)
add_library(Wriggle::plugin ALIAS wriggle_plugin)
set_target_properties(wriggle_plugin PROPERTIES EXPORT_NAME plugin)
target_compile_features(wriggle_plugin INTERFACE cxx_std_20)
target_include_directories(wriggle_plugin INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(TARGETS wriggle_plugin EXPORT Wriggle)
install(DIRECTORY include/ TYPE INCLUDE)

wriggle_library(wriggle_catalogue
  SOURCES catalogue.cpp
  PUBLIC Wriggle::plugin
  PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
