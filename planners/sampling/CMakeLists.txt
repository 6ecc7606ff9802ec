wriggle_library(wriggle_sampling
  SOURCES
    attractors.cpp dynamic_roadmap.cpp minimum_jerk.cpp motion.cpp nodes.cpp prm.cpp roadmap.cpp rrt.cpp
    search.cpp smoothing.cpp timing.cpp tree.cpp
  PUBLIC Wriggle::plugin
  PRIVATE wriggle_stored_text fmt::fmt)
set_source_files_properties(nodes.cpp PROPERTIES COMPILE_OPTIONS -O3)

wriggle_builtin(sampling SOURCES plugin.cpp LINK wriggle_sampling wriggle_text fmt::fmt)
