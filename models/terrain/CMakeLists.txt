wriggle_builtin(terrain
  SOURCES
    agglomerate.cpp ball_terrain.cpp elevation_reader.cpp gaps.cpp generator.cpp landscape.cpp
    masses.cpp plugin.cpp terrain.cpp
  LINK wriggle_elevation wriggle_envelope wriggle_model_parts wriggle_text fmt::fmt)
