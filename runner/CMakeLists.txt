wriggle_library(wriggle_runner
  SOURCES files.cpp
  PUBLIC Wriggle::plugin fmt::fmt)
