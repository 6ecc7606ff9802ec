pkg_check_modules(Stb REQUIRED IMPORTED_TARGET stb)

wriggle_test(viewer
  SOURCES framing_test.cpp player_test.cpp render_test.cpp 
  LINK wriggle_viewer PkgConfig::Stb)
