wriggle_builtin(muscle
  SOURCES
    biped.cpp cloth.cpp cloth_kernel.cpp muscle.cpp plugin.cpp reduced_cloth.cpp rod.cpp sack.cpp
    single.cpp stock_cloth.cpp
  LINK wriggle_mesh wriggle_model_parts wriggle_simd fmt::fmt)
