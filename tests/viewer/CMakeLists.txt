find_package(PNG REQUIRED)

wriggle_test(viewer
  SOURCES framing_test.cpp player_test.cpp render_test.cpp
  LINK wriggle_viewer PNG::PNG)
