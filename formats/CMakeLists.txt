wriggle_library(wriggle_text SOURCES bytes.cpp csv.cpp plain_text.cpp)

find_package(assimp CONFIG REQUIRED)
find_package(tinyxml2 CONFIG REQUIRED)

# Not a plugin: `read_mesh` opens it on first use, so that no other command waits for assimp.
add_library(wriggle_assimp MODULE assimp_module.cpp)
target_include_directories(wriggle_assimp PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(wriggle_assimp PRIVATE Wriggle::plugin assimp::assimp)
install(TARGETS wriggle_assimp DESTINATION ${CMAKE_INSTALL_LIBDIR})

wriggle_library(wriggle_mesh
  SOURCES mesh.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_text fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(wriggle_mesh PRIVATE
  WRIGGLE_ASSIMP_MODULE="$<TARGET_FILE_NAME:wriggle_assimp>"
  WRIGGLE_LIBRARY_DIR="${CMAKE_INSTALL_LIBDIR}")
add_dependencies(wriggle_mesh wriggle_assimp)

wriggle_library(wriggle_urdf
  SOURCES urdf.cpp urdf_link.cpp xml.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_mesh wriggle_text fmt::fmt tinyxml2::tinyxml2 PkgConfig::WriggleBullet)
