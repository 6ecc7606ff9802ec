# The program with threads that Helgrind can follow. Its own definitions are linked in place of
# runner/parallel.cpp's.
find_path(WRIGGLE_HELGRIND valgrind/helgrind.h)
# A conda environment's compiler does not see the system's headers.
if(WRIGGLE_HELGRIND AND NOT WRIGGLE_CONDA)
  add_executable(wriggle_races ${PROJECT_SOURCE_DIR}/cli/main.cpp plain_threads.cpp statics.cpp)
  target_link_libraries(wriggle_races PRIVATE wriggle_commands)
  add_dependencies(wriggle_races wriggle_builtins)
endif()
