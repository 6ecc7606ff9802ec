wriggle_builtin(hydrostat
  SOURCES
    hydrostat.cpp kernel.cpp lanes.cpp plugin.cpp runge_kutta.cpp settings.cpp skin.cpp tissue.cpp
  LINK wriggle_model_parts wriggle_soft fmt::fmt)
