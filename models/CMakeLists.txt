wriggle_library(wriggle_model_parts
  SOURCES parts/articulated.cpp parts/grip.cpp parts/running_gear.cpp parts/sensors.cpp
          parts/settings.cpp
  PUBLIC Wriggle::model PRIVATE wriggle_text)

wriggle_builtin(shapes
  SOURCES shapes/plugin.cpp shapes/solid.cpp shapes/water.cpp
  LINK wriggle_model_parts wriggle_mesh)

wriggle_library(wriggle_snake_chain SOURCES snake/chain.cpp PUBLIC Wriggle::plugin wriggle_simd)
wriggle_builtin(snake
  SOURCES snake/cell_map.cpp snake/contact_snake.cpp snake/lane_channels.cpp snake/obstacles.cpp
          snake/pegs.cpp snake/planar_snake.cpp snake/plugin.cpp snake/settings.cpp
          snake/simplified.cpp snake/snake.cpp snake/snake_lanes.cpp
  LINK wriggle_elevation wriggle_model_parts wriggle_snake_chain)
wriggle_compile_by_folder(snake)
set_source_files_properties(snake/simplified.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

wriggle_builtin(assembly
  SOURCES assembly/assembly.cpp assembly/layout.cpp assembly/mjcf_writer.cpp assembly/settings.cpp
          assembly/tendons.cpp
  LINK wriggle_model_parts wriggle_text wriggle_xml fmt::fmt)

add_subdirectory(soft)
add_subdirectory(hydrostat)
add_subdirectory(humanoid)
add_subdirectory(muscle)
add_subdirectory(robot)
add_subdirectory(rover)
add_subdirectory(terrain)
