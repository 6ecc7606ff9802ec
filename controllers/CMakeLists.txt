find_package(Eigen3 CONFIG REQUIRED)

wriggle_library(wriggle_controller_kernels SOURCES kernels.cpp PUBLIC Wriggle::plugin wriggle_simd)

wriggle_builtin(controllers
  SOURCES constant.cpp cpg.cpp mlp.cpp mpc.cpp net_drawing.cpp playback.cpp plugin.cpp pulse.cpp
          recurrent_net.cpp serpenoid.cpp
          optimizers/cma_es.cpp optimizers/ga.cpp optimizers/map_elites.cpp
          optimizers/mirrored_sampling.cpp optimizers/nsga2.cpp
  LINK wriggle_controller_kernels wriggle_text Eigen3::Eigen)

wriggle_compile_by_folder(controllers)

wriggle_builtin(physical_target SOURCES drivetrain.cpp physical_target.cpp LINK wriggle_envelope wriggle_text)
