wriggle_library(wriggle_forward
  SOURCES
    route_to_plan.cpp descent.cpp obstruction.cpp prm.cpp roadmap.cpp rrt.cpp search.cpp simulator.cpp
    steps.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_convex_pieces wriggle_stored_text wriggle_text fmt::fmt)

wriggle_builtin(forward SOURCES plugin.cpp LINK wriggle_forward wriggle_text fmt::fmt)
set_source_files_properties(simulator.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
