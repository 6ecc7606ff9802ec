wriggle_library(wriggle_surface_mesh SOURCES remesh.cpp surface.cpp PUBLIC Wriggle::plugin)
wriggle_builtin(soft
  SOURCES membrane.cpp plugin.cpp shell.cpp
  LINK wriggle_mesh wriggle_model_parts wriggle_surface_mesh fmt::fmt)
set_source_files_properties(membrane.cpp PROPERTIES COMPILE_OPTIONS -O3)
