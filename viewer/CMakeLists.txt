find_package(glfw3 CONFIG REQUIRED)
pkg_check_modules(Graphics REQUIRED IMPORTED_TARGET egl epoxy stb)
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(TinyGltf REQUIRED IMPORTED_TARGET tinygltf)

# All that needs no window.
wriggle_library(wriggle_viewer
  SOURCES
    # What to show, free of OpenGL.
    bounds.cpp camera.cpp director.cpp overlays.cpp player.cpp playhead.cpp tessellate.cpp
    # The renderer.
    gl.cpp props.cpp renderer.cpp sun.cpp
    # Files.
    export.cpp ffmpeg.cpp gltf_file.cpp image.cpp landscape.cpp offscreen.cpp photographer.cpp
    render.cpp video.cpp
  PUBLIC wriggle_runner
  PRIVATE PkgConfig::Graphics PkgConfig::TinyGltf ${CMAKE_DL_LIBS})

wriggle_library(wriggle_window
  SOURCES
    window/chart.cpp window/dialog.cpp window/panels.cpp window/plots.cpp window/pointer.cpp
    window/recent.cpp window/scene_tab.cpp window/search_tab.cpp window/selection.cpp window/theme.cpp
    window/time_bar.cpp window/view.cpp window/viewport.cpp window/widgets.cpp window/window.cpp
    window/workbench.cpp
  PUBLIC wriggle_viewer
  PRIVATE PkgConfig::Graphics PkgConfig::ImGui glfw)

wriggle_compile_by_folder(wriggle_viewer)
wriggle_compile_by_folder(wriggle_window)
