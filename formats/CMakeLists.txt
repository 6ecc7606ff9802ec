wriggle_library(wriggle_text SOURCES csv.cpp plain_text.cpp)
