wriggle_builtin(forward
  SOURCES
    delivery.cpp descent.cpp obstruction.cpp plugin.cpp prm.cpp roadmap.cpp rrt.cpp search.cpp
    simulator.cpp steps.cpp
  LINK Wriggle::plugin wriggle_text fmt::fmt)
