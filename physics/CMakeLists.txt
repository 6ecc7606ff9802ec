# Debian's `find_package(Bullet)` would pick the single-precision build.
pkg_check_modules(WriggleBullet REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)

add_library(wriggle_physics SHARED
  articulation.cpp books.cpp collider.cpp collisions.cpp constraint.cpp engine.cpp
  ground_contacts.cpp hand.cpp mass.cpp
  narrowphase.cpp relief.cpp solver.cpp tree.cpp tree_building.cpp)
target_include_directories(wriggle_physics PRIVATE ${PROJECT_SOURCE_DIR} PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(wriggle_physics PUBLIC Wriggle::plugin PRIVATE PkgConfig::WriggleBullet)
target_compile_definitions(wriggle_physics PRIVATE WRIGGLE_USES_BULLET)
set_source_files_properties(articulation.cpp constraint.cpp ground_contacts.cpp relief.cpp solver.cpp
  tree.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(wriggle_physics PROPERTIES EXPORT_NAME physics)

# What a model links. The runner links `wriggle_physics` alone, and so sees no Bullet header.
add_library(wriggle_model INTERFACE)
add_library(Wriggle::model ALIAS wriggle_model)
set_target_properties(wriggle_model PROPERTIES EXPORT_NAME model)
target_link_libraries(wriggle_model INTERFACE wriggle_physics PkgConfig::WriggleBullet)
target_compile_definitions(wriggle_model INTERFACE WRIGGLE_USES_BULLET)

install(TARGETS wriggle_physics wriggle_model EXPORT Wriggle)
install(DIRECTORY include/ TYPE INCLUDE)
