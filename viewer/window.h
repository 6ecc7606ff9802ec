// A window on the desktop, with OpenGL and Dear ImGui set up in it.
#pragma once

#include <string>
#include <vector>

struct GLFWwindow;

namespace wriggle::viewer {

/// There is one at a time, on the main thread. Its context is current for as long as it lives.
class Window {
 public:
  /// The key that `begin_frame` reports for Escape. Others are the characters that they type.
  static constexpr char32_t escape = 27;

  /// Throws `Error` where there is no display, or no OpenGL 3.3 on it.
  Window(const std::string& title, int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Starts an ImGui frame and returns the keys pressed since the last, in order. With `idle` it
  /// first waits a moment for something to happen.
  std::vector<char32_t> begin_frame(bool idle);

  /// Draws the ImGui frame over what has been drawn, and shows it.
  void end_frame();

  [[nodiscard]] bool closed() const;

 private:
  struct Library {
    Library();
    ~Library();
  };

  Library library_;
  GLFWwindow* window_ = nullptr;
  std::vector<char32_t> keys_;
};

}  // namespace wriggle::viewer
