wriggle_library(wriggle_controller_kernels SOURCES kernels.cpp PUBLIC Wriggle::plugin wriggle_simd)

wriggle_builtin(controllers
  SOURCES constant.cpp cpg.cpp playback.cpp plugin.cpp recurrent_net.cpp serpenoid.cpp
          optimizers/ga.cpp
  LINK wriggle_controller_kernels wriggle_text)
