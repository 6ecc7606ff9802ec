# The front ends still see its options then.
if(NOT WRIGGLE_VIEWER)
  return()
endif()

find_package(glfw3 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(Epoxy REQUIRED IMPORTED_TARGET epoxy)

# Debian describes Dear ImGui to pkg-config. conda-forge's CMake file would ask for SDL and Vulkan.
pkg_check_modules(ImGui QUIET IMPORTED_TARGET imgui)
if(ImGui_FOUND)
  set(WRIGGLE_IMGUI PkgConfig::ImGui)
else()
  find_library(WRIGGLE_IMGUI imgui REQUIRED)
endif()
find_path(WRIGGLE_IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${ImGui_INCLUDE_DIRS}
  PATH_SUFFIXES backends REQUIRED)
add_library(imgui::imgui INTERFACE IMPORTED)
target_link_libraries(imgui::imgui INTERFACE ${WRIGGLE_IMGUI})
target_include_directories(imgui::imgui INTERFACE ${WRIGGLE_IMGUI_BACKENDS})

# All that needs no window.
wriggle_library(wriggle_viewer
  SOURCES
    # What to show, free of OpenGL.
    bounds.cpp camera.cpp director.cpp overlays.cpp player.cpp playhead.cpp tessellate.cpp
    # The renderer.
    gl.cpp props.cpp renderer.cpp sun.cpp
    # Files.
    export.cpp ffmpeg.cpp gltf_file.cpp image.cpp landscape.cpp photographer.cpp
    render.cpp video.cpp
  PUBLIC wriggle_runner
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Epoxy PNG::PNG ${CMAKE_DL_LIBS})
if(WRIGGLE_EGL)
  target_sources(wriggle_viewer PRIVATE offscreen/egl.cpp)
else()
  target_sources(wriggle_viewer PRIVATE offscreen/hidden_window.cpp)
  target_link_libraries(wriggle_viewer PRIVATE glfw)
endif()

wriggle_library(wriggle_window
  SOURCES
    window/chart.cpp window/dialog.cpp window/panels.cpp window/plots.cpp window/pointer.cpp
    window/recent.cpp window/scene_tab.cpp window/search_tab.cpp window/selection.cpp window/theme.cpp
    window/time_bar.cpp window/view.cpp window/viewport.cpp window/widgets.cpp window/window.cpp
    window/workbench.cpp
  PUBLIC wriggle_viewer
  PRIVATE imgui::imgui PkgConfig::Epoxy glfw)

wriggle_compile_by_folder(wriggle_viewer)
wriggle_compile_by_folder(wriggle_window)
