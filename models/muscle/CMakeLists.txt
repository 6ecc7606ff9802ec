wriggle_builtin(muscle
  SOURCES
    biped.cpp cloth.cpp cloth_kernel.cpp muscle.cpp plugin.cpp rod.cpp sack.cpp single.cpp
    stock_cloth.cpp
  LINK wriggle_model_parts wriggle_soft fmt::fmt)
