wriggle_library(wriggle_corridor SOURCES corridor.cpp ground_map.cpp turning.cpp PUBLIC Wriggle::plugin)
wriggle_builtin(channel SOURCES channel.cpp trial.cpp LINK wriggle_corridor fmt::fmt)
