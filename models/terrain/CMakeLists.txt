wriggle_builtin(terrain
  SOURCES
    agglomerate.cpp ball_terrain.cpp elevation_reader.cpp gaps.cpp generator.cpp landscape.cpp
    masses.cpp plugin.cpp soil.cpp soil_grid.cpp terrain.cpp underside.cpp
  LINK wriggle_elevation wriggle_envelope wriggle_model_parts wriggle_text fmt::fmt)
