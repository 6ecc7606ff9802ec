wriggle_builtin(sequencing
  SOURCES
    floor_route.cpp footsteps.cpp performer.cpp placement.cpp plugin.cpp primitives.cpp reach_blend.cpp script.cpp
    spacetime_planner.cpp steps.cpp task.cpp timed_space.cpp walking.cpp
  LINK wriggle_figure wriggle_sampling wriggle_text fmt::fmt)
