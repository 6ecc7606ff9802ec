wriggle_library(wriggle_hydrostat_settings
  SOURCES settings.cpp PUBLIC wriggle_model_parts PRIVATE fmt::fmt)

wriggle_builtin(hydrostat
  SOURCES
    copies.cpp hydrostat.cpp kernel.cpp lanes.cpp plugin.cpp runge_kutta.cpp skin.cpp tissue.cpp
  LINK wriggle_hydrostat_settings wriggle_kinematics wriggle_simd fmt::fmt)
wriggle_gpu_kernel(hydrostat kernel.cu)

# With the sanitizers in it, clang takes many minutes on the kernel. Valgrind can check it.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set_source_files_properties(kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
