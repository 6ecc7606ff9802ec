wriggle_library(wriggle_stored_text
  SOURCES stored_text.cpp PUBLIC Wriggle::plugin PRIVATE wriggle_text fmt::fmt)

add_subdirectory(channel)
add_subdirectory(forward)
add_subdirectory(sampling)
add_subdirectory(sequencing)
