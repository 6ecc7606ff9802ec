wriggle_library(wriggle_sampling
  SOURCES
    motion.cpp nodes.cpp prm.cpp roadmap.cpp rrt.cpp search.cpp smoothing.cpp timing.cpp tree.cpp
  PUBLIC Wriggle::plugin
  PRIVATE fmt::fmt)
set_source_files_properties(nodes.cpp PROPERTIES COMPILE_OPTIONS -O3)

wriggle_builtin(sampling SOURCES plugin.cpp LINK wriggle_sampling wriggle_text fmt::fmt)
