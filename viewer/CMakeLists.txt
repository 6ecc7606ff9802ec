find_package(glfw3 CONFIG REQUIRED)
pkg_check_modules(Graphics REQUIRED IMPORTED_TARGET egl epoxy imgui stb)

wriggle_library(wriggle_viewer
  SOURCES
    # What to show, free of OpenGL.
    bounds.cpp camera.cpp director.cpp player.cpp playhead.cpp tessellate.cpp
    # The renderer.
    gl.cpp props.cpp renderer.cpp sun.cpp
    # Files.
    ffmpeg.cpp image.cpp offscreen.cpp render.cpp video.cpp
    # The window.
    panels.cpp theme.cpp view.cpp window.cpp
  PUBLIC wriggle_runner
  PRIVATE PkgConfig::Graphics glfw fmt::fmt ${CMAKE_DL_LIBS})
