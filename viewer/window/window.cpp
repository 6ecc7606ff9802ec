#include "viewer/window/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <epoxy/gl.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <utility>

#include "runner/error.h"
#include "viewer/window/widgets.h"

namespace wriggle::viewer {
namespace {

[[noreturn]] void fail(const char* what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error(
      fmt::format("cannot open a window: {} ({}). `wriggle render SCENE --out FILE` writes a "
                  ".png, .mp4 or .gif without one",
                  what, cause ? cause : "no cause given"));
}

Window::Input& input_of(GLFWwindow* window) {
  return *static_cast<Window::Input*>(glfwGetWindowUserPointer(window));
}

/// From 1.87 on, ImGui spreads what came during one frame over several, so that each tap counts.
bool imgui_is_behind() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

}  // namespace

Window::Library::Library() {
  if (!glfwInit()) fail("there is no display");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(int width, int height) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);  // macOS has no other kind.
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);  // The renderer has its own.
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  window_ = glfwCreateWindow(width, height, "Wriggle", nullptr, nullptr);
  if (!window_) fail("the display has no OpenGL 3.3");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);

  // ImGui looks at keys once a frame, and so misses a tap during a slow one. A queue does not.
  glfwSetWindowUserPointer(window_, &input_);
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    if (!ImGui::GetIO().WantTextInput) input_of(window).keys.push_back(character);
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int) {
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_ESCAPE) input_of(window).keys.push_back(escape);
    if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) input_of(window).keys.push_back(enter);
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) input_of(window).dropped = paths[0];
  });

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  // Wayland and macOS scale the framebuffer themselves, and X11 leaves it to us.
  int pixels = 0;
  glfwGetFramebufferSize(window_, &pixels, nullptr);
  glfwGetWindowSize(window_, &width, nullptr);
  apply_theme(pixels > 0 ? scale * static_cast<float>(width) / static_cast<float>(pixels) : scale);
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
}

Window::Input Window::begin_frame(bool idle) {
  if (idle && !imgui_is_behind()) {
    glfwWaitEventsTimeout(0.1);
  } else {
    glfwPollEvents();
  }

  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  // The keys that the window handles itself must not overtake the clicks and letters before them.
  return imgui_is_behind() ? Input{} : std::exchange(input_, {});
}

void Window::end_frame(const std::string& title) {
  ImGui::Render();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

bool Window::closed() const { return glfwWindowShouldClose(window_); }

}  // namespace wriggle::viewer
