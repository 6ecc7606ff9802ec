# It is shared, so that the host and all built-in plugins keep one record of the files that they read.
add_library(wriggle_text SHARED bytes.cpp csv.cpp plain_text.cpp words.cpp)
target_link_libraries(wriggle_text PRIVATE Boost::headers)
set_target_properties(wriggle_text PROPERTIES CXX_VISIBILITY_PRESET default)
install(TARGETS wriggle_text)

find_package(assimp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tinyxml2 CONFIG REQUIRED)
if(WRIGGLE_GDAL)
  find_package(GDAL CONFIG QUIET)
endif()

# Not plugins: each is opened on first use, so that no other command waits for its library.
wriggle_library(wriggle_modules SOURCES module.cpp PRIVATE wriggle_text fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(wriggle_modules PRIVATE WRIGGLE_LIBRARY_DIR="${CMAKE_INSTALL_LIBDIR}")
function(wriggle_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(wriggle_${name} MODULE ${name}_module.cpp ${arg_SOURCES})
  target_link_libraries(wriggle_${name} PRIVATE Wriggle::plugin ${arg_LINK})
  install(TARGETS wriggle_${name} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  add_dependencies(wriggle_modules wriggle_${name})
endfunction()
wriggle_module(assimp LINK assimp::assimp)
if(GDAL_FOUND)
  wriggle_module(gdal
    SOURCES gdal_heights.cpp gdal_placement.cpp gdal_raster.cpp
    LINK wriggle_text fmt::fmt GDAL::GDAL)
else()
  message(STATUS "GDAL was not found, so the only terrain files will be ESRI ASCII grids")
endif()

wriggle_library(wriggle_convex_pieces SOURCES convex_pieces.cpp PUBLIC Wriggle::plugin)

wriggle_library(wriggle_mesh
  SOURCES gltf_check.cpp mesh.cpp mesh_text.cpp
  PUBLIC Wriggle::plugin wriggle_convex_pieces
  PRIVATE wriggle_modules wriggle_text fmt::fmt nlohmann_json::nlohmann_json)

wriggle_library(wriggle_elevation
  SOURCES ascii_grid.cpp elevation.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_modules wriggle_text fmt::fmt)

wriggle_library(wriggle_bvh SOURCES bvh.cpp PUBLIC Wriggle::plugin PRIVATE wriggle_text fmt::fmt)

wriggle_library(wriggle_xml SOURCES xml.cpp PUBLIC tinyxml2::tinyxml2 PRIVATE wriggle_text fmt::fmt)

wriggle_library(wriggle_mjcf
  SOURCES mjcf/actuators.cpp mjcf/assets.cpp mjcf/bodies.cpp mjcf/constraints.cpp mjcf/document.cpp
          mjcf/geoms.cpp mjcf/mobility.cpp mjcf/model.cpp mjcf/reader.cpp mjcf/supported.cpp
  PUBLIC Wriggle::model
  PRIVATE wriggle_elevation wriggle_mesh wriggle_text wriggle_xml fmt::fmt)
wriggle_compile_by_folder(wriggle_mjcf)

wriggle_library(wriggle_urdf
  SOURCES urdf.cpp urdf_dialects.cpp urdf_link.cpp urdf_paths.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_mesh wriggle_text wriggle_xml fmt::fmt PkgConfig::WriggleBullet)
