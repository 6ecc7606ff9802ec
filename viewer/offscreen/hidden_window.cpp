// Where there is no EGL, as on macOS, the context is that of a window that is never shown.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "runner/error.h"
#include "viewer/offscreen.h"

namespace wriggle::viewer {

Offscreen::Offscreen() {
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    context_ = glfwCreateWindow(16, 16, "Wriggle", nullptr, nullptr);
    glfwDefaultWindowHints();
  }
  if (context_ == nullptr)
    throw Error(
        "this Wriggle was built without EGL, so it needs a display with OpenGL 3.3 to draw");
  set_current(true);
}

Offscreen::~Offscreen() { glfwDestroyWindow(static_cast<GLFWwindow*>(context_)); }

void Offscreen::set_current(bool current) {
  glfwMakeContextCurrent(current ? static_cast<GLFWwindow*>(context_) : nullptr);
}

}  // namespace wriggle::viewer
