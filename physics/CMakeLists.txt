# Debian's `find_package(Bullet)` would pick the single-precision build.
pkg_check_modules(WriggleBullet REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)
find_package(Eigen3 CONFIG REQUIRED)

add_library(wriggle_physics SHARED
  description/description.cpp description/mass.cpp description/mechanism.cpp
  collision/broadphase.cpp collision/collider.cpp collision/collisions.cpp
  collision/convex.cpp collision/ground_contacts.cpp collision/height_surface.cpp collision/hull.cpp
  collision/manifold.cpp collision/mesh_contacts.cpp collision/narrowphase.cpp
  collision/triangle_mesh.cpp
  native/single_step.cpp
  lanes/contact_plan.cpp lanes/world_lanes.cpp
  bullet/contacts.cpp bullet/multibody.cpp bullet/plain.cpp bullet/rotors.cpp bullet/rows.cpp bullet/scene.cpp
  bullet/solver.cpp bullet/world.cpp
  soft/bullet_nodes.cpp soft/carrier.cpp soft/contact_search.cpp soft/contacts.cpp
  soft/node_body.cpp soft/surroundings.cpp soft/system.cpp
  world/building.cpp world/energy_audit.cpp world/state.cpp world/world.cpp
  mouse_joint.cpp)
target_include_directories(wriggle_physics PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(wriggle_physics PUBLIC Wriggle::plugin
  PRIVATE Eigen3::Eigen PkgConfig::WriggleBullet wriggle_simd)
target_compile_definitions(wriggle_physics PRIVATE WRIGGLE_USES_BULLET)
set_source_files_properties(collision/ground_contacts.cpp collision/height_surface.cpp
  native/single_step.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(wriggle_physics PROPERTIES EXPORT_NAME physics)

wriggle_lane_kernels(wriggle_physics lanes/kernel.cpp)

wriggle_library(wriggle_gpu SOURCES gpu/driver.cpp gpu/fleet.cpp gpu/threads.cpp gpu/worlds.cpp
  PUBLIC wriggle_physics PRIVATE ${CMAKE_DL_LIBS})
wriggle_gpu_kernel(worlds gpu/worlds.cu)

# What a model links. The runner links `wriggle_physics` alone, and so sees no Bullet header.
add_library(wriggle_model INTERFACE)
add_library(Wriggle::model ALIAS wriggle_model)
set_target_properties(wriggle_model PROPERTIES EXPORT_NAME model)
target_link_libraries(wriggle_model INTERFACE wriggle_physics PkgConfig::WriggleBullet)
target_compile_definitions(wriggle_model INTERFACE WRIGGLE_USES_BULLET)

install(TARGETS wriggle_physics wriggle_model EXPORT Wriggle)
install(DIRECTORY include/ TYPE INCLUDE)
